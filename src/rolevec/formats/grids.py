"""Make a table of a grid of cells: set its title and header apart, and give its rows one width."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from rolevec.errors import InputError
from rolevec.formats.cells import SPACES, is_numeric
from rolevec.formats.headers import TITLE_ROWS, find_header
from rolevec.formats.records import SAMPLE, Content, Reread, Row, survey, usual_width

MAX_COLUMNS = 16_384  # Excel's own limit


def squared(
    layout: str, grid: Iterable[Row], wanted: list[str], path: str, separator: str | None = None
) -> Content:
    """Check every row of `grid`, which is gone through several times.

    `wanted` holds the columns that the user asked for, whose names mark the header.
    """
    head = list(islice(grid, TITLE_ROWS + SAMPLE))
    if not head:
        return Content(layout, None, [], [], 0, separator)
    if max(len(row.cells) for row in head) > MAX_COLUMNS:
        raise InputError(f"A table may have {MAX_COLUMNS:,} columns. Remove some.", path)
    header, start = find_header(head, wanted, path, separator)
    shape = _Shape.of(header, head[start:], path, separator)
    sample, size = survey(map(shape.checked, _data(grid, start, shape.width)))
    # Rows that are appended from now on have not been checked, and so are not read.
    rows = Reread(lambda: map(shape.padded, islice(_data(grid, start, shape.width), size)))
    sample = [shape.padded(row) for row in sample]
    return Content(layout, header, rows, sample, size, separator, head[:start])


def _data(grid: Iterable[Row], start: int, width: int) -> Iterator[Row]:
    """A row without content counts only where it is the empty text of a lone column."""
    return (row for row in islice(grid, start, None) if width == 1 or row.cells != [""])


@dataclass
class _Shape:
    """The rows that a table can have. A missing or a surplus cell may have shifted the others."""

    path: str
    separator: str | None
    has_header: bool
    first_rows: list[Row]
    width: int
    least: int  # Empty cells at the end of a line come and go as a file is edited.
    widest: int

    @classmethod
    def of(
        cls, header: list[str] | None, rows: list[Row], path: str, separator: str | None
    ) -> "_Shape":
        width = len(header) if header else usual_width(rows)
        full_rows = [header] if header else [row.cells for row in rows if len(row.cells) == width]
        least = max(map(_filled, full_rows), default=0)
        return cls(path, separator, bool(header), rows[:20], width, least, widest=width)

    def checked(self, row: Row) -> Row:
        if len(row.cells) == self.width:
            return row
        if len(row.cells) < self.least and not self._lacks_only_notes(row):
            raise self._ragged(row)
        filled = _filled(row.cells)
        # With tabs and no header, further cells are notes: a tab is not typed by accident.
        may_run_on = self.separator == "\t" and not self.has_header and self.width > 2
        if filled > self.width and not (may_run_on and filled <= MAX_COLUMNS):
            raise self._ragged(row)
        self.widest = max(self.widest, filled)
        return row

    def padded(self, row: Row) -> Row:
        if len(row.cells) == self.widest:
            return row
        return row._replace(cells=(row.cells + [""] * self.widest)[: self.widest])

    def _lacks_only_notes(self, row: Row) -> bool:
        """Whether a short row ends on a number, in a column of them."""
        last = len(row.cells) - 1
        column = (other.cells[last] for other in self.first_rows if len(other.cells) > last + 1)
        return last > 1 and is_numeric(row.cells[last:]) and is_numeric(column)

    def _ragged(self, row: Row) -> InputError:
        found = f"This row has {len(row.cells)} cell{'s' * (len(row.cells) != 1)}"
        needed = f"the header has {self.width}" if self.has_header else f"most have {self.width}"
        remedy = "Add the missing cells, which may be empty, or remove the row."
        if len(row.cells) > self.width:
            remedy = f"Put quotes around any cell that holds {self.separator or ','!r}."
        if self.separator == SPACES:
            remedy = "Correct it, or separate the cells with tabs."
        return InputError(f"{found}, but {needed}. {remedy}", self.path, row.line)


def _filled(cells: list[str]) -> int:
    """The number of cells up to the last that holds anything."""
    return max((place for place, cell in enumerate(cells, 1) if cell.strip()), default=0)
