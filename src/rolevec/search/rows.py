"""Distinct rows of texts, parsed once, and sorted into blocks that hold all possible duplicates."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

import numpy as np

from rolevec.arrays import Array
from rolevec.assessment import Tally
from rolevec.composition.base import Composed
from rolevec.differences.kinds import Difference
from rolevec.inputs import Text
from rolevec.judging.wording import Rule
from rolevec.model import Model
from rolevec.search.analysis import block_of, encoded, in_batches, packed, unpacked

Row = tuple[Text, ...]  # One text for each column
_Cell = tuple[Text, str | None]  # A text and its packed tree


class Rows:
    """A row that is alone in its block has no duplicate, and is left out unless `whole`.

    `places` are those of the rest among the rows given. All else counts within them.
    """

    def __init__(self, rule: Rule, rows: list[Row], workers: int | None, *, whole: bool) -> None:
        self._rule, self._width = rule, len(rows[0])
        texts = list(chain.from_iterable(rows))
        batches = in_batches(partial(_parsed, rule.allow), rule.model, texts, workers)
        keys, trees = zip(*chain.from_iterable(batches), strict=True)
        _, block, sizes = np.unique(
            np.reshape(keys, (len(rows), -1)), axis=0, return_inverse=True, return_counts=True
        )
        block = block.ravel()
        self.places = np.flatnonzero((sizes[block] > 1) | whole)
        self._block = block[self.places]
        cells = (self.places[:, None] * self._width + np.arange(self._width)).ravel()
        self._cells = [(texts[cell], trees[cell]) for cell in cells]
        # A row's vectors stand end to end, so that one product is the sum of its cosines.
        self.vectors, self._has_vector = self._encode(workers)

    def blocks(self) -> Iterator[Array]:
        order = np.argsort(self._block, kind="stable")
        edges = np.flatnonzero(np.diff(self._block[order])) + 1
        return (members for members in np.split(order, edges) if len(members) > 1)

    def floors(self, score: float) -> Array:
        """For each row, the least product with another that allows this score in every column."""
        counts = self._has_vector.sum(axis=1)
        return np.where(counts, counts * score, np.inf)

    def score(self, a: int, b: int) -> float:
        """That of the least similar column. NaN if a text that differs has no vector."""
        left, right = self.vectors[[a, b]].reshape(2, self._width, -1)
        cosines = np.einsum("ij,ij->i", left, right, dtype=np.float64)
        cosines[~(self._has_vector[a] & self._has_vector[b])] = np.nan
        differ = [str(x) != str(y) for (x, _), (y, _) in self._side_by_side(a, b)]
        return float(cosines[differ].min(initial=1))

    def obstacles(self, a: int, b: int) -> list[Difference]:
        model, found = self._rule.model, []
        for left, right in self._side_by_side(a, b):
            found += self._rule.obstacles(unpacked(model, *left), unpacked(model, *right))
        return found

    def _side_by_side(self, a: int, b: int) -> list[tuple[_Cell, _Cell]]:
        cells, width = self._cells, self._width
        return [(cells[a * width + i], cells[b * width + i]) for i in range(width)]

    def _encode(self, workers: int | None) -> tuple[Array, Array]:
        model, tally, count = self._rule.model, Tally(), len(self.places)
        dim = encoded(model, []).vectors.shape[1]
        vectors = np.empty((len(self._cells), dim), np.float32)
        for batch in in_batches(_encoded, model, self._cells, workers, lambda c: len(str(c[0]))):
            vectors[tally.texts : tally.texts + len(batch.vectors)] = batch.vectors
            tally.add(batch.guesses)
        tally.warn()
        has_vector = vectors.any(axis=1).reshape(count, self._width)
        return vectors.reshape(count, self._width * dim), has_vector


def _parsed(allow: frozenset[str], model: Model, texts: list[Text]) -> list[tuple[int, str | None]]:
    return [(block_of(parse, allow), packed(parse)) for parse in model.parse_all(texts)]


def _encoded(model: Model, cells: list[_Cell]) -> Composed:
    return encoded(model, [unpacked(model, *cell) for cell in cells])
