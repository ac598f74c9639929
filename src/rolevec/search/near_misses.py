"""The pairs of kept rows that came nearest to a merge, for a person to check."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from rolevec.differences.kinds import Difference
from rolevec.judging.wording import Rule
from rolevec.search.merging import Merger, Pair
from rolevec.search.rows import POLAR, WORDING, Rows
from rolevec.search.sweep import sweep

NEAR = 0.6  # A pair that scores less is no near miss, unless it has nearly the same words.


@dataclass(frozen=True)
class NearMiss:
    """A kept row at `position`, the row before it at `other`, and what kept them apart."""

    position: int
    other: int
    score: float
    differences: tuple[Difference, ...]  # Without any, the score was too low.
    probability: float | None = None  # The judge's, where it decides

    @property
    def reason(self) -> str:
        return "; ".join(map(str, self.differences)) or "the score is below the threshold"

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"differences": [each.to_dict() for each in self.differences]}


def nearest_misses(rule: Rule, rows: Rows, merger: Merger, count: int) -> list[Pair]:
    """One pair at most for each row. The sorts of near miss take turns, so none hides another."""
    sorts = [_contraries(rows, merger), _closest_calls(merger)]
    if not rule.allow:
        sorts.append(_nearest(rows, merger, WORDING, -1.0, count))
    chosen: dict[int, int] = {}
    for other, row in filter(None, chain.from_iterable(zip_longest(*sorts))):
        chosen.setdefault(row, other)
    if len(chosen) < count:
        for other, row in _nearest(rows, merger, None, NEAR, count):
            chosen.setdefault(row, other)
    return [(other, row) for row, other in chosen.items()][:count]


def _contraries(rows: Rows, merger: Merger) -> list[Pair]:
    """Rows with the same words but for a negation or an opposite. Their score may be any."""
    groups, keys = rows.groups.tolist(), rows.keys[:, POLAR].tolist()
    # For each group and key, the first target with each wording
    targets: dict[tuple[int, int], dict[int, int]] = {}
    for row in np.flatnonzero(merger.is_target).tolist():
        wordings = targets.setdefault((groups[row], keys[row]), {})
        if len(wordings) < 2:
            wordings.setdefault(int(rows.keys[row, WORDING]), row)
    found = []
    for row in range(len(keys)):
        for key in keys[row], *rows.contraries[row].tolist():
            for other in targets.get((groups[row], key), {}).values():
                pair = min(other, row), max(other, row)
                differ = key != keys[row] or rows.keys[row, WORDING] != rows.keys[other, WORDING]
                if differ and merger.is_target[pair[0]] and merger.is_open[pair[1]]:
                    found.append(pair)
    return found


def _closest_calls(merger: Merger) -> list[Pair]:
    """What the judge's network refused, the most probable first."""
    kept = (
        (other, row)
        for (other, row), probability in merger.refused.items()
        if probability and merger.is_target[other] and merger.is_open[row]
    )
    return sorted(kept, key=lambda pair: -merger.refused[pair])


def _nearest(rows: Rows, merger: Merger, key: int | None, floor: float, count: int) -> list[Pair]:
    """Kept rows, each with the nearest before it that shares this key, the closest first."""

    def scored() -> Iterator[tuple[float, int, int]]:
        floors = np.where(merger.is_open, rows.floors(floor), np.inf)
        for members in rows.blocks(key):
            steps = sweep(rows.vectors, members, floors, merger.is_target)
            for row, (other, *_) in chain.from_iterable(steps):
                if (score := rows.score(other, row)) >= floor:
                    yield score, other, row

    return [(other, row) for _, other, row in nlargest(count, scored())]
