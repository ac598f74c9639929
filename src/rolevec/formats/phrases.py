"""Lists of phrases: the parts of each, and then its label."""

from rolevec.errors import InputError, StrPath
from rolevec.formats.cells import is_numeric
from rolevec.formats.tables import ColumnChoice, read_table


def read_phrases(
    path: StrPath, *, columns: ColumnChoice = None, encoding: str | None = None
) -> list[tuple[str, ...]]:
    """Rows of `functor argument phrase` or `subject verb object phrase`, from any table.

    Columns of numbers, such as frequencies, are passed over.
    """
    table = read_table(path, columns=columns, encoding=encoding)
    if not table.rows:
        raise InputError("The list is empty. Check that it is the right file.", path)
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
