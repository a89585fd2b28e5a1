"""A grammar's rules while its files are read, and the directives that take some back."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable
from functools import partial

from semparse.grammar.categories import name_of
from semparse.grammar.ccg_reader import ARROW, CcgReader
from semparse.grammar.cfg_reader import TERMINAL, CfgReader, word
from semparse.grammar.lexicon.listed import Lexicon
from semparse.grammar.lexicon.paradigms import Listing
from semparse.grammar.rules import Rule, Word
from semparse.logic.spelling import QUOTES
from semparse.source import Cursor, Place, Source

_ARGUMENT = re.compile(rf"{TERMINAL.pattern}|([^\s,#]+)")


class Draft:
    def __init__(self, reader: CcgReader | CfgReader, lexicon: Lexicon) -> None:
        self.reader, self.lexicon = reader, lexicon
        self.rules: list[Rule | Listing] = []  # a listing holds the place of its entries
        self.overridden: set[tuple[Word | str | None, Source]] = set()
        self.named: dict[str, Source] = {}  # where the unary rules of each name are

    def unary_rule(self, cursor: Cursor) -> None:
        assert isinstance(self.reader, CcgReader)
        new = self.reader.unary_rule(cursor)
        if self.named.get(new.name, cursor.source) is not cursor.source:  # it takes the place of another file's
            self.rules = [rule for rule in self.rules if isinstance(rule, Listing) or rule.name != new.name]
        self.named[new.name] = cursor.source
        self.rules.append(new)

    def override(self, cursor: Cursor) -> None:
        """Replace what other files say of a word (in a CCG, or for a CFG's lexical rule) or of a left side."""
        place, rules = cursor.place, self.reader.rules(cursor)
        self.spell_out(rule.word for rule in rules)
        for head in dict.fromkeys(map(_head, rules)):
            if (head, cursor.source) not in self.overridden:
                self.overridden.add((head, cursor.source))
                self.remove(partial(_is_imported, head, cursor.source), place, "no imported rule is there to override")
        self.rules += rules

    def drop(self, cursor: Cursor) -> None:
        """`%drop word, "two words"`, `%drop rule name`, or `%drop` and a rule or entry."""
        place = cursor.place
        if ARROW.search(cursor.text[cursor.at : cursor.end].partition("#")[0]):
            for given in self.reader.rules(cursor):
                self.spell_out([given.word])
                self.remove(lambda rule: rule[:2] == given[:2], place, "there is no such rule to drop")  # noqa: B023
        named = cursor.match(re.compile(r"rule\s+(?=\w)"))
        while not cursor.done:
            place, text = cursor.place, read_argument(cursor, "a word")
            self.spell_out([] if named else [word(text)])
            matches = (lambda rule: rule.name == text) if named else (lambda rule: word(text) in rule.rhs)  # noqa: B023
            self.remove(matches, place, f"there is no {'rule' if named else 'word'} '{text}' to drop")
            cursor.take(",")

    def spell_out(self, words: Iterable[Word | None]) -> None:
        """Turn the listings that have any of these words into rules, so that some can be removed."""
        if listings := self.lexicon.spend(each.text for each in words if each):
            self.rules = self.with_entries(listings)

    def with_entries(self, listings: Container[Listing]) -> list[Rule | Listing]:
        entries = self.lexicon.spelt_out
        return [
            new for old in self.rules for new in (entries([old]) if type(old) is Listing and old in listings else [old])
        ]

    def remove(self, matches: Callable[[Rule], bool], place: Place, complaint: str) -> None:
        kept = [rule for rule in self.rules if isinstance(rule, Listing) or not matches(rule)]
        if len(kept) == len(self.rules):
            raise place.error(complaint)
        self.rules = kept


def read_argument(cursor: Cursor, what: str) -> str:
    if cursor.text.startswith(QUOTES, cursor.at):
        raise cursor.expected(what)
    found = cursor.expect(_ARGUMENT, what)
    return found[found.lastindex or 0]


def _is_imported(head: Word | str | None, into: Source, rule: Rule) -> bool:
    return rule.place.source is not into and _head(rule) == head


def _head(rule: Rule) -> Word | str | None:
    """What an override goes by: the word of an entry, or else the name of the left side."""
    return rule.word or name_of(rule.lhs)
