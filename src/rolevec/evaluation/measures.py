"""What is measured on each kind of set.

A measure turns one score for each pair (NaN where there is none) into a Sample: the independent
units that are left, and the figure as a function of a choice of them. The bootstrap needs no more.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array
from rolevec.evaluation import cues
from rolevec.evaluation.metrics import METRICS, Metric, t_statistic
from rolevec.evaluation.sets import Foiled, Rated, means

TIE = 1e-6  # Vectors are stable to this, so a smaller lead is rounding.


class Sample(NamedTuple):
    units: Array  # The pairs or targets that count, by number
    figure: Callable[[Array], Array]  # From (n_samples, n_units) of those to (n_samples,)


Measure = Callable[[Array], Sample]


def for_gold(gold: Array, metrics: Sequence[str]) -> dict[str, Measure]:
    return {name: partial(_agreement, METRICS[name], gold) for name in metrics}


def for_ratings(data: Rated, metrics: Sequence[str]) -> dict[str, Measure]:
    if len(data.ratings) == len(data.pairs):
        return for_gold(data.gold, metrics)
    measures: dict[str, Measure] = {}
    for name in metrics:
        if name != "auc":  # A mean of labels is no longer a label.
            measures[f"{name}-averaged"] = partial(_agreement, METRICS[name], data.gold)
        measures[f"{name}-individual"] = partial(_individual, METRICS[name], data)
    return measures


def for_regression(data: Rated, metrics: Sequence[str], parsed: cues.Parsed) -> dict[str, Measure]:
    """PLF's protocol for msrvid and onwn. Training pairs follow the set's, in parses and scores."""
    shallow = np.column_stack([cues.content_overlap(parsed), cues.length_difference(parsed)])
    gold, size = data.gold, len(data.pairs)

    def measure(metric: Metric, scores: Array) -> Sample:
        table = np.column_stack([scores, shallow])
        if data.training is None:
            return _agreement(metric, gold, cues.cross_validated(table, gold))
        all_gold = np.concatenate([gold, data.training.gold])
        predicted = cues.predictions(table, all_gold, np.arange(len(table)) >= size)
        return _agreement(metric, gold, predicted)

    protocol = "regression" if data.training else "10-fold"
    return {f"{name}-{protocol}": partial(measure, METRICS[name]) for name in metrics}


def for_foils(data: Foiled) -> dict[str, Measure]:
    targets = data.target_of
    groups = np.split(np.argsort(targets, kind="stable"), np.cumsum(np.bincount(targets))[:-1])

    def gaps(scores: Array) -> Array:
        """For each target, the mean score of its paraphrases less that of its foils."""
        near, far = (
            means(scores[side], targets[side], len(groups))
            for side in (data.is_paraphrase, ~data.is_paraphrase)
        )
        return np.where(abs(near - far) <= TIE, 0, near - far)

    def wins(scores: Array) -> Array:
        return np.array([_wins(scores[rows], data.is_paraphrase[rows]) for rows in groups])

    return {
        "t": lambda scores: _summary(t_statistic, gaps(scores)),
        "gap": lambda scores: _summary(_mean, gaps(scores)),
        "accuracy": lambda scores: _summary(_mean, wins(scores)),
    }


def _agreement(metric: Metric, gold: Array, scores: Array) -> Sample:
    units = np.flatnonzero(~np.isnan(gold + scores[: len(gold)]))
    return Sample(units, lambda drawn: metric(gold[drawn], scores[drawn]))


def _individual(metric: Metric, data: Rated, scores: Array) -> Sample:
    """Every rating is a point. A pair's ratings are not independent, so pairs are drawn whole."""
    given = ~np.isnan(data.ratings)
    ratings, pair_of = data.ratings[given], data.pair_of[given]

    def figure(drawn: Array) -> Array:
        times = np.bincount(drawn, minlength=len(data.pairs))[pair_of]
        return metric(ratings.repeat(times), scores[pair_of].repeat(times))

    units = _agreement(metric, data.gold, scores).units
    return Sample(units, lambda drawn: np.array([figure(row) for row in drawn]))


def _summary(statistic: Callable[[Array], Array], values: Array) -> Sample:
    return Sample(np.flatnonzero(~np.isnan(values)), lambda drawn: statistic(values[drawn]))


def _mean(values: Array) -> Array:
    return np.asarray(values.mean(axis=-1))


def _wins(scores: Array, is_paraphrase: Array) -> float:
    """How often one target's paraphrase outscores its foil. A tie is a miss."""
    scored = ~np.isnan(scores)
    near, far = scores[scored & is_paraphrase], np.sort(scores[scored & ~is_paraphrase])
    if not near.size or not far.size:
        return np.nan
    return float(np.searchsorted(far, near - TIE).mean() / far.size)
