"""The worlds that tests name."""

from __future__ import annotations

from pathlib import Path

from semparse.api import World, load_world
from semparse.source import Place


class Worlds:
    """Loads each once, however many tests name it."""

    def __init__(self) -> None:
        self._loaded: dict[Path, World] = {}

    def named(self, name: str, place: Place) -> World:
        """By a path from the file that names it, or by bundled name."""
        from semparse.world import find_world

        with place.blamed():
            path = find_world(name, Path(place.source.name).parent)
            if path not in self._loaded:
                self._loaded[path] = load_world(path)
        return self._loaded[path]
