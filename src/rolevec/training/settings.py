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
    vocabulary: int = 30_000  # Nouns, adjectives and verbs, as rows and columns
    function_words: int = 2_500  # Further rows: determiners, prepositions, adverbs and so on
    window: int = 3  # Content words on each side
    weighting: str = "ppmi"
    smoothing: float = 0.75
    dim: int = 300
    power: float = 0.5  # of the singular values
    unit_length: bool = True
    multiplicative_space: str = "svd"
    dual_dim: int = 100
    min_phrase_count: int = 1
    min_phrases: int = 10  # A functor with fewer distinct phrases gets no matrix.
    max_phrases: int = 1_000  # for one functor, the most frequent
    matrices: int = 7_000  # for the most frequent functors
    shared_basis: bool = True  # A word learns a correction to what its vector predicts.
    rank: int = 12  # at most; 0 stores dense matrices
    tensors: int = 300
    tensor_rank: int = 6
    penalties: tuple[float, ...] = (5,)
    precision: str = "int8"
    keep_phrases: bool = False  # The model also holds the observed phrase vectors.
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
