"""The one rule for "the same": close, and with no differences but those allowed."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from rolevec.differences.find import differences
from rolevec.differences.kinds import KINDS, Difference
from rolevec.errors import InputError, check_choice
from rolevec.inputs import Text

if TYPE_CHECKING:
    from rolevec.model import Model

THRESHOLDS = Path(__file__).with_name("thresholds.json")  # From `benchmarks.dedupe --calibrate`
CANDIDATES = 20  # A text is checked against this many others at most, the nearest first.
Kinds = str | Iterable[str] | None


@dataclass(frozen=True)
class Rule:
    model: "Model"
    allow: frozenset[str]
    threshold: float

    @classmethod
    def of(cls, model: "Model", allow: Kinds = None, threshold: float | None = None) -> Self:
        names = allow.split(",") if isinstance(allow, str) else allow or ()
        kinds = frozenset(str(name).strip().lower() for name in names) - {""}
        for kind in sorted(kinds):
            check_choice("kind of difference", kind, KINDS)
        if threshold is None:
            loose = not kinds.isdisjoint({"substitution", "addition"})
            threshold = json.loads(THRESHOLDS.read_bytes())["loose" if loose else "strict"]
        if not 0 <= threshold <= 1:
            raise InputError(f"The threshold is {threshold}. Give a number from 0 to 1.")
        return cls(model, kinds, threshold)

    @property
    def floor(self) -> float:
        """The threshold, less the rounding error of a cosine in float32."""
        return self.threshold - 1e-6

    def obstacles(self, a: Text, b: Text) -> list[Difference]:
        """The differences that are not allowed."""
        if str(a) == str(b):
            return []
        first, second = self.model.parse_all([a, b])
        found = differences(first, second, self.model.opposites)
        return [difference for difference in found if difference.kind not in self.allow]
