"""An example's files as the editor has them: their texts, the stamps that tell versions apart, and saving."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from semparse.authoring.check.facts import AXIOMS
from semparse.errors import SemparseError
from semparse.files import is_bundled, last_change, reading, real, write_whole
from semparse.grammar.loader import SUFFIXES
from semparse.playground.examples import Preset, digest, is_virtual
from semparse.playground.requests import Json
from semparse.world import WORLD_SUFFIXES

MOST_EDITED = 1 << 20  # bytes of a file
MISSING = "missing"  # a stamp

_WORLDS = (".val", ".json")


class Documents:
    """Only the files that the example has been seen to load can be read or written."""

    def __init__(self, example: Preset) -> None:
        self._example, self._roots = example, {str(real(example.grammar)), str(real(example.world))}
        self.names = set(self._roots)

    def add(self, names: Iterable[str]) -> None:
        self.names.update(names)

    def stamps(self) -> dict[str, str]:
        return {name: self._stamp(name) for name in self.names}

    def read(self, name: str) -> Json:
        """Its `text` with its own line endings and stray bytes, or why it is `fixed`."""
        if name not in self.names:
            raise SemparseError("this is no file of the playground")
        if (text := self._example.texts.get(name)) is not None:
            return {"text": text, "stamp": digest(text), "savable": False}
        path = Path(name)
        if not path.exists():
            return {"stamp": MISSING, "savable": self._is_savable(path)}
        changed = str(last_change(path))
        if is_tables(path):
            return {"stamp": changed, "fixed": "Tables are shown, not edited."}
        with reading(path):
            if path.stat().st_size > MOST_EDITED:
                return {
                    "stamp": changed,
                    "fixed": f"This file is over {MOST_EDITED >> 20} MB, so it is not edited here.",
                }
            content, modified = path.read_bytes(), str(path.stat().st_mtime_ns)
        if b"\0" in content:
            return {"stamp": changed, "fixed": "This file is not UTF-8 text, so it is not edited here."}
        text = content.decode(errors="surrogateescape")
        return {"text": text, "stamp": digest(content), "modified": modified, "savable": self._is_savable(path)}

    def save(self, name: str, text: str, base: str) -> Json:
        """Unless the file no longer has the stamp `base`. Gives the file as it then is."""
        found = self.read(name)
        if not found.get("savable"):
            raise SemparseError("only your own files that the server was started with can be saved")
        if found["stamp"] == base:
            try:
                write_whole(name, text.encode(errors="surrogateescape"))
            except UnicodeEncodeError:
                raise SemparseError("the text has half of a surrogate pair, which no file can hold") from None
        return self.read(name) | {"saved": found["stamp"] == base}

    def _stamp(self, name: str) -> str:
        with suppress(SemparseError):
            return str(self.read(name)["stamp"])
        return MISSING

    def _is_savable(self, path: Path) -> bool:
        is_source = str(path) in self._roots or path.suffix.lower() in (*SUFFIXES, *_WORLDS, AXIOMS)
        return is_source and not (self._example.scope or is_bundled(path) or is_virtual(path))


def is_tables(path: Path) -> bool:
    return (path.exists() and not path.is_file()) or path.suffix.lower() in set(WORLD_SUFFIXES).difference(_WORLDS)
