"""Words' matrices and tensors, dense or in factors, read from a model as they are needed."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rolevec.arrays import Array
from rolevec.formats.components import Component
from rolevec.syntax import derivation as slot

CACHED = 2_500  # At 300 dimensions: 100 MB in factors, 900 MB if dense
# As in PLF Table 1, a word with one matrix needs no subscript.
_SUBSCRIPTS = {slot.ADVERB_SUBJECT: "_s", slot.DEGREE_NOUN: "_n"}
_SUBSCRIPTS |= dict.fromkeys((slot.ADJECTIVE, slot.DETERMINER, slot.PREPOSITION), "")
_SUBSCRIPTS |= dict.fromkeys((slot.INTRANSITIVE, slot.TRIPLE), "")


@dataclass(frozen=True, eq=False)
class Matrix:
    name: str
    values: Array  # (out, dim), or factors L and R as (2, rank, dim), for the matrix Lᵀ R

    def __call__(self, rows: Array) -> Array:
        """M x, for each row x."""
        if self.values.ndim == 2:
            return rows @ self.values.T
        return (rows @ self.values[1].T) @ self.values[0]  # type: ignore[no-any-return]

    def dense(self) -> Array:
        return self.values if self.values.ndim == 2 else self.values[0].T @ self.values[1]


@dataclass(frozen=True, eq=False)
class Tensor:
    """A transitive verb, in Tucker form."""

    name: str
    bases: Array  # (3, rank, dim): of sentences, subjects and objects
    core: Array  # (rank, rank, rank), in that order

    def __call__(self, subjects: Array, objects: Array) -> Array:
        out, subject, obj = self.bases
        inner = np.einsum("ijk,...j,...k->...i", self.core, subjects @ subject.T, objects @ obj.T)
        return inner @ out  # type: ignore[no-any-return]

    def dense(self) -> Array:
        """(out, subject, object). Only for small spaces: at 300 dimensions it has 27M cells."""
        return np.einsum("ijk,ia,jb,kc->abc", self.core, *self.bases, optimize=True)  # type: ignore[no-any-return]


class Functors:
    def __init__(self, *components: Component) -> None:
        self._homes = {name: component for component in components for name in component.names}
        self.get = lru_cache(maxsize=CACHED)(self._read)

    def _read(self, lemma: str, kind: str) -> Matrix | Tensor | None:
        """A word's own, or with an empty lemma the one that all words share."""
        name = matrix_name(lemma, kind)
        if name not in self._homes:
            return None
        home = self._homes[name]
        if kind != slot.TRIPLE:
            return Matrix(symbol(lemma, kind), home.floats(name))
        core = home.floats(f"{name}\tcore")
        return Tensor(symbol(lemma, kind), home.floats(name), core.reshape((len(core),) * 3))


def matrix_name(lemma: str, kind: str) -> str:
    return f"{kind} {lemma}"


def symbol(lemma: str, kind: str) -> str:
    """
    >>> symbol("chase", "s"), symbol("big", "n")
    ('CHASE_s', 'BIG')
    """
    return lemma.upper() + _SUBSCRIPTS.get(kind, f"_{kind}")
