"""A term of a score, and the factors that it opens into (CC eq. 8)."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from rolevec.arrays import Array, unit
from rolevec.composition.parts import Part, grouped, matrix_of, small_source, source_of


@dataclass(frozen=True, eq=False)
class Factor:
    """One part kernel K_i. `cosine` sums it up for a reader, and `tensor` is the thing itself.

    Its tensor is built when you ask for it, and refused past 5,000 rows. The factors of a term
    depend on the composition:

    - `plf` and `full-additive` have a `structural` factor AᵀB and a `lexical` one x yᵀ, which
      carries the weights and the texts' lengths. The term is their Frobenius product.
    - `lexical-function` has the same two, for the outermost functors and their arguments.
    - `multiplicative` has a `lexical` factor x ⊙ y for each pair of words, matched by slot, where
      a word with no partner meets 1. The term is the sum of their product, over the lengths of the
      two raw products.
    - `dual-space` has a `domain` and a `function` cosine for each slot. The term is their
      geometric mean, or 0 if one is not positive.
    """

    kind: str  # "structural", "lexical", "domain" or "function"
    label: str
    cosine: float | None
    _build: Callable[[], Array] = field(repr=False)

    @property
    def tensor(self) -> Array:
        return self._build()

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, "label": self.label, "cosine": self.cosine}


class Term:
    """What a part of each text adds to the score together: `value` is `weight` times `cosine`."""

    __slots__ = ("_scale", "left", "right", "value")

    def __init__(self, value: float, left: Part, right: Part, scale: float) -> None:
        self.value, self.left, self.right = value, left, right
        self._scale = scale  # 1 over the lengths of the two texts' vectors

    @property
    def weight(self) -> float:
        return float(
            np.linalg.norm(self.left.vector) * np.linalg.norm(self.right.vector) * self._scale
        )

    @property
    def cosine(self) -> float:
        return self.value / weight if (weight := self.weight) else 0.0

    @property
    def factors(self) -> tuple[Factor, ...]:
        """The structural and the lexical one, if a matrix acts on either part."""
        if not (self.left.operators or self.right.operators):
            return ()
        plain = cosine(source_of(self.left), source_of(self.right))
        return matrix_factors(self.left, self.right, self._scale, self.cosine, plain)

    def to_dict(self) -> dict[str, Any]:
        return {
            "value": self.value,
            "left": _described(self.left),
            "right": _described(self.right),
            "weight": self.weight,
            "cosine": self.cosine,
            "factors": [factor.to_dict() for factor in self.factors],
        }

    def __repr__(self) -> str:
        return f"<Term {self.value:+.3f}: {self.left.label} × {self.right.label}>"


class JointTerm(Term):
    """The one term of a product, whose parts are the two whole texts."""

    __slots__ = ("_factors",)

    def __init__(self, value: float, left: Part, right: Part, factors: tuple[Factor, ...]) -> None:
        super().__init__(value, left, right, 1.0)
        self._factors = factors

    @property
    def weight(self) -> float:
        return 1.0

    @property
    def factors(self) -> tuple[Factor, ...]:
        return self._factors


def matrix_factors(
    left: Part, right: Part, scale: float, after: float, before: float | None
) -> tuple[Factor, Factor]:
    """⟨A x, B y⟩ = ⟨AᵀB, x yᵀ⟩ (CC eq. 3), with the cosines after and before A and B act."""
    (a, x), (b, y) = _names(left), _names(right)
    return (
        Factor("structural", f"{grouped(a)}ᵀ·{b}", after, partial(_structural, left, right)),
        Factor(
            "lexical", f"{grouped(x)} ⊗ {grouped(y)}", before, partial(_lexical, left, right, scale)
        ),
    )


def cosine(x: Array, y: Array) -> float | None:
    return float(unit(x) @ unit(y)) if x.shape == y.shape else None


def _structural(left: Part, right: Part) -> Array:
    return matrix_of(left).T @ matrix_of(right)


def _lexical(left: Part, right: Part, scale: float) -> Array:
    return np.outer(small_source(left) * scale, small_source(right))


def _names(part: Part) -> tuple[str, str]:
    """Of a part's matrices, and of what they act on."""
    matrices = "·".join(operator.name for operator in reversed(part.operators))
    return matrices or "I", part.label.removeprefix(f"{matrices}·")


def _described(part: Part) -> dict[str, Any]:
    words = [{"index": word.index, "text": word.text} for word in part.words]
    return {"label": part.label, "words": words, "role": part.role}
