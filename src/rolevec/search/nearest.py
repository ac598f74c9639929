"""Shortlists of the nearest vectors: exact with NumPy, or quick with FAISS. Callers rescore."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import Any, Self

import numpy as np

from rolevec.arrays import Array

LARGE = 20_000  # Fewer vectors are searched exactly in a few milliseconds.
SAMPLE = 4_000  # Enough to place 16 centroids for each pair of dimensions


def worth_faiss(count: int) -> bool:
    return count >= LARGE and find_spec("faiss") is not None


class Exact:
    """Vectors as they are, in an array with room to grow."""

    def __init__(self, dim: int) -> None:
        self._vectors, self._count = np.empty((0, dim), np.float32), 0

    def add(self, vectors: Array) -> None:
        end = self._count + len(vectors)
        if end > len(self._vectors):
            grown = np.empty((2 * end, vectors.shape[1]), np.float32)
            grown[: self._count] = self._vectors[: self._count]
            self._vectors = grown
        self._vectors[self._count : end] = vectors
        self._count = end

    def products(self, queries: Array) -> Array:
        """(queries, vectors)"""
        products: Array = queries @ self._vectors[: self._count].T
        return products

    def shortlists(self, queries: Array, k: int) -> Array:
        """For each query, the places of up to k vectors, best first."""
        products = self.products(queries)
        places = top(products, k)
        order = np.argsort(-np.take_along_axis(products, places, axis=1), axis=1)
        return np.take_along_axis(places, order, axis=1)


class Quantised:
    """Four bits for each pair of dimensions, which the processor scans many at a time.

    Without `lists` every code is scanned, so distant neighbours are found as surely as close ones.
    With them only the nearest clusters are, which is enough for near copies.
    """

    def __init__(self, index: Any) -> None:
        self._index = index

    @classmethod
    def trained(cls, sample: Array, lists: int = 0) -> Self:
        import faiss

        sample = _even(sample)
        dim = sample.shape[1]
        recipe = f"IVF{lists}," * bool(lists) + f"PQ{dim // 2}x4fs"
        index: Any = faiss.index_factory(dim, recipe, faiss.METRIC_INNER_PRODUCT)
        index.pq.cp.niter = 8
        if lists:
            index.cp.niter, index.nprobe = 8, 16
        _in_a_new_thread(index.train, sample)
        return cls(index)

    @classmethod
    def from_bytes(cls, data: Array) -> Self:
        import faiss

        return cls(faiss.deserialize_index(data))

    def to_bytes(self) -> Array:
        import faiss

        return np.asarray(faiss.serialize_index(self._index))

    def add(self, vectors: Array) -> None:
        _in_a_new_thread(self._index.add, _even(vectors))

    def shortlists(self, queries: Array, k: int) -> Array:
        """For each query, the places of up to k vectors, best first, and then -1."""
        count = min(k, self._index.ntotal) or 1
        _, places = _in_a_new_thread(self._index.search, _even(queries), count)
        return np.asarray(places)


def top(scores: Array, k: int) -> Array:
    """The columns of each row's k highest scores, in no order."""
    if k >= scores.shape[1]:
        return np.broadcast_to(np.arange(scores.shape[1]), scores.shape)
    return np.argpartition(scores, -k, axis=1)[:, -k:]


def _in_a_new_thread(function: Callable[..., Any], *arguments: Any) -> Any:
    """OpenMP keeps a team of threads for each caller, and after a fork waits for it for ever.

    A new caller gets a new team, whoever used FAISS before the fork.
    """
    import faiss

    team = faiss.omp_get_max_threads()
    with ThreadPoolExecutor(1, initializer=faiss.omp_set_num_threads, initargs=(team,)) as pool:
        return pool.submit(function, *arguments).result()


def _even(vectors: Array) -> Array:
    return np.pad(vectors, [(0, 0), (0, 1)]) if vectors.shape[1] % 2 else vectors
