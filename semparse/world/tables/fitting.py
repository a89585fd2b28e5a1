"""Fits a sentence's meaning to a world of tables: `have(x,y)` becomes the column that links their tables.

Invariant: a predicate that the world has keeps its meaning, and any other is either replaced by the one thing that it
can mean there or reported. A column that is asked of things that lack it is reported too, and is not just false.
"""

from __future__ import annotations

from collections.abc import Iterator

from semparse.errors import SemparseError, UnknownNameError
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
    connect,
    rebuild,
    substitute,
    subterms,
)
from semparse.logic.partiality import MEASURING
from semparse.world.schema import Table
from semparse.world.tables import amounts, scales
from semparse.world.tables.conjunctions import conjuncts_of, merged, without_repeats
from semparse.world.tables.headers import WORDS
from semparse.world.tables.joins import Joins, Misfit, Sort, is_people
from semparse.world.tables.linking import Linker, atom
from semparse.world.tables.sorting import Sorter, binder, fresh, is_set, opened, with_names, without_names
from semparse.world.tables.world import TableModel

_ORDERS = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_EXTREMES = {"argmax": ("argmin", "maximum"), "argmin": ("argmax", "minimum")}
_BOUNDS = {"atleast": ">=", "atmost": "<=", "exactly": "="}
_DENIED = {"atleast": "<", "atmost": ">"}


class Fitter:
    def __init__(self, model: TableModel) -> None:
        self._model, self._joins = model, Joins(model)

    def __call__(self, term: Term, cumulative: bool) -> Term:
        """`cumulative` lets "the books of the publishers" be those of any of them."""
        people, person = [*filter(is_people, self._joins.tables)], WORDS["people"][0]
        if len(people) == 1 and not self._model.knows(person):
            term = substitute(term, {Const(person): Const(people[0].name)})
        named = with_names(term)
        fitted = _Fitting(self._model, self._joins, named, cumulative).fit(named)
        if any(map(amounts.is_measured, subterms(fitted))):
            fitted = amounts.without_units(Sorter(self._model, self._joins, fitted), fitted)
        return without_names(self._in_any_case(fitted))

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


class _Fitting:
    def __init__(self, model: TableModel, joins: Joins, term: Term, cumulative: bool) -> None:
        self._model, self._joins, self._cumulative, self._term = model, joins, cumulative, term
        self._sorter = Sorter(model, joins, term)
        self._linker = Linker(model, joins, self._sorter)

    def fit(self, term: Term) -> Term:
        linker = self._linker
        match term:
            case App(Bind("exists", App(Bind("exists", body, "e"), (event,))), (agent,)) if _is_idle(agent, body):
                return self._event(event, body, passive=True) or rebuild(term, self.fit)
            case App(Bind("exists", body, "e"), (event,)):
                return self._event(event, body) or rebuild(term, self.fit)
            case App(Bind("exists")):
                return amounts.not_zero(self._joins, rebuild(term, self.fit))
            case App(Bind("iota")):
                return self._as_function(rebuild(term, self.fit))
            case App(Const(), (Num(), *_)) if scales.period(term):
                return term
            case App(Const("degree"), (Const(name), _)) if not self._model.knows("degree"):
                measure, sign = self._measure(term)
                if sign < 0:
                    raise Misfit(f"cannot ground '{name}': no column gives it as a number")
                return measure
            case App(Const(name), args) if name in BUILTINS and any(map(is_set, args)):
                return self._builtin(name, args)
            case App() if amounts.is_measured(term):
                return term
            case App(Const(name), args):
                return self._atom(name, tuple(map(self.fit, args)))
            case Op("not", (App(Const(name), (number, members, scope)),)) if name in _DENIED and self._counted(members):
                return self._bounded(_DENIED[name], number, members, scope)
            case Op("=", (left, right)):
                return linker.same(self.fit(left), self.fit(right))
            case Op(order, (left, right)) if order in _ORDERS:
                return self._compared(order, left, right)
            case Op("and", conjuncts):
                linker.insist_on_one(fitted := list(map(self.fit, conjuncts)))
                return without_repeats(connect("and", *merged(self._joins, conjuncts_of(connect("and", *fitted)))))
            case App(Bind("all", Op("implies", (App(Const(name), (_, _)) as link, scope))), (member,)):
                if not self._model.knows(name):  # "has only engineers" is about employees, and not all else that it has
                    members = without_repeats(connect("and", self._restricted(member), self.fit(link)))
                    return binder("all", member, connect("implies", members, self.fit(scope)))
            case Op("presup", (condition, App(Bind("all", Op("implies", (members, scope))), (member,)))):
                if self._cumulative and self._is_link(scope, member):
                    some = binder("exists", member, connect("and", members, scope))
                    return Op("presup", (self.fit(condition), self.fit(some)), term.origin)
        return rebuild(term, self.fit)

    def _as_function(self, description: Term) -> Term:
        match description:
            case App(Bind(_, Op("=", (left, value))), (variable,)) if left == variable and variable not in subterms(
                value
            ):
                return value
            case App(Bind(_, App(Const(name), (owner, value))), (variable,)) if self._model.arities(name) == [2]:
                return atom(name, owner) if value == variable and variable not in subterms(owner) else description
        return description

    def _compared(self, order: str, left: Term, right: Term) -> Term:
        left, sign = self._measure(left)
        match right:
            case App(Const("degree"), (_, Num() as number)) if self._linker.is_comparable(left, number):
                right, other = number, sign
            case App(Const("degree"), (_, number)) if amounts.is_measured(number):
                right, other = number, sign
            case _:
                right, other = self._measure(right)
        if sign != other:
            raise Misfit(f"{without_names(left)} and {without_names(right)} are on different scales")
        return Op(order if sign > 0 else _ORDERS[order], (left, right))

    def _is_link(self, term: Term, member: Term) -> bool:
        match term:
            case App(Bind("exists", Op("and", (*_, last)), "e")):
                return any(self._is_link(App(Const(""), args), member) for args in _pairs(term, last))
            case Op("and", (first, *_)):
                return self._is_link(first, member)
            case App(Const(), (Free() as first, Free() as second)):
                return member in (first, second) and first != second
        return False

    def _atom(self, name: str, args: tuple[Term, ...]) -> Term:
        model, linker = self._model, self._linker
        if len(args) == 2 and (
            name in self._joins.by_relation or (name == WORDS["label"][0] and not model.knows(name))
        ):
            return linker.column(name, *args)
        if len(args) == 1 and name in self._joins.by_relation and name not in self._tables:
            linker.insist(name, args[0])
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
            raise UnknownNameError(
                f"'{model.name}' has no table, column or value '{name}'{self._sorter.nearest(name, model.symbols)}"
            )
        return atom(name, *args)

    def _unknown(self) -> Iterator[str]:
        for part in subterms(self._term):
            match part:
                case App(Const(name), (_,)) if not (self._model.knows(name) or name in BUILTINS or name.endswith("_")):
                    yield name

    @property
    def _tables(self) -> list[str]:
        return [table.name for table in self._joins.tables]

    def _measure(self, term: Term) -> tuple[Term, int]:
        """A number, and -1 if less of it is meant."""
        match term:
            case App(Const("degree"), (Const(adjective), thing)) if not self._model.knows("degree"):
                return self._linker.degree(adjective, self.fit(thing))
        sorts = self._sorter.sorts(term) if type(term) is not Num and type(term) is not Const else ()
        if sorts and all(isinstance(sort, Table) for sort in sorts):
            raise Misfit(f"{self._joins.describe(sorts)} are not numbers: name the column to compare")
        return self.fit(term), 1

    def _builtin(self, name: str, args: tuple[Term, ...]) -> Term:
        match name, args:
            case "count", (App(Bind(_, body), (member,)) as members,) if self._counted(members):
                return self._total(member, self.fit(body))
            case _, (number, members, scope) if name in _BOUNDS and self._counted(members):
                return self._bounded(_BOUNDS[name], number, members, scope)
            case _, (App(Bind(_, body), (member,)), App(Bind(_, measure), (other,)), *rest) if name in MEASURING:
                if name not in _EXTREMES and (pooled := self._pooled(name, member, body, measure)):
                    return pooled
                shared = self._shared(measure, _EXTREMES[name][1] if name in _EXTREMES else "")
                members = binder("lambda", member, self._restricted(member) if body == TRUE else self.fit(body))
                measure, sign = (shared, 1) if shared else self._measure(measure)
                if sign < 0 and name not in _EXTREMES:
                    raise Misfit(f"no column gives {without_names(args[1])} as a number")
                name = name if sign > 0 else _EXTREMES[name][0]
                return atom(name, members, binder("lambda", other, measure), *map(self.fit, rest))
        return atom(name, *map(self.fit, args))

    def _pooled(self, name: str, member: Term, body: Term, measure: Term) -> Term | None:
        """The average salary of some departments is that of all their employees together."""
        match measure:
            case App(Bind("iota", App(Const(column), (owner, value)))) if column in self._joins.by_relation:
                if body != TRUE and not self._linker.has(column, owner):
                    self._linker.refuse_borrowed(column, owner)
                    if found := amounts.holders(self._joins, self._linker.column(column, member, value), value):
                        row, link, amount = found
                        rows = binder("exists", member, connect("and", self.fit(body), link))
                        return amounts.over(name, row, rows, amount)
        return None

    def _shared(self, measure: Term, extreme: str) -> Term | None:
        """The publisher with the highest price has its books' highest, and the one with the most pages their sum."""
        match measure:
            case App(Bind("iota", App(Const(name), (owner, value)))) if edges := self._joins.by_relation.get(name):
                if all(_is_wordy(edge.target) for edge in edges):
                    raise Misfit(f"cannot ground '{name}': it has no numbers or dates")
                if extreme and not self._linker.has(name, owner):
                    link, each = self._linker.column(name, owner, value), fresh("n")
                    if amounts.are_counts(frozenset(edge.target for edge in edges)):
                        return self._total(value, link)
                    return atom(extreme, binder("lambda", value, link), binder("lambda", each, each))
                self._linker.insist(name, owner)
        return None

    def _total(self, amount: Term, body: Term) -> Term:
        """How many pages: the one number that is meant, or the sum over the rows that are."""
        said = body.args[-1] if type(body) is Op and body.name == "presup" else body
        if found := amounts.holders(self._joins, said, amount):
            row, rows, measure = found
            return amounts.over("sum", row, self._restricted(row) if rows == TRUE else rows, measure)
        match said:
            case App(Const(), (_, value)) if value == amount:
                return self._as_function(binder("iota", amount, body))
        raise Misfit(
            f"cannot tell which {self._joins.describe(self._sorter.sorts(amount))} to add up: ask for their total"
        )

    def _restricted(self, member: Term) -> Term:
        """The set that is meant where none is given: the rows that have the measure."""
        tables = [sort for sort in self._sorter.sorts(member) if isinstance(sort, Table)]
        if len(tables) > 1:
            raise SemparseError(f"the question is ambiguous: say whether {self._joins.describe(tables)} are meant")
        return connect("and", *[atom(table.name, member) for table in tables])

    def _counted(self, members: Term) -> bool:
        """Whether a set's members are themselves counts: a book has one number of pages, and not one page."""
        return type(members) is App and is_set(members) and amounts.are_counts(self._sorter.sorts(members.args[0]))

    def _bounded(self, order: str, number: Term, members: Term, scope: Term) -> Term:
        amount = fresh("n")
        both = connect("and", opened(self.fit(members), amount), opened(self.fit(scope), amount))
        both = without_repeats(connect("and", *merged(self._joins, conjuncts_of(both))))
        if amounts.holders(self._joins, both, amount):
            return Op(order, (self._total(amount, both), number))
        return binder("exists", amount, connect("and", both, Op(order, (amount, number))))

    def _event(self, event: Term, body: Term, passive: bool = False) -> Term | None:
        """Tables have no events. What a phrase says of one is said of the verb's object, or else of its subject."""
        match conjuncts_of(body):
            case [App(Const(verb), (first, *args)), *phrases] if first == event and args and phrases:
                pass
            case _:
                return None
        if self._model.knows("event"):
            return None
        if verb == "holds":
            head = phrases[0].function if type(phrases[0]) is App else phrases[0]
            raise Misfit(f"cannot ground '{head}': '{self._model.name}' does not say where or when things are so")
        things = list(map(self.fit, args))
        found = [self._atom(verb, tuple(things))] if len(things) > 1 and not passive else []
        for phrase in phrases:
            match phrase:
                case App(Const(word), (first, other)) if first == event:
                    found.append(self._linker.circumstance(verb, word, things[-1], self.fit(other)))
                case _:
                    return None
        return connect("and", *found)


def _is_wordy(sort: Sort) -> bool:
    """A column that only failed to be numbers is left for the evaluator, which says why."""
    return isinstance(sort, Table) or (sort.kind == "text" and not sort.doubt)


def _is_idle(agent: Term, event: Term) -> bool:
    """Whether it is the doer of a passive, of which nothing is said."""
    match event:
        case Op("and", (App(_, (_, doer, _)), *_)):
            return doer == agent and sum(part == agent for part in subterms(event)) == 1
    return False


def _pairs(event: Term, phrase: Term) -> list[tuple[Term, ...]]:
    """The things that an event's last phrase relates."""
    match event, phrase:
        case App(Bind(_, Op(_, (App(_, (*_, topic)), *_)))), App(_, (_, other)):
            return [(topic, other)]
    return []
