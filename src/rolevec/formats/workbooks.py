"""Excel workbooks (.xlsx). openpyxl parses them with defusedxml, so entities are not expanded."""

import datetime
import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from itertools import zip_longest
from typing import Any, BinaryIO

from rolevec.errors import InputError, RolevecWarning, StrPath
from rolevec.formats.grids import squared
from rolevec.formats.records import Content, Row, as_cell
from rolevec.formats.source import MAX_BYTES, Source

SIGNATURE = b"PK\x03\x04"
MAX_CELLS = 20_000_000
_MAX_ROWS, _MAX_TEXT, _MAX_DIGITS = 1 << 20, 32_767, 15  # Excel's own limits
# Excel spells what XML cannot hold as _x000D_, and the underscore of such a spelling as _x005F_.
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
_TO_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
Formatted = tuple[Sequence[Any], Sequence[str] | None]  # A row's values and number formats


def read_workbook(source: Source, wanted: list[str]) -> Content:
    """The first visible sheet that has any rows. A formula gives its stored value."""
    with _filled_sheets(source) as sheets:
        rows = list(_rows(sheets[0], source.path)) if sheets else []
    if len(sheets) > 1:
        read = f"only the first of {len(sheets)} sheets, {sheets[0].title!r}, was read"
        warnings.warn(f"{source.path}: {read}.", RolevecWarning, stacklevel=2)
    width = max((len(row.cells) for row in rows), default=0)
    if width * len(rows) > MAX_CELLS:
        raise _too_large(source.path)
    return squared("xlsx", [_widened(row, width) for row in rows], wanted, source.path)


def copy_rows(source: Source, above: list[Row], kept: list[Row], file: BinaryIO) -> None:
    """Write a workbook with these rows of the sheet that was read, below its title and header."""
    with _filled_sheets(source) as sheets:
        title = sheets[0].title if sheets else None
    top = {row.line: row for row in above}
    opening = [top.get(line, Row(line, [])) for line in range(1, max(top, default=0) + 1)]
    write_workbook(file, ((row.values or [], row.formats) for row in opening + kept), title)


def write_workbook(file: BinaryIO, rows: Iterable[Formatted], title: str | None = None) -> None:
    """Write one sheet, in which text stays text even if it looks like a formula."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    try:
        for line, (values, formats) in enumerate(rows, 1):
            if line > _MAX_ROWS:
                raise InputError(f"A sheet holds {_MAX_ROWS:,} rows. Write .csv or .parquet.")
            cells = []
            for value, number_format in zip_longest(values, formats or []):
                stored = _storable(value, line)
                cell = WriteOnlyCell(sheet, stored)
                if isinstance(stored, str):
                    cell.data_type = "s"
                if number_format:
                    cell.number_format = number_format
                cells.append(cell)
            sheet.append(cells)
    except BaseException:
        sheet.close()  # Left open, it would complain when it is collected.
        raise
    book.save(packed := io.BytesIO())  # zipfile seeks back, which a compressed stream cannot.
    file.write(packed.getbuffer())


def _storable(value: Any, line: int) -> Any:
    """The value itself if a cell holds it exactly, or else its text."""
    value = value.tolist() if hasattr(value, "tolist") else value  # One of NumPy's numbers
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, int | Decimal) and len(str(value).strip("-0.")) <= _MAX_DIGITS:
        return value
    is_time = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
    if is_time and not getattr(value, "tzinfo", None):
        return value
    text = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", as_cell(value))
    if len(text) > _MAX_TEXT:
        cause = f"Row {line:,} has a text of over {_MAX_TEXT:,} characters, which no cell holds."
        raise InputError(f"{cause} Write .csv or .parquet.")
    return text or None


@contextmanager
def _filled_sheets(source: Source) -> Iterator[list[Any]]:
    from openpyxl import load_workbook

    try:
        # The warnings are about styles and extensions, which are not read.
        with source.open_seekable() as file, warnings.catch_warnings(action="ignore"):
            with zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                    raise _too_large(source.path)
            sheets = load_workbook(file, read_only=True, data_only=True).worksheets
            visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
            yield [sheet for sheet in visible if next(_rows(sheet, source.path), None)]
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever zipfile and the XML parser raise.
        message = "It is a zip archive, but no sound .xlsx workbook. Unpack it, or save it again."
        raise InputError(message, source.path) from error


def _rows(sheet: Any, path: StrPath) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs write wrong ones, which would cut the table short.
    seen = 0
    for line, stored in enumerate(sheet.iter_rows(), 1):
        seen += len(stored)
        if seen > MAX_CELLS or line > _MAX_ROWS:
            raise _too_large(path)
        values = [_unescaped(cell.value) for cell in stored]
        while values and (values[-1] is None or not str(values[-1]).strip()):
            values.pop()
        if values:
            cells = ["" if value is None else str(value) for value in values]
            formats = [cell.number_format for cell in stored[: len(values)]]
            yield Row(line, cells, "", values, formats)


def _unescaped(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value)


def _widened(row: Row, width: int) -> Row:
    missing = width - len(row.cells)
    values = [*(row.values or []), *[None] * missing]
    return row._replace(cells=row.cells + [""] * missing, values=values)


def _too_large(path: StrPath) -> InputError:
    limits = f"{MAX_CELLS:,} cells or {MAX_BYTES // 10**6} MB unpacked"
    return InputError(f"The workbook is over the limit of {limits}. Split it.", path)
