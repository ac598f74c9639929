"""`Index`: texts in a folder, to search by meaning, by role, or for the same text."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, NamedTuple

from rolevec.arrays import Array
from rolevec.assessment import Tally
from rolevec.errors import InputError, StrPath
from rolevec.inputs import Text, as_text
from rolevec.judging.wording import Kinds, Rule
from rolevec.model import Model
from rolevec.search import cache, matching, writing
from rolevec.search.arguments import (
    Duration,
    Id,
    as_additions,
    as_count,
    as_id,
    as_ids,
    as_seconds,
)
from rolevec.search.database import Connection, Database, select_rows
from rolevec.search.entries import Entry, Hit, read_entry, read_hit
from rolevec.search.metadata import Scope, Where, expired
from rolevec.search.opening import open_index
from rolevec.search.provenance import Provenance, new_generation
from rolevec.search.roles import RoleQuery
from rolevec.search.turns import InTurns
from rolevec.search.vocabulary import Vocabulary

PAGE = 500  # Texts that iteration reads in one transaction


class Changed(NamedTuple):
    added: list[Id]
    removed: int


class Index:
    """Create or open the index in a folder. Threads and processes can share it.

    `model` is a Model or its folder. Without one, an index uses the model that it was made with,
    and a new index uses the default. `create=False` only opens. `reencode` moves the index to
    `model`, or else to the default. `timeout` is how many seconds a writer waits for another.

    >>> import rolevec
    >>> index = rolevec.Index(getfixture("tmp_path"), model=rolevec.load(fast=True))
    >>> index.add(["The bank paid the broker.", "The broker paid the bank."])
    [0, 1]
    >>> index.match("The bank was paid by the broker.").id
    1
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
        self._database = database = Database(folder, as_seconds("timeout", timeout))
        opened, self._provenance = open_index(database, model, create=create, reencode=reencode)
        self.model = opened
        dim = opened.dim
        self._cache = InTurns(lambda: cache.Cache(database.folder, dim))
        self._words = InTurns(lambda: {pos: Vocabulary(opened, pos) for pos in ("NOUN", "VERB")})

    def add(
        self,
        texts: Iterable[Text],
        *,
        ids: Iterable[Id] | Id | None = None,
        metadata: Any = None,
        ttl: Duration | None = None,
        workers: int | None = None,
    ) -> list[Id]:
        """Store all the texts or none, and return their ids.

        `ids` are strings or integers, and a text replaces the one that has its id. Without them,
        texts are numbered. `metadata` has one JSON value for each text. After `ttl`, in seconds or
        as a timedelta, the texts are gone. `workers` is the number of processes.

        For example, `index.add(["Dogs bark."], metadata=[{"tenant": "acme"}], ttl=3600)`.
        """
        return self.change(texts, ids=ids, metadata=metadata, ttl=ttl, workers=workers).added

    def remove(self, ids: Iterable[Id] | Id) -> int:
        """Remove the texts with these ids, as in `index.remove([3, "a"])`, and count them."""
        return self.change(remove=ids).removed

    def change(
        self,
        texts: Iterable[Text] = (),
        *,
        remove: Iterable[Id] | Id = (),
        ids: Iterable[Id] | Id | None = None,
        metadata: Any = None,
        ttl: Duration | None = None,
        workers: int | None = None,
    ) -> Changed:
        """Do a `remove` and then an `add` as one step, so that both happen or neither does.

        The result has `added`, the new ids, and `removed`, a count. For example,
        `index.change(["Dogs bark."], remove=["old"])`.
        """
        additions, unwanted = as_additions(texts, ids, metadata), as_ids(remove)
        life = math.inf if ttl is None else as_seconds("ttl", ttl)
        added = []
        with self._database.writing() as db:
            writing.delete_expired(db)
            removed = writing.delete(db, unwanted)
            if additions:
                self._check_provenance(db)
                added = writing.insert(db, self.model, additions, life, workers)
        if len(added) >= cache.STEP:
            # The texts are stored by now, so a failure here must not look like a failed write.
            with suppress(OSError), self._reading() as db, self._cache.turn() as vectors:
                vectors.prepare(db)
        return Changed(added, removed)

    def clear(self, *, where: Where = None) -> int:
        """Remove every text, or those whose metadata has the fields of `where`, and count them.

        For example, `index.clear(where={"tenant": "acme"})`.
        """
        scope = Scope(where)
        with self._database.writing() as db:
            writing.delete_expired(db)
            removed = db.execute(f"DELETE FROM texts WHERE {scope.admits('texts.row')}").rowcount
            if not where:
                new_generation(db)
                (self._database.folder / cache.FILE).unlink(missing_ok=True)
        return removed

    def search(
        self,
        text: Text | None = None,
        k: int = 10,
        *,
        agent: Text | None = None,
        verb: Text | None = None,
        patient: Text | None = None,
        recipient: Text | None = None,
        where: Where = None,
    ) -> list[Hit]:
        """Return the `k` texts that are nearest to `text`, best first.

        `agent`, `verb`, `patient` and `recipient` each take a word, and admit only texts that have
        such a clause. They also serve without a text. `where` admits only texts whose metadata has
        those fields, and a list there stands for any of its values.

        For example, `index.search(agent="bank", verb="sue", where={"year": [2023, 2024]})`.
        """
        slots = {"agent": agent, "verb": verb, "patient": patient, "recipient": recipient}
        roles = {slot: word for slot, word in slots.items() if word is not None}
        k, scope = as_count(k), Scope(where)
        if text is None and roles:
            with self._reading() as db:
                best = islice(self._role_query(db, roles, scope).ranked(), k)
                return [read_hit(db, self.model, row, score, None) for row, score in best]
        (parse,), (vector,), guesses = self.model.analyse([as_text(text)])
        tally = Tally()
        tally.add(guesses)
        tally.warn()
        if not vector.any():
            return []
        with self._reading() as db:
            if roles:
                scores = self._nearest_with_roles(db, vector, k, scope, roles)
            else:
                scores = self._nearest(db, vector, k, scope, scope.rows(db))
            return [read_hit(db, self.model, row, score, parse) for row, score in scores.items()]

    def match(
        self,
        text: Text,
        *,
        same: str = "wording",
        allow: Kinds = None,
        threshold: float | None = None,
        where: Where = None,
    ) -> Hit | None:
        """Return the nearest stored text that is the same as this one, or None.

        `same="wording"` forgives only form, and `same="meaning"` asks the judge about the nearest
        few. `allow` and `threshold` are as in `deduplicate`. `where` filters on metadata, as in
        `search`. Of equal texts, the newest is returned.

        For example, `index.match("How do I log in?", same="meaning", where={"tenant": "acme"})`.
        """
        rule = Rule.of(self.model, allow, threshold, same=same)
        text, scope = as_text(text), Scope(where)
        with self._reading() as db:

            def nearest(vector: Array, k: int) -> dict[int, float]:
                return self._nearest(db, vector, k, scope, scope.rows(db))

            return matching.find_same(db, rule, text, scope, nearest)

    def get(self, id: Id) -> Entry | None:
        """Return the text that has this id, with its metadata, or None. `index.get(7).text`"""
        name = str(as_id(id))
        with self._database.reading() as db:
            rows = select_rows(db, f"{_live_rows()} AND id = ?", [name]).tolist()
            return read_entry(db, rows[0]) if rows else None

    def __iter__(self) -> Iterator[Entry]:
        """Yield the texts that are there now, oldest first. The index may change meanwhile."""
        with self._database.reading() as db:
            rows = select_rows(db, "SELECT row FROM texts ORDER BY row")
        for start in range(0, len(rows), PAGE):
            ends = rows[start : start + PAGE][[0, -1]].tolist()
            with self._database.reading() as db:
                live = select_rows(db, f"{_live_rows()} AND row BETWEEN ? AND ? ORDER BY row", ends)
                page = [read_entry(db, row) for row in live.tolist()]
            yield from page

    def __len__(self) -> int:
        with self._database.reading() as db:
            (everything,) = db.execute("SELECT count(*) FROM texts").fetchone()
            (over,) = db.execute(f"SELECT count(*) FROM texts WHERE {expired()}").fetchone()
        return int(everything - over)

    def __contains__(self, id: object) -> bool:
        name = str(id)
        try:
            as_id(name)
        except InputError:  # What cannot be stored is not there.
            return False
        return self.get(name) is not None

    def __repr__(self) -> str:
        return f"<Index in {str(self._database.folder)!r}>"

    def _nearest(
        self, db: Connection, vector: Array, k: int, scope: Scope, among: Array | None
    ) -> dict[int, float]:
        with self._cache.turn() as vectors:
            return vectors.nearest(db, vector, k, scope, among)

    def _nearest_with_roles(
        self, db: Connection, vector: Array, k: int, scope: Scope, roles: Mapping[str, Text]
    ) -> dict[int, float]:
        query = self._role_query(db, roles, scope)
        candidates, asked = query.candidates(), 2 * k
        while True:
            scores = self._nearest(db, vector, min(asked, len(candidates)), scope, candidates)
            fitting = list(islice(filter(query.score_of, scores), k))
            if len(fitting) == k or len(scores) < asked:
                return {row: scores[row] for row in fitting}
            asked *= 4

    def _role_query(self, db: Connection, roles: Mapping[str, Text], scope: Scope) -> RoleQuery:
        with self._words.turn() as vocabularies:
            return RoleQuery(db, self.model, vocabularies, roles, scope)

    @contextmanager
    def _reading(self) -> Iterator[Connection]:
        with self._database.reading() as db:
            self._check_provenance(db)
            yield db

    def _check_provenance(self, db: Connection) -> None:
        """Vectors of two models must never meet."""
        if not Provenance.read(db).derives_like(self._provenance):
            message = "The index has been re-encoded by another model or release. Open it again."
            raise InputError(message, self._database.folder)


def _live_rows() -> str:
    return f"SELECT row FROM texts WHERE {Scope().condition}"
