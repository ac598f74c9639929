"""Words' matrices and tensors, read from a model's files as they are needed.

An array called "KIND LEMMA" is a word's own, and "KIND " is the slot's. Where a slot also has
"KIND \\tfunctor" and "KIND \\tlevel", the three are its basis, and a word's own array is a
correction to what that predicts.
"""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

import numpy as np

from rolevec.arrays import Array
from rolevec.composition.lexicon import Lexicon
from rolevec.composition.matrices import BuiltTensor, Function, Matrix, SlotBasis, Tensor, symbol
from rolevec.formats.components import Component
from rolevec.syntax import derivation as slot

CACHED = 2_500  # At 300 dimensions: 100 MB in factors, 900 MB if dense
CORE = "\tcore"  # No word holds a tab.
PHRASE_COUNTS = "phrase counts"


def matrix_name(lemma: str, kind: str) -> str:
    return f"{kind} {lemma}"


def basis_names(kind: str) -> list[str]:
    """Of the arrays of a SlotBasis, in its order."""
    return [matrix_name(part, kind) for part in ("", "\tfunctor", "\tlevel")]


class Functors:
    """`shared_weight` scales the part A that all matrices of a slot with a basis share."""

    def __init__(
        self, components: Sequence[Component], lexicon: Lexicon, shared_weight: float = 1.0
    ) -> None:
        self._components, self._lexicon, self._shared_weight = components, lexicon, shared_weight
        self._homes = {name: component for component in components for name in component.names}
        self.get = lru_cache(maxsize=CACHED)(self._read)
        self.back_off = lru_cache(maxsize=CACHED)(self._back_off)
        self._basis = cache(self._read_basis)
        self._slot_matrix = cache(self._read_slot_matrix)

    def has_own(self, lemma: str, kind: str) -> bool:
        return bool(lemma) and matrix_name(lemma, kind) in self._homes

    @cached_property
    def phrase_counts(self) -> dict[str, int]:
        """How many distinct phrases lie behind each word's own array, if the model says."""
        homes = [component for component in self._components if PHRASE_COUNTS in component.names]
        return {name: n for home in homes for name, n in home.value(PHRASE_COUNTS).items()}

    def _read(self, lemma: str, kind: str) -> Function | None:
        """A word's own function. Without one, what a basis predicts, if the model has a basis."""
        if kind == slot.TRIPLE:
            return self._tensor(lemma)
        own = self._stored(lemma, kind)
        if basis := self._basis(kind):
            if own is not None:
                return basis.matrix(symbol(lemma, kind), self._vector(lemma), own)
            if kind != slot.INTRANSITIVE:
                return self.back_off(lemma, kind)
        if own is not None:
            return Matrix(symbol(lemma, kind), own)
        if kind == slot.INTRANSITIVE and (basis := self._basis(slot.SUBJECT)):
            as_subject = self._stored(lemma, slot.SUBJECT)
            return basis.matrix(symbol(lemma, kind), self._vector(lemma), as_subject)
        return None

    def _back_off(self, lemma: str, kind: str) -> Matrix | None:
        """The matrix that the slot gives a word, whatever the word's own phrases say."""
        if basis := self._basis(kind):
            return basis.matrix(symbol(lemma, kind), self._vector(lemma))
        return self._slot_matrix(kind)

    def _tensor(self, lemma: str) -> Tensor | BuiltTensor | None:
        name, own = symbol(lemma, slot.TRIPLE), None
        if (bases := self._stored(lemma, slot.TRIPLE)) is not None:
            core = self._floats(matrix_name(lemma, slot.TRIPLE) + CORE)
            own = Tensor(name, bases, core.reshape((len(core),) * 3))
        subjects, objects = self._basis(slot.SUBJECT), self._basis(slot.OBJECT)
        if not (subjects and objects):
            return own
        vector = self._vector(lemma)
        subject = subjects.matrix(name, vector, self._stored(lemma, slot.SUBJECT))
        obj = objects.matrix(name, vector, self._stored(lemma, slot.OBJECT))
        return BuiltTensor(name, (subject, obj), (subjects.level, objects.level), own)

    def _read_basis(self, kind: str) -> SlotBasis | None:
        if basis_names(kind)[-1] not in self._homes:
            return None
        argument, functor, level = map(self._floats, basis_names(kind))
        return SlotBasis(argument * np.float32(self._shared_weight), functor, level)

    def _read_slot_matrix(self, kind: str) -> Matrix | None:
        name = matrix_name("", kind)
        return Matrix(kind, self._floats(name), own=False) if name in self._homes else None

    def _vector(self, lemma: str) -> Array:
        """Zeros for an unknown word, whose hashed vector would predict only noise."""
        vectors, _, known = self._lexicon.look_up([(lemma, lemma, "")])
        vector: Array = vectors[0] * known[0]
        return vector

    def _stored(self, lemma: str, kind: str) -> Array | None:
        return self._floats(matrix_name(lemma, kind)) if self.has_own(lemma, kind) else None

    def _floats(self, name: str) -> Array:
        return self._homes[name].floats(name)
