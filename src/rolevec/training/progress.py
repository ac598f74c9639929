"""Show on standard error how far a stage is: as a bar on a terminal, or else as plain lines."""

import sys
import time
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

T = TypeVar("T")
INTERVAL = 10  # The fewest seconds between two lines of one stage, but for its last


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def tracked(results: Iterable[T], stage: str, total: int) -> Iterator[T]:
    if sys.stderr.isatty():
        columns = f"{stage:16}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
        with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
            yield from bar.track(results, total)
        return
    start = said = time.monotonic()
    say(f"{stage}: 0/{total}")
    for done, result in enumerate(results, 1):
        now = time.monotonic()
        if done == total or now - said >= INTERVAL:
            say(f"{stage}: {done}/{total} in {timedelta(seconds=round(now - start))}")
            said = now
        yield result
