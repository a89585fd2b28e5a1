"""The words that a world supplies to a grammar: a `WordSource`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from semparse.grammar.lexicon import dictionary
from semparse.grammar.lexicon.sources import name_words
from semparse.logic import App, Bind, Const, Op, Term, Var
from semparse.logic.shapes import leading_lambdas
from semparse.world.index import Mask
from semparse.world.model import Model
from semparse.world.schema import Schema, TableColumn

Sense = tuple[str, Term]


class Words:
    def __init__(self, model: Model) -> None:
        self._model, self._schema = model, model.schema

    def has_word(self, word: str) -> bool:
        return word in self._words or bool(self._schema and self._schema.spellings.has_word(word))

    @property
    def has_attributes(self) -> bool:
        return any(kind == "column" for senses in self._symbols.values() for kind, _ in senses)

    def senses(self, words: tuple[str, ...]) -> Iterator[Sense]:
        yield from self._symbols.get(words, ())
        if self._schema:
            for text in self._schema.spellings.texts(words):
                yield from _values(self._schema, text)

    @cached_property
    def _words(self) -> set[str]:
        return {word for name in self._symbols for word in name}

    @cached_property
    def _symbols(self) -> dict[tuple[str, ...], list[Sense]]:
        found: dict[tuple[str, ...], list[Sense]] = defaultdict(list)
        for spelling, kind, lemma in [*(_headers(self._schema) if self._schema else ()), *self._declared()]:
            if (kind, lemma) not in (senses := found[name_words(spelling)]):
                senses.append((kind, lemma))
        return dict(found)

    def _declared(self) -> Iterator[tuple[str, str, Term]]:
        """A valuation's symbols. A predicate of one plain word is left to the grammar, as it may be a verb."""
        model = self._model
        own = [] if model.schema else [e for e in model.codes if isinstance(e, str) and e not in model.relations]
        for name in dict.fromkeys([*model.names, *own]):
            yield name, "value", Const(name, quoted=name != name.lower())
        tabled = {spelling for spelling, *_ in _headers(model.schema)} if model.schema else set()
        for name in [*model.relations, *model.definitions]:
            if type(name) is str and name not in tabled:
                if self._arity(name) == 1 and (name_words(name) != (name,) or _is_inflected(name)):
                    yield from ((name, kind, Const(name)) for kind in ("table", "flag"))
                elif self._arity(name) == 2 and self._is_attribute(name):
                    yield name, "column", Const(name)

    def _arity(self, name: str) -> int:
        term = self._model.definitions.get(name)
        return leading_lambdas(term) if term else next(iter(self._model.arities(name)), 0)

    def _is_attribute(self, name: str) -> bool:
        """Whether a relation is from things to their values, as `colour(rex, brown)` is and `father(a, b)` is not."""
        model = self._model
        if name in model.definitions:
            return False
        owners, values = model.relations[name].columns
        if not np.isnan(model.numbers[values]).any():
            return True
        noun = "_" in name or dictionary.inflections(name, "noun") is not None
        return noun and not model.schema and bool(self._kinded[owners].all()) and not self._kinded[values].any()

    @cached_property
    def _kinded(self) -> Mask:
        kinded = np.zeros(len(self._model.codes) + 1, bool)
        for relation in self._model.relations.values():
            if relation.arity == 1:
                kinded[relation.columns[0]] = True
        return kinded


def _is_inflected(word: str) -> bool:
    """A grammar would look for `sign` where the world has `signed`."""
    return bool(dictionary.lemmas(word)) and word not in dictionary.lemmas(word)


def _headers(schema: Schema) -> Iterator[tuple[str, str, Term]]:
    from semparse.world.tables.headers import WORDS, singulars

    things = [table for table in schema.tables.values() if table.role != "link"]
    nouns = {noun for table in things for noun in singulars(table.name)}
    yield from ((name, "table", Const(table.name)) for table in things for name in (table.name, table.title))
    columns = [c for table in schema.tables.values() for c in (*table.columns, *table.composites, *table.naming)]
    named = [(name, relation) for column in columns if column.kind != "flag" for name, relation in _names(column)]
    # "Price" is enough for `unit_price`, if nothing else is called so.
    endings = Counter(name.rpartition("_")[2] for name in {*nouns, *[column.name for column in columns]})
    endings.update(WORDS["counting"])  # "the number of goals" is no shirt number
    named += [(last, c.relation) for c in columns if endings[last := c.name.rpartition("_")[2]] == 1 and _is_plain(c)]
    for name, relation in named:
        own = nouns.isdisjoint(singulars(name.lower()))
        yield name, "column" if own else "reference", Const(relation)
        if own:
            yield name, "role", Bind("lambda", Bind("exists", App(Const(relation), (Var(0), Var(1)))))
    yield WORDS["label"][0], "column", Const(WORDS["label"][0])  # whatever a table's label is called
    for column in [column for column in columns if column.kind == "flag"]:
        first, _, rest = column.name.partition("_")
        yield column.name, "column", Const(column.name)
        yield rest if first == WORDS["flag"][0] else column.name, "flag", Const(column.name)
        if first == WORDS["flag"][1]:  # what it has: any one thing will do to stand for that
            having = Op("and", (App(Const(column.name), (Var(1),)), Op("=", (Var(0), Var(1)))))
            yield rest, "column", Bind("lambda", Bind("lambda", having))


def _names(column: TableColumn) -> list[tuple[str, str]]:
    """`publisher_id` gives the key, and `publisher` its row."""
    own = column.relation if str(column.relation) == column.name else column.name
    return [(column.name, own), (column.header, own), (str(column.relation), column.relation)]


def _is_plain(column: TableColumn) -> bool:
    """Whether its last word is its head, as it is in `avg_rating` and is not in "units in stock"."""
    *before, last = column.name.split("_")
    joined = any(dictionary.is_word(word) and not dictionary.lemmas(word) for word in before)
    return column.kind != "flag" and not column.refers and bool(dictionary.lemmas(last)) and not joined


def _values(schema: Schema, text: str) -> Iterator[Sense]:
    """A text is a name. If it is common words that rows share, it also says what kind of thing each is."""
    value, mentions = Const(text, quoted=True), [each for each in schema.lookup(text) if each.text == text]
    if any(each.column.kind != "flag" for each in mentions):
        yield "value", value
    yield from ((f"{each.table.name}.{each.column.name}", value) for each in mentions)
    if not text.istitle() or all(map(dictionary.lemmas, name_words(text))):
        for _, table, column, _ in mentions:
            if column.kind == "text" and not column.refers and column not in table.naming and table.role != "link":
                yield "category", Bind("lambda", App(Const(column.relation), (Var(0), value)))
