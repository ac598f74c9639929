"""A Dask cluster on this machine, in a process of its own.

So the user's script needs no `__main__` guard, and keeps its environment and its logging. The
cluster lives until its standard input closes, which happens however its parent ends.
"""

import multiprocessing
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rolevec.errors import InputError, require
from rolevec.parallel import ONE_THREAD


@contextmanager
def local_cluster(workers: int, folder: Path) -> Iterator[str]:
    """Yield the scheduler's address. `folder` gets the cluster's log and scratch files."""
    require("distributed", "train")
    folder.mkdir(parents=True, exist_ok=True)
    with (
        (folder / "log.txt").open("wb") as log,
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(workers), folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env={**os.environ, **ONE_THREAD, "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the parent alone.
        ) as process,
    ):
        assert process.stdout
        address = next((line for line in process.stdout if line.startswith(b"tcp://")), None)
        if address is None:
            message = "The workers did not start. Read this log, or train with --workers 1."
            raise InputError(message, folder / "log.txt")
        yield address.decode().strip()


def _serve(workers: int, folder: str) -> None:
    dask, distributed = require("dask", "train"), require("distributed", "train")
    # A worker that is deep in an SVD does not answer, but is not lost.
    dask.config.set({"distributed.scheduler.worker-ttl": None, "temporary-directory": folder})
    # The workers inherit standard output, and must not fill a pipe that nobody reads.
    announce = os.dup(1)
    os.dup2(2, 1)
    try:
        cluster = distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=None,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        )
        os.write(announce, f"{cluster.scheduler_address}\n".encode())
        sys.stdin.buffer.read()
    except BaseException:
        sys.excepthook(*sys.exc_info())
    # Closing in good order would wait for running tasks, and an unfinished shard is worth nothing.
    for worker in multiprocessing.active_children():
        worker.kill()
    os._exit(0)


if __name__ == "__main__":
    _serve(int(sys.argv[1]), sys.argv[2])
