"""Tables of pairs of texts, with or without ratings."""

from dataclasses import dataclass

from rolevec.errors import StrPath
from rolevec.formats.columns import rating_column, text_columns
from rolevec.formats.tables import ColumnChoice, Table, read_table
from rolevec.formats.texts import stream_pairs


@dataclass(frozen=True)
class Pairs:
    """What `read_pairs` gives. Methods that take pairs take it as it is."""

    pairs: list[tuple[str, str]]
    gold: list[float] | None  # NaN where a rating is missing
    table: Table

    def __repr__(self) -> str:
        rated = "unrated" if self.gold is None else "rated"
        return f"<{len(self.pairs):,} {rated} pairs from {self.table.path}>"


def read_pairs(
    path: StrPath, *, columns: ColumnChoice = None, encoding: str | None = None
) -> Pairs:
    """Read a table of pairs, with their ratings if it has any.

    Ratings come from a column with a name such as `score` or `label`, or else from the one column
    of numbers that are not ids. They may have a decimal comma. Yes and true are 1, no and false
    are 0, and `NA` is missing.

    Args:
        path: CSV, TSV or other separated values, JSON, an .xlsx workbook or Parquet. It may be
            compressed, and `-` is standard input.
        columns: The two columns of text, and then that of the ratings, by name or by number
            from 1. By default they are found, as are the separator and the header.
        encoding: That of a file of text. By default it is UTF-8, UTF-16 or cp1252.

    Returns:
        The `.pairs` of texts, and in `.gold` their ratings or None.

    Example:
        `model.score(read_pairs("rated.csv", columns="a,b,score"))`
    """
    table = read_table(path, columns=columns, encoding=encoding)
    pairs = pairs_in(table)
    ratings = rating_column(table, text_columns(table, 2))
    return Pairs(pairs, None if ratings is None else table.numbers(ratings), table)


def pairs_in(table: Table) -> list[tuple[str, str]]:
    """The pairs alone, for work that a faulty rating must not stop."""
    return list(stream_pairs(table))
