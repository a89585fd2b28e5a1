"""Edits that are not saved yet. They are kept in the user's state folder, so they outlast the page and its port."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from semparse.errors import SemparseError
from semparse.files import write_whole
from semparse.playground.examples import digest


class FileDraft(NamedTuple):
    name: str  # its example's scope, and its file's path
    text: str
    base: str  # the file's stamp when the editing began

    @property
    def revision(self) -> str:
        return digest(self.text)


class Drafts:
    """A file for each. Several servers may share the folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def all(self) -> list[FileDraft]:
        return sorted(filter(None, map(_read, self._folder.glob("*.json"))))

    def replace(self, name: str, draft: FileDraft | None, revision: str | None) -> None:
        """Puts a draft, or none, in place of the one with this revision.

        Another that is there instead was written by some other page meanwhile, and stays under a name of its own.
        """
        found = _read(self._path(name))
        if found and found.revision not in (revision, draft and draft.revision):
            self._write(found._replace(name=f"{name} (version {found.revision[:4]})"))
        if draft:
            self._write(draft)
        elif found:
            self._path(name).unlink(missing_ok=True)

    def _write(self, draft: FileDraft) -> None:
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SemparseError(f"cannot keep edits in '{self._folder}': {error.strerror}") from None
        write_whole(self._path(draft.name), json.dumps(draft._asdict()))

    def _path(self, name: str) -> Path:
        return self._folder / f"{digest(name)}.json"


def _read(path: Path) -> FileDraft | None:
    with suppress(OSError, ValueError, TypeError):
        return FileDraft(**json.loads(path.read_bytes()))
    return None
