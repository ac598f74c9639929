"""The regressions that fit matrices and tensors to observed phrase vectors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array

Penalties = float | Sequence[float] | Array


class Ridge(NamedTuple):
    matrix: Array  # (out, in), or (out, in + 1) with the intercept last
    penalty: float
    scores: Array  # The GCV of each penalty, NaN where it is 0/0. Empty if there was only one.
    undetermined: bool  # No penalty scored better than another, so the middle one was taken.


def ridge(
    X: Array, Y: Array, penalties: Penalties, *, intercept: bool = False, prior: Array | None = None
) -> Ridge:
    """Minimise ‖X Mᵀ + c - Y‖² + λ‖M - prior‖², for X (n, in), Y (n, out) and prior (out, in).

    λ is the first of `penalties` with the least generalised cross-validation error,
    GCV = RSS / (n (1 - trace / n)²). With λ = 0 the result is the least-squares solution of least
    norm, in which the intercept c counts. It is computed in double precision, and has X's.

    >>> ridge(np.eye(2), np.array([[2.0, 0.0], [4.0, 6.0]]), 1).matrix.tolist()
    [[1.0, 2.0], [0.0, 3.0]]
    """
    grid = np.atleast_1d(np.asarray(penalties, dtype=np.float64))
    dtype = np.result_type(X.dtype, np.float32)
    X, Y = X.astype(np.float64, copy=False), Y.astype(np.float64, copy=False)
    if prior is not None:
        Y = Y - X @ prior.T
    spectrum = _Spectrum(X - X.mean(0), Y - Y.mean(0)) if intercept else _Spectrum(X, Y)
    scores = spectrum.gcv(grid, intercept) if len(grid) > 1 else np.empty(0)
    penalty, undetermined = _choose(grid, scores)
    if penalty == 0:
        # Directions that hold only rounding error would get huge weights, so they are cut off.
        cutoff = np.finfo(dtype).eps.item() * min(X.shape) + np.finfo(X.dtype).eps * max(X.shape)
        matrix = np.linalg.lstsq(with_ones(X) if intercept else X, Y, rcond=cutoff)[0].T
    else:
        matrix = spectrum.solve(penalty)
        if intercept:
            matrix = np.column_stack([matrix, Y.mean(0) - matrix @ X.mean(0)])
    if prior is not None:
        matrix[:, : X.shape[1]] += prior
    return Ridge(np.ascontiguousarray(matrix, dtype), penalty, scores, undetermined)


def two_step(
    subjects: Array,
    sentences: Array,
    object_ids: Array,
    objects: Array,
    penalties: Penalties,
    *,
    second_penalties: Penalties | None = None,
    intercept: bool = False,
) -> Array:
    """A verb's tensor T (out, subject, object), with sentence ≈ Σⱼₗ T[:, j, l] subjectⱼ objectₗ.

    Row i is one triple: `subjects[i]`, `objects[object_ids[i]]` and their `sentences[i]`. Step 1
    fits a matrix from subjects to sentences for each object. Step 2 fits the tensor from objects
    to those matrices, with `second_penalties` if given. An intercept adds 1 to both input sizes.
    """
    order = np.argsort(object_ids, kind="stable")
    used, starts = np.unique(object_ids[order], return_index=True)
    matrices = np.stack(
        [
            ridge(subjects[rows], sentences[rows], penalties, intercept=intercept).matrix
            for rows in np.split(order, starts[1:])
        ]
    )
    second = penalties if second_penalties is None else second_penalties
    flat = ridge(objects[used], matrices.reshape(len(used), -1), second, intercept=intercept)
    return flat.matrix.reshape(*matrices.shape[1:], -1)


def with_ones(rows: Array) -> Array:
    """Rows with a 1 appended, which is what an intercept multiplies."""
    return np.column_stack([rows, np.ones(len(rows), rows.dtype)])


class _Spectrum:
    """X = U S Vᵀ, from the smaller of XXᵀ and XᵀX. After that, a penalty costs next to nothing."""

    def __init__(self, X: Array, Y: Array) -> None:
        self.count, self.total = len(X), float(np.vdot(Y, Y))
        wide = len(X) <= X.shape[1]
        squares, vectors = np.linalg.eigh(X @ X.T if wide else X.T @ X)
        real = squares > squares[-1] * np.finfo(np.float64).eps * max(X.shape)
        self.squares, vectors = squares[real], vectors[:, real]  # S²
        values = np.sqrt(self.squares)
        self.right = X.T @ (vectors / values) if wide else vectors  # V
        self.targets = vectors.T @ Y if wide else (vectors / values).T @ (X.T @ Y)  # UᵀY

    def gcv(self, grid: Array, intercept: bool) -> Array:
        energy = np.einsum("ij,ij->i", self.targets, self.targets)
        spare = max(self.count - intercept - len(self.squares), 0)
        unexplained = max(self.total - energy.sum(), 0) if spare else 0
        shrunk = grid[:, None] / (self.squares + grid[:, None])
        rss, freedom = unexplained + shrunk**2 @ energy, spare + shrunk.sum(1)  # n - trace
        undefined = np.full(len(grid), np.nan)
        scores: Array = np.divide(self.count * rss, freedom**2, out=undefined, where=freedom > 0)
        return scores

    def solve(self, penalty: float) -> Array:
        gains = np.sqrt(self.squares) / (self.squares + penalty)
        matrix: Array = self.targets.T @ (self.right * gains).T
        return matrix


def _choose(grid: Array, scores: Array) -> tuple[float, bool]:
    if len(grid) == 1:
        return float(grid[0]), False
    defined = scores[~np.isnan(scores)]
    if len(defined) and np.ptp(defined) > 1e-9 * defined.max():
        return float(grid[np.nanargmin(scores)]), False
    return float(np.sort(grid)[len(grid) // 2]), True
