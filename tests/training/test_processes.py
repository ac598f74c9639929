"""Real workers, real schedulers and real signals, all on this machine."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress

import numpy as np
import pytest

import rolevec
from rolevec.parallel import ONE_THREAD
from rolevec.training import cluster
from rolevec.training.work import RULES
from tests.corpora import FLAGS, SMALL, contents, sentences, write_conllu

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")  # It comes with Dask.

SCRIPT = """
import logging, multiprocessing, os, signal, sys
import dask, distributed, rolevec, scipy.linalg, threadpoolctl

def state():
    root, threads = logging.getLogger(), threadpoolctl.threadpool_info()
    return (
        dict(os.environ), root.level, root.handlers[:], signal.getsignal(signal.SIGINT),
        dask.config.get("scheduler", None), multiprocessing.get_start_method(),
        sorted(pool["num_threads"] for pool in threads if pool["user_api"] == "blas"),
    )

print("started")
multiprocessing.set_start_method("spawn")
before = state()
for workers in (2, 1):
    rolevec.train(sys.argv[1], "model", workers=workers, **{options})
    assert state() == before
"""
# A worker that is killed while it writes its third shard
DOOMED = """
import os, signal, numpy
save, written = numpy.savez, []

def savez(path, **arrays):
    written.append(path)
    if len(written) == 3:
        path.write_bytes(b"half")
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    save(path, **arrays)

numpy.savez = savez
"""


@contextmanager
def started(*arguments, **options):
    with subprocess.Popen([sys.executable, *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def counts(work):
    arrays = (np.load(path) for path in sorted((work / "counts").glob("[!.]*.npz")))
    return [{name: shard[name].tolist() for name in shard} for shard in arrays]


def test_two_workers_from_a_script_without_a_guard(corpus, reference, tmp_path):
    """In a locale that is not UTF-8, and with the program's settings left as they were."""
    (tmp_path / "script.py").write_text(SCRIPT.format(options=SMALL))
    environment = {name: value for name, value in os.environ.items() if name not in ONE_THREAD}
    environment |= {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    environment |= {"PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, "script.py", corpus]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "started\n"), result.stderr
    assert counts(tmp_path / "model.work") == counts(reference.with_suffix(".work"))
    assert contents(tmp_path / "model") == contents(reference)


@pytest.mark.skipif(sys.platform == "win32", reason="It needs POSIX signals.")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_stopped_run_leaves_no_process_and_carries_on(corpus, reference, tmp_path, name):
    command = "-m", "rolevec", "train", corpus, "--out", tmp_path / "model", "--workers", 2, *FLAGS
    with started(*command, stderr=subprocess.PIPE, text=True) as process:
        assert any(line.startswith("resolve: 0/") for line in process.stderr)
        below = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(getattr(signal, name))
        assert process.wait(30) == (130 if name == "SIGINT" else -9)
        assert "Traceback" not in process.stderr.read()
    assert len(below) >= 3
    for child in psutil.wait_procs(below, timeout=5)[1]:
        with suppress(psutil.NoSuchProcess):  # In a container, nobody may collect the ended ones.
            assert child.status() == psutil.STATUS_ZOMBIE
    assert not (tmp_path / "model").exists()
    trees = {path: path.stat().st_mtime_ns for path in (tmp_path / "model.work/trees").iterdir()}
    rolevec.train(corpus, tmp_path / "model", **SMALL)
    assert trees == {path: path.stat().st_mtime_ns for path in trees} != {}
    assert contents(tmp_path / "model") == contents(reference)


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    """Its address, and its two workers. The first is doomed."""
    folder = tmp_path_factory.mktemp("cluster")
    (folder / "doomed.py").write_text(DOOMED)
    place = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    place += "--scheduler-file", folder / "scheduler.json"
    options = {"cwd": folder, "env": os.environ | ONE_THREAD, "stderr": subprocess.DEVNULL}
    worker = "-m", "dask", "worker", *place, "--no-nanny", "--nthreads", 1
    with ExitStack() as stack:
        stack.enter_context(started("-m", "dask", "scheduler", *place, "--port", 0, **options))
        doomed = stack.enter_context(started(*worker, "--preload", "doomed.py", **options))
        stack.enter_context(started(*worker, **options))
        with distributed.Client(scheduler_file=str(place[-1]), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads(place[-1].read_bytes())["address"], doomed


def test_encoding_on_a_cluster(scheduler, reference, tmp_path, run):
    texts = write_conllu(tmp_path / "texts.conllu", sentences(2500))
    command = "encode", texts, "--model", reference, "--composition", "plf", "--out"
    assert run(*command, tmp_path / "there.npy", "--scheduler", scheduler[0]).status == 0
    assert run(*command, tmp_path / "here.npy").status == 0
    there, here = np.load(tmp_path / "there.npy"), np.load(tmp_path / "here.npy")
    assert there.shape == (2500, 16)
    np.testing.assert_allclose(there, here, atol=1e-6)


def test_training_on_a_cluster_that_loses_a_worker(scheduler, corpus, reference, tmp_path, run):
    address, doomed = scheduler
    result = run("train", corpus, "--out", tmp_path / "model", "--scheduler", address, *FLAGS)
    assert result.status == 0, result.err
    assert doomed.poll() is not None
    assert counts(tmp_path / "model.work") == counts(reference.with_suffix(".work"))
    assert contents(tmp_path / "model") == contents(reference)


def test_a_workers_refusal_reaches_the_user(scheduler, tmp_path, run, monkeypatch):
    (tmp_path / "bad.txt").write_bytes(b"Dogs bark.\ncaf\xe9")
    command = (
        "train",
        tmp_path / "bad.txt",
        "--out",
        tmp_path / "model",
        "--scheduler",
        scheduler[0],
    )
    result = run(*command)
    assert result.status == 2
    assert "bad.txt, line 2: " in result.err
    monkeypatch.setattr(cluster, "RULES", "0.0 0")
    assert "another release" in run(*command).err


def test_a_worker_must_see_the_work_folder(tmp_path):
    with pytest.raises(rolevec.InputError, match="cannot see this work folder"):
        cluster._check_worker(tmp_path / "elsewhere", RULES)
