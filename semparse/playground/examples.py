"""The examples that the page may open: the user's own files, and the bundled ones."""

from __future__ import annotations

import hashlib
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from semparse.files import BUNDLED, find, read_text, real
from semparse.grammar.loader import SUFFIXES
from semparse.world import find_world

VIRTUAL = real(__file__).with_name("virtual")
"""A folder that does not exist, for files that are only in memory."""

EMPTY_WORLD = BUNDLED / "playground" / "empty.val"


class Preset(NamedTuple):
    title: str
    grammar: Path
    world: Path
    sentences: tuple[str, ...] | None = None  # by default, the grammar's tests give some
    inputs: Mapping[str, Any] = {}  # what the other views open with
    texts: Mapping[str, str] = {}  # in place of what is on disk, by real path
    scope: str = ""  # begins the names of its drafts, to keep a link's apart from the user's own

    @property
    def key(self) -> str:
        """The same from one run to the next, so that the page can keep things under it."""
        return f"{self.scope}{self.grammar} {self.world} {self.title}"


def examples(grammar: str | Path | None, world: str | Path | None) -> list[Preset]:
    """The user's own comes first. A grammar without a world gets an empty one of its own."""
    found = [
        Preset(
            each["title"],
            *_paths(each["grammar"], each["world"], BUNDLED),
            tuple(each["sentences"]),
            each.get("inputs", {}),
        )
        for each in tomllib.loads(read_text(EMPTY_WORLD.with_name("examples.toml")))["example"]
    ]
    if not grammar and not world:
        return found
    paths = _paths(grammar or "english", world or EMPTY_WORLD, Path())
    title = f"{paths[0].name} with {paths[1].name}" if world else paths[0].name
    own = Preset(title, *paths, None if grammar else ())  # the default's tests are of other worlds
    if not world:
        blank = VIRTUAL / digest(bytes(real(own.grammar))) / f"{own.grammar.stem}.val"
        own = own._replace(world=blank, texts={str(blank): read_text(EMPTY_WORLD)})
    return [own, *found]


def _paths(grammar: str | Path, world: str | Path, folder: Path) -> tuple[Path, Path]:
    return find(grammar, "grammar", SUFFIXES, folder).absolute(), find_world(world, folder).absolute()


def is_virtual(path: Path) -> bool:
    return path.is_relative_to(VIRTUAL) and ".." not in path.parts


def digest(content: str | bytes) -> str:
    data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:32]
