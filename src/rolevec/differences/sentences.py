"""Pair the sentences of two texts, allowing for splits, joins and moves, in about linear time.

It goes by the words alone, so it needs no parse and suits any language.
"""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rolevec.arrays import Array
from rolevec.differences.alignment import align

LEAST_ANYWHERE = 0.45  # The overlap that pairs two sentences wherever they stand
LEAST_IN_PLACE = 0.15  # The overlap that pairs two that stand between the same neighbours
LEAST_COSINE = 0.5  # The cosine that does so
LEAST_COVERED = 0.5  # The share of a piece of a split that the whole sentence must hold
PLACE_BONUS = 0.15
ORDER_BONUS = 0.2  # For shared neighbouring words, which tell "A paid B" from "B paid A"
MOST_PIECES = 6
BAND = 4  # How far from its expected place a sentence looks for its counterpart
RARE_WORDS = 6  # How many of its rarest words it follows to counterparts elsewhere
LONG = 4  # Words with fewer letters are mostly grammar.
STEM = 5  # Words that begin with this many equal letters count as one.

_WORD = re.compile(r"[\u3040-\u9fff]|\w+")  # Chinese and Japanese have no spaces.

Vectors = Callable[[list[int], list[int]], tuple[Array, Array]]
_Run = list[int]


class Group(NamedTuple):
    """The positions of sentences that correspond. An empty side is an addition or a removal."""

    left: tuple[int, ...]
    right: tuple[int, ...]
    moved: bool = False


def align_sentences(
    left: Sequence[str], right: Sequence[str], vectors: Vectors | None = None
) -> list[Group]:
    """Put every sentence in one group, with those that correspond to it in the other text.

    `vectors(left_positions, right_positions)` gives two matrices with rows of length 1. It is
    called once at most, for neighbours that their words leave unpaired. The groups follow the
    order of `right`, with each removal where it stood. As few words as possible count as moved.

    >>> old = ["Stop the server.", "Copy the logs and delete the cache.", "Call Ana."]
    >>> new = ["Copy the logs.", "Delete the cache.", "Call Ana.", "Stop the server."]
    >>> [tuple(group) for group in align_sentences(old, new)]
    [((1,), (0, 1), False), ((2,), (2,), False), ((0,), (3,), True)]
    """
    if len(left) == len(right) == 1:
        return [Group((0,), (0,))]
    pairing = _Pairing(left, right)
    pairing.pair_anywhere()
    pairing.pair_in_place(vectors)
    return pairing.groups()


class _Pairing:
    """Index 0 of each attribute is about the left text, and index 1 about the right."""

    def __init__(self, left: Sequence[str], right: Sequence[str]) -> None:
        words = [[_WORD.findall(text.casefold()) for text in side] for side in (left, right)]
        self._bags = [[frozenset(word[:STEM] for word in text) for text in side] for side in words]
        self._sequences = [list(map(_sequences, side)) for side in words]
        self._weights = _weights([*self._bags[0], *self._bags[1]])
        self._free = [set(range(len(left))), set(range(len(right)))]
        self._runs: list[tuple[_Run, _Run]] = []
        self._pair_equal(list(left), list(right))
        self._pair_equal(*([" ".join(text) for text in side] for side in words))

    def _pair_equal(self, left: list[str], right: list[str]) -> None:
        ours, theirs = map(sorted, self._free)
        for x, y in align([left[i] for i in ours], [right[j] for j in theirs]).items():
            self._add(ours[x], theirs[y])

    def _add(self, i: int, j: int) -> None:
        self._runs.append(([i], [j]))
        self._free[0].remove(i)
        self._free[1].remove(j)

    def pair_anywhere(self) -> None:
        distances = dict(self._neighbours())
        scores = {}
        for i, j in {*distances, *self._sharing_rare_words()}:
            overlap = self._overlap(i, j)
            if overlap >= LEAST_ANYWHERE:
                nearness = 1 / (1 + distances.get((i, j), math.inf))
                bonus = PLACE_BONUS * nearness + ORDER_BONUS * self._shared_order(i, j)
                scores[i, j] = overlap + bonus
        self._take_best(scores)

    def pair_in_place(self, vectors: Vectors | None) -> None:
        distances, scores = dict(self._neighbours()), {}
        cosines = _cosines(list(distances), vectors) if vectors and distances else {}
        for (i, j), distance in distances.items():
            overlap, cosine = self._overlap(i, j), cosines.get((i, j), 0)
            if overlap >= LEAST_IN_PLACE or cosine >= LEAST_COSINE:
                scores[i, j] = overlap + cosine + PLACE_BONUS / (1 + distance)
        self._take_best(scores)

    def _take_best(self, scores: dict[tuple[int, int], float]) -> None:
        best: list[dict[int, float]] = [{}, {}]  # For each sentence, its overlap with a rival
        ranked = sorted(scores, key=lambda pair: (-scores[pair], pair))
        for i, j in reversed(ranked):
            best[0][i] = best[1][j] = scores[i, j]
        first_new = len(self._runs)
        for i, j in ranked:
            if i in self._free[0] and j in self._free[1]:
                self._add(i, j)
                self._grow(self._runs[-1], best)
        for runs in self._runs[first_new:]:
            self._grow(runs, [{}, {}])

    def _grow(self, runs: tuple[_Run, _Run], rivals: list[dict[int, float]]) -> None:
        """Take in the neighbours that hold what the other side has left over."""
        for side, step in (0, 1), (0, -1), (1, 1), (1, -1):
            run = runs[side]
            while len(run) < MOST_PIECES:
                piece = run[-1] + 1 if step > 0 else run[0] - 1
                if piece not in self._free[side]:
                    break
                new_words = self._bags[side][piece] - self._bag(side, run)
                covered = self._weight(new_words & self._bag(1 - side, runs[1 - side]))
                needed = max(LEAST_COVERED, rivals[side].get(piece, 0))
                if not covered or covered < needed * self._weight(new_words):
                    break
                run.insert(len(run) if step > 0 else 0, piece)
                self._free[side].remove(piece)

    def _neighbours(self) -> Iterator[tuple[tuple[int, int], float]]:
        """Unpaired sentences between the same two pairs, and how far each is from the other."""
        steady = self._in_order()
        gaps: dict[int, tuple[_Run, _Run]] = defaultdict(lambda: ([], []))
        for side, free in enumerate(self._free):
            starts = [runs[side][0] for runs in steady]
            for at in sorted(free):
                gaps[bisect_left(starts, at)][side].append(at)
        for ours, theirs in gaps.values():
            for rank, i in enumerate(ours):
                expected = (rank + 0.5) * len(theirs) / len(ours) - 0.5
                centre = round(expected)
                for place in range(max(centre - BAND, 0), min(centre + BAND + 1, len(theirs))):
                    yield (i, theirs[place]), abs(place - expected)

    def _sharing_rare_words(self) -> Iterator[tuple[int, int]]:
        holders = defaultdict(list)
        for j in sorted(self._free[1]):
            for word in self._bags[1][j]:
                holders[word].append(j)
        scale = len(self._bags[1]) / max(len(self._bags[0]), 1)
        for i in self._free[0]:
            shared = sorted((len(holders[w]), w) for w in self._bags[0][i] if w in holders)
            for _, word in shared[:RARE_WORDS]:
                centre = bisect_left(holders[word], i * scale)
                yield from ((i, j) for j in holders[word][max(centre - 2, 0) : centre + 2])

    def _overlap(self, i: int, j: int) -> float:
        """Dice's coefficient of the weighted words, from 0 to 1."""
        ours, theirs = self._bags[0][i], self._bags[1][j]
        shared = self._weight(ours & theirs)
        return shared and 2 * shared / (self._weight(ours) + self._weight(theirs))

    def _shared_order(self, i: int, j: int) -> float:
        ours, theirs = self._sequences[0][i], self._sequences[1][j]
        return len(ours & theirs) / max(len(ours), len(theirs), 1)

    def _bag(self, side: int, run: _Run) -> frozenset[str]:
        return frozenset().union(*(self._bags[side][at] for at in run))

    def _weight(self, words: Iterable[str]) -> float:
        return math.fsum(map(self._weights.__getitem__, words))  # The same in any order

    def _in_order(self) -> list[tuple[_Run, _Run]]:
        """The pairs that keep one order in both texts, with as many shared words as can be."""
        ordered = sorted(self._runs)
        sizes = [1 + len(self._bag(0, left) & self._bag(1, right)) for left, right in ordered]
        return [ordered[at] for at in _heaviest_chain([right[0] for _, right in ordered], sizes)]

    def groups(self) -> list[Group]:
        steady = self._in_order()
        starts = [left[0] for left, _ in steady]
        unmoved = set(starts)
        placed: list[tuple[float, Group]] = []
        for i in sorted(self._free[0]):
            before = bisect_left(starts, i)
            follows = steady[before - 1][1][-1] if before else -1
            placed.append((follows + 0.5, Group((i,), ())))
        placed += [(j, Group((), (j,))) for j in self._free[1]]
        for left, right in self._runs:
            placed.append((right[0], Group(tuple(left), tuple(right), left[0] not in unmoved)))
        return [group for _, group in sorted(placed)]


def _sequences(words: list[str]) -> set[tuple[str, str]]:
    """Each long word with the next."""
    return set(pairwise(word[:STEM] for word in words if len(word) >= LONG))


def _weights(bags: list[frozenset[str]]) -> dict[str, float]:
    """Rare words count most. A few sentences cannot show which those are, so length counts too."""
    counts = Counter(word for bag in bags for word in bag)
    return {
        word: math.log(1 + len(bags) / max(count, 2)) * min(len(word), LONG)
        for word, count in counts.items()
    }


def _cosines(pairs: list[tuple[int, int]], vectors: Vectors) -> dict[tuple[int, int], float]:
    ours, theirs = (sorted(set(side)) for side in zip(*pairs, strict=True))
    left, right = vectors(ours, theirs)
    row_of = [{at: row for row, at in enumerate(side)} for side in (ours, theirs)]
    return {(i, j): float(left[row_of[0][i]] @ right[row_of[1][j]]) for i, j in pairs}


def _heaviest_chain(values: list[int], weights: list[int]) -> list[int]:
    """The positions of the increasing subsequence with the greatest weight."""
    ends: list[tuple[int, int, int]] = []  # The best chains so far: last value, weight, position
    previous = []
    for position, (value, weight) in enumerate(zip(values, weights, strict=True)):
        start = stop = bisect_left(ends, (value,))
        _, total, before = ends[start - 1] if start else (0, 0, -1)
        previous.append(before)
        while stop < len(ends) and ends[stop][1] <= total + weight:
            stop += 1
        ends[start:stop] = [(value, total + weight, position)]
    chain = []
    position = ends[-1][2] if ends else -1
    while position >= 0:
        chain.append(position)
        position = previous[position]
    return chain[::-1]
