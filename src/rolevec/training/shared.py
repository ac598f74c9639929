"""Fit the matrices that belong to a slot and not to a word."""

from pathlib import Path

import numpy as np

from rolevec.arrays import Array
from rolevec.composition.functors import basis_names, matrix_name
from rolevec.composition.matrices import SlotBasis
from rolevec.composition.regression import ridge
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
    functors, kinds, arguments, phrases = _gathered(samples, space)
    result: dict[str, Array] = {}
    for kind in (*slot.TRAINED, slot.INTRANSITIVE) if basis else slot.TRAINED:
        here = kinds == KINDS.index(kind)
        if not here.any():
            continue
        if basis:
            fitted = fit_basis(functors[here], arguments[here], phrases[here], penalties)
            result |= dict(zip(basis_names(kind), fitted, strict=True))
        else:
            result[matrix_name("", kind)] = ridge(arguments[here], phrases[here], penalties).matrix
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
    functors, kinds, arguments, phrases = _gathered(samples, space)
    paired = np.isin(kinds, [KINDS.index(kind) for kind in _SLOT_PAIRS])
    if not paired.any():
        return {}
    dim = phrases.shape[1]
    inputs = np.zeros((len(kinds), len(SLOTS), dim), np.float32)
    for kind, (functor_slot, argument_slot) in _SLOT_PAIRS.items():
        here = kinds == KINDS.index(kind)
        inputs[here, SLOTS.index(functor_slot)] = functors[here]
        inputs[here, SLOTS.index(argument_slot)] = arguments[here]
    identities = np.tile(np.eye(dim), len(SLOTS))  # A slot without examples stays additive.
    unseen = np.repeat(~inputs.any(axis=(0, 2)), dim)
    flat = inputs[paired].reshape(paired.sum(), -1)
    weights = ridge(flat, phrases[paired], penalties, prior=identities * unseen).matrix
    return {"slots": weights.reshape(dim, len(SLOTS), dim).transpose(1, 0, 2)}


def _gathered(samples: list[Path], space: Path) -> tuple[Array, Array, Array, Array]:
    """Each phrase's functor, kind, argument and vector, in an order that no sharding changes."""
    words = read(space, "vectors")["vectors"]
    parts = [read(path, "keys", "vectors").values() for path in samples]
    keys, vectors = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(keys)
    functors, kinds, arguments, _ = fields(keys[order])
    return words[functors], kinds, words[arguments], vectors[order]
