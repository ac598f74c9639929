"""What the first release wrote keeps its fingerprint and its vectors, or says that it has not."""

import dataclasses
import json
import pickle
import shutil
import warnings
from pathlib import Path

import pytest
import spacy
from numpy.testing import assert_allclose

import rolevec
from rolevec import fingerprint, versions
from rolevec.composition.settings import Settings
from rolevec.folder import Folder
from rolevec.syntax.parser import BUNDLED

STORED = Path(__file__).parent / "stored"
MODEL = STORED / "model-1"
FACTS = json.loads((STORED / "release-1" / "facts.json").read_text())
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


@pytest.fixture(scope="module")
def pinned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pinned")
    rolevec.load(MODEL, parser=BUNDLED).save(folder)
    return folder


@pytest.fixture(scope="module")
def parses(pinned):
    return list(rolevec.load(pinned).parse_all(FACTS["texts"]))


def unpickled(name):
    return pickle.loads((STORED / "release-1" / f"vectorizer-{name}.pickle").read_bytes())


def test_fingerprints_are_those_of_the_release_whatever_the_versions(pinned, monkeypatch):
    monkeypatch.setattr(versions, "VECTORS", 99)
    monkeypatch.setattr(versions, "DERIVED", 99)
    assert FACTS["fingerprints"] == {
        "plain": rolevec.load(MODEL).fingerprint,
        "dial": rolevec.load(MODEL, structure=0.9).fingerprint,
        "parser": rolevec.load(pinned).fingerprint,
    }


@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
@pytest.mark.parametrize("composition", FACTS["vectors"])
def test_vectors_are_those_of_the_release(parses, composition):
    vectors = rolevec.load(MODEL).encode(parses, composition=composition)
    assert_allclose(vectors[:, :24], FACTS["vectors"][composition], atol=2e-5)


def test_a_later_setting_counts_only_away_from_its_default(monkeypatch):
    later = dataclasses.make_dataclass("Later", [("new", int, 0)], bases=(Settings,), frozen=True)
    monkeypatch.setattr(fingerprint, "Settings", later)
    settings = later().changed(Folder(MODEL).manifest["settings"])
    same, other = (
        fingerprint.fingerprint(Folder(MODEL), settings.changed({"new": value}), None)
        for value in (0, 1)
    )
    assert same == FACTS["fingerprints"]["plain"] != other


def test_stray_files_change_nothing(pinned, tmp_path):
    folder = shutil.copytree(pinned, tmp_path / "copy")
    for name in (".DS_Store", "._space.safetensors", "parser/.DS_Store", "parser/vocab/Thumbs.db"):
        (folder / name).write_bytes(b"litter")
    expected = FACTS["fingerprints"]["parser"]
    assert rolevec.load(MODEL, parser=folder / "parser").fingerprint == expected
    rolevec.load(pinned).save(folder)
    (folder / "parser" / "notes.txt").write_text("ours")
    rolevec.load(folder).save(tmp_path / "again")
    assert {rolevec.load(f).fingerprint for f in (folder, tmp_path / "again")} == {expected}


def test_a_live_pipeline_keeps_its_fingerprint_when_used_saved_or_pickled(tmp_path):
    nlp = spacy.load(BUNDLED)
    model = rolevec.load(MODEL, parser=nlp)
    before = model.fingerprint
    model.parse("Zorbs blick wugs.")
    model.save(tmp_path)
    again = (
        rolevec.load(MODEL, parser=nlp),
        rolevec.load(tmp_path),
        pickle.loads(pickle.dumps(model)),
    )
    assert [each.fingerprint for each in again] == [before] * 3


@pytest.mark.filterwarnings("ignore:.*words are unknown")
def test_a_pinned_pipeline_of_the_release_warns_and_works(parses, monkeypatch):
    monkeypatch.chdir(STORED)
    with pytest.warns(rolevec.RolevecWarning, match="vector version 1") as caught:
        step = unpickled("pinned")
    assert [w.filename for w in caught if w.category is rolevec.RolevecWarning] == [__file__]
    assert_allclose(step.transform(parses)[:, :24], FACTS["vectors"]["roles"], atol=2e-5)


def test_an_unpinned_pipeline_of_the_release_keeps_roles_and_refuses_the_rest():
    with pytest.warns(rolevec.RolevecWarning, match="vector version 1"):
        step = unpickled("bundled")
    assert_allclose(step.transform(FACTS["texts"])[:, ::16], FACTS["bundled"], atol=2e-5)
    with warnings.catch_warnings(action="ignore"), pytest.raises(rolevec.InputError, match="plf"):
        unpickled("bundled-plf")


def test_only_a_raised_vector_version_warns_a_saved_pipeline(monkeypatch):
    saved = pickle.dumps(rolevec.Vectorizer(MODEL).fit([]))
    monkeypatch.setattr(versions, "DERIVED", 99)
    with warnings.catch_warnings(action="error"):
        pickle.loads(saved)
    monkeypatch.setattr(versions, "VECTORS", 99)
    with pytest.warns(rolevec.RolevecWarning, match="now has 99"):
        assert pickle.loads(saved).model_.vector_version == 99
