"""Similarities and neighbours of listed words, with a reason for each that is missing."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rolevec.errors import check_choice
from rolevec.experiments.measures import Record
from rolevec.spaces.measures import MEASURES
from rolevec.spaces.space import Space


class Score(NamedTuple):
    score: float
    reason: str | None  # Why the score is NaN.


def score_pairs(
    pairs: Iterable[tuple[str, str]],
    space: Space,
    *,
    among: Space | None = None,
    measure: str = "cosine",
) -> list[Score]:
    """Each pair's similarity. The second word is looked up in `among`, if given.

    >>> score_pairs([("car", "car"), ("car", "wug")], Space(["car"], [[3.0, 4.0]]))
    [Score(score=1.0, reason=None), Score(score=nan, reason='unknown: wug')]
    """
    check_choice("measure", measure, MEASURES)
    other = space if among is None else among
    scores = []
    for a, b in pairs:
        score = space.similarity(a, b, measure=measure, among=among)
        reason = _why_not([(a, space), (b, other)]) if math.isnan(score) else None
        scores.append(Score(score, reason))
    return scores


def list_neighbours(
    words: Iterable[str], space: Space, k: int, *, among: Space | None, measure: str
) -> Iterator[Record]:
    """A row for each neighbour of each word, or one row with the reason why it has none."""
    check_choice("measure", measure, MEASURES)
    for word in words:
        found = space.neighbours(word, k, measure=measure, among=among) if word in space else []
        blank = {"word": word, "rank": None, "neighbour": None, "score": math.nan, "reason": None}
        for rank, (neighbour, score) in enumerate(found, 1):
            yield blank | {"rank": rank, "neighbour": neighbour, "score": score}
        if not found:
            yield blank | {"reason": _why_not([(word, space)])}


def _why_not(places: list[tuple[str, Space]]) -> str:
    if unknown := {word: 0 for word, space in places if word not in space}:
        return "empty cell" if "" in unknown else f"unknown: {', '.join(unknown)}"
    zero = {word: 0 for word, space in places if not space[word].any()}
    return f"zero vector: {', '.join(zero)}" if zero else "nothing to compare it with"
