"""The tables of an index, and the way from each earlier format to this one."""

from rolevec.search.database import Connection, set_about
from rolevec.search.metadata import write_tags

FORMAT = 2
APPLICATION = int.from_bytes(b"rvec")

_COUNT = "UPDATE about SET value = value {} 1 WHERE name = 'vectors';"
# A row's number is never used twice, and an update makes a new row. So whoever holds the vectors up
# to some row has only to read on from there.
_FORMAT_1 = f"""
CREATE TABLE about (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE texts (
    row INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, numbered INTEGER NOT NULL,
    text TEXT NOT NULL, metadata TEXT, tree TEXT,
    spelling INTEGER NOT NULL, signature INTEGER NOT NULL);
CREATE INDEX by_spelling ON texts (spelling);
CREATE INDEX by_signature ON texts (signature, spelling);
CREATE TABLE vectors (
    row INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE, vector BLOB NOT NULL);
INSERT INTO about VALUES ('vectors', 0);
CREATE TRIGGER one_more AFTER INSERT ON vectors BEGIN {_COUNT.format("+")} END;
CREATE TRIGGER one_less AFTER DELETE ON vectors BEGIN {_COUNT.format("-")} END;
CREATE TABLE links (
    row INTEGER REFERENCES texts ON DELETE CASCADE, place INTEGER, role TEXT, word TEXT,
    verb TEXT NOT NULL, PRIMARY KEY (row, place, role, word)) WITHOUT ROWID;
CREATE INDEX by_verb ON links (verb);
CREATE INDEX by_word ON links (role, word);
PRAGMA application_id = {APPLICATION}
"""
# `expires` is in seconds since 1970. A tag stands for one field of the metadata with one value.
_FORMAT_2 = """
ALTER TABLE texts ADD COLUMN expires REAL;
CREATE INDEX by_expiry ON texts (expires) WHERE expires IS NOT NULL;
CREATE TABLE tags (
    row INTEGER REFERENCES texts ON DELETE CASCADE, tag BLOB, PRIMARY KEY (row, tag)) WITHOUT ROWID;
CREATE INDEX by_tag ON tags (tag);
DROP INDEX by_verb;
CREATE INDEX by_verb ON links (verb, role, word);
PRAGMA user_version = 2
"""


def format_of(db: Connection) -> int:
    """0 for a file whose creation was cut short."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: Connection) -> None:
    """Bring an empty file or an earlier index to the present format, in the open transaction."""
    found = format_of(db)
    if found < 1:
        _run(db, _FORMAT_1)
        set_about(db, next_id=0)
    if found < 2:
        _run(db, _FORMAT_2)
        for row, metadata in db.execute("SELECT row, metadata FROM texts WHERE metadata NOT NULL"):
            write_tags(db, row, metadata)


def _run(db: Connection, script: str) -> None:
    for statement in script.split(";\n"):  # `executescript` would end the transaction.
        db.execute(statement)
