"""Learn a projection to fewer dimensions, by SVD or NMF."""

import warnings

import numpy as np

from rolevec.arrays import Array
from rolevec.errors import RolevecWarning
from rolevec.spaces.matrices import Matrix, cells, dense
from rolevec.spaces.operations import NonNegativeProjection, Projection, check_not_negative

_SMALL = 250_000  # Up to this many cells, a full decomposition is as quick as any.


def svd(matrix: Matrix, dim: int, power: float, seed: int, exact: bool) -> Projection:
    """With matrix ≈ U S Vᵀ, the projection V S^(power - 1), which takes its rows to U S^power."""
    values, right = _singular_vectors(matrix, dim, seed, exact)
    real = values > values[0] * np.finfo(matrix.dtype).eps * np.sqrt(max(matrix.shape))
    factors = np.power(values, power - 1, out=np.zeros_like(values), where=real)
    # A singular vector's sign is arbitrary. Fix it, so that solvers and machines agree.
    signs = np.sign(right[np.arange(dim), np.abs(right).argmax(axis=1)])
    return Projection(np.ascontiguousarray(right.T * (signs * factors), dtype=matrix.dtype))


def _singular_vectors(matrix: Matrix, dim: int, seed: int, exact: bool) -> tuple[Array, Array]:
    rows, columns = matrix.shape
    if rows * columns <= _SMALL or 2 * dim >= min(rows, columns):
        _, values, right = np.linalg.svd(dense(matrix), full_matrices=False)
    elif exact and cells(matrix).any():  # ARPACK cannot start on a matrix of zeros.
        from scipy.sparse.linalg import svds

        start = np.random.default_rng(seed).standard_normal(min(rows, columns))
        _, values, right = svds(matrix, dim, v0=start.astype(matrix.dtype))
    else:
        from sklearn.utils.extmath import randomized_svd

        extra = max(10, dim // 5)
        _, values, right = randomized_svd(
            matrix, dim, n_oversamples=extra, n_iter=4, random_state=seed
        )
    order = np.argsort(-values, kind="stable")[:dim]
    return values[order], right[order]


def nmf(matrix: Matrix, dim: int, seed: int) -> NonNegativeProjection:
    """With matrix ≈ W H and no negative value in either, the projection of rows to W."""
    from sklearn.decomposition import NMF
    from sklearn.exceptions import ConvergenceWarning

    check_not_negative(matrix, "NMF")
    solver = NMF(dim, init="nndsvda", random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        solver.fit(matrix)
    if solver.n_iter_ == solver.max_iter:
        message = f"NMF was still improving when it stopped, after {solver.max_iter} rounds."
        warnings.warn(message, RolevecWarning, stacklevel=3)
    return NonNegativeProjection(*np.linalg.qr(solver.components_.T))
