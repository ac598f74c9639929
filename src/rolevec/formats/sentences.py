"""The texts in a file, whether it holds lines, a table or parsed sentences."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any

from rolevec.errors import InputError, RolevecWarning, StrPath
from rolevec.formats.ccg import read_ccg
from rolevec.formats.columns import text_columns
from rolevec.formats.conllu import read_conllu
from rolevec.formats.pairs import pairs_in
from rolevec.formats.tables import ColumnChoice, read_table
from rolevec.formats.text import plain_name, read_lines
from rolevec.syntax.parse import Parse

PARSED: dict[str, Callable[..., Iterator[Parse]]] = {
    ".conllu": read_conllu,
    ".conll": read_conllu,
    ".auto": read_ccg,
    ".xml": read_ccg,
}
TABLES = (".csv", ".tsv", ".jsonl", ".ndjson", ".xlsx")


def read_texts(path: StrPath, columns: ColumnChoice, encoding: str | None) -> Iterator[str | Parse]:
    """The suffix tells the kind. Lines and parsed sentences stream; an empty line is a text too."""
    suffix = plain_name(path).suffix.lower()
    if suffix in PARSED:
        return PARSED[suffix](path, encoding=encoding)
    if columns or suffix in TABLES:
        table = read_table(path, columns=columns, encoding=encoding, plain=True)
        return iter(table.texts(*text_columns(table, 1)))
    return (line for _, line in read_lines(path, encoding))


def pair_rows(
    path: StrPath, columns: ColumnChoice, encoding: str | None
) -> tuple[list[str], list[list[str]], list[Any]]:
    """A table's names, cells and pairs. Parsed sentences make a pair of each two in turn."""
    if plain_name(path).suffix.lower() not in PARSED:
        table = read_table(path, columns=columns, encoding=encoding)
        return table.names, [list(row.cells) for row in table.rows], pairs_in(table)
    # A skipped sentence would shift every later pair, so here it is an error.
    with warnings.catch_warnings(action="error", category=RolevecWarning):
        try:
            parses = list(read_texts(path, None, encoding))
        except RolevecWarning as warning:
            raise InputError(f"{warning} Pairs need every sentence: mend it.") from warning
    if len(parses) % 2:
        raise InputError(f"It has {len(parses):,} sentences, but pairs need an even number.", path)
    pairs = list(zip(parses[::2], parses[1::2], strict=True))
    return ["a", "b"], [[str(a), str(b)] for a, b in pairs], pairs
