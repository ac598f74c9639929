"""What a cell of a table holds: a number, nothing, or the name of a column."""

import math
import re
from collections.abc import Iterable, Sequence

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?", "."}
_TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?", re.ASCII)
_NAME_PARTS = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*|\d+")
_SIDES = (("1", "2"), ("a", "b"), ("0", "1"), ("first", "second"), ("left", "right"))


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


TEXT_NAMES = _names(
    "text texts sentence sentences sent phrase word term question answer query title body content "
    "description message comment caption premise hypothesis source target original paraphrase foil "
    "reference candidate prompt response utterance string functor argument modifier head compound "
    "constituent part whole stem affix base derived adjective noun subject verb object"
)
RATING_NAMES = _names(
    "score scores gold rating ratings similarity sim relatedness human judgement judgment"
)
LABEL_NAMES = _names("label labels duplicate quality same match mean")
ID_NAMES = _names(
    "id idx index no nr number row line item year date key uuid participant annotator"
)


def number(cell: str, *, truth: bool = False) -> float | None:
    """The cell's value, NaN if it is marked as missing, or None if it is text.

    >>> number("3,5"), number("N/A"), number("three"), number("Yes", truth=True)
    (3.5, nan, None, 1.0)
    """
    text = cell.strip().lower().replace("−", "-")
    if text in _MISSING:
        return math.nan
    if _NUMBER.fullmatch(text):
        value = float(text.replace(",", "."))
        return value if math.isfinite(value) else None
    return _TRUTH.get(text) if truth else None


def is_numeric(cells: Iterable[str], *, truth: bool = False) -> bool:
    """Whether most of the cells that hold anything hold a number."""
    values = [number(cell, truth=truth) for cell in cells]
    numbers = sum(value is not None and not math.isnan(value) for value in values)
    return numbers > values.count(None)


def name_parts(name: str) -> tuple[str, ...]:
    """
    >>> name_parts("sentence_A"), name_parts("pairID"), name_parts("Word 2")
    (('sentence', 'a'), ('pair', 'id'), ('word', '2'))
    """
    return tuple(part.lower() for part in _NAME_PARTS.findall(name))


def twins(names: Sequence[str]) -> list[tuple[int, int]]:
    """The places of names that differ only as `sentence1` and `sentence2`, or `a` and `b`, do."""
    places = {name_parts(name): i for i, name in enumerate(names) if len(name) < 40}
    found = []
    for parts, place in places.items():
        for one, other in _SIDES:
            twin = tuple(other if part == one else part for part in parts)
            if twin != parts and twin in places and len(parts) <= 3:
                found.append((place, places[twin]))
    return found
