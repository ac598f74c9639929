"""A second stage for any retriever: demote the candidates that say something else."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from rolevec.differences.find import differences
from rolevec.differences.kinds import STRUCTURAL, Difference
from rolevec.errors import InputError
from rolevec.syntax.parse import Parse

# The share of its score that a candidate loses for each kind, chosen on the tuning sets. "order"
# counts too: it is what shows of changed roles when the words have changed their classes as well.
PENALTIES = {
    **dict.fromkeys(STRUCTURAL, 0.05),
    **dict.fromkeys(("number", "order"), 0.1),
    **dict.fromkeys(("negation", "opposite"), 0.2),
    **dict.fromkeys(("role-swap", "direction"), 0.35),
}


@dataclass(frozen=True)
class Ranked:
    """One candidate of `Model.rerank`, with its score before and after it was demoted.

    A candidate loses 35% of its score for swapped roles or another direction, and 20% for a
    negation or an opposite. It loses 10% for a number or an unexplained order, and 5% for a name,
    literal, quantifier or modality.
    """

    position: int  # Among the candidates
    text: str
    score: float
    original_score: float
    differences: tuple[Difference, ...]  # Those that it was demoted for


def reranked(
    query: Parse,
    candidates: Sequence[Parse],
    scores: Iterable[float],
    opposites: Iterable[tuple[str, str]],
) -> list[Ranked]:
    """The candidates, best first. Each loses a share of its score for each kind of difference."""
    results = []
    for position, score in enumerate(_checked(scores, len(candidates))):
        found = differences(query, candidates[position], opposites=opposites)
        reasons = tuple(difference for difference in found if difference.kind in PENALTIES)
        kinds = sorted({difference.kind for difference in reasons})
        loss = 1 - math.prod(1 - PENALTIES[kind] for kind in kinds)
        demoted = score * (1 - math.copysign(loss, score))  # A negative score must fall too.
        results.append(Ranked(position, candidates[position].text, demoted, score, reasons))
    return sorted(results, key=lambda r: (math.isnan(r.score), -np.nan_to_num(r.score)))


def _checked(scores: Iterable[float], count: int) -> list[float]:
    try:  # A tensor or a matrix with one row will do.
        values = np.array(scores.tolist() if hasattr(scores, "tolist") else list(scores), float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The scores must be numbers: {error}.") from error
    if values.size != count:
        raise InputError(f"There are {count:,} candidates, but {values.size:,} scores.")
    return [float(value) for value in values.ravel()]
