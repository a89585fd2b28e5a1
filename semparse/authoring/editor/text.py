"""A file's lines as an editor has them, and their columns as the readers count them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from semparse.source import Source


class Text:
    """`path` names the file, though the editor may never have saved it. `suffix` gives its notation."""

    def __init__(self, path: Path, content: str, suffix: str = "") -> None:
        self.path, self.suffix = path, suffix or path.suffix.lower()
        self.content = content.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def _raw(self) -> list[str]:
        return self.content.split("\n")

    @cached_property
    def lines(self) -> list[str]:
        """As the readers see them: with accents composed, and without characters of no width."""
        return self._raw if self.content.isascii() else _as_read(self.content).split("\n")

    def column(self, line: int, units: int, measure: Callable[[str], int]) -> int:
        """The readers' column at a position of the editor's, which `measure`s text in its own units."""
        raw = self._raw[line]
        return len(_as_read(_longest_prefix(raw, units, measure)))

    def units(self, line: int, column: int, measure: Callable[[str], int]) -> int:
        """The reverse."""
        raw = self._raw[line] if line < len(self._raw) else ""
        return measure(_longest_prefix(raw, column, lambda prefix: len(_as_read(prefix))))


def _as_read(text: str) -> str:
    return Source(text, "").text


def _longest_prefix(text: str, most: int, size: Callable[[str], int]) -> str:
    if text.isascii():
        return text[:most]
    return text[: bisect_right(range(1, len(text) + 1), most, key=lambda end: size(text[:end]))]
