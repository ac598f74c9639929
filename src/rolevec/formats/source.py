"""A user's file that can be read more than once, and the one way from its bytes to its text."""

import codecs
import io
import math
import os
import shutil
import tempfile
import warnings
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from rolevec.errors import InputError, RolevecWarning, StrPath
from rolevec.formats.text import MAX_LINE, check_encoding, decode_lines, open_raw, unpacked

MAX_BYTES = 500_000_000  # of a file that is held in memory
MAX_LINES = 10_000_000
_BLOCK = 1 << 16


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """The whole text of a file, or of standard input for `-`, with its line ends as written."""
    return "".join(Source(path, encoding).lines())


class Source:
    """A file or a pipe. Each reading starts at its beginning, and several can be under way.

    A file that is `streamed` has no limit of size. If it is `endless` too, it may be a pipe that
    never closes, so its first block alone tells its encoding.
    """

    def __init__(
        self, path: StrPath, encoding: str | None, *, streamed: bool = False, endless: bool = False
    ) -> None:
        self.path = os.fspath(path)
        self.is_pipe = self.path in ("-", "/dev/stdin") or not Path(path).is_file()
        self.streamed = streamed
        self._named = encoding and check_encoding(encoding)
        self._endless = endless and self.is_pipe
        self._pipe = _Pipe(path) if self.is_pipe else None

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """The unpacked bytes."""
        most = math.inf if self.streamed else MAX_BYTES
        opened = _Replay(self._pipe) if self._pipe else open_raw(self.path)
        with opened as raw, unpacked(raw, self.path, most) as file:
            yield file

    @contextmanager
    def open_seekable(self) -> Iterator[BinaryIO]:
        """The unpacked bytes, for a format that keeps its table of contents at its end."""
        if not self.is_pipe:
            with Path(self.path).open("rb") as file:
                if file.read(len(self.start)) == self.start:  # It is not compressed.
                    yield file
                    return
        with self.open() as content, tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(content, copy)
            yield copy

    @cached_property
    def start(self) -> bytes:
        """The first few bytes, by which formats are known."""
        with self.open() as file:
            return file.read(8)

    @cached_property
    def encoding(self) -> str:
        """A codec that leaves the byte order mark in the text, so that bytes can be given back."""
        name = codecs.lookup(self._named or self._guessed_encoding()).name.removesuffix("-sig")
        if name in ("utf-16", "utf-32"):
            big_endian = self.start.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
            return name + ("-be" if big_endian else "-le")
        return name

    @property
    def mark(self) -> bytes:
        """The byte order mark, if the file has one."""
        mark = "\ufeff".encode(self.encoding, "ignore")
        return mark if self.start.startswith(mark) else b""

    def lines(self) -> Iterator[str]:
        """The lines, with their ends. Only CR and LF end one."""
        with self.open() as file:
            for number, line in enumerate(decode_lines(file, self.path, self.encoding), 1):
                if number > MAX_LINES and not self.streamed:
                    cause = f"It must fit in memory, and so may have {MAX_LINES:,} lines."
                    raise InputError(f"{cause} Split it.", self.path)
                yield line

    def _guessed_encoding(self) -> str:
        from bs4.dammit import UnicodeDammit

        guess = UnicodeDammit(self._telling_block(), user_encodings=["utf-8", "windows-1252"])
        name = guess.detector.sniffed_encoding or guess.original_encoding
        if name == "windows-1252":
            message = f"{self.path} was read as cp1252. If its letters look wrong, give --encoding."
            warnings.warn(message, RolevecWarning, stacklevel=2)
            return name
        # Any further guess would be a wild one. As UTF-8, the line with the bad bytes is named.
        return guess.detector.sniffed_encoding or "utf-8"

    def _telling_block(self) -> bytes:
        """The first block of whole lines that is not ASCII, which all the encodings read alike."""
        with self.open() as file:
            while block := file.read(_BLOCK) + file.readline(MAX_LINE):
                if not block.isascii():
                    return block
                if self._endless or (len(block) > MAX_LINE and b"\r" not in block):
                    break
        return b"\n"


class _Pipe:
    """A pipe, with a temporary copy of what has come through it."""

    def __init__(self, path: StrPath) -> None:
        with ExitStack() as stack:
            self._stream = stack.enter_context(open_raw(path))
            self._copy = stack.enter_context(tempfile.SpooledTemporaryFile(1 << 20))
            weakref.finalize(self, stack.pop_all().close)
        self._size, self._ended = 0, False

    def read(self, position: int, size: int) -> bytes:
        self._copy.seek(position)
        if position < self._size or self._ended:
            return self._copy.read(size)
        # After a full first block, which shows the format, take whatever has arrived.
        is_prompt = position > 0 and hasattr(self._stream, "read1")
        block: bytes = self._stream.read1(size) if is_prompt else self._stream.read(size)
        self._size += self._copy.write(block)
        self._ended = not block  # A terminal would wait for a second end of input.
        return block


class _Replay(io.RawIOBase):
    """One reading of a pipe from its beginning."""

    def __init__(self, pipe: _Pipe) -> None:
        self._pipe, self._position = pipe, 0

    def readinto(self, buffer: Any) -> int:
        block = self._pipe.read(self._position, len(buffer))
        buffer[: len(block)] = block
        self._position += len(block)
        return len(block)
