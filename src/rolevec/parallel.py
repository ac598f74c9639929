"""Run a function over a stream of batches, here, on all cores, or on a Dask cluster."""

import signal
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from numbers import Integral
from typing import Any, TypeVar

from rolevec.errors import InputError, RolevecWarning, require

T = TypeVar("T")
R = TypeVar("R")
WORTH_WORKERS = 30_000  # Fewer items are done before other processes would have started.
TIMEOUT = 10  # seconds, for a scheduler to answer
IDLE = 60  # seconds, after which a worker ends, as it must if its parent was killed
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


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
    worth: int = WORTH_WORKERS,
) -> Iterator[R]:
    """Results in order. Only a few batches are under way at once, so memory stays flat.

    With `workers=None`, all cores are used if there are at least `worth` items.
    """
    check_workers(workers)
    if scheduler:
        return _on_cluster(function, batches, scheduler)
    return _on_this_machine(function, batches, workers, worth)


def check_workers(workers: int | None) -> None:
    if workers is not None and not (isinstance(workers, Integral) and workers >= 1):
        raise InputError(f"workers is {workers!r}. Give 1 or more, or None for all cores.")


def cores() -> int:
    """Those that this process may use, which in a container are fewer than the machine has."""
    from joblib import cpu_count

    return int(cpu_count())


def _on_this_machine(
    function: Callable[[list[T]], R], batches: Iterator[list[T]], workers: int | None, worth: int
) -> Iterator[R]:
    if workers is None:
        first, items = [], 0
        while items < worth and (batch := next(batches, None)):
            first.append(batch)
            items += len(batch)
        workers = 1 if items < worth else cores()
        batches = chain(iter(first), batches)
        del first  # They can now be freed once they are done.
    if workers == 1:
        yield from map(function, batches)
        return
    from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

    # Unlike multiprocessing, loky does not run the user's script again in each worker.
    deaf = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for this process.
    pool = ProcessPoolExecutor(workers, timeout=IDLE, initializer=deaf, env=ONE_THREAD)

    def submit(batch: list[T]) -> Any:
        future = pool.submit(function, batch)
        # loky's queue has room for two batches a worker. It cannot shut down with one outside it.
        while not (future.running() or future.done()):
            time.sleep(0.0005)
        return future

    try:
        yield from _in_order(submit, batches, 2 * workers)
    except BrokenProcessPool as error:
        message = "A worker died, perhaps for want of memory. Try fewer workers, or 1."
        raise InputError(message) from error
    finally:
        pool.shutdown(kill_workers=True)


def _on_cluster(
    function: Callable[[list[T]], R], batches: Iterator[list[T]], scheduler: str
) -> Iterator[R]:
    with connected(scheduler) as client:
        # In a partial, a batch is not searched for Dask's keys.
        calls = (partial(function, batch) for batch in batches)
        ahead = 2 * max(sum(client.nthreads().values()), 1)
        yield from _in_order(partial(client.submit, pure=False), calls, ahead)


def _in_order(submit: Callable[[T], Any], batches: Iterator[T], ahead: int) -> Iterator[Any]:
    futures = deque(map(submit, islice(batches, ahead)))
    while futures:
        result = futures.popleft().result()
        futures.extend(map(submit, islice(batches, 1)))
        yield result


@contextmanager
def connected(scheduler: str) -> Iterator[Any]:
    """A Dask client, which does not become the program's default one."""
    distributed = require("distributed", "train")
    try:
        client = distributed.Client(scheduler, set_as_default=False, timeout=TIMEOUT)
    except (OSError, ValueError) as error:
        message = f"No Dask scheduler answers at {scheduler}. Start one, or check the address."
        raise InputError(message) from error
    try:
        if not client.nthreads():
            message = f"The scheduler at {scheduler} has no workers. Waiting for one."
            warnings.warn(message, RolevecWarning, stacklevel=3)
            client.wait_for_workers(1)
        yield client
    except distributed.KilledWorker as error:
        message = "One task ended several workers in turn. They may need more memory each."
        raise InputError(message) from error
    except (CancelledError, distributed.comm.CommClosedError) as error:
        message = f"The scheduler at {scheduler} has gone. Start it, and run this again."
        raise InputError(message) from error
    finally:
        # Closed while it tries to reconnect, which it does for TIMEOUT, Dask prints a traceback.
        while client.status == "connecting":
            time.sleep(0.1)
        client.close()
