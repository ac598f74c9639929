"""`dedupe` and `judge` with `--scheduler`, on a real one with two worker processes."""

import os
from importlib import import_module
from pathlib import Path

import pytest

from rolevec.model import BATCH
from rolevec.search import merging

distributed = pytest.importorskip("distributed")

THINGS = ["door", "window", "gate", "drawer", "box", "lid", "cupboard", "garage"]


def die_at_the_first_verdict():
    for name in "rolevec.model", "rolevec.search.merging":
        import_module(name).judge_pairs = lambda *_: os._exit(1)


@pytest.fixture
def run_on_cluster(run, tmp_path, monkeypatch):
    """Runs a command on a cluster, one of whose workers dies in the middle of it."""
    monkeypatch.chdir(tmp_path)

    def run_on_cluster(*command):
        place = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
        with (
            distributed.LocalCluster(n_workers=2, threads_per_worker=1, **place) as cluster,
            distributed.Client(cluster, set_as_default=False) as client,
        ):
            doomed = min(client.nthreads())
            client.run(die_at_the_first_verdict, workers=[doomed])
            result = run(*command, "--scheduler", cluster.scheduler_address)
            assert doomed not in client.nthreads()
        return result

    return run_on_cluster


def test_dedupe_gives_the_local_result(run, run_on_cluster, monkeypatch):
    monkeypatch.setattr(merging, "CALL", 2)  # So that both workers get some
    rows = [f"{verb} the {thing}." for verb in ("Shut", "Open", "Close") for thing in THINGS]
    Path("a.txt").write_text("\n".join(rows))
    command = "dedupe", "a.txt", "--same", "meaning", "--fast", "--report"
    here, there = run(*command, "here.csv"), run_on_cluster(*command, "there.csv")
    assert (there.status, there.out) == (0, here.out)
    assert Path("there.csv").read_text() == Path("here.csv").read_text()
    assert "Close the door." not in here.out


def test_judge_gives_the_local_result(run, run_on_cluster):
    for_the_network = [f"Shut the {thing}.,Close the {thing}." for thing in THINGS]
    for_the_rules = [f"Pay {number} euros.,Pay {number + 1} euros." for number in range(BATCH)]
    rows = ["a,b", *for_the_network, *for_the_rules, *for_the_network]  # A batch for each worker
    Path("pairs.csv").write_text("\n".join(rows))
    command = "judge", "pairs.csv", "--fast"
    here, there = run(*command), run_on_cluster(*command)
    assert (there.status, there.out) == (1, here.out)
    assert len(here.out.splitlines()) == len(rows)
    assert "only reworded" in here.out
