"""Show on standard error how far a job is."""

import sys
import time
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import TypeVar

T = TypeVar("T")
INTERVAL = 10  # The fewest seconds between two lines of one job, but for its last


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def progress(
    items: Iterable[T], description: str, total: int | None = None, *, logged: bool = False
) -> Iterator[T]:
    """Pass `items` through, with a bar if standard error is a terminal.

    A `logged` job is a long one. Its bar stays when it ends, and without a terminal it gives lines.
    """
    if sys.stderr.isatty():
        return _with_bar(items, description, total, stays=logged)
    return _with_lines(items, description, total) if logged else iter(items)


def _with_bar(items: Iterable[T], description: str, total: int | None, stays: bool) -> Iterator[T]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    clock = TimeRemainingColumn(elapsed_when_finished=True)
    columns = f"{description:16}", BarColumn(), MofNCompleteColumn(), clock
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=not stays, redirect_stdout=False) as bar:
        yield from bar.track(items, total)


def _with_lines(items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    start = said = time.monotonic()
    say(f"{description}: 0/{total}")
    for done, item in enumerate(items, 1):
        now = time.monotonic()
        if done == total or now - said >= INTERVAL:
            say(f"{description}: {done}/{total} in {timedelta(seconds=round(now - start))}")
            said = now
        yield item
