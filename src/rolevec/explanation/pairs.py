"""Every part of one text against every part of another, without holding all of the pairs."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import repeat
from typing import NamedTuple, Self, TypeVar

import numpy as np

from rolevec.arrays import Array, inverse, lengths
from rolevec.composition.base import Part
from rolevec.explanation.terms import Term
from rolevec.syntax.parse import Word

BLOCK = 500_000  # Products held at once
K = TypeVar("K", bound=Hashable)


class Side(NamedTuple):
    """A text's parts, each with a row. Two rows' product is the value of their term."""

    parts: Sequence[Part]
    rows: Array

    def words(self) -> dict[Word, Array]:
        """A row for each word. A part of several words is shared equally among them."""
        rows = zip(self.parts, self.rows, strict=True)
        shares = _summed((word, row / len(p.words)) for p, row in rows for word in p.words)
        return {word: shares[word] for word in sorted(shares, key=lambda word: word.index)}

    def roles(self) -> dict[str, Array]:
        return _summed((part.role, row) for part, row in zip(self.parts, self.rows, strict=True))


class Pairs:
    """The terms of a sum: cos(Σ p, Σ q) = Σ Σ ⟨p, q⟩ / (|Σ p| |Σ q|) (CC eq. 9, 12, 13)."""

    def __init__(self, left: Side, right: Side, scale: float = 1.0) -> None:
        self.left, self.right, self._scale = left, right, scale

    @classmethod
    def of(cls, left: Sequence[Part], right: Sequence[Part]) -> Self:
        sides, scale = [], 1.0
        for parts in left, right:
            rows = np.array([part.vector for part in parts], np.float64)
            shrink = float(inverse(lengths(rows.sum(axis=0, keepdims=True)))[0])
            rows *= shrink
            sides.append(Side(parts, rows))
            scale *= shrink
        return cls(sides[0], sides[1], scale)

    def __len__(self) -> int:
        return len(self.left.parts) * len(self.right.parts)

    def total(self) -> float:
        return float(self.left.rows.sum(axis=0) @ self.right.rows.sum(axis=0))

    def term(self, i: int, j: int) -> Term:
        value = float(self.left.rows[i] @ self.right.rows[j])
        return Term(value, self.left.parts[i], self.right.parts[j], self._scale)

    def largest(self, count: int) -> tuple[Term, ...]:
        values, i, j = largest_products(self.left.rows, self.right.rows, count)
        left = map(self.left.parts.__getitem__, i.tolist())
        right = map(self.right.parts.__getitem__, j.tolist())
        return tuple(map(Term, values.tolist(), left, right, repeat(self._scale)))

    def by_word(self) -> tuple[dict[Word, float], dict[Word, float]]:
        return _against(self.left, self.right), _against(self.right, self.left)

    def by_role(self) -> dict[tuple[str, str], float]:
        left, right = self.left.roles(), self.right.roles()
        totals = {(a, b): float(x @ y) for a, x in left.items() for b, y in right.items()}
        return dict(sorted(totals.items(), key=lambda item: -abs(item[1])))


class JointPair(Pairs):
    """A single term, which is given."""

    def __init__(self, term: Term) -> None:
        left, right = np.full((1, 1), term.value), np.ones((1, 1))
        super().__init__(Side([term.left], left), Side([term.right], right))
        self._term = term

    def term(self, i: int, j: int) -> Term:
        return self._term

    def largest(self, count: int) -> tuple[Term, ...]:
        return (self._term,)[:count]


def largest_products(left: Array, right: Array, count: int) -> tuple[Array, Array, Array]:
    """The `count` entries of left · rightᵀ that are largest in size, with their rows and columns.

    >>> values, i, j = largest_products(np.array([[1], [-3]]), np.array([[2], [1]]), 2)
    >>> values.tolist(), i.tolist(), j.tolist()
    ([-6.0, -3.0], [1, 1], [0, 1])
    """
    # |⟨p, q⟩| ≤ |p| |q|. So with long rows first, most pairs of two documents are never formed.
    left_sizes, right_sizes = lengths(left), lengths(right)
    rows, columns = np.argsort(-left_sizes, kind="stable"), np.argsort(-right_sizes, kind="stable")
    right, right_sizes = right[columns], right_sizes[columns]
    values, places = np.empty(0), np.empty(0, np.int64)
    start, floor = 0, -1.0
    while count and start < len(rows):
        width = np.count_nonzero(left_sizes[rows[start]] * right_sizes > floor)
        if not width:
            break
        block = rows[start : start + max(BLOCK // max(width, left.shape[1]), 1)]
        products = left[block] @ right[:width].T
        i, j = np.nonzero(np.abs(products) > floor)
        values = np.append(values, products[i, j])
        places = np.append(places, block[i] * len(right) + columns[j])
        if len(values) >= count:
            kept = np.argpartition(-np.abs(values), count - 1)[:count]
            values, places, floor = values[kept], places[kept], abs(values[kept[-1]])
        start += len(block)
    order = np.lexsort((places, -np.abs(values)))
    return values[order], *np.divmod(places[order], len(right))


def _against(side: Side, other: Side) -> dict[Word, float]:
    whole = other.rows.sum(axis=0)
    totals = Side(side.parts, side.rows @ whole).words()
    return {word: float(total) for word, total in totals.items()}


def _summed(rows: Iterable[tuple[K, Array]]) -> dict[K, Array]:
    sums: dict[K, Array] = {}
    for key, row in rows:
        sums[key] = sums.get(key, 0) + row
    return sums
