"""Run a stage's tasks: in this process, on local Dask workers, or on a user's Dask cluster."""

import importlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from rolevec.errors import InputError
from rolevec.parallel import connected, cores
from rolevec.training.local import local_cluster
from rolevec.training.progress import tracked
from rolevec.training.work import RULES, Arrays, ensure, shard_path

WORTH_WORKERS = 1_000_000  # Fewer bytes of corpus are done before workers would have started.
Task = tuple[Any, ...]


class Runner:
    def __init__(self, work: Path, client: Any = None) -> None:
        self.work, self._client = work, client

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
        """The results, in the order of the tasks. The first failure is raised at once."""
        if not tasks:
            return []
        results = dict(tracked(self._finished(function, tasks), stage, len(tasks)))
        return [results[place] for place in range(len(tasks))]

    def _finished(
        self, function: Callable[..., Any], tasks: Sequence[Task]
    ) -> Iterator[tuple[int, Any]]:
        calls = [partial(function, *task) for task in tasks]  # Dask would search bare arguments.
        if self._client is None:
            yield from enumerate(call() for call in calls)
            return
        from distributed import as_completed

        places = {self._client.submit(call, pure=False): i for i, call in enumerate(calls)}
        for future in as_completed(places, loop=self._client.loop):  # type: ignore[no-untyped-call]
            yield places.pop(future), future.result()


@contextmanager
def runner(work: Path, workers: int | None, scheduler: str | None, size: int) -> Iterator[Runner]:
    """`size` is the corpus's, in bytes."""
    if workers is None:
        workers = cores() if size >= WORTH_WORKERS and find_spec("distributed") else 1
    work.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        if workers == 1 and not scheduler:
            # One thread rounds as a worker does. Only libraries that are loaded can be limited.
            importlib.import_module("scipy.linalg")
            stack.enter_context(threadpool_limits(1))
            yield Runner(work)
            return
        address = scheduler or stack.enter_context(local_cluster(workers, work / "dask"))
        client = stack.enter_context(connected(address))
        if scheduler:
            _check_workers(client, work)
        yield Runner(work, client)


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
