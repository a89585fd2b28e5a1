"""The page's requests, and their validation."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from semparse.errors import SemparseError
from semparse.playground.examples import Preset

Json = dict[str, Any]

Shape = type | list["Shape"] | dict[type, "Shape"]
"""Of a JSON value: `str`, or `[int]` for a list of numbers, or `{str: str}` for an object of texts."""


class PageRequest(NamedTuple):
    example: Preset
    edits: Mapping[str, str] = {}  # texts, by their files' real paths
    text: str = ""  # a sentence, a hypothesis, a formula, or the file in the editor
    view: str = "tree"
    card: int = 0
    rival: int | None = None  # the card whose tree stands beside the chosen one's
    features: bool = False
    meanings: bool = True
    relations: Sequence[str] | None = None  # to draw; by default, the reading's
    whole: bool = False  # whether to draw what the reading is not about, or list a large table's supporting rows
    span: Sequence[int] = ()  # of a cell of the chart
    lines: Sequence[str] = ()  # premises, or a conversation's turns
    logic: bool = False  # whether an argument is written in formulas
    modal: str = "D"
    path: str = ""
    line: int = 0  # from 0, as the column is, which counts UTF-16 units
    column: int = 0

    @property
    def texts(self) -> Mapping[str, str]:
        """All that stands in for files on disk."""
        return {**self.example.texts, **self.edits}

    @property
    def setting(self) -> object:
        """What must be loaded to answer it."""
        return self.example, self.edits


_SHAPES: dict[str, Shape] = {
    **dict.fromkeys(["example", "text", "view", "modal", "path"], str),
    **dict.fromkeys(["card", "rival", "line", "column"], int),
    **dict.fromkeys(["features", "meanings", "whole", "logic"], bool),
    "edits": {str: str},
    "relations": [str],
    "lines": [str],
    "span": [int],
}


def read_request(body: bytes, examples: Mapping[str, Preset]) -> PageRequest:
    fields = read_fields(body, _SHAPES, "example")
    return PageRequest(example_of(fields.pop("example"), examples), **fields)


def example_of(key: str, examples: Mapping[str, Preset]) -> Preset:
    if key not in examples:
        raise SemparseError("there is no such example: reload the page")
    return examples[key]


def read_fields(body: bytes, shapes: Mapping[str, Shape], *required: str) -> Json:
    """A JSON object's fields, less those that are null."""
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise SemparseError("expected a JSON object")
    fields = {name: value for name, value in fields.items() if value is not None}
    for name in [*required, *fields]:
        if name not in shapes or not _fits(fields.get(name), shapes[name]):
            raise SemparseError(f"unexpected value for '{name}'")
    return fields


def _fits(value: object, shape: Shape) -> bool:
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(each, shape[0]) for each in value)
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(_fits(each, shape[str]) for each in value.values())
    return type(value) is shape
