"""Indexes that an earlier release or another model wrote."""

import json
import lzma
import os
import shutil
import sqlite3
import warnings
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import rolevec
from rolevec import Index, InputError, RolevecWarning, versions
from rolevec.search import writing
from tests.trees import tree

STORED = Path(__file__).parents[1] / "stored"
PINNED = STORED / "model-1"
CHASE = tree("big/J/dog/amod dog/N/chase/nsubj chase/V/0/root cat/N/chase/obj")


def unpack(name, folder):
    folder.mkdir()
    (folder / "index.sqlite").write_bytes(lzma.decompress((STORED / name).read_bytes()))


def sql(folder, statement, *values):
    with closing(sqlite3.connect(folder / "index.sqlite")) as db, db:
        return db.execute(statement, values).fetchall()


def vectors_in(folder):
    blobs = sql(folder, "SELECT vector FROM vectors ORDER BY row LIMIT 3")
    return np.array([np.frombuffer(blob, "<f4") for (blob,) in blobs])


def as_if_the_bundled_model_was_older(folder):
    change = "json_set(value, '$.fingerprint', 'old')"
    sql(folder, f"UPDATE about SET value = {change} WHERE name = 'provenance'")
    sql(folder, "UPDATE vectors SET vector = zeroblob(8)")


def ids(found):
    return [each.id for each in found]


def set_versions(monkeypatch, vectors, derived):
    monkeypatch.setattr(versions, "VECTORS", vectors)
    monkeypatch.setattr(versions, "DERIVED", derived)


@pytest.mark.parametrize(
    ("sample", "vectors", "derived", "said"),
    [
        ("index-1-pinned.sqlite.xz", 1, 1, None),
        ("index-1-pinned.sqlite.xz", 1, 2, "analysed again"),
        ("index-1-pinned.sqlite.xz", versions.VECTORS, versions.DERIVED, "re-encoded"),
        ("index-2-pinned.sqlite.xz", 2, 2, None),
        ("index-2-pinned.sqlite.xz", 3, 2, "re-encoded"),
    ],
)
def test_a_stored_index_opens_whole_under_its_pinned_model(
    folder, monkeypatch, recwarn, sample, vectors, derived, said
):
    unpack(sample, folder)
    set_versions(monkeypatch, vectors, derived)
    stored, model = vectors_in(folder), rolevec.load(PINNED)
    index = Index(folder, model=PINNED)
    assert [(entry.id, entry.metadata) for entry in index][:3] == [
        ("é", {"tenant": "acme", "year": 2024}),
        (7, {"tenant": "zeta"}),
        ("rice", None),
    ]
    # The query's vector is made today, and the others are those that the release stored.
    (query,) = model.encode([CHASE])
    assert query == pytest.approx(stored[0], abs=1e-6)
    scores = {hit.id: hit.score for hit in index.search(CHASE)}
    assert [scores[id] for id in ("é", 7, "rice")] == pytest.approx(stored @ query, abs=1e-6)
    assert ids(index.search(CHASE, where={"tenant": "zeta"})) == [7]
    assert index.search(agent=tree("cat/N/0/root"), verb=tree("chase/V/0/root"))[0].id == 7
    assert ("lasting" in index, "expired" in index) == ("index-2" in sample, False)
    assert index.add([CHASE], ttl=60) == [0]
    assert [said in str(warning.message) for warning in recwarn] == ([True] if said else [])


@pytest.mark.parametrize("raised", ["VECTORS", "DERIVED"])
def test_a_raised_version_refreshes_what_it_covers(empty, folder, monkeypatch, raised):
    empty.add(["The bank paid the broker."])
    right = vectors_in(folder)
    sql(folder, "UPDATE vectors SET vector = ?", (0.9 * right).tobytes())
    sql(folder, "UPDATE links SET verb = 'sing'")
    sql(folder, "UPDATE texts SET signature = 0")
    with monkeypatch.context() as later_release:
        later_release.setattr(versions, raised, getattr(versions, raised) + 1)
        with pytest.warns(RolevecWarning, match="rules for .* have changed"):
            index = Index(folder)
    assert ids(index.search(verb="pay")) == [index.match("The broker was paid by the bank.").id]
    expected = right if raised == "VECTORS" else 0.9 * right
    assert vectors_in(folder) == pytest.approx(expected, abs=1e-6)
    with pytest.raises(InputError, match="Open it again"):
        empty.add("Dogs bark.")
    with pytest.raises(InputError, match="A later release"):
        Index(folder)


@pytest.mark.parametrize("fast", [None, True])
def test_an_index_of_the_first_bundled_model_opens_whole(folder, fast):
    unpack("index-1.sqlite.xz", folder)
    with pytest.warns(RolevecWarning, match="re-encoded"):
        Index(folder, model=fast and rolevec.load(fast=True))
    index = Index(folder)
    assert index.model.fingerprint == rolevec.load(fast=bool(fast)).fingerprint
    hit = index.match("The broker was paid by the bank.", where={"year": 2024})
    assert (hit.id, hit.text, hit.metadata) == ("é", "The bank paid the broker.", {"year": 2024})
    assert index.search("The bank paid the broker.")[0].score == pytest.approx(1, abs=1e-5)
    assert ids(index.search(agent="dog", verb="bark")) == [0]
    assert (len(index), index.add("Cats purr.")) == (2, [1])


def test_a_read_only_index_is_updated_in_a_copy(folder, monkeypatch):
    unpack("index-1-pinned.sqlite.xz", folder)
    before, access = (folder / "index.sqlite").read_bytes(), os.access
    # Permissions do not bind root, under which CI runs.
    monkeypatch.setattr(os, "access", lambda path, mode: path != folder and access(path, mode))
    with pytest.warns(RolevecWarning, match="read-only"):
        index = Index(folder, model=PINNED)
    assert ids(index.search(CHASE, where={"year": 2024})) == ["é"]
    with pytest.raises(InputError, match="read-only"):
        index.add([CHASE])
    assert [file.read_bytes() for file in folder.iterdir()] == [before]


def test_a_users_own_tree_outlives_reencoding(empty, folder):
    rows = [("dogs", "dog", "NOUN", 2, "obj"), ("chase", "chase", "VERB", 0, "root")]
    empty.add([rolevec.Parse.from_rows(rows)])
    as_if_the_bundled_model_was_older(folder)
    assert ids(Index(folder, reencode=True).search(patient="dog")) == [0]


@pytest.mark.parametrize("options", [{}, {"structure": 0.123}])
def test_an_upgrade_reencodes_once_with_a_warning(folder, options, recwarn):
    index = Index(folder, model=rolevec.load(fast=True, **options))
    index.add(["Dogs bark.", "Cats purr."], ids=["a", 2], metadata=[{"n": 1}, None], ttl=999)
    entries, scores = list(index), [hit.score for hit in index.search("dogs")]
    as_if_the_bundled_model_was_older(folder)
    for _ in range(2):
        index = Index(folder)
        assert list(index) == entries
        assert [hit.score for hit in index.search("dogs")] == pytest.approx(scores, abs=1e-6)
    assert ids(index.search("dogs", where={"n": 1})) == ["a"]
    assert sum("re-encoded" in str(warning.message) for warning in recwarn) == 1


def test_an_upgrade_that_is_refused_or_interrupted_changes_nothing(empty, folder, monkeypatch):
    empty.add(["Dogs bark.", "Cats purr."])
    as_if_the_bundled_model_was_older(folder)
    before, refresh = (folder / "index.sqlite").read_bytes(), writing.refresh

    def interrupted(*arguments, **options):
        refresh(*arguments, **options)
        raise KeyboardInterrupt

    monkeypatch.setattr(writing, "refresh", interrupted)
    with warnings.catch_warnings(action="error"), pytest.raises(RolevecWarning):
        Index(folder)
    with pytest.warns(RolevecWarning), pytest.raises(KeyboardInterrupt):
        Index(folder)
    assert (folder / "index.sqlite").read_bytes() == before


def test_another_model_is_refused_until_asked_for(empty, folder, fast):
    empty.add(["Dogs chase cats."])
    other = rolevec.load(fast=True, structure=0.123)
    with pytest.raises(InputError, match=r"made with the .*bundled model.*0\.123.*--reencode"):
        Index(folder, model=other)
    Index(folder, model=other, reencode=True)
    (hit,) = Index(folder).search("Cats chase dogs.")
    assert hit.score == pytest.approx(other.similarity("Cats chase dogs.", hit.text), abs=1e-5)
    for stale in empty.search, empty.add, empty.match:
        with pytest.raises(InputError, match="Open it again"):
            stale("dogs")
    with pytest.raises(InputError, match="--reencode"):
        Index(folder, model=fast)


@pytest.mark.filterwarnings("ignore:.*re-encoded")
def test_an_index_remembers_its_models_folder(folder, tmp_path):
    unpack("index-1-pinned.sqlite.xz", folder)
    home = shutil.copytree(PINNED, tmp_path / "home")
    sql(
        folder,
        "UPDATE about SET value = ? WHERE name = 'model'",
        json.dumps(f"the model in {home}"),
    )
    for _ in "format 1", "format 2":
        assert Index(folder).model.fingerprint == rolevec.load(PINNED).fingerprint
    moved = home.rename(tmp_path / "moved")
    with pytest.raises(InputError, match=r"home, which cannot be opened.*new folder"):
        Index(folder)
    assert Index(folder, model=moved).search(CHASE)[0].id == "é"
    Index(folder, model=moved, reencode=True)
    assert Index(folder).search(CHASE)[0].id == "é"


@pytest.mark.parametrize("is_fast", [False, True])
def test_an_index_remembers_which_bundled_model_it_uses(folder, recwarn, is_fast):
    model = rolevec.load(fast=is_fast)
    Index(folder, model=model).add("Dogs bark.")
    reopened = Index(folder)
    assert (reopened.model.fingerprint, len(reopened), len(recwarn)) == (model.fingerprint, 1, 0)
