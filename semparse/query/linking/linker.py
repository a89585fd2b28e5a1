"""A beam search over a meaning, top down. Each operator has a function that gives its frames in a context.

The readings of a sentence share most of their parts, so each part is linked once for each context.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cache
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple, TypeVar

from semparse.errors import UnknownNameError
from semparse.logic import App, Const, Num, Term
from semparse.query.algebra import Expression, Node
from semparse.query.catalog import Attribute, BaseTable, Join
from semparse.query.frames import Objection, QueryFrame, node_of
from semparse.query.index import SchemaIndex
from semparse.query.planning import PlanningError
from semparse.query.spelling import header_words, nouns, table_words
from semparse.query.weights import Weights
from semparse.world.tables.headers import WORDS

BEAM, MARGIN = 4, 2.8  # frames kept for a phrase, and how far all the choices that lead to one may be behind the best
WORK = 4_000  # parts linked for one sentence
_ROOTS = 8  # frames kept for the first name, which nothing narrows down yet
_WORTH_REDOING = 1.5
_PLACES = 3  # for one mention


class LinkContext(NamedTuple):
    focus: Expression | None = None
    """What the phrase is said of, or stands beside."""
    subject: Expression | None = None
    """What a count or a superlative in it is for. It differs from the focus after a verb that names a table."""
    role: str = "item"
    word: str = ""
    """The preposition or light verb before it."""
    numeric: bool = False
    """Whether its head must be a column of numbers."""

    @property
    def word_class(self) -> str:
        """For features, all verbs are one."""
        return self.word if self.word in WORDS["joins"] or not self.word else "verb"


Operator = Callable[..., Iterable[QueryFrame]]
Registered = TypeVar("Registered", bound=Operator)
OPERATORS: dict[str, Operator] = {}


def operator(name: str) -> Callable[[Registered], Registered]:
    """Registers a function of a linker, a context and the operator's arguments."""

    def register(function: Registered) -> Registered:
        OPERATORS[name] = function
        return function

    return register


def applied(name: str, *args: Term) -> Term:
    return App(Const(name), args)


def text_of(term: Term) -> str:
    assert type(term) is Const
    return term.name


def head_of(term: Term) -> str:
    """The name of its operator."""
    if type(term) is Num:
        return "numeral"
    return text_of(term.function if type(term) is App else term)


def nucleus(phrase: Term) -> Term:
    """A phrase without its modifiers."""
    return nucleus(phrase.args[0]) if type(phrase) is App and head_of(phrase) == "where" else phrase


def is_plural(noun: Term) -> bool:
    match noun:
        case App(Const("name"), (Const(words),)):
            return len(nouns(words.split()[-1])) > 1
        case App(Const("compound"), (_, head)):
            return is_plural(head)
    return False


class Linker:
    """For one sentence. `faults` has the reasons why parts of it had no frame."""

    def __init__(self, index: SchemaIndex, weights: Weights, words: Iterable[str], now: datetime) -> None:
        self.index, self.catalog, self.weights, self.now = index, index.catalog, weights, now
        self.words = {word.lower() for word in words}
        related = (pair for word in self.words for pair in index.headers.related(word).items())
        self.said = {part for part, how in related if how != "initial"}
        self.faults: list[str] = []
        self._frames: dict[tuple[Term, LinkContext], tuple[list[QueryFrame], float]] = {}  # with the regret at the time
        self.regret, self.work = 0.0, 0
        self.mention = cache(self._mention)
        self._places: dict[tuple[BaseTable, Node, str], list[tuple[Node, tuple[str, ...]]]] = {}

    def link(self, term: Term, context: LinkContext) -> Iterator[QueryFrame]:
        """Best first. While the caller works with a frame, `regret` includes how far that is behind the best."""
        before, frames = self.regret, self._linked(term, context)
        for frame in frames:
            if (regret := before + frames[0].score - frame.score) > MARGIN:
                break
            self.regret = regret
            yield frame
            self.regret = before

    def _linked(self, term: Term, context: LinkContext) -> list[QueryFrame]:
        if (name := head_of(term)) not in OPERATORS:
            raise UnknownNameError(f"the grammar of questions uses '{name}', which is no operator of a query")
        is_leaf = name in ("name", "value")
        key = term, LinkContext(context.focus, None, *context[2:]) if is_leaf else context
        known, regret = self._frames.get(key, ([], math.inf))
        if regret <= self.regret + _WORTH_REDOING or self.work > WORK:
            return known
        self.work += 1
        args = term.args if type(term) is App else (term,) if type(term) is Num else ()
        frames = sorted(OPERATORS[name](self, context, *args), key=attrgetter("score"), reverse=True)
        shape = [f"{name}/{len(args)}", *[f"{name}/{at}/{head_of(e)}" for at, e in enumerate(args) if type(e) is App]]
        found: list[QueryFrame] = []
        for frame in frames:
            if (
                len(found) == (BEAM if context.focus or not is_leaf else _ROOTS)
                or frame.score < frames[0].score - MARGIN
            ):
                break
            if all(frame.content != each.content for each in found):
                found.append(self.scored(frame, *shape))
        self._frames[key] = found, 0 if is_leaf else self.regret
        return found

    def scored(self, frame: QueryFrame, *features: str) -> QueryFrame:
        score = frame.score + self.weights.score(features)
        return QueryFrame._make((*frame.content, score, frame.features + features, frame.notes))

    def objected(self, frame: QueryFrame, reason: str | None) -> QueryFrame:
        return self.scored(frame.noting(Objection(reason)), "objection") if reason else frame

    def attempt(self, make: Callable[..., QueryFrame], *args: object) -> Iterator[QueryFrame]:
        """The frame that a function makes, unless the planner refuses."""
        try:
            frame = make(*args)
        except PlanningError as error:
            self.faults.append(str(error))
        else:
            yield frame

    def _mention(self, table: BaseTable) -> str:
        """How much of a table's name the sentence has."""
        words = [word in self.said for word in table_words(table.name) if word not in WORDS["function_words"]]
        return "said" if all(words) or len(self.catalog.tables) == 1 else "partly_said" if any(words) else "unsaid"

    def places(self, table: BaseTable, context: LinkContext) -> list[tuple[Node, tuple[str, ...]]]:
        """The nodes that a mention of a table may be, with the features of the joins that lead there."""
        if context.focus is None:
            return [(self.index.roots[table], (f"root:{self.mention(table)}",))]
        here = node_of(context.focus)
        if (key := (table, here, context.word)) not in self._places:
            found: dict[Node, tuple[str, ...]] = {}
            for start in [here] if here.table is table else here.lineage:
                routes = self.catalog.routes(start.table, table)
                for route in routes:
                    node = start
                    for join in route:
                        node = node.child(join)
                    if node not in found:
                        detour = ["path:detour"] if len(route) > len(routes[0]) else []
                        found[node] = (*detour, *self.path_features(here, node, context.word))
            if here.table is table and here.join and here.join.forward and here.join.source[0].table is table:
                found[here.child(here.join.reverse)] = ("path:reports",)  # a manager's employees
            self._places[key] = sorted(found.items(), key=lambda each: -self.weights.score(each[1]))[:_PLACES]
        return self._places[key]

    def path_features(self, here: Node, there: Node, word: str) -> Iterator[str]:
        if here is there:
            return
        path = here.path(there)
        steps = [(a.join_to(b), b is a.parent) for a, b in pairwise(path)]
        yield f"end:{self.mention(there.table)}"
        yield from (f"via:{self.mention(node.table)}" for node in path[1:-1])
        for join, climbs in steps:
            yield "path:up" if climbs else "path:to_many" if join.to_many else "path:to_one"
            yield from () if climbs else self._join_features(join, word)
        for (first, _), (second, _) in pairwise(steps):
            if first.forward and not second.forward and second.to_many:
                yield "path:fan"
        if there not in here.lineage and len({node.table for node in there.lineage}) < len(there.lineage):
            yield "path:revisit"

    def _join_features(self, join: Join, word: str) -> Iterator[str]:
        """A foreign key with a name of its own, such as `winning_team`, is meant only if that is said."""
        key = join if join.forward else join.reverse
        expected = {*table_words(key.target[0].table.name), *header_words(key.target[0].header)}
        expected |= {*WORDS["key"], *table_words(key.source[0].table.name)}
        expected = {form for word in expected for form in nouns(word)}
        if own := set(header_words(key.source[0].header)) - expected:
            yield "join:named" if own <= self.said else "join:unnamed"
        yield from preference(word, key.source[0])


def preference(word: str, attribute: Attribute) -> Iterator[str]:
    """Whether a preposition or a verb suits a column: "from" an origin, and not a destination."""
    for kind, words in WORDS["joins"].get(word, {}).items():
        if any(each in words for each in header_words(attribute.header)):
            yield f"word:{kind}"
