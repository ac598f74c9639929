"""What every composition offers, ours or a user's."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rolevec.arrays import Array, unit
from rolevec.composition.kernel import ConvolutionKernel, vector_kernel
from rolevec.composition.parts import Part as Part
from rolevec.composition.parts import sum_formula
from rolevec.composition.terms import JointTerm
from rolevec.errors import InputError
from rolevec.syntax.parse import Parse


class Guesses(NamedTuple):
    """What composing one text had to guess."""

    words: int = 0  # that counted
    unknown_words: tuple[str, ...] = ()
    backed_off: tuple[str, ...] = ()
    functors: int = 0  # Matrices asked for, of which `backed_off` were lacking
    reason: str | None = None  # Why there is no vector


class Composed(NamedTuple):
    vectors: Array
    guesses: list[Guesses]


class Compared(NamedTuple):
    scores: Array
    guesses: list[tuple[Guesses, Guesses]]


class Composition:
    """Subclass this, and write `parts` for a sum that can be explained, or else `compose`.

    Pass the class or an instance as `composition=`. A class is called with the model.

    >>> class Lengths(Composition):
    ...     def parts(self, parse):
    ...         return [Part(w.text, (w,), np.array([1.0, len(w.text)])) for w in parse.words]
    >>> Lengths().compose(Parse.from_rows([("dogs", "dog", "NOUN", 0, "root")])).tolist()
    [1.0, 4.0]
    """

    space_name = "its own"
    batch_size = 1_000
    encodes = True  # False if it only compares, and gives no text a vector

    def parts(self, parse: Parse) -> Sequence[Part] | None:
        """Vectors that add up to that of the text. None, if the composition is no sum."""
        return None

    def compose(self, parse: Parse) -> Any:
        """A text's vector, of any length. None or zeros, if it has none."""
        parts = self.parts(parse)
        if parts is None:
            raise InputError(f"{type(self).__name__} needs a method `compose` or `parts`.")
        return np.sum([part.vector for part in parts], axis=0) if parts else None

    def compose_all(self, parses: Sequence[Parse]) -> Composed:
        """The fast form. Ours work on the whole batch; tests hold them equal to `compose`."""
        vectors = [self.compose(parse) for parse in parses]
        shapes = {np.shape(vector) for vector in vectors if vector is not None and np.any(vector)}
        if len(shapes) > 1 or any(len(shape) != 1 for shape in shapes):
            raise InputError(f"A composition must give vectors of one size, not {sorted(shapes)}.")
        rows = np.zeros((len(parses), *next(iter(shapes), (0,))))
        for row, vector in zip(rows, vectors, strict=True):
            if vector is not None and np.any(vector):
                row[:] = vector
        return Composed(rows, [Guesses(len(parse.tokens.texts)) for parse in parses])

    def encode(self, parses: Sequence[Parse]) -> Composed:
        """Rows of length 1. A text without a vector has zeros, and its guesses say why."""
        vectors, guesses = self.compose_all(parses)
        vectors[[bool(guess.reason) for guess in guesses]] = 0
        vectors[~np.isfinite(vectors).all(axis=1)] = 0
        for row in np.flatnonzero(~vectors.any(axis=1)):
            reason = guesses[row].reason or "its words compose to no vector"
            guesses[row] = guesses[row]._replace(reason=reason)
        return Composed(unit(vectors).astype(np.float32, copy=False), guesses)

    def compare(self, parses: Sequence[Parse], left: Array, right: Array) -> Compared:
        """The cosines of pairs of texts, which are given by their places in `parses`."""
        vectors, guesses = self.encode(parses)
        cosines = np.einsum("ij,ij->i", vectors[left], vectors[right], dtype=np.float64)
        return compared(np.clip(cosines, -1, 1), guesses, left, right)

    def joint_term(self, a: Parse, b: Parse, score: float) -> JointTerm | None:
        """The one term of a product. None for a sum, whose terms are the pairs of its parts."""
        return None

    def as_formula(self, parse: Parse) -> str:
        """How a text's vector is made, without the weights. A text without a vector is 0."""
        return sum_formula(self._required_parts(parse, "formula"))

    def as_kernel(self) -> ConvolutionKernel:
        """The same similarity as a convolution kernel on parses (CC section 4)."""
        return vector_kernel(lambda parse: self._required_parts(parse, "kernel form"))

    def _required_parts(self, parse: Parse, purpose: str) -> Sequence[Part]:
        parts = self.parts(parse)
        if parts is None:
            message = f"This composition offers no parts, so it has no {purpose}."
            raise InputError(f"{message} Give it a method `parts`.")
        return parts


def compared(scores: Array, guesses: list[Guesses], left: Array, right: Array) -> Compared:
    pairs = [(guesses[a], guesses[b]) for a, b in zip(left.tolist(), right.tolist(), strict=True)]
    return Compared(np.where([bool(a.reason or b.reason) for a, b in pairs], np.nan, scores), pairs)


class Adapted(Composition):
    """A user's object that has `compose` or `parts`, but does not subclass Composition."""

    def __init__(self, target: Any) -> None:
        self.target = target

    def parts(self, parse: Parse) -> Sequence[Part] | None:
        return self.target.parts(parse) if hasattr(self.target, "parts") else None

    def compose(self, parse: Parse) -> Any:
        return getattr(self.target, "compose", super().compose)(parse)
