"""What the names, numbers and dates in a formula stand for in a world of tables."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from semparse.errors import SemparseError
from semparse.logic import App, Bind, Const, Free, Num, Op, Term, Var, connect, shift
from semparse.world.model import Relation
from semparse.world.names import Entity, RowEntity, Tagged, as_number, read_date
from semparse.world.schema import Table
from semparse.world.tables.symbols import ArgumentPlace
from semparse.world.tables.unification import SortVar
from semparse.world.tables.world import TableModel

CONVERSE = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "="}


class Constants:
    def __init__(self, model: TableModel) -> None:
        self._model = model
        self._values: dict[SortVar, Entity] = {}
        self.relations: dict[str, Relation] = {}
        """The set of rows that each name of several stands for."""
        self.rows: list[int] = []
        """All that were named."""

    def add(self, term: Const | Free | Num, sort: SortVar) -> Callable[[], Term]:
        model = self._model
        if isinstance(term, Num):
            self._values[sort] = as_number(term.value)
        elif (date := read_date(term.name)) and term.name not in model.names:
            self._values[sort] = date
        elif model.knows(term.name) and model.denotation(term.name) is None:
            return lambda: term  # a predicate, which the evaluator reports
        else:
            self._values[sort] = model.entity(term.name)
        sort.is_date = read_date(str(self._values[sort])) is not None
        return lambda: self._resolved(term, sort)

    def settle(self) -> None:
        """Once the sorts are unified: fits each value to the columns that it meets."""
        for sort, value in self._values.items():
            places = list(sort.all_places())
            textual = [place for place in places if not place.column or place.column.kind == "text"]
            if type(value) is not str and textual and not self._occurs(value, places):
                if self._occurs(str(value), places):  # a zip code, or the title 1984
                    self._values[sort], sort.is_date = str(value), False
                elif any(place.column and place.column.doubt for place in places):
                    sort.require_numbers()
            for place in places if isinstance(value, str) else ():
                # A name given where a table has keys, as in `wrote(Ann, b)` over `author_id` and `book_id`
                table = place.names if place.column and place.column.refers else None
                if table and self._named(value, table) and not self._occurs(value, [place]):
                    sort.wanted.add(table)

    def _occurs(self, value: Entity, places: Sequence[ArgumentPlace]) -> bool:
        code = self._model.codes.get(value)
        return code is not None and any(code in place.codes for place in places)

    def is_row(self, sort: SortVar, tables: set[Table], rival: ArgumentPlace) -> bool:
        """Whether an argument is the name of a row of these tables, and not a value that another place has."""
        values = [self._values[member] for member in sort.members if member in self._values]
        named = [value for value in values if any(self._named(value, table) for table in tables)]
        return any(not self._occurs(value, [rival]) for value in named)

    def _named(self, value: Entity, table: Table) -> list[int]:
        code = self._model.codes.get(value)
        return [row for column in table.naming if code for row in table.rows[column.rows_with(code)].tolist()]

    def _resolved(self, term: Term, sort: SortVar) -> Term:
        value, tables = self._values[sort], sort.tables()
        found = {row for table in tables for row in self._named(value, table)}
        if not found and not isinstance(value, str):
            found = {row for table in tables for row in self._named(str(value), table)}
        code = self._model.codes.get(value)
        for column in [place.column for place in sort.all_places() if place.column and code and tables and not found]:
            if column.referents is not None:  # by whatever the reference itself calls it
                found |= set(column.referents[column.codes == code].tolist()) - {code}
        rows = sorted(found)
        self.rows += rows
        if not rows:
            known = isinstance(term, Const | Free) and term.name in self._model.names
            return term if known else Const(value) if isinstance(value, str) else Num(value)
        if len(rows) > 1 and not sort.places:
            self.relations[name := _Namesakes(str(value), tuple(rows))] = Relation([np.array(rows)])
            return Const(name)
        if len(rows) > 1:  # an argument: its relation is given the first row in place of each
            sort.merged = tuple(rows)
        row = self._model.store.decode(rows[0])
        assert isinstance(row, RowEntity)
        return Const(row)


class _Namesakes(Tagged):
    """The set of the rows that have one name."""


def any_named(term: Term) -> Term:
    """An equation, or a superlative, with a name of several rows is true if it is of any of them."""
    match term:
        case Op("=", (Const(_Namesakes()) as name, other)) | Op("=", (other, Const(_Namesakes()) as name)):
            return App(name, (other,))
        case App(function, (*others, Const(_Namesakes()) as name)):
            said = App(function, (*[shift(other, 1) for other in others], Var(0)))
            return Bind("exists", Op("and", (App(name, (Var(0),)), said)))
    return term


def is_year(term: Term) -> bool:
    return type(term) is Num and type(term.value) is int and 1000 <= term.value < 9999


def against_period(order: str, date: Term, start: Term, end: Term) -> Term:
    """That a date is before, after or within a period, which stops short of its `end`."""
    bounds = {"<": [("<", start)], "<=": [("<", end)], ">": [(">=", end)], ">=": [(">=", start)]}
    return connect("and", *[Op(name, (date, day)) for name, day in bounds.get(order, [(">=", start), ("<", end)])])


def compare(operator: str, left: Term, right: Term, first: SortVar, second: SortVar) -> Term:
    """A comparison. Against a date, a year stands for all its days."""
    if not first.dated() and not second.dated():
        same_size = operator == "=" and first.computed() and first.has_long_digits()
        return _same_size(left, right) if same_size else Op(operator, (left, right))
    if is_year(left) and not is_year(right):
        return compare(CONVERSE[operator], right, left, second, first)
    if type(right) is Num and is_year(right):
        start, end = (Const(read_date(f"{year}-01-01") or "") for year in (right.value, right.value + 1))
        return against_period(operator, left, start, end)
    for term, sort in (left, first), (right, second):
        if type(term) is Num or (not sort.dated() and (sort.computed() or any(sort.all_places()))):
            raise SemparseError("a date can be compared only with a year or another date, such as '2020-12-31'")
    stored = any(first.all_places()) or any(sort.is_date for sort in first.members)
    return _same_size(left, right) if operator == "=" and first.computed() and stored else Op(operator, (left, right))


def _same_size(left: Term, right: Term) -> Term:
    """A computed number has the size of a date, or of a text of digits, but not its code."""
    return Op("and", (Op("<=", (left, right)), Op(">=", (left, right))))
