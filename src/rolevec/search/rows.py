"""Distinct rows of texts, parsed once, with the keys that sort possible duplicates together."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from rolevec.arrays import Array
from rolevec.assessment import Tally
from rolevec.composition.base import Composed
from rolevec.differences.signature import numbers, polar_keys, sequence, signature
from rolevec.inputs import Text
from rolevec.model import BATCH, Model
from rolevec.progress import progress
from rolevec.search.analysis import digest
from rolevec.syntax.parse import Parse

Row = tuple[Text, ...]  # One text for each column
Packed = tuple[bytes, ...]  # Their parses
T = TypeVar("T")

# The columns of `Rows.keys`. Rows with one key have: the same words in the same order; no
# differences but those allowed; the same numbers; the same words but for negations.
SEQUENCE, WORDING, NUMBERS, POLAR = range(4)
LONG_JOB = 1_000  # From so many rows, the judge's progress is written to a log as well.
_HALF = 2**63


@dataclass(frozen=True)
class Work:
    """Where the work runs, and whether it shows how far it is."""

    workers: int | None
    scheduler: str | None
    shown: bool
    logged: bool

    def counted(self, name: str, items: Iterable[T], total: int) -> Iterable[T]:
        return progress(items, name, total, logged=self.logged) if self.shown else items


class Wanted(NamedTuple):
    """What the first pass over the rows must give."""

    allow: frozenset[str]
    vectors: bool
    contraries: bool


class _Read(NamedTuple):
    packed: list[Packed]
    keys: Array  # (rows, 4)
    contraries: list[Array]  # For each row, its POLAR keys with one word turned to its opposite
    composed: Composed | None


class Rows:
    """A row that is alone in its block has no duplicate, and is left out unless all are wanted.

    `places` are those of the rest among the rows given. All else counts within them. Rows of two
    `groups` are never compared. `own` vectors take the place of the model's.
    """

    def __init__(
        self,
        model: Model,
        rows: list[Row],
        groups: Array,
        wanted: Wanted,
        work: Work,
        own: Array | None,
    ) -> None:
        self._language, self._width = model.word_lists, len(rows[0])
        self._tally = Tally()
        encodes = wanted.vectors and own is None
        cells = np.empty((len(rows) * self._width * encodes, model.dim), np.float32)
        keys, self.contraries = [], list[Array]()
        job = partial(_read, wanted._replace(vectors=encodes))
        batches = model.map_batches(job, rows, workers=work.workers, scheduler=work.scheduler)

        def taken() -> Iterator[Packed]:
            for batch in batches:
                keys.append(batch.keys)
                self.contraries += batch.contraries
                if batch.composed:
                    self._store(cells, batch.composed)
                yield from batch.packed

        packed = list(work.counted("Reading", taken(), len(rows)))
        self.keys, self.groups = np.vstack(keys), groups
        self.places = np.arange(len(rows))
        if not wanted.vectors:
            self.places = np.sort(np.concatenate([self.places[:0], *self.blocks(WORDING)]))
            self.keys, self.groups = self.keys[self.places], groups[self.places]
        self.packed = [packed[place] for place in self.places]
        self._texts = [tuple(map(str, rows[place])) for place in self.places]
        if own is None and not encodes:
            cells = self._encode(model, work)
        self._tally.warn()

        # A row's vectors stand end to end, so that one product is the sum of its cosines.
        parts = self._width if own is None else 1
        cells = cells if own is None else own
        self.vectors = cells.reshape(len(self.places), parts * cells.shape[1])
        self._has_vector = cells.any(axis=1).reshape(len(self.places), parts)

    def blocks(self, key: int | None) -> Iterator[Array]:
        """The sets of two or more rows that share a key and a group, or with None only a group."""
        keys = self.groups if key is None else self.keys[:, key]
        order = np.lexsort((keys, self.groups))
        edges = np.flatnonzero((np.diff(keys[order]) != 0) | (np.diff(self.groups[order]) != 0))
        starts, stops = np.append(0, edges + 1), np.append(edges + 1, len(order))
        shared = stops - starts > 1
        return (
            order[start:stop] for start, stop in zip(starts[shared], stops[shared], strict=True)
        )

    def floors(self, score: float) -> Array:
        """For each row, the least product with another that allows this score in every column."""
        counts = self._has_vector.sum(axis=1)
        return np.where(counts, counts * score, np.inf)

    def scores(self, a: int, b: int) -> list[float]:
        """That of each column: 1 for identical texts, and else NaN if one has no vector."""
        parts = self._has_vector.shape[1]
        left, right = self.vectors[[a, b]].reshape(2, parts, -1)
        cosines = np.einsum("ij,ij->i", left, right, dtype=np.float64)
        cosines[~(self._has_vector[a] & self._has_vector[b])] = np.nan
        identical = [x == y for x, y in zip(self._texts[a], self._texts[b], strict=True)]
        found: list[float] = np.where(identical, 1.0, np.minimum(cosines, 1)).tolist()
        return found

    def score(self, a: int, b: int) -> float:
        """That of the least similar column."""
        return float(np.min(self.scores(a, b)))

    def pairs(self, a: int, b: int) -> list[tuple[Parse, Parse]]:
        """The parses of two rows, column by column."""
        columns = zip(self.packed[a], self.packed[b], strict=True)
        return [(self._parse(left), self._parse(right)) for left, right in columns]

    def _parse(self, packed: bytes) -> Parse:
        return Parse.from_bytes(packed, self._language)

    def _encode(self, model: Model, work: Work) -> Array:
        packed = list(chain.from_iterable(self.packed))
        cells = np.empty((len(packed), model.dim), np.float32)
        # Long texts go a few at a time.
        size = max(1, min(BATCH, 10**7 // max(map(len, packed), default=1)))
        workers, scheduler = work.workers, work.scheduler
        for batch in model.map_batches(
            _encoded, packed, workers=workers, scheduler=scheduler, size=size
        ):
            self._store(cells, batch)
        return cells

    def _store(self, cells: Array, batch: Composed) -> None:
        cells[self._tally.texts : self._tally.texts + len(batch.vectors)] = batch.vectors
        self._tally.add(batch.guesses)


def _read(wanted: Wanted, model: Model, rows: list[Row]) -> _Read:
    texts, width = list(chain.from_iterable(rows)), len(rows[0])
    composed = None
    if wanted.vectors:
        parses, vectors, guesses = model.analyse(texts)
        composed = Composed(vectors, guesses)
    else:
        parses = list(model.parse_all(texts))
    packed, keys, contraries = [], [], []
    for start in range(0, len(parses), width):
        row = parses[start : start + width]
        packed.append(tuple(parse.to_bytes() for parse in row))
        columns = ((sequence(p), signature(p, wanted.allow), numbers(p)) for p in row)
        polar, *turned = _polar(row, model) if wanted.contraries else [0]
        keys.append([*(digest("\0".join(key)) for key in zip(*columns, strict=True)), polar])
        if wanted.contraries:
            contraries.append(np.array(turned, np.int64))
    return _Read(packed, np.array(keys, np.int64), contraries, composed)


def _polar(row: list[Parse], model: Model) -> list[int]:
    """The sum of its words' numbers, and then each sum with an opposite in the place of a word."""
    total, steps = 0, set()
    for column, parse in enumerate(row):
        for key, opposites in polar_keys(parse, model.opposites):
            own = _number(column, key)
            total += own
            steps |= {_number(column, opposite) - own for opposite in opposites}
    return [(total + step) % (2 * _HALF) - _HALF for step in (0, *sorted(steps))]


@lru_cache(maxsize=65_536)
def _number(column: int, key: str) -> int:
    return digest(f"{column} {key}")


def _encoded(model: Model, packed: list[bytes]) -> Composed:
    _, vectors, guesses = model.analyse([Parse.from_bytes(p, model.word_lists) for p in packed])
    return Composed(vectors, guesses)
