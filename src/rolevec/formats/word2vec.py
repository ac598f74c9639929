"""One vector for each word, as word2vec, GloVe, fastText and DISSECT's `dm` write them."""

import codecs
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, takewhile
from typing import BinaryIO

import numpy as np

from rolevec.arrays import Array
from rolevec.errors import InputError, RolevecWarning, StrPath
from rolevec.formats.text import fields
from rolevec.spaces.matrices import as_float
from rolevec.spaces.space import Space

MAX_WORDS = 100_000_000
MAX_DIM = 1_000_000
MAX_WORD = 10_000  # bytes, in a binary file
_BATCH = 1 << 20  # characters
_HEADER = re.compile(r"[ \t]*(\d{1,30})[ \t]+(\d{1,30})\s*", re.ASCII)
_NUMBER = re.compile(r"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)", re.ASCII | re.I)
_UNDECODED = re.compile("[\udc80-\udcff]")
_PIECE = re.compile(rb"[^\0- \x7f]* ")  # of a word in a binary file, up to a space
Line = tuple[int, str]


def is_binary(start: bytes, suffix: str) -> bool:
    """Whether a file that starts so has a header, and then records that are not lines of text."""
    header, _, rest = start.decode(errors="surrogateescape").partition("\n")
    if not _HEADER.fullmatch(header):
        return False
    # By chance, the bytes of a vector may end a line on a digit, but not most lines.
    rows = [fields(line) for line in re.split("[\r\n]", rest, maxsplit=100)[:100] if line.strip()]
    if 2 * sum(len(row) > 1 and bool(_NUMBER.fullmatch(row[-1])) for row in rows) > len(rows):
        return False
    return suffix == ".bin" or bool(re.search("[\0-\x08\x0e-\x1f\udc80-\udcff]", rest[:1000]))


def read_text(lines: Iterable[Line], path: StrPath, dtype: type, *, header: bool = True) -> Space:
    """Read lines of a word and its values. With `header`, the first may give their numbers."""
    lines = (line for line in lines if line[1].strip(" \t"))
    first = next(lines, None)
    if first is None:
        raise InputError("The file is empty. Check that it is the right one.", path, 1)
    if header and (sizes := _HEADER.fullmatch(first[1])):
        rows = _Rows(path, int(sizes[2]), dtype, int(sizes[1]), first[0])
    else:
        dim = len(list(takewhile(_NUMBER.fullmatch, reversed(fields(first[1])[1:]))))
        if not dim:
            message = "Expected a word and then its numbers, with spaces or tabs between them."
            raise InputError(f"{message} Is this a file of vectors?", path, first[0])
        rows, lines = _Rows(path, dim, dtype, None, first[0]), chain([first], lines)
    for batch in _batches(lines):
        parsed = _parse_batch(batch, rows.dim, dtype)
        if parsed is None:
            words, values = zip(*(_parse_line(line, rows, path) for line in batch), strict=True)
            parsed = list(words), np.array(values)
        rows.add(*parsed)
    return rows.space()


def read_binary(file: io.BufferedReader, path: StrPath, encoding: str) -> Space:
    """Read records of a word, a space and float32 values, with or without a line end."""
    count, dim = map(int, file.readline().split())
    rows = _Rows(path, dim, np.float32, count, 1)
    size, data, start = 4 * dim, b"", 0
    while True:
        block = file.read(1 << 20)
        data, start = data[start:] + block, 0
        words, values = list[str](), list[bytes]()
        # A record is read once the word after it can be seen too.
        stop = len(data) - (size + 2 * MAX_WORD if block else 0)
        stop = min(stop, len(data.rstrip(b" \r\n")))
        while start < stop:
            gap = _end_of_word(data, start, size, encoding)
            if gap is None:
                record = f"Record {rows.seen + len(words) + 1:,} is not a word with {dim} values"
                message = f"The file is damaged or cut short. {record}. Download it again."
                raise InputError(message, path, 1)
            words.append(data[start:gap].lstrip(b"\n").decode(encoding, "surrogateescape"))
            start = gap + 1 + size
            values.append(data[gap + 1 : start])
        vectors = np.frombuffer(b"".join(values), "<f4").reshape(-1, dim)
        for row in np.flatnonzero(~np.isfinite(vectors).all(axis=1))[:1]:
            raise _not_finite(words[row], path, rows.seen + int(row) + 2)
        rows.add(words, vectors)
        if not block:
            return rows.space()


def _end_of_word(data: bytes, start: int, size: int, encoding: str) -> int | None:
    """The place of the space before a record's values. None if the record is not sound.

    The word may hold spaces itself, and the values' first bytes may look like more of it.
    """
    last = min(start + MAX_WORD, len(data) - size)
    gaps = [data.find(b" ", start, max(last, 0))]
    if gaps[0] < 0:
        return None
    while (more := _PIECE.match(data, gaps[-1] + 1, last)) and _is_text(more[0], encoding):
        gaps.append(more.end() - 1)
    if len(gaps) == 1:
        return gaps[0]
    # At a wrong place, letters become absurd numbers, and the next word starts with stray bytes.
    before_words = [gap for gap in gaps if _starts_word(data, gap + 1 + size, encoding)]
    sound = [gap for gap in before_words or gaps if _are_usual(data[gap + 1 : gap + 1 + size])]
    return next(iter(sound or before_words), None)


def _is_text(data: bytes, encoding: str) -> bool:
    return not _UNDECODED.search(data.decode(encoding, "surrogateescape"))


def _starts_word(data: bytes, start: int, encoding: str) -> bool:
    """Whether a word follows here, or the end of the file."""
    rest = data[start : start + MAX_WORD].removeprefix(b"\n")
    word = _PIECE.match(rest)
    return _is_text(word[0], encoding) if word else not rest.strip()


def _are_usual(data: bytes) -> bool:
    sizes = np.abs(np.frombuffer(data, "<f4"))
    with np.errstate(invalid="ignore"):
        return bool(((sizes == 0) | ((sizes > 1e-12) & (sizes < 1e6))).all())


def write_text(space: Space, file: BinaryIO, *, header: bool, separator: str) -> None:
    """Each value has the fewest digits that read back to exactly the same number."""
    if header:
        file.write(f"{len(space)} {space.dim}\n".encode())
    for word in space:
        line = separator.join([word, *as_float(space[word]).astype(str)])
        file.write(f"{line}\n".encode())


def write_binary(space: Space, file: BinaryIO) -> None:
    """Write word2vec's own layout, with a line end after each record."""
    file.write(f"{len(space)} {space.dim}\n".encode())
    for word in space:
        file.write(word.encode() + b" " + space[word].astype("<f4").tobytes() + b"\n")


class _Rows:
    """Vectors as they arrive. Memory grows with what is read, never with what a header claims."""

    def __init__(self, path: StrPath, dim: int, dtype: type, claimed: int | None, line: int):
        if not 0 < dim <= MAX_DIM or (claimed or 0) > MAX_WORDS:
            size = f"{dim:,} dimensions" + (f" and {claimed:,} words" if claimed else "")
            limits = f"1 to {MAX_DIM:,} dimensions, and {MAX_WORDS:,} words"
            raise InputError(f"It has {size}, but the limits are {limits}. Check it.", path, line)
        self.path, self.dim, self.dtype, self.claimed, self.line = path, dim, dtype, claimed, line
        self.seen = 0
        self.words: dict[str, None] = {}
        self.repeated: list[str] = []
        self.values = bytearray()  # It grows in place, where joining arrays would need double.

    def add(self, words: list[str], vectors: Array) -> None:
        self.seen += len(words)
        if self.claimed is not None and self.seen > self.claimed:
            raise self._miscounted("more")
        new = []
        for place, word in enumerate(words):
            if word in self.words:
                self.repeated.append(word)
            else:
                self.words[word] = None
                new.append(place)
        self.values += vectors[new].astype(self.dtype, copy=False).tobytes()

    def space(self) -> Space:
        if self.claimed not in (None, self.seen):
            raise self._miscounted(f"{self.seen:,}")
        if self.repeated:
            self._warn(self.repeated, "repeated an earlier word, whose first vector was kept")
        words = list(self.words)
        damaged = [place for place, word in enumerate(words) if _UNDECODED.search(word)]
        for place in damaged:
            words[place] = self._repaired(words[place])
        if damaged:
            fault = "had a word with bad bytes. If the file is not UTF-8, give its encoding"
            self._warn([words[place] for place in damaged], fault)
        self.words.clear()
        return Space(words, np.frombuffer(self.values, self.dtype).reshape(-1, self.dim))

    def _repaired(self, word: str) -> str:
        """word2vec cuts long words in mid-character. Drop that piece, unless the name is taken."""
        decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")
        name = decoder.decode(word.encode(errors="surrogateescape"))
        while name in self.words or not name:
            name += "\ufffd"
        self.words[name] = None
        return name

    def _miscounted(self, found: str) -> InputError:
        return InputError(
            f"The header promises {self.claimed:,} words, but the file has {found}. "
            "Download it again, or correct the header.",
            self.path,
            self.line,
        )

    def _warn(self, words: list[str], fault: str) -> None:
        message = f"{self.path}: {len(words):,} of the rows, such as {words[0]!r}, {fault}."
        warnings.warn(message, RolevecWarning, stacklevel=2)


def _batches(lines: Iterable[Line]) -> Iterator[list[Line]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        size += len(line[1])
        if size > _BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _parse_batch(batch: list[Line], dim: int, dtype: type) -> tuple[list[str], Array] | None:
    """Parse ordinary lines in one call. None if any is odd, and needs `_parse_line`."""
    separator = "\t" if "\t" in batch[0][1].rstrip() else " "
    words, _, rests = zip(*(text.partition(separator) for _, text in batch), strict=True)
    if not all(words) or re.search("[ \t]", "".join(words)) or not rests[0].strip():
        return None
    try:
        values: Array = np.loadtxt(rests, dtype, comments=None, ndmin=2)
    except ValueError:
        return None
    sound = values.shape == (len(batch), dim) and np.isfinite(values).all()
    return (list(words), values) if sound else None


def _parse_line(line: Line, rows: _Rows, path: StrPath) -> tuple[str, Array]:
    """The last fields are the values. The rest is the word, which may be or hold spaces."""
    number, text = line
    parts = fields(text)
    head, tail = parts[: -rows.dim], parts[-rows.dim :]
    has_word = head or text.startswith((" ", "\t"))
    # "route 66" is a word if its values have decimals. "dog 0.5" is a row with one too many.
    surplus = len(head) > 1 and _NUMBER.fullmatch(head[-1])
    if surplus and head[-1].isdecimal() and any("." in value for value in tail):
        surplus = False
    if len(tail) < rows.dim or not has_word or surplus:
        message = f"This row has {len(parts) - 1} values, but the file's rows have {rows.dim}."
        raise InputError(f"{message} Correct it or remove it.", path, number)
    for value in tail:
        if not _NUMBER.fullmatch(value):
            message = f"Expected a word and {rows.dim} numbers, but {value[:30]!r} is no number."
            raise InputError(f"{message} Correct the row or remove it.", path, number)
    word = " ".join(head) or text[: text.index(tail[0]) - 1]
    with np.errstate(over="ignore"):
        values: Array = np.array(tail, np.float64).astype(rows.dtype)
    if not np.isfinite(values).all():
        raise _not_finite(word, path, number)
    return word, values


def _not_finite(word: str, path: StrPath, line: int) -> InputError:
    message = f"The vector of {word[:30]!r} holds NaN or infinity. Correct it or remove it."
    return InputError(message, path, line)
