"""The open documents, the projects that they are parts of, and the checks that keep up with them."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic

from semparse.authoring.check import Finding
from semparse.authoring.editor.document import Document
from semparse.authoring.editor.roots import project_roots
from semparse.authoring.editor.symbols import SymbolTable
from semparse.authoring.editor.worker import Checked, CheckJob, Indexed, Workers
from semparse.files import last_change, real
from semparse.logic import Type

PAUSE = 0.15  # seconds without a keystroke before a check starts
GRACE = 1.0  # seconds that an outdated check may go on, as a new process would take about as long
POLL = 1.0  # seconds between looks at the files that are not open


@dataclass
class Project:
    """A grammar, world or axiom file, with all that it imports."""

    path: Path
    documents: Mapping[Path, Document] = field(default_factory=dict)  # as they were when its last check began
    files: dict[Path, int | None] = field(default_factory=dict)  # what it read or looked for, and their times
    parts: Collection[Path] = ()  # the files that are in its symbol table
    symbols: SymbolTable | None = None
    sound: SymbolTable | None = None  # the last with no broken line, which knows the names that broken lines have lost
    types: Mapping[str, Type] = field(default_factory=dict)
    findings: Mapping[Path, list[Finding]] = field(default_factory=dict)
    checked: Mapping[Path, Document] = field(default_factory=dict)  # the documents that the findings are about
    task: asyncio.Task[None] | None = None
    began: float = 0.0
    loading: bool = True

    @property
    def tables(self) -> list[SymbolTable]:
        return [symbols for symbols in dict.fromkeys([self.symbols, self.sound]) if symbols]

    def blocking_fault(self, path: Path) -> Finding | None:
        """A fault in another file that keeps this one from being checked."""
        others = () if path in self.findings else (each for some in self.findings.values() for each in some[:1])
        return next((each for each in others if each.kind in ("syntax", "load")), None)

    def is_outdated(self, documents: Mapping[Path, Document]) -> bool:
        for path, time in self.files.items():
            now = last_change(path)
            # To save a document changes nothing, except the first time: an import can then find it.
            differs = (now is None) != (time is None) if path in documents else now != time
            if differs or documents.get(path) is not self.documents.get(path):
                return True
        return False


class Workspace:
    def __init__(self, workers: Workers, world: str | None, publish: Callable[[], None]) -> None:
        self.workers, self.world, self.publish = workers, world, publish
        self.folders: Collection[Path] = ()
        self.documents: dict[Path, Document] = {}
        self.project_of: dict[Path, Project] = {}  # by document
        self._edited, self._progress = asyncio.Event(), asyncio.Event()

    def edit(self, path: Path, text: Document | None) -> None:
        """Note a document's new text, or that it is closed."""
        self.documents = {other: kept for other, kept in {**self.documents, path: text}.items() if kept}
        self._edited.set()

    def document(self, path: Path) -> Document:
        return self.documents.get(path) or (Document.on_disk(path) if path.is_file() else Document(path, ""))

    async def project(self, path: Path, seconds: float, fresh: bool = False) -> Project:
        """A document's project. This waits a while for it to have a symbol table, or one that has the latest edits."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (project := self.project_of.get(path)) or (
                    (fresh or not project.symbols) and (project.loading or project.is_outdated(self.documents))
                ):
                    await self._progress.wait()
        return self.project_of.get(path) or Project(path)

    async def keep_up(self) -> None:
        """Runs until it is cancelled."""
        try:
            while True:
                edited = await self._is_edited_within(POLL)
                while edited and self.project_of and await self._is_edited_within(PAUSE):
                    pass
                if edited or any(project.is_outdated(self.documents) for project in self.project_of.values()):
                    await self._reconcile()
        finally:
            self.workers.close()

    async def _is_edited_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._edited.wait()
        edited = self._edited.is_set()
        self._edited.clear()
        return edited

    async def _reconcile(self) -> None:
        """Give each document its project, and check those that have changed."""
        tops = await asyncio.to_thread(project_roots, self.documents, self.folders)
        old = {project.path: project for project in self.project_of.values()}
        new = {top: old.get(top) or Project(top) for top in tops.values()}
        before, self.project_of = self.project_of, {path: new[top] for path, top in tops.items()}
        for top, project in old.items():
            if top not in new and project.task:
                project.task.cancel()
        for path, project in self.project_of.items():
            project.files.setdefault(path, None)
        for project in new.values():
            if not project.task or project.is_outdated(self.documents):
                self._restart(project)
        if before.keys() != tops.keys() or old.keys() != new.keys():
            self._notify(publish=True)

    def _restart(self, project: Project) -> None:
        if project.task and not project.task.done():
            if monotonic() - project.began < GRACE:
                return
            project.task.cancel()
        project.documents, project.began, project.loading = self.documents, monotonic(), True
        project.files = {path: last_change(path) for path in [project.path, *project.files]}
        project.task = asyncio.create_task(self._check(project))

    async def _check(self, project: Project) -> None:
        top = project.documents.get(project.path)
        texts = {path: document.content for path, document in project.documents.items()}
        suffix = top.suffix if top else project.path.suffix.lower()

        def note(answer: Indexed | Checked) -> None:
            project.loading = False
            project.files |= {real(path): time for path, time in answer.files.items()}

        def loaded(answer: Indexed) -> None:
            note(answer)
            project.symbols, project.sound = answer.names, answer.names if answer.sound else project.sound
            project.parts = [*map(real, answer.files)]
            self._notify(publish=False)

        note(checked := await self.workers.check(CheckJob(project.path, suffix, texts, self.world), loaded))
        findings, types = checked.report
        if all(each.kind != "syntax" for each in findings):
            project.types = types
        if project.is_outdated(self.documents):  # its places may be wrong by now
            self._edited.set()
        else:
            project.findings, project.checked = _by_file(findings), project.documents
            self._notify(publish=True)

    def _notify(self, publish: bool) -> None:
        self._progress.set()
        self._progress = asyncio.Event()
        if publish:
            self.publish()

    def findings(self) -> dict[Path, list[Finding]]:
        """By file. An open file has only those of its own project, whatever else imports it."""
        found: dict[Path, list[Finding]] = defaultdict(list)
        for project in {project.path: project for project in self.project_of.values()}.values():
            for path, findings in project.findings.items():
                if self.project_of.get(path, project) is project:
                    found[path] += findings
        return found


def _by_file(findings: list[Finding]) -> dict[Path, list[Finding]]:
    paths = {file: real(file) for file in {each.file for each in findings}}
    found = defaultdict(list)
    for each in findings:
        found[paths[each.file]].append(each)
    return found
