"""Check what users give to `deduplicate`, in whatever form they hold it."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from rolevec.arrays import Array, unit
from rolevec.errors import InputError
from rolevec.inputs import as_texts
from rolevec.search.rows import Row


def as_rows(table: Any, columns: str | int | Sequence[str | int] | None) -> list[Row]:
    """The texts, or the chosen cells of each record."""
    if columns is None:
        if len(getattr(table, "shape", ())) == 2 and table.shape[1] > 1:
            raise InputError("The table has several columns. Pass one, or name them in `columns`.")
        return [(text,) for text in as_texts(table)]
    names = (
        list(columns)
        if isinstance(columns, Iterable) and not isinstance(columns, str)
        else [columns]
    )
    if not names:
        raise InputError("`columns` is empty. Name a column, or leave it out.")
    table = list(table) if isinstance(table, Iterator) else table
    cells = [list(as_texts(_column(table, name))) for name in names]
    if len(set(map(len, cells))) > 1:
        raise InputError("The columns differ in length. Give each row all of its cells.")
    return list(zip(*cells, strict=True))


def _column(table: Any, name: Any) -> Any:
    """A number is a column's name if there is one so named, and else its place from 0."""
    try:
        if isinstance(table, list | tuple):
            if any(isinstance(record, str) for record in table):
                raise TypeError("A text has characters, not columns.")
            return [record[name] for record in table]
        if not isinstance(name, Integral):
            return table[name]
        if isinstance(table, np.ndarray):
            return table[:, int(name)]
        names = list(getattr(table, "column_names", getattr(table, "columns", table)))
        return table[name if name in names else names[int(name)]]
    except Exception as error:  # Each library has an error of its own for this.
        message = f"There is no column {name!r}. Pass a table or records that have it."
        raise InputError(message) from error


def as_groups(within: Iterable[Hashable] | None, count: int, *, has_reference: bool) -> list[int]:
    """A number for each row, which rows share if their keys are equal. Missing keys are equal."""
    if within is None:
        return [0] * count
    if has_reference:
        raise InputError("`within` has no keys for `against`. Name that column in `columns`.")
    numbers: dict[Hashable, int] = {}
    try:
        keys = (None if isinstance(key, float) and np.isnan(key) else key for key in within)
        groups = [numbers.setdefault(key, len(numbers)) for key in keys]
    except TypeError as error:
        raise InputError(
            f"`within` needs a key, such as a label, for each text: {error}."
        ) from error
    if isinstance(within, str) or len(groups) != count:
        found = "one string" if isinstance(within, str) else f"{len(groups):,} keys"
        raise InputError(f"There are {count:,} texts, but `within` is {found}. Give each a key.")
    return groups


def as_vectors(vectors: Any, count: int) -> Array:
    """(count, dim) float32, with rows of length 1 or of zeros."""
    try:
        matrix = np.array(
            vectors if hasattr(vectors, "ndim") and vectors.ndim == 2 else list(vectors), np.float32
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"The vectors must be rows of numbers, of one length: {error}.") from error
    if not count and not len(matrix):
        return np.empty((0, 1), np.float32)
    if matrix.ndim != 2 or len(matrix) != count or not matrix.shape[1]:
        raise InputError(
            f"There are {count:,} texts, but the vectors have the shape {matrix.shape}. "
            "Give one row for each text."
        )
    if len(broken := np.flatnonzero(~np.isfinite(matrix).all(axis=1))):
        message = f"The vector at position {broken[0]:,} holds NaN or infinity. Give it zeros."
        raise InputError(message)
    return unit(matrix)
