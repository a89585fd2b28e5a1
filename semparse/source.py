"""Text that users wrote, and places in it."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

from semparse.errors import SemparseError, SourceError

T = TypeVar("T")

UNDECODED = re.compile("[\udc80-\udcff\0]")
NOT_UTF8 = "this is not UTF-8 text; save the file as UTF-8"
_UTF16 = 'this is UTF-16, which Notepad calls "Unicode"; save the file as UTF-8'

_INVISIBLE = re.compile(
    "[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)  # not the joiners, which spell
_OTHER_SPACE = re.compile("[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_DASHED_ARROW = re.compile("[–—−]>")
_STRAIGHT = str.maketrans("‘’ʼ´“”", "''''\"\"")


def plain(text: str) -> str:
    """Without the differences that do not show: in spaces, in accents, and in characters of no width."""
    return text if text.isascii() else unicodedata.normalize("NFC", _OTHER_SPACE.sub(" ", _INVISIBLE.sub("", text)))


def straight(text: str) -> str:
    """With a typewriter's quotes and apostrophes."""
    return text if text.isascii() else text.translate(_STRAIGHT)


def has_undecoded(text: str) -> bool:
    return "\0" in text if text.isascii() else bool(UNDECODED.search(text))


class Source:
    """A named text."""

    def __init__(self, text: str, name: str) -> None:
        text = plain(text).replace("\r\n", "\n").replace("\r", "\n")
        if not text.isascii():  # what word processors make of arrows; Word's own are in a symbol font's private codes
            text = _DASHED_ARROW.sub("->", text).replace("\uf0e0", "→").replace("\uf0e8", "⇒").replace("\uf0f3", "⇔")
        self.text, self.name = text, name
        self.undecoded = has_undecoded(text)

    @cached_property
    def line_starts(self) -> list[int]:
        """Where each line begins, and where one more would."""
        return [0, *[found.end() for found in re.finditer("\n", self.text)], len(self.text) + 1]

    def is_undecoded(self, part: str) -> bool:
        """Whether a part of the text has bytes that were not UTF-8."""
        return self.undecoded and has_undecoded(part)

    def error(self, offset: int, reason: str) -> SourceError:
        start = self.text.rfind("\n", 0, offset) + 1
        line = self.text[start:].partition("\n")[0]
        if UNDECODED.search(line.partition("#")[0]):
            reason = _UTF16 if self.text.startswith(("\udcff\udcfe", "\udcfe\udcff")) else NOT_UTF8
        return SourceError(reason, self.name, Place(self, offset).line, offset - start + 1, line)

    def part(self, key: Hashable, read: Callable[[], T]) -> T:
        """What `read` makes of a part of the text. The key says which part it is, and how it is read."""
        return read()


class KeptSource(Source):
    """A text that is read again and again. Each part is worked out once, so nobody may change one."""

    def __init__(self, text: str, name: str) -> None:
        super().__init__(text, name)
        self._parts: dict[Hashable, Any] = {}

    def __reduce__(self) -> tuple[type[Source], tuple[str, str]]:
        """Another process gets the text alone."""
        return Source, (self.text, self.name)

    def part(self, key: Hashable, read: Callable[[], T]) -> T:
        if key not in self._parts:
            self._parts[key] = read()
        return cast(T, self._parts[key])


class Place(NamedTuple):
    """Where something was written."""

    source: Source
    offset: int

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_starts, self.offset)

    def error(self, reason: str) -> SourceError:
        return self.source.error(self.offset, reason)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Reports here a fault that has no place of its own, such as a missing file."""
        try:
            yield
        except SourceError:
            raise
        except SemparseError as error:
            raise self.error(str(error)) from None
