"""The rows that every layout of table gives, and what a survey of them keeps."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

T = TypeVar("T")
SAMPLE = 500  # The rows that decide the layout.


class Row(NamedTuple):
    """One row of a table, with what is needed to copy it faithfully."""

    line: int  # Where it starts, counted from 1. In Parquet, the row's number.
    cells: list[str]
    source: str = ""  # As it stands in a file of text, with its line end.
    values: Sequence[Any] | None = None  # The cells with their types, where the format has any
    formats: Sequence[str] | None = None  # A workbook's number formats


@dataclass(frozen=True)
class Reread(Generic[T]):
    """Rows that are read from their file again each time that they are wanted."""

    read: Callable[[], Iterator[T]]

    def __iter__(self) -> Iterator[T]:
        return self.read()


@dataclass(frozen=True)
class Content:
    """What the reader of one layout finds in a file. Rows have equal width, and none is empty."""

    layout: str  # "lines", "separated", "jsonl", "json", "xlsx", "parquet" or "parsed"
    header: list[str] | None
    records: Iterable[Row] = field(repr=False)  # It can be gone through any number of times.
    sample: list[Row] = field(repr=False)  # From all over the table, beginning with its first row
    size: int | None = None  # The number of rows, if they have been counted
    separator: str | None = None
    dialect: str | None = field(default=None, kw_only=True)  # "conllu", "auto" or "xml"
    above: list[Row] = field(default_factory=list, repr=False)  # Any title, and the header


def survey(rows: Iterable[Row]) -> tuple[list[Row], int]:
    """Evenly spaced rows, fewer than twice `SAMPLE`, and the number of them all."""
    sample, stride, size = [], 1, 0
    for size, row in enumerate(rows, 1):
        if (size - 1) % stride == 0:
            sample.append(row)
            if len(sample) == 2 * SAMPLE:
                sample, stride = sample[::2], 2 * stride
    return sample, size


def plain_rows(lines: Iterable[str]) -> Iterator[Row]:
    """A row of one cell for each line that is not blank."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield Row(number, [line.rstrip("\r\n")], line)


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest number of cells among the first rows that have several."""
    widths = Counter(len(row.cells) for row in rows[:SAMPLE] if len(row.cells) > 1)
    return widths.most_common(1)[0][0] if widths else 1


def as_cell(value: Any) -> str:
    """A value from JSON or Parquet as text. What is missing is empty.

    >>> as_cell(None), as_cell(True), as_cell(["é", 1.5])
    ('', 'true', '["é", 1.5]')
    """
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return str(value).encode(errors="replace").decode()  # JSON can spell half a surrogate pair.
