"""Every part of one text against every part of another, without holding all of the pairs."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product, repeat
from typing import Any, Self

import numpy as np

from rolevec.arrays import Array, lengths
from rolevec.composition.parts import Part
from rolevec.composition.terms import Term
from rolevec.syntax.parse import Word

TILE = 500  # Parts of each text that meet at once


class Side:
    """A text's parts, each with a row. The product of two sides' rows is the value of a term."""

    def __init__(self, parts: Sequence[Part], vectors: Sequence[Any], scale: float = 1.0) -> None:
        self.parts, self._vectors, self.scale = parts, vectors, scale
        places = range(len(vectors))
        measured = [(rows.sum(axis=0), lengths(rows)) for rows in map(self.rows, _tiles(places))]
        self.whole: Array = np.sum([total for total, _ in measured], axis=0)
        self.sizes: Array = np.concatenate([sizes for _, sizes in measured])

    @classmethod
    def unit(cls, parts: Sequence[Part]) -> Self:
        """With rows that add up to length 1."""
        side = cls(parts, [part.vector for part in parts])
        side.scale = 1 / (float(lengths(side.whole)) or 1)
        side.whole *= side.scale
        side.sizes *= side.scale
        return side

    def rows(self, places: Sequence[int]) -> Array:
        """Gathered when asked for, since a document's would take much memory."""
        return np.array([self._vectors[place] for place in places], np.float64) * self.scale

    def by_word(self, other: "Side") -> dict[Word, float]:
        """A part of several words is shared equally among them."""
        totals: dict[Word, float] = defaultdict(float)
        for place, part in enumerate(self.parts):
            value = float(self.rows([place])[0] @ other.whole)
            for word in part.words:
                totals[word] += value / len(part.words)
        return {word: totals[word] for word in sorted(totals, key=lambda word: word.index)}

    def roles(self) -> dict[str, Array]:
        sums: dict[str, Any] = defaultdict(float)
        for place, part in enumerate(self.parts):
            sums[part.role] += self.rows([place])[0]
        return sums


class Pairs:
    """The terms of a sum: cos(Σ p, Σ q) = Σ Σ ⟨p, q⟩ / (|Σ p| |Σ q|) (CC eq. 9, 12, 13)."""

    def __init__(self, left: Side, right: Side) -> None:
        self.left, self.right, self._scale = left, right, left.scale * right.scale

    def __len__(self) -> int:
        return len(self.left.parts) * len(self.right.parts)

    def total(self) -> float:
        return float(self.left.whole @ self.right.whole)

    def term(self, value: float, i: int, j: int) -> Term:
        return Term(value, self.left.parts[i], self.right.parts[j], self._scale)

    def largest(self, count: int) -> tuple[Term, ...]:
        values, i, j = largest_products(self.left, self.right, count)
        left = map(self.left.parts.__getitem__, i.tolist())
        right = map(self.right.parts.__getitem__, j.tolist())
        return tuple(map(Term, values.tolist(), left, right, repeat(self._scale)))

    def by_word(self) -> tuple[dict[Word, float], dict[Word, float]]:
        return self.left.by_word(self.right), self.right.by_word(self.left)

    def by_role(self) -> dict[tuple[str, str], float]:
        pairs = product(self.left.roles().items(), self.right.roles().items())
        totals = {(a, b): float(x @ y) for (a, x), (b, y) in pairs}
        return dict(sorted(totals.items(), key=lambda item: -abs(item[1])))


class JointPair(Pairs):
    """A single term, which is given."""

    def __init__(self, term: Term) -> None:
        super().__init__(Side([term.left], [[term.value]]), Side([term.right], [[1]]))
        self._term = term

    def term(self, value: float, i: int, j: int) -> Term:
        return self._term

    def largest(self, count: int) -> tuple[Term, ...]:
        return (self._term,)[:count]


def largest_products(left: Side, right: Side, count: int) -> tuple[Array, Array, Array]:
    """The `count` products of two rows that are largest in size, and the places of those rows."""
    # |⟨p, q⟩| ≤ |p| |q|. So with long rows first, most pairs of two documents are never formed.
    tiles = (_tiles(np.argsort(-side.sizes, kind="stable").tolist()) for side in (left, right))
    values, places = np.empty(0), np.empty(0, np.int64)
    width, floor = len(right.sizes), -1.0 if count else np.inf
    for rows, columns in product(*tiles):
        if left.sizes[rows[0]] * right.sizes[columns[0]] <= floor:
            continue
        products = left.rows(rows) @ right.rows(columns).T
        i, j = np.nonzero(np.abs(products) > floor)
        values = np.append(values, products[i, j])
        places = np.append(places, np.take(rows, i) * width + np.take(columns, j))
        if len(values) >= count:
            kept = np.argpartition(-np.abs(values), count - 1)[:count]
            values, places, floor = values[kept], places[kept], abs(values[kept[-1]])
    order = np.lexsort((places, -np.abs(values)))
    return values[order], *np.divmod(places[order], width)


def _tiles(places: Sequence[int]) -> list[Sequence[int]]:
    return [places[start : start + TILE] for start in range(0, len(places), TILE)]
