"""Run a function over a stream of batches, here, on all cores, or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from rolevec.errors import InputError, require

T = TypeVar("T")
R = TypeVar("R")
WORTH_WORKERS = 30_000  # Fewer items are done before other processes would have started.


def batched(items: Iterable[T], size: int, cost: Callable[[T], int]) -> Iterator[list[T]]:
    """Lists of `size` items, or fewer if they are long."""
    batch, room = [], size * 400
    for item in items:
        batch.append(item)
        room -= cost(item)
        if len(batch) == size or room <= 0:
            yield batch
            batch, room = [], size * 400
    if batch:
        yield batch


def mapped(
    function: Callable[[list[T]], R],
    batches: Iterator[list[T]],
    workers: int | None,
    scheduler: str | None = None,
) -> Iterator[R]:
    """Results in order. Only a few batches are under way at once, so memory stays flat."""
    if workers is not None and workers < 1:
        raise InputError(f"workers is {workers}. Give 1 or more, or None for all cores.")
    if scheduler:
        with connected(scheduler) as client:
            ahead = 2 * max(sum(client.nthreads().values()), 1)
            yield from _in_order(lambda b: client.submit(function, b, pure=False), batches, ahead)
        return
    first: list[list[T]] = []
    if workers is None:
        while sum(map(len, first)) < WORTH_WORKERS and (batch := next(batches, None)):
            first.append(batch)
        workers = 1 if sum(map(len, first)) < WORTH_WORKERS else None
    if workers == 1:
        yield from map(function, chain(first, batches))
        return
    from joblib import cpu_count
    from joblib.externals.loky import ProcessPoolExecutor

    # Unlike multiprocessing, loky does not run the user's script again in each worker.
    count = workers or cpu_count()
    threads = (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
    )
    pool = ProcessPoolExecutor(count, env=dict.fromkeys(threads, "1"))
    try:
        yield from _in_order(lambda b: pool.submit(function, b), chain(first, batches), 3 * count)
    finally:
        pool.shutdown(kill_workers=True)


def _in_order(submit: Callable[[T], Any], batches: Iterator[T], ahead: int) -> Iterator[Any]:
    futures = deque(map(submit, islice(batches, ahead)))
    while futures:
        result = futures.popleft().result()
        futures.extend(map(submit, islice(batches, 1)))
        yield result


@contextmanager
def connected(scheduler: Any) -> Iterator[Any]:
    """A Dask client for an address or a cluster."""
    distributed = require("distributed", "train")
    try:
        client = distributed.Client(scheduler, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        message = f"No Dask scheduler answers at {scheduler}. Start one, or check the address."
        raise InputError(message) from error
    with client:
        yield client
