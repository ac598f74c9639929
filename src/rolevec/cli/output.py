"""Where results, notes and progress go."""

import json
import math
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO, TypeVar

from rolevec.atomic import replacing

T = TypeVar("T")


def note(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def destination(out: Path | None) -> Iterator[TextIO]:
    """Standard output, or a UTF-8 file that appears only when it is whole."""
    if out is None or str(out) == "-":
        yield sys.stdout
    else:
        with replacing(out) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            yield file


def to_json(value: Any) -> str:
    """One line of strict JSON, with null for NaN."""
    return json.dumps(_without_nan(value), ensure_ascii=False, allow_nan=False)


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def progress(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Pass items through, with a bar on standard error if that is a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        yield from bar.track(items, total, description=description)
