"""The fixed random maps of `roles`: two rotations, and a code for each role."""

from functools import lru_cache

import numpy as np

from rolevec.arrays import Array
from rolevec.composition.role_links import CODES


@lru_cache(maxsize=4)
def rotations(dim: int, link_dim: int) -> tuple[Array, Array]:
    """A, as a (dim, link_dim) matrix that keeps angles as well as it can. B is A shuffled."""
    q = _orthonormal("rotation", max(dim, link_dim), min(dim, link_dim))
    order = np.argsort(_noise("shuffle", (link_dim,)), kind="stable")
    shuffle = np.empty(link_dim, np.intp)
    shuffle[order] = np.roll(order, 1)  # One long cycle, so that no dimension meets itself
    return np.ascontiguousarray(q if dim > link_dim else q.T, np.float32), shuffle


def role_codes(correlations: dict[str, float], dim: int) -> Array:
    """Rows of ±√dim whose correlations are near G: the signs of a Gaussian with sin(πG/2)."""
    wanted = np.eye(len(CODES))
    for pair, value in correlations.items():
        a, b = map(CODES.index, pair.split())
        wanted[a, b] = wanted[b, a] = value
    values, axes = np.linalg.eigh(np.sin(np.pi / 2 * wanted))
    root = axes * np.sqrt(values.clip(0)) @ axes.T
    gaussian = _orthonormal("codes", dim, len(CODES)).T  # Less chance correlation than plain noise
    return np.copysign(np.sqrt(dim), root @ gaussian).astype(np.float32)


def _orthonormal(name: str, rows: int, columns: int) -> Array:
    q, r = np.linalg.qr(_noise(name, (rows, columns)))
    return q * np.sign(np.diag(r))  # type: ignore[no-any-return]


def _noise(name: str, shape: tuple[int, ...]) -> Array:
    # NumPy promises never to change this legacy generator's stream. Stored vectors need that.
    return np.random.RandomState(list(name.encode())).standard_normal(shape)
