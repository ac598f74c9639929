import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

import rolevec
from rolevec.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def missing():
    """Skip for want of something outside the repository. In CI, fail."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def shared(missing):
    """The folder of public test data, which is not part of the repository."""
    folder = Path(os.environ.get("ROLEVEC_SHARED", Path(__file__).parents[2] / "shared"))
    if not folder.is_dir():
        missing("The public test data is absent. Set ROLEVEC_SHARED to its folder.")
    return folder


@pytest.fixture(scope="session")
def model():
    return rolevec.load()


@pytest.fixture(scope="session")
def fast():
    return rolevec.load(fast=True)


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capsys):
    """Run the command in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Result(stop.value.code, *capsys.readouterr())

    return run
