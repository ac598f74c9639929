"""The kinds of evaluation set: rated pairs, targets with foils, and finished scores."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from rolevec.arrays import Array
from rolevec.syntax.parse import Parse

Pair = tuple[str | Parse, str | Parse]
Shape = Sequence[tuple[str, int, str]]  # For each word: part of speech, head from 1, UD label
K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True)
class Rated:
    """Pairs with one rating each, or several."""

    name: str
    pairs: Sequence[Pair]
    ratings: Array  # (n_ratings,), NaN where one is missing
    pair_of: Array  # (n_ratings,): the pair that each rating is for
    metrics: Sequence[str] = ("spearman", "pearson")  # What the set is usually measured by
    regression: bool = False  # PLF's protocol for msrvid and onwn
    training: "Rated | None" = None  # What that regression is fitted on. Default: ten folds
    verbs: Sequence[Pair] | None = None  # Each pair's verbs alone: anvan's baseline

    @classmethod
    def from_gold(cls, name: str, pairs: Sequence[Pair], gold: Iterable[float]) -> Self:
        return cls(name, pairs, np.fromiter(gold, float), np.arange(len(pairs)))

    @classmethod
    def from_ratings(
        cls, name: str, items: Iterable[K], ratings: Iterable[float], build: Callable[[K], Pair]
    ) -> Self:
        """From one row for each rating. `build` turns each distinct item into its pair."""
        distinct, pair_of = _numbered(items)
        return cls(name, [build(item) for item in distinct], np.fromiter(ratings, float), pair_of)

    @property
    def gold(self) -> Array:
        """The mean rating of each pair, or NaN."""
        return means(self.ratings, self.pair_of, len(self.pairs))

    def only(self, positions: Iterable[int]) -> Self:
        """The pairs at these positions, with their mean ratings."""
        kept = list(positions)
        pairs = [self.pairs[i] for i in kept]
        return replace(
            self, pairs=pairs, ratings=self.gold[kept], pair_of=np.arange(len(kept)), verbs=None
        )


@dataclass(frozen=True)
class Foiled:
    """Targets, each paired with its paraphrases and its foils: the design of tfds."""

    name: str
    pairs: Sequence[Pair]  # (target, paraphrase or foil)
    is_paraphrase: Array  # (n_pairs,)

    @classmethod
    def from_triples(cls, name: str, triples: Iterable[Sequence[str]]) -> Self:
        """From (target, paraphrase, foil). Even pairs hold the paraphrases, odd ones the foils."""
        pairs = [(target, other) for target, *others in triples for other in others]
        return cls(name, pairs, np.arange(len(pairs)) % 2 == 0)

    @property
    def target_of(self) -> Array:
        """The number of each pair's target."""
        return _numbered(target for target, _ in self.pairs)[1]


@dataclass(frozen=True)
class Scored:
    """Gold values beside scores, so that no model is needed."""

    name: str
    gold: Array
    scores: dict[str, Array]
    metrics: Sequence[str]


AnySet = Rated | Foiled | Scored


def fixed(lemmas: Sequence[str], shape: Shape) -> Parse:
    """Give a phrase the structure that it is known to have, with no parser."""
    return Parse.from_rows(
        [(lemma, lemma, *place) for lemma, place in zip(lemmas, shape, strict=True)]
    )


def means(values: Array, groups: Array, size: int) -> Array:
    """The mean of each group, leaving out NaN.

    >>> means(np.array([1, 2, np.nan, np.nan]), np.array([0, 0, 0, 1]), 2).tolist()
    [1.5, nan]
    """
    known = ~np.isnan(values)
    counts = np.bincount(groups[known], minlength=size)
    sums = np.bincount(groups[known], values[known], minlength=size)
    result: Array = sums / np.where(counts, counts, np.nan)
    return result


def _numbered(items: Iterable[K]) -> tuple[list[K], Array]:
    numbers: dict[K, int] = {}
    positions = [numbers.setdefault(item, len(numbers)) for item in items]
    return list(numbers), np.array(positions, dtype=int)
