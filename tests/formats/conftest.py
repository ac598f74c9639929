import pytest

import rolevec


@pytest.fixture
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def fast_model():
    return rolevec.load(fast=True)


@pytest.fixture
def fast(fast_model, monkeypatch):
    """The fast model, which every command gets too, so that it is opened once."""
    monkeypatch.setattr("rolevec.model.load", lambda *_, **__: fast_model)
    return fast_model
