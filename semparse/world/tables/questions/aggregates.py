"""Links comparisons, aggregates and superlatives: which column is the measure, and over which rows it is taken."""

from __future__ import annotations

from collections.abc import Callable

from semparse.errors import SemparseError
from semparse.logic import TRUE, App, Bind, Const, Num, Op, Term, connect, subterms
from semparse.logic.operators import names
from semparse.world.schema import Table
from semparse.world.tables.constants import CONVERSE
from semparse.world.tables.questions import amounts
from semparse.world.tables.questions.columns import ColumnLinker
from semparse.world.tables.questions.joins import JoinGraph, LinkingError, Sort
from semparse.world.tables.questions.named import atom, binder, is_set, new_variable, opened, spelt
from semparse.world.tables.questions.sort_inference import SortInference
from semparse.world.tables.world import TableModel

_EXTREMES = {"argmax": ("argmin", "maximum"), "argmin": ("argmax", "minimum")}
_MEASURING = names("measuring")
_BOUNDS = {"atleast": ">=", "atmost": "<=", "exactly": "="}


class AggregateLinker:
    def __init__(
        self, joins: JoinGraph, inference: SortInference, linker: ColumnLinker, link: Callable[[Term], Term]
    ) -> None:
        """`link` links any part of the term."""
        self._joins, self._inference, self._linker, self._link = joins, inference, linker, link

    def compared(self, order: str, left: Term, right: Term) -> Term:
        left, sign = self.measure(left)
        match right:
            case App(Const("degree"), (_, number)) if self._linker.is_comparable(left, number):
                right, other = number, sign
            case _:
                right, other = self.measure(right)
        if sign != other:
            raise LinkingError(f"{spelt(left)} and {spelt(right)} are on different scales")
        return Op(order if sign > 0 else CONVERSE[order], (left, right))

    def measure(self, term: Term) -> tuple[Term, int]:
        """A number, and -1 if less of it is meant."""
        match term:
            case App(Const("degree"), (Const(adjective), thing)) if not self._joins.model.knows("degree"):
                return self._linker.degree(adjective, self._link(thing))
        sorts = self._inference.sorts(term) if type(term) is not Num and type(term) is not Const else ()
        if sorts and all(isinstance(sort, Table) for sort in sorts):
            raise LinkingError(f"{self._joins.describe(sorts)} are not numbers: name the column to compare")
        return self._link(term), 1

    def builtin(self, name: str, args: tuple[Term, ...]) -> Term:
        match name, args:
            case "count", (App(Bind(_, body), (member,)) as members,) if self.counted(members):
                return self._total(member, self._link(body))
            case _, (number, members, scope) if name in _BOUNDS and self.counted(members):
                return self.bounded(_BOUNDS[name], number, members, scope)
            case _, (App(Bind(_, body), (member,)), App(Bind(_, measure), (other,)), *rest) if name in _MEASURING:
                if name not in _EXTREMES and (pooled := self._pooled(name, member, body, measure)):
                    return pooled
                shared = self._shared(measure, _EXTREMES[name][1] if name in _EXTREMES else "")
                members = binder("lambda", member, self.restricted(member) if body == TRUE else self._link(body))
                measure, sign = (shared, 1) if shared else self.measure(measure)
                if sign < 0 and name not in _EXTREMES:
                    raise LinkingError(f"no column gives {spelt(args[1])} as a number")
                name = name if sign > 0 else _EXTREMES[name][0]
                return atom(name, members, binder("lambda", other, measure), *map(self._link, rest))
        return atom(name, *map(self._link, args))

    def _pooled(self, name: str, member: Term, body: Term, measure: Term) -> Term | None:
        """The average salary of some departments is that of all their employees together."""
        match measure:
            case App(Bind("iota", App(Const(column), (owner, value)))) if column in self._joins.by_relation:
                if body != TRUE and not self._linker.has(column, owner):
                    self._linker.refuse_borrowed(column, owner)
                    if found := amounts.holders(self._joins, self._linker.column(column, member, value), value):
                        row, link, amount = found
                        rows = binder("exists", member, connect("and", self._link(body), link))
                        return amounts.over(name, row, rows, amount)
        return None

    def _shared(self, measure: Term, extreme: str) -> Term | None:
        """The publisher with the highest price has its books' highest, and the one with the most pages their sum."""
        match measure:
            case App(Bind("iota", App(Const(name), (owner, value)))) if edges := self._joins.by_relation.get(name):
                if all(_is_wordy(edge.target) for edge in edges):
                    raise LinkingError(f"cannot ground '{name}': it has no numbers or dates")
                if extreme and not self._linker.has(name, owner):
                    link, each = self._linker.column(name, owner, value), new_variable("n")
                    if amounts.are_counts(frozenset(edge.target for edge in edges)):
                        return self._total(value, link)
                    return atom(extreme, binder("lambda", value, link), binder("lambda", each, each))
                self._linker.require_column(name, owner)
        return None

    def _total(self, amount: Term, body: Term) -> Term:
        """How many pages: the one number that is meant, or the sum over the rows that are."""
        said = body.args[-1] if type(body) is Op and body.name == "presup" else body
        if found := amounts.holders(self._joins, said, amount):
            row, rows, measure = found
            return amounts.over("sum", row, self.restricted(row) if rows == TRUE else rows, measure)
        match said:
            case App(Const(), (_, value)) if value == amount:
                return as_function(self._joins.model, binder("iota", amount, body))
        which = self._joins.describe(self._inference.sorts(amount))
        raise LinkingError(f"cannot tell which {which} to add up: ask for their total")

    def restricted(self, member: Term) -> Term:
        """The set that is meant where none is given: the rows that have the measure."""
        tables = [sort for sort in self._inference.sorts(member) if isinstance(sort, Table)]
        if len(tables) > 1:
            raise SemparseError(f"the question is ambiguous: say whether {self._joins.describe(tables)} are meant")
        return connect("and", *[atom(table.name, member) for table in tables])

    def counted(self, members: Term) -> bool:
        """Whether a set's members are themselves counts: a book has one number of pages, and not one page."""
        return type(members) is App and is_set(members) and amounts.are_counts(self._inference.sorts(members.args[0]))

    def bounded(self, order: str, number: Term, members: Term, scope: Term) -> Term:
        amount = new_variable("n")
        both = amounts.conjoined(self._joins, opened(self._link(members), amount), opened(self._link(scope), amount))
        if amounts.holders(self._joins, both, amount):
            return Op(order, (self._total(amount, both), number))
        return binder("exists", amount, connect("and", both, Op(order, (amount, number))))


def as_function(model: TableModel, description: Term) -> Term:
    """`price(x)` for the one thing that is the price of `x`."""
    match description:
        case App(Bind(_, Op("=", (left, value))), (variable,)) if left == variable:
            return description if variable in subterms(value) else value
        case App(Bind(_, App(Const(name), (owner, value))), (variable,)) if model.arities(name) == [2]:
            return atom(name, owner) if value == variable and variable not in subterms(owner) else description
    return description


def _is_wordy(sort: Sort) -> bool:
    """A column that only failed to be numbers is left for the evaluator, which says why."""
    return isinstance(sort, Table) or (sort.kind == "text" and not sort.doubt)
