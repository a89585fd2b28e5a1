"""Runs a command over its inputs: in order, each on its own, so that one bad line stops no other."""

from __future__ import annotations

import gc
import os
import shutil
import sys
from abc import ABC, abstractmethod
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any, NamedTuple

from semparse.api import Grammar, World, load_world
from semparse.commands.inputs import Input, read_inputs
from semparse.commands.program import complain
from semparse.errors import SemparseError
from semparse.limits import nesting_limit
from semparse.logic.voice import Voice, speaking
from semparse.render import json_line, paint, printable
from semparse.semantics import Layer

Record = dict[str, Any]


class Outcome(NamedTuple):
    ok: bool
    out: str  # for standard output
    note: str  # for standard error


class Job(ABC):
    """One command's work on one input. Making one loads the files that its options name."""

    key: str  # the field of a `.jsonl` line that holds the input

    def __init__(self, options: Namespace, layers: Sequence[Layer]) -> None:
        self.options, self.layers = options, layers
        self.several = options.input is not None or len(options.texts) > 1
        self._world = load_world(options.world) if isinstance(options.world, str) else options.world
        self._voice: Voice | None = None

    def speak_with(self, grammar: Grammar | None) -> None:
        """Have messages for people say formulas as its sentences."""
        if grammar and not self.options.json and not getattr(self.options, "formulas", True):
            self._voice = partial(grammar.say, layers=self.layers)

    @abstractmethod
    def work(self, text: str, world: World | None, record: Record) -> list[str]:
        """Fill in the JSON record, and return the lines for people (which `--json` does not need)."""

    def blank(self) -> Record:
        """The fields that a record has even if its input fails."""
        return {}

    def take(self, fields: Record, record: Record) -> None:  # noqa: B027
        """Copy to the record whatever else of a `.jsonl` line the work needs."""

    def __call__(self, given: Input) -> Outcome:
        record: Record = {"status": "ok", self.key: given.line, **self.blank()}
        lines: list[str] = []
        try:
            with nesting_limit("the input"), speaking(self._voice):
                fields = given.fields(self.key)
                record[self.key] = fields[self.key]
                self.take(fields, record)
                lines = self.work(fields[self.key], given.world(fields) or self._world, record)
        except SemparseError as error:
            record |= {"status": error.status, "message": str(error)}
        ok = record["status"] == "ok"
        if self.options.json:
            return Outcome(ok, json_line(record), "")
        if self.several and lines and self.options.format == "text":
            lines = [self.paint(printable(record[self.key]), "word"), *lines, ""]
        place = given.place or (f'"{given.line}"' if self.several else "")
        note = record.get("note" if ok else "message", "")
        return Outcome(ok, "\n".join(lines), f"{place}: {note}" if place and note else note)

    def paint(self, text: str, role: str) -> str:
        return paint(text, role, self.options.colour)


def set_display(options: Namespace) -> bool:
    """Give the options a `colour` and a `width`, and say whether the output is a terminal."""
    on_terminal = sys.stdout.isatty()
    options.colour = on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    options.width = shutil.get_terminal_size().columns if on_terminal else None
    return on_terminal


def run_batch(kind: type[Job], options: Namespace, layers: Sequence[Layer]) -> int:
    if not options.texts and options.input is None:
        raise SemparseError(f"give a {kind.key}, or a file of them with -i")
    on_terminal = set_display(options)
    job, inputs = kind(options, layers), read_inputs(options)
    gc.freeze()  # what was loaded lasts to the end
    outcomes: Iterator[Outcome] = map(job, inputs)
    if options.scheduler or options.jobs > 1:
        from semparse.commands.workers import map_in_processes, map_on_cluster

        scheduler = options.scheduler
        outcomes = map_on_cluster(job, inputs, scheduler) if scheduler else map_in_processes(job, inputs, options.jobs)
    failed = False
    with _progress(options) as step:
        for ok, out, note in outcomes:
            failed |= not ok
            with step(on_terminal or bool(note)):
                if out:
                    print(out, flush=options.input == "-" or bool(note))
                if note:
                    complain(note)
    return int(failed)


@contextmanager
def _progress(options: Namespace) -> Iterator[Callable[[bool], AbstractContextManager[None]]]:
    """A progress bar, on a terminal. Gives a context to print each result in, told whether that reaches the screen."""
    typed = options.input == "-" and sys.stdin.isatty()
    if options.input is None or typed or not sys.stderr.isatty():
        yield lambda _: nullcontext()
        return
    from tqdm import tqdm

    total = sum(1 for _ in read_inputs(options)) if os.path.isfile(options.input) else None  # a pipe reads once
    with tqdm(total=total, unit=" inputs", leave=False, dynamic_ncols=True) as bar:

        def step(shows: bool) -> AbstractContextManager[None]:
            bar.update()
            return bar.external_write_mode() if shows else nullcontext()

        yield step
