"""Finds the tables and attributes that some words may name, with features that say how well they do.

Each content word must meet a word of the header, in any order. What the header has besides counts against it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from semparse.grammar.lexicon import dictionary
from semparse.query.algebra import Call, Cell, Node, typed
from semparse.query.catalog import Attribute, BaseTable, Catalog
from semparse.query.columns import is_years
from semparse.query.spelling import header_words, nouns, relation, table_words
from semparse.world.tables.headers import WORDS

_KEPT = 1 << 12
_RANKS = ["same", "inflected", "shortened", "synonym", "abbreviated", "derived", "implied", "misspelt", "initial"]
_FUNCTION_WORDS = frozenset(WORDS["function_words"])
_DATE_WORDS = frozenset([*WORDS["dates"], *WORDS["date_parts"]])
_UNITS = frozenset(word for unit in (*WORDS["units"], *WORDS["currencies"], WORDS["magnitudes"]) for word in unit)


class HeaderMatch(NamedTuple):
    target: Attribute | BaseTable
    features: tuple[str, ...]
    unmet: tuple[str, ...]
    """The header's own words that were not said."""

    @property
    def table(self) -> BaseTable:
        return self.target if isinstance(self.target, BaseTable) else self.target.table


class _Name(NamedTuple):
    target: Attribute | BaseTable
    words: tuple[str, ...]
    features: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()  # the words that must be said


def _names(catalog: Catalog) -> Iterator[_Name]:
    yield from (_Name(target, header_words(name)) for name, target in catalog.synonyms)
    for table in catalog.tables:
        yield _Name(table, table_words(table.name))
        yield from (_Name(each, header_words(each.header)) for each in table.attributes)
        if table.label and not any(word in header_words(table.label.header) for word in WORDS["label"][:1]):
            is_likely = not {*header_words(table.label.header)}.isdisjoint([*WORDS["label"], *table_words(table.name)])
            if is_likely or not any(key.source[0].unique and key.forward for key in catalog.joins[table]):
                yield _Name(table.label, (WORDS["label"][0],), ("name:label" if is_likely else "name:first_text",))
        if table.label and table.label.definition:
            yield _Name(table.label, tuple(WORDS["whole_name"]))
        for key in table.key[:1]:  # `PassengerId` says what the rows are
            if len(words := header_words(key.header)) > 1 and key not in catalog.references:
                yield _Name(table, words[:-1], ("name:by_key",))
        numbers = [
            each for each in table.columns if each.domain == "number" and each not in (*table.key, *catalog.references)
        ]
        if len(measures := [each for each in numbers if not is_years(each)]) == 1 and not table.label:
            own = table_words(table.name)
            yield _Name(measures[0], own, ("name:by_table",), own)  # the `score` of `grades`
        for date in (each for each in table.columns if each.domain == "date"):
            for word, operator in WORDS["date_parts"].items():
                value = Call(operator, (typed(Cell(Node(table), date)),))
                part = Attribute(table, word, "number" if operator in ("decade", "year", "hour") else "text", value)
                said = [each for each in header_words(date.header) if each not in _DATE_WORDS]
                creation = () if {*said}.isdisjoint(WORDS["creation"]) else ("name:creation",)
                yield _Name(part, (*said, *word.split()), ("name:date_part", *creation), header_words(word))
        for year in filter(is_years, table.columns):
            word = WORDS["decade"]
            part = Attribute(table, word, "number", Call("tens", (typed(Cell(Node(table), year)),)))
            yield _Name(part, (word,), ("name:date_part",))


def _is_bound(word: str, name: _Name) -> bool:
    """Whether `min` is no unit, since there is a `max` beside it."""
    least, most = WORDS["bounds"]
    columns = name.target.table.columns if word == least and isinstance(name.target, Attribute) else []
    return any(most in header_words(each.header) for each in columns)


class HeaderIndex:
    def __init__(self, catalog: Catalog) -> None:
        self._names = [name for name in _names(catalog) if name.words]
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._by_letters: dict[str, list[int]] = defaultdict(list)
        for number, name in enumerate(self._names):
            for word in dict.fromkeys(name.words):
                self._by_word[word].append(number)
            for letters in nouns("".join(name.words)):
                self._by_letters[letters].append(number)
        self.related = lru_cache(_KEPT)(self._related)
        self.matches = lru_cache(_KEPT)(self._matches)

    def _related(self, word: str) -> dict[str, str]:
        """The headers' words that a word is related to, and how."""
        if word in _FUNCTION_WORDS:
            return {word: "same"} if word in self._by_word else {}
        return {part: how for part in self._by_word if (how := relation(word, part))}

    def _matches(self, words: tuple[str, ...]) -> list[HeaderMatch]:
        content = [word for word in words if word not in _FUNCTION_WORDS]
        found = []
        for number in dict.fromkeys(n for part in self.related((content or words)[0]) for n in self._by_word[part]):
            if match := self._aligned(words, self._names[number]):
                found.append(match)
        whole = [(n, "joined") for letters in nouns("".join(words)) for n in self._by_letters.get(letters, ())]
        for initials in {"".join(word[0] for word in some) for some in (words, content) if len(some) > 2}:
            if not dictionary.is_word(initials):  # "the population of Peru" does not spell `pop`
                whole += [(number, "acronym") for number in self._by_letters.get(initials, ())]
        for number, how in whole:
            name = self._names[number]
            if not any(each.target is name.target and not each.unmet for each in found):
                found.append(HeaderMatch(name.target, (f"name:{how}", *name.features), ()))
        return found

    def _aligned(self, words: Sequence[str], name: _Name) -> HeaderMatch | None:
        left, ways = list(name.words), []
        for at, word in enumerate(words):
            related = self.related(word)
            is_edge = at in (0, len(words) - 1)
            if is_edge and word in _FUNCTION_WORDS and word != name.words[-1 if at else 0]:
                return None
            if parts := [part for part in left if part in related]:
                left.remove(part := min(parts, key=lambda each: _RANKS.index(related[each])))
                ways.append((part, related[part]))
            elif word not in WORDS["linking_words"] or is_edge:
                return None
        telling = any(how != "initial" and (part not in _FUNCTION_WORDS or not left) for part, how in ways)
        if not telling or any(each in left and each not in _FUNCTION_WORDS for each in name.needs):
            return None
        features = [*name.features, *[f"word:{how}" for _, how in ways if how != "same"]]
        places = [name.words.index(part) for part, _ in ways]
        if places != sorted(places):  # `train_number` is hardly the number of trains
            features.append("name:tally_last" if name.words[-1] in WORDS["tallies"] else "name:reordered")
            is_code = isinstance(name.target, Attribute) and (name.target.unique or name.target.domain == "text")
            if is_code and features[-1] == "name:tally_last" and len(nouns(words[-1])) > 1:
                return None
        unmet, is_table = [], isinstance(name.target, BaseTable)
        for part in left:
            if part in _FUNCTION_WORDS or (part in _UNITS and part != name.words[0] and not _is_bound(part, name)):
                features.append("unsaid:minor")
            elif not isinstance(name.target, BaseTable) and self._is_of(part, name.target.table):
                features.append("unsaid:table")
            elif part in WORDS["light_words"]:
                features += ["unsaid:light", f"unsaid:{part}"]
            else:
                unmet.append(part)
                features.append(f"unsaid:{'table_' if is_table else ''}{'last' if part == name.words[-1] else 'other'}")
        lone = words[0] if len(words) == 1 else ""
        if (unmet and lone in WORDS["counting"]) or (name.words[-1] in unmet and lone in WORDS["figures"]):
            return None
        if lone in WORDS["counting"] and len(name.words) > 1:
            features.append("name:lone_tally")
        if unmet and any(how not in ("same", "inflected") for _, how in ways):
            features.append("name:strained_twice")
        return HeaderMatch(name.target, tuple(features), tuple(unmet))

    def _is_of(self, part: str, table: BaseTable) -> bool:
        """Whether a header's word only repeats its table's name, as in `emp_name`."""
        words = table_words(table.name)
        return any(relation(word, part) for word in words) or part == "".join(word[0] for word in words)
