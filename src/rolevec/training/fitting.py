"""Fit matrices and tensors to the phrase vectors (PLF 3.2)."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from rolevec.arrays import Array, lengths
from rolevec.composition.matrices import matrix_name
from rolevec.composition.regression import ridge, two_step
from rolevec.composition.slots import SLOTS
from rolevec.formats.components import stored
from rolevec.syntax import derivation as slot
from rolevec.training.phrase_counts import fields, functor_of
from rolevec.training.phrases import KINDS
from rolevec.training.vocabulary import read_vocabulary
from rolevec.training.work import Arrays, read

FACTOR_LEVELS = 31  # Six bits are enough for a factor, and zip to two thirds of the size.
SAMPLE = 16  # Phrases that each functor gives to the matrices which all words share
# The Full Additive slots of a phrase's functor and argument
_SLOT_PAIRS = {
    slot.SUBJECT: ("verb", "subject"),
    slot.OBJECT: ("verb", "object"),
    slot.INDIRECT_OBJECT: ("verb", "recipient"),
    slot.ADJECTIVE: ("modifier", "noun"),
    slot.ADVERB: ("adverb", "verb"),
}


def _examples(
    phrase_list: Path, bucket: int, phrases: Path, words: Array
) -> Iterator[tuple[Array, Array]]:
    """For each functor, the keys and vectors of its phrases that have any."""
    keys, vectors = read(phrase_list, str(bucket))[str(bucket)], read(phrases)["vectors"]
    usable = (lengths(vectors) > 0) & (lengths(words) > 0)[fields(keys)[2]]
    keys, vectors = keys[usable], vectors[usable]
    if len(keys):
        starts = np.flatnonzero(np.diff(functor_of(keys))) + 1
        yield from zip(np.split(keys, starts), np.split(vectors, starts), strict=True)


def fit_functors(
    phrase_list: Path,
    bucket: int,
    phrases: Path,
    space: Path,
    vocabulary: Path,
    penalties: tuple[float, ...],
    rank: int,
    tensor_rank: int,
    precision: str,
    seed: int,
) -> Arrays:
    words, lemmas = read(space, "vectors")["vectors"], read_vocabulary(vocabulary).words
    result: dict[str, Array] = {}
    samples = [(np.zeros(0, np.int64), np.zeros((0, words.shape[1]), np.float32))]
    for keys, vectors in _examples(phrase_list, bucket, phrases, words):
        functors, kinds, arguments, objects = fields(keys)
        kind = KINDS[kinds[0]]
        name = matrix_name(lemmas[functors[0]], kind)
        if kind == slot.TRIPLE:
            bases, core = tensor(
                words[arguments], words[objects], objects, vectors, penalties, tensor_rank
            )
            result |= stored(name, bases, precision, FACTOR_LEVELS)
            result |= stored(f"{name}\tcore", core.reshape(len(core), -1), precision)
            continue
        matrix = ridge(words[arguments], vectors, penalties).matrix
        if 0 < 2 * rank < len(matrix):
            result |= stored(name, factors(matrix, rank), precision, FACTOR_LEVELS)
        else:
            result |= stored(name, matrix, precision)
        chosen = np.random.default_rng([seed, keys[0]]).permutation(len(keys))[:SAMPLE]
        samples.append((keys[chosen], vectors[chosen]))
    sample_keys, sample_vectors = map(np.concatenate, zip(*samples, strict=True))
    return {**result, "sample_keys": sample_keys, "sample_vectors": sample_vectors}


def factors(matrix: Array, rank: int) -> Array:
    """L and R, stacked as (2, rank, dim), for which Lᵀ R is nearest to the matrix."""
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
    _, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    return axes[:, ::-1][:, :count].T.astype(np.float32)


def fit_shared(fitted: list[Path], space: Path, penalties: tuple[float, ...]) -> Arrays:
    """The matrices that belong to a slot and not to a word: PLF's back-off, and Full Additive's."""
    words = read(space, "vectors")["vectors"]
    parts = [read(path, "sample_keys", "sample_vectors").values() for path in fitted]
    keys, vectors = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(keys)
    (functors, kinds, arguments, _), vectors = fields(keys[order]), vectors[order]
    result = {}
    for kind in slot.TRAINED:
        if (here := kinds == KINDS.index(kind)).any():
            result[matrix_name("", kind)] = ridge(
                words[arguments[here]], vectors[here], penalties
            ).matrix

    # One regression for all slots, so that a verb has one matrix beside its subject and its object
    dim, paired = words.shape[1], np.isin(kinds, [KINDS.index(kind) for kind in _SLOT_PAIRS])
    if paired.any():
        inputs = np.zeros((len(kinds), len(SLOTS), dim), np.float32)
        for kind, (first, second) in _SLOT_PAIRS.items():
            here = kinds == KINDS.index(kind)
            inputs[here, SLOTS.index(first)] = words[functors[here]]
            inputs[here, SLOTS.index(second)] = words[arguments[here]]
        identities = np.tile(np.eye(dim), len(SLOTS))  # A slot without examples stays additive.
        flat = inputs[paired].reshape(paired.sum(), -1)
        seen = np.repeat(inputs.any(axis=(0, 2)), dim)
        weights = ridge(flat, vectors[paired], penalties, prior=identities * ~seen).matrix
        result["slots"] = weights.reshape(dim, len(SLOTS), dim).transpose(1, 0, 2)
    return result
