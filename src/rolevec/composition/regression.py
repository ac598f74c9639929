"""The regressions that fit matrices and tensors to observed phrase vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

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
    spectrum = _Spectrum.of(X - X.mean(0), Y - Y.mean(0)) if intercept else _Spectrum.of(X, Y)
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


class Moments:
    """XᵀX and XᵀY, added up block by block. `ridge` needs no more, so X is never held whole.

    >>> moments = Moments(inputs=2, outputs=2)
    >>> moments.add(np.ones((1, 1)), np.array([[2.0, 0.0]]), columns=np.array([0]))
    >>> moments.add(np.ones((1, 1)), np.array([[4.0, 6.0]]), columns=np.array([1]))
    >>> moments.ridge(1).round(6).tolist()
    [[1.0, 2.0], [0.0, 3.0]]
    """

    def __init__(self, inputs: int, outputs: int) -> None:
        self._gram, self._cross = np.zeros((inputs, inputs)), np.zeros((inputs, outputs))
        self._count, self._total = 0, 0.0

    def add(self, X: Array, Y: Array, columns: Array) -> None:
        """More examples, whose inputs are 0 but for X in these `columns`."""
        X, Y = X.astype(np.float64), Y.astype(np.float64)
        self._gram[np.ix_(columns, columns)] += X.T @ X
        self._cross[columns] += X.T @ Y
        self._count += len(X)
        self._total += float(np.vdot(Y, Y))

    def ridge(self, penalties: Penalties) -> Array:
        """The matrix (out, in) that `ridge` gives for all the examples, without an intercept."""
        grid = np.atleast_1d(np.asarray(penalties, dtype=np.float64))
        squares, right = _real_axes(self._gram, self._count)
        targets = (right / np.sqrt(squares)).T @ self._cross
        spectrum = _Spectrum(self._count, self._total, squares, right, targets)
        penalty, _ = _choose(grid, spectrum.gcv(grid, intercept=False))
        return spectrum.solve(penalty)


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


@dataclass
class _Spectrum:
    """X = U S Vᵀ. After that, a penalty costs next to nothing."""

    count: int
    total: float  # ‖Y‖²
    squares: Array  # S²
    right: Array  # V
    targets: Array  # UᵀY

    @classmethod
    def of(cls, X: Array, Y: Array) -> Self:
        """From the smaller of XXᵀ and XᵀX."""
        wide = len(X) <= X.shape[1]
        squares, vectors = _real_axes(X @ X.T if wide else X.T @ X, max(X.shape))
        scaled = vectors / np.sqrt(squares)
        right = X.T @ scaled if wide else vectors
        targets = vectors.T @ Y if wide else scaled.T @ (X.T @ Y)
        return cls(len(X), float(np.vdot(Y, Y)), squares, right, targets)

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


def _real_axes(gram: Array, size: int) -> tuple[Array, Array]:
    """Eigenvalues and eigenvectors, less those that are only the rounding of `size` products."""
    squares, vectors = np.linalg.eigh(gram)
    real = squares > squares[-1] * np.finfo(np.float64).eps * max(size, len(gram))
    return squares[real], vectors[:, real]


def _choose(grid: Array, scores: Array) -> tuple[float, bool]:
    if len(grid) == 1:
        return float(grid[0]), False
    defined = scores[~np.isnan(scores)]
    if len(defined) and np.ptp(defined) > 1e-9 * defined.max():
        return float(grid[np.nanargmin(scores)]), False
    return float(np.sort(grid)[len(grid) // 2]), True
