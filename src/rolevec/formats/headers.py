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
    TEXT_NAMES,
    is_numeric,
    name_parts,
    number,
    twins,
)
from rolevec.formats.records import SAMPLE, SPACES, Row, usual_width

_TITLE_ROWS = 20
_KNOWN = TEXT_NAMES | RATING_NAMES | LABEL_NAMES | ID_NAMES


def find_header(
    rows: Sequence[Row], wanted: Sequence[str], path: StrPath, separator: str | None
) -> tuple[list[str] | None, int]:
    """The names of the columns, if a row gives them, and the place of the first row of data.

    `wanted` holds the columns that the user asked for, by name or by number.
    """
    names = {name.casefold() for name in wanted if not name.isdecimal()}
    for place, row in enumerate(rows[:_TITLE_ROWS]):
        cells = [cell.strip() for cell in row.cells]
        if (names and names <= {cell.casefold() for cell in cells}) or _names_a_pair(cells):
            return cells, place + 1
    place = _first_full_row(rows)
    cells = [cell.strip() for cell in rows[place].cells]
    below = [row.cells for row in rows[place + 1 : place + SAMPLE]]
    columns = [[row[i] for row in below if i < len(row)] for i in range(len(cells))]
    if _could_be_names(cells):
        # Lists with spaces seldom have a header, and "question answer" may be a pair of words.
        if (separator != SPACES and _has_known_names(cells)) or any(
            map(_heads_numbers, cells, columns)
        ):
            return cells, place + 1
        over_texts = [
            c for c, column in zip(cells, columns, strict=True) if _heads_texts(c, column)
        ]
        if any(map(_is_known, over_texts)) or (over_texts and twins(cells)):
            return cells, place + 1
        if over_texts and not wanted and all(len(cell.split()) <= 2 for cell in cells):
            _warn(
                f"{path}: line {rows[place].line} was taken for a header. "
                "If it is data, give --columns by number; if not, by name."
            )
            return cells, place + 1
    return None, _after_remarks(rows, place, path)


def _first_full_row(rows: Sequence[Row]) -> int:
    """A title fills fewer cells than the table does, though a spreadsheet pads it to the width."""
    width = usual_width(rows)
    filled = [sum(bool(cell.strip()) for cell in row.cells) for row in rows[:SAMPLE]]
    usual = median(filled[len(filled) // 2 :])
    full = (
        place
        for place, row in enumerate(rows[:_TITLE_ROWS])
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
        _warn(f"{path}: the text above line {rows[start].line} was taken for a title.")
    return start


def _could_be_names(cells: list[str]) -> bool:
    filled = list(filter(None, cells))
    return not any(number(cell) is not None or cell.endswith((".", "!")) for cell in filled)


def _names_a_pair(cells: list[str]) -> bool:
    stems = ([part for part in name_parts(cells[i]) if len(part) > 1] for i, _ in twins(cells))
    known = TEXT_NAMES | {"first", "left"}
    return _could_be_names(cells) and any(stem and set(stem) <= known for stem in stems)


def _is_known(cell: str) -> bool:
    parts = name_parts(cell)
    return len(cell.split()) <= 2 and cell[-1:].isalnum() and not _KNOWN.isdisjoint(parts)


def _has_known_names(cells: list[str]) -> bool:
    """The only sign above single words. Tagged ones, such as `line-n`, are not names."""
    if any(" " not in cells[i] for i, _ in twins(cells)):
        return True
    parts = [part for cell in cells for part in name_parts(cell) if not part.isdecimal()]
    # "question answer question_answer" is a phrase with its parts.
    return bool(parts) and set(parts) <= _KNOWN and len(set(parts)) == len(parts)


def _heads_numbers(cell: str, column: list[str]) -> bool:
    # A name has a letter first, unlike the "2012test" above "2013" in a column of years.
    return bool(cell) and not cell[0].isdigit() and is_numeric(column)


def _heads_texts(cell: str, column: list[str]) -> bool:
    words = [part for part in cell.split() if len(part) > 1]
    lengths = [len(text.split()) for text in column if text.strip()]
    is_name = cell[-1:].isalnum() and (len(words) <= 1 or _is_known(cell))
    return is_name and bool(lengths) and median(lengths) >= 3


def _warn(message: str) -> None:
    warnings.warn(message, RolevecWarning, stacklevel=2)
