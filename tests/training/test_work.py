"""A second run carries on, and never takes a shard that is stale or damaged."""

import errno
import random
import shutil
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rolevec
from rolevec.training.work import DamagedShard, ensure, read
from tests.corpora import FLAGS, SMALL, contents, sentences, write_conllu

PARSING = {"cuts", "text", "trees"}


def shards(work):
    return {path: path.stat().st_mtime_ns for path in work.glob("*/*.npz")}


@pytest.fixture
def again(corpus, work, tmp_path):
    """Train in the used work folder, and return the stages that made a shard."""

    def again(source=corpus, **options):
        before = shards(work)
        rolevec.train(source, tmp_path / "model", **SMALL | options)
        return {path.parent.name for path, time in shards(work).items() if before.get(path) != time}

    return again


def test_a_second_run_makes_nothing(again, reference, tmp_path):
    assert again() == set()
    assert contents(tmp_path / "model") == contents(reference)


@pytest.mark.parametrize(
    "change",
    [
        {"vocabulary": 20, "window": 2},
        {"weighting": "plog", "min_phrase_count": 3},
        {"smoothing": 0.5, "max_phrases": 4},
        {"unit_length": False, "matrices": 5},
        {"penalties": [5], "seed": 1},
        {"language": "de"},
    ],
    ids=str,
)
def test_changed_settings_give_what_a_fresh_run_gives(again, corpus, tmp_path, change):
    made = again(**change)
    assert made
    assert not made & PARSING
    rolevec.train(corpus, tmp_path / "fresh", **SMALL | change | {"shard_words": 9000})
    assert contents(tmp_path / "model") == contents(tmp_path / "fresh")


def test_a_changed_corpus_is_parsed_only_where_it_changed(again, work, reference, tmp_path):
    corpus = write_conllu(tmp_path / "toy.conllu", sentences())
    assert again(corpus) == set()
    before = len(list((work / "trees").iterdir()))
    again(write_conllu(corpus, sentences()[:-1] + sentences(1, seed=1)))
    assert len(list((work / "trees").iterdir())) == before + 1
    rolevec.train(corpus, tmp_path / "fresh", **SMALL)
    assert contents(tmp_path / "model") == contents(tmp_path / "fresh") != contents(reference)


def test_a_later_release_keeps_only_the_parse(again, work, monkeypatch):
    monkeypatch.setattr("rolevec.training.cluster.RULES", "99.0 1")
    assert again() == {folder.name for folder in work.iterdir()} - PARSING


def test_damaged_and_missing_shards_are_made_again(again, work, reference, tmp_path, capsys):
    for stage in ("cuts", "text", "trees", "spaces", "fit"):
        for shard in sorted((work / stage).iterdir())[:2]:
            shard.write_bytes(shard.read_bytes()[:100])
    shutil.rmtree(work / "resolve")
    again()
    assert contents(tmp_path / "model") == contents(reference)
    assert "This shard is damaged. Making it again." in capsys.readouterr().err
    shutil.rmtree(work / "text")
    shutil.rmtree(work / "trees")
    assert again() == {"cuts", "text", "trees"}


@given(st.integers(0, 10**6))
def test_a_changed_byte_is_noticed_or_harmless(tmp_path_factory, seed):
    path, rng = tmp_path_factory.mktemp("shard") / "a.npz", random.Random(seed)
    data = bytearray(ensure(path, lambda: {"a": np.arange(9), "b": np.ones(3)}).read_bytes())
    data[rng.randrange(len(data))] ^= rng.randrange(1, 256)
    path.write_bytes(data)
    with suppress(DamagedShard):
        assert [array.tolist() for array in read(path, "a", "b").values()] == [[*range(9)], [1] * 3]


def test_a_disk_that_spoils_every_shard_is_reported(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(np, "savez", lambda path, **_: path.write_bytes(b"spoilt"))
    with pytest.raises(rolevec.InputError, match="Check the disk"):
        rolevec.train(corpus, tmp_path / "model")


@pytest.mark.parametrize("shard", [5, 50, 70])
def test_a_run_out_of_disk_carries_on(corpus, reference, tmp_path, run, monkeypatch, shard):
    save, written = np.savez, []

    def until_full(path, **arrays):
        written.append(path)
        if len(written) == shard:
            path.write_bytes(b"half")
            raise OSError(errno.ENOSPC, "No space left on device")
        save(path, **arrays)

    monkeypatch.setattr(np, "savez", until_full)
    result = run("train", corpus, "--out", tmp_path / "model", *FLAGS)
    assert result.status == 2
    assert result.err.endswith("No space left on device.\n")
    assert [path.name for path in tmp_path.iterdir()] == ["model.work"]
    assert run("train", corpus, "--out", tmp_path / "model", *FLAGS).status == 0
    assert contents(tmp_path / "model") == contents(reference)
    assert len(written) == len(shards(reference.with_suffix(".work"))) + 1


def test_a_model_that_cannot_be_written_leaves_the_earlier_one(corpus, reference, work, tmp_path):
    resource = pytest.importorskip("resource")
    shutil.copytree(reference, tmp_path / "model")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, limits[1]))
    try:
        with pytest.raises(OSError, match="could not be written"):
            rolevec.train(corpus, tmp_path / "model", **SMALL)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "model.work"]
    assert contents(tmp_path / "model") == contents(reference)
