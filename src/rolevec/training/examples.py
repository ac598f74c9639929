"""The examples from which functors are learnt: phrases, with their vectors in the corpus."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array, lengths, pack
from rolevec.composition.functor import OCCURRENCES
from rolevec.composition.functors import matrix_name
from rolevec.formats.components import stored
from rolevec.syntax import derivation as slot
from rolevec.training.phrase_counts import fields, functor_of
from rolevec.training.phrases import KINDS
from rolevec.training.vocabulary import read_vocabulary
from rolevec.training.work import Arrays, read

SAMPLE = 16  # Phrases that each functor gives to the matrices which all words share
# The other slots have so few functors that a basis needs more from each.
_OPEN_CLASSES = (slot.SUBJECT, slot.OBJECT, slot.ADJECTIVE)
_ARGUMENT_FIRST = (slot.SUBJECT, slot.INTRANSITIVE, slot.TRIPLE, slot.ADVERB_SUBJECT)


class Bucket(NamedTuple):
    """The shards that hold one bucket's phrases, and the words that they are made of."""

    phrase_list: Path
    number: int
    phrase_vectors: Path
    space: Path
    vocabulary: Path


class Examples(NamedTuple):
    """One functor's phrases in one slot. Words are given by their rows of the space."""

    functor: int
    kind: str
    arguments: Array
    objects: Array  # Of triples, whose `arguments` are the subjects
    keys: Array
    vectors: Array


def examples_in(bucket: Bucket, words: Array) -> Iterator[Examples]:
    """A phrase is left out if it or its argument has no vector."""
    [keys] = read(bucket.phrase_list, str(bucket.number)).values()
    vectors = read(bucket.phrase_vectors)["vectors"]
    _, _, arguments, _ = fields(keys)
    usable = np.flatnonzero((lengths(vectors) > 0) & (lengths(words) > 0)[arguments])
    starts = np.flatnonzero(np.diff(functor_of(keys[usable]))) + 1
    for rows in np.split(usable, starts) if len(usable) else []:
        functors, kinds, arguments, objects = fields(keys[rows])
        yield Examples(functors[0], KINDS[kinds[0]], arguments, objects, keys[rows], vectors[rows])


def sample(bucket: Bucket, for_basis: bool, seed: int) -> Arrays:
    """A few phrases of each functor, so that frequent words do not outweigh the others."""
    words = read(bucket.space, "vectors")["vectors"]
    keys, vectors = [np.zeros(0, np.int64)], [np.zeros((0, words.shape[1]), np.float32)]
    for examples in examples_in(bucket, words):
        if examples.kind != slot.TRIPLE:
            size = SAMPLE * (4 if for_basis and examples.kind not in _OPEN_CLASSES else 1)
            rng = np.random.default_rng([seed, examples.keys[0]])
            chosen = rng.permutation(len(examples.keys))[:size]
            keys.append(examples.keys[chosen])
            vectors.append(examples.vectors[chosen])
    return {"keys": np.concatenate(keys), "vectors": np.concatenate(vectors)}


def observed(bucket: Bucket, selected: Path, precision: str) -> Arrays:
    """What --keep-phrases stores: each functor's phrase vectors, with their labels and counts."""
    words, lemmas = (
        read(bucket.space, "vectors")["vectors"],
        read_vocabulary(bucket.vocabulary).words,
    )
    all_keys, all_counts = read(selected, "keys", "counts").values()
    arrays: dict[str, Array] = {}
    for functor, kind, arguments, objects, keys, vectors in examples_in(bucket, words):
        labels = []
        for argument, obj in zip(arguments, objects, strict=True):
            rows = [argument, functor] if kind in _ARGUMENT_FIRST else [functor, argument]
            labels.append(" ".join(lemmas[row] for row in rows + [obj] * (kind == slot.TRIPLE)))
        counts = all_counts[np.searchsorted(all_keys, keys)].tolist()
        name = matrix_name(lemmas[functor], kind)
        arrays |= stored(name, vectors, precision)
        arrays[name + OCCURRENCES] = pack(dict(zip(labels, counts, strict=True)))
    return arrays
