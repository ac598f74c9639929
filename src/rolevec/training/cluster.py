"""Run a stage's tasks: in this process, on local Dask workers, or on a user's Dask cluster."""

import logging
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from rolevec.errors import require
from rolevec.parallel import connected
from rolevec.training.work import Arrays, ensure, shard_path

Task = tuple[Any, ...]


class Runner:
    def __init__(self, work: Path, client: Any, progress: Progress) -> None:
        self.work, self._client, self._progress = work, client, progress

    def shards(self, stage: str, make: Callable[..., Arrays], tasks: Sequence[Task]) -> list[Path]:
        """One shard for each task. Those that an earlier run finished are not made again."""
        paths = [shard_path(self.work, stage, *task) for task in tasks]
        self.fill(stage, make, dict(zip(paths, tasks, strict=True)))
        return paths

    def shard(self, stage: str, make: Callable[..., Arrays], *task: Any) -> Path:
        return self.shards(stage, make, [task])[0]

    def fill(self, stage: str, make: Callable[..., Arrays], tasks: dict[Path, Task]) -> None:
        missing = [(path, make, *task) for path, task in tasks.items() if not path.exists()]
        self.map(stage, ensure, missing)

    def map(self, stage: str, function: Callable[..., Any], tasks: Sequence[Task]) -> list[Any]:
        if not tasks:
            return []
        bar = self._progress.add_task(stage, total=len(tasks))
        if self._client is None:
            return [function(*task) for task in self._progress.track(tasks, task_id=bar)]
        from distributed import as_completed

        futures = [self._client.submit(function, *task, pure=False) for task in tasks]
        for future in self._progress.track(as_completed(futures), len(tasks), task_id=bar):
            future.result()  # Raises at once if the task failed.
        return list(self._client.gather(futures))


@contextmanager
def runner(work: Path, workers: int | None, scheduler: str | None) -> Iterator[Runner]:
    columns = *Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=Console(stderr=True), disable=not sys.stderr.isatty())
    with ExitStack() as stack:
        client = None if workers == 1 and not scheduler else _client(stack, workers, scheduler)
        yield Runner(work, client, stack.enter_context(bar))


def _client(stack: ExitStack, workers: int | None, scheduler: str | None) -> Any:
    if scheduler:
        return stack.enter_context(connected(scheduler))
    distributed = require("distributed", "train")
    # Dask limits its workers' BLAS threads through this process's environment.
    environment = dict(os.environ)
    stack.callback(lambda: (os.environ.clear(), os.environ.update(environment)))
    cluster = distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        memory_limit=None,
        silence_logs=logging.CRITICAL,
    )
    return stack.enter_context(connected(stack.enter_context(cluster)))
