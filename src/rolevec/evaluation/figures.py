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
    set: str
    measure: str
    system: str
    value: float
    low: float  # The 95% bootstrap interval
    high: float
    n: int  # The pairs, or targets, behind the figure
    coverage: float  # The share of the set's pairs that have a score
    backed_off: float  # Of those, the share that rest on a back-off
    unknown_words: float  # and the share with a word that the model does not know
    space: str | None
    against: str | None = None  # The first system, which the others are compared with
    difference: float = nan  # On the pairs that both scored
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
