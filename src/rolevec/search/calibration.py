"""Choose the threshold of the rule for "the same" from labelled pairs."""

import math
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from rolevec.arrays import Array
from rolevec.errors import InputError, RolevecWarning, StrPath
from rolevec.inputs import Text, as_pairs
from rolevec.judging.wording import MEANING, WORDING, Kinds, Rule
from rolevec.model import BATCH, Model, as_model

HELD_OUT = 1 / 3
FEWEST = 3  # Of each label, so that both parts have some
ENOUGH = 30


@dataclass(frozen=True)
class Calibration:
    """`precision` and `recall` are of the held-out pairs, which did not set `threshold`."""

    threshold: float
    precision: float  # NaN if none was merged
    recall: float
    merged: int
    held_out: int
    fitted: int


def calibrate(
    pairs: Iterable[tuple[Text, Text]],
    labels: Iterable[float],
    *,
    precision: float = 0.95,
    same: str = WORDING,
    allow: Kinds = None,
    model: Model | StrPath | None = None,
    seed: int = 0,
) -> Calibration:
    """The lowest threshold at which this share of the merged pairs are labelled the same.

    A label is 1 or True for the same, and 0 or False otherwise. A missing one leaves its pair out.
    `same` and `allow` are those of `deduplicate`, to which the result's `threshold` can be given.
    `seed` chooses the third of the pairs that is held out to measure it.

    >>> import rolevec
    >>> rows = [("Ana paid Bo.", "Bo was paid by Ana."), ("Ana paid Bo.", "Bo paid Ana.")] * 100
    >>> found = rolevec.calibrate(rows, [1, 0] * 100)
    >>> found.precision, found.recall
    (1.0, 1.0)
    """
    if not 0 < precision <= 1:
        raise InputError(f"The precision is {precision}. Give a share, such as 0.95.")
    rule, given = Rule.of(as_model(model), allow, same=same), list(as_pairs(pairs))
    values = _checked(labels, len(given))
    labelled = np.flatnonzero(~np.isnan(values))
    is_same = values[labelled] == 1
    held = _held_out(is_same, seed)
    scores = mergeable_scores(rule, [given[i] for i in labelled])
    if not (scores[is_same & ~held] >= 0).any():
        remedy = "Check the labels." if same == MEANING else "Try --same meaning, or --allow."
        cause = "Every pair that is labelled the same has differences that no threshold forgives."
        raise InputError(f"{cause} {remedy}")
    threshold = lowest_threshold(scores[~held], is_same[~held], precision)
    merged = held & (scores >= threshold)
    right, count = int((merged & is_same).sum()), int(merged.sum())
    if count < ENOUGH:
        message = f"Only {count} held-out pairs merge, so the figures are rough. Label more pairs."
        warnings.warn(message, RolevecWarning, stacklevel=2)
    recall, sizes = right / int((held & is_same).sum()), (int(held.sum()), int((~held).sum()))
    return Calibration(threshold, right / count if count else math.nan, recall, count, *sizes)


def mergeable_scores(rule: Rule, pairs: list[tuple[Text, Text]]) -> Array:
    """The highest threshold that merges each pair, or NaN if none does."""
    if rule.same == MEANING:  # At 0, only a rule's veto keeps a pair apart.
        verdicts = rule.model.judge_all(pairs, threshold=0)
        return np.array([each.probability if each else math.nan for each in verdicts], float)
    scores = []
    for start in range(0, len(pairs), BATCH):
        parses = list(rule.model.parse_all(chain.from_iterable(pairs[start : start + BATCH])))
        parsed = list(zip(parses[::2], parses[1::2], strict=True))
        closeness = rule.model.score(parsed, workers=1)
        for (a, b), verdict, score in zip(parsed, rule.decide(parsed), closeness, strict=True):
            needs_none = a.text == b.text or (math.isnan(score) and rule.is_close(score, a, b))
            scores.append(math.nan if not verdict else 1 if needs_none else score)
    return np.array(scores, float)


def lowest_threshold(scores: Array, same: Array, precision: float) -> float:
    """In steps of 0.001. It stays just under a pair that is the same: no data speak for less.

    >>> lowest_threshold(np.array([0.9, 0.8, 0.7, 0.6]), np.array([True, True, False, True]), 0.9)
    0.8
    """
    steps = np.floor(scores * 1000 + 1e-6) / 1000
    best = 0.0
    for threshold in np.unique(steps[same & (steps >= 0)]):
        reached = same[steps >= threshold].mean()
        if reached >= precision:
            return float(threshold)
        best = max(best, reached)
    raise InputError(
        f"No threshold gives a precision of {precision:g}: the best is {best:.3f}. "
        "Ask for less, or choose a stricter rule."
    )


def _checked(labels: Iterable[float], count: int) -> Array:
    try:
        values = np.array(labels if hasattr(labels, "shape") else list(labels), float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The labels must be 1 for the same and 0 otherwise: {error}.") from error
    if values.shape != (count,):
        raise InputError(f"There are {count:,} pairs, but {values.size:,} labels. Give one each.")
    if len(odd := values[~np.isin(values, (0, 1)) & ~np.isnan(values)]):
        raise InputError(
            f"Found the label {odd[0]:g}, but 1 is for the same and 0 for different. "
            "For ratings, say from which a pair is the same, as with --same-from 4.5."
        )
    return values


def _held_out(same: Array, seed: int) -> Array:
    """A random third of each label."""
    held, random = np.zeros(len(same), bool), np.random.default_rng(seed)
    for name, places in ("the same", np.flatnonzero(same)), ("different", np.flatnonzero(~same)):
        if len(places) < FEWEST:
            found = f"Only {len(places)} of the pairs are labelled {name}."
            raise InputError(f"{found} Give {FEWEST} at least, and a few hundred if you can.")
        held[random.permutation(places)[: round(len(places) * HELD_OUT)]] = True
    return held
