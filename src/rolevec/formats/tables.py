"""Read a table as people save it, in any layout, and copy rows of it unchanged.

`columns` finds what its columns hold, and `results` writes new tables.
"""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from rolevec.errors import InputError, StrPath
from rolevec.formats import json_rows, parquet, workbooks
from rolevec.formats.cells import number
from rolevec.formats.parsed import dialect_of, read_parsed
from rolevec.formats.records import SAMPLE, Content, Row
from rolevec.formats.separated import read_separated
from rolevec.formats.source import Source

ColumnChoice = str | Sequence[str | int] | None
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel file. Save it as .xlsx or CSV",
    b"ARROW1": "an Arrow or Feather file. Save it as Parquet",
    b"\x28\xb5\x2f\xfd": "compressed with zstd. Unpack it, or use gzip, bzip2 or xz",
    b"%PDF-": "a PDF file. Save its text first",
}


@dataclass(frozen=True, kw_only=True)
class Table(Content):
    """A file's rows. Going through `records` streams them, and `rows` holds them all."""

    source: Source = field(repr=False)
    chosen: tuple[int, ...] = ()  # The columns that the user asked for, from 0.

    @property
    def path(self) -> str:
        """The file's name, as it was given."""
        return self.source.path

    @cached_property
    def rows(self) -> list[Row]:
        """All the rows, in memory."""
        return list(self.records)

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.header or (self.sample[0].cells if self.sample else []))

    @property
    def names(self) -> list[str]:
        """The header, with `column1` and so on where it has no name."""
        given = self.header or [""] * self.width
        return [name or f"column{place}" for place, name in enumerate(given, 1)]

    def place(self, name: str, option: str = "--columns") -> int:
        """The place from 0 of the column with this name, or with this number from 1."""
        for same in (str, str.casefold):
            found = [place for place, given in enumerate(self.names) if same(given) == same(name)]
            if len(found) == 1:
                return found[0]
        if name.isdecimal() and 1 <= int(name) <= self.width:
            return int(name) - 1
        cause = "Several columns are named" if found else "There is no column"
        names = ", ".join(self.names[:20]) + ", or " if self.header else ""
        remedy = f"Give {option} from: {names}the numbers 1 to {self.width}."
        raise InputError(f"{cause} {name!r}. {remedy}", self.path)

    def texts(self, column: int) -> list[str]:
        """A column's cells, each as `cleaned` gives it."""
        return [cleaned(row.cells[column]) for row in self.rows]

    def numbers(self, column: int) -> list[float]:
        """A column's values, with NaN where one is missing. Yes and no are 1 and 0."""
        values = []
        for row in self.rows:
            value = number(row.cells[column], truth=True)
            if value is None:
                raise InputError(
                    f"{row.cells[column][:40]!r} in {self.names[column]!r} is not a number. "
                    "Correct it, leave it empty, or choose other columns with --columns.",
                    self.path,
                    row.line,
                )
            values.append(value)
        return values

    def copy(self, places: Iterable[int]) -> bytes:
        """The file with only these rows (from 0), in its own layout and encoding, uncompressed."""
        if self.layout == "parquet":
            return parquet.copy_rows(self.source, places)
        kept = [self.rows[place] for place in places]
        if self.layout == "xlsx":
            workbooks.copy_rows(self.source, self.above, kept, book := io.BytesIO())
            return book.getvalue()
        if self.layout == "json":
            text = json_rows.joined(kept)
        else:
            text = "".join([*self._opening(), *(row.source for row in kept)])
        return self.source.mark + text.encode(self.source.encoding)

    def _opening(self) -> Iterator[str]:
        """The lines above the first row of data."""
        if self.layout != "separated":
            return iter([])
        return islice(self.source.lines(), self.sample[0].line - 1 if self.sample else None)


def read_table(
    path: StrPath, *, columns: ColumnChoice = None, encoding: str | None = None, plain: bool = False
) -> Table:
    """Read separated values, JSON, an .xlsx workbook or Parquet into memory.

    `-` is standard input. `columns` are names, or numbers from 1; their places become `chosen`.
    With `plain`, a file that shows no sign of being a table holds one text on each line.
    """
    table = open_table(Source(path, encoding), columns, plain=plain)
    return replace(table, records=table.rows, size=len(table.rows))


def open_table(source: Source, columns: ColumnChoice = None, *, plain: bool = False) -> Table:
    """Like `read_table`, but the rows are only checked now, and are read when they are wanted."""
    given = columns.split(",") if isinstance(columns, str) else columns or []
    wanted = [str(name).strip() for name in given]
    table = Table(**vars(_content(source, wanted, plain)), source=source)
    if not table.sample or table.layout == "parsed":
        return table
    return replace(table, chosen=tuple(map(table.place, wanted)))


def cleaned(cell: str) -> str:
    """A cell without the spaces around it, and with LF for its line breaks."""
    return cell.strip().replace("\r\n", "\n")


def _content(source: Source, wanted: list[str], plain: bool) -> Content:
    if source.start.startswith(workbooks.SIGNATURE):
        return workbooks.read_workbook(source, wanted)
    if parquet.is_parquet(source):
        return parquet.read_parquet(source)
    for signature, what in _OTHER_FORMATS.items():
        if source.start.startswith(signature):
            raise InputError(f"This is {what}.", source.path)
    head = list(islice(filter(str.strip, source.lines()), SAMPLE))
    # Chosen columns ask for a table, unless the name says otherwise.
    if dialect := dialect_of(source, [] if wanted else head):
        return read_parsed(source, dialect, lenient=plain and source.streamed)
    if json_rows.is_json(source, head):
        return json_rows.read_json(source, head, plain=plain and not wanted)
    return read_separated(source, head, wanted, plain=plain)
