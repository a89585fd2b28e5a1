"""A grammar's parts as data. CFG rules, CCG entries and CCG unary rules are all one kind of rule."""

from __future__ import annotations

import re
from typing import NamedTuple

from semparse.errors import SemparseError
from semparse.grammar.categories import name_of, show_together
from semparse.grammar.features import Value
from semparse.grammar.labels import HELPER
from semparse.logic import Term
from semparse.source import Place

QUOTES = ("''", '""', "“”", "‘’")


class Word(NamedTuple):
    """A terminal. Single spaces part the words of a multiword one."""

    text: str


def word(text: str) -> Word:
    return Word(" ".join(text.split()))


class Rule(NamedTuple):
    """In `meaning`, `$1`, `$2`… stand for the meanings of the right side's items."""

    lhs: Value
    rhs: tuple[Value | Word, ...]
    place: Place
    weight: float | None = None
    meaning: Term | None = None
    name: str = ""
    template: Place | None = None  # the line of the `%family` that made it; `place` is then its word's
    guess: str = ""  # what its word was taken for, if that is a guess
    sem_variables: tuple[str, ...] = ()  # in NLTK's notation, how each `$n` is written: `?np`, or '' if it is not

    @property
    def word(self) -> Word | None:
        """The word of a lexical entry, and None for any other rule."""
        return self.rhs[0] if len(self.rhs) == 1 and type(self.rhs[0]) is Word else None

    def __str__(self) -> str:
        return " ".join(show_together([_as_written(self.lhs), "->", *map(_as_written, self.rhs)]))


def is_helper(item: Value | Word) -> bool:
    return not isinstance(item, Word) and (name_of(item) or "").startswith(HELPER)


def _as_written(item: Value | Word) -> Value:
    """The helper category of a repeat is shown as `Adj+`, and that for the rest of overlapping rules as `NP…`."""
    if isinstance(item, Word):
        return quoted(item.text)
    if not is_helper(item):
        return item
    text = re.sub(r"\.[0-9]+$", "", name_of(item) or "").removeprefix(HELPER).replace("∕", "/")
    return text if text.endswith("…") else text + "+"


def quoted(word: str) -> str:
    """A terminal in the first kind of quotation mark that it does not hold, if any."""
    pair = next((pair for pair in QUOTES if pair[1] not in word), QUOTES[0])
    return pair[0] + word + pair[1]


def quotable(word: str) -> bool:
    return "\n" not in word and any(pair[1] not in word for pair in QUOTES)


def written_word(word: str) -> str:
    """As a grammar file has it."""
    if not quotable(word):
        raise SemparseError(f"a grammar file cannot hold {word}, which has every kind of quotation mark")
    return quoted(word)


def unquoted(text: str) -> str:
    return text[1:-1] if text[0] + text[1:][-1:] in QUOTES else text


class Match(NamedTuple):
    """A stretch of a sentence, the entries that it has, and its spellings as a word of longer rules."""

    start: int
    end: int
    rules: tuple[Rule, ...]
    spellings: tuple[str, ...] = ()
