"""Write texts, with all that a model makes of them, into an index's database."""

import time
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from rolevec.assessment import Tally
from rolevec.composition.base import Guesses
from rolevec.inputs import Text
from rolevec.model import Model
from rolevec.search.analysis import block_of, digest
from rolevec.search.arguments import Addition, Id
from rolevec.search.database import Connection, as_blob, get_about, select_rows, set_about
from rolevec.search.entries import read_text
from rolevec.search.metadata import expired, write_tags
from rolevec.search.roles import StoredLink, links_of
from rolevec.syntax.parse import Parse

LONGEST_LIFE = 1e11  # Seconds. Beyond it a text never expires, since dates end in the year 9999.


class _Derived(NamedTuple):
    """What a model makes of one text."""

    signature: int
    vector: bytes | None
    links: list[StoredLink]
    guesses: Guesses


def insert(
    db: Connection, model: Model, additions: list[Addition], ttl: float, workers: int | None
) -> list[Id]:
    """Store the texts and return their ids. Each replaces the one that has its id."""
    ids = [new.id for new in additions if new.id is not None] or _numbers(db, len(additions))
    analyses = _derive_all(model, [new.text for new in additions], workers)
    for id, (_, text, metadata), derived in zip(ids, additions, analyses, strict=True):
        columns = {
            "id": str(id),
            "numbered": isinstance(id, int),
            "text": str(text),
            "metadata": metadata,
            # A tree that came from the user cannot be had again from the text.
            "tree": text.to_bytes() if isinstance(text, Parse) else None,
            "spelling": digest(str(text)),
            "signature": derived.signature,
            "expires": time.time() + ttl if ttl < LONGEST_LIFE else None,
        }
        delete(db, [id])
        statement = f"INSERT INTO texts ({', '.join(columns)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        row = db.execute(statement, list(columns.values())).lastrowid or 0
        write_tags(db, row, metadata)
        _write_links(db, row, derived.links)
        _write_vector(db, row, derived.vector)
    return ids


def delete(db: Connection, ids: Iterable[Id]) -> int:
    """Return how many of them were there."""
    return db.executemany("DELETE FROM texts WHERE id = ?", [(str(id),) for id in ids]).rowcount


def delete_expired(db: Connection) -> None:
    db.execute(f"DELETE FROM texts WHERE {expired()}")


def refresh(db: Connection, model: Model, workers: int | None, *, vectors: bool) -> None:
    """Derive every text's links and signature again, and with `vectors` its vector too."""
    rows = select_rows(db, "SELECT row FROM texts ORDER BY row").tolist()
    analyses = _derive_all(model, [read_text(db, model, row) for row in rows], workers)
    db.execute("DELETE FROM links")
    if vectors:
        db.execute("DELETE FROM vectors")
    for row, derived in zip(rows, analyses, strict=True):
        db.execute("UPDATE texts SET signature = ? WHERE row = ?", [derived.signature, row])
        _write_links(db, row, derived.links)
        if vectors:
            _write_vector(db, row, derived.vector)


def _numbers(db: Connection, count: int) -> list[Id]:
    """Ids for texts that came without. A number is not given out twice."""
    number = get_about(db, "next_id")
    free: list[Id] = []
    while len(free) < count:
        if not db.execute("SELECT 1 FROM texts WHERE id = ?", [str(number)]).fetchone():
            free.append(number)
        number += 1
    set_about(db, next_id=number)
    return free


def _derive_all(model: Model, texts: list[Text], workers: int | None) -> Iterator[_Derived]:
    tally = Tally()
    for derived in chain.from_iterable(model.map_batches(_derive, texts, workers=workers)):
        tally.add([derived.guesses])
        yield derived
    tally.warn()


def _derive(model: Model, texts: list[Text]) -> list[_Derived]:
    parses, vectors, guesses = model.analyse(texts)
    return [
        _Derived(block_of(parse), None if guess.reason else as_blob(row), links_of(parse), guess)
        for parse, row, guess in zip(parses, vectors, guesses, strict=True)
    ]


def _write_links(db: Connection, row: int, links: list[StoredLink]) -> None:
    db.executemany("INSERT INTO links VALUES (?, ?, ?, ?, ?)", [(row, *link) for link in links])


def _write_vector(db: Connection, row: int, vector: bytes | None) -> None:
    if vector:
        db.execute("INSERT INTO vectors VALUES (?, ?)", (row, vector))
