"""Full Additive: each word times the matrix of its syntactic slot, summed (CC eq. 11)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rolevec.arrays import Array
from rolevec.composition.additive import Additive
from rolevec.composition.base import Composed
from rolevec.composition.kernel import ConvolutionKernel, matrix_kernel
from rolevec.composition.lexicon import Lexicon, Words, weighted_sums
from rolevec.composition.matrices import Matrix
from rolevec.composition.parts import Part
from rolevec.composition.slots import SLOTS, slots_of
from rolevec.syntax.parse import Parse


class FullAdditive(Additive):
    """`matrices` is (slots, out, dim). Without it each slot gets a block of its own (eq. 14)."""

    def __init__(self, lexicon: Lexicon, matrices: Array | None, *, content_only: bool) -> None:
        super().__init__(lexicon, content_only=content_only)
        self.matrices = matrices

    def matrix(self, slot: str) -> Matrix:
        place, dim = SLOTS.index(slot), self.lexicon.dim
        if self.matrices is None:
            return Matrix(slot.upper(), np.eye(len(SLOTS) * dim, dim, -place * dim, np.float32))
        return Matrix(slot.upper(), self.matrices[place])

    def parts(self, parse: Parse) -> list[Part]:
        plain = super().parts(parse)
        matrices = {slot: self.matrix(slot) for slot in {part.role for part in plain}}
        return [
            replace(
                part,
                label=f"{matrices[part.role].name}·{part.label}",
                vector=matrices[part.role](part.vector),
                source=part.vector,
                operators=(matrices[part.role],),
            )
            for part in plain
        ]

    def as_kernel(self) -> ConvolutionKernel:
        return matrix_kernel(self.parts)

    def compose_all(self, parses: Sequence[Parse]) -> Composed:
        words = Words(parses, self.lexicon)
        weights = words.weights(content_only=self.content_only)
        blocks = slot_sums(words, weights).reshape(len(parses), len(SLOTS) * self.lexicon.dim)
        if self.matrices is not None:
            blocks = blocks @ np.hstack(list(self.matrices)).T
        return Composed(blocks, words.guesses(weights))


def slot_sums(words: Words, weights: Array) -> Array:
    """(texts, slots, dim): the weighted sum of the words in each slot."""
    slots = [SLOTS.index(slot) for parse in words.parses for slot in slots_of(parse)]
    groups, count = words.owners * len(SLOTS) + np.array(slots, int), len(words.parses)
    sums = weighted_sums(words.entries.vectors, words.ids, weights, groups, count * len(SLOTS))
    return sums.reshape(count, len(SLOTS), sums.shape[1])
