"""`dedupe --scheduler`, with a real scheduler and two worker processes on this machine."""

import os
from pathlib import Path

import pytest

from rolevec.search import merging

distributed = pytest.importorskip("distributed")

THINGS = ["door", "window", "gate", "drawer", "box", "lid", "cupboard", "garage"]


def die_at_the_first_verdict():
    merging.judge_pairs = lambda *_: os._exit(1)


def test_a_cluster_that_loses_a_worker_gives_the_local_result(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(merging, "CALL", 2)  # So that both workers get some
    rows = [f"{verb} the {thing}." for verb in ("Shut", "Open", "Close") for thing in THINGS]
    Path("a.txt").write_text("\n".join(rows))
    command = "dedupe", "a.txt", "--same", "meaning", "--fast", "--report"
    here = run(*command, "here.csv")
    place = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **place) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        doomed = min(client.nthreads())
        client.run(die_at_the_first_verdict, workers=[doomed])
        there = run(*command, "there.csv", "--scheduler", cluster.scheduler_address)
        assert doomed not in client.nthreads()
    assert (there.status, there.out) == (0, here.out)
    assert Path("there.csv").read_text() == Path("here.csv").read_text()
    assert "Close the door." not in here.out
