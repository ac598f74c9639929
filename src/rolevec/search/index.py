"""`Index`: texts in a folder, to search by meaning, by role, or for the same text."""

import json
import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from rolevec.errors import InputError, RolevecWarning, StrPath
from rolevec.inputs import Text, as_text
from rolevec.judging.wording import CANDIDATES, Kinds, Rule
from rolevec.model import Model, as_model
from rolevec.search import entries
from rolevec.search.analysis import block_of, digest, encoded, unpacked, warn_of
from rolevec.search.cache import STEP, Cache
from rolevec.search.database import Connection, Database, count, get_about, scores_of, set_about
from rolevec.search.entries import Id
from rolevec.search.roles import rows_with

if TYPE_CHECKING:
    from rolevec.explanation.explanation import Explanation


@dataclass(frozen=True)
class Hit:
    id: Id
    text: str
    score: float
    metadata: Any
    _stored: Text = field(repr=False, compare=False)
    _explain: "Callable[[Text], Explanation] | None" = field(repr=False, compare=False)

    def explain(self) -> "Explanation":
        """The query against this text, as from `Model.explain`."""
        if self._explain is None:
            raise InputError("A search by roles alone has no text to compare. Give it one too.")
        return self._explain(self._stored)

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "text": self.text, "score": self.score, "metadata": self.metadata}


class Index:
    """Create or open the index in a folder. Threads and processes can share it.

    `model` is a Model or its folder. `reencode` moves an index to a model other than its own.
    `timeout` is how many seconds a writer waits for another.
    """

    def __init__(
        self,
        folder: StrPath,
        *,
        model: Model | StrPath | None = None,
        create: bool = True,
        reencode: bool = False,
        timeout: float = 30,
    ) -> None:
        self.model, self._database = as_model(model), Database(folder, timeout)
        if not self._database.exists():
            if not create:
                raise InputError("There is no index here. Make one with `rolevec index`.", folder)
            self._database.create(next_id=0, **_about(self.model))
        with self._database.reading() as db:
            about = get_about(db)
        if about["fingerprint"] != self.model.fingerprint:
            self._reencode(about, asked=reencode)
        self._cache = Cache(self._database.folder, encoded(self.model, []).vectors.shape[1])

    def add(
        self,
        texts: Iterable[Text],
        *,
        ids: Iterable[Id] | Id | None = None,
        metadata: Iterable[Any] | None = None,
        workers: int | None = None,
    ) -> list[Id]:
        """Store all the texts or none, and return their ids. An id that is there is updated."""
        new = entries.as_entries(texts, ids, metadata)
        with self._checked(self._database.writing) as db:
            new = entries.numbered(db, new)
            entries.write(db, self.model, new, workers)
        if len(new) >= STEP:
            with self._checked(self._database.reading) as db:
                self._cache.prepare(db)
        return [entry.id for entry in new if entry.id is not None]

    def remove(self, ids: Iterable[Id] | Id) -> int:
        """Return how many of them were there."""
        names = [(str(name),) for name in entries.as_ids(ids)]
        with self._database.writing() as db:
            return db.executemany("DELETE FROM texts WHERE id = ?", names).rowcount

    def search(
        self,
        text: Text | None = None,
        k: int = 10,
        *,
        agent: Text | None = None,
        verb: Text | None = None,
        patient: Text | None = None,
        recipient: Text | None = None,
    ) -> list[Hit]:
        """The k nearest texts, best first. Roles limit them to those with such a clause."""
        slots = {"agent": agent, "verb": verb, "patient": patient, "recipient": recipient}
        roles = {slot: word for slot, word in slots.items() if word is not None}
        if k < 1:
            raise InputError(f"k is {k}. Ask for 1 hit or more.")
        if text is None and roles:
            with self._checked(self._database.reading) as db:
                return list(islice(self._hits(db, rows_with(db, self.model, roles), None), k))
        parse = self.model.parse(as_text(text))
        (vector,), guesses = encoded(self.model, [parse])
        warn_of(guesses)
        if not vector.any():
            return []
        with self._checked(self._database.reading) as db:
            if roles:
                scores = scores_of(db, list(rows_with(db, self.model, roles)), vector)
            else:
                scores = self._cache.nearest(db, vector, k)
            return list(islice(self._hits(db, scores, parse), k))

    def match(
        self, text: Text, *, allow: Kinds = None, threshold: float | None = None
    ) -> Hit | None:
        """The nearest stored text that is the same as this one, if any. Of equals, the newest."""
        rule, text = Rule.of(self.model, allow, threshold), as_text(text)
        with self._checked(self._database.reading) as db:
            copies = "SELECT row FROM texts WHERE spelling = ? ORDER BY row DESC LIMIT 1"
            rows = {row: 1.0 for (row,) in db.execute(copies, [digest(str(text))])}
            for hit in self._hits(db, rows, text):
                if hit.text == str(text):
                    return hit
            parse = self.model.parse(text)
            (vector,) = encoded(self.model, [parse]).vectors
            if not vector.any():
                return None
            block = "SELECT max(row) FROM texts WHERE signature = ? GROUP BY spelling"
            scores = scores_of(db, [row for (row,) in db.execute(block, [block_of(parse)])], vector)
            scores = dict(islice(scores.items(), CANDIDATES))
            if rule.allow:
                scores |= self._cache.nearest(db, vector, CANDIDATES)
            close = {row: score for row, score in scores.items() if score >= rule.floor}
            hits = self._hits(db, dict(sorted(close.items(), key=lambda item: -item[1])), parse)
            return next((hit for hit in hits if not rule.obstacles(parse, hit._stored)), None)

    def __len__(self) -> int:
        with self._database.reading() as db:
            return count(db)

    def __contains__(self, id: Id) -> bool:
        with self._database.reading() as db:
            return bool(db.execute("SELECT 1 FROM texts WHERE id = ?", [str(id)]).fetchone())

    def __repr__(self) -> str:
        return f"<Index in {str(self._database.folder)!r}>"

    def _hits(
        self, db: Connection, scores: Mapping[int, float], query: Text | None
    ) -> Iterator[Hit]:
        explain = None if query is None else partial(self.model.explain, query)
        for row, score in scores.items():
            name, is_number, text, metadata, tree = db.execute(
                "SELECT id, numbered, text, metadata, tree FROM texts WHERE row = ?", [row]
            ).fetchone()
            stored, metadata = unpacked(self.model, text, tree), json.loads(metadata or "null")
            yield Hit(int(name) if is_number else name, text, score, metadata, stored, explain)

    @contextmanager
    def _checked(self, transaction: Callable[[], Any]) -> Iterator[Connection]:
        """Vectors of two models must never meet."""
        with transaction() as db:
            if get_about(db)["fingerprint"] != self.model.fingerprint:
                message = "The index has been re-encoded with another model. Open it again."
                raise InputError(message, self._database.folder)
            yield db

    def _reencode(self, old: dict[str, Any], *, asked: bool) -> None:
        new, folder = _about(self.model), self._database.folder
        if not asked:
            if old["bundled"] is None or old["bundled"] != new["bundled"]:
                raise InputError(
                    f"The index was made with {old['model']} (fingerprint "
                    f"{old['fingerprint'][:12]}), but is opened with {new['model']} "
                    f"({new['fingerprint'][:12]}). Open it with its own model, or re-encode it "
                    "with `rolevec index --reencode` or `Index(..., reencode=True)`.",
                    folder,
                )
            message = f"{folder}: the bundled model has changed, so the texts are re-encoded."
            warnings.warn(message, RolevecWarning, stacklevel=3)
        with self._database.writing() as db:
            if get_about(db)["fingerprint"] != new["fingerprint"]:  # Another process may be first.
                entries.write(db, self.model, entries.stored_entries(db, self.model), None)
                set_about(db, **new)


def _about(model: Model) -> dict[str, Any]:
    """`bundled` is how a model's settings differ from the bundled one's, or None for any other."""
    default, name, changes = as_model(None), f"the model in {model._folder.path}", None
    if model._folder.path == default._folder.path:
        changes = _changes(default.settings, model.settings)
        name = "the bundled model" + f" and the settings {json.dumps(changes)}" * bool(changes)
    if model._pipeline is not None:
        name, changes = f"{name} with another parser", None
    generation = uuid.uuid4().hex  # Tells a cache that these are not the vectors that it holds
    return {
        "fingerprint": model.fingerprint,
        "model": name,
        "bundled": changes,
        "generation": generation,
    }


def _changes(old: Any, new: Any) -> Any:
    if not isinstance(old, dict):
        return new
    return {key: _changes(old.get(key), new[key]) for key in new if new[key] != old.get(key)}
