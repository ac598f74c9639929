"""The columns of a user's file to deduplicate or to index."""

from typing import Any

from rolevec.errors import InputError, StrPath
from rolevec.formats.cells import TEXT_NAMES, is_numeric, name_parts
from rolevec.formats.records import SAMPLE
from rolevec.formats.tables import Table, read_table


class TextFile:
    """A table with the columns that hold its texts."""

    def __init__(self, path: StrPath, columns: str | None, encoding: str | None) -> None:
        self.table = table = read_table(path, columns=columns, encoding=encoding, plain=True)
        self.places = table.chosen or ((_only_text(table),) if table.rows else ())
        self.columns = [table.texts(place) for place in self.places]

    @property
    def names(self) -> list[str]:
        return [self.table.names[place] for place in self.places]

    def text(self, position: int) -> str:
        return " | ".join(column[position] for column in self.columns)

    def line(self, position: int) -> int:
        return self.table.rows[position].line

    def by_number(self, width: int) -> dict[str, list[str]]:
        """The columns under names that two files have in common."""
        return {str(i): self.columns[i] if self.columns else [] for i in range(width)}

    def ids(self, column: str) -> list[str]:
        folded = [name.casefold() for name in self.table.names]
        numbers = [str(place) for place in range(1, len(folded) + 1)]
        for names in self.table.names, folded, numbers:
            if (name := column.casefold() if names is folded else column) in names:
                return _checked_ids(self.table, names.index(name))
        choices = ", ".join(self.table.names[:20])
        raise InputError(
            f"There is no column {column!r}. Give --id from: {choices}.", self.table.path
        )

    def metadata(self) -> list[dict[str, Any] | None]:
        """Each row's other cells."""
        others = [(i, name) for i, name in enumerate(self.table.names) if i not in self.places]
        return [{name: row.cells[i] for i, name in others} or None for row in self.table.rows]


def _only_text(table: Table) -> int:
    """Rows that agree in one text may differ in another, so the choice is then the user's."""
    if table.width == 1:
        return 0
    found = [place for place in range(table.width) if _holds_text(table, place)]
    if len(found) > 1:
        names = [table.names[place] if table.header else str(place + 1) for place in found]
        raise InputError(
            f"Several columns hold text: {', '.join(names[:10])}. Choose with --columns, "
            f"as in --columns {names[0]}.",
            table.path,
        )
    if not found:
        raise InputError("No column evidently holds the texts. Name it in --columns.", table.path)
    return found[0]


def _holds_text(table: Table, place: int) -> bool:
    """Whether it has phrases, or words under a name such as `answer`. Labels and ids do not."""
    sample = table.rows[:: max(1, len(table.rows) // SAMPLE)]
    cells = [cell for row in sample if (cell := row.cells[place].strip())]
    parts = name_parts(table.header[place]) if table.header else []
    if not cells or is_numeric(cells) or "id" in parts:
        return False
    return sum(map(_is_phrase, cells)) > 0.3 * len(cells) or not TEXT_NAMES.isdisjoint(parts)


def _is_phrase(cell: str) -> bool:
    *before, last = cell.split()
    unspaced = len(last) > 12 and not last.isascii()  # As in Chinese
    return unspaced or any(word.rstrip(",.!?:").isalpha() for word in before)


def _checked_ids(table: Table, place: int) -> list[str]:
    lines: dict[str, int] = {}
    for name, row in zip(table.texts(place), table.rows, strict=True):
        if not name or name in lines:
            cause = f"The id {name!r} is on line {lines[name]} too" if name else "The id is empty"
            raise InputError(f"{cause}. Give each row its own.", table.path, row.line)
        lines[name] = row.line
    return list(lines)
