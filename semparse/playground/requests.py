"""The page's requests, their validation, and the examples that they may open: the user's files and the bundled ones."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from semparse.errors import SemparseError
from semparse.files import BUNDLED, find, read_text
from semparse.grammar.loader import SUFFIXES
from semparse.world import find_world

_FOLDER = BUNDLED / "playground"
_TYPES = {"example": str, "edits": dict, "text": str, "view": str, "card": int, "features": bool, "meanings": bool}


class Preset(NamedTuple):
    title: str
    grammar: Path
    world: Path
    sentences: tuple[str, ...] | None = None  # by default, the grammar's tests give some

    @property
    def key(self) -> str:
        """The same from one run to the next, so that the page can keep things under it."""
        return f"{self.grammar} {self.world} {self.title}"


def examples(grammar: str | Path | None, world: str | Path | None) -> list[Preset]:
    """The user's own comes first."""
    listed = tomllib.loads(read_text(_FOLDER / "examples.toml"))
    found = [
        Preset(each["title"], *_paths(each["grammar"], each["world"], BUNDLED), tuple(each["sentences"]))
        for each in listed["example"]
    ]
    if not grammar and not world:
        return found
    paths = _paths(grammar or "english", world or BUNDLED / listed["empty_world"], Path())
    title = " with ".join(path.name for path in paths[: 1 + bool(world)])
    return [Preset(title, *paths, None if grammar else ()), *found]  # the default's tests are of other worlds


def _paths(grammar: str | Path, world: str | Path, folder: Path) -> tuple[Path, Path]:
    return find(grammar, "grammar", SUFFIXES, folder).absolute(), find_world(world, folder).absolute()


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
