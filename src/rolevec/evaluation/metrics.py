"""How well scores agree with gold values.

Each metric works along the last axis, so one call measures a whole batch of resamples.
Where a metric is undefined (a constant column, one class, a NaN) it is NaN, never 0.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from rolevec.arrays import Array, lengths
from rolevec.errors import InputError

Metric = Callable[[ArrayLike, ArrayLike], Array]


def pearson(gold: ArrayLike, scores: ArrayLike) -> Array:
    """Pearson's r.

    >>> float(pearson([1, 2, 3], [1, 3, 2]).round(3))
    0.5
    """
    x, y = _centred(gold), _centred(scores)
    return np.clip(_ratio((x * y).sum(axis=-1), lengths(x) * lengths(y)), -1, 1)


def spearman(gold: ArrayLike, scores: ArrayLike) -> Array:
    """Pearson's r of the ranks. Ties share their mean rank.

    >>> float(spearman([1, 2, 3], [1, 10, 1000]).round(3))
    1.0
    """
    return pearson(_ranks(gold), _ranks(scores))


def auc(gold: ArrayLike, scores: ArrayLike) -> Array:
    """The chance that a pair labelled 1 outscores one labelled 0. A tie counts half.

    >>> float(auc([0, 0, 1, 1], [0.1, 0.4, 0.4, 0.8]))
    0.875
    """
    labels = np.asarray(gold, dtype=float)
    others = labels[(labels != 0) & (labels != 1)]
    if others.size:
        raise InputError(
            f"AUC needs gold labels of 0 and 1, but one is {others[0]:g}. "
            "For graded ratings, use spearman or pearson."
        )
    ones, zeros = labels.sum(axis=-1), (1 - labels).sum(axis=-1)
    wins = (_ranks(scores) * labels).sum(axis=-1) - ones * (ones + 1) / 2  # Mann and Whitney's U
    return _ratio(wins, ones * zeros)


def t_statistic(gaps: ArrayLike) -> Array:
    """The mean over its standard error: PLF's measure for tfds.

    >>> float(t_statistic([1, 3]))
    2.0
    """
    values = np.asarray(gaps, dtype=float)
    n = values.shape[-1]
    return _ratio(values.sum(axis=-1) * np.sqrt((n - 1) / max(n, 1)), lengths(_centred(values)))


METRICS: dict[str, Metric] = {"spearman": spearman, "pearson": pearson, "auc": auc}


def _ranks(values: ArrayLike) -> Array:
    from scipy.stats import rankdata

    return np.asarray(rankdata(values, axis=-1), dtype=float)


def _centred(values: ArrayLike) -> Array:
    shifted = np.asarray(values, dtype=float)
    shifted = shifted - shifted[..., :1]  # A constant row becomes exactly 0, with no rounding.
    result: Array = shifted - shifted.sum(axis=-1, keepdims=True) / max(shifted.shape[-1], 1)
    return result


def _ratio(above: Array, below: Array) -> Array:
    result: Array = above / np.where(below > 0, below, np.nan)
    return result
