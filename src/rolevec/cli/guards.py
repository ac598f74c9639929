"""What holds for every command that writes: inputs survive, and a failed write is reported."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from itertools import combinations
from pathlib import Path
from typing import Any

from rolevec.errors import InputError
from rolevec.formats.targets import check_suffix, is_same_file

OUTPUTS = ("out", "report", "html", "plot")  # Every other path that a command takes is an input.
_STORED = ("*.safetensors", "*.onnx", "index.sqlite*", "model.json", "language.toml")


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """The command, which first refuses an output that is an input, or is another output."""

    @wraps(command)
    def checked(**options: Any) -> None:
        outputs = {name: Path(options[name]) for name in OUTPUTS if _is_file(options.get(name))}
        check_suffix(outputs.get("html"), (".html", ".htm"), "A page")
        for name, path in _inputs(options):
            if _is_standard_output(path):
                raise InputError("Standard output goes to this input. Send it elsewhere.", path)
            for option, output in outputs.items():
                # It writes all that its table holds, and the writer refuses where it would not.
                extends = (command.__name__, name, option) == ("score", "file", "out")
                if not extends and _would_replace(output, path):
                    message = f"--{option} would replace an input. Choose another name."
                    raise InputError(message, output)
        for (first, a), (second, b) in combinations(outputs.items(), 2):
            if is_same_file(a, b):
                raise InputError(f"--{first} and --{second} name one file. Give each its own.", a)
        command(**options)

    return checked


def check_writable(*outputs: Path | None) -> None:
    """Refuse, before long work, a file that could not be written after it."""
    for path in outputs:
        if path and (path.is_dir() or not path.resolve().parent.is_dir()):
            raise InputError("Give the name of a file, in a folder that exists.", path)


@contextmanager
def whole_output() -> Iterator[None]:
    """Let a failure to write standard output, as on a full disk, raise an OSError in the block."""
    given = sys.stdout
    if isinstance(getattr(given, "buffer", None), io.FileIO):
        # Python was asked for no buffer, and without one it drops the rest of a short write.
        raw = io.FileIO(given.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(
            io.BufferedWriter(raw), given.encoding, given.errors, "\n", line_buffering=True
        )
    try:
        yield
    finally:
        try:
            sys.stdout.flush()
        except OSError as error:
            # Python would try again as it exits, and print a second error.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):
                raise OSError(error.errno, error.strerror, "standard output") from error
        finally:
            sys.stdout = given


def _is_file(value: Any) -> bool:
    return isinstance(value, Path) and str(value) != "-"


def _inputs(options: dict[str, Any]) -> Iterator[tuple[str, Path]]:
    for name, given in options.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            if name not in OUTPUTS and (isinstance(value, Path) or value == "-"):
                yield name, Path(value)


def _would_replace(output: Path, given: Path) -> bool:
    """A model, an index or a folder of spaces is read through the files in it."""
    if not given.is_dir():
        return (given.exists() or str(given) == "-") and is_same_file(output, given)
    inside = output.exists() and output.resolve().is_relative_to(given.resolve())
    return inside and any(output.resolve().match(pattern) for pattern in _STORED)


def _is_standard_output(path: Path) -> bool:
    """With `>>`, a command that streams would read its own output without end."""
    with suppress(OSError):
        return path.is_file() and os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    return False
