"""Choose the phrases to learn from, and count their contexts.

Phrases are spread over buckets by their functor, so that no process holds all of their counts.
A phrase is one 64-bit key: functor, kind, argument, and a triple's object.
"""

from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from rolevec.arrays import Array
from rolevec.syntax.derivation import INTRANSITIVE, TRIPLE
from rolevec.training.contexts import Text, as_arrays, tally
from rolevec.training.phrases import KINDS
from rolevec.training.vocabulary import read_vocabulary
from rolevec.training.work import Arrays, read

_BITS, _KIND_BITS = 19, 4
_KIND = (1 << _KIND_BITS) - 1
_WORD = (1 << _BITS) - 1


def functor_of(keys: Array) -> Array:
    """A number for the word and the kind together. Sorted keys have each functor in one run."""
    return keys >> 2 * _BITS


def fields(keys: Array) -> tuple[Array, Array, Array, Array]:
    """The functor's word, the kind, the argument and the object."""
    functors = functor_of(keys)
    return functors >> _KIND_BITS, functors & _KIND, (keys >> _BITS) & _WORD, keys & _WORD


def _occurrences(text: Text) -> tuple[Array, Array]:
    """The keys of the phrases whose words all have rows, and the places of those words."""
    kinds, places = text.phrases[:, 0], text.phrases[:, 1:]
    rows = np.where(places < 0, 0, text.rows[places]).astype(np.int64)
    functor, argument, third = rows.T
    functor_and_kind = functor << _KIND_BITS | kinds
    keys = functor_and_kind << 2 * _BITS | argument << _BITS | third
    known = (rows >= 0).all(axis=1)
    return keys[known], places[known]


def count_phrases(shards: list[Path], vocabulary: Path, buckets: int) -> Arrays:
    found = [_occurrences(Text(path, read_vocabulary(vocabulary)))[0] for path in shards]
    keys, counts = np.unique(np.concatenate(found), return_counts=True)
    bucket_of = fields(keys)[0] % buckets
    return {
        str(b): np.stack([keys[bucket_of == b], counts[bucket_of == b]]) for b in range(buckets)
    }


def select_phrases(
    counted: list[Path], bucket: int, min_count: int, fewest: int, most: int
) -> Arrays:
    """The `most` frequent phrases of each functor that has at least `fewest`."""
    keys, counts = np.zeros((2, 0), np.int64)
    for path in counted:
        more_keys, more_counts = read(path, str(bucket))[str(bucket)]
        keys, places = np.unique(np.append(keys, more_keys), return_inverse=True)
        counts = np.bincount(places, np.append(counts, more_counts)).astype(np.int64)
    # Triples are so sparse that even those seen once are needed.
    frequent = (counts >= min_count) | (fields(keys)[1] == KINDS.index(TRIPLE))
    keys, counts = keys[frequent], counts[frequent]
    functors, starts, sizes = np.unique(functor_of(keys), return_index=True, return_counts=True)
    order = np.lexsort((-counts, functor_of(keys)))
    ranks = np.arange(len(keys)) - np.repeat(starts, sizes)
    enough = sizes >= fewest
    kept = np.sort(order[(ranks < most) & np.repeat(enough, sizes)])
    totals = np.add.reduceat(counts, starts) if len(keys) else counts
    return {
        "keys": keys[kept],
        "counts": counts[kept],
        "functors": functors[enough],
        "totals": totals[enough],
    }


def choose_functors(selected: list[Path], matrices: int, tensors: int) -> Arrays:
    """The phrase list: for each bucket, the keys of the most frequent functors."""
    parts = [read(path, "functors", "totals") for path in selected]
    functors, totals = (np.concatenate([part[k] for part in parts]) for k in ("functors", "totals"))
    ranked = functors[np.lexsort((functors, -totals))]
    is_triple = ranked & _KIND == KINDS.index(TRIPLE)
    is_intransitive = ranked & _KIND == KINDS.index(INTRANSITIVE)
    chosen = np.concatenate(
        [
            ranked[~is_triple & ~is_intransitive][:matrices],
            ranked[is_intransitive][: tensors // 2],
            ranked[is_triple][:tensors],
        ]
    )
    lists = (read(path, "keys")["keys"] for path in selected)
    return {str(b): keys[np.isin(functor_of(keys), chosen)] for b, keys in enumerate(lists)}


def count_phrase_contexts(
    shards: list[Path], vocabulary_path: Path, phrase_list: Path, window: int
) -> Arrays:
    """A phrase's contexts are those of its words, each counted once, less the words themselves."""
    vocabulary, lists = read_vocabulary(vocabulary_path), list(read(phrase_list).values())
    totals = [csr_array((len(keys), vocabulary.content), dtype=np.int32) for keys in lists]
    for path in shards:
        text = Text(path, vocabulary)
        keys, places = _occurrences(text)
        members = np.where(places < 0, places[:, :1], places)
        around = np.hstack([text.around(tokens, text.is_context, window) for tokens in members.T])
        around.sort(axis=1)
        unwanted = (around[:, :, None] == members[:, None, :]).any(axis=2)
        unwanted[:, 1:] |= around[:, 1:] == around[:, :-1]
        columns = text.rows_at(np.where(unwanted, -1, around))
        bucket_of = fields(keys)[0] % len(lists)
        for bucket, listed in enumerate(lists):
            here = np.flatnonzero(bucket_of == bucket)
            rows = np.searchsorted(listed, keys[here])
            wanted = np.append(listed, -1)[rows] == keys[here]
            totals[bucket] += tally(rows[wanted], columns[here[wanted]], totals[bucket].shape)
    return {k: v for b, total in enumerate(totals) for k, v in as_arrays(str(b), total).items()}
