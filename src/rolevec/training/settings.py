"""What `train` can be told."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from rolevec.errors import InputError, check_choice
from rolevec.spaces.operations import WEIGHTINGS

MAX_WORDS = 500_000  # Three word numbers and a slot share one 64-bit phrase key.
_LARGE = 2**32 - 1
# Any other number is from 1.
_RANGES = {"vocabulary": (2, MAX_WORDS), "window": (1, 50), "smoothing": (0.01, 1), "power": (0, 2)}
_RANGES |= dict.fromkeys(
    ("function_words", "matrices", "rank", "tensors", "penalties", "seed"), (0, _LARGE)
)


@dataclass(frozen=True)
class TrainingSettings:
    """The options of `train`. On the command line, write `-` for `_`.

    An option overrides its preset. Where the `paper` preset differs, its value is given.

    Attributes:
        vocabulary: The nouns, verbs and adjectives that get a row and a column.
        function_words: Further rows, for determiners, prepositions, pronouns, adverbs, numerals
            and the like. With `vocabulary`, there may be 500,000 rows.
        window: The content words that count on each side, up to 50.
        weighting: "ppmi", "epmi", "plmi" or "plog".
        smoothing: The power of the contexts' counts. Paper: 1.
        dim: The dimensions after SVD, or as many as there are content words.
        power: The power of the singular values. Paper: 1.
        unit_length: Whether vectors are scaled to length 1.
        multiplicative_space: "svd" is the main space. "nmf" or the unreduced "ppmi" gives
            `multiplicative` a space without negative values.
        dual_dim: The dimensions of the two spaces of `dual-space`.
        min_phrase_count: How often a phrase must occur. A subject, verb and object need occur
            only once. Paper: 2.
        min_phrases: The distinct phrases that a functor needs for a matrix of its own.
        max_phrases: The most phrases that one functor uses, by frequency. Paper: 2,000.
        matrices: How many functors get a matrix, by frequency. Paper: 5,000.
        shared_basis: Whether a word learns a correction to the matrix that its vector predicts.
            Paper: False, which fits each word alone.
        rank: The highest rank of a matrix's factors. Paper: 0, which stores it dense.
        tensors: How many transitive verbs get a tensor. Half as many intransitive ones get a
            matrix. Paper: 1,000.
        tensor_rank: The rank of each tensor's factors. Paper: 32.
        penalties: Ridge's penalty, or a grid from which generalised cross-validation chooses for
            each matrix. Paper: eight steps from 0.03 to 100.
        precision: How arrays are stored: "int8", "float16" or "float32". Paper: "float16".
        keep_phrases: Whether to store the observed phrase vectors, for `Model.functor`. Each
            takes `dim` bytes in int8.
        shard_words: The words in a shard. It does not change the model, but a new value makes
            training parse the corpus again.
        seed: The seed of SVD, NMF and sampling.
    """

    vocabulary: int = 30_000
    function_words: int = 2_500
    window: int = 3
    weighting: str = "ppmi"
    smoothing: float = 0.75
    dim: int = 300
    power: float = 0.5
    unit_length: bool = True
    multiplicative_space: str = "svd"
    dual_dim: int = 100
    min_phrase_count: int = 1
    min_phrases: int = 10
    max_phrases: int = 1_000
    matrices: int = 7_000
    shared_basis: bool = True
    rank: int = 12
    tensors: int = 300
    tensor_rank: int = 6
    penalties: tuple[float, ...] = (5,)
    precision: str = "int8"
    keep_phrases: bool = False
    shard_words: int = 500_000
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("weighting", self.weighting, WEIGHTINGS)
        check_choice("multiplicative space", self.multiplicative_space, ("svd", "nmf", "ppmi"))
        check_choice("precision", self.precision, ("int8", "float16", "float32"))
        for item in fields(self):
            if item.type in (int, float):
                _check_number(item.name, getattr(self, item.name), item.type is int)
        if not self.penalties:
            raise InputError("Give one or more penalties.")
        for penalty in self.penalties:
            _check_number("penalties", penalty, False)
        if self.vocabulary + self.function_words > MAX_WORDS:
            raise InputError(f"The vocabulary can have at most {MAX_WORDS:,} words in all.")

    def changed(self, options: Mapping[str, Any]) -> Self:
        for name in options:
            check_choice("option", name, vars(self))
        # NumPy's numbers, as from a parameter grid, become Python's.
        plain = {k: v.item() if isinstance(v, np.generic) else v for k, v in options.items()}
        if "penalties" in plain:
            plain["penalties"] = tuple(np.ravel(plain["penalties"]).tolist())
        return replace(self, **plain)


def _check_number(name: str, value: Any, whole: bool) -> None:
    low, high = _RANGES.get(name, (1, _LARGE))
    if type(value) not in ((int,) if whole else (int, float)) or not low <= value <= high:
        limits = f"from {low}" + f" to {high}" * (high < _LARGE)
        raise InputError(f"{name} is {value!r}. Give a {'whole ' * whole}number {limits}.")


# PLF 3.2. The paper sets no limit on matrices; these keep a model to about a gigabyte.
PAPER = TrainingSettings(
    smoothing=1.0,
    power=1.0,
    min_phrase_count=2,
    max_phrases=2_000,
    matrices=5_000,
    shared_basis=False,
    rank=0,
    tensors=1_000,
    tensor_rank=32,
    penalties=(0.03, 0.1, 0.3, 1, 3, 10, 30, 100),
    precision="float16",
)
PRESETS = {"default": TrainingSettings(), "paper": PAPER}
