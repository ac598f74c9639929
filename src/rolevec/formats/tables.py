"""Read a table as people save it, and copy rows of it unchanged.

`columns` finds what its columns hold, and `tidy` writes new tables.
"""

import codecs
import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from rolevec.errors import InputError, RolevecWarning, StrPath
from rolevec.formats import records, workbooks
from rolevec.formats.cells import TEXT_NAMES, is_numeric, name_parts, number
from rolevec.formats.headers import find_header
from rolevec.formats.records import Row
from rolevec.formats.text import (
    MAX_LINE,
    check_encoding,
    not_text,
    open_bytes,
    plain_name,
    too_long,
)

MAX_BYTES = 500_000_000
MAX_LINES = 10_000_000
MAX_COLUMNS = 16_384  # Excel's own limit
ColumnChoice = str | Sequence[str | int] | None


@dataclass(frozen=True)
class Table:
    """Rows of equal width. Empty rows are left out."""

    path: str
    layout: str  # "separated", "lines", "jsonl" or "xlsx"
    header: list[str] | None
    rows: list[Row] = field(repr=False)
    separator: str | None = None
    encoding: str = "utf-8"
    chosen: tuple[int, ...] = ()  # The columns that the user asked for, from 0.
    # What `copy` needs: the mark and text above the first row, or else the whole workbook.
    opening: bytes = field(default=b"", repr=False)
    first_line: int = 1

    @property
    def width(self) -> int:
        return len(self.header or (self.rows[0].cells if self.rows else []))

    @property
    def names(self) -> list[str]:
        """The header, with `column1` and so on where it has no name."""
        given = self.header or [""] * self.width
        return [name or f"column{place}" for place, name in enumerate(given, 1)]

    def texts(self, column: int) -> list[str]:
        """A column's cells, without the spaces around them and with LF for their line breaks."""
        return [row.cells[column].strip().replace("\r\n", "\n") for row in self.rows]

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
        kept = [self.rows[place] for place in places]
        if self.layout == "xlsx":
            lines = [*range(1, self.first_line), *(row.line for row in kept)]
            return workbooks.copy_sheet_rows(self.opening, lines, self.path)
        return self.opening + "".join(row.source for row in kept).encode(self.encoding)


def read_table(
    path: StrPath,
    *,
    columns: ColumnChoice = None,
    encoding: str | None = None,
    plain: bool = False,
) -> Table:
    """Read separated values, JSON Lines or an .xlsx workbook. `-` is standard input.

    `columns` are names, or numbers from 1; their places become `chosen`. With `plain`, a file
    that shows no sign of being a table holds one text on each line, commas and all.
    """
    wanted = _as_names(columns)
    data = _read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        table = Table(os.fspath(path), "xlsx", None, workbooks.workbook_rows(data, path))
        table = replace(_with_header(table, wanted), opening=data)
    else:
        mark, text, encoding = _decode(data, path, encoding)
        lines = records.split_lines(text)
        table = _from_lines(lines, os.fspath(path), wanted, plain)
        above = "".join(lines[: table.first_line - 1])
        table = replace(table, encoding=encoding, opening=mark + above.encode(encoding))
    table = _squared(table)
    if not table.rows:
        return table
    return replace(table, chosen=tuple(_place(table, name) for name in wanted))


def _as_names(columns: ColumnChoice) -> list[str]:
    given = columns.split(",") if isinstance(columns, str) else columns or []
    return [str(name).strip() for name in given]


def _place(table: Table, name: str) -> int:
    for same in (str, str.casefold):
        found = [place for place, given in enumerate(table.names) if same(given) == same(name)]
        if len(found) == 1:
            return found[0]
    if name.isdecimal() and 1 <= int(name) <= table.width:
        return int(name) - 1
    cause = "Several columns are named" if found else "There is no column"
    names = ", ".join(table.names[:20]) + ", or " if table.header else ""
    remedy = f"Give --columns from: {names}the numbers 1 to {table.width}."
    raise InputError(f"{cause} {name!r}. {remedy}", table.path)


def _read_bytes(path: StrPath) -> bytes:
    data, lines = bytearray(), 0
    with open_bytes(path) as file:
        while block := file.read(1 << 22):
            data += block
            lines += max(block.count(b"\n"), block.count(b"\r"))
            # No encoding takes more than four bytes for a character.
            if len(data) - max(data.rfind(b"\n"), data.rfind(b"\r")) > 4 * MAX_LINE:
                raise too_long(path, lines + 1)
            if len(data) > MAX_BYTES or lines > MAX_LINES:
                limits = f"{MAX_BYTES // 10**6} MB and {MAX_LINES:,} lines"
                raise InputError(f"A table may have {limits}. Split this one.", path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old or encrypted Excel file. Save it as .xlsx or CSV.", path)
    return bytes(data)


def _decode(data: bytes, path: StrPath, encoding: str | None) -> tuple[bytes, str, str]:
    """The byte order mark, the text, and the encoding that gives the text's bytes back."""
    encoding = codecs.lookup(check_encoding(encoding or _guess_encoding(data, path))).name
    if encoding in ("utf-16", "utf-32"):  # These would drop the mark, and write their own.
        encoding += "-be" if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
    encoding = encoding.removesuffix("-sig")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        text = data[: error.start].decode(encoding, "replace") + "\0"
    if "\0" in text:
        raise not_text(encoding, path, len(records.split_lines(text[: text.index("\0") + 1])))
    body = text.lstrip("\ufeff")
    return text[: len(text) - len(body)].encode(encoding), body, encoding


def _guess_encoding(data: bytes, path: StrPath) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        return "utf-8"  # Decoding then fails, and names the line.
    if match.encoding == "cp1252" and not data.isascii():
        message = f"{path} was read as cp1252. If its letters look wrong, give --encoding."
        warnings.warn(message, RolevecWarning, stacklevel=2)
    return match.encoding


def _from_lines(lines: list[str], path: str, wanted: list[str], plain: bool) -> Table:
    for line_number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise too_long(path, line_number)
    suffix = plain_name(path).suffix.lower()
    if suffix in (".jsonl", ".ndjson", ".json") or records.is_json(lines):
        return Table(path, "jsonl", *records.json_rows(lines, path))
    separator = records.find_separator(lines, least=0.5 if plain and not wanted else 0.2)
    if plain and not wanted:
        if suffix not in (".csv", ".tsv") and not _looks_tabular(lines, separator):
            return Table(path, "lines", None, records.plain_rows(lines))
        if separator == records.SPACES:
            separator = None
    separator = separator or ("," if suffix == ".csv" else "\t")
    rows = records.separated_rows(lines, separator, path)
    return _with_header(Table(path, "separated", None, rows, separator), wanted)


def _looks_tabular(lines: list[str], separator: str | None) -> bool:
    """Sentences have commas too. So this takes tabs within most lines, or a header."""
    if separator in (None, records.SPACES):
        return False
    sample = [line.strip() for line in lines[: records.SAMPLE] if line.strip()]
    if separator == "\t":
        return 2 * sum("\t" in line for line in sample) > len(sample)
    names = [name.strip('" ') for name in sample[0].split(separator)]
    return not any(" " in name for name in names) and any(
        not TEXT_NAMES.isdisjoint(name_parts(name)) for name in names
    )


def _with_header(table: Table, wanted: list[str]) -> Table:
    if not table.rows:
        return table
    if max(len(row.cells) for row in table.rows) > MAX_COLUMNS:
        raise InputError(f"A table may have {MAX_COLUMNS:,} columns. Remove some.", table.path)
    header, start = find_header(table.rows, wanted, table.path, table.separator)
    rows = table.rows[start:]
    first_line = rows[0].line if rows else table.rows[-1].line + 1
    return replace(table, header=header, rows=rows, first_line=first_line)


def _squared(table: Table) -> Table:
    """Give all rows one width. A missing or a surplus cell may have shifted the others."""
    width = len(table.header) if table.header else records.usual_width(table.rows)
    odd = [row for row in table.rows if len(row.cells) != width]
    if not odd:
        return table
    # Empty cells at the end of a line come and go as a file is edited.
    least = _filled(table.header) if table.header else min(width, _most_filled(table, width))
    longer = [row for row in odd if _filled(row.cells) > width]
    # With tabs and no header, further cells are notes: a tab is not typed by accident.
    tolerant = table.separator == "\t" and not table.header and width > 2
    for row in odd:
        if (len(row.cells) < least and not _in_step(row, table)) or (
            _filled(row.cells) > width and not tolerant
        ):
            raise _ragged(table, row, width)
    width = max([width, *(_filled(row.cells) for row in longer)])
    rows = [row._replace(cells=(row.cells + [""] * width)[:width]) for row in table.rows]
    return replace(table, rows=rows)


def _in_step(row: Row, table: Table) -> bool:
    """Whether a short row lacks only trailing notes: it ends on a number, in a column of them."""
    last = len(row.cells) - 1
    column = (other.cells[last] for other in table.rows[:20] if len(other.cells) > last + 1)
    return last > 1 and is_numeric(row.cells[last:]) and is_numeric(column)


def _filled(cells: list[str]) -> int:
    return max((place for place, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _most_filled(table: Table, width: int) -> int:
    return max((_filled(row.cells) for row in table.rows if len(row.cells) == width), default=0)


def _ragged(table: Table, row: Row, width: int) -> InputError:
    found = f"This row has {len(row.cells)} cell{'s' * (len(row.cells) != 1)}"
    needed = f"the header has {width}" if table.header else f"most have {width}"
    remedy = "Add the missing cells, which may be empty, or remove the row."
    if len(row.cells) > width:
        remedy = f"Put quotes around any cell that holds {table.separator or ','!r}."
    if table.separator == records.SPACES:
        remedy = "Correct it, or separate the cells with tabs."
    return InputError(f"{found}, but {needed}. {remedy}", table.path, row.line)
