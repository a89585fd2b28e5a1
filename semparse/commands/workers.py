"""Spreads a batch over processes, keeping its order and only a few chunks in memory."""

from __future__ import annotations

import signal
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import count, islice
from typing import Any, TypeVar

from semparse.commands.program import prepare_process
from semparse.errors import SemparseError

Item = TypeVar("Item")
Result = TypeVar("Result")

_CHUNK = 16
_job: Callable[[Any], Any]


def _start(make_job: Callable[[], Callable[[Any], Any]]) -> None:
    global _job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    prepare_process()
    _job = make_job()


def _work(chunk: list[Any]) -> list[Any]:
    return list(map(_job, chunk))


def map_in_processes(
    make_job: Callable[[], Callable[[Item], Result]], items: Iterator[Item], processes: int
) -> Iterator[Result]:
    pool = ProcessPoolExecutor(processes, initializer=_start, initargs=(make_job,))
    pending: deque[Future[list[Result]]] = deque()
    try:
        for sent in count():
            chunk = list(islice(items, min(_CHUNK, 1 + sent // processes)))  # a short batch is spread too
            if chunk:
                pending.append(pool.submit(_work, chunk))
            elif not pending:
                return
            if not chunk or len(pending) > 8 * processes:
                yield from pending.popleft().result()
    except BrokenExecutor:
        raise SemparseError("a worker process was killed, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)
