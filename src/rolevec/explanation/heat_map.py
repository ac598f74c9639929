"""A score, word by word."""

from typing import NamedTuple

import numpy as np

from rolevec.composition.terms import Term
from rolevec.explanation.pairs import Pairs, Side
from rolevec.syntax.parse import Word

MAX_WORDS = 16  # Of each text: those with the largest totals
MAX_TERMS = 3  # Of each cell


class Cell(NamedTuple):
    value: float
    shares: list[tuple[float, Term]]  # The largest terms, each with what this cell gets of it
    rest: float


class HeatMap(NamedTuple):
    rows: dict[Word, float]  # With their totals
    columns: dict[Word, float]
    cells: list[list[Cell]]
    complete: bool

    @property
    def peak(self) -> float:
        return max((abs(cell.value) for row in self.cells for cell in row), default=0.0)

    @property
    def digits(self) -> int:
        """The shares of a paragraph's words are small."""
        return 2 if self.peak >= 0.1 else 3

    @property
    def floor(self) -> float:
        """Smaller cells would only hide the large ones."""
        return 0.005 if self.digits == 2 else max(round(self.peak / 8, 3), 0.001)


def heat_map(pairs: Pairs) -> HeatMap:
    totals = pairs.by_word()
    rows, columns = map(_largest, totals)
    left, right = _parts_with(pairs.left, rows), _parts_with(pairs.right, columns)
    cells = [[_cell(pairs, left[a], right[b]) for b in columns] for a in rows]
    return HeatMap(rows, columns, cells, max(map(len, totals)) <= MAX_WORDS)


def _largest(totals: dict[Word, float]) -> dict[Word, float]:
    kept = set(sorted(totals, key=lambda word: -abs(totals[word]))[:MAX_WORDS])
    return {word: total for word, total in totals.items() if word in kept}


def _parts_with(side: Side, words: dict[Word, float]) -> dict[Word, dict[int, float]]:
    """For each word, the places of the parts that cover it, and its share of each."""
    found: dict[Word, dict[int, float]] = {word: {} for word in words}
    for place, part in enumerate(side.parts):
        for word in part.words:
            if word in found:
                found[word][place] = found[word].get(place, 0) + 1 / len(part.words)
    return found


def _cell(pairs: Pairs, left: dict[int, float], right: dict[int, float]) -> Cell:
    """`left` and `right` give one word's share of each part that covers it."""
    rows, columns = list(left), list(right)
    products = pairs.left.rows(rows) @ pairs.right.rows(columns).T
    values = products * np.outer(list(left.values()), list(right.values()))
    largest = np.argsort(-np.abs(values), axis=None, kind="stable")[:MAX_TERMS]
    shares = []
    for i, j in zip(*np.unravel_index(largest, values.shape), strict=True):
        if values[i, j]:
            term = pairs.term(float(products[i, j]), rows[i], columns[j])
            shares.append((float(values[i, j]), term))
    total = float(values.sum())
    return Cell(total, shares, total - sum(share for share, _ in shares))
