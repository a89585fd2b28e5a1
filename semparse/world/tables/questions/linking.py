"""Links a sentence's meaning to a schema: `have(x,y)` becomes the column that links their tables.

Invariant: a predicate that the world has keeps its meaning, and any other is either replaced by the one thing that it
can mean there or reported. A column that is asked of things that lack it is reported too, and is not just false.
"""

from __future__ import annotations

from collections.abc import Iterator

from semparse.errors import UnknownNameError
from semparse.logic import (
    BUILTINS,
    TRUE,
    App,
    Bind,
    Const,
    Free,
    Num,
    Op,
    Term,
    conjuncts,
    connect,
    rebuild,
    sorts,
    substitute,
    subterms,
)
from semparse.world.tables.constants import CONVERSE
from semparse.world.tables.headers import WORDS
from semparse.world.tables.questions import amounts, scales
from semparse.world.tables.questions.aggregates import AggregateLinker, as_function
from semparse.world.tables.questions.columns import ColumnLinker
from semparse.world.tables.questions.joins import JoinGraph, LinkingError, is_people
from semparse.world.tables.questions.named import atom, binder, is_set, with_names, without_names
from semparse.world.tables.questions.sort_inference import SortInference
from semparse.world.tables.world import TableModel

_DENIED = {"atleast": "<", "atmost": ">"}


class SchemaLinker:
    def __init__(self, model: TableModel) -> None:
        self._model, self._joins = model, JoinGraph(model)

    def __call__(self, term: Term, cumulative: bool) -> Term:
        """`cumulative` lets "the books of the publishers" be those of any of them."""
        people, person = [*filter(is_people, self._joins.tables)], WORDS["people"][0]
        if len(people) == 1 and not self._model.knows(person):
            term = substitute(term, {Const(person): Const(people[0].name)})
        named = with_names(term)
        linked = _Linking(self._joins, named, cumulative).link(named)
        if any(map(amounts.is_measured, subterms(linked))):
            linked = amounts.without_units(SortInference(self._joins, linked), linked)
        return without_names(self._in_any_case(linked))

    def _in_any_case(self, term: Term) -> Term:
        """A column that has both London and LONDON is asked for either."""
        match term:
            case App(Const(name), (owner, Const(text) as value)) if value.quoted and name in self._joins.by_relation:
                columns, store = [edge.column for edge in self._joins.by_relation[name]], self._model.store
                alike = codes if len(codes := store.spelt_like(text)) > 1 else []
                texts = [str(store.decode(code)) for code in alike if any(code in each.codes for each in columns)]
                if texts:
                    return connect("or", *[atom(name, owner, Const(each, quoted=True)) for each in texts])
        return rebuild(term, self._in_any_case)


class _Linking:
    def __init__(self, joins: JoinGraph, term: Term, cumulative: bool) -> None:
        self._model, self._joins, self._cumulative, self._term = joins.model, joins, cumulative, term
        self._inference = SortInference(joins, term)
        self._linker = ColumnLinker(joins, self._inference)
        self._aggregates = AggregateLinker(joins, self._inference, self._linker, self.link)

    def link(self, term: Term) -> Term:
        linker, aggregates = self._linker, self._aggregates
        match term:
            case App(Bind("exists", App(Bind("exists", body, sort=sorts.EVENT), (e,))), (x,)) if _is_idle(x, body):
                return self._event(e, body, passive=True) or rebuild(term, self.link)
            case App(Bind("exists", body, sort=sorts.EVENT), (event,)):
                return self._event(event, body) or rebuild(term, self.link)
            case App(Bind("exists")):
                return amounts.not_zero(self._joins, rebuild(term, self.link))
            case App(Bind("iota")):
                return as_function(self._model, rebuild(term, self.link))
            case App(Const(), (Num(), *_)) if scales.period(term) or amounts.is_measured(term):
                return term
            case App(Const("degree"), (Const(name), _)) if not self._model.knows("degree"):
                measure, sign = aggregates.measure(term)
                if sign < 0:
                    raise LinkingError(f"cannot ground '{name}': no column gives it as a number")
                return measure
            case App(Const(name), args) if name in BUILTINS and any(map(is_set, args)):
                return aggregates.builtin(name, args)
            case App(Const(name), args):
                return self._atom(name, tuple(map(self.link, args)))
            case Op("not", (App(Const(name), (number, members, scope)),)) if name in _DENIED:
                if aggregates.counted(members):
                    return aggregates.bounded(_DENIED[name], number, members, scope)
            case Op("=", (left, right)):
                return linker.same(self.link(left), self.link(right))
            case Op(order, (left, right)) if order in CONVERSE:
                return aggregates.compared(order, left, right)
            case Op("and", operands):
                linker.require_single_values(linked := list(map(self.link, operands)))
                return amounts.conjoined(self._joins, *linked)
            case App(Bind("all", Op("implies", (App(Const(name), (_, _)) as link, scope))), (member,)):
                if not self._model.knows(name):  # "has only engineers" is about employees, and not all else that it has
                    members = amounts.without_repeats(connect("and", aggregates.restricted(member), self.link(link)))
                    return binder("all", member, connect("implies", members, self.link(scope)))
            case Op("presup", (condition, App(Bind("all", Op("implies", (members, scope))), (member,)))):
                if self._cumulative and self._is_link(scope, member):
                    some = binder("exists", member, connect("and", members, scope))
                    return Op("presup", (self.link(condition), self.link(some)), term.origin)
        return rebuild(term, self.link)

    def _is_link(self, term: Term, member: Term) -> bool:
        """Whether a formula relates a variable to another, directly or by the last phrase said of an event."""
        match term:
            case App(Bind("exists", Op("and", (App(_, (*_, topic)), *_, App(_, (_, other)))), sort=sorts.EVENT)):
                return _is_pair_with(member, topic, other)
            case Op("and", (first, *_)):
                return self._is_link(first, member)
            case App(Const(), (first, second)):
                return _is_pair_with(member, first, second)
        return False

    def _atom(self, name: str, args: tuple[Term, ...]) -> Term:
        model, linker = self._model, self._linker
        is_column = name in self._joins.by_relation
        if len(args) == 2 and (is_column or (name == WORDS["label"][0] and not model.knows(name))):
            return linker.column(name, *args)
        if len(args) == 1 and is_column and all(name != table.name for table in self._joins.tables):
            linker.require_column(name, args[0])
        if len(args) in model.arities(name) or name in BUILTINS or name in model.definitions:
            return atom(name, *args)
        if len(args) == 2 and (name in WORDS["joins"] or name in WORDS["times"]["order"]):
            return linker.join(name, *args)
        if len(args) == 2 and (found := linker.verb(name, *args)):
            return found
        if len(args) == 1 and name in WORDS["distinct"]:
            return TRUE
        if not model.knows(name) and name not in model.faults:
            # In "the average colour", the word at fault is not the one that the grammar marks as its own.
            name = next(self._unknown(), name.removesuffix("_")) if name.endswith("_") else name
            hint = model.nearest(name, model.symbols)
            raise UnknownNameError(f"'{model.name}' has no table, column or value '{name}'{hint}")
        return atom(name, *args)

    def _unknown(self) -> Iterator[str]:
        for part in subterms(self._term):
            match part:
                case App(Const(name), (_,)) if not (self._model.knows(name) or name in BUILTINS or name.endswith("_")):
                    yield name

    def _event(self, event: Term, body: Term, passive: bool = False) -> Term | None:
        """Tables have no events. What a phrase says of one is said of the verb's object, or else of its subject."""
        match conjuncts(body):
            case [App(Const(verb), (first, *args)), *phrases] if first == event and args and phrases:
                pass
            case _:
                return None
        if self._model.knows("event"):
            return None
        if verb == "holds":
            head = phrases[0].function if type(phrases[0]) is App else phrases[0]
            raise LinkingError(f"cannot ground '{head}': '{self._model.name}' does not say where or when things are so")
        things = list(map(self.link, args))
        found = [self._atom(verb, tuple(things))] if len(things) > 1 and not passive else []
        for phrase in phrases:
            match phrase:
                case App(Const(word), (first, other)) if first == event:
                    found.append(self._linker.circumstance(verb, word, things[-1], self.link(other)))
                case _:
                    return None
        return connect("and", *found)


def _is_idle(agent: Term, event: Term) -> bool:
    """Whether a variable is the unexpressed agent of a passive, as in "was published in 1990"."""
    match event:
        case Op("and", (App(_, (_, doer, _)), *_)):
            return doer == agent and sum(part == agent for part in subterms(event)) == 1
    return False


def _is_pair_with(member: Term, first: Term, second: Term) -> bool:
    return type(first) is type(second) is Free and first != second and member in (first, second)
