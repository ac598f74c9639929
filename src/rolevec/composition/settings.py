"""The weights and switches of the compositions. A model folder stores all of their values.

A field's default is how a folder that lacks the setting behaves, so it never changes. A retuning
goes into `DEFAULT`.
"""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from rolevec.composition.role_settings import RolesSettings
from rolevec.errors import InputError, check_choice, check_range


@dataclass(frozen=True)
class WordSettings:
    """The group `words`, which weighs the words of the papers' compositions.

    Attributes:
        lookup: Which spelling is tried first: "lemma" or "form".
        guess: Whether an unknown word gets a hashed vector. Otherwise its text gets none.
        sif: A word of frequency p weighs sif / (sif + p). Paper: 0, with which all weigh 1.
        content_only: Whether `additive` and `full-additive` use only nouns, verbs and adjectives.
            Paper: True.
        negation_floor: The least weight of "no", "not" and the other negations. Paper: 0.
        indefinite_weight: A factor for pronouns such as "something" and "anyone". Paper: 1.
    """

    lookup: str = "lemma"
    guess: bool = True
    sif: float = 0.0005
    content_only: bool = False
    negation_floor: float = 0.0
    indefinite_weight: float = 1.0

    def __post_init__(self) -> None:
        check_choice("lookup", self.lookup, ("lemma", "form"))
        check_range("words.sif", self.sif, 0, 1)
        check_range("words.negation_floor", self.negation_floor, 0, 100)
        check_range("words.indefinite_weight", self.indefinite_weight, 0, 100)


@dataclass(frozen=True)
class PLFSettings:
    """Application gives functor_weight · f + keep · x + gain · M x.

    Attributes:
        functor_weight: The share of the functor's own vector. Paper: 1.
        keep: The share of the argument that is kept as it is. Paper: 0.
        gain: The share of M x. Paper: 1.
        unit_products: Whether M x is first scaled to length 1. Paper: False.
        rescale: Whether each composed phrase is scaled to length 1. The paper does not say.
        back_off: What a word without a matrix of its own gets. "shared" is the prediction from its
            vector, or the slot's one matrix in a model without a basis. Paper: "identity".
        own_matrices: False uses the back-off for every word.
        weigh_by: With "functor", M x has its functor's weight. With "argument", a verb's or an
            adjective's does not, and a unit product takes the length of x, up to 1. Paper:
            "functor".
        modifier_gain: A further factor on M x for every functor but a verb. Paper: 1.
        shared_weight: The share of the part that all matrices of a slot have in common. It applies
            to `lexical-function` too. Paper: 1.
    """

    functor_weight: float = 0.5
    keep: float = 1.0
    gain: float = 0.65
    unit_products: bool = True
    rescale: bool = False
    back_off: str = "shared"
    own_matrices: bool = True
    weigh_by: str = "functor"
    modifier_gain: float = 1.0
    shared_weight: float = 1.0

    def __post_init__(self) -> None:
        check_choice("back-off", self.back_off, ("shared", "identity"))
        check_choice("way to weigh products", self.weigh_by, ("functor", "argument"))


@dataclass(frozen=True)
class FullAdditiveSettings:
    blocks: bool = False  # Each slot has its own dimensions, as in CC eq. 14.
    keep: float = 0.3  # This much of the identity is added to each fitted matrix.


@dataclass(frozen=True)
class Settings:
    default: str = "roles"
    words: WordSettings = field(default_factory=WordSettings)
    plf: PLFSettings = field(default_factory=PLFSettings)
    full_additive: FullAdditiveSettings = field(default_factory=FullAdditiveSettings)
    roles: RolesSettings = field(default_factory=RolesSettings)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """
        >>> Settings().changed({"plf": {"rescale": True}}).plf.rescale
        True
        """
        return _changed(self, changes, "")  # type: ignore[no-any-return]

    def to_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


def _changed(old: Any, new: Any, name: str) -> Any:
    if isinstance(old, dict) or dataclasses.is_dataclass(old):
        values = dict(old if isinstance(old, dict) else vars(old))
        if not isinstance(new, Mapping):
            raise InputError(f"{name} is a group of settings. Choose from: {', '.join(values)}.")
        for key, value in new.items():
            check_choice(f"setting{name and f' in {name} called'}", key, values)
            values[key] = _changed(values[key], value, f"{name}.{key}".lstrip("."))
        kind: Any = type(old)
        return kind(**values)
    new = new.item() if hasattr(new, "item") else new  # NumPy's scalars, as from a parameter grid
    if type(old) is float and type(new) in (int, float) and math.isfinite(new):
        return float(new)
    if type(new) is not type(old) or type(old) is float:
        raise InputError(f"The setting {name} cannot be {new!r}. Give a value like {old!r}.")
    return new


PAPER = Settings(
    default="plf",
    words=WordSettings(sif=0.0, content_only=True),
    plf=PLFSettings(1.0, keep=0.0, gain=1.0, unit_products=False, back_off="identity"),
    full_additive=FullAdditiveSettings(keep=0.0),
)
DEFAULT = Settings(
    words=WordSettings(negation_floor=1.0, indefinite_weight=0.05),
    plf=PLFSettings(
        functor_weight=0.55, gain=0.85, modifier_gain=0.2, weigh_by="argument", shared_weight=0.5
    ),
)
PRESETS = {"default": DEFAULT, "paper": PAPER}
