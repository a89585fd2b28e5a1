"""Finds the command, reads its options, and turns how it ends into an exit status."""

from __future__ import annotations

import atexit
import gc
import io
import math
import os
import re
import sys
import warnings
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from semparse.errors import SemparseError, SemparseWarning, suggest
from semparse.limits import NESTING, checked, nesting_limit, with_limits
from semparse.render import printable
from semparse.semantics import Layer

_STACK_A_CALL = 2_000  # bytes, where a call goes through C
_PAGE = 1 << 16  # macOS takes only whole pages for a stack, and every system's page size divides this
_NOT_AN_OPTION = re.compile(r"-(?![ghijnopw]$|[jn][0-9]+$|-[a-z-]*(?:=|$)).+", re.DOTALL)


class _OptionParser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def prepare_process() -> None:
    sys.setrecursionlimit(NESTING.default)
    gc.set_threshold(700_000, 50, 100)  # grammars and charts are many small objects with few cycles
    atexit.register(gc.freeze)  # and need not be searched for cycles on the way out
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")


def run(argv: Sequence[str], commands: Mapping[str, tuple[str, str]], layers: Sequence[Layer]) -> int:
    """A command's module has `add_options(parser)` and `main(options, layers)`, which returns the exit status."""
    prepare_process()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    name = argv[0] if argv else ""
    if name not in commands:
        return _overview(name, commands)
    path, summary = commands[name]
    command = import_module(path)
    parser = _OptionParser(f"semparse {name}", description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False)
    command.add_options(parser)
    about = "raise or lower a limit, as in words=2000; may be repeated"
    parser.add_argument("--limit", type=_limit, action="append", default=[], metavar="NAME=N", help=about)
    # A space keeps a negated formula, such as -walk(rex), from being read as an option.
    options = parser.parse_intermixed_args([f" {a}" if _NOT_AN_OPTION.match(a) else a for a in argv[1:]])
    try:
        with warnings.catch_warnings(action="default", category=SemparseWarning):
            warnings.showwarning = lambda message, *_, **__: complain(str(message))
            status = _under_limits(dict(options.limit), lambda: command.main(options, layers))
        sys.stdout.flush()
    except SemparseError as error:
        complain(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:  # such as a full disk
        with suppress(OSError):
            sys.stdout.flush()
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        if isinstance(error, BrokenPipeError):
            return 141
        complain(str(error))
        return 2
    return status


def _limit(text: str) -> tuple[str, int]:
    name, _, value = text.partition("=")
    digits = re.sub("[,_]", "", value)
    try:
        return name, checked(name, int(digits) if digits.isdecimal() else 0)
    except SemparseError as error:
        raise ArgumentTypeError(str(error)) from None


def _under_limits(limits: Mapping[str, int], main: Callable[[], int]) -> int:
    """Deeper nesting than usual needs a larger stack than the process began with, which only a new thread can get."""
    main = with_limits(**limits)(nesting_limit("the input")(main))
    if limits.get(NESTING.name, 0) <= NESTING.default:
        return main()
    import threading
    from concurrent.futures import Future

    ended: Future[int] = Future()

    def work() -> None:
        try:
            ended.set_result(main())
        except BaseException as error:
            ended.set_exception(error)

    threading.stack_size(math.ceil(limits[NESTING.name] * _STACK_A_CALL / _PAGE) * _PAGE)
    threading.Thread(target=work, daemon=True).start()  # an executor's thread would outlast Ctrl-C
    return ended.result()


def complain(message: str) -> None:
    print("\n".join(map(printable, f"semparse: {message}".split("\n"))), file=sys.stderr)


def _overview(name: str, commands: Mapping[str, tuple[str, str]]) -> int:
    if name == "--version":
        from importlib.metadata import version

        print(f"semparse {version('semparse')}")
        return 0
    lines = [f"  {command:<10}{summary}" for command, (_, summary) in commands.items()]
    usage = "\n".join(["usage: semparse COMMAND ...", "", *lines, "", "semparse COMMAND --help lists its options."])
    if name in ("-h", "--help"):
        print(usage)
        return 0
    if name:
        complain(f"no command '{name}'{suggest(name, commands)}")
    print(usage, file=sys.stderr)
    return 2
