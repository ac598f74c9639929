"""Excel workbooks (.xlsx). openpyxl parses them with defusedxml, so entities are not expanded."""

import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rolevec.errors import InputError, RolevecWarning, StrPath
from rolevec.formats.records import Row

MAX_UNPACKED = 500_000_000  # bytes
MAX_CELLS = 20_000_000
_MAX_ROWS = 1 << 20  # Excel's own limit


def workbook_rows(data: bytes, path: StrPath) -> list[Row]:
    """The rows of the first visible sheet that has any. A formula gives its stored value."""
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
            sheets = [sheet for sheet in _open(data, path) if sheet.sheet_state == "visible"]
            filled = [sheet for sheet in sheets if next(_rows(sheet, path), None)]
            rows = list(_rows(filled[0], path)) if filled else []
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever zipfile and the XML parser raise.
        message = "It is a zip archive, but no sound .xlsx workbook. Unpack it, or save it again."
        raise InputError(message, path) from error
    if len(filled) > 1:
        message = f"{path}: only the first of {len(filled)} sheets, {filled[0].title!r}, was read."
        warnings.warn(message, RolevecWarning, stacklevel=2)
    width = max((len(row.cells) for row in rows), default=0)
    if width * len(rows) > MAX_CELLS:
        raise _too_large(path)
    return [row._replace(cells=row.cells + [""] * (width - len(row.cells))) for row in rows]


def copy_sheet_rows(data: bytes, lines: Iterable[int], path: StrPath) -> bytes:
    """A workbook with the values of these rows of the sheet that `workbook_rows` reads."""
    wanted = set(lines)
    with warnings.catch_warnings(action="ignore"):
        sheets = (sheet for sheet in _open(data, path) if sheet.sheet_state == "visible")
        sheet = next(sheet for sheet in sheets if next(_rows(sheet, path), None))
        numbered = enumerate(sheet.iter_rows(values_only=True), 1)
        return workbook_bytes((values for line, values in numbered if line in wanted), sheet.title)


def workbook_bytes(rows: Iterable[Sequence[Any]], title: str | None = None) -> bytes:
    """A workbook of one sheet, in which text stays text even if it looks like a formula."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)

    def text_cell(text: str) -> Any:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", text))
        cell.data_type = "s"
        return cell

    for values in rows:
        sheet.append([text_cell(value) if isinstance(value, str) else value for value in values])
    book.save(result := io.BytesIO())
    return result.getvalue()


def _open(data: bytes, path: StrPath) -> Any:
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise _too_large(path)
    return load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets


def _rows(sheet: Any, path: StrPath) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs write wrong ones, which would cut the table short.
    seen = 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        seen += len(values)
        if seen > MAX_CELLS or line > _MAX_ROWS:
            raise _too_large(path)
        cells = ["" if value is None else str(value) for value in values]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield Row(line, cells, "")


def _too_large(path: StrPath) -> InputError:
    limits = f"{MAX_CELLS:,} cells or {MAX_UNPACKED // 10**6} MB unpacked"
    return InputError(f"The workbook is over the limit of {limits}. Split it.", path)
