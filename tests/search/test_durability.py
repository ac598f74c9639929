"""Real processes that are killed, or run out of room, in the middle of a write."""

import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import pytest

from rolevec import Index

# It stops inside its second add, when rows have spilled into the log but are not committed.
STALLS = """
import sys, rolevec
from rolevec.search import entries

index, write = rolevec.Index(sys.argv[1]), entries.write
index.add("Dogs bark.", ids="returned")

def stalled(db, *arguments):
    db.execute("PRAGMA cache_size = 1")
    write(db, *arguments)
    print("writing", flush=True)
    sys.stdin.read()

entries.write = stalled
index.add([f"Cat {i} purrs." for i in range(200)], ids=["returned", *range(199)])
"""
FILLS = """
import resource, sys, rolevec

index = rolevec.Index(sys.argv[1])
resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))
try:
    index.add([f"Cat {i} purrs." for i in range(500)], ids=["first", *range(499)])
except OSError as error:
    print(error.strerror)
"""


@contextmanager
def started(script, folder):
    command = [sys.executable, "-c", script, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as p:
        try:
            yield p
        finally:
            p.kill()


def contents(index):
    return [(hit.id, hit.text) for hit in index.search("Dogs bark.", k=999)]


def is_sound(folder):
    with closing(sqlite3.connect(folder / "index.sqlite")) as db:
        return db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_killed_writer_loses_only_the_add_that_had_not_returned(folder):
    with started(STALLS, folder) as writer:
        assert writer.stdout.readline() == "writing\n"
        assert (folder / "index.sqlite-wal").stat().st_size > 100_000
        impatient = Index(folder, timeout=0.05)
        assert contents(impatient) == [("returned", "Dogs bark.")]
        with pytest.raises(TimeoutError, match="Another writer"):
            impatient.add("Birds sing.")
        threading.Timer(0.2, writer.kill).start()
        Index(folder).add("Birds sing.", ids="waited")
        assert writer.wait() != 0
    assert contents(Index(folder)) == [("returned", "Dogs bark."), ("waited", "Birds sing.")]
    assert is_sound(folder)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on file size to set.")
def test_a_write_that_finds_no_room_changes_nothing(empty, folder):
    empty.add("Dogs bark.", ids="first")
    with started(FILLS, folder) as writer:
        assert "The index is unchanged" in writer.stdout.read()
    assert contents(empty) == [("first", "Dogs bark.")]
    assert is_sound(folder)
    assert empty.add("Birds sing.") == [0]
