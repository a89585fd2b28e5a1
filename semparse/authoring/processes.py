"""A process that answers one question after another, and can be ended whatever it is doing.

Questions and answers are pickled over its standard input and output. It keeps its own time, by a watchdog that ends
it even inside a regular expression, and even if whoever asked is no longer there.
"""

from __future__ import annotations

import asyncio
import faulthandler
import gc
import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic
from typing import IO, Any, Generic, NamedTuple, TypeVar

from semparse import limits
from semparse.errors import SemparseError

Question = TypeVar("Question")
Reply = TypeVar("Reply")
Tell = Callable[[Any], None]
"""Reports progress on a question. Each report restarts the time limit."""

# Ctrl-C reaches all of a terminal's processes, but it is for the asker to end this one.
_PROGRAM = f"import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); import {__name__} as it; it.serve()"
_PERHAPS_MEMORY, _MORE_MEMORY = "perhaps for lack of memory", " (--memory MB allows more)"
_WATCHDOG = 1  # faulthandler's exit status
_capped = ContextVar("capped", default=False)


@dataclass(frozen=True)
class Allowance:
    """A process's time limit for each question, its memory limit, and its priority."""

    seconds: float
    megabytes: int | None = None
    niceness: int = 0

    def __post_init__(self) -> None:
        if self.seconds > 86_400:
            raise SemparseError("--timeout is at most a day")
        if self.megabytes and self.megabytes > 2**30:
            raise SemparseError("--memory is at most a petabyte")


class Process(Generic[Question, Reply]):
    """`make` is called once in each new process, and gives what answers there. It must pickle.

    The limits that hold when this is made hold there too.
    """

    def __init__(self, make: Callable[[], Callable[[Question, Tell], Reply]], allowance: Allowance) -> None:
        self.allowance = allowance
        limited = {**limits.changed.get(), limits.NESTING.name: limits.NESTING.most}
        self._setting = pickle.dumps((make, allowance, limited, gc.get_threshold()))
        self._child: subprocess.Popen[bytes] | None = None
        self._thread = ThreadPoolExecutor(1)  # for the pipes, which block

    def start(self) -> subprocess.Popen[bytes]:
        """Unless it is running. `ask` does this too, but then has to wait for it."""
        if not self._child or self._child.poll() is not None:
            self.close()
            # With -P, no file in the user's folder can be taken for one of Python's modules.
            command, pipe = [sys.executable, "-P", "-c", _PROGRAM], subprocess.PIPE
            environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
            self._child = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment)
            self._thread.submit(_send, self._child.stdin, self._setting)
        return self._child

    def close(self) -> None:
        if child := self._child:
            self._child = None
            child.kill()
            self._thread.submit(child.communicate)

    async def ask(self, question: Question, told: Tell) -> Reply:
        """One at a time. If this is cancelled, the process is ended. If there is no answer, an error says why."""
        child, run = self.start(), asyncio.get_running_loop().run_in_executor
        assert child.stdout
        since = monotonic()
        try:
            await run(self._thread, _send, child.stdin, pickle.dumps((question, self.allowance.seconds)))
            while isinstance(reply := await run(self._thread, pickle.load, child.stdout), _Progress):
                told(reply.content)
                since = reply.time
        except (EOFError, OSError, pickle.UnpicklingError):
            raise SemparseError(self._end(await run(self._thread, child.wait), monotonic() - since)) from None
        except BaseException:
            self.close()
            raise
        if isinstance(reply, _Fault):
            raise SemparseError(reply.message)
        answer: Reply = reply
        return answer

    def _end(self, status: int, spent: float) -> str:
        seconds, megabytes = self.allowance.seconds, self.allowance.megabytes
        if status == _WATCHDOG and spent >= seconds:
            return f"the work was stopped after {seconds:g} s (--timeout SECONDS allows more)"
        return f"the work ended early, {_PERHAPS_MEMORY}{_MORE_MEMORY if megabytes else ''}"


class _Progress(NamedTuple):
    content: object
    time: float


class _Fault(NamedTuple):
    message: str


def _send(pipe: IO[bytes] | None, message: bytes) -> None:
    assert pipe
    pipe.write(message)
    pipe.flush()


def explained(error: BaseException, message: str = "") -> str:
    """An error's message. If it comes of a cap on this process's memory, the message names the option."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, MemoryError):
        cause = cause.__context__
    return (message or str(error)) + (_MORE_MEMORY if cause and _capped.get() else "")


def serve() -> None:
    """The child process's main loop, which runs until its input ends."""
    # Closing `replies` flushes it, which fails again once the asker has gone.
    with suppress(EOFError, BrokenPipeError), open(os.dup(1), "wb") as replies, open(os.devnull, "w") as nowhere:
        os.dup2(2, 1)  # so that no stray print can break a reply
        make, allowance, limited, thresholds = pickle.load(sys.stdin.buffer)
        gc.set_threshold(*thresholds)
        _apply_limits(allowance)

        def tell(news: object) -> None:
            _send(replies, pickle.dumps(_Progress(news, monotonic())))
            _watch(seconds, nowhere)

        with limits.with_limits(**limited):
            work = make()
            while True:
                question, seconds = pickle.load(sys.stdin.buffer)
                _watch(seconds, nowhere)
                reply = _attempt(work, question, tell)
                faulthandler.cancel_dump_traceback_later()
                _send(replies, reply)


def _watch(seconds: float, nowhere: IO[str]) -> None:
    try:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
    except RuntimeError:  # there is no memory left for its thread, and no work may go unwatched
        os._exit(_WATCHDOG + 1)


def _apply_limits(allowance: Allowance) -> None:
    if sys.platform != "win32":
        import resource

        os.nice(allowance.niceness)
        if allowance.megabytes:
            with suppress(ValueError, OSError):  # a lower cap is there already
                resource.setrlimit(resource.RLIMIT_DATA, (allowance.megabytes << 20,) * 2)
                _capped.set(True)


def _attempt(work: Callable[[Question, Tell], object], question: Question, tell: Tell) -> bytes:
    try:
        with limits.nesting_limit("the work"):
            return pickle.dumps(work(question, tell))
    except SemparseError as error:
        return pickle.dumps(_Fault(explained(error)))
    except BrokenPipeError:  # the asker has gone
        raise
    except Exception as error:
        traceback.print_exc()
        # That is how libraries tell of having no room to load, or to start a thread.
        cramped = _capped.get() and isinstance(error, ImportError | RuntimeError | OSError | SystemError)
        cause = f"the work failed, {_PERHAPS_MEMORY}{_MORE_MEMORY}" if cramped else "semparse has a bug"
        return pickle.dumps(_Fault(f"{cause}: {error!r}. The server's log shows where"))
