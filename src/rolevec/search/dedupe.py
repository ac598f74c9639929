"""`deduplicate`: keep each text unless it is the same as one that is already kept."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from rolevec.arrays import Array
from rolevec.errors import InputError, StrPath
from rolevec.inputs import Text
from rolevec.judging.wording import MEANING, WORDING, Kinds, Rule
from rolevec.model import WORTH_WORKERS_IF_COSTLY, Model, as_model
from rolevec.parallel import check_workers, cores, open_pool
from rolevec.search.given import as_groups, as_rows, as_vectors
from rolevec.search.merging import Merger, Outcome
from rolevec.search.near_misses import NearMiss, nearest_misses
from rolevec.search.rows import LONG_JOB, Rows, Wanted, Work

_IDENTICAL = Outcome(True, 1.0, "the texts are identical", 0)


@dataclass(frozen=True)
class Deduplicated:
    """What `deduplicate` keeps and drops, by position.

    `duplicates` gives each dropped position its match. `scores`, `reasons` and, by meaning,
    `probabilities` have the same keys. With `against`, each match is a position in that.
    """

    kept: list[int]
    duplicates: dict[int, int]
    scores: dict[int, float]  # 1 for identical texts, and NaN for others that have no vector
    threshold: float
    near_misses: list[NearMiss]
    same: str = WORDING
    reasons: dict[int, str] = field(default_factory=dict)
    probabilities: dict[int, float] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """All its fields, as plain values."""
        return vars(self) | {"near_misses": [miss.to_dict() for miss in self.near_misses]}

    def __repr__(self) -> str:
        return f"<{len(self.kept):,} kept, {len(self.duplicates):,} duplicates>"


def deduplicate(
    texts: Iterable[Text] | Any,
    *,
    same: str = WORDING,
    against: Iterable[Text] | Any = None,
    columns: str | int | Sequence[str | int] | None = None,
    within: Iterable[Hashable] | None = None,
    allow: Kinds = None,
    threshold: float | None = None,
    vectors: Any = None,
    against_vectors: Any = None,
    near_misses: int = 0,
    model: Model | StrPath | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Deduplicated:
    """Find the texts that say the same as an earlier one that is kept.

    - `same` is "wording", which forgives only form and the kinds of difference in `allow`, or
      "meaning", which asks the judge. `threshold` is then the least score, or probability.
    - With `against`, a text is a duplicate only of one of those.
    - With `columns`, both are tables or lists of records, and all the named columns must match.
    - `within` has a key for each text, such as its label. Texts with other keys are never merged.
    - `vectors` and `against_vectors` are your own embeddings, one for each row. They choose the
      candidates for the judge.
    - `near_misses` is how many to list of the pairs that were only just kept apart.
    - `workers` is the number of processes, and `scheduler` the address of a Dask cluster.

    >>> texts = ["The bank paid Ana.", "Ana paid the bank.", "Ana was paid by the bank."]
    >>> result = deduplicate(texts)
    >>> result.kept, result.duplicates
    ([0, 1], {2: 0})
    """
    rule = Rule.of(as_model(model), allow, threshold, same)
    check_workers(workers)
    reference = [] if against is None else as_rows(against, columns)
    given = as_rows(texts, columns)
    everything, offset = reference + given, len(reference)
    groups = as_groups(within, len(given), has_reference=against is not None)
    groups = [0] * offset + groups
    own = _own_vectors(
        rule, vectors, len(given), against_vectors, None if against is None else offset
    )

    # Each position's first identical row. Only those are parsed.
    seen: dict[Hashable, int] = {}
    firsts = [seen.setdefault((groups[i], *map(str, row)), i) for i, row in enumerate(everything)]
    matches: dict[int, tuple[int, float, Outcome]] = {}
    misses: list[NearMiss] = []
    if len(distinct := np.array(list(seen.values()), int)):
        by_meaning = rule.same == MEANING
        work = Work(workers, scheduler, progress, by_meaning and len(distinct) >= LONG_JOB)
        wanted = Wanted(
            rule.allow, vectors=by_meaning or near_misses > 0, contraries=near_misses > 0
        )
        rows = Rows(
            rule.model,
            [everything[i] for i in distinct],
            np.array(groups)[distinct],
            wanted,
            work,
            None if own is None else own[distinct],
        )
        positions = distinct[rows.places]
        merger = Merger(rows, positions >= offset, against is not None, work)
        _merge(merger, rule, work, has_own_vectors=own is not None)
        matches = _matches(merger, rows, positions.tolist())
        if near_misses > 0:
            misses = _near_misses(rule, rows, merger, near_misses, positions.tolist(), offset)

    result = Deduplicated([], {}, {}, rule.threshold, misses, rule.same)
    for position, first in enumerate(firsts[offset:]):
        match, score, outcome = matches.get(first, (first, 1.0, _IDENTICAL))
        if match >= (position if against is None else offset):
            result.kept.append(position)
            continue
        result.duplicates[position], result.scores[position] = match, score
        result.reasons[position] = outcome.reason
        if rule.same == MEANING:
            result.probabilities[position] = outcome.probability
    return result


def _own_vectors(
    rule: Rule, vectors: Any, count: int, against: Any, reference_count: int | None
) -> Array | None:
    """Those of the reference and then of the texts, with rows of length 1."""
    if vectors is None and against is None:
        return None
    if rule.same != MEANING:
        raise InputError(
            "Your own vectors find candidates for the judge, and the rule of wording needs none. "
            'Add same="meaning" (--same meaning), or leave them out.'
        )
    if vectors is None or (against is None) != (reference_count is None):
        raise InputError(
            "Give `vectors` (--vectors) for the texts and, if there is a reference, "
            "`against_vectors` (--against-vectors) for that."
        )
    own = as_vectors(vectors, count)
    if reference_count is None:
        return own
    reference = as_vectors(against, reference_count)
    if not (len(own) and len(reference)):
        return own if len(own) else reference
    if own.shape[1] != reference.shape[1]:
        sizes = f"{own.shape[1]} and {reference.shape[1]}"
        raise InputError(
            f"The two sets of vectors have {sizes} dimensions. Use one model for both."
        )
    return np.vstack([reference, own])


def _merge(merger: Merger, rule: Rule, work: Work, *, has_own_vectors: bool) -> None:
    if rule.same != MEANING:
        merger.by_wording(rule)
        return
    # What differs only in form needs no judge. Nor can we know the scale of a user's scores.
    by_form = Rule.of(rule.model)
    merger.by_wording(replace(by_form, floor=-1.0))
    is_large = merger.is_open.sum() >= WORTH_WORKERS_IF_COSTLY
    with open_pool(work.workers or (cores() if is_large else 1), work.scheduler) as pool:
        merger.by_meaning(rule, -1.0 if has_own_vectors else rule.floor, pool)


def _matches(
    merger: Merger, rows: Rows, positions: list[int]
) -> dict[int, tuple[int, float, Outcome]]:
    """For each dropped position. One that matched in form follows its match, if that went later."""
    found = {}
    for row, (other, outcome) in merger.merges.items():
        while other in merger.merges:
            other, outcome = merger.merges[other]
        found[positions[row]] = positions[other], rows.score(other, row), outcome
    return found


def _near_misses(
    rule: Rule, rows: Rows, merger: Merger, count: int, positions: list[int], offset: int
) -> list[NearMiss]:
    misses = []
    for other, row in nearest_misses(rule, rows, merger, count):
        verdicts = rule.decide(rows.pairs(other, row))
        obstacles = tuple(each for verdict in verdicts for each in verdict.decisive)
        probability = min(v.probability for v in verdicts) if rule.same == MEANING else None
        places = positions[row] - offset, positions[other]
        misses.append(NearMiss(*places, rows.score(other, row), obstacles, probability))
    return misses
