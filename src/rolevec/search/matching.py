"""Find the stored text that is the same as a given one, trying the cheapest test first."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from rolevec.arrays import Array
from rolevec.inputs import Text
from rolevec.judging.wording import Rule
from rolevec.search.analysis import block_of, digest
from rolevec.search.cache import scores_of
from rolevec.search.database import Connection, select_rows
from rolevec.search.entries import Hit, read_entry, read_hit, read_text
from rolevec.search.metadata import Scope
from rolevec.syntax.parse import Parse

Nearest = Callable[[Array, int], dict[int, float]]  # From a vector and k to rows with their scores
NEIGHBOURS = 20  # Fetched at least, since copies of one text count as one candidate


def find_same(db: Connection, rule: Rule, text: Text, scope: Scope, nearest: Nearest) -> Hit | None:
    model = rule.model
    if (row := _newest_copy(db, str(text), scope)) is not None:
        return read_hit(db, model, row, 1.0, text)
    (parse,), (vector,), _ = model.analyse([text])
    candidates = dict(islice(_with_signature(db, parse, vector, scope).items(), rule.candidates))
    if not rule.blocked and vector.any():
        scores = nearest(vector, max(rule.candidates, NEIGHBOURS))
        close = (row for row in _distinct(db, scores) if scores[row] >= rule.floor)
        candidates |= {row: scores[row] for row in islice(close, rule.candidates)}
    for row in sorted(candidates, key=lambda row: -np.nan_to_num(candidates[row])):
        score, stored = candidates[row], model.parse(read_text(db, model, row))
        if rule.is_close(score, parse, stored) and rule.decide([(parse, stored)])[0].same:
            return read_hit(db, model, row, score, parse)
    return None


def _newest_copy(db: Connection, text: str, scope: Scope) -> int | None:
    copies = f"SELECT row FROM texts WHERE spelling = ? AND {scope.condition}"
    rows = select_rows(db, f"{copies} ORDER BY row DESC LIMIT 1", [digest(text)]).tolist()
    return next((row for row in rows if read_entry(db, row).text == text), None)


def _with_signature(db: Connection, parse: Parse, vector: Array, scope: Scope) -> dict[int, float]:
    """The texts that may differ from this one only in form, nearest first. NaN without a vector."""
    block = f"SELECT max(row) AS row FROM texts WHERE signature = ? AND {scope.condition}"
    rows = select_rows(db, f"{block} GROUP BY spelling ORDER BY 1 DESC", [block_of(parse)])
    scores = scores_of(db, rows, vector, scope) if vector.any() else {}
    return scores | {row: math.nan for row in rows.tolist() if row not in scores}


def _distinct(db: Connection, rows: Iterable[int]) -> Iterator[int]:
    """The first row of each text."""
    seen = set()
    for row in rows:
        if (text := read_entry(db, row).text) not in seen:
            seen.add(text)
            yield row
