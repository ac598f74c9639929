"""Rated pairs that are already parsed, in CoNLL-U or CCG. Each two sentences make a pair."""

import math
import re

import numpy as np

from rolevec.arrays import Array
from rolevec.errors import InputError
from rolevec.evaluation.published import rating_in
from rolevec.evaluation.sets import Pair
from rolevec.formats.tables import Table

_RATING = re.compile(r"\s*#\s*(?:rating|gold|score)\s*[=:](.*)", re.IGNORECASE)


def parsed_pairs(table: Table) -> list[Pair]:
    parses = [parse for row in table.rows for parse in row.values or ()]
    if len(parses) % 2:
        message = f"It has {len(parses):,} sentences, but pairs need an even number."
        raise InputError(message, table.path)
    return list(zip(parses[::2], parses[1::2], strict=True))


def commented_ratings(table: Table) -> Array:
    """From comments such as `# rating = 4.5`, on one sentence of each pair or on both."""
    ratings = np.full(len(table.rows) // 2, np.nan)
    for place, row in enumerate(table.rows):
        for line, text in enumerate(row.source.split("\n"), row.line):
            if comment := _RATING.match(text):
                rating, earlier = rating_in(comment[1], table.path, line), ratings[place // 2]
                if not math.isnan(earlier) and rating != earlier:
                    message = "This pair has another rating already. Keep one."
                    raise InputError(message, table.path, line)
                ratings[place // 2] = rating
    if np.isnan(ratings).all():
        raise InputError(
            "Found no ratings. Give a file with one for each pair as --ratings, or in CoNLL-U "
            "put a comment such as '# rating = 4.5' above each pair.",
            table.path,
        )
    return ratings
