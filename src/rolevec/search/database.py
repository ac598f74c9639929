"""The SQLite file that is an index's only truth: its transactions, and what its failures mean."""

import errno
import json
import os
import shutil
import sqlite3
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from rolevec.arrays import Array
from rolevec.errors import InputError, StrPath

FILE = "index.sqlite"
AMONG = "IN (SELECT value FROM json_each(?))"  # Takes a list of any length, as JSON.
LONGEST_WAIT = 2_000_000  # Seconds. SQLite counts milliseconds in 31 bits.
Connection = sqlite3.Connection


class Database:
    """Each transaction has a connection of its own, so threads and forks can share this object."""

    def __init__(self, folder: StrPath, timeout: float) -> None:
        self.folder = Path(folder).absolute()
        self.file = self.folder / FILE
        self._timeout = min(timeout, LONGEST_WAIT)
        self._is_copy = False

    @property
    def is_read_only(self) -> bool:
        return not (os.access(self.folder, os.W_OK) and os.access(self.file, os.W_OK))

    def create(self) -> None:
        """Make the folder, and a file without tables."""
        from filelock import FileLock

        if self.folder.is_file():
            raise InputError("This is a file. Give the name of a folder.", self.folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        # SQLite does not wait for another connection when it changes the journal's mode.
        with FileLock(self.folder / ".lock"), self._connection("mode=rwc") as db:
            db.execute("PRAGMA page_size = 16384")  # Default pages would hold one vector each.
            db.execute("PRAGMA journal_mode = WAL")

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One snapshot, whatever is written meanwhile."""
        # Even a reader makes files beside the database, unless it is told that nobody writes.
        frozen = not os.access(self.file.parent, os.W_OK) and not Path(f"{self.file}-wal").exists()
        mode = "mode=ro&immutable=1" if frozen else "mode=rw"
        with self._connection(mode, failure="The index could not be read") as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing, and on the disk when it ends."""
        if self._is_copy:
            message = "The index is read-only. Check the folder and its permissions."
            raise InputError(message, self.folder)
        with self._connection("mode=rw") as db:
            for setting in ("synchronous = FULL", "foreign_keys = ON", "cache_size = -200000"):
                db.execute(f"PRAGMA {setting}")
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    @contextmanager
    def writing_a_copy(self) -> Iterator[Connection]:
        """Change a temporary copy of a read-only file. From then on, the copy is the one read."""
        temporary = Path(tempfile.mkdtemp(prefix="rolevec-index-"))
        weakref.finalize(self, _remove_copy, temporary, os.getpid())
        with self.reading() as db, closing(sqlite3.connect(temporary / FILE)) as copy:
            db.backup(copy)
        self.file = temporary / FILE
        with self.writing() as db:
            yield db
        self._is_copy = True

    @contextmanager
    def _connection(
        self, mode: str, failure: str = "The index is unchanged by this write"
    ) -> Iterator[Connection]:
        address = f"{self.file.as_uri()}?{mode}"
        try:
            db = sqlite3.connect(address, self._timeout, isolation_level=None, uri=True)
            with closing(db):  # Closing undoes an open transaction.
                yield db
        # SQLite's message quotes a damaged schema, whose bytes need not be text.
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise self._explained(error, failure) from error

    def _explained(self, error: Exception, failure: str) -> Exception:
        code, folder = getattr(error, "sqlite_errorcode", 0) & 0xFF, os.fspath(self.folder)
        if code == sqlite3.SQLITE_BUSY:
            cause = f"Another writer still holds the index after {self._timeout:g} s"
            return TimeoutError(errno.ETIMEDOUT, f"{cause}. Try again when it is done", folder)
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            number = errno.ENOSPC if code == sqlite3.SQLITE_FULL else errno.EIO
            return OSError(number, f"{failure}: {error}. Check that the disk has room", folder)
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            return InputError(f"{error}. Check the folder and its permissions.", folder)
        message = f"The index is damaged ({error!s:.100}). Restore it, or build it again."
        return InputError(message, folder)


def _remove_copy(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # A forked worker that ends must leave it to the others.
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def decoding(what: str) -> Iterator[None]:
    """For code that takes stored values apart. SQLite does not notice damage inside a value."""
    try:
        yield
    except (TypeError, ValueError, LookupError, AttributeError) as error:
        raise sqlite3.DatabaseError(f"{what} cannot be read") from error


@decoding("its description")
def get_about(db: Connection, name: str) -> Any:
    """One of the facts that an index keeps about itself."""
    (value,) = db.execute("SELECT value FROM about WHERE name = ?", [name]).fetchone()
    return json.loads(value)


def set_about(db: Connection, **about: Any) -> None:
    values = [(name, json.dumps(value)) for name, value in about.items()]
    db.executemany("REPLACE INTO about VALUES (?, ?)", values)


@decoding("a list of rows")
def select_rows(db: Connection, query: str, values: Iterable[Any] = ()) -> Array:
    """The column `row` of a query. As one JSON list, it comes four times as fast as row by row."""
    (found,) = db.execute(f"SELECT json_group_array(row) FROM ({query})", list(values)).fetchone()
    return np.array(json.loads(found), np.int64)


def as_blob(vector: Array) -> bytes:
    return vector.astype("<f4", copy=False).tobytes()


@decoding("a vector")
def as_arrays(records: Iterable[tuple[int, bytes]], dim: int) -> tuple[Array, Array]:
    """The rows and the vectors among the results of a query."""
    found = list(records)
    vectors = np.frombuffer(b"".join(blob for _, blob in found), "<f4").reshape(len(found), dim)
    if not np.abs(vectors).max(initial=0) < 1.001:  # They were stored with a length of 1.
        raise ValueError
    return np.array([row for row, _ in found], np.int64), vectors
