"""How alike two vectors are."""

import numpy as np

from rolevec.arrays import Array, lengths
from rolevec.errors import check_choice
from rolevec.spaces.matrices import Matrix, as_float, dense, sizes
from rolevec.spaces.operations import check_not_negative

MEASURES = ("cosine", "dot", "euclidean", "lin")
_BLOCK = 1 << 22  # The most cells made dense at once.


def similarity(u: Array, v: Array, measure: str = "cosine") -> Array:
    """Along the last axis. NaN where the measure is 0/0, as for the cosine with a zero vector.

    >>> u, v = np.array([3.0, 0.0]), np.array([3.0, 4.0])
    >>> [float(similarity(u, v, measure).round(2)) for measure in MEASURES]
    [0.6, 9.0, 0.2, 0.6]
    """
    check_choice("measure", measure, MEASURES)
    if measure == "euclidean":
        nearness: Array = 1 / (1 + lengths(u - v))
        return nearness
    if measure == "lin":
        for vectors in (u, v):
            check_not_negative(vectors, "Lin's measure")
        return _ratio(((u + v) * ((u > 0) & (v > 0))).sum(-1), (u + v).sum(-1))
    dot: Array = np.einsum("...i,...i->...", u, v)
    return dot if measure == "dot" else _ratio(dot, lengths(u) * lengths(v))


def similarity_to_rows(vector: Array, rows: Matrix, measure: str) -> Array:
    """`similarity` of one vector with each row of a dense or sparse matrix."""
    check_choice("measure", measure, MEASURES)
    rows = as_float(rows)
    vector = vector.astype(rows.dtype)
    if measure in ("cosine", "dot"):
        dot: Array = rows @ vector
        return dot if measure == "dot" else _ratio(dot, sizes(rows, "length", 1) * lengths(vector))
    result = np.empty(rows.shape[0])
    for block in blocks(*rows.shape):
        result[block] = similarity(vector, dense(rows[block]), measure)
    return result


def blocks(count: int, width: int) -> list[slice]:
    """Split `count` rows of this width into blocks that are small when dense."""
    step = max(1, _BLOCK // max(width, 1))
    return [slice(start, start + step) for start in range(0, count, step)]


def _ratio(above: Array, below: Array) -> Array:
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(below == 0, np.nan, above / below)
