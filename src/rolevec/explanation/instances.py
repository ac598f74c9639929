"""The compositions as convolution kernels (CC section 4). They compare parts, not texts."""

import math
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from rolevec.arrays import Array, unit
from rolevec.composition.additive import Additive
from rolevec.composition.base import Composition, Part
from rolevec.composition.dual_space import DualSpace
from rolevec.composition.full_additive import FullAdditive
from rolevec.composition.lexical_function import LexicalFunction
from rolevec.composition.multiplicative import Multiplicative
from rolevec.composition.plf import PLF
from rolevec.composition.slots import SLOTS
from rolevec.errors import InputError
from rolevec.explanation.calls import outer_calls
from rolevec.explanation.kernel import ConvolutionKernel, Decompositions, listed
from rolevec.explanation.terms import matrix_of, source_of
from rolevec.syntax.parse import Parse

Parts = Callable[[Parse], Iterable[Part]]


def additive(parts: Parts) -> ConvolutionKernel:
    """Eq. 9: a dot product for each pair of parts."""

    def decompose(parse: Parse) -> Decompositions:
        return [(np.asarray(part.vector, np.float64),) for part in parts(parse)]

    return ConvolutionKernel(decompose, [np.dot], float)


def with_matrices(parts: Parts) -> ConvolutionKernel:
    """Eq. 12, 13, 16, 18 and 19: ⟨AᵀB, x yᵀ⟩ for each pair of parts."""

    def decompose(parse: Parse) -> Decompositions:
        return [(matrix_of(part), source_of(part)) for part in parts(parse)]

    return ConvolutionKernel(decompose, [lambda a, b: a.T @ b, np.outer], np.vdot)


def multiplicative(composition: Multiplicative) -> ConvolutionKernel:
    """Eq. 10: one decomposition, into all of the words."""

    def decompose(parse: Parse) -> Decompositions:
        vectors = tuple(vector.astype(np.float64) for _, vector in composition.factors(parse))
        return [vectors] if vectors else []

    return ConvolutionKernel(
        decompose, np.multiply, lambda *products: reduce(np.multiply, products).sum(), identity=1.0
    )


class Filler(NamedTuple):
    """What a text has in one slot, in one space. If it has nothing there, the whole text."""

    own: bool
    vector: Array


def dual_space(composition: DualSpace) -> ConvolutionKernel:
    """Eq. 20: the geometric mean of a cosine for each slot in each space."""

    def decompose(parse: Parse) -> Decompositions:
        fillers = []
        for lexicon in composition.lexicons.values():
            if not (parts := Additive(lexicon, content_only=True).parts(parse)):
                return []
            for slot in SLOTS:
                own = [part for part in parts if part.role == slot]
                vector = np.array([part.vector for part in own or parts], np.float64).sum(axis=0)
                fillers.append(Filler(bool(own), unit(vector)))
        return [tuple(fillers)]

    def cosine(x: Filler, y: Filler) -> float | None:
        return max(float(x.vector @ y.vector), 0) if x.own or y.own else None

    def geometric_mean(*cosines: float | None) -> float:
        found = [value for value in cosines if value is not None]
        return float(math.prod(found) ** (1 / len(found)))

    return ConvolutionKernel(decompose, cosine, geometric_mean)


def kernel_of(model: Any, chosen: Any) -> ConvolutionKernel:
    return _OnTexts(model, model._composition(chosen))


def on_parses(composition: Composition) -> ConvolutionKernel:
    def parts(parse: Parse) -> Iterable[Part]:
        if (found := composition.parts(parse)) is None:
            raise InputError("This composition offers no parts, so it has no kernel form.")
        return found

    match composition:
        case Multiplicative():
            return multiplicative(composition)
        case DualSpace():
            return dual_space(composition)
        case LexicalFunction():
            return with_matrices(lambda parse: outer_calls(composition, parse)[0])
        case FullAdditive() | PLF():
            return with_matrices(parts)
    return additive(parts)


class _OnTexts(ConvolutionKernel):
    """A composition's kernel with a model's parser before it, and a fast Gram matrix."""

    def __init__(self, model: Any, composition: Composition) -> None:
        inner = self._inner = on_parses(composition)
        super().__init__(self._parsed, inner._kernels, inner._combine, identity=inner._identity)
        self._model, self._composition = model, composition

    def _parsed(self, text: Any) -> Decompositions:
        parse = self._model.parse(text)
        # As for `similarity`, guesses alone do not make a measurement.
        _, [(guesses, _)] = self._composition.compare([parse], np.zeros(1, int), np.zeros(1, int))
        return [] if guesses.reason else self._inner._decomposed(parse)

    def gram(
        self, rows: Iterable[Any], columns: Iterable[Any] | None = None, *, normalise: bool = True
    ) -> Array:
        if not normalise or isinstance(self._composition, DualSpace):
            return super().gram(rows, columns, normalise=normalise)
        left = self._encoded(rows)
        return left @ (left if columns is None else self._encoded(columns)).T

    def _encoded(self, texts: Iterable[Any]) -> Array:
        vectors: Array = self._model.encode(listed(texts), composition=self._composition)
        return vectors.astype(np.float64)
