"""A process that loads and checks one file after another, and the server's hold on such processes.

Each job gets two answers, pickled: its index as soon as the files are read, and then its findings.
"""

from __future__ import annotations

import asyncio
import faulthandler
import os
import pickle
import signal
import sys
from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from semparse.api import load_world
from semparse.authoring.check import Finding, Report, examine
from semparse.authoring.check.findings import unreadable
from semparse.authoring.editor.index import Index
from semparse.authoring.editor.parts import AXIOMS, WORLD
from semparse.errors import LimitError, SemparseError, SourceError
from semparse.files import files_read, read_text, unsaved
from semparse.grammar.loader import Loader, is_ccg
from semparse.limits import nesting_limit, with_limits
from semparse.source import Cursor, Source

_HEADER = 8  # bytes, which give a message's length


class Job(NamedTuple):
    path: Path
    suffix: str
    texts: Mapping[Path, str]  # the editor's buffers
    world: str | None
    seconds: float
    limits: Mapping[str, int]


class Loaded(NamedTuple):
    names: Index
    sound: bool  # whether every line could be read
    files: Mapping[Path, int | None]  # with the time of each one's last change


class Checked(NamedTuple):
    report: Report
    files: Mapping[Path, int | None]


def failure(path: Path, message: str) -> Finding:
    """A fault of a whole file."""
    return Finding("error", "load", "", message, "", str(path), 1, 1, "")


def work() -> None:
    """The life of a worker, until its input ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    jobs, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr

    def send(answer: Loaded | Checked) -> None:
        answers.write(_packed(answer))
        answers.flush()

    with open(os.devnull, "w") as nowhere, suppress(BrokenPipeError):
        while header := jobs.read(_HEADER):
            job: Job = pickle.loads(jobs.read(int.from_bytes(header)))
            # This ends the process even inside a regular expression, and even if the server is no longer there.
            faulthandler.dump_traceback_later(job.seconds, exit=True, file=nowhere)
            with with_limits(**job.limits), unsaved(job.texts), files_read() as files:
                report = _report(job, lambda index, sound: send(Loaded(index, sound, files)))
            faulthandler.cancel_dump_traceback_later()
            send(Checked(report, files))


def _report(job: Job, loaded: Callable[[Index, bool], None]) -> Report:
    faults: list[SourceError] = []
    try:
        with nesting_limit("the file"):
            if job.suffix in (AXIOMS, WORLD):
                _read_facts(job)
                return Report([], {})
            source = Source(read_text(job.path), str(job.path))
            path = job.path if job.path.suffix.lower() == job.suffix else Path(f"{job.path}{job.suffix}")
            loader = Loader(is_ccg(source, path), faults)
            try:
                with nesting_limit("this line"):
                    loader.read(source, path)
            except LimitError as error:
                faults.append((loader.latest or Cursor(source)).place.error(str(error)))
            loaded(Index(loader), not faults)
            if faults:
                raise faults[0]
            return examine(loader.finish(source), load_world(job.world) if job.world else None)
    except SourceError as fault:
        return Report([unreadable(each)._replace(fix="") for each in faults or [fault]], {})
    except SemparseError as error:
        return Report([failure(job.path, str(error))], {})


def _read_facts(job: Job) -> None:
    from semparse.inference.axioms import read_axioms, read_axioms_text
    from semparse.world import read_world

    if job.suffix == WORLD:
        read_world(job.path)
    elif job.path.exists():
        read_axioms([job.path])
    else:
        read_axioms_text(read_text(job.path), str(job.path))


def _packed(message: object) -> bytes:
    body = pickle.dumps(message)
    return len(body).to_bytes(_HEADER) + body


class Workers:
    """Starts a process when none is idle. One whose job is given up is killed."""

    def __init__(self, module: str, most: int = 4) -> None:
        self.module = module  # whose main program calls `work`
        self.idle: list[asyncio.subprocess.Process] = []
        self.free = asyncio.Semaphore(most)

    async def answers(self, job: Job) -> AsyncGenerator[Loaded | Checked]:
        async with self.free:
            self.idle = [each for each in self.idle if each.returncode is None]
            process = self.idle.pop() if self.idle else await self._start()
            assert process.stdin and process.stdout
            answer, clock = None, asyncio.get_running_loop().time
            started = clock()
            try:
                process.stdin.write(_packed(job))
                while not isinstance(answer, Checked):
                    size = int.from_bytes(await process.stdout.readexactly(_HEADER))
                    answer = await asyncio.to_thread(pickle.loads, await process.stdout.readexactly(size))
                    yield answer
            except asyncio.IncompleteReadError:
                late = f"the check was stopped after {job.seconds:g} s (semparse lsp --timeout SECONDS allows more)"
                died = "the check ended early, perhaps for lack of memory: see the server's log"
                yield Checked(Report([failure(job.path, late if clock() - started >= job.seconds else died)], {}), {})
            finally:
                if isinstance(answer, Checked):
                    self.idle.append(process)
                else:
                    await _end(process)

    async def _start(self) -> asyncio.subprocess.Process:
        # With -P, no file in the user's folder can be taken for one of Python's modules.
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        pipe = asyncio.subprocess.PIPE
        return await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", self.module, stdin=pipe, stdout=pipe, env=environment
        )

    async def close(self) -> None:
        while self.idle:
            await _end(self.idle.pop())


async def _end(process: asyncio.subprocess.Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.communicate()
