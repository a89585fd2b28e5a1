"""The words that may come next in the sentence box: those that the world can say something of."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from semparse.api import Grammar, World
from semparse.authoring.statements import in_world
from semparse.chart.diagnosis.usage import is_wide
from semparse.generate.continuation import completions
from semparse.playground.requests import Json

MOST_WORDS = 40


def asks_tables(grammar: Grammar, world: World | None) -> bool:
    """Whether a sentence is taken for a query."""
    return bool(grammar.rules.questions and world and world.has_tables)


def next_words(grammar: Grammar, world: World | None, typed: str, ready: Callable[[], None]) -> Json:
    """`ready` is called once the grammar is unfolded. A sentence that has left the world may go on with any word."""
    if world and asks_tables(grammar, world):
        begun, words = _schema_words(world, typed)
        return {"begun": begun, "words": words[:MOST_WORDS]}
    language = (_in_world(grammar, world) if world else grammar).language()
    completions(language, "")
    ready()
    begun, words = completions(language, typed)
    if world and not words and not is_wide(language.rules):  # a wide grammar's would be a list of all nouns
        begun, words = completions(grammar.language(), typed)
    return {"begun": begun, "words": words[:MOST_WORDS]}


_in_world = lru_cache(maxsize=1)(in_world)


def _schema_words(world: World, typed: str) -> tuple[str, list[str]]:
    """The names of tables and columns; and once a word is begun, the sampled values too."""
    begun, tables = typed.rpartition(" ")[2], world.index.catalog.tables
    columns = [column for table in tables for column in table.attributes]
    names = [name.replace("_", " ") for name in (*[it.name for it in tables], *[it.header for it in columns])]
    values = [value for it in columns if begun and it.domain == "text" for value in it.sample if isinstance(value, str)]
    start = begun.casefold()
    return begun, [it for it in dict.fromkeys(names + values) if it.casefold().startswith(start) and it != begun]
