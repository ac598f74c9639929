"""Write results as tables that R, pandas and spreadsheets read as they stand."""

import csv
import json
import math
from collections.abc import Iterable, Sequence
from itertools import chain
from numbers import Real
from typing import Any, TextIO

from rolevec.formats.cells import number
from rolevec.formats.records import as_cell


def write_table(
    file: TextIO, header: Sequence[str], rows: Iterable[Sequence[Any]], *, separator: str = ","
) -> None:
    """Write a header and rows. None and NaN become NA, and no text becomes a formula.

    >>> import sys
    >>> write_table(sys.stdout, ["text", "score"], [["=1+1", -0.5], ["a, b", None]])
    text,score
    '=1+1,-0.5
    "a, b",NA
    """
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    writer.writerows([_cell(value) for value in row] for row in chain([header], rows))


def write_json(file: TextIO, records: Iterable[Any], *, array: bool = False) -> None:
    """Write a record on each line, and with `array` brackets and commas around them."""
    if not array:
        file.writelines(to_json(record) + "\n" for record in records)
        return
    file.write("[")
    for place, record in enumerate(records):
        file.write(("," if place else "") + "\n" + to_json(record))
    file.write("\n]\n")


def to_json(value: Any) -> str:
    """One line of strict JSON, with null for NaN, and text for dates and the like."""
    text = json.dumps(_without_nan(value), ensure_ascii=False, allow_nan=False, default=_plain)
    return text.encode(errors="backslashreplace").decode()  # Half a surrogate pair stays escaped.


def with_new_names(names: Sequence[str], added: Iterable[str]) -> list[str]:
    """A header with more columns. One whose name is taken gets a number.

    >>> with_new_names(["a", "b", "score"], ["score", "reason"])
    ['a', 'b', 'score', 'score_2', 'reason']
    """
    header = list(names)
    for name in added:
        options = chain([name], (f"{name}_{i}" for i in range(2, len(header) + 3)))
        header.append(next(option for option in options if option not in header))
    return header


def _plain(value: Any) -> Any:
    return _without_nan(value.tolist()) if hasattr(value, "tolist") else as_cell(value)


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _cell(value: Any) -> str:
    if value is None or (isinstance(value, Real) and value != value):
        return "NA"
    # The csv module quotes a carriage return only from Python 3.13, or if lines end in one.
    text = str(value).replace("\r\n", "\n").replace("\r", "\n")
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and number(text) is None
    return f"'{text}" if is_formula and isinstance(value, str) else text
