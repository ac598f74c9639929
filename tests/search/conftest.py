import pytest

import rolevec
from rolevec.search import cache, nearest

PEOPLE = ["bank", "broker", "doctor", "teacher", "farmer", "judge", "king", "soldier", "child"]
VERBS = ["paid", "warned", "called", "helped", "followed", "attacked", "visited", "watched"]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "índice 索引 #1?"


@pytest.fixture(scope="session")
def fast():
    return rolevec.load(fast=True)


@pytest.fixture
def empty(folder, fast):
    return rolevec.Index(folder, model=fast)


@pytest.fixture(scope="session")
def sentences():
    """576 that all differ."""
    return [f"The {a} {verb} the {b}." for verb in VERBS for a in PEOPLE for b in PEOPLE if a != b]


@pytest.fixture
def small_is_large(monkeypatch):
    """A few hundred texts then go through FAISS."""
    monkeypatch.setattr(nearest, "LARGE", 300)
    monkeypatch.setattr(cache, "STEP", 100)
    monkeypatch.setattr(cache, "FEW", 20)
