"""Rows of arrays that were worked out for earlier batches, which share most of their words."""

import threading
from collections.abc import Callable, Hashable, Sequence
from itertools import filterfalse
from typing import Generic, TypeVar

import numpy as np

from rolevec.arrays import Array

K = TypeVar("K", bound=Hashable)
NUMBERS = 5_000_000  # in one cache. Memory is only taken as it fills, and a full one starts anew.


class RowCache(Generic[K]):
    """Stands in for `compute`, which gives some arrays with one row for each of its keys.

    >>> lengths = RowCache(lambda words: [np.array([len(word) for word in words])], width=1)
    >>> lengths(["a", "dog"]), lengths(["dog", "bird"])
    ([array([1, 3])], [array([3, 4])])
    """

    def __init__(self, compute: Callable[[Sequence[K]], Sequence[Array]], width: int) -> None:
        self._compute, self._capacity = compute, NUMBERS // max(width, 256)
        self._lock = threading.Lock()
        self._rows: dict[K, int] = {}
        self._tables: list[Array] = []

    def __call__(self, keys: Sequence[K]) -> Sequence[Array]:
        if not 0 < len(keys) <= self._capacity:
            return self._compute(keys)
        with self._lock:
            new = list(dict.fromkeys(filterfalse(self._rows.__contains__, keys)))
            if len(self._rows) + len(new) > self._capacity:
                self._rows, new = {}, list(dict.fromkeys(keys))
            if new:
                self._add(new)
            rows = np.fromiter(map(self._rows.__getitem__, keys), np.intp, len(keys))
            return [table.take(rows, axis=0) for table in self._tables]

    def _add(self, keys: list[K]) -> None:
        arrays = self._compute(keys)
        if not self._tables:
            self._tables = [np.empty((self._capacity, *a.shape[1:]), a.dtype) for a in arrays]
        start, stop = len(self._rows), len(self._rows) + len(keys)
        for table, array in zip(self._tables, arrays, strict=True):
            table[start:stop] = array
        self._rows.update(zip(keys, range(start, stop), strict=True))
