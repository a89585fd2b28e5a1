"""The limits past which a job is refused. `docs/limits.md` lists them for users."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType

from semparse.errors import LimitError, SemparseError, suggest

MEGABYTE = 1 << 20
LIMITS: dict[str, Limit] = {}
changed: ContextVar[Mapping[str, int]] = ContextVar("changed", default=MappingProxyType({}))
"""What `with_limits` has set. Work that is handed to another thread or process must take it along."""


class Limit:
    def __init__(self, name: str, default: int, what: str) -> None:
        self.name, self.default, self.what = name, default, what
        LIMITS[name] = self

    @property
    def most(self) -> int:
        return changed.get().get(self.name, self.default)

    def check(self, amount: int, fault: str) -> int:
        """The amount, if it is within the limit. `fault` says what is wrong otherwise, with `{:,}` for the amount."""
        if amount > self.most:
            raise self.error(fault.format(amount))
        return amount

    def error(self, fault: str) -> LimitError:
        return LimitError(f"{fault} (the limit is {self.most:,} {self.what}; --limit {self.name}=N raises it)")


class _Nesting(Limit):
    """The interpreter keeps this one. Its default is the command line's."""

    @property
    def most(self) -> int:
        return sys.getrecursionlimit()


WORDS = Limit("words", 1_000, "words in a sentence")
QUESTION = Limit("question", 100, "words and marks in a question about tables")
NESTING = _Nesting("nesting", 5_000, "nested calls")
STEPS = Limit("steps", 1_000_000, "steps in a reduction, or parts in its result")
GROWTH = Limit("growth", 1_000, "times the size of the formula")
FEATURES = Limit("features", 2_000, "parts in a category")
ARGUMENTS = Limit("arguments", 20, "arguments of a function that others are raised over")
CATEGORIES = Limit("categories", 100_000, "categories over one span")
EDGES = Limit("edges", 20_000_000, "edges in the general chart")
CHART = Limit("chart", 4_096, "megabytes for the array chart")
DERIVATIONS = Limit("derivations", 200_000, "derivations in a row with no new meaning")
SCOPINGS = Limit("scopings", 5_000, "placings of quantifiers in a row with no new reading")
READINGS = Limit("readings", 1_000, "readings in a grammar test")
IMPORTS = Limit("imports", 50, "imports inside one another")
ROWS = Limit("rows", 30_000_000, "rows in one step of an evaluation")
SUMS = Limit("sums", 70_000, "sums that a variable ranges over")
GROUNDING = Limit("grounding", 500_000, "instances of the parts of a formula about sets or stated beliefs")
CLAUSES = Limit("clauses", 4_096, "clauses of a normal form, or rows of a truth table")
VIEW = Limit("view", 2_000_000, "rows in a SQLite view")
UNFOLDING = Limit("unfolding", 20_000, "categories unfolded for generating")
EXPORT = Limit("export", 2_000_000, "rules in an export")
SEARCH = Limit("search", 300_000, "units of work to find the next sentence")
PHRASES = Limit("phrases", 12_000, "phrases tried in realising a formula")
TREE = Limit("tree", 250, "levels in a treebank's tree")
LABELS = Limit("labels", 300, "labels for a tagger to learn")
NGRAMS = Limit("ngrams", 20_000_000, "n-grams in a language model")
LETTERS = Limit("letters", 1_000, "letters in a word that is cut into BPE pieces")
ALIGNMENT = Limit("alignment", 100_000, "words in a line whose word error rate is wanted")
TEXT = Limit("text", 200, "megabytes in a file to learn from or to score")
MODEL = Limit("model", 1_024, "megabytes in a model")
DEPTH = Limit("depth", 10_000, "levels of listeners and speakers")
SYMBOLIC = Limit("symbolic", 20_000, "parts in a table of symbolic probabilities")

_LEAST_NESTING = 500  # with less, the interpreter could not even report it


def checked(name: str, value: int) -> int:
    """The value, if it will do for a limit of this name."""
    if name not in LIMITS:
        raise SemparseError(f"no limit '{name}'{suggest(name, LIMITS)}: they are {', '.join(LIMITS)}")
    least, most = (_LEAST_NESTING, 1_000_000) if name == NESTING.name else (1, sys.maxsize >> 10)
    if not isinstance(value, int) or not least <= value <= most:
        raise SemparseError(f"the limit '{name}' must be a whole number from {least:,} to {most:,}")
    return value


@contextmanager
def with_limits(**values: int) -> Iterator[None]:
    """Raises or lowers limits, by name, for the work that this thread does meanwhile."""
    token = changed.set({**changed.get(), **{name: checked(name, value) for name, value in values.items()}})
    nesting = sys.getrecursionlimit()
    try:
        sys.setrecursionlimit(values.get(NESTING.name, nesting))
        yield
    finally:
        sys.setrecursionlimit(nesting)
        changed.reset(token)


@contextmanager
def nesting_limit(what: str) -> Iterator[None]:
    """Reports running out of stack, or of memory, as a limit. Serves as a decorator too."""
    try:
        yield
    except RecursionError:
        raise NESTING.error(f"{what} is nested too deeply, or grows without end") from None
    except MemoryError:
        raise LimitError(f"{what} needs more memory than this process can get") from None
