"""Tell a table's title and header from its data."""

import warnings
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from rolevec.errors import RolevecWarning, StrPath
from rolevec.formats.cells import (
    ID_NAMES,
    LABEL_NAMES,
    RATING_NAMES,
    SPACES,
    TEXT_NAMES,
    is_numeric,
    name_parts,
    number,
    twins,
)
from rolevec.formats.records import SAMPLE, Row, usual_width

TITLE_ROWS = 20
_KNOWN = TEXT_NAMES | RATING_NAMES | LABEL_NAMES | ID_NAMES


def find_header(
    rows: Sequence[Row], wanted: Sequence[str], path: StrPath, separator: str | None
) -> tuple[list[str] | None, int]:
    """The names of the columns, if a row gives them, and the place of the first row of data.

    `wanted` holds the columns that the user asked for, by name or by number.
    """
    named = _named_row(rows, wanted)
    place = _first_full_row(rows) if named is None else named
    cells = [cell.strip() for cell in rows[place].cells]
    if named is None:
        columns = [_column(rows[place + 1 : place + SAMPLE], i) for i in range(len(cells))]
        if not _is_header(cells, columns, separator):
            if wanted or not _may_be_header(cells, columns):
                return None, _after_remarks(rows, place, path)
            _warn(
                f"{path}: line {rows[place].line} was taken for a header. "
                "If it is data, give --columns by number; if not, by name."
            )
    if any(_filled(row) >= _filled(rows[place]) for row in rows[:place]):
        _warn_of_title(rows[place], path)  # It may be data, above a header that was repeated.
    return cells, place + 1


def _named_row(rows: Sequence[Row], wanted: Sequence[str]) -> int | None:
    """The row that is surely the header, as by the names that were asked for, or by twin names."""
    names = {name.casefold() for name in wanted if not name.isdecimal()}
    for place, row in enumerate(rows[:TITLE_ROWS]):
        cells = [cell.strip() for cell in row.cells]
        if names and names <= {cell.casefold() for cell in cells}:
            return place
        paired = (cells[i] for i, _ in twins(cells))
        if _could_be_names(cells) and any(_is_known(cell, TEXT_NAMES) for cell in paired):
            return place
        below = rows[place + 1 : place + SAMPLE]
        if _is_title(rows[:place], row, below) and (
            _is_from_a_frame(cells, below, first=not place) or _names_its_texts(cells, below)
        ):
            return place
    return None


def _is_title(above: Sequence[Row], row: Row, below: Sequence[Row]) -> bool:
    """Whether the rows above this one are set apart from it, or are too empty to be data."""
    if not above or all(other.cells[0].startswith(("#", "sep=", "```")) for other in above):
        return True
    if any(cell.strip().endswith((".", "!", "?")) for other in above for cell in other.cells):
        return False
    usual = median(map(_filled, below)) if below else 0
    # A title of one column fills as much as a row does. It is at least shorter than a list.
    is_brief = usual == 1 and len(above) <= 3
    is_apart = row.line > above[-1].line + 1
    return is_apart or is_brief or all(_filled(other) < usual for other in above)


def _names_its_texts(cells: list[str], below: Sequence[Row]) -> bool:
    """Whether a name such as `text` stands above sentences, or in a table without rows."""
    if not _could_be_names(cells) or any(len(cell.split()) > 2 for cell in cells):
        return False
    named = [place for place, cell in enumerate(cells) if _is_known(cell, TEXT_NAMES)]
    if not below:
        return bool(named) and len(cells) > 2 and any(_is_known(cell, ID_NAMES) for cell in cells)
    return any(_holds_sentences(_column(below, place)) for place in named)


def _is_from_a_frame(cells: list[str], below: Sequence[Row], *, first: bool) -> bool:
    """pandas and R leave the name of their index empty, and pandas numbers unnamed columns."""
    names, index = list(filter(None, cells)), _column(below, 0)
    if first and names and names == [str(place) for place in range(len(names))]:
        return not cells[0] or (bool(below) and not is_numeric(index))
    if cells[0] or not names or not _could_be_names(names) or not all(index[1:]):
        return False
    counts_rows = index[:2] in (["0", "1"], ["1", "2"], ["0"])
    is_full = all(len(names) + 1 >= _filled(row) for row in below)
    names_rows = all(index) and len(set(index)) == len(index)
    is_short = all(len(name.split()) <= 2 for name in names)
    return is_full and (counts_rows or (names_rows and is_short))


def _column(rows: Sequence[Row], place: int) -> list[str]:
    return [row.cells[place].strip() for row in rows if place < len(row.cells)]


def _is_header(cells: list[str], columns: list[list[str]], separator: str | None) -> bool:
    if not _could_be_names(cells):
        return False
    # Lists with spaces seldom have a header, and "question answer" may be a pair of words.
    if separator != SPACES and _has_known_names(cells):
        return True
    sentences = sum(len(cell.split()) > 2 for cell in cells)
    for cell, column in zip(cells, columns, strict=True):
        # A name does not start with a digit, as "2012test" does in a column of years.
        if cell and not cell[0].isdigit() and is_numeric(column):
            if sentences < 2 or not _KNOWN.isdisjoint(name_parts(cell)):
                return True
        elif _is_known(cell, _KNOWN) and _holds_sentences(column):
            return True
    return False


def _may_be_header(cells: list[str], columns: list[list[str]]) -> bool:
    """Short cells above long ones, of which one is a single word or holds a usual name."""
    short = all(len(cell.split()) <= 2 and not cell.endswith("?") for cell in cells)
    over_sentences = [
        c for c, column in zip(cells, columns, strict=True) if c and _holds_sentences(column)
    ]
    likely = (" " not in cell or not _KNOWN.isdisjoint(name_parts(cell)) for cell in over_sentences)
    return (
        short and _could_be_names(cells) and (any(likely) or bool(over_sentences and twins(cells)))
    )


def _first_full_row(rows: Sequence[Row]) -> int:
    """A title fills fewer cells than the table does, though a spreadsheet pads it to the width."""
    width = usual_width(rows)
    filled = [_filled(row) for row in rows[:SAMPLE]]
    usual = median(filled[len(filled) // 2 :])
    full = (
        place
        for place, row in enumerate(rows[:TITLE_ROWS])
        if filled[place] > usual / 2 and (len(row.cells) >= width or filled[place] >= usual)
    )
    return next(full, 0)


def _after_remarks(rows: Sequence[Row], first_full: int, path: StrPath) -> int:
    """With no header, only a `#` or an empty line tells a title from a row that lacks a cell."""
    start = 0
    for place, (row, following) in enumerate(pairwise(rows[: first_full + 1]), 1):
        if row.cells[0].startswith(("#", "sep=")) or following.line > row.line + 1:
            start = place
    if start:
        _warn_of_title(rows[start], path)
    return start


def _could_be_names(cells: list[str]) -> bool:
    filled = list(filter(None, cells))
    return not any(number(cell) is not None or cell.endswith((".", "!")) for cell in filled)


def _is_known(cell: str, names: frozenset[str]) -> bool:
    """Whether it is one of the names, perhaps with a number, a letter or an ordinal."""
    parts = {part for part in name_parts(cell) if len(part) > 1} - {"first", "second"}
    return bool(parts) and parts <= names and cell[-1].isalnum()


def _has_known_names(cells: list[str]) -> bool:
    """The only sign above single words. Tagged ones, such as `line-n`, are not names."""
    if any(" " not in cells[i] for i, _ in twins(cells)):
        return True
    parts = [part for cell in cells for part in name_parts(cell) if not part.isdecimal()]
    # "question answer question_answer" is a phrase with its parts.
    return bool(parts) and set(parts) <= _KNOWN and len(set(parts)) == len(parts)


def _holds_sentences(column: list[str]) -> bool:
    lengths = [len(text.split()) for text in column if text.strip()]
    return bool(lengths) and median(lengths) >= 3


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _warn_of_title(first: Row, path: StrPath) -> None:
    _warn(f"{path}: the text above line {first.line} was taken for a title.")


def _warn(message: str) -> None:
    warnings.warn(message, RolevecWarning, stacklevel=2)
