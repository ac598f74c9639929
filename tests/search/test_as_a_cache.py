"""Lookups by id, iteration, clearing, times to live and filters on metadata."""

import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import numpy as np
import pytest

from rolevec import Index, InputError
from rolevec.search import index as index_module
from rolevec.search import metadata, writing

PAID, PASSIVE = "The bank paid the broker.", "The broker was paid by the bank."


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=time.time(), time=lambda: clock.now)
    for module in metadata, writing:
        monkeypatch.setattr(module, "time", clock)
    return clock


def ids(found):
    return [each.id for each in found]


def test_get_gives_what_was_stored(empty):
    empty.add([PAID, "Dogs bark."], ids=[7, "a"], metadata=[{"n": [1]}, None])
    entry = empty.get("7")
    assert (entry.id, entry.text, entry.metadata, entry.expires) == (7, PAID, {"n": [1]}, None)
    assert empty.get("absent") is None


def test_iteration_allows_writing_meanwhile(empty, sentences, monkeypatch):
    monkeypatch.setattr(index_module, "PAGE", 2)
    empty.add(sentences[:5])
    seen = []
    for entry in empty:
        seen.append(entry.text)
        empty.change(entry.text, ids=entry.id, metadata="seen", remove=3)
    assert seen == [*sentences[:3], sentences[4]]
    assert [(entry.id, entry.metadata) for entry in empty] == [(n, "seen") for n in (0, 1, 2, 4)]


def test_clear_removes_one_tenant_or_all(empty, folder):
    reader = Index(folder)
    empty.add([PAID] * 3, metadata=[{"tenant": "a"}, {"tenant": "b"}, None])
    assert empty.clear(where={"tenant": "a"}) == 1
    assert empty.clear(where={"tenant": []}) == 0
    assert ids(reader.search(PAID)) == [2, 1]
    assert empty.clear() == 2
    assert (len(reader), reader.search(PAID), reader.search(verb="pay")) == (0, [], [])
    assert empty.add(PAID) == ids(reader.search(PAID)) == [3]


def test_an_expired_text_is_gone_for_every_reader(empty, folder, clock):
    empty.add(PAID, ids="lasting", ttl=float("inf"))
    empty.add(PAID, ids="brief", ttl=timedelta(minutes=1))
    assert empty.get("brief").expires == datetime.fromtimestamp(clock.now + 60, UTC)
    for wait, live in (59, ["brief", "lasting"]), (2, ["lasting"]):
        clock.now += wait
        assert ids(empty.search(PAID)) == ids(empty.search(verb="pay")) == live
        assert ids(empty.search(PAID, verb="pay")) == sorted(ids(empty)) == live
        assert empty.match(PAID).id == empty.match(PASSIVE).id == live[0]
        assert (len(empty), "brief" in empty) == (len(live), "brief" in live)
    assert empty.remove("brief") == 0
    with closing(sqlite3.connect(folder / "index.sqlite")) as db:
        assert db.execute("SELECT count(*) FROM vectors").fetchone() == (1,)


def test_adding_again_sets_a_new_time_to_live(empty, clock):
    empty.add([PAID, PASSIVE], ids=["renewed", "kept"], ttl=10)
    empty.add(PAID, ids="renewed", ttl=20)
    empty.add(PASSIVE, ids="kept")
    clock.now += 15
    assert ids(empty) == ["renewed", "kept"]


def test_a_filter_compares_values_as_json_does(empty):
    notes = [
        {"tenant": "acme", "year": 2024, "groups": ["hr", "it"]},
        {"tenant": "Acme", "year": "2024", "open": True},
        {"tenant": None, "year": 2023.0, "open": 1},
        {"' OR 1 --": "\ud800", "nested": {"tenant": "acme"}},
        "acme",
        None,
    ]
    empty.add([PAID] * len(notes), metadata=notes)
    for where, expected in [
        ({}, [5, 4, 3, 2, 1, 0]),
        ({"tenant": "acme"}, [0]),
        ({"tenant": None}, [2]),
        ({"year": 2024.0}, [0]),
        ({"year": np.array([2023, 2024])}, [2, 0]),
        ({"year": {"2024", 2023}, "open": True}, [1]),
        ({"groups": ["it", "hr"]}, [0]),
        ({"' OR 1 --": "\ud800"}, [3]),
        ({"tenant": "acme", "year": 2023}, []),
        ({"absent": 1}, []),
    ]:
        assert ids(empty.search(PAID, where=where)) == expected
        assert ids(empty.search(verb="pay", where=where)) == expected
        for text in PAID, PASSIVE:
            assert ids(filter(None, [empty.match(text, where=where)])) == expected[:1]


@pytest.mark.parametrize("where", ["acme", ["acme"], {"year": {"$gt": 1}}, {"a": object()}, ""])
def test_a_faulty_filter_is_refused(empty, where):
    empty.add(PAID)
    for use in empty.search, empty.match, lambda _, where: empty.clear(where=where):
        with pytest.raises(InputError):
            use(PAID, where=where)
    assert len(empty) == 1


@pytest.mark.parametrize("large", [False, True])
def test_other_tenants_do_not_crowd_out_a_filter(empty, fast, sentences, request, large):
    if large:
        request.getfixturevalue("small_is_large")
    tenants = np.array([0 if n > 570 else 1 if n % 9 == 0 else 2 for n in range(len(sentences))])
    empty.add(sentences, metadata=[{"tenant": tenant} for tenant in tenants])
    vectors = fast.encode(sentences)
    for tenant in range(3):
        best = np.sort(vectors[tenants == tenant] @ vectors[0])[::-1][:4]
        hits = empty.search(sentences[0], 4, where={"tenant": tenant})
        assert [hit.score for hit in hits] == pytest.approx(best, abs=1e-5)
        assert {hit.metadata["tenant"] for hit in hits} == {tenant}
