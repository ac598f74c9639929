"""Stored texts as callers get them back: `Entry`, and `Hit` for one that a query found."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from rolevec.errors import InputError
from rolevec.inputs import Text
from rolevec.model import Model
from rolevec.search.arguments import Id
from rolevec.search.database import Connection, decoding
from rolevec.syntax.parse import Parse

if TYPE_CHECKING:
    from rolevec.explanation.explanation import Explanation


@dataclass(frozen=True)
class Entry:
    """A text of an index. `expires` is the end of its time to live, in UTC, or None."""

    id: Id
    text: str
    metadata: Any
    expires: datetime | None


@dataclass(frozen=True)
class Hit:
    """A text that a query found, with its score against the query."""

    id: Id
    text: str
    score: float
    metadata: Any
    _explain: "Callable[[], Explanation] | None" = field(repr=False, compare=False)

    def explain(self) -> "Explanation":
        """Return the query against this text, as from `Model.explain`.

        For example, `index.search("Dogs bark.")[0].explain().differences`.
        """
        if self._explain is None:
            raise InputError("A search by roles alone has no text to compare. Give it one too.")
        return self._explain()

    def to_dict(self) -> dict[str, Any]:
        """Return the id, text, score and metadata, as `rolevec search --json` prints them."""
        return {"id": self.id, "text": self.text, "score": self.score, "metadata": self.metadata}


@decoding("a text")
def read_entry(db: Connection, row: int) -> Entry:
    name, is_number, text, metadata, expires = db.execute(
        "SELECT id, numbered, text, metadata, expires FROM texts WHERE row = ?", [row]
    ).fetchone()
    if not isinstance(name, str) or not isinstance(text, str):
        raise TypeError
    end = None if expires is None else datetime.fromtimestamp(expires, UTC)
    return Entry(int(name) if is_number else name, text, json.loads(metadata or "null"), end)


@decoding("a text")
def read_text(db: Connection, model: Model, row: int) -> Text:
    """A text as it was given: a string, or a Parse with the user's own tree."""
    text, tree = db.execute("SELECT text, tree FROM texts WHERE row = ?", [row]).fetchone()
    if not isinstance(text, str):
        raise TypeError
    return text if tree is None else Parse.from_bytes(tree, model.word_lists, text)


def read_hit(db: Connection, model: Model, row: int, score: float, query: Text | None) -> Hit:
    entry = read_entry(db, row)
    explain = None if query is None else partial(model.explain, query, read_text(db, model, row))
    return Hit(entry.id, entry.text, score, entry.metadata, explain)
