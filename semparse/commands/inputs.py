"""The inputs of a command: its arguments, then the lines of a text or `.jsonl` file."""

from __future__ import annotations

import os
import re
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from semparse.api import World, load_world
from semparse.errors import SemparseError
from semparse.files import text_lines
from semparse.json_text import NotJson, decode_json
from semparse.limits import TEXT, Limit
from semparse.source import NOT_UTF8, UNDECODED

_BULLET = re.compile(r"(?:[-*•]|\d{1,2}[.)])\s+")
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_load_world = lru_cache(maxsize=4)(load_world)  # the lines of a batch often name the same one

Item = TypeVar("Item")


class Input(NamedTuple):
    line: str
    place: str = ""  # file and line number, if it comes from a file
    is_json: bool = False

    def fields(self, key: str) -> dict[str, Any]:
        """The input as an object whose `key` is its text."""
        if UNDECODED.search(self.line):
            raise SemparseError(NOT_UTF8)
        if not self.is_json:
            return {key: self.line}
        try:
            fields = decode_json(self.line)
        except NotJson as error:
            place = "" if error.offset is None else f" (column {error.offset + 1})"
            raise SemparseError(f"{error}{place}") from None
        if not isinstance(fields, dict) or not isinstance(fields.get(key), str):
            raise SemparseError(f'expected an object with a string under "{key}"')
        return fields

    def world(self, fields: dict[str, Any]) -> World | None:
        """The one that the input brings: its facts, or a name or a path from the input's file."""
        own = fields.get("world")
        if isinstance(own, str):
            beside = Path(self.place).parent / own
            return _load_world(str(beside) if os.path.exists(beside) else own)
        return None if own is None else World.from_dict(own)


def argument_text(argument: str) -> str:
    """Arguments are UTF-8 like everything else, whatever the locale."""
    return os.fsencode(argument).decode("utf-8", "surrogateescape").strip()


def read_inputs(options: Namespace) -> Iterator[Input]:
    yield from (Input(argument_text(text)) for text in options.texts)
    if options.input is not None:
        lines = read_lines(options.input)
        yield from _paragraphs(lines) if getattr(options, "text", False) else lines


def _paragraphs(lines: Iterator[Input]) -> Iterator[Input]:
    """Lines of text are joined, up to a blank one or an item of a list. A blank one shows as a gap in their numbers."""
    paragraph, last = None, 0
    for given in lines:
        number, bullet = int(given.place.rpartition(":")[2]), _BULLET.match(given.line)
        if paragraph and number == last + 1 and not bullet:
            paragraph = Input(f"{paragraph.line} {given.line}", paragraph.place)
        else:
            yield from filter(None, [paragraph])
            paragraph = Input(given.line[bullet.end() if bullet else 0 :], given.place)
        last = number
    yield from filter(None, [paragraph])


def read_lines(name: str, limit: Limit | None = None) -> Iterator[Input]:
    """Of a file, or of standard input for "-". Lazily, so a batch of any length runs in constant memory."""
    shown = "stdin" if name == "-" else name
    all_json = name.lower().removesuffix(".gz").endswith(_JSON_SUFFIXES)
    for number, line in enumerate(map(str.strip, text_lines(Path(name), limit)), 1):
        if number == 1 and all_json and re.match(r"\[|\{$", line):
            raise SemparseError(f"{shown}:1: expected one object on each line, with no list around them")
        if line.strip("\0\x1a"):
            yield Input(line, f"{shown}:{number}", all_json or bool(re.match(r'\{\s*["“][^"”]*["”]\s*:', line)))


def read_all(files: Sequence[str], what: str, read: Callable[[Input], Item]) -> tuple[list[str], list[Item]]:
    """The place of each line of some files, and what `read` makes of it. A bad line is an error, and so is no line."""
    places, items = [], []
    for given in (given for name in files for given in read_lines(name, TEXT)):
        try:
            items.append(read(given))
        except SemparseError as error:
            raise SemparseError(f"{given.place}: {error}") from None
        places.append(given.place)
    if not items:
        raise SemparseError(f"there are no {what} in {', '.join(map(repr, files))}")
    return places, items
