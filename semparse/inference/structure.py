"""A finite model, and the value of a formula in it.

This is apart from `semparse.world`, whose joins pay on large worlds: here a few facts change at every step.
Cost: a variable ranges over the things that a guarding atom, or one of several, is true of; or else over those that
its tables have and one other.
"""

from __future__ import annotations

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from semparse.inference import expressions as fol
from semparse.inference.descriptions import Description, description
from semparse.inference.expressions import BOOL, Expression, FolNode, FolSymbol, FolVar

Value = int | Fraction  # things and worlds are each numbered from 0
Row = tuple[Value, ...]
Assignment = dict[FolVar, Value]
Guard = tuple[FolSymbol, int, tuple[int, Expression] | None]  # a predicate, the variable's place, and a known argument
_Lookup = tuple[Collection[Row], int, Hashable]  # a guard's rows, the variable's place, and their key

MAX_STEPS = 200_000

_FEW = 4  # so few things are quicker to try than to sort out
_OPERANDS_A_STEP = 8  # so a long chain costs more than a short one

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "iff": operator.eq,
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: Fraction(a) / b if b else 0,  # a division presupposes its divisor, so this 0 decides nothing
}


class _Uses(NamedTuple):
    """Where a variable is an argument, and the terms from outside its scope that it is equated with."""

    places: set[tuple[FolSymbol, int]]
    equals: list[Expression]


class _Plan(NamedTuple):
    """How to find the cases of a binder."""

    binder: FolNode  # is held, so that its id stays its own
    guards: list[Guard]
    cover: list[Guard]  # failing those, atoms of which one must be true
    uses: _Uses | None


class Undecided(Exception):
    """A formula ranges over all numbers, or the work would take too long."""


class Structure:
    """A predicate is false, and a function is 0, wherever its table says nothing."""

    def __init__(self) -> None:
        self.sizes = dict.fromkeys(fol.DOMAINS, 1)
        self.tables: dict[FolSymbol, dict[Row, Value]] = defaultdict(dict)
        self.weights: dict[Value, int] = {}  # of the things that stand for several alike
        self.approximate = False  # whether some value stands for an irrational number
        self.steps = math.inf  # how many more values of variables may be tried
        self._reads: set[Hashable] | None = None
        self._plans: dict[int, _Plan] = {}
        self._descriptions: dict[int, tuple[FolNode, Description | None]] = {}
        self._index: dict[tuple[FolSymbol, int, Value], dict[Row, Value]] = defaultdict(dict)

    def copy(self) -> Structure:
        """To be read: it has no index, so no formula with a quantifier can be evaluated in it."""
        found = Structure()
        found.sizes |= self.sizes
        found.weights, found.approximate = self.weights.copy(), self.approximate
        found.tables |= {symbol: table.copy() for symbol, table in self.tables.items()}
        return found

    def put(self, symbol: FolSymbol, row: Row, value: Value = True) -> None:
        self.tables[symbol][row] = value
        for at, cell in enumerate(row):
            self._index[symbol, at, cell][row] = value

    def remove(self, symbol: FolSymbol, row: Row) -> None:
        del self.tables[symbol][row]
        for at, cell in enumerate(row):
            del self._index[symbol, at, cell][row]

    def restorer(self, symbol: FolSymbol, row: Row) -> Callable[[], None]:
        """How to put a fact back where it now stands in the order of facts, on which a search's choices depend."""
        tables = [self.tables[symbol], *[self._index[symbol, at, cell] for at, cell in enumerate(row)]]
        saved = [each.copy() for each in tables]

        def restore() -> None:
            for table, rows in zip(tables, saved, strict=True):
                table.clear()
                table.update(rows)

        return restore

    def value(self, expression: Expression, given: Assignment) -> Value:
        if type(expression) is not FolNode:
            return given[expression] if type(expression) is FolVar else expression  # type: ignore[return-value]
        head, args = expression
        if type(head) is FolSymbol:
            row: Row = ()
            for each in args:  # the innermost loop, where a comprehension would cost a call
                row += (given[each] if type(each) is FolVar else self.value(each, given),)
            if self._reads is not None:
                self._reads.add((head, row))
            return self.tables[head].get(row, 0)
        if head == "and" or head == "or":
            decisive = head == "or"
            self.steps -= len(args) // _OPERANDS_A_STEP
            for each in args:
                if self.value(each, given) == decisive:
                    return decisive
            return not decisive
        if head == "not":
            return not self.value(args[0], given)
        if head == "count":
            return len(self.cases(expression, given, math.inf))
        if head == "exists" and (found := self.described(expression)):
            members = self.cases(found.members, given, 2)
            return len(members) == 1 and self.value(found.rest, given | {found.variable: members[0]})
        if head == "exists" or head == "forall":
            return bool(self.cases(expression, given, 1)) == (head == "exists")
        if head == "ite":
            return self.value(args[1 if self.value(args[0], given) else 2], given)
        assert isinstance(head, str)
        result: Value = reduce(_OPERATORS[head], [self.value(each, given) for each in args])
        return result

    def traced(self, formula: Expression) -> tuple[bool, set[Hashable]]:
        """A formula's truth, and all that it rests on: `keys` of facts, and the sorts that were gone through whole."""
        self._reads = reads = set[Hashable]()
        self.steps = MAX_STEPS
        try:
            return bool(self.value(formula, {})), reads
        finally:
            self._reads = None

    def described(self, binder: FolNode) -> Description | None:
        if id(binder) not in self._descriptions:
            self._descriptions[id(binder)] = binder, description(binder)
        return self._descriptions[id(binder)][1]

    def cases(self, binder: FolNode, given: Assignment, limit: float) -> list[Value]:
        """The examples of an existential or a count, or the counterexamples of a universal."""
        (variable, body), wanted, found = fol.bound(binder), binder.head != "forall", []
        inner, candidates = given.copy(), self.candidates(binder, given)
        for inner[variable] in self.unguarded_candidates(binder, given) if type(candidates) is range else candidates:
            self.steps -= 1
            if self.steps < 0:
                break
            if self.value(body, inner) == wanted:
                found.append(inner[variable])
                if len(found) >= limit:
                    break
        if self.steps < 0:
            raise Undecided
        return found

    def unguarded_candidates(self, binder: FolNode, given: Assignment) -> Collection[Value]:
        """The candidates of a binder with no guard. Things in none of its tables are alike, so one is tried for all."""
        variable, body = fol.bound(binder)
        everything, (_, _, cover, uses) = range(self.sizes[variable.sort]), self._plans[id(binder)]
        if cover:
            found = [self.lookup(each, given) for each in cover]
            self.read(*[key for _, _, key in found])
            return sorted({row[at] for rows, at, _ in found for row in rows})
        if uses and len(everything) > _FEW:
            listed = {row[at] for symbol, at in uses.places for row in self.tables[symbol]}
            listed.update(self.value(each, given) for each in uses.equals)
            blank = next((each for each in everything if each not in listed), None)
            if blank is not None and self.value(body, given | {variable: blank}) == (binder.head == "forall"):
                self.read(*[symbol for symbol, _ in uses.places])
                return sorted(listed)
        self.read(variable.sort)
        return everything

    def read(self, *keys: Hashable) -> None:
        if self._reads is not None:
            self._reads.update(keys)

    def candidates(self, binder: FolNode, given: Assignment, most: int | None = None) -> Collection[Value]:
        """The values that could be `cases`, by the most selective of the binder's first `most` guards."""
        if id(binder) not in self._plans:
            variable, body = fol.bound(binder)
            if variable.sort not in self.sizes:
                raise Undecided
            sought = body, binder.head != "forall", (variable,)
            cover = [] if (guards := list(_guards(*sought))) else _cover(*sought)
            self._plans[id(binder)] = _Plan(binder, guards, cover, None if guards or cover else _uses(binder))
        best: _Lookup | None = None
        for guard in self._plans[id(binder)].guards[:most]:
            found = self.lookup(guard, given)
            if best is None or len(found[0]) < len(best[0]):
                best = found
        if not best:
            return range(self.sizes[fol.sort_of(binder.args[0])])
        self.read(best[2])
        return {row[best[1]]: None for row in best[0]}

    def lookup(self, guard: Guard, given: Assignment) -> _Lookup:
        symbol, at, known = guard
        key = known and (symbol, known[0], self.value(known[1], given))
        return self._index[key] if key else self.tables[symbol], at, key or symbol

    def holds(self, formulas: Iterable[Expression]) -> bool:
        try:
            return all(self.value(each, {}) for each in formulas)
        except Undecided:
            return False

    def minimize_weight(self, constant: FolNode, formulas: list[Expression]) -> int:
        """Give a whole number as low a value as bisection finds that keeps the formulas true."""
        symbol, self.steps = constant.head, MAX_STEPS
        assert isinstance(symbol, FolSymbol)
        low, high = 1, int(self.value(constant, {}))
        while low < high:
            self.put(symbol, (), middle := (low + high) // 2)
            low, high = (low, middle) if self.holds(formulas) else (middle + 1, high)
        self.put(symbol, (), high)
        return high

    def minimize(self, formulas: list[Expression]) -> None:
        """Drop each fact that the formulas do not need, as far as there is time."""
        self.steps, before = MAX_STEPS, None
        users = [(formula, set(fol.symbols(formula))) for formula in formulas]
        while before != (before := sum(map(len, self.tables.values()))):
            for symbol in [each for each in self.tables if each.result == BOOL]:
                for row in list(self.tables[symbol]):
                    if self.steps <= 0:
                        return
                    self.steps -= 1 + len(users) // _OPERANDS_A_STEP
                    self.remove(symbol, row)
                    if not self.holds(formula for formula, used in users if symbol in used):
                        self.put(symbol, row)


def keys(symbol: FolSymbol, row: Row) -> list[Hashable]:
    """The ways in which a fact is looked up: by itself, by its predicate, and by each of its arguments."""
    return [(symbol, row), symbol, *[(symbol, at, cell) for at, cell in enumerate(row)]]


def _uses(binder: FolNode) -> _Uses | None:
    """None if the variable has any other use."""
    (variable, body), outer, found = fol.bound(binder), set(fol.free(binder)), _Uses(set(), [])
    for head, args in fol.nodes(body):
        for at in [at for at, each in enumerate(args) if each == variable]:
            if isinstance(head, FolSymbol):
                found.places.add((head, at))
            elif head == "=" and outer.issuperset(fol.free(args[1 - at])):
                found.equals.append(args[1 - at])
            else:
                return None
    return found


def _guards(formula: Expression, value: bool, bound: tuple[FolVar, ...]) -> Iterator[Guard]:
    """The atoms about the first bound variable that must be true for the formula to have this value."""
    assert isinstance(formula, FolNode)
    head, args = formula
    if isinstance(head, FolSymbol):
        if value and bound[0] in args:
            known = [(at, each) for at, each in enumerate(args) if set(bound).isdisjoint(fol.free(each))]
            yield head, args.index(bound[0]), known[-1] if known else None
    elif head == "not":
        yield from _guards(args[0], not value, bound)
    elif head in ("exists", "forall"):
        yield from _guards(args[1], value, (*bound, fol.bound(formula)[0]))
    elif head == ("and" if value else "or"):
        for each in args:
            yield from _guards(each, value, bound)


def _cover(formula: Expression, value: bool, bound: tuple[FolVar, ...]) -> list[Guard]:
    """Atoms about the first bound variable, of which one must be true: both, for `∀x.(walk(x) ∨ run(x) → move(x))`."""
    assert isinstance(formula, FolNode)
    head, args = formula
    if head == "not":
        return _cover(args[0], not value, bound)
    if head in ("exists", "forall"):
        return _cover(args[1], value, (*bound, fol.bound(formula)[0]))
    if head not in ("and", "or"):
        return list(_guards(formula, value, bound))
    covers = [_cover(each, value, bound) for each in args]
    if head == ("and" if value else "or"):
        return next(filter(None, covers), [])
    return [guard for each in covers for guard in each] if all(covers) else []
