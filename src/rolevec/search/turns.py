"""State that threads take turns with, and that outlives a fork."""

import os
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class InTurns(Generic[T]):
    """Holds what `make` returns, which must be something that can be made again at any time."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._value, self._lock = make(), threading.Lock()
        _ALL.add(self)

    @contextmanager
    def turn(self) -> Iterator[T]:
        with self._lock:
            yield self._value

    def after_fork(self) -> None:
        """The thread whose turn it was does not exist here, and its work may be half done."""
        if self._lock.locked():
            self._value, self._lock = self._make(), threading.Lock()


_ALL: weakref.WeakSet[InTurns[Any]] = weakref.WeakSet()


def _after_fork() -> None:
    for each in _ALL:
        each.after_fork()


if hasattr(os, "register_at_fork"):  # Windows does not fork.
    os.register_at_fork(after_in_child=_after_fork)
