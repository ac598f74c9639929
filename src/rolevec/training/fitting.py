"""Fit each word's matrices and tensor to its phrase vectors (PLF 3.2).

Where its slot has a basis, a word learns only a correction to what the basis predicts.
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array, pack
from rolevec.composition.functors import CORE, PHRASE_COUNTS, basis_names, matrix_name
from rolevec.composition.matrices import BuiltTensor, SlotBasis
from rolevec.composition.regression import ridge, two_step
from rolevec.formats.components import stored
from rolevec.syntax import derivation as slot
from rolevec.training.examples import Bucket, Examples, examples_in
from rolevec.training.phrases import KINDS
from rolevec.training.vocabulary import read_vocabulary
from rolevec.training.work import Arrays, read

# In int8, fewer levels zip better. A factor needs six bits, and a correction's only four.
FACTOR_LEVELS, CORRECTION_LEVELS = 31, 7


class Method(NamedTuple):
    penalties: tuple[float, ...]
    rank: int
    tensor_rank: int
    precision: str


def fit_functors(bucket: Bucket, shared: Path, method: Method) -> Arrays:
    words, lemmas = (
        read(bucket.space, "vectors")["vectors"],
        read_vocabulary(bucket.vocabulary).words,
    )
    fitter = _Fitter(words, _bases(shared), method)
    arrays: dict[str, Array] = {}
    phrase_counts = {}
    for examples in examples_in(bucket, words):
        name = matrix_name(lemmas[examples.functor], examples.kind)
        fit = fitter.tensor if examples.kind == slot.TRIPLE else fitter.matrix
        arrays |= fit(name, examples)
        phrase_counts[name] = len(examples.keys)
    return {**arrays, PHRASE_COUNTS: pack(phrase_counts)}


def _bases(shared: Path) -> dict[str, SlotBasis]:
    arrays = read(shared)
    kinds = [kind for kind in KINDS if basis_names(kind)[-1] in arrays]
    return {kind: SlotBasis(*(arrays[name] for name in basis_names(kind))) for kind in kinds}


class _Fitter:
    """A verb's matrices come before its tensor, which is built on them."""

    def __init__(self, words: Array, bases: dict[str, SlotBasis], method: Method) -> None:
        self.words, self.bases, self.method = words, bases, method
        self.levels = CORRECTION_LEVELS if bases else FACTOR_LEVELS
        self.latest: dict[str, tuple[int, Array]] = {}  # By kind: a functor, and its correction

    def matrix(self, name: str, examples: Examples) -> Arrays:
        arguments, phrases, rank = (
            self.words[examples.arguments],
            examples.vectors,
            self.method.rank,
        )
        basis = self.bases.get(examples.kind)
        if basis:
            phrases = phrases - basis.matrix(name, self.words[examples.functor])(arguments)
            # Few phrases show few directions, and the room is better spent on more words.
            rank = min(rank, round(math.sqrt(len(phrases)) / 3) or 1)
        values = ridge(arguments, phrases, self.method.penalties).matrix
        in_factors = 0 < 2 * rank < len(values)
        if in_factors:
            values = factors(values, rank, arguments if basis else None)
        self.latest[examples.kind] = examples.functor, values
        return stored(name, values, self.method.precision, self.levels if in_factors else 127)

    def tensor(self, name: str, examples: Examples) -> Arrays:
        subjects, objects = self.words[examples.arguments], self.words[examples.objects]
        sentences = examples.vectors
        if built := self._built(examples.functor):
            sentences = sentences - built(subjects, objects)
        penalties, _, rank, precision = self.method
        bases, core = tensor(subjects, objects, examples.objects, sentences, penalties, rank)
        arrays = stored(name, bases, precision, self.levels)
        return arrays | stored(name + CORE, core.reshape(len(core), -1), precision)

    def _built(self, verb: int) -> BuiltTensor | None:
        if not {slot.SUBJECT, slot.OBJECT} <= self.bases.keys():
            return None
        matrices = []
        for kind in (slot.SUBJECT, slot.OBJECT):
            owner, correction = self.latest.get(kind, (-1, None))
            own = correction if owner == verb else None
            matrices.append(self.bases[kind].matrix(kind, self.words[verb], own))
        levels = self.bases[slot.SUBJECT].level, self.bases[slot.OBJECT].level
        return BuiltTensor(slot.TRIPLE, (matrices[0], matrices[1]), levels)


def factors(matrix: Array, rank: int, arguments: Array | None = None) -> Array:
    """L and R, stacked as (2, rank, dim), for which Lᵀ R is nearest to the matrix.

    Given `arguments`, it is nearest in what it makes of them.
    """
    if arguments is not None:
        left = _principal_axes(arguments @ matrix.T, rank)
        return np.stack([left, left @ matrix])
    right = _principal_axes(matrix, rank)
    return np.stack([right @ matrix.T, right])


def tensor(
    subjects: Array,
    objects: Array,
    object_ids: Array,
    sentences: Array,
    penalties: tuple[float, ...],
    rank: int,
) -> tuple[Array, Array]:
    """A verb's tensor in Tucker form: bases (3, rank, dim) and a core (out, subject, object).

    The two-step regression runs within the principal axes of the sentences, subjects and objects.
    """
    _, first, ids = np.unique(object_ids, return_index=True, return_inverse=True)
    bases = np.stack([_principal_axes(rows, rank) for rows in (sentences, subjects, objects)])
    out, subject, obj = bases
    # Most objects have one subject, from which cross-validation could choose no penalty.
    core = two_step(
        subjects @ subject.T,
        sentences @ out.T,
        ids,
        objects[first] @ obj.T,
        float(np.median(penalties)),
        second_penalties=penalties,
    )
    return bases, core


def _principal_axes(rows: Array, count: int) -> Array:
    from scipy.linalg import eigh

    dim = rows.shape[1]
    largest = max(dim - count, 0), dim - 1
    _, axes = eigh((rows.T @ rows).astype(np.float64), subset_by_index=largest)
    return np.array(axes[:, ::-1].T, np.float32)
