"""Loads and checks one file after another, in processes that can be ended.

A job's symbol table is sent as soon as its files are read, and then its findings.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from semparse.api import load_world
from semparse.authoring.check import Report, examine
from semparse.authoring.check.facts import AXIOMS, WORLD, faults_from
from semparse.authoring.check.findings import failure, unreadable
from semparse.authoring.editor.symbols import SymbolTable
from semparse.authoring.processes import Allowance, Process, Tell
from semparse.errors import LimitError, SemparseError, SourceError
from semparse.files import files_read, read_text, unsaved
from semparse.formats import SyntaxNode
from semparse.formats.grammar_files import notation_of
from semparse.grammar.loader import Loader
from semparse.limits import nesting_limit
from semparse.source import Source

_MOST_PROCESSES = 4


class CheckJob(NamedTuple):
    path: Path
    suffix: str
    texts: Mapping[Path, str]  # the editor's documents
    world: str | None


class Indexed(NamedTuple):
    names: SymbolTable
    sound: bool  # whether every line could be read
    files: Mapping[Path, int | None]  # with the time of each one's last change


class Checked(NamedTuple):
    report: Report
    files: Mapping[Path, int | None]


class Workers:
    """Starts a process when none is idle."""

    def __init__(self, seconds: float) -> None:
        self._allowance, self._free = Allowance(seconds), asyncio.Semaphore(_MOST_PROCESSES)
        self._idle: list[Process[CheckJob, Checked]] = []

    async def check(self, job: CheckJob, loaded: Callable[[Indexed], None]) -> Checked:
        async with self._free:
            process = self._idle.pop() if self._idle else Process(_checker, self._allowance)
            try:
                checked = await process.ask(job, loaded)
            except SemparseError as error:
                process.close()
                return Checked(Report([failure(job.path, str(error))], {}), {})
            self._idle.append(process)
            return checked

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


def _checker() -> Callable[[CheckJob, Tell], Checked]:
    def check(job: CheckJob, tell: Tell) -> Checked:
        with unsaved(job.texts), files_read() as files:
            return Checked(_report(job, lambda symbols, sound: tell(Indexed(symbols, sound, files))), files)

    return check


def _report(job: CheckJob, loaded: Callable[[SymbolTable, bool], None]) -> Report:
    faults: list[SourceError] = []
    try:
        with nesting_limit("the file"):
            if job.suffix in (AXIOMS, WORLD):
                _read_facts(job)
                return Report([], {})
            source = Source(read_text(job.path), str(job.path))
            path = job.path if job.path.suffix.lower() == job.suffix else Path(f"{job.path}{job.suffix}")
            loader = Loader(notation_of(source, path) == "ccg", faults)
            try:
                with nesting_limit("this line"):
                    loader.read(source, path)
            except LimitError as error:
                faults.append((loader.latest or SyntaxNode.whole(source)).place.error(str(error)))
            loaded(SymbolTable(loader), not faults)
            if faults:
                raise faults[0]
            return examine(loader.finish(source), load_world(job.world) if job.world else None)
    except SourceError as fault:
        faults = faults or faults_from(fault, job.suffix if fault.file == str(job.path) else "")
        return Report([unreadable(each)._replace(fix="") for each in faults], {})
    except SemparseError as error:
        return Report([failure(job.path, str(error))], {})


def _read_facts(job: CheckJob) -> None:
    from semparse.inference.axioms import read_axioms, read_axioms_text
    from semparse.world import read_world

    if job.suffix == WORLD:
        read_world(job.path)
    elif job.path.exists():
        read_axioms([job.path])
    else:
        read_axioms_text(read_text(job.path), str(job.path))
