"""Solves goals a set at a time: by joins, semi-joins and grouped counts over tables of assignments.

A conjunction first filters by the goals whose variables are bound. What remains falls into groups that
share no unbound variable. A group whose variables nobody wants is a semi-join (Yannakakis 1981): it is
solved once for each distinct key, and gives a mask. Otherwise the goal of least fan-out is joined in.

Where that join would pair every row with every candidate, a disjunction is split into its cases, and
`counting` has methods for negations and inequalities. Only a variable that nothing confines runs over the domain.

Invariant: a table's rows are distinct, and satisfy every goal that has been taken off the list.
Cost: the sum of the tables' sizes, which for tree-shaped conjunctions is linear in the facts.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import pairwise
from math import inf

import numpy as np

from semparse.world.arithmetic import Numbers, aggregate
from semparse.world.bindings import ROW, UNIT, Bindings
from semparse.world.budget import WorkBudget, check_rows, row_weight
from semparse.world.calculus import (
    NO_VARIABLES,
    Arithmetic,
    Atom,
    Comparison,
    Count,
    GroundValue,
    Iff,
    Measure,
    Not,
    Only,
    Or,
    Subgoal,
    ValueExpression,
    Variable,
    Variables,
    components,
    conjuncts,
    free_in,
    without,
)
from semparse.world.counting import Counts, GroupCounter
from semparse.world.index import Codes, Floats, Mask
from semparse.world.model import NOTHING, Codebook
from semparse.world.planning import case_split, cheapest, seed

SMALL_PRODUCT = 10_000
"""A cross product of up to this many rows is quicker to build than to avoid."""

PIECE = 2**18
"""A larger join is made in pieces of about this many rows."""

_SAMPLE = 16
_WIDE = 4  # columns, beyond which a piece has fewer rows


def _in_order(goals: Sequence[Subgoal], bound: Variables) -> list[list[Subgoal]]:
    """Groups that can be solved apart: first each bound goal alone, atoms leading."""
    if len(goals) == 1:
        return [[goals[0]]]
    tests = sorted([[goal] for goal in goals if goal.free <= bound], key=lambda group: type(group[0]) is not Atom)
    return tests + components([goal for goal in goals if not goal.free <= bound], bound)


class Solver:
    def __init__(self, codebook: Codebook) -> None:
        self.codebook, self.domain = codebook, codebook.model.domain
        self.known: dict[Hashable, Counts] = {}  # what would be the same for every piece of a table
        self._constants: dict[ValueExpression, Numbers] = {}
        self.budget = WorkBudget()

    def test(self, goal: Subgoal, table: Bindings) -> Mask:
        """Which rows satisfy a goal whose variables they all bind."""
        if type(goal) is Atom:
            return table.matched(goal.relation, goal.variables)
        if type(goal) is Not:
            return ~self.test(goal.goal, table)
        if type(goal) is Comparison:
            return self._compare(goal, table)
        if type(goal) is Iff:
            return ~(self.test(goal.left, table) ^ self.test(goal.right, table))
        table = table if table.variables <= goal.free else table.numbered(goal.free)
        if type(goal) is Or:
            return ~self.holds([Not(part) for part in goal.parts], table)
        return self.holds(conjuncts(goal), table)

    def holds(self, goals: Sequence[Subgoal], table: Bindings) -> Mask:
        """Which rows have some extension that satisfies the goals. Each goal sees only the rows that are left."""
        mask = None
        for group in _in_order(goals, table.variables):
            if mask is None or (left := np.count_nonzero(mask)) == table.size:
                mask = self._allows(group, table)
            elif left:
                rows = mask.nonzero()[0]
                mask[rows] = self._allows(group, table.take(rows))
        return np.ones(table.size, bool) if mask is None else mask

    def _allows(self, group: list[Subgoal], table: Bindings) -> Mask:
        if group[0].free <= table.variables:
            return self.test(group[0], table)
        return self._count_group(group, NO_VARIABLES, table).astype(bool, copy=False)

    def count(self, goal: Subgoal, counted: Variables, table: Bindings) -> Floats:
        """For each row, how many assignments to the goal's other variables, `counted`, satisfy it."""
        rows, goals = self._narrow(conjuncts(goal), table.numbered(goal.free), counted)
        counts = np.zeros(table.size)
        if rows.size:
            found = np.full(rows.size, float(self.domain.size) ** len(counted - goal.free))
            for group in components(goals, rows.variables):
                found *= self._count_group(group, counted & free_in(group), rows)
            counts[rows.columns[ROW]] = found
        return counts

    def solve(self, goals: Sequence[Subgoal], table: Bindings, wanted: Variables) -> Bindings:
        """The values of the wanted variables in those extensions of the rows that satisfy the goals."""
        return self._search(goals, table, wanted).project(wanted)

    def _search(self, goals: Sequence[Subgoal], table: Bindings, wanted: Variables) -> Bindings:
        """As `solve`, but other columns may be left in."""
        table, goals = self._narrow(goals, table, wanted)
        while goals and table.size:
            table = table.project(wanted | free_in(goals))
            goal, rows = cheapest(goals, table.variables)
            if self.crosses(goal, rows, table) and (pooled := self._pooled(goals, table.variables, wanted)):
                table, goals = self._narrow(pooled, table, wanted)
                continue
            filtered = len(goals) > 1 or rows == inf  # otherwise the join is the result, and is built or refused whole
            if filtered and len(pieces := self.pieces(goal, rows, goals, table)) > 1:
                return self._piecewise(goal, rows, goals, pieces, wanted)
            table, goals = self.advance(goal, rows, goals, table, wanted)
            table, goals = self._narrow(goals, table, wanted)
        if not table.size:
            return Bindings.empty(wanted)
        for variable in wanted - table.variables:
            table = table.join(self.domain, [variable])
        return table

    def _pooled(self, goals: Sequence[Subgoal], bound: Variables, wanted: Variables) -> list[Subgoal] | None:
        """With a group that is unrelated to the table solved once, so that only its solutions are paired with rows."""
        for group in components(goals, bound):
            if len(group) > 1 and not free_in(group) & bound:
                pool = self.solve(group, UNIT, wanted & free_in(group))
                return [pool.as_goal(), *[goal for goal in goals if goal not in group]]
        return None

    def _narrow(self, goals: Sequence[Subgoal], table: Bindings, wanted: Variables) -> tuple[Bindings, list[Subgoal]]:
        """Filter by each goal that has no wanted variable to bind, and return the others."""
        others, wanted = [], wanted - table.variables
        for group in _in_order(goals, table.variables):
            if free_in(group) & wanted:
                others += group
            elif table.size:
                table = table.where(self._allows(group, table))
        return table, others

    def _piecewise(
        self, goal: Subgoal, rows: float, goals: Sequence[Subgoal], pieces: list[Bindings], wanted: Variables
    ) -> Bindings:
        found, size = [], 0
        for at in self.budget.pieces(len(pieces)):
            table, rest = self.advance(goal, rows, goals, pieces[at], wanted)
            found.append(self.solve(rest, table, wanted))
            size = check_rows(size + found[-1].size, len(wanted))
            if len(found) == _SAMPLE:  # refuse now what is well on the way to twice the limit
                check_rows(size * len(pieces) // _SAMPLE // 2, len(wanted))
        return Bindings.union(found, wanted)

    def _splits(self, goal: Subgoal, rows: float, goals: Sequence[Subgoal], table: Bindings) -> Or | None:
        """The disjunction to take case by case, if joining a goal of this fan-out would be a cross product."""
        if rows == inf:
            return case_split(goals)
        return case_split([g for g in goals if g.free & table.variables]) if self.crosses(goal, rows, table) else None

    def advance(
        self, goal: Subgoal, rows: float, goals: Sequence[Subgoal], table: Bindings, wanted: Variables
    ) -> tuple[Bindings, list[Subgoal]]:
        """Bind at least one more variable, by a goal of this fan-out if it can, and return the goals that are left."""
        bound = table.variables
        if choice := self._splits(goal, rows, goals, table):
            return self._cases(choice, without(goals, choice), table, wanted), []
        if rows == inf:
            return table.join(self.domain, [seed(goals, bound)]), list(goals)
        rest = without(goals, goal)
        if type(goal) is Atom:
            table = table.join(goal.relation, goal.variables)
        elif type(goal) is Comparison and (solved := goal.solved(bound)):
            codes = self._codes(solved[1], table)
            table = table.assign(solved[0], codes).where(codes != NOTHING)
        else:
            assert type(goal) is Or
            table = self._cases(goal, [], table, bound | (goal.free & (wanted | free_in(rest))))
        return table, rest

    def _cases(self, choice: Or, others: list[Subgoal], table: Bindings, wanted: Variables) -> Bindings:
        cases, size = [], 0
        for part in choice.parts:
            cases.append(self._search([*conjuncts(part), *others], table, wanted).only(wanted))
            size = check_rows(size + cases[-1].size, len(wanted))
        return Bindings.union(cases, wanted)

    def crosses(self, goal: Subgoal, rows: float, table: Bindings) -> bool:
        """Whether joining a goal of this fan-out might pair many rows with many unrelated ones."""
        unrelated = rows == inf or type(goal) is Or or not goal.free & table.variables
        return unrelated and table.size > 1 and table.size * min(rows, self.domain.size) > SMALL_PRODUCT

    def pieces(self, goal: Subgoal, rows: float, goals: Sequence[Subgoal], table: Bindings) -> list[Bindings]:
        """A table in runs, each small enough to `advance`."""
        most = goal.relation.size if type(goal) is Atom else self.domain.size if rows == inf else int(rows)
        width = len(table.variables | goal.free) - 1
        piece = max(1, PIECE * _WIDE // max(width, _WIDE))  # a long formula holds a piece at each of its levels
        if table.size < 2 or table.size * most <= piece or self._splits(goal, rows, goals, table):
            return [table]
        sizes = table.matches(goal.relation, goal.variables) if type(goal) is Atom else np.full(table.size, most)
        ends = sizes.cumsum()
        self.budget.spend(row_weight(int(ends[-1]), width))
        cuts = np.unique(ends.searchsorted(np.arange(piece, ends[-1], piece), "right")).tolist()
        return [table.run(start, end) for start, end in pairwise([0, *cuts, table.size]) if start < end]

    def _count_group(self, group: list[Subgoal], counted: Variables, table: Bindings) -> Counts:
        """As `count`, for one connected group. With nothing counted, only zero or not has meaning."""
        if len(group) == 1 and type(atom := group[0]) is Atom:
            if not counted:
                return table.matched(atom.relation, atom.variables)
            if atom.free - table.variables == counted:
                return table.matches(atom.relation, atom.variables)
        return GroupCounter(self, group, counted, table.variables).of(table)

    def _compare(self, goal: Comparison, table: Bindings) -> Mask:
        sides = goal.left, goal.right
        if goal.operator == "=" and not any(isinstance(side, Arithmetic | Count | Measure) for side in sides):
            left, right = (self._codes(side, table) for side in sides)
            return np.asarray((left == right) & (left != NOTHING))
        return self.numbers(goal.left, table).compare(goal.operator, self.numbers(goal.right, table))

    def _codes(self, expression: ValueExpression, table: Bindings) -> Codes:
        if type(expression) is Variable:
            return table.columns[expression.variable]
        if type(expression) is GroundValue:
            return np.full(table.size, expression.code)
        if type(expression) is Only:
            keys, back = table.group(expression.free)
            wanted = keys.variables | {ROW, expression.variable}
            found = self.solve(conjuncts(expression.goal), keys.numbered(keys.variables), wanted).columns
            codes = np.full(keys.size, NOTHING)
            codes[found[ROW]] = found[expression.variable]
            codes[np.bincount(found[ROW], minlength=keys.size) > 1] = NOTHING
            return codes[back]
        return self.codebook.encode_numbers(self.numbers(expression, table))

    def _measure(self, measure: Measure, table: Bindings) -> Numbers:
        keys, back = table.group(measure.free)
        rows = self.solve(conjuncts(measure.goal), keys.numbered(measure.free), measure.free | measure.own | {ROW})
        values = self.numbers(measure.value, rows) if rows.size else Numbers.of([])
        found = aggregate(measure.name, values, rows.columns[ROW], keys.size)
        if measure.name == "sum" and (lacking := ~found.valid).any():
            members = self.count(measure.members, frozenset([measure.variable]), keys.where(lacking))
            found.floats[lacking] = np.where(members, np.nan, 0)  # the sum of no members is 0
        return found.take(back)

    def numbers(self, expression: ValueExpression, table: Bindings) -> Numbers:
        """An expression's value in each row."""
        if not expression.free and table is not UNIT:
            if expression not in self._constants:
                self._constants[expression] = self.numbers(expression, UNIT)
            return self._constants[expression].take(np.zeros(table.size, np.intp))
        if type(expression) is Count:
            return Numbers(self.count(expression.goal, frozenset([expression.variable]), table))
        if type(expression) is Measure:
            return self._measure(expression, table)
        if type(expression) is Arithmetic:
            left, right = self.numbers(expression.left, table), self.numbers(expression.right, table)
            return left.calculate(expression.operator, right)
        return self.codebook.numbers(self._codes(expression, table))
