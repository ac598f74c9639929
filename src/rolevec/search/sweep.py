"""Go through vectors in order, and find for each the nearest of those before it."""

import math
from collections.abc import Iterator

import numpy as np

from rolevec.arrays import Array
from rolevec.judging.wording import CANDIDATES
from rolevec.search.nearest import Exact, Quantised, worth_faiss


def sweep(
    vectors: Array, members: Array, floors: Array, is_target: Array
) -> Iterator[tuple[int, Array]]:
    """Each member that has earlier targets whose product with it reaches its floor, with those.

    All are places in `vectors`. The caller may take the member that it was just given out of
    `is_target`: later members then do not see it.
    """
    finder, listed = _finder(vectors, members), members[:0]
    step = 256 if isinstance(finder, Quantised) else min(256, 1 + 10**7 // (len(members) + 1))
    for start in range(0, len(members), step):
        chunk = members[start : start + step]
        queries, floor = vectors[chunk], floors[chunk, None]
        if np.isfinite(floor).any():
            others = np.broadcast_to(chunk, (len(chunk), len(chunk)))
            products = np.where(others < chunk[:, None], queries @ queries.T, -np.inf)
            if len(listed):
                places = finder.shortlists(queries, CANDIDATES)
                rescored = np.einsum("ikd,id->ik", vectors[listed[places]], queries)
                others = np.hstack([listed[places], others])
                products = np.hstack([np.where(places < 0, -np.inf, rescored), products])
            close = products >= floor
            for i in np.flatnonzero(close.any(axis=1)):
                found = np.flatnonzero(close[i] & is_target[others[i]])
                nearest = found[np.lexsort((others[i, found], -products[i, found]))]
                if len(nearest):
                    yield int(chunk[i]), others[i, nearest[:CANDIDATES]]
        finder.add(queries[is_target[chunk]])
        listed = np.append(listed, chunk[is_target[chunk]])


def _finder(vectors: Array, members: Array) -> Exact | Quantised:
    if not worth_faiss(len(members)):
        return Exact(vectors.shape[1])
    lists = math.isqrt(len(members)) // 2
    return Quantised.trained(vectors[members[:: max(len(members) // (40 * lists), 1)]], lists)
