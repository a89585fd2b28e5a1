"""Everything that semparse raises on bad input. Any other exception is a bug."""

from __future__ import annotations

from collections.abc import Iterable


class SemparseError(Exception):
    """Bad input. `status` is what the command line's JSON calls this kind of fault."""

    status = "error"


class SourceError(SemparseError):
    """A fault at a place in a grammar, world or formula. Lines and columns count from 1."""

    def __init__(self, reason: str, file: str, line: int, column: int, source: str) -> None:
        super().__init__(reason, file, line, column, source)
        self.reason, self.file, self.line, self.column, self.source = reason, file, line, column, source

    def __str__(self) -> str:
        start = max(0, self.column - 70)
        shown = "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in self.source[start:][:110])
        caret = " " * (self.column - 1 - start) + "^"
        return f"{self.file}:{self.line}:{self.column}: {self.reason}\n    {shown}\n    {caret}"


class UnknownWordError(SemparseError):
    """A sentence has words that the grammar lacks."""

    status = "unknown-word"

    def __init__(self, message: str, words: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.words = words


class UnknownNameError(SemparseError):
    """A formula has a predicate or name that the world lacks, or has with another arity."""


class LimitError(SemparseError):
    """The job is past a limit that `docs/limits.md` states."""

    status = "limit"


def suggest(name: str, known: Iterable[str]) -> str:
    """The tail of a message that names the nearest known spelling, or nothing if none is near."""
    from difflib import get_close_matches

    spellings = {k.casefold(): k for k in sorted(known) if abs(len(k) - len(name)) <= 2 + len(name) // 3}
    for cutoff, phrase in (0.6, "did you mean '{}'?"), (0.3, "the nearest known is '{}'"):
        for nearest in get_close_matches(name.casefold(), spellings, n=1, cutoff=cutoff):
            return f" ({phrase.format(spellings[nearest])})"
    return ""
