"""The one way to run calls: in this process, on this machine's cores, or on a Dask cluster."""

import gc
import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, wait
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import chain
from numbers import Integral
from typing import Any, TypeVar

from rolevec.errors import InputError, RolevecWarning, require

T = TypeVar("T")
R = TypeVar("R")
WORTH_WORKERS = 30_000  # Fewer items are done before other processes would have started.
TIMEOUT = 10  # seconds, for a scheduler to answer
IDLE = 60  # seconds, after which a worker without work ends
MAX_DEATHS = 2  # of workers, with no result between them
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
    if workers is None and not scheduler:
        batches, enough = _has_items(batches, worth)
        workers = cores() if enough else 1
    with open_pool(workers or 1, scheduler) as pool:
        yield from pool.results(partial(_uncollected, function, batch) for batch in batches)


def _uncollected(function: Callable[[T], R], batch: T) -> R:
    """Hold the garbage collector back for one batch.

    A batch's many small lists all end with it. Meanwhile they would set off collections that walk
    the whole heap and free nothing, which took a seventh of the time of encoding.
    """
    if not gc.isenabled():
        return function(batch)
    gc.disable()
    try:
        return function(batch)
    finally:
        gc.enable()


def _has_items(batches: Iterator[list[T]], count: int) -> tuple[Iterator[list[T]], bool]:
    """The same batches, and whether they hold `count` items."""
    first = []
    while count > 0 and (batch := next(batches, None)):
        first.append(batch)
        count -= len(batch)
    return chain(iter(first), batches), count <= 0


def check_workers(workers: int | None) -> None:
    if workers is not None and not (isinstance(workers, Integral) and workers >= 1):
        raise InputError(f"workers is {workers!r}. Give 1 or more, or None for all cores.")


def cores() -> int:
    """Those that this process may use, which in a container are fewer than the machine has."""
    from joblib import cpu_count

    return int(cpu_count())


@contextmanager
def open_pool(workers: int, scheduler: str | None = None) -> Iterator["Pool"]:
    """This process for 1 worker, other processes for more, or else the cluster at `scheduler`."""
    if scheduler:
        with _connected(scheduler) as client:
            yield Cluster(client)
    elif workers == 1:
        yield Pool()
    else:
        with closing(Processes(workers)) as processes:
            yield processes


class Pool:
    """Where calls run. This one runs them in the calling process."""

    def results(self, calls: Iterable[Callable[[], R]], ahead: int | None = None) -> Iterator[R]:
        """The results, in order. At most `ahead` calls are under way: by default, two a worker."""
        return (call() for call in calls)


class Cluster(Pool):
    """Dask itself runs a call again when its worker is lost."""

    def __init__(self, client: Any) -> None:
        self.client = client

    def results(self, calls: Iterable[Callable[[], R]], ahead: int | None = None) -> Iterator[R]:
        ahead = ahead or 2 * max(sum(self.client.nthreads().values()), 1)
        return _in_order(partial(self.client.submit, pure=False), iter(calls), ahead)


class Processes(Pool):
    """Local workers. Unlike multiprocessing, loky does not run the user's script again."""

    def __init__(self, workers: int) -> None:
        self._workers, self._is_submitting = workers, False
        self._start()

    def results(self, calls: Iterable[Callable[[], R]], ahead: int | None = None) -> Iterator[R]:
        from joblib.externals.loky import BrokenProcessPool

        waiting, deaths = iter(calls), 0
        under_way: deque[Callable[[], R]] = deque()

        def submit(call: Callable[[], R]) -> Any:
            under_way.append(call)
            return self._submit(call)

        while True:
            try:
                for result in _in_order(submit, waiting, ahead or 2 * self._workers):
                    under_way.popleft()
                    deaths = 0
                    yield result
                return
            except BrokenProcessPool as error:
                deaths += 1
                if deaths == MAX_DEATHS:
                    message = "A worker died, perhaps for want of memory. Try fewer workers, or 1."
                    raise InputError(message) from error
                # One death ends them all, so all that was under way runs again.
                waiting = chain(list(under_way), waiting)
                under_way.clear()
                self.close()
                self._start()

    def close(self) -> None:
        from joblib.externals.loky import BrokenProcessPool

        # Ctrl-C can leave a call outside loky's queue. It is in once a later one is.
        if self._is_submitting:
            with suppress(BrokenProcessPool):
                self._enqueue(int)
        self._executor.shutdown(kill_workers=True)

    def _start(self) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        self._unfinished: set[Any] = set()
        prepare = partial(_prepare_worker, os.getpid())
        self._executor = ProcessPoolExecutor(
            self._workers, timeout=IDLE, initializer=prepare, env=ONE_THREAD
        )

    def _submit(self, call: Callable[[], R]) -> Any:
        # loky's queue has room for two calls a worker. It cannot shut down with one outside it.
        if len(self._unfinished) >= 2 * self._workers:
            self._unfinished = wait(self._unfinished, return_when=FIRST_COMPLETED).not_done
        future = self._enqueue(call)
        self._unfinished.add(future)
        return future

    def _enqueue(self, call: Callable[[], R]) -> Any:
        self._is_submitting = True
        future = self._executor.submit(call)
        while not (future.running() or future.done()):
            time.sleep(0.0005)
        self._is_submitting = False
        return future


def _prepare_worker(parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent.
    if os.name == "posix":  # Elsewhere an orphan keeps its parent's id, and ends when it is idle.
        threading.Thread(target=end_with_parent, daemon=True).start()


def _in_order(submit: Callable[[T], Any], calls: Iterator[T], ahead: int) -> Iterator[Any]:
    futures: deque[Any] = deque()
    for call in calls:
        futures.append(submit(call))
        while futures and (len(futures) >= ahead or futures[0].done()):
            yield futures.popleft().result()
    while futures:
        yield futures.popleft().result()


@contextmanager
def _connected(scheduler: str) -> Iterator[Any]:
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
