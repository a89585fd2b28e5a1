"""Builds a model by adding what the formulas ask for, as the chase does (Maier, Mendelzon and Sagiv 1979).

Each existential gets a new thing if it can, so the model has no coincidences and reads well. A choice is undone
only if it fails at once. This finds most models of everyday sentences well before a solver has read them.

Invariant: the trail undoes every change. That a build succeeds shows nothing until its formula has been evaluated.
Cost: a bounded number of steps for each part of a formula and each thing.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import partial
from itertools import count, pairwise
from typing import NamedTuple

from semparse.inference import expressions as fol
from semparse.inference.descriptions import Description
from semparse.inference.expressions import BOOL, REAL, THING, WORLD, Expression, Node, Symbol, Variable
from semparse.inference.structure import Assignment, Row, Structure, Undecided, Value, keys

_MAX_THINGS = 5_000
_REPAIRS, _STEPS = 4, 60  # that a formula may take, for each of its parts and each thing so far


class Licence(IntEnum):
    """What a build may do besides adding. Each allows what those before it do."""

    ADD = 0
    WITHDRAW = 1  # a fact that an earlier build chose
    BREAK = 2  # the promises of other builds


class _Promise(NamedTuple):
    at: int  # the place of its variable in the atom that it waits for
    universal: Node
    given: Assignment
    wanted: bool
    promiser: object


class Chase:
    def __init__(self, is_firm: Callable[[Symbol, Row], bool]) -> None:
        """A firm fact is never withdrawn."""
        self.model, self.is_firm = Structure(), is_firm
        self.trail: list[Callable[[], object]] = []  # how to undo each change
        self.changed: set[Hashable] = set()  # as `Structure.traced` names them
        self.withdrawn: set[tuple[Symbol, Row]] = set()  # which may not come back
        self.unequal: dict[tuple[Value, Value], None] = {}  # the things that some formula wanted to be one
        self.promises: dict[Hashable, list[_Promise]] = defaultdict(list)  # by the `keys` that they wait for
        self.promisers: set[object] = set()  # those whose promises count
        self.keeping: set[tuple[int, Value]] = set()  # the cases that are being mended
        self.entered: set[tuple[Symbol, Row]] = set()  # by this build
        self.unused = True  # a domain is never empty, so the first thing is there before it is asked for
        self.promiser: object = None
        self.repairs, self.late, self.states, self.licence = 0, False, False, Licence.ADD

    def name(self, formula: Expression) -> bool:
        """Give a thing to each new name, unless there are too many things."""
        self.start(formula, None, False, Licence.ADD)
        for symbol in fol.summary(formula)[0]:
            if symbol.result == THING and not symbol.args and not self.model.tables[symbol]:
                named = self.namesake(symbol, formula)
                self.enter(symbol, (), thing := self.new(THING) if named is None else named)
                if symbol.kind == "numeral":
                    self.enter(fol.VALUE, (thing,), Fraction(symbol.name))
                    self.enter(fol.NUMERIC, (thing,), True)
        return self.model.sizes[THING] <= _MAX_THINGS

    def rename(self, old: Value, new: Value) -> bool:
        """Give the names of one thing to another, if it has any."""
        tables = self.model.tables
        names = [each for each in tables if each == Symbol(each.name, (), THING) and tables[each].get(()) == old]
        for each in names:
            self.remove(each, ())
            self.enter(each, (), new)
        return bool(names)

    def build(self, formula: Expression, promiser: object, late: bool, licence: Licence) -> bool:
        """Try to make a formula true. If it is `late`, an existential prefers the things that there are."""
        self.start(formula, promiser, late, licence)
        self.promisers.add(promiser)
        self.trail.append(partial(self.promisers.discard, promiser))
        return self.make(formula, {}, True)

    def start(self, formula: Expression, promiser: object, late: bool, licence: Licence) -> None:
        symbols, parts, _ = fol.summary(formula)
        size, self.states = parts + self.model.sizes[THING], fol.STATE in symbols
        self.repairs, self.model.steps = _REPAIRS * size, _STEPS * size
        self.promiser, self.late, self.licence, self.keeping, self.entered = promiser, late, licence, set(), set()

    def release(self, promiser: object) -> None:
        self.promisers.discard(promiser)
        self.trail.append(partial(self.promisers.add, promiser))

    def forget(self, promisers: set[object]) -> None:
        """Release them for good. The trail must be empty."""
        self.promisers -= promisers
        for promises in self.promises.values() if promisers else ():
            promises[:] = [each for each in promises if each.promiser in self.promisers]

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
        self.changed.add(sort)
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
            row = self.row(formula, given)
            if (row in self.model.tables[head]) == wanted:  # a function among the arguments has just got its value
                return True
            if not wanted:
                return self.withdraw(head, row)
            return (head, row) not in self.withdrawn and self.enter(head, row, True)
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
        for key, at in {(_key(atom, variable, given), atom.args.index(variable)): None for atom in atoms}:
            self.promises[key].append(_Promise(at, universal, given, wanted, self.promiser))
            self.trail.append(self.promises[key].pop)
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
        """A new thing, or else one that is already of the right kind. Where new ones might never end, the reverse.

        Last come the things that some formula wanted the new one to be.
        """
        variable, body = fol.bound(binder)

        def way(old: Value | None) -> bool:
            thing = self.new(variable.sort) if old is None else old
            if old is None and self.states and fol.STATE(variable) in fol.nodes(body):
                self.enter(fol.STATE, (thing,), self.new(WORLD))
            return self.make(body, given | {variable: thing}, wanted)

        old = dict.fromkeys([*self.model.candidates(binder, given), *self.model.candidates(binder, given, 1)])
        ways: list[Value | None] = [each for each in old if each not in taken]
        looping = self.late or len({universal for universal, _ in self.keeping}) < len(self.keeping)
        near = [value for each, value in given.items() if each.sort == variable.sort and value not in taken]
        ways = [*ways, *near, None] if looping else [None, *ways]
        if named := wanted and self.equated(variable, body, given):
            return self.first(partial(way, each) for each in named)
        if self.first(partial(way, each) for each in ways):
            return True
        wished = [min(pair) for pair in self.unequal if variable.sort == THING and max(pair) == self.model.sizes[THING]]
        return self.first(partial(way, each) for each in dict.fromkeys(wished) if each not in (*taken, *ways))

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
        self.changed.update(found := keys(symbol, row))
        self.entered.add((symbol, row))
        binding = (self.promiser,) if self.licence == Licence.BREAK else self.promisers
        waited = found[1:] if symbol.result in (BOOL, REAL) else ()
        promises = [each for key in waited for each in self.promises.get(key, ()) if each.promiser in binding]
        return all(self.keep(row[at], universal, given, wanted) for at, universal, given, wanted, _ in promises)

    def withdraw(self, symbol: Symbol, row: Row) -> bool:
        fact = symbol, row
        if (
            not self.licence
            or symbol.kind == "fixed"
            or fact in self.entered
            or fact in self.withdrawn
            or self.is_firm(*fact)
        ):
            return False
        self.remove(symbol, row)
        self.withdrawn.add(fact)
        self.trail.append(partial(self.withdrawn.discard, fact))
        return True

    def remove(self, symbol: Symbol, row: Row) -> None:
        self.trail.append(self.model.restorer(symbol, row))
        self.model.remove(symbol, row)
        self.changed.update(keys(symbol, row))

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
        """Bring a count nearer to what is wanted, or choose a number that is still open."""
        sides = formula.args
        values = [self.model.value(each, given) for each in sides]
        if formula.head == "=" and wanted and fol.sort_of(sides[0]) == THING:
            self.unequal[values[0], values[1]] = None
        for at, side in sorted(enumerate(sides), key=lambda each: _kind(each[1]) == "standard"):
            higher = (at == 1) == wanted if formula.head != "=" else not wanted or values[at] < values[1 - at]
            if not isinstance(side, Node):
                continue
            if side.head == "count" and higher:
                members = self.model.cases(side, given, values[at])  # type: ignore[arg-type]
                grown = self.witness(side, given, True, members) and self.model.value(side, given) > values[at]
                return grown and self.make(formula, given, wanted)
            if side.head == "count" and self.licence and self.lessen(side, given):
                return self.make(formula, given, wanted)
            if isinstance(side.head, Symbol) and side.head.result == REAL:
                row, step = self.row(side, given), 0 if formula.head == "=" and wanted else 1 if higher else -1
                if row not in self.model.tables[side.head] or self.withdraw(side.head, row):
                    return self.enter(side.head, row, values[1 - at] + step)
        return False

    def lessen(self, counted: Node, given: Assignment) -> bool:
        """Take a member out of a count. Failing that, two might be one."""
        (variable, body), members = fol.bound(counted), self.model.cases(counted, given, math.inf)
        self.unequal |= dict.fromkeys(pairwise(reversed(members)))
        return self.first(partial(self.make, body, given | {variable: each}, False) for each in reversed(members))


def _key(atom: Node, variable: Variable, given: Assignment) -> Hashable:
    """The facts that can fit an atom: those of its predicate, with the first argument that is known."""
    known = (at for at, each in enumerate(atom.args) if type(each) is Variable and each != variable and each in given)
    return next(((atom.head, at, given[atom.args[at]]) for at in known), atom.head)  # type: ignore[index]


def _kind(term: Expression) -> str:
    return term.head.kind if isinstance(term, Node) and isinstance(term.head, Symbol) else ""
