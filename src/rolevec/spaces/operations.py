"""What was done to a space, as plain data that can be replayed on new rows.

Each operation holds what it learnt from the core matrix and treats every row on its own, so a row
gets the same vector in the core, alone, or in any batch.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rolevec.arrays import Array, inverse
from rolevec.errors import InputError
from rolevec.spaces.matrices import Matrix, as_float, cells, is_sparse, scaled, sizes, with_cells

WEIGHTINGS = ("ppmi", "epmi", "plmi", "plog")


@dataclass(frozen=True, eq=False)
class Weighting:
    """With epmi = P(context | word) / P(context): ppmi = ln max(epmi, 1), plmi = count · ppmi.

    plog is ln max(count, 1).
    """

    scheme: str
    rarity: Array  # (columns,): 1 / P(context) in the core

    def __call__(self, counts: Matrix) -> Matrix:
        check_not_negative(counts, f"{self.scheme} weighting")
        if self.scheme == "plog":
            return with_cells(counts, np.log(np.maximum(cells(counts), 1)))
        epmi = scaled(counts, inverse(sizes(counts, "sum", axis=1)), self.rarity)
        if self.scheme == "epmi":
            return epmi
        values = cells(epmi)
        np.log(np.maximum(values, 1, out=values), out=values)
        if self.scheme == "plmi":
            values *= cells(counts)
        return with_cells(epmi, values)


@dataclass(frozen=True, eq=False)
class RowNormalisation:
    by: str

    def __call__(self, rows: Matrix) -> Matrix:
        return scaled(rows, inverse(sizes(rows, self.by, axis=1)))


@dataclass(frozen=True, eq=False)
class Scaling:
    factor: float

    def __call__(self, rows: Matrix) -> Matrix:
        return rows * self.factor


@dataclass(frozen=True, eq=False)
class Selection:
    kept: Array  # column numbers

    def __call__(self, rows: Matrix) -> Matrix:
        return rows[:, self.kept]


@dataclass(frozen=True, eq=False)
class Projection:
    matrix: Array  # (columns, dim)

    def __call__(self, rows: Matrix) -> Matrix:
        return rows @ self.matrix


@dataclass(frozen=True, eq=False)
class NonNegativeProjection:
    """For a row x, the w ≥ 0 that minimises ‖x - wH‖, where Hᵀ = QR holds NMF's components."""

    q: Array  # (columns, dim)
    r: Array  # (dim, dim)

    def __call__(self, rows: Matrix) -> Matrix:
        from scipy.optimize import nnls

        check_not_negative(rows, "NMF")
        result = rows @ self.q
        for row in result:
            row[:] = nnls(self.r, row, maxiter=100 * len(row))[0]
        return result


Operation = Weighting | RowNormalisation | Scaling | Selection | Projection | NonNegativeProjection


def replay(operations: Iterable[Operation], counts: Any) -> Matrix:
    """Do to `counts`, a dense or sparse matrix with the core's columns, what the core had done."""
    rows = as_float(counts.tocsr() if is_sparse(counts) else np.asarray(counts))
    for operation in operations:
        rows = operation(rows)
    return rows


def check_not_negative(matrix: Matrix, purpose: str) -> None:
    if cells(matrix).min(initial=0) < 0:
        raise InputError(
            f"These vectors have negative values, on which {purpose} has no meaning. "
            "Use it on counts or their weights, before any SVD."
        )
