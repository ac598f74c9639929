"""Intervals and paired tests, by drawing a set's pairs or targets again with replacement."""

from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array
from rolevec.evaluation.measures import Measure

CELLS = 500_000  # Draws held at once, so that memory does not grow with the resamples


class Estimate(NamedTuple):
    value: float
    low: float  # The 95% percentile interval
    high: float
    n: int


class Bootstrap:
    def __init__(self, measure: Measure, *, resamples: int, seed: int) -> None:
        self.measure, self.resamples, self.seed = measure, resamples, seed
        self._known: dict[bytes, tuple[Array, int]] = {}

    def estimate(self, scores: Array) -> Estimate:
        return _estimate(*self._figures(scores))

    def compare(self, scores: Array, reference: Array) -> tuple[Estimate, float]:
        """The lead of `scores` over `reference` on the pairs that both scored, and its p-value.

        Both get the same draws. The two-sided p is twice the share on the rarer side of 0.
        """
        both = ~np.isnan(scores + reference)
        (ours, n), (theirs, _) = (
            self._figures(np.where(both, each, np.nan)) for each in (scores, reference)
        )
        leads = ours - theirs
        drawn = _defined_draws(leads)
        rarer = min((drawn <= 0).sum(), (drawn >= 0).sum())
        p = min(1.0, 2 * (rarer + 1) / (drawn.size + 1)) if drawn.size else np.nan
        return _estimate(leads, n), float(p)

    def _figures(self, scores: Array) -> tuple[Array, int]:
        """The figure on the set itself and then on each resample, and the number of units."""
        key = scores.tobytes()
        if key not in self._known:
            units, figure = self.measure(scores)
            figures = [np.full(1 + self.resamples, np.nan)]
            if units.size:
                rng = np.random.default_rng(self.seed)
                step = max(1, CELLS // units.size)
                sizes = [min(step, self.resamples - at) for at in range(0, self.resamples, step)]
                figures = [figure(units[None])]
                figures += [figure(rng.choice(units, (size, units.size))) for size in sizes]
            self._known[key] = np.concatenate(figures), units.size
        return self._known[key]


def _estimate(figures: Array, n: int) -> Estimate:
    drawn = _defined_draws(figures)
    low, high = np.percentile(drawn, [2.5, 97.5]) if drawn.size and n > 1 else (np.nan, np.nan)
    return Estimate(float(figures[0]), float(low), float(high), n)


def _defined_draws(figures: Array) -> Array:
    """A resample of a small set can be constant, and then has no correlation."""
    drawn: Array = figures[1:]
    return drawn[~np.isnan(drawn)]
