"""The open buffers, the wholes that they are parts of, and the checks that keep up with them."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic

from semparse.authoring.check import Finding
from semparse.authoring.editor.index import Index
from semparse.authoring.editor.parts import wholes
from semparse.authoring.editor.text import Text
from semparse.authoring.editor.worker import Checked, Job, Loaded, Workers
from semparse.errors import SemparseError
from semparse.files import last_change, read_text, real
from semparse.logic import Type

PAUSE = 0.15  # seconds without a keystroke before a check starts
GRACE = 1.0  # seconds that an outdated check may go on, as a new process would take about as long
POLL = 1.0  # seconds between looks at the files that are not open


@dataclass
class Whole:
    """A grammar, world or axiom file, with all that it imports."""

    path: Path
    buffers: Mapping[Path, Text] = field(default_factory=dict)  # as they were when its last check began
    files: dict[Path, int | None] = field(default_factory=dict)  # what it read or looked for, and their times
    parts: Collection[Path] = ()  # the files that are in its index
    index: Index | None = None
    sound: Index | None = None  # the last with no broken line, which knows the names that broken lines have lost
    types: Mapping[str, Type] = field(default_factory=dict)
    findings: Mapping[Path, list[Finding]] = field(default_factory=dict)
    checked: Mapping[Path, Text] = field(default_factory=dict)  # the buffers that the findings are about
    task: asyncio.Task[None] | None = None
    began: float = 0.0
    loading: bool = True

    @property
    def indexes(self) -> list[Index]:
        return [index for index in dict.fromkeys([self.index, self.sound]) if index]

    def hindrance(self, path: Path) -> Finding | None:
        """A fault in another file that keeps this one from being checked."""
        others = () if path in self.findings else (each for some in self.findings.values() for each in some[:1])
        return next((each for each in others if each.kind in ("syntax", "load")), None)

    def is_outdated(self, buffers: Mapping[Path, Text]) -> bool:
        for path, time in self.files.items():
            now = last_change(path)
            # To save a buffer changes nothing, except the first time: an import can then find it.
            differs = (now is None) != (time is None) if path in buffers else now != time
            if differs or buffers.get(path) is not self.buffers.get(path):
                return True
        return False


class Session:
    def __init__(self, workers: Workers, world: str | None, publish: Callable[[], None]) -> None:
        self.workers, self.world, self.publish = workers, world, publish
        self.folders: Collection[Path] = ()
        self.buffers: dict[Path, Text] = {}
        self.whole_of: dict[Path, Whole] = {}  # by buffer
        self._edited, self._progress = asyncio.Event(), asyncio.Event()

    def edit(self, path: Path, text: Text | None) -> None:
        """Note a buffer's new text, or that it is closed."""
        self.buffers = {other: kept for other, kept in {**self.buffers, path: text}.items() if kept}
        self._edited.set()

    def text(self, path: Path) -> Text:
        try:
            return self.buffers.get(path) or Text(path, read_text(path) if path.is_file() else "")
        except SemparseError:
            return Text(path, "")

    async def whole(self, path: Path, seconds: float, fresh: bool = False) -> Whole:
        """A buffer's whole. This waits a while for it to have an index, or one that has the latest edits."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (whole := self.whole_of.get(path)) or (
                    (fresh or not whole.index) and (whole.loading or whole.is_outdated(self.buffers))
                ):
                    await self._progress.wait()
        return self.whole_of.get(path) or Whole(path)

    async def keep_up(self) -> None:
        """Runs until it is cancelled."""
        try:
            while True:
                edited = await self._is_edited_within(POLL)
                while edited and self.whole_of and await self._is_edited_within(PAUSE):
                    pass
                if edited or any(whole.is_outdated(self.buffers) for whole in self.whole_of.values()):
                    await self._settle()
        finally:
            self.workers.close()

    async def _is_edited_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._edited.wait()
        edited = self._edited.is_set()
        self._edited.clear()
        return edited

    async def _settle(self) -> None:
        """Give each buffer its whole, and check those that have changed."""
        tops = await asyncio.to_thread(wholes, self.buffers, self.folders)
        old = {whole.path: whole for whole in self.whole_of.values()}
        new = {top: old.get(top) or Whole(top) for top in tops.values()}
        before, self.whole_of = self.whole_of, {path: new[top] for path, top in tops.items()}
        for top, whole in old.items():
            if top not in new and whole.task:
                whole.task.cancel()
        for path, whole in self.whole_of.items():
            whole.files.setdefault(path, None)
        for whole in new.values():
            if not whole.task or whole.is_outdated(self.buffers):
                self._restart(whole)
        if before.keys() != tops.keys() or old.keys() != new.keys():
            self._tell(publish=True)

    def _restart(self, whole: Whole) -> None:
        if whole.task and not whole.task.done():
            if monotonic() - whole.began < GRACE:
                return
            whole.task.cancel()
        whole.buffers, whole.began, whole.loading = self.buffers, monotonic(), True
        whole.files = {path: last_change(path) for path in [whole.path, *whole.files]}
        whole.task = asyncio.create_task(self._check(whole))

    async def _check(self, whole: Whole) -> None:
        top, texts = whole.buffers.get(whole.path), {path: text.content for path, text in whole.buffers.items()}
        suffix = top.suffix if top else whole.path.suffix.lower()

        def note(answer: Loaded | Checked) -> None:
            whole.loading = False
            whole.files |= {real(path): time for path, time in answer.files.items()}

        def loaded(answer: Loaded) -> None:
            note(answer)
            whole.index, whole.sound = answer.names, answer.names if answer.sound else whole.sound
            whole.parts = [*map(real, answer.files)]
            self._tell(publish=False)

        note(checked := await self.workers.check(Job(whole.path, suffix, texts, self.world), loaded))
        findings, types = checked.report
        if all(each.kind != "syntax" for each in findings):
            whole.types = types
        if whole.is_outdated(self.buffers):  # its places may be wrong by now
            self._edited.set()
        else:
            whole.findings, whole.checked = _by_file(findings), whole.buffers
            self._tell(publish=True)

    def _tell(self, publish: bool) -> None:
        self._progress.set()
        self._progress = asyncio.Event()
        if publish:
            self.publish()

    def findings(self) -> dict[Path, list[Finding]]:
        """By file. An open file has only those of its own whole, whatever else imports it."""
        found: dict[Path, list[Finding]] = defaultdict(list)
        for whole in {whole.path: whole for whole in self.whole_of.values()}.values():
            for path, findings in whole.findings.items():
                if self.whole_of.get(path, whole) is whole:
                    found[path] += findings
        return found


def _by_file(findings: list[Finding]) -> dict[Path, list[Finding]]:
    paths = {file: real(file) for file in {each.file for each in findings}}
    found = defaultdict(list)
    for each in findings:
        found[paths[each.file]].append(each)
    return found
