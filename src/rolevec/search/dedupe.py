"""`deduplicate`: keep each text unless it is the same as one that is already kept."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import Any

import numpy as np

from rolevec.arrays import Array
from rolevec.differences.kinds import Difference
from rolevec.errors import InputError, StrPath
from rolevec.inputs import Text, as_texts
from rolevec.judging.wording import Kinds, Rule
from rolevec.model import Model, as_model
from rolevec.search.rows import Row, Rows
from rolevec.search.sweep import sweep

NEAR = 0.6  # A pair that scores less is no near miss, unless it has the same words.


@dataclass(frozen=True)
class NearMiss:
    position: int
    other: int
    score: float
    differences: tuple[Difference, ...]  # Without any, the score was too low.

    @property
    def reason(self) -> str:
        return "; ".join(map(str, self.differences)) or "the score is below the threshold"

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"differences": [each.to_dict() for each in self.differences]}


@dataclass(frozen=True)
class Deduplicated:
    """With `against`, the values of `duplicates` and each `other` are positions in that."""

    kept: list[int]
    duplicates: dict[int, int]
    scores: dict[int, float]  # For each duplicate. Identical texts have 1.
    threshold: float
    near_misses: list[NearMiss]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"near_misses": [miss.to_dict() for miss in self.near_misses]}

    def __repr__(self) -> str:
        return f"<{len(self.kept):,} kept, {len(self.duplicates):,} duplicates>"


def deduplicate(
    texts: Iterable[Text] | Any,
    *,
    against: Iterable[Text] | Any = None,
    columns: str | Sequence[str] | None = None,
    allow: Kinds = None,
    threshold: float | None = None,
    near_misses: int = 0,
    model: Model | StrPath | None = None,
    workers: int | None = None,
) -> Deduplicated:
    """Two texts are the same if they are close, and differ only in the kinds that are allowed.

    With `against`, a text is a duplicate only of one of those. With `columns`, both are tables or
    lists of records, and all the named columns must match. `near_misses` is how many to list.
    """
    rule = Rule.of(as_model(model), allow, threshold)
    reference = [] if against is None else _as_rows(against, columns)
    everything, offset = reference + _as_rows(texts, columns), len(reference)
    # Each position's first identical row. Only those are parsed.
    seen: dict[tuple[str, ...], int] = {}
    firsts = [seen.setdefault(tuple(map(str, row)), i) for i, row in enumerate(everything)]
    matches: dict[int, tuple[int, float]] = {}
    misses: list[NearMiss] = []
    if distinct := list(seen.values()):
        rows = Rows(rule, [everything[i] for i in distinct], workers, whole=near_misses > 0)
        search = _Search(rule, rows, np.array(distinct), None if against is None else offset)
        matches = search.matches()
        misses = search.near_misses(near_misses) if near_misses > 0 else []

    result = Deduplicated([], {}, {}, rule.threshold, misses)
    for position, first in enumerate(firsts[offset:]):
        match, score = matches.get(first, (first, 1.0))
        if match < (position if against is None else offset):
            result.duplicates[position], result.scores[position] = match, score
        else:
            result.kept.append(position)
    return result


class _Search:
    """Rows before `offset` are a reference, and the others are compared with those alone."""

    def __init__(self, rule: Rule, rows: Rows, positions: Array, offset: int | None) -> None:
        self._rule, self._rows, self._offset = rule, rows, offset or 0
        self._positions: list[int] = positions[rows.places].tolist()
        self._is_open = positions[rows.places] >= self._offset  # Neither dropped nor a reference
        self._is_target = self._is_open.copy() if offset is None else ~self._is_open

    def matches(self) -> dict[int, tuple[int, float]]:
        """For the position of each row that is dropped, that of its match, and their score."""
        found, rows, floor = {}, self._rows, self._rule.floor
        for row, others in self._neighbours(rows.blocks(), floor):
            for other in others:
                if (score := rows.score(other, row)) >= floor and not rows.obstacles(other, row):
                    found[self._positions[row]] = self._positions[other], score
                    self._is_open[row] = self._is_target[row] = False
                    break
        return found

    def near_misses(self, count: int) -> list[NearMiss]:
        """Kept rows, each with the nearest before it. Those with the same words come first."""
        rows, best = self._rows, {}
        searches = [([np.arange(len(self._positions))], NEAR), (rows.blocks(), -1.0)]
        for rank, (blocks, floor) in enumerate(searches[: 1 if self._rule.allow else 2]):
            for row, (other, *_) in self._neighbours(blocks, floor):
                if (score := rows.score(other, row)) >= floor:
                    best[row] = rank, score, row, other
        return [
            NearMiss(
                self._positions[row] - self._offset,
                self._positions[other],
                score,
                tuple(rows.obstacles(other, row)),
            )
            for _, score, row, other in nlargest(count, best.values())
        ]

    def _neighbours(self, blocks: Iterable[Array], score: float) -> Iterator[tuple[int, Array]]:
        floors = np.where(self._is_open, self._rows.floors(score), np.inf)
        for members in blocks:
            yield from sweep(self._rows.vectors, members, floors, self._is_target)


def _as_rows(table: Any, columns: str | Sequence[str] | None) -> list[Row]:
    if columns is None:
        if len(getattr(table, "shape", ())) == 2 and table.shape[1] > 1:
            raise InputError("The table has several columns. Pass one, or name them in `columns`.")
        return [(text,) for text in as_texts(table)]
    names = [columns] if isinstance(columns, str) else list(columns)
    if not names:
        raise InputError("`columns` is empty. Name a column, or leave it out.")
    records = list(table) if isinstance(table, list | tuple | Iterator) else None
    cells = []
    for name in names:
        try:
            column = table[name] if records is None else [record[name] for record in records]
        except (LookupError, TypeError, ValueError) as error:
            message = f"There is no column {name!r}. Pass a table or records that have it."
            raise InputError(message) from error
        cells.append(list(as_texts(column)))
    if len(set(map(len, cells))) > 1:
        raise InputError("The columns differ in length. Give each row all of its cells.")
    return list(zip(*cells, strict=True))
