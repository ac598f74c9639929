"""From the transformer's scores of arcs to a tree for each sentence."""

import numpy as np

from rolevec.arrays import Array

_NEVER = np.float32(-1e9)


def best_heads(arcs: Array, is_first: Array, places: Array, distances: Array) -> Array:
    """Each word takes its best head, given that there is one root and no cycle.

    Args:
        arcs: (sentences, dependent, head), for pieces. Piece 0 stands for "has no head".
        is_first: (sentences, pieces). Only the first piece of a word takes part.
        places: (sentences, pieces), the number of each piece's word.
        distances: The bias for a head that is so many words away, with 0 in the middle.

    Returns:
        (sentences, pieces): the piece that heads each. It is 0 for the root and for other pieces.
    """
    farthest, sentences = len(distances) // 2, np.arange(len(arcs))
    offsets = (places[:, None, :] - places[:, :, None]).clip(-farthest, farthest)
    allowed = is_first[:, None, :] & (offsets != 0)
    scores = np.where(allowed, arcs + distances[offsets + farthest], _NEVER)

    # The root is the word that would lose most by having a head.
    as_root = np.where(is_first, arcs[:, :, 0] - scores.max(axis=2), _NEVER)
    heads: Array = scores.argmax(axis=2) * is_first
    heads[sentences, as_root.argmax(axis=1)] = 0

    for sentence in np.flatnonzero(_farthest_ancestors(heads).any(axis=1)):
        _break_cycles(heads[sentence], scores[sentence])
    return heads


def _farthest_ancestors(heads: Array) -> Array:
    """0 for a piece that the root reaches. For any other, a word of the cycle above it."""
    for _ in range(heads.shape[-1].bit_length()):
        heads = np.take_along_axis(heads, heads, axis=-1)
    return heads


def _break_cycles(heads: Array, scores: Array) -> None:
    """Again and again, hang from the tree the word of a cycle that loses least by it."""
    while (ancestors := _farthest_ancestors(heads)).any():
        in_cycles = np.unique(ancestors[ancestors != 0])
        losses = scores[in_cycles, heads[in_cycles], None] - scores[in_cycles]
        losses[:, ancestors != 0] = np.inf
        word, head = np.unravel_index(losses.argmin(), losses.shape)
        heads[in_cycles[word]] = head
