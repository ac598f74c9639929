"""Tables of pairs of texts, with or without ratings."""

from dataclasses import dataclass

from rolevec.errors import StrPath
from rolevec.formats.columns import rating_column, text_columns
from rolevec.formats.tables import ColumnChoice, Table, read_table
from rolevec.formats.texts import stream_pairs


@dataclass(frozen=True)
class Pairs:
    pairs: list[tuple[str, str]]
    gold: list[float] | None  # NaN where a rating is missing
    table: Table

    def __repr__(self) -> str:
        rated = "unrated" if self.gold is None else "rated"
        return f"<{len(self.pairs):,} {rated} pairs from {self.table.path}>"


def read_pairs(
    path: StrPath, *, columns: ColumnChoice = None, encoding: str | None = None
) -> Pairs:
    """Read pairs from CSV, TSV or other separated values, JSON Lines or an .xlsx workbook.

    The separator, the header, the two columns of text and that of the ratings are found.
    `columns` names them instead, in that order, by name or by number from 1.
    """
    table = read_table(path, columns=columns, encoding=encoding)
    pairs = pairs_in(table)
    ratings = rating_column(table, text_columns(table, 2))
    return Pairs(pairs, None if ratings is None else table.numbers(ratings), table)


def pairs_in(table: Table) -> list[tuple[str, str]]:
    """The pairs alone, for work that a faulty rating must not stop."""
    return list(stream_pairs(table))
