"""Pairs from the model-written blocks in written/, whose README gives their format."""

import random
import re
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from recipes.judge.examples import DIFFERENT, SAME, Example
from recipes.sentences import key

FOLDER = Path(__file__).parent / "written"
SLOT = re.compile(r"\{([^{}]*)\}")
BEFORE_ANCHOR = re.compile(r"\n+(?![=~x] |\n)")
EQUAL, LOOSE, OTHER = "=", "~", "!"
MARKS = {"= ": EQUAL, "~ ": LOOSE, "x ": OTHER}
NEARLY = 0.4  # The evidence of a pair that says the same but for an incidental detail
MOST_OF_A_KIND = 2
VARIED = 0.35  # How often a slot takes a harmless choice at random, in place of its first


class Line:
    """A text with slots, and how it relates to the first line of its block."""

    def __init__(self, text: str, relation: str) -> None:
        self.relation = relation
        parts = SLOT.split(text)
        self._between = parts[::2]
        self.slots = [part.split("|") for part in parts[1::2]]

    def choices(self, varied: float, rng: random.Random) -> list[str]:
        """A choice for each slot that keeps the meaning."""
        return [
            rng.choice([each for each in slot if _relation(each) == EQUAL])
            if rng.random() < varied
            else slot[0]
            for slot in self.slots
        ]

    def text(self, choices: list[str]) -> str:
        filled = (choice.lstrip(LOOSE + OTHER) for choice in [*choices, ""])
        text = "".join(fixed + choice for fixed, choice in zip(self._between, filled, strict=True))
        return re.sub(r" (?=[ ,.?](?!\w))", "", " ".join(text.split()))


def _relation(choice: str) -> str:
    return choice[0] if choice.startswith((LOOSE, OTHER)) else EQUAL


class Block:
    def __init__(self, source: str, text: str) -> None:
        anchor, *rest = text.splitlines()
        self.source, self.anchor = source, anchor
        self.lines = [Line(anchor, EQUAL), *(Line(line[2:], MARKS[line[:2]]) for line in rest)]

    def _example(self, a: str, b: str, relations: set[str], culprits: str = "") -> Example:
        evidence = DIFFERENT if OTHER in relations else NEARLY if LOOSE in relations else SAME
        return Example(self.source, a, b, evidence, culprits=culprits)

    def between_lines(self, rng: random.Random) -> Iterator[Example]:
        for pair in combinations(self.lines, 2):
            relations = {line.relation for line in pair}
            # Two lines that both stray from the first may stray in one way or in two.
            if EQUAL in relations:
                a, b = (line.text(line.choices(VARIED, rng)) for line in pair)
                yield self._example(a, b, relations)

    def within_slots(self, rng: random.Random) -> Iterator[Example]:
        """Each choice alone, then among harmless changes, and then against another line."""
        equals = [line for line in self.lines if line.relation == EQUAL]
        for line in equals:
            for place, slot in enumerate(line.slots):
                for choice in slot[1:]:
                    for varied, other in ((0.0, line), (0.7, line), (VARIED, rng.choice(equals))):
                        before, after = other.choices(varied, rng), line.choices(varied, rng)
                        after[place] = choice
                        replaced = before[place] if other is line else ""
                        relation = _relation(choice)
                        culprits = f"{replaced} {choice[1:]}" if relation == OTHER else ""
                        yield self._example(
                            other.text(before), line.text(after), {relation}, culprits
                        )


def blocks() -> list[Block]:
    return [
        Block(path.stem, text)
        for path in sorted(FOLDER.glob("*.txt"))
        for text in BEFORE_ANCHOR.split(path.read_text("utf-8").strip())
    ]


def written(block: Block, banned: set[str], rng: random.Random) -> Iterator[Example]:
    """A few of a block's pairs for each kind and label, since they are much alike."""
    for pairs in block.between_lines(rng), block.within_slots(rng):
        usable = [
            each
            for each in dict.fromkeys(pairs)
            if each.a != each.b and banned.isdisjoint((key(each.a), key(each.b)))
        ]
        for evidence in SAME, NEARLY, DIFFERENT:
            alike = [each for each in usable if each.evidence == evidence]
            yield from rng.sample(alike, min(MOST_OF_A_KIND, len(alike)))
