"""A process that keeps grammars and worlds loaded, and is replaced when it takes too long or too much."""

from __future__ import annotations

import asyncio
import faulthandler
import gc
import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import NamedTuple

from semparse import limits
from semparse.errors import SemparseError
from semparse.playground.analysis import Json
from semparse.playground.desk import Desk
from semparse.playground.questions import Question
from semparse.semantics import Layer

_GLANCE = 0.1  # seconds between looks at whether an answer is still wanted
_GRACE = 1.5  # seconds that unwanted work may go on for, since a new process must load everything again
_LOADED = "loaded"
_MEMORY = "the work needs more than {:,} MB of memory (semparse serve --memory MB allows more)"


class Allowance(NamedTuple):
    seconds: float
    megabytes: int


class Worker:
    def __init__(self, layers: Sequence[Layer], allowance: Allowance, urgent: bool) -> None:
        self.allowance, self._turn = allowance, asyncio.Lock()
        limited = {**limits.changed.get(), limits.NESTING.name: limits.NESTING.most}
        self._arguments = layers, allowance, urgent, limited, gc.get_threshold()
        self._wanted: object = None
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would copy the server's threads and sockets
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs, *self._arguments), daemon=True)
        self._process.start()
        theirs.close()

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    async def answer(self, errand: str, question: Question, given_up: Callable[[], Awaitable[bool]]) -> Json:
        """Or else `{"stopped": why}`."""
        self._wanted = question.setting
        async with self._turn:
            if await given_up():
                return {"stopped": "the question was withdrawn"}
            if not self._process.is_alive():
                self._replace()
            try:
                return await self._await(errand, question, given_up)
            except TimeoutError as error:
                why = str(error)
            except (EOFError, OSError):
                why = "the work ended early: perhaps " + _MEMORY.format(self.allowance.megabytes)
            self._replace()
            return {"stopped": why}

    def _replace(self) -> None:
        self.close()
        self._start()

    async def _await(self, errand: str, question: Question, given_up: Callable[[], Awaitable[bool]]) -> Json:
        await asyncio.to_thread(self._pipe.send, (errand, question))
        seconds, started, loading = self.allowance.seconds, time.monotonic(), True
        while True:
            while not await asyncio.to_thread(self._pipe.poll, _GLANCE):
                if (spent := time.monotonic() - started) > seconds:
                    raise TimeoutError(f"the work was stopped after {seconds:g} s (--timeout SECONDS allows more)")
                # What is being loaded will serve the next question too, unless that is about other files.
                if spent > _GRACE and not (loading and self._wanted == question.setting) and await given_up():
                    raise TimeoutError("the question was withdrawn")
            answer: Json | str = self._pipe.recv()
            if not isinstance(answer, str):
                return answer
            started, loading = time.monotonic(), False


def _work(
    pipe: Connection,
    layers: Sequence[Layer],
    allowance: Allowance,
    urgent: bool,
    limited: Mapping[str, int],
    thresholds: tuple[int, int, int],
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server ends it
    gc.set_threshold(*thresholds)
    if sys.platform != "win32":
        import resource

        os.nice(0 if urgent else 5)
        with suppress(ValueError, OSError):  # a lower cap is there already
            resource.setrlimit(resource.RLIMIT_DATA, (allowance.megabytes << 20,) * 2)
    desk = Desk(layers, lambda: pipe.send(_LOADED))
    with limits.with_limits(**limited), open(os.devnull, "w") as nowhere, suppress(EOFError, ConnectionError):
        while True:
            errand, question = pipe.recv()
            # If the server is killed meanwhile, nothing else would end a runaway.
            faulthandler.dump_traceback_later(2 * allowance.seconds + 5, exit=True, file=nowhere)
            answer = _attempt(getattr(desk, errand), question)
            faulthandler.cancel_dump_traceback_later()
            pipe.send(answer)


def _attempt(errand: Callable[[Question], Json], question: Question) -> Json:
    try:
        with limits.nesting_limit("the work"):
            return errand(question)
    except SemparseError as error:
        return {"stopped": str(error)}
    except Exception as error:
        traceback.print_exc()
        return {"stopped": f"semparse has a bug: {error!r}. The terminal shows where"}
