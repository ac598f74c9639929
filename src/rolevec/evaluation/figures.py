"""The rows of an evaluation: one for each set, measure and system."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import nan

import numpy as np

from rolevec.arrays import Array
from rolevec.evaluation.bootstrap import Bootstrap
from rolevec.evaluation.systems import System


@dataclass(frozen=True)
class Figure:
    """One row of `evaluate`. What is undefined is NaN: `NA` in CSV, and `null` in JSON.

    Attributes:
        value: The figure for this `set`, `measure` and `system`. A pair with no score or no
            rating is left out, and never counted as 0.
        low: With `high`, the 95% percentile bootstrap interval.
        n: The pairs, or targets, behind the figure.
        coverage: The share of rated pairs that got a score.
        backed_off: The share of scored pairs with at least one back-off.
        unknown_words: The share of scored pairs with at least one unknown word.
        space: The word vectors that the composition used.
        against: The first system, with which the others are compared.
        difference: This system less the first, on the pairs that both scored. Its interval,
            `difference_low` to `difference_high`, comes from the same draws for both.
        p: Twice the share of those draws on the rarer side of 0, and at least
            2 / (resamples + 1).
    """

    set: str
    measure: str
    system: str
    value: float
    low: float
    high: float
    n: int
    coverage: float
    backed_off: float
    unknown_words: float
    space: str | None
    against: str | None = None
    difference: float = nan
    difference_low: float = nan
    difference_high: float = nan
    p: float = nan


def figures(
    name: str, measures: Mapping[str, Bootstrap], systems: Sequence[System], counted: Array
) -> Iterator[Figure]:
    """`counted` numbers the pairs that have a gold value."""
    first = systems[0]
    for measure, bootstrap in measures.items():
        for system in systems:
            estimate = bootstrap.estimate(system.scores)
            shares = _shares(system, counted)
            figure = Figure(name, measure, system.name, *estimate, *shares, system.space)
            if system is not first:
                lead, p = bootstrap.compare(system.scores, first.scores)
                figure = replace(
                    figure,
                    against=first.name,
                    difference=lead.value,
                    difference_low=lead.low,
                    difference_high=lead.high,
                    p=p,
                )
            yield figure


def _shares(system: System, counted: Array) -> tuple[float, float, float]:
    scored = counted[~np.isnan(system.scores[counted])]

    def share(flags: Array | None) -> float:
        return nan if flags is None or not scored.size else float(flags[scored].mean())

    return scored.size / counted.size, share(system.backed_off), share(system.unknown_words)
