"""A world as premises, for a question that takes both the world and what has been said.

The world is complete about its own entities, and silent about strangers: the names that only the talk has brought in.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from pragmatics.acts.patterns import as_event, without_event
from semparse import SemparseError, Term, World
from semparse.inference.vocabulary import Word, vocabulary
from semparse.logic import FALSE, App, Bind, Const, Op, Var, connect, rebuild, shift
from semparse.world.inquiry import as_term

MAX_ROWS = 200

_Rows = list[tuple[Term, ...]]


class Facts:
    """`details` are the marks that a world's rows pass over, and `unlisted` those that put an event outside it."""

    def __init__(self, world: World, details: Collection[str], unlisted: Collection[str]) -> None:
        self.world, self.details, self.unlisted = world, details, unlisted
        self.rows = lru_cache(maxsize=None)(self._rows)
        self.timeless = lru_cache(maxsize=4096)(self._timeless)

    def _rows(self, word: Word) -> _Rows | None:
        """None for a word that the world lacks, or has with another number of arguments."""
        name, arity = word
        if not self.world.model.knows(name):
            return None
        relation = _atom(word)
        for _ in range(arity):
            relation = Bind("lambda", relation)
        try:
            value = self.world.evaluate(relation)
        except SemparseError:
            return None
        if not isinstance(value, list):
            return [()] * value if isinstance(value, bool) else None
        return [tuple(map(as_term, row if arity > 1 else [row])) for row in value[: MAX_ROWS + 1]]

    def _timeless(self, term: Term) -> Term:
        """With the world's own verbs as it has them, without events. One that says more implies that too."""
        term = rebuild(term, self._timeless)
        if not (event := as_event(term)) or not (plain := without_event(event.head)):
            return term
        words = list(vocabulary(plain).predicates)[: 1 if type(plain) is App else None]
        marks = {name for each in event.marks for name, _ in vocabulary(each).predicates}
        if any(self.rows(each) is None for each in words) or not marks.isdisjoint(self.unlisted):
            return term
        if not marks.issubset(self.details):
            return connect("and", plain, term)
        return connect("and", *[shift(each, -1) for each in event.asides], plain)

    def is_stranger(self, name: Const) -> bool:
        return self.world.model.denotation(name.name) is None

    def too_long(self, word: Word) -> bool:
        return len(self.rows(word) or ()) > MAX_ROWS

    def premises(self, words: Collection[Word], names: Sequence[Const]) -> Iterator[Term]:
        """For each word that the world has, that it holds of its rows and otherwise only of strangers."""
        strangers = list(filter(self.is_stranger, names))
        for word in words:
            if (rows := self.rows(word)) is None or self.too_long(word):
                continue
            name, arity = word
            places = [Var(at) for at in reversed(range(arity))]
            cases = [connect("and", *[Op("=", pair) for pair in zip(places, row, strict=True)]) for row in rows]
            cases += [Op("=", (place, each)) for place in places for each in strangers]
            closure: Term = Op("implies", (_atom(word), connect("or", *cases) if cases else FALSE))
            for _ in places:
                closure = Bind("all", closure)
            yield connect("and", *[App(Const(name), row) if row else Const(name) for row in rows], closure)
        for each in names:
            if (entity := self.world.model.denotation(each.name)) is not None and entity != each.name:
                yield Op("=", (each, as_term(entity)))


def _atom(word: Word) -> Term:
    name, arity = word
    return App(Const(name), tuple(map(Var, reversed(range(arity))))) if arity else Const(name)
