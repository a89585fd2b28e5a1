"""Everything that semparse raises on bad input. Any other exception is a bug."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

_COMPARED = 5_000  # spellings, for a suggestion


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


class AmbiguityError(SemparseError):
    """No answer to a question about tables is likely enough, as when two readings differ in theirs."""

    status = "ambiguous"


class LimitError(SemparseError):
    """The job is past a limit that `docs/limits.md` states."""

    status = "limit"


class SemparseWarning(UserWarning):
    """The job goes on, but not quite as asked. The command line prints it on standard error."""


def require_extra(what: str, extra: str, *modules: str) -> None:
    from importlib.util import find_spec

    if not all(map(find_spec, modules)):
        raise SemparseError(f'{what} needs the {extra} extra. In the source folder, run: pip install ".[{extra}]"')


def counted(number: int, noun: str) -> str:
    """`1 word`, `2 words`."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def series(items: Sequence[str], last: str = " and ") -> str:
    """Items as a sentence lists them: `a, b and c`."""
    return last.join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def suggest(name: str, known: Iterable[str]) -> str:
    """The tail of a message that names the nearest known spelling, or nothing if none is near."""
    from difflib import get_close_matches

    name = name.casefold()
    near = [each for each in known if abs(len(each) - len(name)) <= 2 + len(name) // 3]
    for size in range(1, len(name) // 2 + 1):
        if len(near) > _COMPARED:  # a typo leaves one end of a word as it should be
            start, end = name[:size], name[-size:]
            near = [each for each in near if (folded := each.casefold()).startswith(start) or folded.endswith(end)]
    spellings = {each.casefold(): each for each in sorted(near)}
    for cutoff, phrase in (0.6, "did you mean '{}'?"), (0.3, "the nearest known is '{}'"):
        for nearest in get_close_matches(name, spellings, n=1, cutoff=cutoff):
            return f" ({phrase.format(spellings[nearest])})"
    return ""
