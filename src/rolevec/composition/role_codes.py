"""The fixed random maps of `roles`: a rotation, and a code for each role."""

from functools import lru_cache

import numpy as np

from rolevec.arrays import Array
from rolevec.composition.role_links import CODES


@lru_cache(maxsize=4)
def rotation(dim: int, link_dim: int, seed: int) -> Array:
    """A, as (dim, link_dim), keeping angles as well as it can. B is A shifted by one dimension."""
    q = _orthonormal(f"rotation {seed}", max(dim, link_dim), min(dim, link_dim))
    return np.ascontiguousarray(q if dim > link_dim else q.T, np.float32)


def role_codes(correlations: dict[str, float], dim: int) -> Array:
    """Rows of ±√dim whose correlations are near G: the signs of a Gaussian with sin(πG/2)."""
    root = _square_root(np.sin(np.pi / 2 * _as_matrix(correlations)))
    gaussian = _orthonormal("codes", dim, len(CODES)).T  # Less chance correlation than plain noise
    codes: Array = np.copysign(np.sqrt(dim), root @ gaussian)
    return codes.astype(np.float32)


def correlated(codes: Array, correlations: dict[str, float]) -> Array:
    """Learnt codes, mixed so that they gain about these correlations. Zeros leave them alone."""
    mixed: Array = _square_root(_as_matrix(correlations)) @ codes
    return mixed.astype(np.float32)


def _as_matrix(correlations: dict[str, float]) -> Array:
    matrix = np.eye(len(CODES))
    for pair, value in correlations.items():
        a, b = map(CODES.index, pair.split())
        matrix[a, b] = matrix[b, a] = value
    return matrix


def _square_root(matrix: Array) -> Array:
    values, axes = np.linalg.eigh(matrix)
    root: Array = axes * np.sqrt(values.clip(0)) @ axes.T
    return root


def _orthonormal(name: str, rows: int, columns: int) -> Array:
    # NumPy promises never to change this legacy generator's stream. Stored vectors need that.
    noise = np.random.RandomState(list(name.encode())).standard_normal((rows, columns))
    q, r = np.linalg.qr(noise)
    return q * np.sign(np.diag(r))  # type: ignore[no-any-return]
