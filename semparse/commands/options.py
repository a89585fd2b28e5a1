"""The options that commands share."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, _ActionsContainer
from collections.abc import Callable


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"expected a whole number above 0, found '{text.strip()}'")
    return int(text)


def between(least: float, most: float, kind: type[float] = float) -> Callable[[str], float]:
    """The type of an option that is a number in a range."""

    def number(text: str) -> float:
        if not least <= kind(text) <= most:
            raise ArgumentTypeError(f"expected a number from {least} to {most}, found '{text.strip()}'")
        return kind(text)

    return number


share = between(0, 1)


def seconds(text: str) -> float:
    if not float(text) > 0:
        raise ArgumentTypeError(f"expected a number of seconds above 0, found '{text.strip()}'")
    return float(text)


def add_batch_options(parser: ArgumentParser, what: str, world: bool = True) -> None:
    parser.add_argument("texts", nargs="*", metavar=what.upper())
    parser.add_argument("-i", "--input", metavar="FILE", help=f"one {what} a line, or .jsonl; - is standard input")
    if world:
        parser.add_argument("-w", "--world", help="a world, by path or bundled name, or a database's URL")
    parser.add_argument("-j", "--jobs", type=positive, default=1, metavar="N", help="how many cores (default 1)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on the Dask cluster at this address")
    parser.add_argument("--json", action="store_true", help="one JSON object for each input")
    parser.set_defaults(format="text", world=None)


def add_grammar_option(parser: _ActionsContainer) -> None:
    parser.add_argument("-g", "--grammar", default="english", help="by path or bundled name (default english)")


def add_formulas_option(parser: ArgumentParser) -> None:
    parser.add_argument("--formulas", action="store_true", help="give reasons as formulas, and not as sentences")


def add_sentence_options(parser: ArgumentParser) -> None:
    add_batch_options(parser, "sentence")
    add_grammar_option(parser)
    add_formulas_option(parser)
    parser.add_argument("--root", metavar="CATEGORY", help="another start category")
    parser.add_argument("--tokens", action="store_true", help="split at spaces and change nothing")
    parser.add_argument("--count", action="store_true", help="also the number of derivations and their probability")
    how_many = parser.add_mutually_exclusive_group()
    how_many.add_argument("-n", type=positive, default=1, help="how many to show, best first (default 1)")
    how_many.add_argument("--all", action="store_true", help="show them all")
