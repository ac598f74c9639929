"""What a cell of a table holds: a number, nothing, or the name of a column."""

import math
import re
from collections.abc import Iterable, Sequence

SPACES = " "  # As a separator, it stands for any run of white space.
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
    "constituent part whole stem affix base derived adjective noun subject verb object "
    "feedback review tweet headline"
)
RATING_NAMES = _names(
    "score scores gold rating ratings similarity sim relatedness human judgement judgment"
)
LABEL_NAMES = _names("label labels duplicate quality same match mean")
ID_NAMES = _names(
    "id idx index no nr number row line item year date key uuid participant annotator"
)
_DATE_WORDS = _names(
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday "
    "saturday sunday mon tue wed thu fri sat sun st nd rd th of at am pm t z utc gmt cet cest "
    "est edt pst pdt"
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


def is_date(cell: str) -> bool:
    """Whether it is a date or a time, in figures or with English names.

    >>> is_date("15 Jan 2024"), is_date("2024-01-15T09:30:00Z"), is_date("May I have 2?")
    (True, True, False)
    """
    words = re.findall(r"[^\W\d_]+", cell.lower())
    return len(re.findall(r"\d+", cell)) + bool(words) > 1 and _DATE_WORDS.issuperset(words)


def name_parts(name: str) -> tuple[str, ...]:
    """The words and numbers of a column's name, in lower case.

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
