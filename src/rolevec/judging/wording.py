"""The one rule for "the same", which deduplication, indexes and calibration share.

By wording, two texts are close and have no differences but those allowed. By meaning, the judge
says so.
"""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from rolevec.differences.find import differences
from rolevec.differences.kinds import KINDS
from rolevec.differences.signature import sequence
from rolevec.errors import InputError, check_choice
from rolevec.judging.judge import check_language, judge_pairs
from rolevec.judging.verdict import Verdict, checked_threshold, named
from rolevec.syntax.parse import Parse

if TYPE_CHECKING:
    from rolevec.model import Model

THRESHOLDS = Path(__file__).with_name("thresholds.json")  # From `benchmarks.dedupe --calibrate`
WORDING, MEANING = "wording", "meaning"
# A text is checked against this many others at most, the nearest first.
CANDIDATES = 20
JUDGED = 2
LEAST_JUDGED = 0.3  # Paraphrases that share few words score as low as this.
ROUNDING = 1e-6  # Of a cosine in float32
FORM_ONLY = "only the form differs"
Kinds = str | Iterable[str] | None


@dataclass(frozen=True)
class Rule:
    """`threshold` is a score by wording, and the judge's probability by meaning."""

    model: "Model"
    same: str
    allow: frozenset[str]
    threshold: float
    floor: float  # The least score of a candidate
    is_default: bool  # Whether the user left the threshold to us

    @classmethod
    def of(
        cls,
        model: "Model",
        allow: Kinds = None,
        threshold: float | None = None,
        same: str = WORDING,
    ) -> Self:
        """The rule for a user's arguments, which it checks."""
        check_choice("rule for the same", same, (WORDING, MEANING))
        kinds, is_default = _checked_kinds(allow), threshold is None
        if same == MEANING:
            check_language(model.language)
            if kinds:
                raise InputError(
                    "Allowed kinds loosen the rule of wording, and the judge has no use for them. "
                    "Leave out --allow, or --same meaning."
                )
            least = checked_threshold(threshold)
            return cls(model, same, kinds, least, LEAST_JUDGED, is_default)
        if threshold is None:
            loose = not kinds.isdisjoint({"substitution", "addition"})
            by_model = json.loads(THRESHOLDS.read_bytes())
            defaults = by_model["network" if model.has_network else "static"]
            # A pair with no differences needs no higher score than one in other words.
            threshold = defaults["loose"] if loose else min(defaults.values())
        least = checked_threshold(threshold)
        return cls(model, same, kinds, least, least - ROUNDING, is_default)

    @property
    def candidates(self) -> int:
        """How many of its nearest a text is checked against."""
        return JUDGED if self.same == MEANING else CANDIDATES

    @property
    def blocked(self) -> bool:
        """Whether only texts with one signature, that of no differences, can be the same."""
        return self.same == WORDING and not self.allow

    def is_close(self, score: float, a: Parse, b: Parse) -> bool:
        """Whether a score lets two texts be the same. It is NaN if either has no vector.

        The same words in the same order need no score, unless the user has asked for one.
        """
        excused = self.is_default or math.isnan(score)
        return score >= self.floor or (excused and sequence(a) == sequence(b))

    def decide(self, pairs: Sequence[tuple[Parse, Parse]]) -> list[Verdict]:
        """A verdict for each pair that is close enough."""
        if self.same == MEANING:
            return judge_pairs(pairs, self.model.opposites, self.threshold)
        return [self._by_wording(a, b) for a, b in pairs]

    def _by_wording(self, a: Parse, b: Parse) -> Verdict:
        if a.text == b.text:
            return Verdict(True, 1.0, "the texts are identical")
        found = differences(a, b, self.model.opposites)
        if obstacles := tuple(each for each in found if each.kind not in self.allow):
            return Verdict(False, 0.0, named(obstacles), found, obstacles)
        return Verdict(True, 1.0, named(found) or FORM_ONLY, found)


def _checked_kinds(allow: Kinds) -> frozenset[str]:
    names = allow.split(",") if isinstance(allow, str) else allow or ()
    kinds = frozenset(str(name).strip().lower() for name in names) - {""}
    for kind in sorted(kinds):
        check_choice("kind of difference", kind, KINDS)
    return kinds
