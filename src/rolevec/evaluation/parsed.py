"""Rated pairs that are already parsed, in CoNLL-U or CCG."""

import re

import numpy as np

from rolevec.arrays import Array
from rolevec.errors import InputError, StrPath
from rolevec.evaluation.published import rating_in
from rolevec.evaluation.sets import Pair
from rolevec.formats.sentences import PARSED, pair_rows
from rolevec.formats.text import plain_name, read_lines

_RATING = re.compile(r"\s*#\s*(?:rating|gold|score)\s*[=:](.*)", re.IGNORECASE)


def is_parsed(path: StrPath) -> bool:
    return plain_name(path).suffix.lower() in PARSED


def parsed_pairs(path: StrPath, encoding: str | None) -> list[Pair]:
    """Each two sentences in turn."""
    return pair_rows(path, None, encoding)[2]


def commented_ratings(path: StrPath, encoding: str | None, pairs: int) -> Array:
    """From comments such as `# rating = 4.5`, on one sentence of each pair or on both."""
    found: dict[int, float] = {}
    sentences, inside = 0, False  # How many have ended, and whether the last line was a word's
    for line, text in read_lines(path, encoding):
        if comment := _RATING.match(text):
            rating = rating_in(comment[1], path, line)
            if not np.isclose(found.setdefault(sentences // 2, rating), rating, equal_nan=True):
                raise InputError("This pair has another rating already. Keep one.", path, line)
        elif not text.lstrip().startswith("#"):
            sentences += inside and not text.strip()
            inside = bool(text.strip())
    if not found:
        raise InputError(
            "Found no ratings. Give a file with one for each pair as --ratings, or in CoNLL-U "
            "put a comment such as '# rating = 4.5' above each pair.",
            path,
        )
    return np.array([found.get(pair, np.nan) for pair in range(pairs)])
