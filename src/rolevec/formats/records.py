"""Split the text of a table into rows of cells: separated values, JSON Lines or plain lines."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from rolevec.errors import InputError, StrPath

SEPARATORS = ("\t", ";", "|", ",")  # The less one is used in sentences, the earlier it comes.
SPACES = " "
SAMPLE = 500  # The rows that decide the layout.


class Row(NamedTuple):
    line: int  # Where it starts, counted from 1.
    cells: list[str]
    source: str  # As it stands in the file, with its line end.


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, only CR and LF end one."""
    return io.StringIO(text, newline="").readlines()


def plain_rows(lines: Sequence[str]) -> list[Row]:
    return [Row(i, [line.rstrip("\r\n")], line) for i, line in enumerate(lines, 1) if line.strip()]


def separated_rows(lines: Sequence[str], separator: str, path: StrPath) -> list[Row]:
    """The rows that are not empty."""
    if separator == SPACES:
        return list(_literal(lines, None))
    if separator in ",;":
        return list(_quoted(lines, separator, path))
    # Tabs and bars are as often written with no quoting, and a quote is then part of the text.
    # So quotes count only if they all pair up, and make a regular table.
    with suppress(InputError):
        rows = list(_quoted(lines, separator, path))
        broken = [row for row in rows if any("\n" in cell or "\r" in cell for cell in row.cells)]
        width = usual_width(rows)
        if all(len(row.cells) == width and separator not in "".join(row.cells) for row in broken):
            return rows
    return list(_literal(lines, separator))


def find_separator(lines: Sequence[str], *, least: float) -> str | None:
    """The separator that splits the most rows into the same number of cells.

    None if that is not over the share `least`.
    """
    sample = list(islice(filter(str.strip, lines), SAMPLE))
    fits = {separator: _fit(sample, separator) for separator in SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    if fits[best][0] > 0.5:
        return best
    if _fit(sample, SPACES)[0] > 0.9:
        return SPACES
    return best if fits[best][0] > least else None


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows[:SAMPLE] if len(row.cells) > 1)
    return widths.most_common(1)[0][0] if widths else 1


def is_json(lines: Sequence[str]) -> bool:
    first = next(filter(str.strip, lines), "").strip()
    with suppress(ValueError, RecursionError):
        return first.startswith(('{"', '["', "{ ", "[{")) and bool(json.loads(first))
    return False


def json_rows(lines: Sequence[str], path: StrPath) -> tuple[list[str] | None, list[Row]]:
    """The keys, if the lines hold objects, and a row for each line."""
    records = [(row, _json_value(row, path)) for row in plain_rows(lines)]
    keys = list({key: 0 for _, value in records if isinstance(value, dict) for key in value})
    rows = []
    for row, value in records:
        if keys and not isinstance(value, dict):
            raise InputError("Other lines hold a JSON object. Make this one too.", path, row.line)
        if isinstance(value, dict):
            value = [value.get(key) for key in keys]
        items = value if isinstance(value, list) else [value]
        rows.append(row._replace(cells=[_json_cell(item) for item in items]))
    return [_json_cell(key) for key in keys] or None, rows


def _json_value(row: Row, path: StrPath) -> Any:
    remedy = "JSON Lines has one whole object on each line."
    try:
        value = json.loads(row.source)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too large or too deeply nested")
        raise InputError(f"This line is not JSON ({cause}). {remedy}", path, row.line) from error
    if isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        raise InputError(f"This line holds a list of records. {remedy}", path, row.line)
    return value


def _json_cell(value: Any) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="replace").decode()  # JSON can spell half a surrogate pair.


def _literal(lines: Sequence[str], separator: str | None) -> Iterator[Row]:
    for row in plain_rows(lines):
        cells = row.cells[0].split(separator)
        if any(map(str.strip, cells)):
            yield row._replace(cells=cells)


def _quoted(lines: Sequence[str], separator: str, path: StrPath) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = 0
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Row(start + 1, cells, "".join(lines[start : reader.line_num]))
            start = reader.line_num
    except csv.Error as error:
        cause = "A quote that opens a cell here does not close at the cell's end"
        if "field limit" in str(error):
            cause += f", or the cell has over {csv.field_size_limit():,} characters"
        message = f'{cause}. Put the whole cell in quotes, and write each quote in it as "".'
        raise InputError(message, path, start + 1) from error


def _fit(sample: list[str], separator: str) -> tuple[float, bool]:
    """The share of rows with the usual width, and whether the separator is unlike punctuation."""
    rows: list[Row] = []
    if separator in ",;":
        with suppress(InputError):  # The sample may end within a cell, or the file have a fault.
            rows.extend(_quoted(sample, separator, ""))
        read = sum(len(split_lines(row.source)) for row in rows)
        rest = [line for line in sample[read:] if line.strip(separator + " \r\n")]
        rows.extend(_literal(rest, separator))
    else:
        rows = separated_rows(sample, separator, "")
    width = usual_width(rows)
    if width == 1:
        return 0.0, False
    # Text has no tabs, so rows with any number of them speak for tabs.
    regular = sum(len(r.cells) > 1 if separator == "\t" else len(r.cells) == width for r in rows)
    text = "".join(sample)
    tight = separator in "\t|" or 2 * text.count(separator + " ") < text.count(separator)
    return regular / len(rows), tight
