"""Array types, and the few operations that every layer needs."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def lengths(rows: Array) -> Array:
    """The Euclidean length along the last axis."""
    result: Array = np.sqrt(np.einsum("...i,...i->...", rows, rows))
    return result


def inverse(values: Array) -> Array:
    """1 / values, but 0 for 0."""
    result: Array = np.divide(1, values, out=np.zeros_like(values), where=values != 0)
    return result


def unit(rows: Array) -> Array:
    """Rows at length 1. A row of zeros stays one.

    >>> unit(np.array([[3.0, 4.0], [0.0, 0.0]])).round(1).tolist()
    [[0.6, 0.8], [0.0, 0.0]]
    """
    result: Array = rows * inverse(lengths(rows)[..., None])
    return result


def pack(value: Any) -> Array:
    """Anything that JSON can hold, as an array of bytes to store beside others."""
    return np.frombuffer(json.dumps(value, separators=(",", ":")).encode(), np.uint8)


def unpack(array: Array) -> Any:
    return json.loads(array.tobytes())
