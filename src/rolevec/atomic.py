"""Write a file or a folder whole, or not at all."""

import os
import shutil
import signal
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rolevec.errors import InputError, StrPath

_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a name to write to, with the suffix of `path`. On success it replaces `path`."""
    if Path(path).is_dir():
        raise InputError("This is a folder. Give the name of a file to write.", path)
    if Path(path).exists() and not Path(path).is_file():
        yield Path(path)  # A device or a pipe must be written to, not replaced.
        return
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise InputError("Its folder does not exist. Create it, or write elsewhere.", path)
    draft = _beside(target)
    with _unwinding_on_signals():
        try:
            yield draft
            _flush(draft)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        except OSError as error:
            if error.errno and error.filename in (None, str(draft)):
                error.filename = os.fspath(path)  # The user knows nothing of the draft.
            raise
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def replacing_folder(path: StrPath) -> Iterator[Path]:
    """Yield an empty folder to fill. On success it replaces `path`, with all that it held."""
    target = Path(path).resolve()
    draft, old = _beside(target), _beside(target)
    with _unwinding_on_signals():
        try:
            draft.mkdir(parents=True)
            yield draft
            for file in filter(Path.is_file, draft.rglob("*")):
                _flush(file)
            if target.exists():
                target.replace(old)
            draft.replace(target)
        finally:
            if old.exists() and not target.exists():
                old.replace(target)
            shutil.rmtree(draft, ignore_errors=True)
            shutil.rmtree(old, ignore_errors=True)


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """SIGTERM and SIGHUP end Python at once, which would leave the draft. Let them exit instead.

    A program that handles or ignores them itself is left alone.
    """
    is_main = threading.current_thread() is threading.main_thread()
    taken = [
        number for number in _SIGNALS if is_main and signal.getsignal(number) == signal.SIG_DFL
    ]
    for number in taken:
        signal.signal(number, _exit)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _exit(number: int, _: object) -> None:
    raise SystemExit(128 + number)  # The status that a shell reports for the signal


def _beside(target: Path) -> Path:
    return target.with_name(f".{uuid.uuid4().hex[:12]}.partial{target.suffix}")


def _flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
