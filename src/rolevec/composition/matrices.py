"""Words' matrices and tensors, dense or in factors."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array
from rolevec.syntax import derivation as slot

# As in PLF Table 1, a word with one matrix needs no subscript.
_SUBSCRIPTS = {slot.ADVERB_SUBJECT: "_s", slot.DEGREE_NOUN: "_n"}
_SUBSCRIPTS |= dict.fromkeys((slot.ADJECTIVE, slot.DETERMINER, slot.PREPOSITION), "")
_SUBSCRIPTS |= dict.fromkeys((slot.INTRANSITIVE, slot.TRIPLE), "")


@dataclass(frozen=True, eq=False)
class Matrix:
    name: str
    values: Array  # (out, dim), or factors L and R as (2, rank, dim), for the matrix Lᵀ R
    base: Array | None = None  # (out, dim): a summand that all words of the slot share
    own: bool = True  # False if none of the word's own phrases went into it

    def __call__(self, rows: Array) -> Array:
        """M x, for each row x."""
        if self.values.ndim == 2:
            products = rows @ self.values.T
        else:
            products = (rows @ self.values[1].T) @ self.values[0]
        return products if self.base is None else products + rows @ self.base.T

    def dense(self) -> Array:
        values = self.values if self.values.ndim == 2 else self.values[0].T @ self.values[1]
        return values if self.base is None else values + self.base


class SlotBasis(NamedTuple):
    """What the matrices of one slot share. It predicts a word's from its vector f: A + (C f) mᵀ."""

    argument: Array  # A, (out, dim): what any phrase keeps of its argument
    functor: Array  # C, (out, dim): what it takes from its functor
    level: Array  # m, (dim,): m·x is near 1 for any argument x, so (C f) mᵀ acts as an intercept

    def matrix(self, name: str, vector: Array, correction: Array | None = None) -> Matrix:
        """The prediction, plus the `correction` that was fitted to the word's own phrases."""
        factors = np.stack([self.functor @ vector, self.level])[:, None]
        if correction is None:
            return Matrix(name, factors, self.argument, own=False)
        if correction.ndim == 2:
            return Matrix(name, correction + factors[0].T @ factors[1], self.argument)
        return Matrix(name, np.concatenate([factors, correction], axis=1), self.argument)


@dataclass(frozen=True, eq=False)
class Tensor:
    """A transitive verb, in Tucker form."""

    name: str
    bases: Array  # (3, rank, dim): of sentences, subjects and objects
    core: Array  # (rank, rank, rank), in that order
    own = True

    def __call__(self, subjects: Array, objects: Array) -> Array:
        out, subject, obj = self.bases
        inner = np.einsum("ijk,...j,...k->...i", self.core, subjects @ subject.T, objects @ obj.T)
        return inner @ out  # type: ignore[no-any-return]

    def dense(self) -> Array:
        """(out, subject, object). At 300 dimensions it has 27 million cells."""
        return np.einsum("ijk,ia,jb,kc->abc", self.core, *self.bases, optimize=True)  # type: ignore[no-any-return]

    def source(self, subject: Array, obj: Array) -> Array:
        """subject ⊗ object, in the few dimensions that the tensor reads."""
        return np.kron(self.bases[1] @ subject, self.bases[2] @ obj)

    def unfolded(self, sources: Array) -> Array:
        """The tensor as a matrix on its `source`."""
        return sources @ self.core.reshape(len(self.core), -1).T @ self.bases[0]  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class BuiltTensor:
    """A transitive verb, from its two matrices: T(s, o) = ½ (m·o) S s + ½ (m·s) O o + own(s, o).

    It is linear in the subject and in the object, and needs no triples but for the correction.
    """

    name: str
    matrices: tuple[Matrix, Matrix]  # S and O
    levels: tuple[Array, Array]  # m for subjects, and m for objects
    correction: Tensor | None = None

    @property
    def own(self) -> bool:
        return self.correction is not None or all(matrix.own for matrix in self.matrices)

    def __call__(self, subjects: Array, objects: Array) -> Array:
        products = self._mean(*self._levelled(subjects, objects))
        return products + self.correction(subjects, objects) if self.correction else products

    def dense(self) -> Array:
        (subject, obj), (subject_level, object_level) = self.matrices, self.levels
        cells: Array = subject.dense()[:, :, None] * (object_level / 2)
        cells += obj.dense()[:, None, :] * (subject_level / 2)[:, None]
        return cells + self.correction.dense() if self.correction else cells

    def source(self, subject: Array, obj: Array) -> Array:
        rest = [self.correction.source(subject, obj)] if self.correction else []
        return np.concatenate([*self._levelled(subject, obj), *rest])

    def unfolded(self, sources: Array) -> Array:
        dim = len(self.levels[0])
        subjects, objects, rest = np.split(sources, [dim, 2 * dim], axis=-1)
        products = self._mean(subjects, objects)
        return products + self.correction.unfolded(rest) if self.correction else products

    def _levelled(self, subjects: Array, objects: Array) -> tuple[Array, Array]:
        subject_level, object_level = subjects @ self.levels[0], objects @ self.levels[1]
        return subjects * object_level[..., None], objects * subject_level[..., None]

    def _mean(self, subjects: Array, objects: Array) -> Array:
        mean: Array = (self.matrices[0](subjects) + self.matrices[1](objects)) / 2
        return mean


Function = Matrix | Tensor | BuiltTensor


def symbol(lemma: str, kind: str) -> str:
    """
    >>> symbol("chase", "s"), symbol("big", "n")
    ('CHASE_s', 'BIG')
    """
    return lemma.upper() + _SUBSCRIPTS.get(kind, f"_{kind}")
