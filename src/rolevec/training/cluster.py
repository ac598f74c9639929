"""Run a stage's tasks: in this process, in local workers, or on a user's Dask cluster."""

import importlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from rolevec.errors import InputError
from rolevec.parallel import Cluster, Pool, cores, open_pool
from rolevec.progress import progress
from rolevec.training.work import RULES, Arrays, ensure, shard_path

WORTH_WORKERS = 1_000_000  # Fewer bytes of corpus are done before workers would have started.
Task = tuple[Any, ...]


class Runner:
    def __init__(self, work: Path, pool: Pool | None = None) -> None:
        self.work, self._pool = work, pool or Pool()

    def shards(self, stage: str, make: Callable[..., Arrays], tasks: Sequence[Task]) -> list[Path]:
        """One shard for each task. Those that an earlier run finished are not made again."""
        paths = [shard_path(self.work, stage, RULES, *task) for task in tasks]
        self.fill(stage, make, dict(zip(paths, tasks, strict=True)))
        return paths

    def shard(self, stage: str, make: Callable[..., Arrays], *task: Any) -> Path:
        return self.shards(stage, make, [task])[0]

    def fill(self, stage: str, make: Callable[..., Arrays], tasks: dict[Path, Task]) -> None:
        missing = [(path, make, *task) for path, task in tasks.items() if not path.exists()]
        self.map(stage, ensure, missing)

    def map(self, stage: str, function: Callable[..., Any], tasks: Sequence[Task]) -> list[Any]:
        """The results, in the order of the tasks."""
        if not tasks:
            return []
        calls = [partial(function, *task) for task in tasks]
        results = self._pool.results(calls, ahead=len(calls))
        return list(progress(results, stage, len(calls), logged=True))


@contextmanager
def runner(work: Path, workers: int | None, scheduler: str | None, size: int) -> Iterator[Runner]:
    """`size` is the corpus's, in bytes."""
    if workers is None:
        workers = cores() if size >= WORTH_WORKERS else 1
    work.mkdir(parents=True, exist_ok=True)
    # One thread rounds as a worker does. Only libraries that are loaded can be limited.
    importlib.import_module("scipy.linalg")
    with threadpool_limits(1), open_pool(workers, scheduler) as pool:
        if isinstance(pool, Cluster):
            _check_workers(pool.client, work)
        yield Runner(work, pool)


def _check_workers(client: Any, work: Path) -> None:
    try:
        client.run(_check_worker, work, RULES)
    except ImportError as error:
        raise InputError(f"A worker lacks {error.name}. Install rolevec on each.") from error


def _check_worker(work: Path, rules: str) -> None:
    if rules != RULES:
        raise InputError("A worker has another release of rolevec. Install the same one on all.")
    if not work.is_dir():
        message = "A worker cannot see this work folder. Give --work a folder that all share."
        raise InputError(message, work)
