"""What `eval` and `ask` share: needing a world, and showing a value."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sized
from typing import TYPE_CHECKING

from semparse.api import World
from semparse.errors import SemparseError
from semparse.render import printable
from semparse.render.terminal import item_text

if TYPE_CHECKING:
    from semparse.world import TableRecord

SHOWN = 1_000  # items of a list, or rows

_NO_WORLD = "a world is needed: give one with -w, such as -w pets"


def require_some_world(options: Namespace) -> None:
    """Only the lines of a file can bring their own."""
    if not options.world and options.texts:
        raise SemparseError(_NO_WORLD)


def required(world: World | None) -> World:
    if world is None:
        raise SemparseError(_NO_WORLD)
    return world


def show_value(value: object) -> tuple[str, str]:
    """A value for people, and the role to paint it in."""
    if value is None:
        return "neither true nor false", "undefined"
    if isinstance(value, bool):
        return ("true", "true") if value else ("false", "false")
    if isinstance(value, list):
        return printable(", ".join([*map(item_text, value[:SHOWN]), *others(value)])) or "none", "word"
    return printable(str(value)), "word"


def others(items: Sized) -> list[str]:
    return [f"and {len(items) - SHOWN:,} more, which --json lists"] if len(items) > SHOWN else []


def add_rows_option(parser: ArgumentParser) -> None:
    parser.add_argument("--rows", action="store_true", help="also the rows of the tables that the answer rests on")


def row_lines(rows: list[TableRecord], paint: Callable[[str, str], str]) -> list[str]:
    def cells(row: TableRecord) -> str:
        return ", ".join(f"{header}={value}" for header, value in row.cells.items() if value is not None)

    lines = [f"{row.table} {row.number}: {cells(row)}" for row in rows[:SHOWN]]
    return [paint(printable(f"    {line}"), "faint") for line in (*lines, *others(rows))]
