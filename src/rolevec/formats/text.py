"""Open users' files, compressed or not, as bytes or as lines of text."""

import bz2
import codecs
import gzip
import io
import lzma
import math
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from rolevec.atomic import replacing
from rolevec.errors import InputError, StrPath

MAX_LINE = 10_000_000  # characters
COMPRESSIONS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
_SIGNATURES = {
    ".gz": rb"\x1f\x8b\x08",
    ".bz2": rb"BZh[1-9](1AY&SY|\x17rE8P)",
    ".xz": rb"\xfd7zXZ\0",
}
# Bad bytes decode to NUL, which no text holds, so that the error can name their line.
_MARK = "rolevec.mark"
codecs.register_error(_MARK, lambda error: ("\0", getattr(error, "end", 0)))


@contextmanager
def open_bytes(path: StrPath) -> Iterator[io.BufferedReader]:
    """Open a file, or standard input for `-`, and unpack it if it is compressed."""
    with open_raw(path) as raw, unpacked(raw, path) as file:
        yield file


def open_raw(path: StrPath) -> AbstractContextManager[Any]:
    """Open a file as it is stored. Standard input, for `-`, is left open afterwards."""
    if os.fspath(path) == "-":
        return nullcontext(sys.stdin.buffer)
    if Path(path).is_dir():
        raise InputError("This is a folder. Give the name of a file.", path)
    try:
        return io.FileIO(path)
    except FileNotFoundError as error:
        raise InputError("There is no such file. Check the path.", path) from error
    except OSError as error:
        raise InputError(f"It cannot be opened: {error.strerror}.", path) from error


@contextmanager
def unpacked(raw: Any, path: StrPath, most: float = math.inf) -> Iterator[io.BufferedReader]:
    """The content of a stream, up to `most` bytes. gzip, bzip2 and xz are known by their start."""
    file: Any = io.BufferedReader(_Checked(raw, path, most), 1 << 16)
    for suffix, signature in _SIGNATURES.items():
        if re.match(signature, file.peek()):
            with COMPRESSIONS[suffix].open(file) as content:
                yield io.BufferedReader(_Checked(content, path, most), 1 << 16)
            return
    yield file


@contextmanager
def writing_bytes(path: StrPath | None) -> Iterator[BinaryIO]:
    """Write a file whole or not at all, compressed if its suffix says so.

    None and `-` are standard output.
    """
    if path is None or os.fspath(path) == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.flush()
        return
    with replacing(path) as draft, draft.open("wb") as file:
        suffix = Path(path).suffix.lower()
        if suffix == ".gz":
            # With no name and no time in it, the same content gives the same bytes.
            packed: Any = gzip.GzipFile("", "wb", 6, file, mtime=0)
        else:
            packed = COMPRESSIONS[suffix].open(file, "wb") if suffix in COMPRESSIONS else file
        with packed:
            yield packed


@contextmanager
def writing_text(path: StrPath | None) -> Iterator[TextIO]:
    """`writing_bytes` for text, which is written as UTF-8 with its line ends as they are."""
    if path is None or os.fspath(path) == "-":
        yield sys.stdout
        sys.stdout.flush()
        return
    with writing_bytes(path) as file, io.TextIOWrapper(file, "utf-8", newline="") as text:
        yield text


def read_lines(path: StrPath, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Each line without its end (LF, CRLF or CR), and its number from 1.

    The text is UTF-8, unless `encoding` or a byte order mark says otherwise.
    """
    with open_bytes(path) as file:
        yield from numbered(decode_lines(file, path, stream_encoding(file, encoding)))


def decode_lines(
    file: io.BufferedReader, path: StrPath, encoding: str, errors: str = _MARK
) -> Iterator[str]:
    """The lines of an open file, with their ends. Bad bytes are refused, or go to `errors`."""
    text, number = io.TextIOWrapper(file, encoding, errors, newline=""), 0
    try:
        while line := text.readline(MAX_LINE + 2):
            number += 1
            if len(line) > MAX_LINE and len(line.rstrip("\r\n")) > MAX_LINE:
                message = f"The line is longer than {MAX_LINE:,} characters. Split it."
                raise InputError(message, path, number)
            if errors == _MARK and "\0" in line:
                raise _not_text(encoding, path, number)
            yield line.lstrip("\ufeff")  # Joined files have a mark at each joint.
    except UnicodeError as error:
        raise _not_text(encoding, path, number + 1) from error


def numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each line without its end, and its number from 1."""
    return enumerate((line.rstrip("\r\n") for line in lines), 1)


def fields(line: str) -> list[str]:
    """What stands between spaces and tabs. Other white space, such as U+00A0, is part of a word."""
    return list(filter(None, line.replace("\t", " ").split(" ")))


def stream_encoding(file: io.BufferedReader, encoding: str | None) -> str:
    """The encoding that was named, or else that of the byte order mark, or else UTF-8."""
    from bs4.dammit import EncodingDetector

    if encoding is not None:
        return check_encoding(encoding)
    return EncodingDetector.strip_byte_order_mark(file.peek())[1] or "utf-8"


def check_encoding(encoding: str) -> str:
    """The name as it was given, if Python knows a text encoding by it."""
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


def suffix_of(path: StrPath | None) -> str:
    """The suffix that names a file's format, in lower case.

    >>> suffix_of("Pairs.CSV.gz"), suffix_of(None)
    ('.csv', '')
    """
    return plain_name(path).suffix.lower() if path else ""


def _not_text(encoding: str, path: StrPath, line: int) -> InputError:
    cause = f"The line has bytes that are not {encoding} text, or a NUL."
    return InputError(
        f"{cause} Save it as UTF-8, or name its encoding with --encoding.", path, line
    )


class _Checked(io.RawIOBase):
    """A stream whose failures are InputErrors, and which is not closed with its reader."""

    def __init__(self, stream: Any, path: StrPath, most: float) -> None:
        self._stream, self._path, self._most = stream, path, most
        self._read = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = int(self._stream.readinto(buffer))
        except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            message = f"It is damaged or cut short ({error}). Copy or download it again."
            raise InputError(message, self._path) from error
        self._read += size
        if self._read > self._most:
            message = f"It must fit in memory, and so may have {self._most // 10**6} MB. Split it."
            raise InputError(message, self._path)
        return size
