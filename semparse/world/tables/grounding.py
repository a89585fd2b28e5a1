"""Rewrites a formula so that it speaks of one world's rows, values and dates, and the evaluator needs no tables.

A walk gives each argument a sort variable and unifies them. It returns a builder, which is run once all
is known. Then each use of a name gets the relation of its arity; a value becomes a row where it meets rows; a name
becomes the rows so named; and an empty cell matches a variable that is asked nothing else.

Invariant: the result prints as the formula did, except where a date is compared with a year or a computed date.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from semparse.errors import SemparseError
from semparse.logic import App, Bind, Const, E, Free, Function, Num, Op, T, Term, Var, apply, shift
from semparse.logic.operators import ARITHMETIC, COMPARISONS, CONNECTIVES, OPERATORS, Operator
from semparse.logic.shapes import is_formula, is_lambda
from semparse.logic.sorts import DEGREE
from semparse.world.model import Relation
from semparse.world.names import Tagged
from semparse.world.schema import Table
from semparse.world.signature import builtin_in, head, is_entity_in, missing_arguments
from semparse.world.tables.constants import Constants, any_named, compare, is_year
from semparse.world.tables.ranges import Ranges
from semparse.world.tables.symbols import ArgumentUse, shadowed
from semparse.world.tables.unification import SortVar
from semparse.world.tables.world import TableModel

Builder = Callable[[], Term]


@dataclass(eq=False)
class _Variable:
    sort: SortVar = field(default_factory=SortVar)
    uses: int = 0


class _Context(NamedTuple):
    scope: tuple[_Variable, ...] = ()
    some: frozenset[_Variable] = frozenset()
    """Variables whose binders could move in to here, as `exists`."""
    every: frozenset[_Variable] = frozenset()

    def negated(self) -> _Context:
        return _Context(self.scope, self.every, self.some)

    def closed(self) -> _Context:
        return _Context(self.scope)


class Grounding:
    """`term` and `model` are for the evaluator. `outputs` has a sort variable for each part of an answer."""

    def __init__(self, model: TableModel, term: Term) -> None:
        self._model, self._constants = model, Constants(model)
        self._relations: dict[str, Relation] = self._constants.relations
        self._open: dict[str, SortVar] = {}
        self._arguments: list[SortVar] = []
        self._choices: list[Callable[[], None]] = []
        self._measured: list[SortVar] = []
        result = SortVar()
        entity, (_, args) = is_entity_in(model, term), head(term)
        named = all(type(arg) is not Free or model.denotation(arg.name) for arg in args)
        if entity and args and named and not builtin_in(model, term):  # as `author(Dune)` is, standing alone
            term = Bind("iota", App(term, (Var(0),)))
        lambdas = [SortVar() for _ in range(0 if entity else missing_arguments(model, term))]
        build = self._walk(_opened(term, len(lambdas)), _Context(), lambdas, result if entity else None)
        for choose in self._choices:
            choose()
        for sort in self._measured:
            sort.require_numbers()
        self._constants.settle()
        tables = frozenset[Table]().union(*[sort.tables() for sort in self._arguments])
        self._ranges = Ranges(model, tables, self._relations)
        self.term = build()
        for name, sort in () if entity else self._open.items():
            self.term = self._ranges.guarded("lambda", self.term, Free(Tagged(name)), sort.tables())
        self.model = model.extended(self._relations, self._ranges.domain)
        self.outputs = [result] if entity else [*lambdas, *self._open.values()]
        self.named = self._constants.rows

    def _walk(
        self, term: Term, context: _Context, pending: Sequence[SortVar] = (), result: SortVar | None = None
    ) -> Builder:
        """`pending` are arguments that the term will be applied to; `result` is given where an entity is needed."""
        match term:
            case Bind():
                return self._binder(term, context, pending, result)
            case Op(name, (left, right)) if name in COMPARISONS or name in ARITHMETIC:
                for side, other in ((left, right), (right, left)) if name in COMPARISONS else ():
                    optional = type(side) is Var and (variable := context.scope[~side.index]) in context.some
                    if optional and (name != "=" or type(other) in (Const, Num)):
                        variable.uses -= 1  # this is false of an empty cell, and another disjunct may be true
                return self._operation(name, left, right, context.closed(), result)
            case Op(name, args):
                inner = [self._operand(term, at, context, pending, result) for at in range(len(args))]
                return lambda: Op(name, tuple([build() for build in inner]), term.origin)
            case App() if found := builtin_in(self._model, term):
                return self._builtin(term, found, context.closed(), pending, result)
            case Var(index) if result:
                context.scope[~index].uses += 1
                result.merge(context.scope[~index].sort)
            case Free(name) if result and not pending and self._model.denotation(name) is None:
                result.merge(self._open.setdefault(name, result))
                return lambda: Free(Tagged(name))  # as a column may be called `x`
            case Const() | Free() | Num() if result and not pending:
                return self._constants.add(term, result)
            case App() | Const() | Free():
                return self._atom(term, context, pending, result)
        return lambda: term

    def _operand(
        self, term: Op, at: int, context: _Context, pending: Sequence[SortVar], result: SortVar | None
    ) -> Builder:
        if term.name == "presup" and at == 0:
            return self._walk(term.args[at], context.closed())
        if term.name == "iff":
            context = context.closed()
        elif at < OPERATORS[term.name].downward:
            context = context.negated()
        return self._walk(term.args[at], context, pending, result)

    def _binder(
        self, term: Bind, context: _Context, pending: Sequence[SortVar], result: SortVar | None, confined: bool = False
    ) -> Builder:
        variable = _Variable()
        scope = (*context.scope, variable)
        if term.kind == "exists":
            inner = self._walk(term.body, _Context(scope, some=context.some | {variable}))
        elif term.kind == "all":
            inner = self._walk(term.body, _Context(scope, every=context.every | {variable}))
        elif term.kind == "iota":
            variable.sort.merge(result or variable.sort)
            inner = self._walk(term.body, _Context(scope))
        else:
            variable.sort.merge(pending[0] if pending else variable.sort)
            inner = self._walk(term.body, _Context(scope), pending[1:], result)

        def build() -> Term:
            body = inner()
            if not confined:
                body = self._ranges.guarded(term.kind, body, Var(0), variable.sort.tables())
            return term.over(body)

        return build

    def _operation(self, name: str, left: Term, right: Term, context: _Context, result: SortVar | None) -> Builder:
        sorts = SortVar(), SortVar()
        if name == "=" and (is_formula(left) or is_formula(right)):
            return self._walk(Op("iff", (left, right)), context)
        first, second = self._walk(left, context, (), sorts[0]), self._walk(right, context, (), sorts[1])
        if name == "=":
            sorts[0].merge(sorts[1])
        else:
            self._measured += sorts
        if name in ARITHMETIC:
            if result:
                result.origin = name, *sorts
            return lambda: Op(name, (first(), second()))
        return lambda: any_named(compare(name, first(), second(), *sorts))

    def _builtin(
        self, term: App, found: Operator, context: _Context, pending: Sequence[SortVar], result: SortVar | None
    ) -> Builder:
        """By its type: the sets and the measure share their member."""
        name, member, measure = found.name, SortVar(), SortVar()
        inner: list[Builder] = []
        for arg, wanted in zip_longest(term.args, found.operands[: len(term.args)]):
            if isinstance(wanted, Function):
                value = measure if wanted.result == DEGREE else None
                if is_lambda(arg := _opened(arg, 1)):  # only the first set need confine the member
                    confined = any(isinstance(each, Function) for each in found.operands[: len(inner)])
                    inner.append(self._binder(arg, context, [member], value, confined))
                else:
                    inner.append(self._walk(arg, context, [member], value))
            else:
                inner.append(self._walk(arg, context, (), None if wanted == T else (sort := SortVar())))
                if wanted == E:
                    sort.merge(member)
        if found.family == "measuring":
            self._measured.append(measure)
        for sort in pending[:1]:
            sort.merge(member)
        if result:
            result.origin = "=" if name in ("average", "maximum", "minimum") else name, measure, measure

        def build() -> Term:
            if name == "sum" and measure.dated():
                raise SemparseError("dates cannot be added to one another")
            return any_named(App(term.function, tuple([each() for each in inner])))

        return build

    def _fill(self, sorts: Sequence[SortVar], name: str) -> None:
        for facts in self._model.symbols.get(name, {}).get(len(sorts), []):
            for sort, place in zip(sorts, facts, strict=True):
                sort.places.append(place)

    def _atom(self, term: Term, context: _Context, pending: Sequence[SortVar], result: SortVar | None) -> Builder:
        function, (name, args) = term.function if type(term) is App else term, head(term)
        given = [SortVar() for _ in args]
        inner = [self._walk(arg, context.closed(), (), sort) for arg, sort in zip(args, given, strict=True)]
        sorts, symbol = [*given, *pending, *filter(None, [result])], self._model.symbols.get(name, {}) if name else {}
        if len(args) in symbol and len(sorts) not in symbol and not pending:
            sorts = [*given]  # a formula after all, as a side of `=` may be
        self._arguments += sorts
        if len(sorts) not in symbol:
            self._model.refuse(name, len(args))

        def choose() -> None:
            """Between a table of two columns and the columns called as it is, by what the first argument is."""
            nonlocal name
            subjects = {facts[0].holds for facts in self._model.symbols[shadowed(name)][2] if facts[0].holds}
            rows = subjects & sorts[0].tables() or self._constants.is_row(sorts[0], subjects, symbol[2][0][0])
            name = shadowed(name) if result or rows else name
            self._fill(sorts, name)

        if len(sorts) == 2 and shadowed(name) in self._model.symbols and type(name) is str:
            self._choices.append(choose)
        else:
            self._fill(sorts, name)
        idle = {at: v for at, a in enumerate(args) if type(a) is Var and (v := context.scope[~a.index]) in context.some}

        def build() -> Term:
            applied, built = function, [each() for each in inner]
            if len(sorts) in symbol:
                whole = not any(place.holds for facts in self._model.symbols[name][len(sorts)] for place in facts)
                blank = self._model.store.blank if whole else 0  # a column alone is true only of filled cells
                blanks = [blank if at in idle and idle[at].uses == 1 else 0 for at in range(len(sorts))]
                uses = [ArgumentUse(s.tables(), b, s.merged) for s, b in zip(sorts, blanks, strict=True)]
                relation = self._model.variants.variant(name, tuple(uses))
                applied = Const(Tagged(name, relation))
                self._relations[applied.name] = relation
            for at, (sort, arg) in enumerate(zip(given, built, strict=True)):
                if (sort.dated() and (sort.origin or is_year(arg))) or (sort.origin and sort.has_long_digits()):
                    if len(sorts) > len(args):
                        what = "a year or a computed date or code"
                        raise SemparseError(f"{what} cannot be given to '{name}' as a function")
                    return _dated(applied, built, at, sort)
            return App(applied, tuple(built)) if built else applied

        return build


def _opened(term: Term, lacking: int) -> Term:
    """A connective over bare predicates as a lambda, whose variable can be given a range."""
    if type(term) is not Op or not lacking or term.name not in CONNECTIVES:
        return term
    return Bind("lambda", _opened(apply(shift(term, 1), Var(0)), lacking - 1))


def _dated(function: Term, args: list[Term], at: int, sort: SortVar) -> Term:
    """An atom whose argument is a year or a computed date is true of any date that equals it."""
    args = [shift(arg, 1) for arg in args]
    same = compare("=", Var(0), args[at], sort, sort)
    return Bind("exists", Op("and", (App(function, (*args[:at], Var(0), *args[at + 1 :])), same)), "d")
