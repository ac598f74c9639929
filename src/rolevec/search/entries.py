"""Write texts, with all that a model makes of them, into an index's database."""

import json
import numbers
from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple

from rolevec.assessment import Tally
from rolevec.composition.base import Guesses
from rolevec.errors import InputError
from rolevec.inputs import Text, as_texts
from rolevec.model import Model
from rolevec.search.analysis import block_of, digest, encoded, in_batches, packed, unpacked
from rolevec.search.database import Connection, as_blob, get_about, set_about
from rolevec.search.roles import StoredLink, links_of
from rolevec.syntax.parse import Parse

Id = str | int


class Entry(NamedTuple):
    id: Id | None  # None until it is given a number
    text: Text
    metadata: str | None  # JSON


class _Analysis(NamedTuple):
    signature: int
    vector: bytes | None
    links: list[StoredLink]
    guesses: Guesses


def as_entries(texts: Any, ids: Any, metadata: Any) -> list[Entry]:
    """Check all the input before anything is written."""
    given = list(as_texts(texts))
    names = [None] * len(given) if ids is None else as_ids(ids)
    if isinstance(metadata, dict | str):
        metadata = [metadata]
    elif len(getattr(metadata, "shape", ())) == 2 and hasattr(metadata, "to_dict"):
        metadata = metadata.to_dict("records")
    notes = [None] * len(given) if metadata is None else [_as_json(each) for each in metadata]
    for what, values in ("ids", names), ("metadata", notes):
        if len(values) != len(given):
            found = f"There are {len(given):,} texts, but {what} for {len(values):,}."
            raise InputError(f"{found} Give one for each text.")
    seen = set()
    for name in [] if ids is None else map(str, names):
        if name in seen:
            raise InputError(f"The id {name!r} is given twice. Give each text its own.")
        seen.add(name)
    for text in given:
        _check_storable(str(text))
    return list(map(Entry, names, given, notes))


def as_ids(values: Any) -> list[Id]:
    """One id counts as a list of one."""
    if len(getattr(values, "shape", ())) > 1:
        raise InputError("The ids are a table. Pass one column of it.")
    one = isinstance(values, str | bytes) or not isinstance(values, Iterable)
    return [_as_id(value) for value in ([values] if one else values)]


def numbered(db: Connection, entries: list[Entry]) -> list[Entry]:
    """Give ids to entries that came without. A number is not given out twice."""
    if not entries or entries[0].id is not None:
        return entries
    number, result = get_about(db)["next_id"], []
    for entry in entries:
        while db.execute("SELECT 1 FROM texts WHERE id = ?", [str(number)]).fetchone():
            number += 1
        result.append(entry._replace(id=number))
        number += 1
    set_about(db, next_id=number)
    return result


def stored_entries(db: Connection, model: Model) -> list[Entry]:
    records = db.execute("SELECT id, numbered, text, tree, metadata FROM texts ORDER BY row")
    return [
        Entry(int(name) if is_number else name, unpacked(model, text, tree), metadata)
        for name, is_number, text, tree, metadata in records
    ]


def write(db: Connection, model: Model, entries: list[Entry], workers: int | None) -> None:
    """An entry replaces the one that has its id."""
    tally = Tally()
    batches = in_batches(_analyse, model, (entry.text for entry in entries), workers)
    for entry, analysis in zip(entries, chain.from_iterable(batches), strict=True):
        _insert(db, entry, analysis)
        tally.add([analysis.guesses])
    tally.warn()


def _analyse(model: Model, texts: list[Text]) -> list[_Analysis]:
    parses = list(model.parse_all(texts))
    return [
        _Analysis(block_of(parse), None if guess.reason else as_blob(row), links_of(parse), guess)
        for parse, row, guess in zip(parses, *encoded(model, parses), strict=True)
    ]


def _insert(db: Connection, entry: Entry, analysis: _Analysis) -> None:
    name, text = str(entry.id), str(entry.text)
    # A tree that came from the user cannot be had again from the text.
    tree = packed(entry.text) if isinstance(entry.text, Parse) else None
    values = name, isinstance(entry.id, int), text, entry.metadata, tree, digest(text)
    db.execute("DELETE FROM texts WHERE id = ?", [name])
    row = db.execute(
        "INSERT INTO texts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", (*values, analysis.signature)
    ).lastrowid
    if analysis.vector:
        db.execute("INSERT INTO vectors VALUES (?, ?)", (row, analysis.vector))
    links = [(row, *link) for link in analysis.links]
    db.executemany("INSERT INTO links VALUES (?, ?, ?, ?, ?)", links)


def _as_id(value: Any) -> Id:
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return int(value)
    if not isinstance(value, str) or not value:
        raise InputError(f"Found {value!r:.40} where an id should be. Give a string or an integer.")
    _check_storable(value)
    return str(value)


def _as_json(value: Any) -> str | None:
    try:
        return None if value is None else json.dumps(value, default=_plain)
    except (TypeError, ValueError, RecursionError) as error:
        message = f"Metadata is stored as JSON, which cannot hold this: {error}. Convert it first."
        raise InputError(message) from error


def _plain(value: Any) -> Any:
    if not hasattr(value, "tolist"):  # NumPy's numbers and arrays have it.
        raise TypeError(type(value).__name__)
    return value.tolist()


def _check_storable(text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        cause = f"{text[:40]!r} holds half a surrogate pair, which is not text."
        raise InputError(f"{cause} Decode it with its own encoding.") from error
