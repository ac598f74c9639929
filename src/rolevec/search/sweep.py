"""Go through vectors in order, and find for each the nearest of those before it."""

import math
from collections.abc import Iterator

import numpy as np

from rolevec.arrays import Array
from rolevec.judging.wording import CANDIDATES
from rolevec.search.nearest import Exact, Quantised, worth_faiss

STEP = 256
MOST_PRODUCTS = 10**7  # That an exact search holds at once

Candidates = list[tuple[int, list[int]]]  # Members, each with earlier ones, the nearest first


def sweep(vectors: Array, members: Array, floors: Array, is_target: Array) -> Iterator[Candidates]:
    """Step by step, the members with the earlier targets whose product reaches their floor.

    All are places in `vectors`. The caller may take the members that it was just given out of
    `is_target`: later steps then do not see them. A floor of infinity finds nothing.
    """
    finder, listed = _finder(vectors, members), members[:0]
    step = STEP if isinstance(finder, Quantised) else min(STEP, 1 + MOST_PRODUCTS // len(members))
    for start in range(0, len(members), step):
        chunk = members[start : start + step]
        queries, floor = vectors[chunk], floors[chunk]
        found: Candidates = []
        if (floor < np.inf).any():
            # Both are (queries, candidates): first those of earlier steps, then those of this one.
            others = np.broadcast_to(chunk, (len(chunk), len(chunk)))
            products = np.where(others < chunk[:, None], queries @ queries.T, np.nan)
            if len(listed):
                places = finder.shortlists(queries, CANDIDATES)
                rescored = np.einsum("ikd,id->ik", vectors[listed[places]], queries)
                others = np.hstack([listed[places], others])
                products = np.hstack([np.where(places < 0, np.nan, rescored), products])
            close = (products >= floor[:, None]) & is_target[others]
            for i in np.flatnonzero(close.any(axis=1)):
                near, closeness = others[i, close[i]], products[i, close[i]]
                found.append((int(chunk[i]), near[np.lexsort((near, -closeness))].tolist()))
        yield found
        finder.add(queries[is_target[chunk]])
        listed = np.append(listed, chunk[is_target[chunk]])


def _finder(vectors: Array, members: Array) -> Exact | Quantised:
    if not worth_faiss(len(members)):
        return Exact(vectors.shape[1])
    lists = math.isqrt(len(members)) // 2
    return Quantised.trained(vectors[members[:: max(len(members) // (40 * lists), 1)]], lists)
