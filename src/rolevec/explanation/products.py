"""The one joint term of each composition that is a product (CC eq. 10, 16, 18 to 20)."""

from collections.abc import Iterable
from functools import partial
from itertools import zip_longest

import numpy as np

from rolevec.arrays import Array, lengths
from rolevec.composition.base import Composition, Part
from rolevec.composition.dual_space import DualSpace
from rolevec.composition.lexical_function import LexicalFunction
from rolevec.composition.multiplicative import Multiplicative
from rolevec.composition.slots import SLOTS, slots_of
from rolevec.explanation.calls import as_one, outer_calls
from rolevec.explanation.formula import formula
from rolevec.explanation.terms import Factor, JointTerm, cosine, matrix_factors
from rolevec.syntax.parse import Parse, Word


def joint_term(composition: Composition, a: Parse, b: Parse, score: float) -> JointTerm | None:
    """None, if the composition is none of the products."""
    match composition:
        case Multiplicative():
            return _multiplicative(composition, a, b, score)
        case LexicalFunction():
            return _lexical_function(composition, a, b, score)
        case DualSpace():
            return _dual_space(composition, a, b, score)
    return None


def _multiplicative(composition: Multiplicative, a: Parse, b: Parse, score: float) -> JointTerm:
    """Any pairing of the words gives the same product. That by slot is the one to read."""
    sides, slots = (composition.factors(a), composition.factors(b)), (slots_of(a), slots_of(b))
    factors = []
    for slot in SLOTS:
        left, right = (
            [(word.lemma, vector) for word, vector in side if own[word.index] == slot]
            for side, own in zip(sides, slots, strict=True)
        )
        for (v, x), (w, y) in zip_longest(left, right, fillvalue=("1", np.ones(()))):
            build = partial(np.multiply, x, y, dtype=np.float64)
            factors.append(Factor("lexical", f"{v} ⊙ {w}", cosine(x, y), build))
    whole_a, whole_b = (
        _whole(formula(composition, parse), (word for word, _ in side), composition.compose(parse))
        for parse, side in zip((a, b), sides, strict=True)
    )
    return JointTerm(score, whole_a, whole_b, tuple(factors))


def _lexical_function(composition: LexicalFunction, a: Parse, b: Parse, score: float) -> JointTerm:
    (calls_a, plain_a), (calls_b, plain_b) = (outer_calls(composition, parse) for parse in (a, b))
    left, right = as_one(calls_a), as_one(calls_b)
    scale = 1 / float(lengths(left.vector) * lengths(right.vector))
    factors = matrix_factors(left, right, scale, score, cosine(plain_a, plain_b))
    whole_a, whole_b = (
        _whole(" + ".join(call.label for call in calls), part.words, part.vector)
        for calls, part in ((calls_a, left), (calls_b, right))
    )
    return JointTerm(score, whole_a, whole_b, factors)


def _dual_space(composition: DualSpace, a: Parse, b: Parse, score: float) -> JointTerm:
    alignments = composition.alignments(a, b)
    factors = tuple(
        Factor(space, f"{slot}: {_sum(left)} × {_sum(right)}", value, partial(np.array, value))
        for space, slot, left, right, value in alignments
    )
    whole_a = _whole(a.text, (word for found in alignments for word in found.left), None)
    whole_b = _whole(b.text, (word for found in alignments for word in found.right), None)
    return JointTerm(score, whole_a, whole_b, factors)


def _whole(label: str, words: Iterable[Word], vector: Array | None) -> Part:
    in_order = tuple(sorted(set(words), key=lambda word: word.index))
    return Part(label, in_order, np.empty(0) if vector is None else vector, role="text")


def _sum(words: Iterable[Word]) -> str:
    return " + ".join(word.lemma for word in words)
