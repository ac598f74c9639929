"""The one reader of texts: single ones or pairs, from lines, tables or parsed sentences."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

from rolevec.errors import InputError, RolevecWarning, StrPath
from rolevec.formats import parquet
from rolevec.formats.columns import pair_columns, rival_columns, telling_columns, text_columns
from rolevec.formats.records import Reread, Row
from rolevec.formats.separated import NAMED_TABLES, warn_of_whole_lines, whole_lines
from rolevec.formats.source import Source
from rolevec.formats.tables import ColumnChoice, Table, cleaned, open_table
from rolevec.formats.text import numbered, suffix_of
from rolevec.formats.tidy import with_new_names
from rolevec.syntax.parse import Parse

Text = str | Parse


class TextFile:
    """A file with the column that holds its texts, or the several that `columns` names.

    A file that is `streamed` may be of any size, and is for going through once. With `certain`,
    a table that has another likely column is refused; without, the choice is named in a warning.
    """

    def __init__(
        self,
        path: StrPath,
        columns: ColumnChoice = None,
        encoding: str | None = None,
        *,
        streamed: bool = False,
        certain: bool = False,
    ) -> None:
        source = Source(path, encoding, streamed=streamed, endless=streamed and not columns)
        self.table, self.places = _texts_in(open_table(source, columns, plain=True), certain)

    @property
    def names(self) -> list[str]:
        """The names of the chosen columns."""
        return [self.table.names[place] for place in self.places]

    @cached_property
    def columns(self) -> list[list[Text]]:
        """The texts of each chosen column."""
        rows = self.table.rows
        return [[_text(self.table, row, place) for row in rows] for place in self.places]

    def texts(self) -> Iterator[Text]:
        """The texts of the first chosen column, as a stream."""
        return (_text(self.table, row, self.places[0]) for row in _rows(self.table, self.places))

    def keep_blank_lines(self) -> None:
        """In a file of lines, let a blank one be an empty text, so that text n is on line n."""
        if self.table.layout == "lines":
            source, self.places = self.table.source, (0,)
            rows = Reread(lambda: (Row(n, [line]) for n, line in numbered(source.lines())))
            self.table = replace(self.table, records=rows, sample=list(islice(rows, 1)))

    def text(self, position: int) -> str:
        """A row's chosen cells, for a report."""
        return " | ".join(str(column[position]) for column in self.columns)

    def line(self, position: int) -> int:
        """The line on which a row starts."""
        return self.table.rows[position].line

    def by_number(self, width: int) -> dict[str, list[Text]]:
        """The columns under names that two files have in common."""
        return {str(i): self.columns[i] if self.columns else [] for i in range(width)}

    def ids(self, column: str) -> list[str]:
        """The cells of this column, which must all be filled and differ."""
        place, lines = self.table.place(column, "--id"), dict[str, int]()
        for name, row in zip(self.table.texts(place), self.table.rows, strict=True):
            if not name:
                message = "The id is empty. Give each row its own."
                raise InputError(message, self.table.path, row.line)
            if name in lines:
                message = f"The id {name!r} is on line {lines[name]} too. Give each row its own."
                raise InputError(message, self.table.path, row.line)
            lines[name] = row.line
        return list(lines)

    def metadata(self) -> list[dict[str, Any] | None]:
        """Each row's other cells."""
        names = with_new_names([], self.table.names)  # A repeated name would hide a column.
        others = [(i, name) for i, name in enumerate(names) if i not in self.places]
        return [{name: row.cells[i] for i, name in others} or None for row in self.table.rows]

    @cached_property
    def key_places(self) -> list[int]:
        """The other columns that tell rows apart. There are none if the user chose columns."""
        if self.table.chosen or not self.places:
            return []
        return [place for place in telling_columns(self.table) if place not in self.places]

    def keys(self) -> list[tuple[str, ...]] | None:
        """For each row, the cells in which a duplicate must agree exactly, if there are any."""
        columns = [self.table.texts(place) for place in self.key_places]
        return list(zip(*columns, strict=True)) if columns else None


class PairFile:
    """A stream of the pairs in a table, or of parsed sentences taken two at a time."""

    def __init__(
        self, path: StrPath, columns: ColumnChoice = None, encoding: str | None = None
    ) -> None:
        table = open_table(Source(path, encoding, streamed=True), columns)
        self.table = _in_twos(table) if table.layout == "parsed" else table
        pair_columns(self.table)  # An unclear table is refused before any work.

    def __len__(self) -> int:
        return self.table.size or 0

    def __iter__(self) -> Iterator[tuple[Text, Text]]:
        return stream_pairs(self.table)


def stream_pairs(table: Table) -> Iterator[tuple[Any, Any]]:
    """The pairs of texts. Rows that have neither text are named in a warning at the end."""
    places, empty = pair_columns(table), []
    for row in _rows(table, places):
        left, right = (_text(table, row, place) for place in places)
        if left == right == "":
            empty.append(row.line)
        yield left, right
    if empty:
        found = f"{table.path}: {len(empty):,} of the rows, from line {empty[0]}, have no text."
        message = f"{found} Remove any that hold totals or units."
        warnings.warn(message, RolevecWarning, stacklevel=2)


def _rows(table: Table, places: Sequence[int]) -> Iterator[Row]:
    if table.layout == "parquet" and table.source.streamed:
        return parquet.read_rows(table.source, places)
    return iter(table.records)


def _text(table: Table, row: Row, place: int) -> Text:
    if table.layout == "parsed" and row.values:
        parse: Parse = row.values[place]
        return parse
    return cleaned(row.cells[place])


def _texts_in(table: Table, certain: bool) -> tuple[Table, tuple[int, ...]]:
    """The table, and the places of its texts. Where only tabs made it one, it may be lines."""
    try:
        return table, table.chosen or _evident_column(table, certain)
    except InputError:
        if not _may_be_lines(table):
            raise
    warn_of_whole_lines(table.path)
    return Table(**vars(whole_lines(table.source)), source=table.source), (0,)


def _may_be_lines(table: Table) -> bool:
    unnamed = not table.header and suffix_of(table.path) not in NAMED_TABLES
    return table.layout == "separated" and unnamed


def _evident_column(table: Table, certain: bool) -> tuple[int, ...]:
    if not table.sample:
        return ()
    (place,) = text_columns(table, 1)
    if certain and table.width > 1 and not any(row.cells[place].strip() for row in table.sample):
        raise InputError("No column evidently holds the texts. Name it in --columns.", table.path)
    if rivals := rival_columns(table, place):
        names = [table.names[i] if table.header else str(i + 1) for i in (place, *rivals[:9])]
        if certain or _may_be_lines(table):
            cause = f"Several columns hold text: {', '.join(names)}."
            remedy = f"Choose with --columns, as in --columns {names[0]}."
            raise InputError(f"{cause} {remedy}", table.path)
        choice = f"the texts were taken from column {names[0]}, not {' or '.join(names[1:])}"
        message = f"{table.path}: {choice}. If that is wrong, give --columns."
        warnings.warn(message, RolevecWarning, stacklevel=2)
    return (place,)


def _in_twos(table: Table) -> Table:
    if len(table.rows) % 2:
        message = f"It has {len(table.rows):,} sentences, but pairs need an even number."
        raise InputError(message, table.path)
    rows = [
        Row(a.line, a.cells + b.cells, values=[*(a.values or []), *(b.values or [])])
        for a, b in zip(table.rows[::2], table.rows[1::2], strict=True)
    ]
    return replace(
        table, header=["a", "b"], records=rows, sample=rows, size=len(rows), chosen=(0, 1)
    )
