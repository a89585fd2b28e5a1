"""Finds the columns that have a value.

The sampled values are indexed by their letters. A large table is searched only for a text that is asked for by name.
"""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from semparse.errors import suggest
from semparse.grammar.lexicon.sources import name_words
from semparse.query.algebra import Cell, Constant, Node, Select, call
from semparse.query.catalog import Attribute
from semparse.query.databases import Database
from semparse.query.planning import runnable
from semparse.query.spelling import lemmas, nouns, relation
from semparse.world.tables.headers import WORDS

_KEPT = 1 << 12
_LONGEST = 200  # letters, of a text that can be named


class ValueMatch(NamedTuple):
    """`texts` are the spellings that the attribute has, and `how` says how they differ from what was typed."""

    attribute: Attribute
    texts: tuple[str, ...]
    how: str


def _is_form(word: str, own: str) -> bool:
    is_short = len(own) > 2 and word.startswith(own) and word in (*WORDS["months"], *WORDS["weekdays"])
    return is_short or relation(word, own) == "derived"


def _letters(text: str) -> str:
    return text.lower() if text.isalnum() else "".join(name_words(text))


class ValueIndex:
    def __init__(self, database: Database) -> None:
        self._database, self._tables = database, database.catalog.tables
        self._found: dict[str, dict[Attribute, list[str]]] = defaultdict(dict)
        self._searched: set[tuple[str, Attribute]] = set()
        for table in self._tables:
            for attribute in table.attributes:
                self._add(attribute, attribute.sample)
        self.folded, self.lookalikes = cache(self._folded), cache(self._lookalikes)
        self.matches = lru_cache(_KEPT)(self._matches)

    def _add(self, attribute: Attribute, values: Iterable[Any]) -> None:
        for text in values:
            is_name = isinstance(text, str) and len(text) <= _LONGEST and attribute.domain == "text"
            if is_name and text not in (texts := self._found[_letters(text)].setdefault(attribute, [])):
                texts.append(text)

    def _matches(self, text: str) -> list[ValueMatch]:
        if not (letters := _letters(text)):
            return []
        found = []
        for attribute, texts in self._found.get(letters, {}).items():
            alike = tuple(each for each in texts if each.strip().lower() == text.lower())
            how = "exact" if text in texts else "case" if alike else "marks"
            found.append(ValueMatch(attribute, alike or tuple(texts), how))
        if text.endswith(("'s", "’s")):
            return found
        others = [(each, "plural") for each in nouns(letters)] + [(each, "inflected") for each in lemmas(letters)]
        others += [(letters + "s", "plural")] if len(letters) > 2 else []
        others += [(code, "code") for each in nouns(letters) for code in WORDS["codes"].get(each, ())]
        for other, how in others:
            for attribute, texts in self._found.get(other, {}).items() if len(other) > 2 or how == "code" else ():
                is_name = attribute.unique and how == "inflected"  # "number" is no form of the song Numb
                if not is_name and all(each.attribute is not attribute for each in found):
                    found.append(ValueMatch(attribute, tuple(texts), how))
        return found

    def near(self, text: str) -> list[ValueMatch]:
        """Where a column's text is another form of a word, or has it as a part: Italy for "Italian", Sat for Saturday.

        Several texts may have it only if they are labels that begin with it, as a make begins the names of cars.
        """
        found: dict[Attribute, dict[str, str]] = defaultdict(dict)
        words = name_words(text)
        for attribute, value, own in self._worded if words and len(text) > 2 else ():
            if len(own) > len(words) and words in (own[: len(words)], own[-len(words) :]):
                found[attribute][value] = "start" if words == own[: len(words)] else "part"
            elif len(own) == len(words) == 1 and own[0][:3] == words[0][:3] and _is_form(words[0], own[0]):
                found[attribute][value] = "derived"
        matches = []
        for attribute, texts in found.items():
            ways = set(texts.values())
            if len(texts) == 1 or (ways == {"start"} and attribute is attribute.table.label):
                matches.append(ValueMatch(attribute, tuple(texts), "derived" if "derived" in ways else "part"))
        return matches

    @cached_property
    def _worded(self) -> list[tuple[Attribute, str, tuple[str, ...]]]:
        """Of the tables that were sampled whole, since elsewhere a second such text might be missed."""
        found = [(a, text) for some in self._found.values() for a in some if not a.table.large for text in some[a]]
        return [(attribute, text, name_words(text)) for attribute, text in found]

    def search(self, text: str, attributes: Sequence[Attribute]) -> None:
        """Looks for a text beyond the samples, in any case, with one scan of each attribute."""
        for attribute in attributes:
            if attribute.table.large and attribute.domain == "text" and (text, attribute) not in self._searched:
                self._searched.add((text, attribute))
                cell = Cell(Node(attribute.table), attribute)
                same = call("=", call("lower", call("as_text", cell)), call("lower", Constant(text)))
                rows = self._database.run(runnable(Select((cell.node,), (cell,), (same,), (cell,))))
                self._add(attribute, [value for (value,) in rows])
                self.matches.cache_clear()

    def _folded(self, attribute: Attribute) -> Attribute | None:
        """The same in lower case, if it has texts that differ only in case."""
        texts = [each for each in attribute.sample if isinstance(each, str)]
        if len({each.lower() for each in texts}) == len(texts):
            return None
        return replace(attribute, definition=call("lower", Cell(Node(attribute.table), attribute)), unique=False)

    def _lookalikes(self, attribute: Attribute) -> tuple[str, str] | None:
        """Two of its texts that differ only in their marks, or in the width of their letters."""
        seen: dict[str, str] = {}
        for text in (each for each in attribute.sample if isinstance(each, str) and attribute.domain == "text"):
            first = seen.setdefault(_letters(unicodedata.normalize("NFKC", text)), text)
            if first.lower() != text.lower():
                return first, text
        return None

    def suggestion(self, text: str) -> str:
        attributes = [each for table in self._tables for each in table.attributes]
        return suggest(text, {value for each in attributes for value in each.sample if isinstance(value, str)})
