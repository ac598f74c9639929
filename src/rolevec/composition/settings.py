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
    lookup: str = "lemma"  # Which spelling is tried first: "lemma" or "form"
    guess: bool = True  # An unknown word gets a hashed vector. Otherwise its text gets none.
    sif: float = 0.0005  # A word of frequency p counts sif / (sif + p). With 0, all count 1.
    content_only: bool = False  # `additive` adds only nouns, verbs and adjectives.
    negation_floor: float = 0.0  # "No" and "not" count at least this much, however frequent.
    indefinite_weight: float = 1.0  # A factor for pronouns such as "something" and "anyone"

    def __post_init__(self) -> None:
        check_choice("lookup", self.lookup, ("lemma", "form"))
        check_range("words.sif", self.sif, 0, 1)
        check_range("words.negation_floor", self.negation_floor, 0, 100)
        check_range("words.indefinite_weight", self.indefinite_weight, 0, 100)


@dataclass(frozen=True)
class PLFSettings:
    """Application gives functor_weight · f + keep · x + gain · M x."""

    functor_weight: float = 0.5
    keep: float = 1.0
    gain: float = 0.65
    unit_products: bool = True  # M x is scaled to the weight of its functor.
    rescale: bool = False  # Each composed phrase is scaled to length 1.
    back_off: str = "shared"  # For a missing matrix: the slot's "shared" one, or the "identity"
    own_matrices: bool = True
    # Whose weight a product has: its "functor"'s, or its "argument"'s, up to 1
    weigh_by: str = "functor"
    modifier_gain: float = 1.0  # A further factor for the products of all functors but verbs
    shared_weight: float = 1.0  # Scales what all matrices of a slot share, in a model with bases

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
