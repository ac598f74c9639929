"""The few things that are written differently for dense and for sparse (CSR) matrices."""

from typing import Any

import numpy as np

from rolevec.arrays import Array

Matrix = Any  # A 2-D NumPy array or a SciPy CSR array. SciPy is imported only once one is met.
SIZES = ("length", "sum")


def is_sparse(matrix: Matrix) -> bool:
    return hasattr(matrix, "tocsr")


def dense(matrix: Matrix) -> Array:
    result: Array = matrix.toarray() if is_sparse(matrix) else matrix
    return result


def as_float(matrix: Matrix) -> Matrix:
    """In single or double precision, with each sparse cell stored once. Copies only if it must."""
    if is_sparse(matrix) and not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix.astype(np.result_type(matrix.dtype, np.float32), copy=False)


def cells(matrix: Matrix) -> Array:
    """The stored values, not copied."""
    result: Array = matrix.data if is_sparse(matrix) else matrix
    return result


def with_cells(matrix: Matrix, values: Array) -> Matrix:
    """A matrix laid out like this one, which takes `values` for its own."""
    if not is_sparse(matrix):
        return values
    result = type(matrix)((values, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)
    result.eliminate_zeros()
    return result


def sizes(matrix: Matrix, by: str, axis: int) -> Array:
    """The sum or the Euclidean length of each row (axis 1) or column (axis 0), as doubles."""
    if is_sparse(matrix):
        values = matrix if by == "sum" else matrix.power(2)
        # Single precision stops counting at 2²⁴, so the sums are a product with doubles.
        ones = np.ones(matrix.shape[axis])
        total = values @ ones if axis else ones @ values
    elif by == "sum":
        total = matrix.sum(axis, dtype=np.float64)
    else:
        total = np.einsum(matrix, [0, 1], matrix, [0, 1], [1 - axis], dtype=np.float64)
    result: Array = total if by == "sum" else np.sqrt(total)
    return result


def scaled(matrix: Matrix, rows: Array, columns: Array | None = None) -> Matrix:
    """A copy with each cell multiplied by its row's factor, and by its column's."""
    rows = rows.astype(matrix.dtype)
    result, sparse = matrix.copy(), is_sparse(matrix)
    values = cells(result)
    values *= np.repeat(rows, np.diff(matrix.indptr)) if sparse else rows[:, None]
    if columns is not None:
        columns = columns.astype(matrix.dtype)
        values *= columns[matrix.indices] if sparse else columns
    return result
