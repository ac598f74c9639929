"""Files of lines: values with a separator between them, or one text on each line."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from rolevec.errors import InputError, RolevecWarning, StrPath
from rolevec.formats.cells import SPACES, TEXT_NAMES, is_numeric, name_parts
from rolevec.formats.grids import squared
from rolevec.formats.records import SAMPLE, Content, Reread, Row, plain_rows, usual_width
from rolevec.formats.source import Source
from rolevec.formats.text import suffix_of

SEPARATORS = ("\t", ";", "|", ",")  # The less one is used in sentences, the earlier it comes.
NAMED_TABLES = (".csv", ".tsv")


def read_separated(source: Source, head: list[str], wanted: list[str], *, plain: bool) -> Content:
    """`head` holds the first lines that are not blank, and `wanted` the columns asked for.

    With `plain`, a file that shows no sign of being a table holds one text on each line.
    """
    suffix, may_be_lines = suffix_of(source.path), plain and not wanted
    separator = _find_separator(head, least=0.5 if may_be_lines else 0.2)
    if may_be_lines:
        if suffix not in NAMED_TABLES and not _looks_tabular(head, separator):
            return whole_lines(source)
        if separator == SPACES:
            separator = None
    separator = separator or ("," if suffix == ".csv" else "\t")
    if may_be_lines and _is_punctuation(head, separator):
        if separator in head[0]:
            warn_of_whole_lines(source.path)
        separator = "\t"  # It has one column, which may still have a header and quotes.
    quoted = _uses_quotes(source.lines(), head, separator)
    rows = Reread(lambda: _split(source.lines(), separator, quoted, source.path))
    try:
        return squared("separated", rows, wanted, source.path, separator)
    except InputError:
        if not may_be_lines or suffix in NAMED_TABLES or separator != "\t":
            raise
    warn_of_whole_lines(source.path)  # Its tabs make no regular table.
    return whole_lines(source)


def whole_lines(source: Source) -> Content:
    """One text on each line, commas and all."""
    rows = Reread(lambda: plain_rows(source.lines()))
    return Content("lines", None, rows, list(islice(rows, SAMPLE)))


def warn_of_whole_lines(path: str) -> None:
    """Name the guess that a file which might be a table is not one."""
    message = f"{path}: each line was read as one text. If it is a table, give --columns."
    warnings.warn(message, RolevecWarning, stacklevel=2)


def _looks_tabular(head: list[str], separator: str | None) -> bool:
    """Sentences have commas too. So this takes tabs within most lines, or a header."""
    if separator is None or separator == SPACES:
        return _has_unnamed_index(head)
    if separator == "\t":
        return 2 * sum("\t" in line.strip() for line in head) > len(head)
    names = [name.strip('" ') for name in head[0].strip().split(separator)]
    if any(" " in name for name in names):
        return False
    return _has_unnamed_index(head) or any(TEXT_NAMES & set(name_parts(name)) for name in names)


def _has_unnamed_index(head: list[str]) -> bool:
    """As pandas and R write CSV by default."""
    starts = [line.partition(",")[0].strip('"') for line in head if "," in line]
    return len(starts) > 1 and starts[0] == "" and starts[1].isdecimal()


def _is_punctuation(head: list[str], separator: str) -> bool:
    """Whether commas or semicolons stand as in sentences: after a word, and before a space."""
    holding = [line for line in head if separator in line and not line.startswith('"')]
    if separator not in ",;" or not holding or any(f'"{separator}' in line for line in head):
        return False
    text = re.sub(r"\d,\d{3}\b", "", "".join(holding))  # Such as 1,000 stand in sentences too.
    if text.count(separator + " ") < max(1, text.count(separator)) or f'{separator} "' in text:
        return False
    columns = zip(*(line.split(separator) for line in holding), strict=False)
    names = {part for name in head[0].split(separator) for part in name_parts(name)}
    is_short = len(names) <= 2 * (head[0].count(separator) + 1)
    has_header = separator in head[0] and is_short and bool(names & TEXT_NAMES)
    return not has_header and not any(map(is_numeric, columns))


def _find_separator(head: list[str], *, least: float) -> str | None:
    """The separator that splits the most rows into the same number of cells.

    None if that is not over the share `least`.
    """
    fits = {separator: _fit(head, separator) for separator in SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    share, _ = fits[best]
    if share > 0.5:
        return best
    if _fit(head, SPACES)[0] > 0.9:
        return SPACES
    return best if share > least else None


def _fit(head: list[str], separator: str) -> tuple[float, bool]:
    """The share of rows with the usual width, and whether the separator is unlike punctuation."""
    rows: list[Row] = []
    with suppress(InputError):  # The sample may end within a cell, or the file have a fault.
        rows.extend(_split(head, separator, _uses_quotes(head, head, separator), ""))
    if separator in ",;":
        read = sum(len(io.StringIO(row.source, newline="").readlines()) for row in rows)
        rest = [line for line in head[read:] if line.strip(separator + " \r\n")]
        rows.extend(_literal(rest, separator))
    width = usual_width(rows)
    if width == 1:
        return 0.0, False
    # Text has no tabs, so rows with any number of them speak for tabs.
    widths = [len(row.cells) for row in rows]
    regular = sum(found > 1 if separator == "\t" else found == width for found in widths)
    text = "".join(head)
    tight = separator in "\t|" or 2 * text.count(separator + " ") < text.count(separator)
    return regular / len(rows), tight


def _uses_quotes(lines: Iterable[str], head: Sequence[str], separator: str) -> bool:
    """Tabs and bars are as often written with no quoting, and a quote is then part of the text.

    So there quotes count only if they all pair up, and make a regular table.
    """
    if separator not in "\t|":
        return separator != SPACES
    first: list[Row] = []
    with suppress(InputError):  # The sample may end within a cell.
        first.extend(_quoted(head, separator, ""))
    width = usual_width(first)
    with suppress(InputError):
        texts = (("".join(row.cells), len(row.cells)) for row in _quoted(lines, separator, ""))
        broken = ((text, cells) for text, cells in texts if "\n" in text or "\r" in text)
        return all(cells == width and separator not in text for text, cells in broken)
    return False


def _split(lines: Iterable[str], separator: str, quoted: bool, path: StrPath) -> Iterator[Row]:
    """The rows that are not empty."""
    return _quoted(lines, separator, path) if quoted else _literal(lines, separator)


def _literal(lines: Iterable[str], separator: str) -> Iterator[Row]:
    for row in plain_rows(lines):
        cells = row.cells[0].split(None if separator == SPACES else separator)
        if any(map(str.strip, cells)):
            yield Row(row.line, cells, row.source)


def _quoted(lines: Iterable[str], separator: str, path: StrPath) -> Iterator[Row]:
    taken: list[str] = []  # The lines of the row that is being read

    def noted() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(noted(), delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            source = "".join(taken)
            # A lone "" is how an empty text is written in a table of one column.
            if any(map(str.strip, cells)) or source.strip() == '""':
                yield Row(start, cells, source)
            start = reader.line_num + 1
            taken.clear()
    except csv.Error as error:
        cause = "A quote that opens a cell here does not close at the cell's end"
        if "field limit" in str(error):
            cause += f", or the cell has over {csv.field_size_limit():,} characters"
        message = f'{cause}. Put the whole cell in quotes, and write each quote in it as "".'
        raise InputError(message, path, start) from error
