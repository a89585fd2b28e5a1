"""A cache of grammars and worlds, as saved and as the page has edited them. A changed file is loaded again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from semparse.api import Grammar, World, load_world
from semparse.authoring.check.facts import faults_from
from semparse.errors import SemparseError, SourceError
from semparse.files import confined, files_read, is_bundled, last_change, real, unsaved
from semparse.grammar import read_rules
from semparse.limits import nesting_limit
from semparse.playground.examples import is_virtual

T = TypeVar("T")
Edits = Mapping[str, str]  # texts, by their files' real paths

_KEPT = 3  # grammars, and as many worlds


class Loaded(NamedTuple, Generic[T]):
    value: T | None
    faults: list[SemparseError]
    files: Mapping[Path, int | None]  # with the time of each one's last change
    edits: Edits  # of those files

    @property
    def found(self) -> list[Path]:
        """The main file, and those of the others that are on disk or edited."""
        main, *others = self.files
        others = [path for path in others if self.files[path] is not None or str(real(path)) in self.edits]
        # The search for an unknown name reads the bundled folders.
        return [main, *[path for path in others if not (is_bundled(path) and path.is_dir())]]


class FileCache(Generic[T]):
    """The files on disk say what may be read: a file, and what it imports there. An edit can reach no other.

    A virtual file is nothing but its edit.
    """

    def __init__(self, load: Callable[[Path, list[SourceError]], T]) -> None:
        self._load = load
        self._saved: dict[Path, Loaded[T]] = {}
        self._edited: Loaded[T] | None = None

    def get(self, path: Path, edits: Edits) -> Loaded[T]:
        saved = self._saved.pop(path, None)
        if not saved or not _is_current(saved, {}):
            saved = self._read(path, {})
        self._saved = dict([*self._saved.items(), (path, saved)][-_KEPT:])
        if not _among(edits, saved.files):
            return saved
        if not self._edited or next(iter(self._edited.files)) != path or not _is_current(self._edited, edits):
            with editing([*saved.files, *filter(is_virtual, map(Path, edits))], edits):
                self._edited = self._read(path, edits)
        return self._edited

    def _read(self, path: Path, edits: Edits) -> Loaded[T]:
        lines: list[SourceError] = []
        with files_read() as files:
            files[path] = last_change(path)
            try:
                with nesting_limit("the file"):
                    return Loaded(self._load(path, lines), [], files, _among(edits, files))
            except SemparseError as fault:
                lines = lines or (faults_from(fault) if isinstance(fault, SourceError) else [])
                return Loaded(None, [*lines] or [fault], files, _among(edits, files))


@contextmanager
def editing(files: Iterable[Path], edits: Edits) -> Iterator[None]:
    """Meanwhile there are only these files and the bundled ones, as they have been edited."""
    with confined(files), unsaved({Path(name): text for name, text in edits.items()}):
        yield


def _among(edits: Edits, files: Mapping[Path, object]) -> Edits:
    return {name: edits[name] for name in map(str, map(real, files)) if name in edits} if edits else {}


def _is_current(loaded: Loaded[T], edits: Edits) -> bool:
    unchanged = all(last_change(path) == when for path, when in loaded.files.items())
    return unchanged and loaded.edits == _among(edits, loaded.files)


def grammar_at(path: Path, faults: list[SourceError]) -> Grammar:
    """Its axioms are read too, so that their faults show and their imports are known."""
    rules = read_rules(path, faults)
    if rules.axioms:
        from semparse.inference.axioms import read_axioms

        read_axioms(rules.axioms)
    return Grammar(rules)


def world_at(path: Path, _: list[SourceError]) -> World | None:
    """None for an empty world."""
    if (world := load_world(path)).has_tables:  # a database stays where it is
        return world
    model = world.model
    return world if model.relations or model.names or model.propositions or model.definitions else None
