"""The words that may come next in the sentence box: those that the world can say something of."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from semparse.api import Grammar, World
from semparse.authoring.statements import in_world
from semparse.chart.diagnosis.usage import is_wide, tested_sentences
from semparse.generate.continuation import completions
from semparse.generate.language import Language
from semparse.grammar import Word
from semparse.playground.requests import Json

MOST_WORDS = 40
_WORD = re.compile(r"\w+|\S")


def asks_tables(grammar: Grammar, world: World | None) -> bool:
    """Whether a sentence is taken for a query."""
    return bool(grammar.rules.questions and world and world.has_tables)


def next_words(
    grammar: Grammar, world: World | None, typed: str, samples: Sequence[str], ready: Callable[[], None]
) -> Json:
    """`ready` is called once the grammar is unfolded.

    In a small grammar, a sentence that has left the world may go on with any word.
    """
    if world and asks_tables(grammar, world):
        begun, words = _schema_words(world, typed)
        return {"begun": begun, "words": words[:MOST_WORDS]}
    language = (_in_world(grammar, world) if world else grammar).language()
    completions(language, "")
    ready()
    begun, words = completions(language, typed)
    if not words and is_wide(language.rules):
        begun, words = _attested(language, typed, samples)
    elif not words and world:
        begun, words = completions(grammar.language(), typed)
    return {"begun": begun, "words": words[:MOST_WORDS]}


_in_world = lru_cache(maxsize=1)(in_world)


def _attested(language: Language, typed: str, samples: Sequence[str]) -> tuple[str, list[str]]:
    """The words that follow this beginning in the samples and tests. Pruning loses some, such as "Can you"."""
    tested, usable = _usage(language)
    *before, begun = typed.casefold().split(" ")
    before = list(filter(None, before))
    sentences = [*map(_WORD.findall, samples), *tested]
    alike = (each for each in sentences if [word.casefold() for word in each[: len(before)]] == before)
    words = dict.fromkeys(word for each in alike for word in each[len(before) : len(before) + 1] if word in usable)
    offered = [word for word in words if word.casefold().startswith(begun) and word.casefold() != begun]
    return typed.rpartition(" ")[2], language.usage.ranked(before, offered)


@lru_cache(maxsize=1)
def _usage(language: Language) -> tuple[list[list[str]], set[str]]:
    """The sentences of its tests, and the words that have an entry which the world can use."""
    rules = [rule for rule in language.rules.rules if rule.weight != 0]
    usable = {item.text for rule in rules for item in rule.rhs if type(item) is Word}
    return tested_sentences(language.grammar, language.vocabulary), usable


def _schema_words(world: World, typed: str) -> tuple[str, list[str]]:
    """The names of tables and columns; and once a word is begun, the sampled values too."""
    begun, tables = typed.rpartition(" ")[2], world.index.catalog.tables
    columns = [column for table in tables for column in table.attributes]
    names = [name.replace("_", " ") for name in (*[it.name for it in tables], *[it.header for it in columns])]
    values = [value for it in columns if begun and it.domain == "text" for value in it.sample if isinstance(value, str)]
    start = begun.casefold()
    return begun, [it for it in dict.fromkeys(names + values) if it.casefold().startswith(start) and it != begun]
