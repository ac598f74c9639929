"""Open users' files, compressed or not, as bytes or as lines of text."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from rolevec.atomic import replacing
from rolevec.errors import InputError, StrPath

MAX_LINE = 10_000_000  # characters
COMPRESSIONS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
_SIGNATURES = {
    ".gz": rb"\x1f\x8b\x08",
    ".bz2": rb"BZh[1-9](1AY&SY|\x17rE8P)",
    ".xz": rb"\xfd7zXZ\0",
}
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # It begins with UTF-16's, so it comes first.
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Bad bytes decode to NUL, which no text holds, so that the error can name their line.
codecs.register_error("rolevec.mark", lambda error: ("\0", getattr(error, "end", 0)))


@contextmanager
def open_bytes(path: StrPath) -> Iterator[io.BufferedReader]:
    """Open a file, or standard input for `-`. gzip, bzip2 and xz are known by their first bytes."""
    with ExitStack() as stack:
        source = sys.stdin.buffer if os.fspath(path) == "-" else stack.enter_context(_open(path))
        file: Any = io.BufferedReader(_Source(source, path), 1 << 16)
        for suffix, signature in _SIGNATURES.items():
            if re.match(signature, file.peek()):
                unpacked = stack.enter_context(COMPRESSIONS[suffix].open(file))
                file = io.BufferedReader(_Source(unpacked, path), 1 << 16)
                break
        yield file


@contextmanager
def writing_bytes(path: StrPath) -> Iterator[BinaryIO]:
    """Write a file whole or not at all, compressed if its suffix says so."""
    with replacing(path) as draft, draft.open("wb") as file:
        suffix = Path(path).suffix.lower()
        if (
            suffix == ".gz"
        ):  # With no name and no time in it, the same content gives the same bytes.
            packed: Any = gzip.GzipFile("", "wb", 6, file, mtime=0)
        else:
            packed = COMPRESSIONS[suffix].open(file, "wb") if suffix in COMPRESSIONS else file
        with packed:
            yield packed


def read_lines(path: StrPath, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Each line without its end (LF, CRLF or CR), and its number from 1.

    The text is UTF-8, unless `encoding` or a byte order mark says otherwise.
    """
    with open_bytes(path) as file:
        encoding = stream_encoding(file, encoding)
        for number, line in decode_lines(file, path, encoding, "rolevec.mark"):
            if "\0" in line:
                raise not_text(encoding, path, number)
            yield number, line


def decode_lines(
    file: io.BufferedReader, path: StrPath, encoding: str, errors: str
) -> Iterator[tuple[int, str]]:
    """`read_lines` for an open file, with the caller's way to treat bad bytes."""
    text, number = io.TextIOWrapper(file, encoding, errors), 0
    try:
        while line := text.readline(MAX_LINE + 1):
            number += 1
            line = line.removesuffix("\n")
            if len(line) > MAX_LINE:
                raise too_long(path, number)
            yield number, line.lstrip("\ufeff")  # Joined files have a mark at each joint.
    except UnicodeError as error:
        raise not_text(encoding, path, number + 1) from error


def fields(line: str) -> list[str]:
    """What stands between spaces and tabs. Other white space, such as U+00A0, is part of a word."""
    return list(filter(None, line.replace("\t", " ").split(" ")))


def stream_encoding(file: io.BufferedReader, encoding: str | None) -> str:
    if encoding is not None:
        return check_encoding(encoding)
    return next((name for mark, name in _MARKS.items() if file.peek().startswith(mark)), "utf-8")


def check_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError) as error:
        message = f"There is no encoding {encoding!r}. Try utf-8, utf-16 or cp1252."
        raise InputError(message) from error
    return encoding


def plain_name(path: StrPath) -> Path:
    """The path without a suffix that stands for compression.

    >>> plain_name("core.sm.gz").name
    'core.sm'
    """
    name = Path(path)
    return name.with_suffix("") if name.suffix.lower() in COMPRESSIONS else name


def not_text(encoding: str, path: StrPath, line: int) -> InputError:
    cause = f"The line has bytes that are not {encoding} text, or a NUL."
    return InputError(
        f"{cause} Save it as UTF-8, or name its encoding with --encoding.", path, line
    )


def too_long(path: StrPath, line: int) -> InputError:
    message = f"The line is longer than {MAX_LINE:,} characters. Split it into shorter lines."
    return InputError(message, path, line)


def _open(path: StrPath) -> io.FileIO:
    if Path(path).is_dir():
        raise InputError("This is a folder. Give the name of a file.", path)
    try:
        return io.FileIO(path)
    except FileNotFoundError as error:
        raise InputError("There is no such file. Check the path.", path) from error
    except OSError as error:
        raise InputError(f"It cannot be opened: {error.strerror}.", path) from error


class _Source(io.RawIOBase):
    """A stream whose failures are InputErrors, and which is not closed with its reader."""

    def __init__(self, stream: Any, path: StrPath) -> None:
        self._stream, self._path = stream, path

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return int(self._stream.readinto(buffer))
        except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            message = f"It is damaged or cut short ({error}). Copy or download it again."
            raise InputError(message, self._path) from error
