"""Lists of phrases: the parts of each, and then its label."""

from rolevec.errors import InputError, StrPath
from rolevec.formats.cells import is_numeric
from rolevec.formats.tables import ColumnChoice, Table, read_table

HEADERS = ("functor", "argument", "phrase"), ("subject", "verb", "object", "phrase")


def read_phrases(
    path: StrPath, *, columns: ColumnChoice = None, encoding: str | None = None
) -> list[tuple[str, ...]]:
    """Rows of `functor argument phrase` or `subject verb object phrase`, from any table.

    A header with these names says which columns they are. Otherwise they are taken in order, and
    columns of numbers, such as frequencies, are passed over.
    """
    table = read_table(path, columns=columns, encoding=encoding)
    if not table.rows:
        raise InputError("The list is empty. Check that it is the right file.", path)
    if not table.chosen and (named := _by_name(table)):
        return named
    texts = [table.texts(place) for place in table.chosen or range(table.width)]
    if not table.chosen:
        texts = [column for column in texts if any(column) and not is_numeric(column)]
    if not 2 <= len(texts) <= 4:
        raise InputError(
            f"Found {len(texts)} columns of words. A phrase is 'functor argument phrase' or "
            "'subject verb object phrase'. Choose the columns with --columns.",
            path,
            table.rows[0].line,
        )
    return list(zip(*texts, strict=True))


def _by_name(table: Table) -> list[tuple[str, ...]]:
    """Above single words, a header with other names among these looks like one more row."""
    names = [name.strip().lower() for name in table.header or table.rows[0].cells]
    for header in HEADERS:
        if set(header) <= set(names):
            rows = list(zip(*(table.texts(names.index(name)) for name in header), strict=True))
            return rows if table.header else rows[1:]
    return []
