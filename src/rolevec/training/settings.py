"""What `train` can be told."""

from dataclasses import dataclass

from rolevec.errors import InputError, check_choice
from rolevec.spaces.operations import WEIGHTINGS

MAX_WORDS = 500_000  # Three word numbers and a slot share one 64-bit phrase key.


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
    min_phrase_count: int = 2
    min_phrases: int = 10  # A functor with fewer distinct phrases gets no matrix.
    max_phrases: int = 2_000  # for one functor, the most frequent
    matrices: int = 2_400  # for the most frequent functors
    rank: int = 16  # 0 stores dense matrices
    tensors: int = 300
    tensor_rank: int = 12
    penalties: tuple[float, ...] = (0.03, 0.1, 0.3, 1, 3, 10, 30, 100)
    precision: str = "int8"
    shard_words: int = 500_000
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("weighting", self.weighting, WEIGHTINGS)
        check_choice("multiplicative space", self.multiplicative_space, ("svd", "nmf", "ppmi"))
        check_choice("precision", self.precision, ("int8", "float16", "float32"))
        may_be_zero = {"function_words", "matrices", "rank", "tensors", "seed", "power"}
        for name, value in vars(self).items():
            if type(value) in (int, float) and not (
                value > 0 or (value == 0 and name in may_be_zero)
            ):
                raise InputError(f"The setting {name} is {value}. Give a positive number.")
        if self.smoothing > 1:
            raise InputError(f"The smoothing is {self.smoothing}. Give a number up to 1.")
        if not self.penalties or min(self.penalties) < 0:
            raise InputError("Give one or more penalties, none of them negative.")
        if self.vocabulary + self.function_words > MAX_WORDS:
            raise InputError(f"The vocabulary can have at most {MAX_WORDS:,} words in all.")


# PLF 3.2. The paper sets no limit on matrices; these keep a model to about a gigabyte.
PAPER = TrainingSettings(
    smoothing=1.0,
    power=1.0,
    matrices=5_000,
    rank=0,
    tensors=1_000,
    tensor_rank=32,
    precision="float16",
)
PRESETS = {"default": TrainingSettings(), "paper": PAPER}
