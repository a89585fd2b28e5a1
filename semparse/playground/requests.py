"""The page's requests, and their validation."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from semparse.errors import SemparseError
from semparse.playground.examples import Preset

_TYPES = {"example": str, "edits": dict, "text": str, "view": str, "card": int, "features": bool, "meanings": bool}


class PageRequest(NamedTuple):
    example: Preset
    edits: Mapping[str, str] = {}  # texts, by their files' real paths
    text: str = ""
    view: str = "tree"
    card: int = 0
    features: bool = False
    meanings: bool = True
    relations: Sequence[str] | None = None  # to draw; by default, the reading's

    @property
    def setting(self) -> object:
        """What must be loaded to answer it."""
        return self.example, self.edits


def read_request(body: bytes, examples: Mapping[str, Preset]) -> PageRequest:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise SemparseError("expected a JSON object")
    relations = fields.pop("relations", None)
    for name, value in fields.items():
        if type(value) is not _TYPES.get(name):
            raise SemparseError(f"unexpected value for '{name}'")
    texts = [*fields.get("edits", {}).values(), *(relations if isinstance(relations, list) else [relations or ""])]
    if not isinstance(relations, list | None) or not all(isinstance(text, str) for text in texts):
        raise SemparseError("expected texts in 'edits' and 'relations'")
    if fields.get("example") not in examples:
        raise SemparseError("there is no such example: reload the page")
    return PageRequest(examples[fields.pop("example")], relations=relations, **fields)
