"""`semparse shell`: try sentences while a grammar is being written."""

from __future__ import annotations

import contextlib
import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from semparse.commands.program import complain
from semparse.commands.shell_state import ShellState
from semparse.errors import SemparseError, suggest
from semparse.files import BUNDLED
from semparse.grammar.loader import SUFFIXES
from semparse.semantics import Layer

HELP = """\
SENTENCE            parse it; with a world, also answer it
:parse OPTIONS      parse the last sentence again, with options such as --all, --trace or --root NP
:eval FORMULA       a formula's value in the world
:grammar NAME       switch grammar
:world [NAME]       switch world, or go without
:save [FILE]        add the last sentence, as it fares now, to the grammar's tests
:help, :quit"""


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
            line = input(f"{Path(state.grammar_name).stem}> " * interactive).strip()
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
            print(end="\n" * interactive)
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
        with contextlib.suppress(OSError):
            known += [os.path.join(folder, entry.name) + "/" * entry.is_dir() for entry in os.scandir(folder or ".")]
    elif first == ":eval":
        known = [*state.world.model.relations, *state.world.model.names] if state.world else []
    else:
        known = list(state.grammar.vocabulary.words)
    return sorted(each + " " * (each[-1] != "/" and first != ":eval") for each in known if each.startswith(word))


def _set_up_editing(complete: Callable[[str], list[str]]) -> None:
    try:
        import readline
    except ImportError:  # Windows has none, and its console keeps a history of its own
        return
    import atexit

    found: list[str] = []

    def completer(_: str, number: int) -> str | None:
        if number == 0:
            found[:] = complete(readline.get_line_buffer()[: readline.get_endidx()])
        return found[number] if number < len(found) else None

    def save(history: Path) -> None:
        with contextlib.suppress(OSError):
            readline.write_history_file(history)

    history = Path.home() / ".semparse_history"
    with contextlib.suppress(OSError):
        readline.read_history_file(history)
    atexit.register(save, history)
    readline.set_history_length(1000)
    readline.set_completer(completer)
    readline.set_completer_delims(" ")
    readline.parse_and_bind("bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete")
