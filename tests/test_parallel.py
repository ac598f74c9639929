import gc
import importlib
import os
import socket
import threading
import time
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolevec import InputError, parallel
from rolevec.parallel import batched, mapped


@given(st.lists(st.integers(0, 2000)), st.integers(1, 9))
def test_batches_keep_every_item_and_end_when_full(costs, size):
    batches = list(batched(costs, size, int))
    assert [cost for batch in batches for cost in batch] == costs
    assert all(0 < len(batch) <= size and sum(batch[:-1]) < 400 * size for batch in batches)


def test_a_small_input_stays_in_this_process():
    assert list(mapped(lambda _: os.getpid(), iter([[1], [2]]), None)) == [os.getpid()] * 2


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_workers_keep_the_order_and_read_only_a_little_ahead(monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 2)
    monkeypatch.setenv("OMP_NUM_THREADS", "7")
    importlib.import_module("joblib")  # Its own import sets a variable.
    numbers, environment = count(), dict(os.environ)

    def job(batch):
        return batch[0], os.getpid(), os.environ["OMP_NUM_THREADS"]

    results = mapped(job, ([number] for number in numbers), None, worth=3)
    firsts, workers, threads = zip(*islice(results, 20), strict=True)
    results.close()
    assert firsts == tuple(range(20))
    assert next(numbers) <= 24
    assert os.getpid() not in workers
    assert set(threads) == {"1"}
    assert os.environ == environment
    assert not any(map(pytest.importorskip("psutil").pid_exists, workers))


def test_the_garbage_collector_waits_only_for_a_batch():
    def job(batch):
        return gc.isenabled() or 1 / batch[0]

    results = mapped(job, iter([[2], [0]]), 1)
    assert (next(results), gc.isenabled()) == (0.5, True)
    with pytest.raises(ZeroDivisionError):
        next(results)
    assert gc.isenabled()


def test_a_workers_error_is_raised_as_it_is():
    def job(batch):
        raise InputError("Bad text.", "in.txt", 3)

    with pytest.raises(InputError, match=r"in\.txt, line 3: Bad text"):
        list(mapped(job, iter([[1]]), 2))


def test_the_batches_of_a_lost_worker_run_again(tmp_path):
    def job(batch):
        if batch == [3] and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return batch[0]

    assert list(mapped(job, ([number] for number in range(12)), 2)) == list(range(12))


def test_a_worker_that_dies_again_gives_a_message():
    with pytest.raises(InputError, match="A worker died"):
        list(mapped(lambda _: os._exit(1), iter([[1]]), 2))


@pytest.mark.parametrize("workers", [0, -1, 1.5, "2"])
def test_a_bad_number_of_workers(workers):
    with pytest.raises(InputError, match="Give 1 or more"):
        list(mapped(len, iter([]), workers))


def test_an_address_where_no_scheduler_answers(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(parallel, "TIMEOUT", 0.3)
    with socket.socket() as unused:  # Our own port, on which nothing listens
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            list(mapped(len, iter([[1]]), None, f"tcp://127.0.0.1:{unused.getsockname()[1]}"))


def test_an_interrupt_while_a_call_is_submitted_closes_the_pool_quietly(monkeypatch):
    errors = []
    monkeypatch.setattr(threading, "excepthook", errors.append)
    with pytest.raises(KeyboardInterrupt), parallel.open_pool(2) as pool:  # noqa: PT012
        assert list(pool.results([int])) == [0]
        submit = pool._executor.submit

        def interrupted(call):
            monkeypatch.setattr(pool._executor, "submit", submit)
            for _ in range(8):  # More than loky's queue holds
                submit(time.sleep, 0.2)
            raise KeyboardInterrupt

        monkeypatch.setattr(pool._executor, "submit", interrupted)
        list(pool.results([int]))
    assert errors == []
