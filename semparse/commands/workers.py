"""Spreads a batch over processes or a Dask cluster, keeping its order and only a few chunks in memory."""

from __future__ import annotations

import pickle
import signal
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from itertools import count, islice
from multiprocessing import active_children
from typing import Any, TypeVar

from semparse.commands.program import prepare_process
from semparse.errors import SemparseError, require_extra
from semparse.limits import changed, with_limits

Item = TypeVar("Item")
Result = TypeVar("Result")

_CHUNK = 16
_held = threading.local()  # a job fills its tables as it goes, so threads cannot share one


def map_in_processes(job: Callable[[Item], Result], items: Iterator[Item], processes: int) -> Iterator[Result]:
    others = set(active_children())
    pool = ProcessPoolExecutor(processes, initializer=_start, initargs=(job, dict(changed.get())))
    try:
        yield from _in_order(lambda chunk: pool.submit(_work, chunk), items, processes)
    except BrokenExecutor:
        raise SemparseError("a worker process was killed, perhaps for lack of memory") from None
    except BaseException:  # such as Ctrl-C, which must not wait for the chunks that are running
        for worker in set(active_children()) - others:
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def map_on_cluster(job: Callable[[Item], Result], items: Iterator[Item], address: str) -> Iterator[Result]:
    """The grammar and world travel with the job, so workers need semparse but none of the user's files."""
    require_extra("--scheduler", "dask", "distributed")
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SemparseError(f"cannot reach a Dask scheduler at '{address}': {error}") from None
    with client:
        # As a task's result rather than scattered data, the job is made again if the worker that held it dies.
        packed = client.submit(bytes, pickle.dumps((job, dict(changed.get()))), pure=False)
        submit = partial(client.submit, _work_on_cluster, uuid.uuid4().hex, packed, pure=False)
        try:
            yield from _in_order(submit, items, max(1, sum(client.nthreads().values())))
        except (KilledWorker, OSError) as error:
            raise SemparseError(f"the cluster failed: {error}") from None


def _in_order(submit: Callable[[list[Item]], Any], items: Iterator[Item], workers: int) -> Iterator[Any]:
    pending: deque[Any] = deque()
    for sent in count():
        chunk = list(islice(items, min(_CHUNK, 1 + sent // workers)))  # a short batch is spread too
        if chunk:
            pending.append(submit(chunk))
        elif not pending:
            return
        if not chunk or len(pending) > 8 * workers:
            yield from pending.popleft().result()


def _start(job: Callable[[Any], Any], limits: dict[str, int]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    prepare_process()
    _held.job, _held.limits = job, limits


def _work(chunk: list[Any]) -> list[Any]:
    with with_limits(**_held.limits):
        return list(map(_held.job, chunk))


def _work_on_cluster(name: str, packed: bytes, chunk: list[Any]) -> list[Any]:
    if getattr(_held, "name", None) != name:
        prepare_process()
        _held.name, (_held.job, _held.limits) = name, pickle.loads(packed)
    return _work(chunk)
