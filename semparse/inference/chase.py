"""Builds a model by adding what the formulas ask for, as the chase does (Maier, Mendelzon and Sagiv 1979).

Each existential gets a new thing if it can, so the model has no coincidences and reads well. A choice is undone
only if it fails at once. This finds most models of everyday sentences well before a solver has read them.

Invariant: a model is returned only once every formula has been evaluated in it. Failure shows nothing.
Cost: a fixed number of steps for each part of the formulas.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain

from semparse.inference import expressions as fol
from semparse.inference.expressions import BOOL, REAL, THING, Expression, Node, Symbol
from semparse.inference.structure import Assignment, Row, Structure, Undecided, Value

_PASSES = 4
_REPAIRS, _STEPS = 3, 60  # for each part of the formulas


def chase(formulas: Sequence[Expression], symbols: Sequence[Symbol], parts: int) -> Structure | None:
    builder = _Builder(symbols, parts)
    try:
        for _ in range(_PASSES):
            if not all(builder.make(each, {}, True) for each in formulas):
                return None
            if all(builder.model.value(each, {}) for each in formulas):
                return builder.model
    except (Undecided, RecursionError):
        pass
    return None


class _Builder:
    def __init__(self, symbols: Sequence[Symbol], parts: int) -> None:
        self.model, self.repairs = Structure(), 20 + _REPAIRS * parts
        self.model.steps = 200 + _STEPS * parts
        self.trail: list[Callable[[], object]] = []  # how to undo each change
        self.promises: dict[Symbol, list[tuple[Node, Assignment, bool]]] = defaultdict(list)  # the universals so far
        self.unused = True  # a domain is never empty, so the first thing is there before it is asked for
        for symbol in symbols:
            if symbol.result == THING and not symbol.args:
                self.model.tables[symbol][()] = thing = self.new(THING)
                if symbol.kind == "numeral":
                    self.model.tables[fol.NUMERIC][thing,] = True
                    self.model.tables[fol.VALUE][thing,] = Fraction(symbol.name)
        self.model.tables[fol.ACTUAL][()] = 0

    def new(self, sort: str) -> int:
        if sort == THING and self.unused:
            self.unused = False
            self.trail.append(partial(setattr, self, "unused", True))
            return 0
        size = self.model.sizes[sort]
        self.model.sizes[sort] += 1
        self.trail.append(partial(self.model.sizes.__setitem__, sort, size))
        return size

    def first(self, ways: Iterator[Callable[[], bool]]) -> bool:
        """Take the first way that works, and leave no trace of the others."""
        mark = len(self.trail)
        for way in ways:
            if way():
                return True
            while len(self.trail) > mark:
                self.trail.pop()()
        return False

    def make(self, formula: Expression, given: Assignment, wanted: bool) -> bool:
        """Try to give a formula a value."""
        assert isinstance(formula, Node)
        head, args = formula
        if head == "not":
            return self.make(args[0], given, not wanted)
        if head == ("and" if wanted else "or"):
            return all(self.make(each, given, wanted) for each in args)
        if head == ("forall" if wanted else "exists"):
            for symbol in fol.symbols(formula):
                self.promises[symbol].append((formula, given, wanted))
                self.trail.append(self.promises[symbol].pop)
            return self.keep(formula, given, wanted)
        if self.model.value(formula, given) == wanted:
            return True
        self.repairs -= 1
        if self.repairs < 0:
            raise Undecided
        if isinstance(head, Symbol):
            return wanted and head != fol.NUMERIC and self.enter(head, self.row(formula, given), True)
        if head in ("exists", "forall"):
            return self.witness(formula, given, wanted)
        if head in ("and", "or"):
            return self.first(partial(self.make, each, given, wanted) for each in args)
        if head == "iff":
            ways = zip(args, args[::-1], strict=True)
            return self.first(partial(self.make, a, given, bool(self.model.value(b, given)) == wanted) for a, b in ways)
        return self.compare(formula, given, wanted)

    def keep(self, universal: Node, given: Assignment, wanted: bool) -> bool:
        variable, body = fol.bound(universal)
        while broken := self.model.cases(universal, given, 1):
            inner = given | {variable: broken[0]}
            if not (self.mend(body, inner, wanted)):
                return False
        return True

    def mend(self, body: Expression, given: Assignment, wanted: bool) -> bool:
        """The inner variables of a universal need no promise of their own."""
        if isinstance(body, Node) and body.head == ("forall" if wanted else "exists"):
            return self.keep(body, given, wanted)
        return self.make(body, given, wanted)

    def witness(self, binder: Node, given: Assignment, wanted: bool, taken: Sequence[Value] = ()) -> bool:
        """A new thing, or else one that is already of the right kind."""
        variable, body = fol.bound(binder)

        def way(old: Value | None) -> bool:
            return self.make(body, given | {variable: self.new(variable.sort) if old is None else old}, wanted)

        olds = [each for each in self.model.candidates(binder) if each not in taken]
        return self.first(partial(way, each) for each in chain([None], olds))

    def row(self, node: Node, given: Assignment) -> Row:
        """The arguments of a symbol. A function among them that has no value yet gets a new one."""
        for each in node.args:
            if isinstance(each, Node) and isinstance(each.head, Symbol):
                row = self.row(each, given)
                if row not in self.model.tables[each.head]:
                    self.enter(each.head, row, self.new(each.head.result))
        return tuple([self.model.value(each, given) for each in node.args])

    def enter(self, symbol: Symbol, row: Row, value: Value) -> bool:
        self.model.tables[symbol][row] = value
        self.trail.append(partial(self.model.tables[symbol].pop, row))
        return symbol.result not in (BOOL, REAL) or all(self.keep(*each) for each in self.promises[symbol][:])

    def compare(self, formula: Node, given: Assignment, wanted: bool) -> bool:
        """Add members to a count that is too low, or choose a degree that is still open."""
        sides = formula.args
        values = [self.model.value(each, given) for each in sides]
        for at, side in enumerate(sides):
            higher = (at == 1) == wanted if formula.head != "=" else not wanted or values[at] < values[1 - at]
            if not isinstance(side, Node):
                continue
            if side.head == "count" and higher:
                members = self.model.cases(side, given, values[at])  # type: ignore[arg-type]
                grown = self.witness(side, given, True, members) and self.model.value(side, given) > values[at]
                return grown and self.make(formula, given, wanted)
            if isinstance(side.head, Symbol) and side.head.kind in ("degree", "standard"):
                row, step = self.row(side, given), 0 if formula.head == "=" and wanted else 1 if higher else -1
                if row not in self.model.tables[side.head]:
                    return self.enter(side.head, row, values[1 - at] + step)
        return False
