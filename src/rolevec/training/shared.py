"""Fit the matrices that belong to a slot and not to a word."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from rolevec.arrays import Array
from rolevec.composition.functors import basis_names, matrix_name
from rolevec.composition.matrices import SlotBasis
from rolevec.composition.regression import Moments, ridge
from rolevec.composition.slots import SLOTS
from rolevec.syntax import derivation as slot
from rolevec.training.phrase_counts import fields
from rolevec.training.phrases import KINDS
from rolevec.training.work import Arrays, read

LEVEL_PENALTY = 0.002  # For each example. It keeps m to the directions that all arguments share.
# The Full Additive slots of a phrase's functor and argument
_SLOT_PAIRS = {
    slot.SUBJECT: ("verb", "subject"),
    slot.OBJECT: ("verb", "object"),
    slot.INDIRECT_OBJECT: ("verb", "recipient"),
    slot.ADJECTIVE: ("modifier", "noun"),
    slot.ADVERB: ("adverb", "verb"),
}


def fit_shared(
    samples: list[Path], space: Path, penalties: tuple[float, ...], basis: bool
) -> Arrays:
    """For each slot, its basis, or else one matrix for all words that have none of their own."""
    words = read(space, "vectors")["vectors"]
    kinds = (*slot.TRAINED, slot.INTRANSITIVE) if basis else slot.TRAINED
    result: dict[str, Array] = {}
    for kind, functors, arguments, phrases in _by_kind(samples, words, kinds):
        if basis:
            fitted = fit_basis(functors, arguments, phrases, penalties)
            result |= dict(zip(basis_names(kind), fitted, strict=True))
        else:
            result[matrix_name("", kind)] = ridge(arguments, phrases, penalties).matrix
    return result


def fit_basis(
    functors: Array, arguments: Array, phrases: Array, penalties: tuple[float, ...]
) -> SlotBasis:
    """The A, C and m for which m·x ≈ 1 and A x + (m·x) C f ≈ phrase. Each input is (n, dim)."""
    ones = np.ones((len(arguments), 1))
    scale = float(np.vdot(arguments, arguments))  # The number of examples, if they have length 1
    [level] = ridge(arguments, ones, LEVEL_PENALTY * scale).matrix
    inputs = np.hstack([arguments, functors * (arguments @ level)[:, None]])
    argument, functor = np.hsplit(ridge(inputs, phrases, penalties).matrix, 2)
    return SlotBasis(argument, functor, level)


def fit_full_additive(samples: list[Path], space: Path, penalties: tuple[float, ...]) -> Arrays:
    """One regression for all slots, so that a verb has one matrix beside its subject and object."""
    words = read(space, "vectors")["vectors"]
    dim = words.shape[1]
    columns = dict(zip(SLOTS, np.arange(len(SLOTS) * dim).reshape(-1, dim), strict=True))
    moments, seen = Moments(len(SLOTS) * dim, dim), set[str]()
    for kind, functors, arguments, phrases in _by_kind(samples, words, _SLOT_PAIRS):
        filled = np.concatenate([columns[name] for name in _SLOT_PAIRS[kind]])
        moments.add(np.hstack([functors, arguments]), phrases, filled)
        seen.update(_SLOT_PAIRS[kind])
    if not seen:
        return {}
    matrices = moments.ridge(penalties).reshape(dim, len(SLOTS), dim).transpose(1, 0, 2)
    matrices[[name not in seen for name in SLOTS]] = np.eye(dim)  # Such a slot stays additive.
    return {"slots": matrices.astype(np.float32)}


def _by_kind(
    samples: list[Path], words: Array, kinds: Iterable[str]
) -> Iterator[tuple[str, Array, Array, Array]]:
    """Each kind that has phrases, with their functors, arguments and vectors.

    They are in an order that no sharding changes.
    """
    for kind in kinds:
        parts = []
        for path in samples:
            keys, vectors = read(path, "keys", "vectors").values()
            here = fields(keys)[1] == KINDS.index(kind)
            parts.append((keys[here], vectors[here]))
        keys, vectors = map(np.concatenate, zip(*parts, strict=True))
        if len(keys):
            order = np.argsort(keys)
            functors, _, arguments, _ = fields(keys[order])
            yield kind, words[functors], words[arguments], vectors[order]
