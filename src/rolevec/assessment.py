"""A score with what it had to guess, and the one warning that a batch gives."""

import sys
import warnings
from dataclasses import dataclass, field
from typing import Self

from rolevec.composition.base import Guesses
from rolevec.errors import RolevecWarning


@dataclass(frozen=True)
class Assessment:
    score: float
    reason: str | None  # Why the score is NaN
    unknown_words: tuple[str, ...]
    backed_off: tuple[str, ...]
    functors: int = field(repr=False)
    own_functors: int = field(repr=False)  # Those that had a matrix of their own

    @classmethod
    def of(cls, score: float, a: Guesses, b: Guesses) -> Self:
        sides = ("first", a), ("second", b)
        reasons = [f"The {side} text has no vector: {g.reason}." for side, g in sides if g.reason]
        return cls(
            score,
            " ".join(reasons) or None,
            tuple(dict.fromkeys(a.unknown_words + b.unknown_words)),
            tuple(dict.fromkeys(a.backed_off + b.backed_off)),
            a.functors + b.functors,
            a.functors + b.functors - len(a.backed_off + b.backed_off),
        )


class Tally:
    """Counts the guesses of a batch, in constant memory."""

    def __init__(self) -> None:
        self.texts = self.words = self.unknown = self.functors = self.backed_off = self.lost = 0
        self.examples: dict[str, None] = {}
        self.reason = ""

    def add(self, guesses: list[Guesses]) -> None:
        self.texts += len(guesses)
        for words, unknown, backed_off, functors, reason in guesses:
            self.words += words
            self.functors += functors
            self.backed_off += len(backed_off)
            self.unknown += len(unknown)
            if unknown and len(self.examples) < 3:
                self.examples[f"{unknown[0]!r:.30}"] = None
            if reason:
                self.lost, self.reason = self.lost + 1, self.reason or reason

    def warn(self) -> None:
        notes = []
        if self.unknown:
            share, examples = self.unknown / self.words, ", ".join(self.examples)
            notes.append(f"{share:.1%} of the words are unknown, such as {examples}.")
        if self.backed_off:
            share = self.backed_off / self.functors
            notes.append(f"{share:.1%} of the functors have no matrix of their own, and back off.")
        if self.lost:
            notes.append(
                f"{self.lost:,} of {self.texts:,} texts have no vector (the first: {self.reason})."
            )
        if notes:
            warn(" ".join(notes))


def warn(message: str) -> None:
    """Warn at the line of the user's program that called rolevec."""
    warnings.warn(message, RolevecWarning, stacklevel=_first_caller_outside())


def _first_caller_outside() -> int:
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("rolevec."):
        level, frame = level + 1, frame.f_back
    return level
