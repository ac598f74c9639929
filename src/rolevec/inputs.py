"""Texts as people pass them: lists, generators, arrays, columns of frames, Docs and gaps."""

import numbers
from collections.abc import Iterable, Iterator
from typing import Any

from rolevec.errors import InputError
from rolevec.syntax.language import english
from rolevec.syntax.parse import Parse
from rolevec.syntax.parser import tree_of
from rolevec.syntax.segment import check_length

Text = str | Parse


def as_text(value: Any) -> Text:
    """A missing value is the empty text, which has no vector."""
    if isinstance(value, str):
        return check_length(str(value))
    if isinstance(value, Parse):
        return value
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, numbers.Real):
        return str(value) if value == value else ""  # A cell of digits; NaN differs from itself.
    if hasattr(value, "as_py"):  # One of Arrow's scalars
        return as_text(value.as_py())
    if _is_doc(value):
        return Parse(tree_of(value), english(), value.text)
    raise InputError(f"Found {type(value).__name__} {value!r:.40} where a text should be.")


def as_texts(values: Any) -> Iterator[Text]:
    """One text counts as a list of one."""
    if isinstance(values, str | bytes | Parse) or _is_doc(values):
        return iter([as_text(values)])
    if len(getattr(values, "shape", ())) == 2:
        return (as_text(row[0]) for row in _rows(values, 1, "one column of texts"))
    if not _is_list(values):
        raise InputError(f"Found {type(values).__name__} where a list of texts should be.")
    return map(as_text, _python_values(values))


def as_pairs(values: Any) -> Iterator[tuple[Text, Text]]:
    """Pairs from a list of them, a table of two columns, or what `read_pairs` gives."""
    values = getattr(values, "pairs", values)
    if len(getattr(values, "shape", ())) == 2:
        values = _rows(values, 2, "two columns of texts")
    if not _is_list(values):
        raise InputError(f"Found {type(values).__name__} where a list of pairs should be.")
    for pair in _python_values(values):
        if not _is_list(pair) or len(pair := tuple(pair)) != 2:
            raise InputError(f"Found {pair!r:.40} where a pair should be. Pass [(a, b), ...].")
        yield as_text(pair[0]), as_text(pair[1])


def _rows(table: Any, width: int, wanted: str) -> Iterable[Any]:
    if table.shape[1] != width:
        raise InputError(f"The table has {table.shape[1]} columns. Pass {wanted}.")
    if hasattr(table, "column_names"):  # Arrow
        return zip(*map(_python_values, table.columns), strict=True)
    if hasattr(table, "iter_rows"):  # Polars
        table = table.iter_rows()
    rows: Iterable[Any] = table.to_numpy() if hasattr(table, "to_numpy") else table
    return rows


def _python_values(values: Any) -> Iterable[Any]:
    """Arrow's columns are converted a slice at a time, which is far faster than one by one."""
    if hasattr(values, "to_pylist"):
        for start in range(0, len(values), 1000):
            yield from values.slice(start, 1000).to_pylist()
    else:
        yield from values


def _is_list(value: Any) -> bool:
    if type(value).__name__ == "LazyFrame":
        raise InputError("This Polars frame is lazy. Pass its .collect().")
    iterable = isinstance(value, Iterable) or hasattr(value, "__getitem__")
    return iterable and not isinstance(value, str | bytes | dict) and not _is_doc(value)


def _is_doc(value: Any) -> bool:
    return hasattr(type(value), "noun_chunks")  # A Doc or a Span, told without importing spaCy
