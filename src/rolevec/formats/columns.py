"""Find which columns of a table hold the texts, and which the ratings."""

import math
import warnings
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from statistics import mean

from rolevec.errors import InputError, RolevecWarning
from rolevec.formats.cells import (
    ID_NAMES,
    LABEL_NAMES,
    RATING_NAMES,
    SPACES,
    TEXT_NAMES,
    is_date,
    is_numeric,
    name_parts,
    number,
    twins,
)
from rolevec.formats.tables import Table

# With the names under which pandas stores its index
_ROW_NAMES = frozenset(["id", "idx", "index", "uuid", "row", "no", "nr", "unnamed"])


class _Column:
    """What the table's sample shows of one column."""

    def __init__(self, table: Table, place: int) -> None:
        rows = table.sample
        self.place = place
        self.name = table.header[place] if table.header else ""
        self.parts = name_parts(self.name)
        self.cells = [text for row in rows if (text := row.cells[place].strip())]
        self.filled = len(self.cells) / len(rows)
        self.variety = len(set(self.cells))
        self.values = [row.values[place] for row in rows if row.values]

    def named(self, names: Collection[str]) -> bool:
        return any(part in names for part in self.parts)

    def share(self, test: Callable[[str], object]) -> float:
        return mean(bool(test(cell)) for cell in self.cells) if self.cells else 0.0

    def holds_text(self) -> bool:
        nested = sum(isinstance(value, list | dict) for value in self.values)
        if is_numeric(self.cells) or 2 * nested > len(self.cells):
            return False
        if self.named(TEXT_NAMES):
            return True
        return bool(self.cells) and not self.named(ID_NAMES) and self.share(is_date) <= 0.5

    def could_be_meant(self) -> bool:
        if not self.cells or self.named(["id"]) or not self.holds_text():
            return False
        return self.share(_is_phrase) > 0.3 or self.named(TEXT_NAMES)

    def holds_sentences(self) -> bool:
        return self.share(lambda cell: len(cell.split()) > 2) > 0.3

    def holds_varied_words(self) -> bool:
        is_varied = 2 * self.variety > len(self.cells) > 10
        return is_varied and self.holds_text() and self.share(str.isalpha) > 0.5

    def holds_vectors(self) -> bool:
        lists = [value for value in self.values if isinstance(value, list) and len(value) > 10]
        return bool(lists) and all(isinstance(value[0], int | float) for value in lists)

    def holds_fractions(self) -> bool:
        return self.share(lambda cell: "." in cell or "," in cell) > 0

    def counts_rows(self, before_texts: bool) -> bool:
        if self.named(ID_NAMES):
            return True
        if self.share(str.isdecimal) < 1:
            return False
        values = [number(cell) or 0 for cell in self.cells]
        are_enough = len(values) > (1 if before_texts else 10)
        is_rising = are_enough and all(a < b for a, b in pairwise(values))
        is_padded = any(cell.startswith("0") and len(cell) > 1 for cell in self.cells)
        return is_rising or is_padded


def text_columns(table: Table, count: int) -> tuple[int, ...]:
    """The places of `count` columns of text: those that were chosen, or else the evident ones."""
    if not table.sample:
        raise InputError(
            "The table has no rows of data. Check that it is the right file.", table.path
        )
    if len(table.chosen) >= count:
        return table.chosen[:count]
    if table.chosen:
        raise InputError(
            f"--columns names {len(table.chosen)}, but {count} are needed.", table.path
        )
    if table.width == count == 1:
        return (0,)
    found = [column for column in _columns(table) if column.holds_text()]
    paired = twins([column.name for column in found])
    if count == 2 and len(paired) == 1:
        return tuple(found[place].place for place in paired[0])
    meant = [column for column in found if column.could_be_meant()]
    if count == len(meant) == 1 and meant[0].filled > 0.5:
        return (meant[0].place,)
    # Sentences of equal length look like a list with spaces, in which no column stands out.
    only_words = table.separator == SPACES and not table.header and len(found) == table.width
    for test in [] if only_words else _signs_of_text(found):
        kept = list(filter(test, found))
        if len(kept) >= count:
            found = kept
    if len(found) != count:
        raise _unclear(table, found, count)
    return tuple(column.place for column in found)


def pair_columns(table: Table) -> tuple[int, ...]:
    """The places of the two texts of a pair."""
    if len(table.chosen) > 3:
        raise InputError("--columns takes two columns of text, then one of ratings.", table.path)
    return text_columns(table, 2)


def rival_columns(table: Table, chosen: int) -> list[int]:
    """The places of the other columns in which the user could mean the texts to be.

    They have phrases, or a name such as `answer`. Beside a choice that has neither such a name nor
    sentences, any varied words will do.
    """
    others = _columns(table)
    choice = others.pop(chosen)
    is_evident = choice.named(TEXT_NAMES) or choice.holds_sentences()
    return [
        column.place
        for column in others
        if column.could_be_meant() or (not is_evident and column.holds_varied_words())
    ]


def telling_columns(table: Table) -> list[int]:
    """The places of the columns that say something about a row: all but ids and embeddings."""
    return [
        column.place
        for column in _columns(table)
        if any(table.texts(column.place))
        and not column.holds_vectors()
        and not _names_rows(table, column.place)
    ]


def _names_rows(table: Table, place: int) -> bool:
    parts = {part for part in name_parts(table.names[place]) if not part.isdecimal()}
    cells = table.texts(place)
    if parts and (parts <= _ROW_NAMES or parts == {"index", "level"}):
        return True
    if len(set(cells)) < len(cells):
        return False
    if table.header and table.header[place]:
        return bool(parts & {"id", "uuid"}) or (place == 0 and _counts_up(cells))
    return place == 0 and all(cell.isdecimal() or _is_code(cell) for cell in cells)


def rating_column(table: Table, texts: Sequence[int]) -> int | None:
    """The place of the ratings: the column chosen after the texts, or else the evident one."""
    if len(table.chosen) > len(texts):
        return table.chosen[len(texts)]
    others = [column for column in _columns(table) if column.place not in texts]
    numeric = [column for column in others if is_numeric(column.cells, truth=bool(column.name))]
    found = (
        [c for c in numeric if c.name.lower().startswith(("sim", *RATING_NAMES))]
        or [c for c in numeric if c.named(RATING_NAMES)]
        or [c for c in numeric if c.named(LABEL_NAMES)]
        # A column that is named for ratings must not be passed over because they are faulty.
        or [c for c in others if c.name.lower() in RATING_NAMES and c.share(_has_digit) > 0.5]
        or [c for c in numeric if not c.counts_rows(c.place < min(texts))]
    )
    found = [column for column in found if column.holds_fractions()] or found
    if len(found) > 1:
        names = _listed(table, found)
        example = ",".join(str(place + 1) for place in (*texts, found[0].place))
        message = (
            f"{table.path}: any of {names} could hold the ratings, so none was read. "
            f"Name it after the texts, as in --columns {example}."
        )
        warnings.warn(message, RolevecWarning, stacklevel=2)
    return found[0].place if len(found) == 1 else None


def _columns(table: Table) -> list[_Column]:
    return [_Column(table, place) for place in range(table.width)]


def _signs_of_text(columns: list[_Column]) -> list[Callable[[_Column], bool]]:
    """Tests that set aside notes, links, codes and categories, the surest first."""
    variety = max((column.variety for column in columns), default=0)
    return [
        lambda column: column.filled > 0.5 or column.named(TEXT_NAMES),
        lambda column: column.share(lambda cell: "://" in cell) < 0.5,
        lambda column: column.share(_is_code) < 0.5,
        _Column.holds_sentences,
        lambda column: column.variety > math.sqrt(variety),
        lambda column: column.named(TEXT_NAMES),
        lambda column: column.share(lambda cell: " " in cell) > 0.5,
    ]


def _counts_up(cells: list[str]) -> bool:
    return any(cells == [str(first + i) for i in range(len(cells))] for first in (0, 1))


def _is_phrase(cell: str) -> bool:
    *before, last = cell.split()
    unspaced = len(last) > 12 and not last.isascii()  # As in Chinese
    return unspaced or any(word.rstrip(",.!?:").isalpha() for word in before)


def _is_code(cell: str) -> bool:
    return " " not in cell and _has_digit(cell)


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _listed(table: Table, columns: list[_Column]) -> str:
    return ", ".join(table.names[column.place] for column in columns[:10])


def _unclear(table: Table, found: list[_Column], count: int) -> InputError:
    listed = f" ({_listed(table, found)})" if found else ""
    cause = f"Found {len(found)} column{'s' * (len(found) != 1)} of text{listed}"
    places = [column.place for column in found] if len(found) > count else range(count)
    example = ",".join(str(place + 1) for place in places[:count])
    remedy = f"Choose with --columns, as in --columns {example}."
    if table.width < count:
        remedy = "Separate the texts of a row with a tab, a comma or a semicolon."
    return InputError(
        f"{cause}, but this needs {count}. {remedy}", table.path, table.sample[0].line
    )
