import shutil

import pytest

import rolevec
from tests.corpora import SMALL, sentences, write_conllu


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return write_conllu(tmp_path_factory.mktemp("corpus") / "toy.conllu", sentences())


@pytest.fixture(scope="session")
def reference(corpus, tmp_path_factory):
    """The model of an undisturbed run in one process. Its work folder lies beside it."""
    out = tmp_path_factory.mktemp("reference") / "model"
    rolevec.train(corpus, out, **SMALL)
    return out


@pytest.fixture
def work(reference, tmp_path):
    """A copy of that run's work folder, where a run with `--out tmp_path/model` looks."""
    return shutil.copytree(reference.with_suffix(".work"), tmp_path / "model.work")
