"""Rows of arrays that were worked out for earlier batches, which share most of their words."""

import threading
from collections.abc import Callable, Hashable, Sequence
from itertools import repeat
from typing import Generic, TypeVar

import numpy as np

from rolevec.arrays import Array

K = TypeVar("K", bound=Hashable)
NUMBERS = 5_000_000  # in one cache. Memory is only taken as it fills, and a full one starts anew.
STEP = 500  # Rows that are worked out at a time, so that they stay in the processor's cache


class RowCache(Generic[K]):
    """Stands in for `compute`, which gives some arrays with one row for each of its keys.

    A call gives the cache's own tables, and the row of each key in them. A row is never written
    again, so the caller can go on reading while other threads use the cache.

    >>> lengths = RowCache(lambda words: [np.fromiter(map(len, words), int)], width=1)
    >>> [table], rows = lengths(["a", "bird", "a"])
    >>> rows.tolist(), table[rows].tolist()
    ([0, 1, 0], [1, 4, 1])
    """

    def __init__(self, compute: Callable[[Sequence[K]], Sequence[Array]], width: int) -> None:
        self._compute, self._capacity = compute, NUMBERS // max(width, 256)
        self._lock = threading.Lock()
        self._rows: dict[K, int] = {}
        self._tables: Sequence[Array] = []

    def __call__(self, keys: Sequence[K]) -> tuple[Sequence[Array], Array]:
        with self._lock:
            rows = np.fromiter(map(self._rows.get, keys, repeat(-1)), np.intp, len(keys))
            missing = np.flatnonzero(rows < 0).tolist()
            if not self._tables or len(self._rows) + len(missing) > self._capacity:
                missing = list(range(len(keys)))
                self._start(max(self._capacity, len(keys)))
            new = list(dict.fromkeys(keys[place] for place in missing))
            for start in range(0, len(new), STEP):
                self._add(new[start : start + STEP])
            rows[missing] = [self._rows[keys[place]] for place in missing]
            return self._tables, rows

    def _start(self, size: int) -> None:
        self._rows = {}
        self._tables = [np.empty((size, *a.shape[1:]), a.dtype) for a in self._compute([])]

    def _add(self, keys: list[K]) -> None:
        start, stop = len(self._rows), len(self._rows) + len(keys)
        for table, array in zip(self._tables, self._compute(keys), strict=True):
            table[start:stop] = array
        self._rows.update(zip(keys, range(start, stop), strict=True))
