"""Finds the whole that a file is a part of. Read by itself, a part would seem to lack all that its importer gives."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from semparse.authoring.check.facts import AXIOMS, WORLD
from semparse.authoring.editor.text import Text
from semparse.errors import SemparseError
from semparse.files import files_in, last_change, read_text, real
from semparse.grammar.loader import SUFFIXES

IMPORT = re.compile(r"""%[ \t]*(import|axioms)[ \t]+["'“‘]?([^"'”’#\n]*?)["'”’]?[ \t]*(?:#.*)?$""", re.MULTILINE)
_LEVELS = 3  # how many folders above a part its importer may be


def kindred(suffix: str) -> tuple[str, ...]:
    """The suffixes of the files that can import one another."""
    return (suffix,) if suffix in (AXIOMS, WORLD) else SUFFIXES


def _imports(path: Path, buffers: Mapping[Path, Text]) -> frozenset[Path]:
    """What a file imports by path. Whoever imports a bundled grammar by its name does not make it a part."""
    return _in_buffer(buffers[path]) if path in buffers else _on_disk(path, last_change(path))


@lru_cache(256)
def _in_buffer(text: Text) -> frozenset[Path]:
    lines = (IMPORT.match(line.strip()) for line in text.lines if "%" in line)
    return frozenset(real(text.path.parent / found[2]) for found in lines if found and found[2].isprintable())


@lru_cache(10_000)
def _on_disk(path: Path, changed: int | None) -> frozenset[Path]:
    try:
        return _in_buffer.__wrapped__(Text(path, read_text(path))) if path.is_file() else frozenset()
    except SemparseError:
        return frozenset()


def wholes(buffers: Mapping[Path, Text], workspace: Collection[Path]) -> dict[Path, Path]:
    """For each buffer, the file at the top of its importers."""

    @lru_cache(None)
    def files(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
        found: list[Path] = []
        for each in [folder, *(_folders_in(folder) if any(map(folder.is_relative_to, workspace)) else ())]:
            with suppress(SemparseError):
                found += map(real, files_in(each, suffixes))
        return found

    def whole(path: Path, suffixes: tuple[str, ...], below: list[Path]) -> Path:
        near = {file for folder in path.parents[: _LEVELS + 1] for file in files(folder, suffixes)}
        near |= {other for other, text in buffers.items() if text.suffix in suffixes}
        importers = [file for file in near.difference([path, *below]) if path in _imports(file, buffers)]
        if not importers:
            return path
        # Of several, the one that owns the part's folder; then an open one; then the nearest.
        best = min(
            importers,
            key=lambda f: (f.with_suffix("") not in path.parents, f not in buffers, f.parent != path.parent, f),
        )
        return whole(best, suffixes, [*below, path])

    return {path: whole(path, kindred(text.suffix), []) for path, text in buffers.items()}


def _folders_in(folder: Path) -> Iterator[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        yield from (Path(entry) for entry in entries if entry.name[0] != "." and entry.is_dir())
