"""The inputs of a command: its arguments, then the lines of a text or `.jsonl` file."""

from __future__ import annotations

import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import Any, NamedTuple

from semparse.errors import SemparseError
from semparse.source import NOT_UTF8, UNDECODED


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
            fields = json.loads(self.line)
        except json.JSONDecodeError as error:
            raise SemparseError(f"this is not JSON: {error.msg.lower()} at column {error.colno}") from None
        if not isinstance(fields, dict) or not isinstance(fields.get(key), str):
            raise SemparseError(f'expected an object with a string under "{key}"')
        return fields


def argument_text(argument: str) -> str:
    """Arguments are UTF-8 like everything else, whatever the locale."""
    return os.fsencode(argument).decode("utf-8", "surrogateescape").strip()


def read_inputs(options: Namespace) -> Iterator[Input]:
    """Lazily, so a batch of any length runs in constant memory. Blank lines are not inputs."""
    yield from (Input(argument_text(text)) for text in options.texts)
    name = options.input
    if name is None:
        return
    try:
        file = sys.stdin.fileno() if name == "-" else name
        with open(file, encoding="utf-8-sig", errors="surrogateescape", closefd=name != "-") as lines:
            for number, line in enumerate(map(str.strip, lines), 1):
                if line.strip("\0"):
                    is_json = name.lower().endswith(".jsonl") or (name == "-" and line.startswith('{"'))
                    yield Input(line, f"{'stdin' if name == '-' else name}:{number}", is_json)
    except OSError as error:
        raise SemparseError(f"cannot read '{name}': {error.strerror}") from None
