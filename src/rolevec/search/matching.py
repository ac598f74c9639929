"""Find the stored text that is the same as a given one, trying the cheapest test first."""

from collections.abc import Callable
from itertools import islice

from rolevec.arrays import Array
from rolevec.inputs import Text
from rolevec.judging.wording import CANDIDATES, Rule
from rolevec.search.analysis import block_of, digest
from rolevec.search.cache import best_first, scores_of
from rolevec.search.database import Connection, select_rows
from rolevec.search.entries import Hit, read_entry, read_hit, read_text
from rolevec.search.metadata import Scope

Nearest = Callable[[Array, int], dict[int, float]]  # From a vector and k to rows with their scores


def find_same(db: Connection, rule: Rule, text: Text, scope: Scope, nearest: Nearest) -> Hit | None:
    model = rule.model
    if (row := _newest_copy(db, str(text), scope)) is not None:
        return read_hit(db, model, row, 1.0, text)
    (parse,), (vector,), _ = model.analyse([text])
    if not vector.any():
        return None
    block = f"SELECT max(row) AS row FROM texts WHERE signature = ? AND {scope.condition}"
    rows = select_rows(db, f"{block} GROUP BY spelling", [block_of(parse)])
    scores = dict(islice(scores_of(db, rows, vector, scope).items(), CANDIDATES))
    if rule.allow:
        scores = best_first(scores | nearest(vector, CANDIDATES))
    for row, score in scores.items():
        if score >= rule.floor and not rule.obstacles(parse, read_text(db, model, row)):
            return read_hit(db, model, row, score, parse)
    return None


def _newest_copy(db: Connection, text: str, scope: Scope) -> int | None:
    copies = f"SELECT row FROM texts WHERE spelling = ? AND {scope.condition}"
    rows = select_rows(db, f"{copies} ORDER BY row DESC LIMIT 1", [digest(text)]).tolist()
    return next((row for row in rows if read_entry(db, row).text == text), None)
