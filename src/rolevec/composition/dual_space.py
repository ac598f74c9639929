"""The dual space model: a geometric mean of similarities in two spaces (CC eq. 20)."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array, unit
from rolevec.composition.additive import Additive
from rolevec.composition.base import Compared, Composed, Composition, compared
from rolevec.composition.full_additive import slot_sums
from rolevec.composition.kernel import ConvolutionKernel, Decompositions
from rolevec.composition.lexicon import Lexicon, Words
from rolevec.composition.parts import whole_text
from rolevec.composition.slots import SLOTS
from rolevec.composition.terms import Factor, JointTerm
from rolevec.errors import InputError
from rolevec.syntax.parse import Parse, Word


class Filler(NamedTuple):
    """What a text has in one slot, in one space. If it has nothing there, the whole text."""

    space: str
    slot: str
    own: bool
    words: tuple[Word, ...]
    vector: Array


class DualSpace(Composition):
    """Words align by slot. A slot that only one text fills is compared with all of the other."""

    encodes = False

    def __init__(self, domain: Lexicon, function: Lexicon) -> None:
        self.lexicons = {"domain": domain, "function": function}
        self.space_name = f"{domain.name} and {function.name}"

    def fillers(self, parse: Parse) -> tuple[Filler, ...]:
        """One for each space and slot, or none if the text has no content word."""
        found = []
        for space, lexicon in self.lexicons.items():
            whole = Additive(lexicon, content_only=True).parts(parse)
            for slot in SLOTS if whole else ():
                own = [part for part in whole if part.role == slot]
                words = tuple(part.words[0] for part in own or whole)
                vector = np.sum([part.vector for part in own or whole], axis=0)
                found.append(Filler(space, slot, bool(own), words, unit(vector)))
        return tuple(found)

    def as_kernel(self) -> ConvolutionKernel:
        """The obvious form: the geometric mean of a cosine for each slot in each space."""

        def decompose(parse: Parse) -> Decompositions:
            fillers = self.fillers(parse)
            return [fillers] if fillers else []

        def geometric_mean(*cosines: float | None) -> float:
            found = [max(value, 0) for value in cosines if value is not None]
            return float(math.prod(found) ** (1 / len(found)))

        return ConvolutionKernel(decompose, _cosine, geometric_mean)

    def joint_term(self, a: Parse, b: Parse, score: float) -> JointTerm:
        left, right = self.fillers(a), self.fillers(b)
        factors = []
        for x, y in zip(left, right, strict=True):
            if (value := _cosine(x, y)) is not None:
                label = f"{x.slot}: {_sum(x.words)} × {_sum(y.words)}"
                factors.append(Factor(x.space, label, value, partial(np.array, value)))
        whole_a = whole_text(a.text, (word for filler in left for word in filler.words), None)
        whole_b = whole_text(b.text, (word for filler in right for word in filler.words), None)
        return JointTerm(score, whole_a, whole_b, tuple(factors))

    def as_formula(self, parse: Parse) -> str:
        raise InputError("dual-space gives a text no vector, and so no formula. Use `explain`.")

    def compare(self, parses: Sequence[Parse], left: Array, right: Array) -> Compared:
        factors = []
        for lexicon in self.lexicons.values():
            words = Words(parses, lexicon)
            weights = words.weights(content_only=True)
            sums = slot_sums(words, weights)
            filled = np.asarray(sums.any(axis=2))
            vectors = unit(np.where(filled[:, :, None], sums, sums.sum(axis=1, keepdims=True)))
            cosines = np.einsum("psd,psd->ps", vectors[left], vectors[right], dtype=np.float64)
            factors.append(np.where(filled[left] | filled[right], cosines.clip(0, 1), np.nan))
        table = np.hstack(factors)
        scores = np.nanprod(table, axis=1) ** (1 / np.isfinite(table).sum(axis=1).clip(1))
        return compared(scores, words.guesses(weights), left, right)

    def compose(self, parse: Parse) -> Array:
        raise _no_vector()

    def compose_all(self, parses: Sequence[Parse]) -> Composed:
        raise _no_vector()


def _cosine(x: Filler, y: Filler) -> float | None:
    """None for a slot that neither text fills."""
    return float(x.vector @ y.vector) if x.own or y.own else None


def _sum(words: Sequence[Word]) -> str:
    return " + ".join(word.lemma for word in words)


def _no_vector() -> InputError:
    return InputError(
        "dual-space compares two texts directly and has no sentence vector. "
        "Use it to score pairs, or encode with another composition."
    )
