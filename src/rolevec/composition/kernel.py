"""`ConvolutionKernel`: the general form of a similarity that works part by part (CC eq. 8)."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from rolevec.arrays import Array, inverse
from rolevec.composition.parts import Part, matrix_of, source_of
from rolevec.errors import InputError

PartKernel = Callable[[Any, Any], Any]
Decompositions = list[tuple[Any, ...]]


class ConvolutionKernel:
    """K(a, b) = Σ g(K₁(x₁, y₁), …, Kₙ(xₙ, yₙ)), over each decomposition x of a and y of b.

    `decompose(a)` gives tuples of parts. `kernels` are K₁ to Kₙ, or one function for tuples of any
    length, of which the shorter is then filled with `identity`. `combine` is g.

    >>> letters = ConvolutionKernel(lambda word: [(c,) for c in word], [str.__eq__], float)
    >>> letters("noon", "no")
    4.0
    """

    def __init__(
        self,
        decompose: Callable[[Any], Iterable[Sequence[Any]]],
        kernels: Sequence[PartKernel] | PartKernel,
        combine: Callable[..., Any],
        *,
        identity: Any = None,
    ) -> None:
        self._decompose, self._kernels, self._combine = decompose, kernels, combine
        self._identity = identity

    @staticmethod
    def of(model: Any, composition: Any = None) -> "ConvolutionKernel":
        """The kernel that equals one of a model's compositions. It takes texts.

        kernel = ConvolutionKernel.of(model, "plf")
        kernel.similarity("dogs chase cats", "cats chase dogs")
        """
        return _OnTexts(model, model.composer(composition))

    def __call__(self, a: Any, b: Any) -> float:
        """The raw product."""
        return self._product(self._decomposed(a), self._decomposed(b))

    def similarity(self, a: Any, b: Any) -> float:
        """K(a, b) / √(K(a, a) · K(b, b)). NaN if either has no length.

        >>> ConvolutionKernel(zip, [str.__eq__], float).similarity("no", "up")
        0.0
        """
        x, y = self._decomposed(a), self._decomposed(b)
        size = self._length(x) * self._length(y)
        return self._product(x, y) / size if size else math.nan

    def gram(
        self, rows: Iterable[Any], columns: Iterable[Any] | None = None, *, normalise: bool = True
    ) -> Array:
        """Each of `rows` against each of `columns`, as scikit-learn takes a precomputed kernel.

        An item with no length has zeros, and not NaN.

        >>> letters = ConvolutionKernel(zip, [str.__eq__], float)
        >>> letters.gram(["noon", "no"], normalise=False).tolist()
        [[8.0, 4.0], [4.0, 2.0]]
        """
        left = [self._decomposed(item) for item in _listed(rows)]
        right = left if columns is None else [self._decomposed(item) for item in _listed(columns)]
        products = [[self._product(x, y) for y in right] for x in left]
        matrix = np.array(products).reshape(len(left), len(right))
        if normalise:
            sizes = (np.array([self._length(x) for x in side]) for side in (left, right))
            matrix *= np.outer(*map(inverse, sizes))
        return matrix

    def equals(
        self,
        model: Any,
        pairs: Iterable[tuple[Any, Any]],
        *,
        composition: Any = None,
        tolerance: float = 1e-5,
    ) -> bool:
        """Whether `similarity` is the model's on each of these pairs.

        kernel.equals(model, [("red car", "old bus")], composition="additive")
        """
        pairs = list(getattr(pairs, "pairs", pairs))
        scores = np.array([found.score for found in model.assess(pairs, composition=composition)])
        if not np.isfinite(scores).any():
            raise InputError("No pair has a score, so nothing was tested. Give other pairs.")
        own = [self.similarity(a, b) for a, b in pairs]
        return np.allclose(own, scores, rtol=0, atol=tolerance, equal_nan=True)

    def _decomposed(self, item: Any) -> Decompositions:
        found = list(self._decompose(item))
        size = None if callable(self._kernels) else len(self._kernels)
        for parts in found:
            if not isinstance(parts, tuple | list) or size not in (None, len(parts)):
                raise InputError(
                    f"The decomposition {parts!r:.60} does not fit. "
                    "Give a tuple with one part for each part kernel."
                )
        return [tuple(parts) for parts in found]

    def _product(self, left: Decompositions, right: Decompositions) -> float:
        return math.fsum(self._combine(*self._compared(x, y)) for x in left for y in right)

    def _compared(self, x: tuple[Any, ...], y: tuple[Any, ...]) -> list[Any]:
        if not callable(self._kernels):
            return [kernel(p, q) for kernel, p, q in zip(self._kernels, x, y, strict=True)]
        if len(x) != len(y) and self._identity is None:
            raise InputError(
                f"A decomposition of {len(x)} parts met one of {len(y)}. "
                "Give the kernel an `identity` to stand for a missing part."
            )
        return [self._kernels(p, q) for p, q in zip_longest(x, y, fillvalue=self._identity)]

    def _length(self, decompositions: Decompositions) -> float:
        return math.sqrt(max(self._product(decompositions, decompositions), 0))


def vector_kernel(parts: Callable[[Any], Iterable[Part]]) -> ConvolutionKernel:
    """Eq. 9: a dot product for each pair of parts."""

    def decompose(item: Any) -> Decompositions:
        return [(np.asarray(part.vector, np.float64),) for part in parts(item)]

    return ConvolutionKernel(decompose, [np.dot], float)


def matrix_kernel(parts: Callable[[Any], Iterable[Part]]) -> ConvolutionKernel:
    """Eq. 12, 13, 16, 18 and 19: ⟨AᵀB, x yᵀ⟩ for each pair of parts."""

    def decompose(item: Any) -> Decompositions:
        return [(matrix_of(part), source_of(part)) for part in parts(item)]

    return ConvolutionKernel(decompose, [lambda a, b: a.T @ b, np.outer], np.vdot)


class _OnTexts(ConvolutionKernel):
    """A composition's kernel with a model's parser before it, and a fast Gram matrix."""

    def __init__(self, model: Any, composition: Any) -> None:
        inner: ConvolutionKernel = composition.as_kernel()
        super().__init__(self._parsed, inner._kernels, inner._combine, identity=inner._identity)
        self._model, self._composition, self._inner = model, composition, inner

    def _parsed(self, text: Any) -> Iterable[Sequence[Any]]:
        parse = self._model.parse(text)
        # As for `similarity`, guesses alone do not make a measurement.
        _, [(guesses, _)] = self._composition.compare([parse], np.zeros(1, int), np.zeros(1, int))
        return [] if guesses.reason else self._inner._decomposed(parse)

    def gram(
        self, rows: Iterable[Any], columns: Iterable[Any] | None = None, *, normalise: bool = True
    ) -> Array:
        if not normalise or not self._composition.encodes:
            return super().gram(rows, columns, normalise=normalise)
        left = self._encoded(rows)
        return left @ (left if columns is None else self._encoded(columns)).T

    def _encoded(self, texts: Iterable[Any]) -> Array:
        vectors: Array = self._model.encode(_listed(texts), composition=self._composition)
        return vectors.astype(np.float64)


def _listed(items: Iterable[Any]) -> list[Any]:
    """One text counts as a list of one, as in `Model.encode`."""
    return [items] if isinstance(items, str) or not isinstance(items, Iterable) else list(items)
