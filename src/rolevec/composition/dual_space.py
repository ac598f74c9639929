"""The dual space model: a geometric mean of similarities in two spaces (CC eq. 20)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array, unit
from rolevec.composition.additive import Additive
from rolevec.composition.base import Compared, Composed, Composition, compared
from rolevec.composition.full_additive import slot_sums
from rolevec.composition.lexicon import Lexicon, Words
from rolevec.composition.slots import SLOTS
from rolevec.errors import InputError
from rolevec.syntax.parse import Parse, Word


class Alignment(NamedTuple):
    """One factor: the cosine, in one space, of what two texts have in one slot."""

    space: str
    slot: str
    left: tuple[Word, ...]
    right: tuple[Word, ...]
    cosine: float


class DualSpace(Composition):
    """Words align by slot. A slot that only one text fills is compared with all of the other."""

    def __init__(self, domain: Lexicon, function: Lexicon) -> None:
        self.lexicons = {"domain": domain, "function": function}
        self.space_name = f"{domain.name} and {function.name}"

    def alignments(self, a: Parse, b: Parse) -> list[Alignment]:
        found = []
        for name, lexicon in self.lexicons.items():
            texts = [Additive(lexicon, content_only=True).parts(parse) for parse in (a, b)]
            for slot in SLOTS:
                filled = [[part for part in parts if part.role == slot] for parts in texts]
                if any(filled) and all(texts):
                    sides = [own or whole for own, whole in zip(filled, texts, strict=True)]
                    x, y = (unit(np.sum([part.vector for part in s], axis=0)) for s in sides)
                    left, right = (tuple(part.words[0] for part in side) for side in sides)
                    found.append(Alignment(name, slot, left, right, float(x @ y)))
        return found

    def similarity(self, a: Parse, b: Parse) -> float:
        """The obvious form."""
        cosines = [alignment.cosine for alignment in self.alignments(a, b)]
        if not cosines:
            return float("nan")
        return float(np.prod(cosines) ** (1 / len(cosines))) if min(cosines) > 0 else 0.0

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


def _no_vector() -> InputError:
    return InputError(
        "dual-space compares two texts directly and has no sentence vector. "
        "Use it to score pairs, or encode with another composition."
    )
