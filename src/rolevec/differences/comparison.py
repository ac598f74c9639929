"""Two readings side by side: which items correspond, and which are left over."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from rolevec.differences.alignment import align
from rolevec.differences.items import MARK
from rolevec.differences.reading import CONNECTIVES, Reading

_SLIGHT = CONNECTIVES | {"AUX", "DET"}


class Change(NamedTuple):
    """A difference, as positions of items."""

    kind: str
    left: list[int]
    right: list[int]


class Side:
    """The comparison as one of the texts sees it. `pairs` leads from that text to the other."""

    def __init__(
        self,
        text: Reading,
        other: Reading,
        pairs: dict[int, int],
        back: dict[int, int],
        is_left: bool,
    ) -> None:
        self.text, self.other, self.is_left = text, other, is_left
        self.pairs, self.back = pairs, back
        unpaired = [at for at in range(len(text.items)) if at not in pairs]
        self.spare = [at for at in unpaired if not text.is_grammar(at)]
        self.spare_grammar = [at for at in unpaired if text.is_grammar(at)]

    @cached_property
    def spare_negations(self) -> set[int]:
        language = self.text.language
        negations = language.negations - language.coordinators  # "Neither … nor" denies once.
        return {at for at in self.spare if self.text.lemma(at) in negations}

    def change(self, kind: str, ours: list[int], theirs: list[int]) -> Change:
        return Change(kind, ours, theirs) if self.is_left else Change(kind, theirs, ours)

    def next_item(self, places: list[int], step: int) -> int:
        """The item after some places, or with a step of -1 before, passing over spare grammar."""
        at = max(places) + 1 if step > 0 else min(places) - 1
        while at not in self.pairs and self.text.lemma(at) and self.text.is_grammar(at):
            at += step
        return at

    def neighbour(self, places: list[int], step: int) -> int | None:
        """Where the other text has that item. The ends of the two texts correspond."""
        at = self.next_item(places, step)
        if at < 0:
            return at
        return len(self.other.items) if at == len(self.text.items) else self.pairs.get(at)

    def nearby(self, at: int, reach: int) -> Iterator[int]:
        """The other text's unpaired items, outwards from where `at` would be."""
        before = (self.pairs[x] + 1 for x in range(at - 1, at - reach, -1) if x in self.pairs)
        centre = next(before, at)
        for y in sorted(range(centre - reach, centre + reach), key=lambda y: abs(y - centre)):
            if 0 <= y < len(self.other.items) and y not in self.back:
                yield y


class Comparison:
    def __init__(self, a: Reading, b: Reading) -> None:
        self.a, self.b, self.language = a, b, a.language
        self.same_keys = a.keys == b.keys
        self.pairs = pairs = align(a.keys, b.keys)
        if not self.same_keys:
            # The "by" of one noun is not the "by" of another.
            for x in sorted(pairs, reverse=True):
                if (a.is_grammar(x) or b.is_grammar(pairs[x])) and not self._in_place(x):
                    del pairs[x]
        back = {y: x for x, y in pairs.items()}
        self.left, self.right = Side(a, b, pairs, back, True), Side(b, a, back, pairs, False)
        self.sides = self.left, self.right
        self.is_reworded = bool(self.left.spare or self.right.spare)

    def anchors(self, left: list[int], right: list[int]) -> int:
        """On how many of their two sides these places have neighbours that correspond."""
        return sum(
            self.left.neighbour(left, step) == self.right.next_item(right, step) for step in (-1, 1)
        )

    def _in_place(self, x: int) -> bool:
        y = self.pairs[x]
        if (x in self.a.grammar) != (y in self.b.grammar):
            return True  # One parse has slipped, and the word must answer for its place.
        if self.a.grammar[x] < x:
            return self.pairs.get(x - 1) == y - 1
        return self.pairs.get(self.a.grammar[x]) == self.b.grammar[y] and (
            self.a.items[x].pos == "AUX" or self.pairs.get(x + 1) == y + 1
        )

    @cached_property
    def ordered(self) -> dict[int, int]:
        """The pairs whose order counts. Among other words, a shared "of" or "and" is chance."""
        a, b = self.a, self.b
        loose = bool(self.left.spare and self.right.spare)
        return {
            x: y
            for x, y in self.pairs.items()
            if not (a.is_grammar(x) and b.is_grammar(y))
            and not (loose and (a.items[x].pos in _SLIGHT or a.items[x].sort == MARK))
        }

    @cached_property
    def displaced(self) -> set[int]:
        """The items of the first text that have changed sides with any other."""
        found, highest, lowest = set(), -1, len(self.b.items)
        for x, y in self.ordered.items():
            if y < highest:
                found.add(x)
            highest = max(highest, y)
        for x, y in reversed(self.ordered.items()):
            if y > lowest:
                found.add(x)
            lowest = min(lowest, y)
        return found
