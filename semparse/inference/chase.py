"""Builds a model by adding what the formulas ask for, as the chase does (Maier, Mendelzon and Sagiv 1979).

Each existential gets a new thing if it can, so the model has no coincidences and reads well. A choice is undone
only if it fails at once. This finds most models of everyday sentences well before a solver has read them.

Invariant: a model is returned only once every formula has been evaluated in it. Failure shows nothing.
Cost: a bounded number of steps for each new formula, and a few evaluations of them all.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import count
from typing import NamedTuple

from semparse.inference import expressions as fol
from semparse.inference.descriptions import Description
from semparse.inference.expressions import BOOL, REAL, THING, WORLD, Expression, Node, Symbol, Variable
from semparse.inference.structure import MAX_STEPS, Assignment, Row, Structure, Undecided, Value

_POSITIVE = ("and", "or", "exists")
_PASSES, _MAX_THINGS = 4, 5_000
_REPAIRS, _STEPS = 4, 60  # that a formula may take, for each of its parts and each thing so far


class _Premise(NamedTuple):
    formula: Expression
    mark: int  # the length of the trail once it was built
    settled: bool  # it is true, and no further fact or thing can change that


class Chase:
    """Keeps what it built for the premises, so a question that begins with the same ones starts from there."""

    def __init__(self) -> None:
        self.model = Structure()
        self.trail: list[Callable[[], object]] = []  # how to undo each change
        self.premises: list[_Premise] = []
        self.promises: dict[Symbol | str, list[tuple[int, Node, Assignment, bool]]] = defaultdict(list)
        self.keeping: set[tuple[int, Value]] = set()  # the cases that are being mended
        self.unused = True  # a domain is never empty, so the first thing is there before it is asked for
        self.repairs, self.late, self.states = 0, False, False

    def find(self, formulas: Sequence[Expression], premises: int) -> Structure | None:
        """A model, which is the same whatever was asked before. So many of the formulas are premises."""
        same = [old.formula == new for old, new in zip(self.premises, formulas[:premises], strict=False)]
        del self.premises[[*same, False].index(False) :]
        self.undo(self.premises[-1].mark if self.premises else 0)
        self.keeping, self.late = set(), False
        if not self.premises:
            self.model = Structure()
        try:
            for formula in formulas[len(self.premises) : premises]:
                if not self.build(formula):
                    return None
                settled = _lasting(formula) and bool(self.model.value(formula, {}))
                self.premises.append(_Premise(formula, len(self.trail), settled))
            false = formulas[premises:]
            unsettled = [*[each.formula for each in self.premises if not each.settled], *false]
            for _ in range(_PASSES):
                if not all(map(self.build, false)):
                    return None
                self.model.steps, self.late = MAX_STEPS, True
                if not (false := [each for each in unsettled if not self.model.value(each, {})]):
                    return self.model.copy()
        except (Undecided, RecursionError):
            pass
        return None

    def build(self, formula: Expression) -> bool:
        if self.model.sizes[THING] > _MAX_THINGS:
            return False
        symbols, parts, _ = fol.summary(formula)
        size, self.states = parts + self.model.sizes[THING], fol.STATE in symbols
        self.repairs, self.model.steps = _REPAIRS * size, _STEPS * size
        for symbol in symbols:
            if symbol.result == THING and not symbol.args and not self.model.tables[symbol]:
                named = self.namesake(symbol, formula)
                self.enter(symbol, (), thing := self.new(THING) if named is None else named)
                if symbol.kind == "numeral":
                    self.enter(fol.VALUE, (thing,), Fraction(symbol.name))
                    self.enter(fol.NUMERIC, (thing,), True)
        return self.make(formula, {}, True)

    def namesake(self, name: Symbol, formula: Expression) -> Value | None:
        """The thing that a formula says a new name is another name of."""
        if isinstance(formula, Node) and formula.head == "=" and name() in formula.args and not name.kind:
            other = formula.args[formula.args[0] == name()]
            if isinstance(other, Node) and isinstance(other.head, Symbol):
                return self.model.tables[other.head].get(())
        return None

    def undo(self, mark: int) -> None:
        while len(self.trail) > mark:
            self.trail.pop()()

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
            self.undo(mark)
        return False

    def make(self, formula: Expression, given: Assignment, wanted: bool) -> bool:
        """Try to give a formula a value."""
        assert isinstance(formula, Node)
        head, args = formula
        if head == "not":
            return self.make(args[0], given, not wanted)
        if head == ("and" if wanted else "or"):
            return all(self.make(each, given, wanted) for each in args)
        if found := head == "exists" and self.model.described(formula):
            return self.describe(found, given, wanted)
        if head == ("forall" if wanted else "exists"):
            return self.promise(formula, given, wanted)
        if self.model.value(formula, given) == wanted:
            return True
        self.repairs -= 1
        if self.repairs < 0:
            raise Undecided
        if isinstance(head, Symbol):
            if wanted and head == fol.NUMERIC:
                return self.number(args[0], given)
            return wanted and self.enter(head, self.row(formula, given), True)
        if head in ("exists", "forall"):
            return self.witness(formula, given, wanted)
        if head in ("and", "or"):
            return self.first(partial(self.make, each, given, wanted) for each in args[::-1])  # consequents first
        if head == "iff":
            ways = zip(args, args[::-1], strict=True)
            return self.first(partial(self.make, a, given, bool(self.model.value(b, given)) == wanted) for a, b in ways)
        return self.compare(formula, given, wanted)

    def describe(self, found: Description, given: Assignment, wanted: bool) -> bool:
        member, kind = fol.bound(found.members)
        named = self.equated(found.variable, found.rest, given) if wanted else []
        if wanted and not (
            self.make(kind, given | {member: named[0]}, True) if named else self.make(found.members, given, True)
        ):
            return False
        members = self.model.cases(found.members, given, 2)
        if len(members) != 1:
            return not wanted
        inner = given | {found.variable: members[0]}
        if wanted:
            return self.promise(found.alone, inner, True) and self.make(found.rest, inner, True)
        rival = partial(self.witness, found.members, given, True, members)
        return self.first(iter([partial(self.make, found.rest, inner, False), rival]))

    def promise(self, universal: Node, given: Assignment, wanted: bool) -> bool:
        """Keep a universal now, and again of each thing as soon as more is said of it."""
        variable, body = fol.bound(universal)
        atoms = [each for each in fol.nodes(body) if isinstance(each.head, Symbol) and variable in each.args]
        for symbol, at in {(atom.head, atom.args.index(variable)): None for atom in atoms}:
            self.promises[symbol].append((at, universal, given, wanted))
            self.trail.append(self.promises[symbol].pop)
        return all(self.keep(each, universal, given, wanted) for each in self.model.cases(universal, given, math.inf))

    def keep(self, thing: Value, universal: Node, given: Assignment, wanted: bool) -> bool:
        (variable, body), case = fol.bound(universal), (id(universal), thing)
        inner = given | {variable: thing}
        if case in self.keeping or self.model.value(body, inner) == wanted:
            return True
        self.keeping.add(case)
        kept = self.make(body, inner, wanted)
        self.keeping.remove(case)
        return kept

    def witness(self, binder: Node, given: Assignment, wanted: bool, taken: Sequence[Value] = ()) -> bool:
        """A new thing, or else one that is already of the right kind. Where new ones might never end, the reverse."""
        variable, body = fol.bound(binder)

        def way(old: Value | None) -> bool:
            thing = self.new(variable.sort) if old is None else old
            if old is None and self.states and fol.STATE(variable) in fol.nodes(body):
                self.enter(fol.STATE, (thing,), self.new(WORLD))
            return self.make(body, given | {variable: thing}, wanted)

        ways: list[Value | None] = [each for each in self.model.candidates(binder, given) if each not in taken]
        looping = self.late or len({universal for universal, _ in self.keeping}) < len(self.keeping)
        near = [value for each, value in given.items() if each.sort == variable.sort and value not in taken]
        ways = [*ways, *near, None] if looping else [None, *ways]
        return self.first(
            partial(way, each) for each in (self.equated(variable, body, given) if wanted else []) or ways
        )

    def equated(self, variable: Variable, formula: Expression, given: Assignment) -> list[Value]:
        """The thing that a conjunct says the variable is, if that is known."""
        for each in formula.args if isinstance(formula, Node) and formula.head == "and" else (formula,):
            if isinstance(each, Node) and each.head == "=" and variable in each.args:
                other = each.args[each.args[0] == variable]
                if all(free in given for free in fol.free(other)):
                    return [self.model.value(other, given)]
        return []

    def row(self, node: Node, given: Assignment) -> Row:
        """The arguments of a symbol. A function among them that has no value yet gets a new one."""
        for each in node.args:
            if isinstance(each, Node) and isinstance(each.head, Symbol) and each.head != fol.ACTUAL:
                row = self.row(each, given)
                if row not in self.model.tables[each.head]:
                    self.enter(each.head, row, self.new(each.head.result))
        return tuple([self.model.value(each, given) for each in node.args])

    def enter(self, symbol: Symbol, row: Row, value: Value) -> bool:
        self.model.put(symbol, row, value)
        self.trail.append(partial(self.model.remove, symbol, row))
        promises = self.promises[symbol][:] if symbol.result in (BOOL, REAL) else []
        return all(self.keep(row[at], universal, given, wanted) for at, universal, given, wanted in promises)

    def number(self, term: Expression, given: Assignment) -> bool:
        """Make a thing a number. A variable's value is left for a comparison to choose. A function gets only one."""
        values = self.model.tables[fol.VALUE]
        if isinstance(term, Node) and isinstance(term.head, Symbol):
            table, row = self.model.tables[term.head], self.row(term, given)
            if row not in table:
                self.enter(term.head, row, next(iter(table.values())) if table else self.new(THING))
            if (table[row],) not in values:
                self.enter(fol.VALUE, (table[row],), next(each for each in count() if each not in values.values()))
        row = (self.model.value(term, given),)
        return row in self.model.tables[fol.NUMERIC] or self.enter(fol.NUMERIC, row, True)

    def compare(self, formula: Node, given: Assignment, wanted: bool) -> bool:
        """Add members to a count that is too low, or choose a number that is still open."""
        sides = formula.args
        values = [self.model.value(each, given) for each in sides]
        for at, side in sorted(enumerate(sides), key=lambda each: _kind(each[1]) == "standard"):
            higher = (at == 1) == wanted if formula.head != "=" else not wanted or values[at] < values[1 - at]
            if not isinstance(side, Node):
                continue
            if side.head == "count" and higher:
                members = self.model.cases(side, given, values[at])  # type: ignore[arg-type]
                grown = self.witness(side, given, True, members) and self.model.value(side, given) > values[at]
                return grown and self.make(formula, given, wanted)
            if isinstance(side.head, Symbol) and side.head.result == REAL:
                row, step = self.row(side, given), 0 if formula.head == "=" and wanted else 1 if higher else -1
                if row not in self.model.tables[side.head]:
                    return self.enter(side.head, row, values[1 - at] + step)
        return False


def _lasting(formula: Expression) -> bool:
    """Whether it only asks for things and facts, about variables and names."""
    return all(
        (head.result == BOOL or (not args and head.result != REAL)) if isinstance(head, Symbol) else head in _POSITIVE
        for head, args in fol.nodes(formula)
    )


def _kind(term: Expression) -> str:
    return term.head.kind if isinstance(term, Node) and isinstance(term.head, Symbol) else ""
