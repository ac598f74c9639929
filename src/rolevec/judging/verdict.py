"""`Verdict`, and how its reason is worded."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from rolevec.differences.kinds import Difference
from rolevec.errors import InputError

THRESHOLD = 0.6  # The recipe of the network sets it, from pairs held out of the training sets.
MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether two texts say the same, and why. It is truthy when they do.

    `probability` is that of saying the same. It is exactly 0 or 1 where a rule settled the pair,
    and otherwise the network's. `differences` lists all that differs in the wording, and
    `decisive` those of them that made the verdict "different", which `reason` names.

    >>> import rolevec
    >>> verdict = rolevec.load().judge("Pay within 30 days.", "Pay within 60 days.")
    >>> bool(verdict), verdict.probability, verdict.reason
    (False, 0.0, 'another number: "30 days" became "60 days"')
    """

    same: bool
    probability: float
    reason: str
    differences: tuple[Difference, ...] = field(default=(), repr=False)
    decisive: tuple[Difference, ...] = field(default=(), repr=False)

    def __bool__(self) -> bool:
        return self.same

    def __str__(self) -> str:
        label = "Same" if self.same else "Different"
        by_rule = self.probability in (0, 1)
        basis = "by rule" if by_rule else f"probability of the same {self.probability:.3f}"
        return f"{label} ({basis}): {self.reason}"

    def to_dict(self) -> dict[str, Any]:
        """The same, as plain values for JSON. Each difference says whether it was decisive."""
        return {
            "same": self.same,
            "probability": self.probability,
            "reason": self.reason,
            "differences": [
                each.to_dict() | {"decisive": each in self.decisive} for each in self.differences
            ],
        }


def checked_threshold(threshold: float | None) -> float:
    """The least probability that counts as the same: the given one, or else the default."""
    if threshold is None:
        return THRESHOLD
    if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise InputError(f"The threshold is {threshold!r}. Give a number from 0 to 1.")
    return float(threshold)


def named(differences: Sequence[Difference]) -> str:
    """The first few differences in words, and how many more there are."""
    descriptions = list(dict.fromkeys(map(str, differences)))
    rest = len(descriptions) - MOST_NAMED
    return "; ".join(descriptions[:MOST_NAMED]) + (f"; and {rest:,} more" if rest > 0 else "")
