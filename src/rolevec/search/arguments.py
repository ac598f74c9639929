"""Check what callers give an index, before anything is written."""

import math
import numbers
import sys
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any, NamedTuple

from rolevec.errors import InputError
from rolevec.inputs import Text, as_texts
from rolevec.search.metadata import as_json

Id = str | int
Duration = float | timedelta


class Addition(NamedTuple):
    id: Id | None  # None until it is given a number
    text: Text
    metadata: str | None  # JSON


def as_additions(texts: Any, ids: Any, metadata: Any) -> list[Addition]:
    given = list(as_texts(texts))
    names = [None] * len(given) if ids is None else as_ids(ids)
    notes = [None] * len(given) if metadata is None else list(map(as_json, _as_list(metadata)))
    for what, values in ("ids", names), ("metadata", notes):
        if len(values) != len(given):
            found = f"There are {len(given):,} texts, but {what} for {len(values):,}."
            raise InputError(f"{found} Give one for each text.")
    seen = set()
    for name in [] if ids is None else map(str, names):
        if name in seen:
            raise InputError(f"The id {name!r} is given twice. Give each text its own.")
        seen.add(name)
    for text in given:
        _check_storable(str(text))
    return list(map(Addition, names, given, notes))


def as_ids(values: Any) -> list[Id]:
    if len(getattr(values, "shape", ())) > 1:
        raise InputError("The ids are a table. Pass one column of it.")
    return [as_id(value) for value in _as_list(values)]


def as_id(value: Any) -> Id:
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return int(value)
    if not isinstance(value, str) or not value:
        raise InputError(f"Found {value!r:.40} where an id should be. Give a string or an integer.")
    _check_storable(value)
    return str(value)


def as_count(k: Any) -> int:
    """
    >>> as_count(2.0)
    2
    """
    number: Any = k if isinstance(k, numbers.Real) else math.nan
    if not (1 <= number < math.inf and number == int(number)):
        raise InputError(f"k is {k!r:.40}. Ask for a whole number of hits, 1 or more.")
    return min(int(number), sys.maxsize)


def as_seconds(name: str, value: Any) -> float:
    seconds = value.total_seconds() if isinstance(value, timedelta) else value
    if not isinstance(seconds, numbers.Real) or not float(seconds) >= 0:
        raise InputError(f"{name} is {value!r:.40}. Give a number of seconds, 0 or more.")
    return float(seconds)


def _as_list(values: Any) -> list[Any]:
    """One value counts as a list of one, and a table as a list of its rows."""
    for method in "to_pylist", "to_dicts":  # Arrow and Polars
        if hasattr(values, method):
            return list(getattr(values, method)())
    dimensions = len(getattr(values, "shape", [None]))
    if dimensions == 2 and hasattr(values, "to_dict"):  # pandas
        return list(values.to_dict("records"))
    is_one = isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable)
    return [values] if is_one or dimensions == 0 else list(values)


def _check_storable(text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        cause = f"{text[:40]!r} holds half a surrogate pair, which is not text."
        raise InputError(f"{cause} Decode it with its own encoding.") from error
