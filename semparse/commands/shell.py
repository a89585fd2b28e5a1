"""`semparse shell`: try sentences while a grammar is being written."""

from __future__ import annotations

import atexit
import json
import math
import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Generic, TypeVar

from semparse.api import Grammar, World, load_grammar, load_world
from semparse.authoring.testing.values import show_value
from semparse.commands import ask, evaluate, parse
from semparse.commands.batch import Job, set_display
from semparse.commands.inputs import Input
from semparse.commands.program import complain
from semparse.errors import SemparseError, suggest
from semparse.files import BUNDLED, files_read, last_change, read_text, write_whole
from semparse.grammar.loader import SUFFIXES
from semparse.logic import show
from semparse.render import printable
from semparse.semantics import Layer

HELP = """\
SENTENCE            parse it; with a world, also answer it
:parse OPTIONS      parse the last sentence again, with options such as --all, --trace or --root NP
:eval FORMULA       a formula's value in the world
:grammar NAME       switch grammar
:world [NAME]       switch world, or go without
:save [FILE]        add the last sentence, as it fares now, to the grammar's tests
:help, :quit"""
Loaded = TypeVar("Loaded")


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="GRAMMAR", help="by path or bundled name (default english)")
    parser.add_argument("-g", "--grammar", default="english", help="the same")
    parser.add_argument("-w", "--world", help="a world, by path or bundled name")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    state = ShellState(options.name or options.grammar, options.world, layers)
    actions: dict[str, Callable[[str], object]] = {
        ":parse": lambda rest: state.parse_again(shlex.split(rest)),
        ":eval": state.evaluate,
        ":grammar": state.switch_grammar,
        ":world": state.switch_world,
        ":save": state.save,
        ":help": lambda _: print(HELP),
        ":quit": lambda _: sys.exit(0),
    }
    interactive = sys.stdin.isatty()
    if interactive:
        _set_up_editing(lambda line: _completions(line, state, list(actions)))
        print("Type a sentence, or :help. Files are read again when they change.", file=sys.stderr)
    while True:
        try:
            line = input(f"{Path(state.grammar_name).stem}> " if interactive else "").strip()
            name, _, rest = line.partition(" ")
            if name in actions:
                actions[name](rest.strip())
            elif name.startswith(":") and name[1:].isalpha():
                complain(f"no command '{name}'{suggest(name, actions)}")
            elif line:
                state.say(line)
        except (SemparseError, ValueError) as error:  # the latter for an unclosed quote
            complain(str(error))
        except KeyboardInterrupt:
            if not interactive:
                raise
            print()
        except EOFError:
            print(end="\n" if interactive else "")
            return 0


def _completions(line: str, state: ShellState, commands: list[str]) -> list[str]:
    """What the last word of a line may be."""
    first, space, rest = line.lstrip().partition(" ")
    word = line.rpartition(" ")[2]
    if first.startswith(":") and not space:
        known = commands
    elif first in (":grammar", ":world", ":save"):
        suffixes = {":grammar": SUFFIXES, ":world": (".val",)}.get(first, ())
        known = [path.name for path in BUNDLED.iterdir() if path.suffix in suffixes]
        folder = os.path.dirname(rest)
        with suppress(OSError):
            known += [
                os.path.join(folder, f"{it.name}/" if it.is_dir() else it.name) for it in os.scandir(folder or ".")
            ]
    elif first == ":eval":
        known = [*state.world.model.relations, *state.world.model.names] if state.world else []
    else:
        known = list(state.grammar.vocabulary.words)
    return sorted(
        each if each[-1] == "/" or first == ":eval" else f"{each} " for each in known if each.startswith(word)
    )


def _set_up_editing(complete: Callable[[str], list[str]]) -> None:
    try:
        import readline
    except ImportError:  # Windows has none, and its console keeps a history of its own
        return

    found: list[str] = []

    def completer(_: str, number: int) -> str | None:
        if number == 0:
            found[:] = complete(readline.get_line_buffer()[: readline.get_endidx()])
        return found[number] if number < len(found) else None

    def save(history: Path) -> None:
        with suppress(OSError):
            readline.write_history_file(history)

    history = Path.home() / ".semparse_history"
    with suppress(OSError):
        readline.read_history_file(history)
    atexit.register(save, history)
    readline.set_history_length(1000)
    readline.set_completer(completer)
    readline.set_completer_delims(" ")
    readline.parse_and_bind("bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete")


class Watched(Generic[Loaded]):
    """Loads again when a file has changed. While the files are faulty, each use reports the fault."""

    def __init__(self, load: Callable[[str], Loaded], name: str) -> None:
        self.load, self.name = load, name
        with files_read() as self.files:
            self._loaded = load(name)
        self.path = next(iter(self.files))

    def get(self) -> Loaded:
        if any(last_change(path) != when for path, when in self.files.items()):
            with files_read() as files:
                self._loaded = self.load(self.name)
            self.files = files
            complain(f"read {self.name} again")
        return self._loaded

    @property
    def is_bundled(self) -> bool:
        return self.path.parent == BUNDLED

    def name_from(self, folder: Path) -> str:
        """How a file in that folder names this one."""
        try:
            return self.name if self.is_bundled else os.path.relpath(self.path, folder)
        except ValueError:  # on Windows, no relative path leads to another drive
            return str(self.path.absolute())


class ShellState:
    """A grammar and a world that are loaded again when their files change, and the last sentence."""

    def __init__(self, grammar: str, world: str | None, layers: Sequence[Layer]) -> None:
        self.layers, self.sentence = layers, ""
        self.switch_grammar(grammar)
        self.switch_world(world)

    def switch_grammar(self, name: str) -> None:
        if not name:
            raise SemparseError("give a grammar, by path or bundled name")
        self._grammar, self.grammar_name = Watched(load_grammar, name), name

    def switch_world(self, name: str | None) -> None:
        self._world = Watched(load_world, name) if name else None

    @property
    def grammar(self) -> Grammar:
        return self._grammar.get()

    @property
    def world(self) -> World | None:
        return self._world.get() if self._world else None

    def say(self, sentence: str) -> None:
        self.sentence = sentence
        if self._run(parse, parse.ParseJob, sentence) and self._world:
            self._run(ask, ask.AskJob, sentence)

    def parse_again(self, arguments: list[str]) -> None:
        with suppress(SystemExit):  # bad options have been reported
            self._run(parse, parse.ParseJob, self._last(), arguments)

    def evaluate(self, formula: str) -> None:
        if not self._world:
            raise SemparseError("a world is needed: choose one with :world, such as :world pets")
        self._run(evaluate, evaluate.EvalJob, formula)

    def _last(self) -> str:
        if not self.sentence:
            raise SemparseError("type a sentence first")
        return self.sentence

    def _run(self, command: ModuleType, kind: type[Job], text: str, arguments: Sequence[str] = ()) -> bool:
        parser = ArgumentParser(":parse")
        command.add_options(parser)
        options = parser.parse_args(arguments)
        options.grammar, options.world = self.grammar, self.world
        set_display(options)
        ok, out, note = kind(options, self.layers)(Input(text))
        if out:
            print(out, flush=True)
        if note:
            complain(note)
        return ok

    def save(self, name: str) -> None:
        """Tests go to the suite beside the grammar, since the grammar itself may be open in an editor."""
        if not name and self._grammar.is_bundled:
            raise SemparseError("this grammar is bundled, so name a file for its tests: :save my.test")
        path = Path(name) if name else self._grammar.path.with_suffix(".test")
        test = "\n  ".join(self._test(path.parent))
        earlier = read_text(path) if path.exists() else ""
        write_whole(path, f"{earlier}\n{test}\n" if earlier else f"{test}\n")
        print(*map(printable, test.split("\n")), sep="\n")
        complain(f"added to {path}")

    def _test(self, folder: Path) -> list[str]:
        parsed = self.grammar.parse(self._last(), world=self.world)
        quoted = json.dumps(self._last(), ensure_ascii=False)
        if not parsed:
            return [f"%reject {quoted}"]
        lines = [f"%test {quoted}", f"parses {'infinite' if parsed.count == math.inf else parsed.count}"]
        reading = next(parsed.readings(self.layers, self.world), None)
        if reading:
            lines.append(f"means {show(reading.assertion, 'ascii')}")
        if reading and self._world:
            with suppress(SemparseError):  # the world cannot answer it
                answer = next(self._world.get().answers(parsed.readings(self.layers, self.world)))
                lines.append(f"in {self._world.name_from(folder)}: {show_value(answer.verdict.value)}")
        return lines
