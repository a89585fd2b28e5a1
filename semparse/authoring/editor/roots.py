"""Finds the root file of a file's project. By itself, a part would seem to lack what its importer gives.

Importers are sought among the open buffers, in the file's folder and those above it, and inside the workspace also in
their subfolders. The one that is named after a folder that holds the file wins; then an open one; then a sibling.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from semparse.authoring.check.facts import AXIOMS, WORLD
from semparse.authoring.editor.document import Document
from semparse.authoring.editor.occurrences import occurrences
from semparse.errors import SemparseError
from semparse.files import files_in, last_change, read_text, real
from semparse.grammar.loader import SUFFIXES

_IMPORTS = ("import", "axioms")
_LEVELS = 3  # how many folders above a part its importer may be


def importable_suffixes(suffix: str) -> tuple[str, ...]:
    """The suffixes of the files that can import one another."""
    return (suffix,) if suffix in (AXIOMS, WORLD) else SUFFIXES


def _imports(path: Path, documents: Mapping[Path, Document]) -> frozenset[Path]:
    """What a file imports by path. Whoever imports a bundled grammar by its name does not make it a part."""
    return _in_document(documents[path]) if path in documents else _on_disk(path, last_change(path))


@lru_cache(256)
def _in_document(document: Document) -> frozenset[Path]:
    statements = document.statements(document.source) if any(name in document.content for name in _IMPORTS) else ()
    found = [occurrences(document, each, False) for each in statements if each.name in _IMPORTS]
    names = [each.name for some in found for each in some if each.kinds != ("directive",)]
    return frozenset(real(document.path.parent / name) for name in names if name.isprintable())


@lru_cache(10_000)
def _on_disk(path: Path, changed: int | None) -> frozenset[Path]:
    try:
        return _in_document.__wrapped__(Document(path, read_text(path))) if path.is_file() else frozenset()
    except SemparseError:
        return frozenset()


def project_roots(documents: Mapping[Path, Document], workspace: Collection[Path]) -> dict[Path, Path]:
    """For each document, the file at the top of its importers."""

    @lru_cache(None)
    def files(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
        found: list[Path] = []
        for each in [folder, *(_folders_in(folder) if any(map(folder.is_relative_to, workspace)) else ())]:
            with suppress(SemparseError):
                found += map(real, files_in(each, suffixes))
        return found

    def root(path: Path, suffixes: tuple[str, ...], below: list[Path]) -> Path:
        near = {file for folder in path.parents[: _LEVELS + 1] for file in files(folder, suffixes)}
        near |= {other for other, document in documents.items() if document.suffix in suffixes}
        importers = [file for file in near.difference([path, *below]) if path in _imports(file, documents)]
        if not importers:
            return path
        # Of several, the one that owns the part's folder; then an open one; then the nearest.
        best = min(
            importers,
            key=lambda f: (f.with_suffix("") not in path.parents, f not in documents, f.parent != path.parent, f),
        )
        return root(best, suffixes, [*below, path])

    return {path: root(path, importable_suffixes(document.suffix), []) for path, document in documents.items()}


def _folders_in(folder: Path) -> Iterator[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        yield from (Path(entry) for entry in entries if entry.name[0] != "." and entry.is_dir())
