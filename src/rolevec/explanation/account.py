"""`Account`: a score, and the terms that add up to it."""

import math
from collections.abc import Iterable
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from rolevec.assessment import Assessment
from rolevec.composition.base import Composition
from rolevec.composition.terms import Term
from rolevec.errors import InputError
from rolevec.explanation.pairs import JointPair, Pairs, Side
from rolevec.syntax.parse import Parse, Word

if TYPE_CHECKING:
    from rolevec.differences.kinds import Difference

ROUNDING = 1e-5  # What float32 may put between a score and the sum of its terms


class Account:
    """The data of an `Explanation`, which its views read."""

    score: float
    terms: tuple[Term, ...]
    remainder: float
    reason: str | None
    unknown_words: tuple[str, ...]
    backed_off: tuple[str, ...]
    parses: tuple[Parse, Parse]
    _pairs: Pairs | None
    _opposites: tuple[tuple[str, str], ...]

    def __init__(
        self,
        composition: Composition,
        a: Parse,
        b: Parse,
        top: int,
        opposites: Iterable[tuple[str, str]],
    ) -> None:
        if not isinstance(top, Integral) or top < 0:
            raise InputError(f"top is {top!r}. Give the number of terms to list, from 0 up.")
        result = _assessed(composition, a, b)
        self.parses, self._opposites = (a, b), tuple(opposites)
        self.score, self.reason = result.score, result.reason
        self.unknown_words, self.backed_off = result.unknown_words, result.backed_off
        self._pairs = pairs = None if self.reason else _paired(composition, a, b, self.score)
        self.terms = pairs.largest(top) if pairs else ()
        exact = pairs is not None and abs(pairs.total() - self.score) < ROUNDING
        if pairs and exact and len(self.terms) == len(pairs):
            self.remainder = 0.0
        else:
            self.remainder = self.score - math.fsum(term.value for term in self.terms)
        if not exact and not self.reason:
            self.reason = (
                "This composition's parts do not add up to its vector. The remainder is the gap."
                if pairs
                else "This composition offers no parts, so the whole score is the remainder."
            )

    @cached_property
    def differences(self) -> "tuple[Difference, ...]":
        from rolevec.differences.find import differences

        return differences(*self.parses, opposites=self._opposites)

    @cached_property
    def by_word(self) -> tuple[dict[Word, float], dict[Word, float]]:
        """For each text, its words' shares of the score. Terms that were not listed count too."""
        return self._pairs.by_word() if self._pairs else ({}, {})

    @cached_property
    def by_role(self) -> dict[tuple[str, str], float]:
        """The total for each pair of a role in the first text and one in the second."""
        return self._pairs.by_role() if self._pairs else {}


def _assessed(composition: Composition, a: Parse, b: Parse) -> Assessment:
    """By the very steps of `similarity`, so that the scores agree to the last bit."""
    parses = [a] if a is b else [a, b]
    scores, [guesses] = composition.compare(parses, np.array([0]), np.array([len(parses) - 1]))
    return Assessment.of(float(scores[0]), *guesses)


def _paired(composition: Composition, a: Parse, b: Parse, score: float) -> Pairs | None:
    if term := composition.joint_term(a, b, score):
        return JointPair(term)
    left, right = composition.parts(a), composition.parts(b)
    return Pairs(Side.unit(left), Side.unit(right)) if left and right else None
