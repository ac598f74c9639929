"""Real processes that are killed, forked or run out of room, and files that are damaged."""

import os
import random
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import pytest

from rolevec import Index, InputError

# It stops inside its second add, when rows have spilled into the log but are not committed.
STALLS = """
import sys, rolevec
from rolevec.search import writing

index, insert = rolevec.Index(sys.argv[1]), writing.insert
index.add("Dogs bark.", ids="returned")

def stalled(db, *arguments):
    db.execute("PRAGMA cache_size = 1")
    insert(db, *arguments)
    print("writing", flush=True)
    sys.stdin.read()

writing.insert = stalled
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
FILLS_BY_COMMAND = """
import resource, sys
from rolevec.cli import main

resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))
sys.stderr = sys.stdout
main(["index", sys.argv[1], f"{sys.argv[1]}/cats.txt", "--remove", "first"])
"""
# The parent has used FAISS on several threads, and forks again while a thread is in a search.
FORKS = """
import os, signal, sys, threading, faiss, numpy as np, rolevec
from rolevec.search import cache, nearest

nearest.LARGE = 300
index, parent, inside = rolevec.Index(sys.argv[1]), os.getpid(), threading.Event()
index.search("Dogs bark.")

def fork_and_search():
    index.add(["Cats purr."] * 5)
    faiss.omp_set_num_threads(2)
    faiss.normalize_L2(np.ones((20_000, 2), "f"))
    if not os.fork():
        signal.alarm(30)
        print(index.search("The bank paid the broker.", 1)[0].id, flush=True)
        os._exit(0)
    os.wait()

def stuck(*arguments, original=cache.scores_of):
    if os.getpid() == parent:
        inside.set()
        threading.Event().wait()
    return original(*arguments)

fork_and_search()
cache.scores_of = stuck
threading.Thread(target=index.search, args=["Dogs bark."], daemon=True).start()
inside.wait()
fork_and_search()
os._exit(0)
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


def test_a_killed_writer_loses_only_the_add_that_had_not_returned(empty, folder):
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


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on file size to set.")
def test_a_command_that_finds_no_room_to_add_removes_nothing(empty, folder):
    empty.add("Dogs bark.", ids="first")
    (folder / "cats.txt").write_text("".join(f"Cat {i} purrs.\n" for i in range(500)))
    with started(FILLS_BY_COMMAND, folder) as command:
        assert "The index is unchanged" in command.stdout.read()
    assert contents(empty) == [("first", "Dogs bark.")]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows does not fork.")
def test_a_forked_process_can_search(empty, folder, sentences):
    empty.add(sentences[:320])
    with started(FORKS, folder) as parent:
        assert parent.stdout.read().split() == ["0", "0"]


@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
def test_damage_is_named_wherever_it_is(empty, folder, fast, sentences):
    empty.add(sentences[:20], metadata=[{"n": n} for n in range(20)])
    file, rng, page = folder / "index.sqlite", random.Random(0), 16384
    sound, messages = file.read_bytes(), []
    uses = [
        lambda index: index.search(sentences[0], 20),
        lambda index: index.search(agent="bank", verb="pay"),
        lambda index: index.match(sentences[1]),
        lambda index: index.add(sentences[2]),
        lambda index: list(index),
    ]
    for start in range(0, len(sound), page):
        # A page's count of cells, its pointers to them, and the cells at its end
        for offset, junk in (3, b"\0\1"), (8, rng.randbytes(8)), (page - 60, rng.randbytes(40)):
            place = start + offset
            file.write_bytes(sound[:place] + junk + sound[place + len(junk) :])
            for use in uses:
                try:
                    use(Index(folder, model=fast))
                except InputError as error:
                    messages.append(error.message)
    assert sum("is damaged" in message for message in messages) > 0.9 * len(messages) > 20
