"""A grammar's rules while its files are read, and the directives that take some back."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable
from functools import partial

from semparse.grammar.categories import name_of
from semparse.grammar.lexicon.listed import Lexicon
from semparse.grammar.lexicon.paradigms import Listing
from semparse.grammar.rules import Rule, Word, is_helper
from semparse.source import Place, Source


class DraftRules:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.rules: list[Rule | Listing] = []  # a listing holds the place of its entries
        self.overridden: set[tuple[Word | str | None, Source]] = set()
        self.named: dict[str, Source] = {}  # where the unary rules of each name are

    def add_unary_rule(self, new: Rule) -> None:
        if self.named.get(new.name, new.place.source) is not new.place.source:  # it takes the place of another file's
            self.rules = [rule for rule in self.rules if isinstance(rule, Listing) or rule.name != new.name]
        self.named[new.name] = new.place.source
        self.rules.append(new)

    def override(self, rules: list[Rule], place: Place) -> None:
        """Replace what other files say of a word (in a CCG, or for a CFG's lexical rule) or of a left side."""
        self._spell_out(rule.word for rule in rules)
        for head in dict.fromkeys(_head(rule) for rule in rules if not is_helper(rule.lhs)):
            if (head, place.source) not in self.overridden:
                self.overridden.add((head, place.source))
                self._remove(partial(_is_imported, head, place.source), place, "no imported rule is there to override")
        self.rules += rules

    def drop_rule(self, given: Rule, place: Place) -> None:
        self._spell_out([given.word])
        self._remove(lambda rule: rule[:2] == given[:2], place, "there is no such rule to drop")

    def drop_named(self, name: str, place: Place) -> None:
        self._remove(lambda rule: rule.name == name, place, f"there is no rule '{name}' to drop")

    def drop_word(self, word: Word, place: Place) -> None:
        self._spell_out([word])
        self._remove(lambda rule: word in rule.rhs, place, f"there is no word '{word.text}' to drop")

    def _spell_out(self, words: Iterable[Word | None]) -> None:
        """Turn the listings that have any of these words into rules, so that some can be removed."""
        if listings := self.lexicon.spend(each.text for each in words if each):
            self.rules = self.with_entries(listings)

    def with_entries(self, listings: Container[Listing]) -> list[Rule | Listing]:
        entries = self.lexicon.spelt_out
        return [
            new for old in self.rules for new in (entries([old]) if type(old) is Listing and old in listings else [old])
        ]

    def _remove(self, matches: Callable[[Rule], bool], place: Place, complaint: str) -> None:
        kept = [rule for rule in self.rules if isinstance(rule, Listing) or not matches(rule)]
        if len(kept) == len(self.rules):
            raise place.error(complaint)
        self.rules = kept


def _is_imported(head: Word | str | None, into: Source, rule: Rule) -> bool:
    return rule.place.source is not into and _head(rule) == head and not is_helper(rule.lhs)


def _head(rule: Rule) -> Word | str | None:
    """What an override goes by: the word of an entry, or else the name of the left side."""
    return rule.word or name_of(rule.lhs)
