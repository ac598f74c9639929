"""PLF's shallow cues (section 3.1), and the regression that joins them to a cosine."""

from collections.abc import Iterable, Sequence

import numpy as np

from rolevec.arrays import Array
from rolevec.syntax.parse import Parse

CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ"})
FOLDS = 10
Parsed = Sequence[tuple[Parse, Parse]]


def content_overlap(pairs: Parsed) -> Array:
    """Dice's coefficient of the lemmas of nouns, names, verbs and adjectives."""
    return np.array([_dice(*(_lemmas(parse, CONTENT) for parse in pair)) for pair in pairs])


def word_overlap(pairs: Parsed) -> Array:
    """Dice's coefficient of all lemmas. The tfds baseline rests on seeing determiners."""
    return np.array([_dice(_lemmas(a), _lemmas(b)) for a, b in pairs])


def length_difference(pairs: Parsed) -> Array:
    """How many more words the longer text has, punctuation aside."""
    return np.array([abs(len(_lemmas(a)) - len(_lemmas(b))) for a, b in pairs], dtype=float)


def predictions(cues: Array, gold: Array, fit_on: Array) -> Array:
    """Least squares from (n, n_cues) to gold, fitted on the complete rows among `fit_on`."""
    design = np.column_stack([np.ones(len(cues)), cues])
    rows = fit_on & ~np.isnan(design.sum(axis=1) + gold)
    if rows.sum() <= design.shape[1]:
        return np.full(len(gold), np.nan)
    result: Array = design @ np.linalg.lstsq(design[rows], gold[rows])[0]
    return result


def cross_validated(cues: Array, gold: Array) -> Array:
    """Predict each of ten folds from the other nine. Row i is in fold i mod 10."""
    folds = np.arange(len(gold)) % FOLDS
    return np.choose(folds, [predictions(cues, gold, folds != fold) for fold in range(FOLDS)])


def _lemmas(parse: Parse, kept: frozenset[str] | None = None) -> list[str]:
    return [
        word.lemma for word in parse.words if (word.pos in kept if kept else word.pos != "PUNCT")
    ]


def _dice(a: Iterable[str], b: Iterable[str]) -> float:
    """
    >>> _dice(["dog", "bark"], ["dog", "run", "dog"])
    0.5
    """
    left, right = set(a), set(b)
    return 2 * len(left & right) / max(len(left) + len(right), 1)
