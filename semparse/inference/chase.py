"""Builds a model by adding what the formulas ask for, as the chase does (Maier, Mendelzon and Sagiv 1979).

Each existential gets a new thing if it can, so the model has no coincidences and reads well. A choice is undone
only if it fails at once. This finds most models of everyday sentences well before a solver has read them.

Invariant: the trail undoes every change. That a build succeeds shows nothing until its formula has been evaluated.
Cost: a bounded number of steps for each part of a formula and each thing.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import partial
from itertools import count, pairwise
from time import process_time
from typing import NamedTuple, TypeVar

from semparse.inference import expressions as fol
from semparse.inference.descriptions import Description
from semparse.inference.expressions import BOOL, REAL, THING, WORLD, Expression, FolNode, FolSymbol, FolVar
from semparse.inference.structure import Assignment, Row, Structure, Undecided, Value, keys

Choice = TypeVar("Choice")

_MAX_THINGS = 5_000
_REPAIRS, _STEPS = 4, 60  # that a formula may take, for each of its parts and each thing so far


class RepairLevel(IntEnum):
    """What a build may do besides adding. Each allows what those before it do."""

    ADD = 0
    RETRACT = 1  # a fact that an earlier build chose
    VIOLATE = 2  # the dependencies of other builds


class _Dependency(NamedTuple):
    """A universal to enforce again when a fact is added that may be a new case of it."""

    at: int  # the place of its variable in the atom that triggers it
    universal: FolNode
    given: Assignment
    wanted: bool
    owner: object


class Chase:
    def __init__(self, is_protected: Callable[[FolSymbol, Row], bool]) -> None:
        """A protected fact is never retracted."""
        self.model, self.is_protected = Structure(), is_protected
        self.trail: list[Callable[[], object]] = []  # how to undo each change
        self.changed: set[Hashable] = set()  # as `Structure.traced` names them
        self.retracted: set[tuple[FolSymbol, Row]] = set()  # which may not come back
        self.wanted_equal: dict[tuple[Value, Value], None] = {}  # the things that some formula wanted to be one
        self.dependencies: dict[Hashable, list[_Dependency]] = defaultdict(list)  # by the `keys` that trigger them
        self.owners: set[object] = set()  # those whose dependencies are in force
        self.enforced: set[object] = set()  # those whose dependencies have called for a repair
        self.in_progress: set[tuple[int, Value]] = set()  # the cases that are being repaired
        self.added: set[tuple[FolSymbol, Row]] = set()  # by this build
        self.unused = True  # a domain is never empty, so the first thing is there before it is asked for
        self.owner: object = None
        self.deadline = math.inf  # in processor time
        self.repairs, self.reuse, self.has_states, self.level = 0, False, False, RepairLevel.ADD

    def add_names(self, formula: Expression) -> bool:
        """Give a thing to each new name, unless there are too many things."""
        self.start_build(formula, None, False, RepairLevel.ADD)
        for symbol in fol.stats(formula)[0]:
            if symbol.result == THING and not symbol.args and not self.model.tables[symbol]:
                named = self.synonym_of(symbol, formula)
                self.add_fact(symbol, (), thing := self.new_element(THING) if named is None else named)
                if symbol.kind == "numeral":
                    self.add_fact(fol.VALUE, (thing,), Fraction(symbol.name))
                    self.add_fact(fol.NUMERIC, (thing,), True)
        return self.model.sizes[THING] <= _MAX_THINGS

    def rename(self, old: Value, new: Value) -> bool:
        """Give the names of one thing to another, if it has any."""
        tables = self.model.tables
        names = [each for each in tables if each == FolSymbol(each.name, (), THING) and tables[each].get(()) == old]
        for each in names:
            self.remove(each, ())
            self.add_fact(each, (), new)
        return bool(names)

    def build(self, formula: Expression, owner: object, reuse: bool, level: RepairLevel) -> bool:
        """Try to make a formula true. With `reuse`, an existential prefers the things that there are."""
        self.start_build(formula, owner, reuse, level)
        self.owners.add(owner)
        self.trail.append(partial(self.owners.discard, owner))
        return self.satisfy(formula, {}, True)

    def start_build(self, formula: Expression, owner: object, reuse: bool, level: RepairLevel) -> None:
        symbols, parts, _ = fol.stats(formula)
        size, self.has_states = parts + self.model.sizes[THING], fol.STATE in symbols
        self.repairs, self.model.steps = _REPAIRS * size, _STEPS * size
        self.owner, self.reuse, self.level, self.in_progress, self.added = owner, reuse, level, set(), set()

    def release(self, owner: object) -> None:
        self.owners.discard(owner)
        self.trail.append(partial(self.owners.add, owner))

    def forget(self, owners: set[object]) -> None:
        """Drop the dependencies of these owners for good. The trail must be empty."""
        self.owners -= owners
        for dependencies in self.dependencies.values() if owners else ():
            dependencies[:] = [each for each in dependencies if each.owner in self.owners]

    def synonym_of(self, name: FolSymbol, formula: Expression) -> Value | None:
        """The thing that a formula says a new name is another name of."""
        if isinstance(formula, FolNode) and formula.head == "=" and name() in formula.args and not name.kind:
            other = formula.args[formula.args[0] == name()]
            if isinstance(other, FolNode) and isinstance(other.head, FolSymbol):
                return self.model.tables[other.head].get(())
        return None

    def undo(self, mark: int) -> None:
        while len(self.trail) > mark:
            self.trail.pop()()

    def new_element(self, sort: str) -> int:
        if sort == THING and self.unused:
            self.unused = False
            self.trail.append(partial(setattr, self, "unused", True))
            return 0
        size = self.model.sizes[sort]
        self.model.sizes[sort] += 1
        self.changed.add(sort)
        self.trail.append(partial(self.model.sizes.__setitem__, sort, size))
        return size

    def try_each(self, choices: Iterable[Choice], attempt: Callable[[Choice], bool]) -> bool:
        """Take the first choice for which the attempt succeeds, and undo those that fail."""
        mark = len(self.trail)
        for choice in choices:
            if attempt(choice):
                return True
            self.undo(mark)
        return False

    def satisfy(self, formula: Expression, given: Assignment, wanted: bool) -> bool:
        """Try to give a formula a value."""
        assert isinstance(formula, FolNode)
        head, args = formula
        if head == "not":
            return self.satisfy(args[0], given, not wanted)
        if head == ("and" if wanted else "or"):
            return all(self.satisfy(each, given, wanted) for each in args)
        if found := head == "exists" and self.model.described(formula):
            return self.satisfy_description(found, given, wanted)
        if head == ("forall" if wanted else "exists"):
            return self.enforce(formula, given, wanted)
        if self.model.value(formula, given) == wanted:
            return True
        self.repairs -= 1
        if self.repairs < 0 or (self.deadline < math.inf and process_time() > self.deadline):
            raise Undecided
        if isinstance(head, FolSymbol):
            if wanted and head == fol.NUMERIC:
                return self.make_numeric(args[0], given)
            row = self.row(formula, given)
            if (row in self.model.tables[head]) == wanted:  # a function among the arguments has just got its value
                return True
            if not wanted:
                return self.retract(head, row)
            return (head, row) not in self.retracted and self.add_fact(head, row, True)
        if head in ("exists", "forall"):
            return self.witness(formula, given, wanted)
        if head in ("and", "or"):  # consequents first
            return self.try_each(args[::-1], lambda each: self.satisfy(each, given, wanted))
        if head == "iff":
            sides, value = (args, args[::-1]), partial(self.model.value, given=given)
            return self.try_each(sides, lambda pair: self.satisfy(pair[0], given, bool(value(pair[1])) == wanted))
        return self.satisfy_comparison(formula, given, wanted)

    def satisfy_description(self, found: Description, given: Assignment, wanted: bool) -> bool:
        member, kind = fol.bound(found.members)
        named = self.equated(found.variable, found.rest, given) if wanted else []
        existence, values = (kind, given | {member: named[0]}) if named else (found.members, given)
        if wanted and not self.satisfy(existence, values, True):
            return False
        members = self.model.cases(found.members, given, 2)
        if not members or (len(members) > 1 and not wanted):
            return not wanted
        inner = given | {found.variable: members[0]}
        if wanted:
            return self.enforce(found.alone, inner, True) and self.satisfy(found.rest, inner, True)
        rival = partial(self.witness, found.members, given, True, members)
        return self.try_each([partial(self.satisfy, found.rest, inner, False), rival], lambda each: each())

    def enforce(self, universal: FolNode, given: Assignment, wanted: bool) -> bool:
        """Make a universal hold now, and register it as a dependency for the facts that are added later."""
        variable, body = fol.bound(universal)
        atoms = [each for each in fol.nodes(body) if isinstance(each.head, FolSymbol) and variable in each.args]
        for key, at in {(_key(atom, variable, given), atom.args.index(variable)): None for atom in atoms}:
            self.dependencies[key].append(_Dependency(at, universal, given, wanted, self.owner))
            self.trail.append(self.dependencies[key].pop)
        cases = self.model.cases(universal, given, math.inf)
        return all(self.enforce_case(each, universal, given, wanted) for each in cases)

    def enforce_case(self, thing: Value, universal: FolNode, given: Assignment, wanted: bool) -> bool:
        (variable, body), case = fol.bound(universal), (id(universal), thing)
        inner = given | {variable: thing}
        if case in self.in_progress or self.model.value(body, inner) == wanted:
            return True
        self.in_progress.add(case)
        kept = self.satisfy(body, inner, wanted)
        self.in_progress.remove(case)
        return kept

    def witness(self, binder: FolNode, given: Assignment, wanted: bool, taken: Sequence[Value] = ()) -> bool:
        """Satisfy an existential with a new thing, or else one that is already of the right kind.

        The order is reversed where new things might never end.
        Last come the things that some formula wanted the new one to be.
        """
        variable, body = fol.bound(binder)

        def attempt(old: Value | None) -> bool:
            thing = self.new_element(variable.sort) if old is None else old
            if old is None and self.has_states and fol.STATE(variable) in fol.nodes(body):
                self.add_fact(fol.STATE, (thing,), self.new_element(WORLD))
            return self.satisfy(body, given | {variable: thing}, wanted)

        old = dict.fromkeys([*self.model.candidates(binder, given), *self.model.candidates(binder, given, 1)])
        choices: list[Value | None] = [each for each in old if each not in taken]
        looping = self.reuse or len({universal for universal, _ in self.in_progress}) < len(self.in_progress)
        near = [value for each, value in given.items() if each.sort == variable.sort and value not in taken]
        choices = [*choices, *near, None] if looping else [None, *choices]
        if named := wanted and self.equated(variable, body, given):
            return self.try_each(named, attempt)
        if self.try_each(choices, attempt):
            return True
        merged = [min(pair) for pair in self.wanted_equal if max(pair) == self.model.sizes[THING]]
        untried = [each for each in dict.fromkeys(merged) if each not in (*taken, *choices)]
        return variable.sort == THING and self.try_each(untried, attempt)

    def equated(self, variable: FolVar, formula: Expression, given: Assignment) -> list[Value]:
        """The thing that a conjunct says the variable is, if that is known."""
        for each in fol.operands("and", formula):
            if isinstance(each, FolNode) and each.head == "=" and variable in each.args:
                other = each.args[each.args[0] == variable]
                if all(free in given for free in fol.free(other)):
                    return [self.model.value(other, given)]
        return []

    def row(self, node: FolNode, given: Assignment) -> Row:
        """The arguments of a symbol. A function among them that has no value yet gets a new one."""
        for each in node.args:
            if isinstance(each, FolNode) and isinstance(each.head, FolSymbol) and each.head != fol.ACTUAL:
                row = self.row(each, given)
                if row not in self.model.tables[each.head]:
                    self.add_fact(each.head, row, self.new_element(each.head.result))
        return tuple([self.model.value(each, given) for each in node.args])

    def add_fact(self, symbol: FolSymbol, row: Row, value: Value) -> bool:
        self.model.put(symbol, row, value)
        self.trail.append(partial(self.model.remove, symbol, row))
        self.changed.update(found := keys(symbol, row))
        self.added.add((symbol, row))
        owners = (self.owner,) if self.level == RepairLevel.VIOLATE else self.owners
        triggers = found[1:] if symbol.result in (BOOL, REAL) else ()
        active = [each for key in triggers for each in self.dependencies.get(key, ()) if each.owner in owners]
        for at, universal, given, wanted, owner in active:
            repairs = self.repairs
            is_kept = self.enforce_case(row[at], universal, given, wanted)
            if self.repairs < repairs:
                self.enforced.add(owner)
            if not is_kept:
                return False
        return True

    def retract(self, symbol: FolSymbol, row: Row) -> bool:
        fact = symbol, row
        kept = not self.level or symbol.kind == "fixed" or fact in self.added or fact in self.retracted
        if kept or self.is_protected(symbol, row):
            return False
        self.remove(symbol, row)
        self.retracted.add(fact)
        self.trail.append(partial(self.retracted.discard, fact))
        return True

    def remove(self, symbol: FolSymbol, row: Row) -> None:
        self.trail.append(self.model.restorer(symbol, row))
        self.model.remove(symbol, row)
        self.changed.update(keys(symbol, row))

    def make_numeric(self, term: Expression, given: Assignment) -> bool:
        """Make a thing a number. A variable's value is left for a comparison to choose. A function gets only one."""
        values = self.model.tables[fol.VALUE]
        if isinstance(term, FolNode) and isinstance(term.head, FolSymbol):
            table, row = self.model.tables[term.head], self.row(term, given)
            if row not in table:
                self.add_fact(term.head, row, next(iter(table.values())) if table else self.new_element(THING))
            if (table[row],) not in values:
                self.add_fact(fol.VALUE, (table[row],), next(each for each in count() if each not in values.values()))
        row = (self.model.value(term, given),)
        return row in self.model.tables[fol.NUMERIC] or self.add_fact(fol.NUMERIC, row, True)

    def satisfy_comparison(self, formula: FolNode, given: Assignment, wanted: bool) -> bool:
        """Bring a count nearer to what is wanted, or choose a number that is still open."""
        sides = formula.args
        values = [self.model.value(each, given) for each in sides]
        if formula.head == "=" and wanted and fol.sort_of(sides[0]) == THING:
            self.wanted_equal[values[0], values[1]] = None
        for at, side in sorted(enumerate(sides), key=lambda each: _kind(each[1]) == "standard"):
            higher = (at == 1) == wanted if formula.head != "=" else not wanted or values[at] < values[1 - at]
            if not isinstance(side, FolNode):
                continue
            if side.head == "count" and higher:
                members = self.model.cases(side, given, values[at])  # type: ignore[arg-type]
                grown = self.witness(side, given, True, members) and self.model.value(side, given) > values[at]
                return grown and self.satisfy(formula, given, wanted)
            if side.head == "count" and self.level and self.reduce_count(side, given):
                return self.satisfy(formula, given, wanted)
            if isinstance(side.head, FolSymbol) and side.head.result == REAL:
                row, step = self.row(side, given), 0 if formula.head == "=" and wanted else 1 if higher else -1
                if row not in self.model.tables[side.head] or self.retract(side.head, row):
                    return self.add_fact(side.head, row, values[1 - at] + step)
        return False

    def reduce_count(self, counted: FolNode, given: Assignment) -> bool:
        """Take a member out of a count. Failing that, two might be one."""
        (variable, body), members = fol.bound(counted), self.model.cases(counted, given, math.inf)
        self.wanted_equal |= dict.fromkeys(pairwise(reversed(members)))
        return self.try_each(reversed(members), lambda each: self.satisfy(body, given | {variable: each}, False))


def _key(atom: FolNode, variable: FolVar, given: Assignment) -> Hashable:
    """The facts that can fit an atom: those of its predicate, with the first argument that is known."""
    known = (at for at, each in enumerate(atom.args) if type(each) is FolVar and each != variable and each in given)
    return next(((atom.head, at, given[atom.args[at]]) for at in known), atom.head)  # type: ignore[index]


def _kind(term: Expression) -> str:
    return term.head.kind if isinstance(term, FolNode) and isinstance(term.head, FolSymbol) else ""
