"""The SQLite file that is an index's only truth. Format 1."""

import errno
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from rolevec.arrays import Array
from rolevec.errors import InputError, StrPath

FORMAT = 1
FILE = "index.sqlite"
_APPLICATION = int.from_bytes(b"rvec")
_COUNT = "UPDATE about SET value = value {} 1 WHERE name = 'vectors';"
# A row's number is never used twice, and an update makes a new row. So whoever holds the vectors up
# to some row has only to read on from there.
_SCHEMA = f"""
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
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT}
"""
AMONG = "IN (SELECT value FROM json_each(?))"  # Takes a list of any length, as JSON.
Connection = sqlite3.Connection


class Database:
    """Each transaction has a connection of its own, so threads and forks can share this object."""

    def __init__(self, folder: StrPath, timeout: float) -> None:
        self.folder, self._timeout = Path(folder).absolute(), timeout
        self._file = self.folder / FILE

    def exists(self) -> bool:
        """A file whose creation was cut short holds no index."""
        if not self._file.is_file():
            return False
        with self.reading() as db:
            return self._has_index(db)

    def create(self, **about: Any) -> None:
        from filelock import FileLock

        if self.folder.is_file():
            raise InputError("This is a file. Give the name of a folder.", self.folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        # SQLite does not wait for another connection when it changes the journal's mode.
        with FileLock(self.folder / ".lock"), self._connection("mode=rwc") as db:
            db.execute("PRAGMA page_size = 16384")  # Default pages would hold one vector each.
            db.execute("PRAGMA journal_mode = WAL")
        with self.writing() as db:
            if not self._has_index(db):
                for statement in _SCHEMA.split(";\n"):
                    db.execute(statement)
                set_about(db, **about)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One snapshot, whatever is written meanwhile."""
        # Even a reader makes files beside the database, unless it is told that nobody writes.
        frozen = not os.access(self.folder, os.W_OK) and not Path(f"{self._file}-wal").exists()
        with self._connection("mode=ro&immutable=1" if frozen else "mode=rw") as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing, and on the disk when it ends."""
        with self._connection("mode=rw") as db:
            for setting in ("synchronous = FULL", "foreign_keys = ON", "cache_size = -200000"):
                db.execute(f"PRAGMA {setting}")
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    @contextmanager
    def _connection(self, mode: str) -> Iterator[Connection]:
        address = f"{self._file.as_uri()}?{mode}"
        try:
            db = sqlite3.connect(address, self._timeout, isolation_level=None, uri=True)
            with closing(db):  # Closing undoes an open transaction.
                yield db
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    def _has_index(self, db: Connection) -> bool:
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            return False
        if db.execute("PRAGMA application_id").fetchone() != (_APPLICATION,):
            raise InputError("This database is not an index. Choose another folder.", self._file)
        if (found := db.execute("PRAGMA user_version").fetchone()[0]) != FORMAT:
            message = f"The index has format {found}, and this release reads {FORMAT}."
            raise InputError(f"{message} Upgrade rolevec.", self.folder)
        return True

    def _explained(self, error: sqlite3.DatabaseError) -> Exception:
        code, folder = getattr(error, "sqlite_errorcode", 0) & 0xFF, os.fspath(self.folder)
        if code == sqlite3.SQLITE_BUSY:
            cause = f"Another writer still holds the index after {self._timeout:g} s"
            return TimeoutError(errno.ETIMEDOUT, f"{cause}. Try again when it is done", folder)
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            cause = f"The index is unchanged: {error}. Check that the disk has room"
            return OSError(
                errno.ENOSPC if code == sqlite3.SQLITE_FULL else errno.EIO, cause, folder
            )
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            return InputError(f"{error}. Check the folder and its permissions.", folder)
        message = f"The index is damaged ({error}). Restore it, or build it again."
        return InputError(message, folder)


def get_about(db: Connection) -> dict[str, Any]:
    return {name: json.loads(value) for name, value in db.execute("SELECT * FROM about")}


def set_about(db: Connection, **about: Any) -> None:
    values = [(name, json.dumps(value)) for name, value in about.items()]
    db.executemany("REPLACE INTO about VALUES (?, ?)", values)


def count(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM texts").fetchone()[0])


def as_blob(vector: Array) -> bytes:
    return vector.astype("<f4", copy=False).tobytes()


def as_arrays(records: Iterable[tuple[int, bytes]], dim: int) -> tuple[Array, Array]:
    """The rows and the vectors among the results of a query."""
    found = list(records)
    vectors = np.frombuffer(b"".join(blob for _, blob in found), "<f4").reshape(-1, dim)
    return np.array([row for row, _ in found], np.int64), vectors


def scores_of(db: Connection, rows: list[int], query: Array) -> dict[int, float]:
    """Exact cosines, best first. Rows that are gone, or have no vector, are left out."""
    records = db.execute(f"SELECT * FROM vectors WHERE row {AMONG}", [json.dumps(rows)])
    found, vectors = as_arrays(records, len(query))
    scores = np.einsum("ij,j->i", vectors, query, dtype=np.float64).clip(-1, 1)
    order = np.lexsort((-found, -scores))  # Among equals, the newest
    return dict(zip(found[order].tolist(), scores[order].tolist(), strict=True))
