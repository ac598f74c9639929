"""Metadata as it is stored, and `Scope`: the texts that a filter admits and that are still live."""

import hashlib
import json
import time
from collections.abc import Iterable, Mapping
from typing import Any

from rolevec.arrays import Array
from rolevec.errors import InputError
from rolevec.search.database import Connection, decoding, select_rows

Where = Mapping[str, Any] | None
_SCALAR = str | int | float | None


class Scope:
    """The texts that have not expired, and whose metadata has each field of `where`.

    `condition` is SQL for a row of `texts`. It holds digests, and none of the user's own text.
    """

    def __init__(self, where: Where = None) -> None:
        if not isinstance(where, Mapping | None):
            raise InputError(f"where is {where!r:.40}. Give a dict, as in {{'tenant': 'acme'}}.")
        self._fields = [_has_tag(name, wanted) for name, wanted in (where or {}).items()]
        self.condition = f"({expired()}) IS NOT TRUE AND {self.admits('texts.row')}"

    def admits(self, row: str) -> str:
        """SQL for the filter alone, given the name of a column of rows."""
        each = [f"EXISTS (SELECT 1 FROM tags WHERE row = {row} AND {f})" for f in self._fields]
        return " AND ".join(each) or "TRUE"

    def rows(self, db: Connection) -> Array | None:
        """The rows that the filter admits, live or not. None if there is no filter."""
        if not self._fields:
            return None
        each = (f"SELECT DISTINCT row FROM tags WHERE {field}" for field in self._fields)
        return select_rows(db, " INTERSECT ".join(each))


def expired() -> str:
    """SQL for a row of `texts` whose time is over. The next write deletes it."""
    return f"texts.expires <= {time.time()!r}"


def as_json(metadata: Any) -> str | None:
    try:
        return None if metadata is None else json.dumps(metadata, default=_plain)
    except (TypeError, ValueError, RecursionError) as error:
        message = f"Metadata is stored as JSON, which cannot hold this: {error}. Convert it first."
        raise InputError(message) from error


def write_tags(db: Connection, row: int, metadata: str | None) -> None:
    """Make a row's fields searchable: single values, and the strings and integers in a list."""
    with decoding("a text's metadata"):
        fields = json.loads(metadata or "null")
    if not isinstance(fields, dict):
        return
    tags = set()
    for name, value in fields.items():
        if isinstance(value, list):
            tags |= {_tag(name, item) for item in value if isinstance(item, str | int)}
        elif isinstance(value, _SCALAR):
            tags.add(_tag(name, value))
    db.executemany("INSERT INTO tags VALUES (?, ?)", [(row, tag) for tag in tags])


def _has_tag(name: Any, wanted: Any) -> str:
    """SQL for a row of `tags`. Of several values, any will do."""
    several = isinstance(wanted, Iterable) and not isinstance(wanted, str | bytes | Mapping)
    values = json.loads(as_json(list(wanted) if several else [wanted]) or "")
    if not all(isinstance(value, _SCALAR) for value in values):
        raise InputError(
            f"The filter on {name!r} is {wanted!r:.40}. Give a string, a number, True, False or "
            "None, or a list of those."
        )
    literals = ", ".join(f"x'{_tag(str(name), value).hex()}'" for value in values)
    return f"tag IN ({literals})"


def _tag(name: str, value: Any) -> bytes:
    """
    >>> _tag("year", 2024) == _tag("year", 2024.0) != _tag("year", "2024")
    True
    """
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return hashlib.blake2b(json.dumps([name, value]).encode(), digest_size=16).digest()


def _plain(value: Any) -> Any:
    if not hasattr(value, "tolist"):  # NumPy's numbers and arrays have it.
        raise TypeError(type(value).__name__)
    return value.tolist()
