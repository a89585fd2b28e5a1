"""What the page can open: the files that the server was started with, and the bundled examples."""

from __future__ import annotations

import tomllib
from pathlib import Path
from typing import NamedTuple

from semparse.files import BUNDLED, find, read_text
from semparse.grammar.loader import SUFFIXES
from semparse.world import find_world

_FOLDER = BUNDLED / "playground"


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
