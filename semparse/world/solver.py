"""Solves goals a set at a time: by joins, semi-joins and grouped counts over tables of assignments.

A conjunction first filters by the goals whose variables are bound. What remains falls into groups that
share no unbound variable. A group whose variables nobody wants is a semi-join (Yannakakis 1981): it is
solved once for each distinct key, and gives a mask. Otherwise the goal of least fan-out is joined in.

Where that join would pair every row with every candidate, two rewritings avoid it. A negative link is
counted: some `y` has `A(y) ∧ ¬R(x,y)` if fewer than all have `A(y) ∧ R(x,y)`. A disjunction is split
into its cases. Only a variable that nothing confines runs over the domain.

Invariant: a table's rows are distinct, and satisfy every goal that has been taken off the list.
Cost: the sum of the tables' sizes, which for tree-shaped conjunctions is linear in the facts.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, prod

import numpy as np

from semparse.world.goals import (
    NO_VARIABLES,
    Arithmetic,
    Atom,
    Comparison,
    Constant,
    Count,
    Expression,
    Goal,
    Iff,
    Measure,
    Not,
    Only,
    Or,
    Variable,
    Variables,
    components,
    conjoin,
    conjuncts,
    free_in,
    negate,
)
from semparse.world.index import Column, Mask, Numbers
from semparse.world.measures import summarise
from semparse.world.model import NOTHING, Codebook, Relation
from semparse.world.planning import case_split, cheapest, fanout, has_equation, seed
from semparse.world.table import ROW, Table

SMALL_PRODUCT = 10_000
"""A cross product of up to this many rows is quicker to build than to avoid."""

UNIT = Table({}, 1)

_OPERATORS: dict[str, np.ufunc] = {
    "=": np.equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
}


def _without(goals: Sequence[Goal], done: Goal) -> list[Goal]:
    return [goal for goal in goals if goal is not done]


class Solver:
    def __init__(self, codebook: Codebook) -> None:
        self.codebook, self.domain = codebook, codebook.model.domain

    def test(self, goal: Goal, table: Table) -> Mask:
        """Which rows satisfy a goal whose variables they all bind."""
        if type(goal) is Atom:
            return table.matched(goal.relation, goal.variables)
        if type(goal) is Not:
            return ~self.test(goal.goal, table)
        if type(goal) is Comparison:
            return self._compare(goal, table)
        if type(goal) is Iff:
            return ~(self.test(goal.left, table) ^ self.test(goal.right, table))
        if type(goal) is Or:
            rest = table.numbered(goal.free)
            for part in goal.parts:
                if rest.size:
                    rest = rest.where(~self.test(part, rest))
        else:
            rest, _ = self._narrow(conjuncts(goal), table.numbered(goal.free), NO_VARIABLES)
        mask = np.full(table.size, type(goal) is Or)
        mask[rest.columns[ROW]] = type(goal) is not Or
        return mask

    def count(self, goal: Goal, counted: Variables, table: Table) -> Numbers:
        """For each row, how many assignments to the goal's other variables, `counted`, satisfy it."""
        rows, goals = self._narrow(conjuncts(goal), table.numbered(goal.free), counted)
        counts = np.zeros(table.size)
        if rows.size:
            found = np.full(rows.size, float(self.domain.size) ** len(counted - goal.free))
            for group in components(goals, rows.variables):
                found *= self._tally(group, counted & free_in(group), rows)
            counts[rows.columns[ROW]] = found
        return counts

    def solve(self, goals: Sequence[Goal], table: Table, wanted: Variables) -> Table:
        """The values of the wanted variables in those extensions of the rows that satisfy the goals."""
        return self._search(goals, table, wanted).project(wanted)

    def _search(self, goals: Sequence[Goal], table: Table, wanted: Variables) -> Table:
        """As `solve`, but other columns may be left in."""
        table, goals = self._narrow(goals, table, wanted)
        while goals and table.size:
            table, goals = self._advance(goals, table.project(wanted | free_in(goals)), wanted)
            table, goals = self._narrow(goals, table, wanted)
        if not table.size:
            return Table.empty(wanted)
        for variable in wanted - table.variables:
            table = table.join(self.domain, [variable])
        return table

    def _narrow(self, goals: Sequence[Goal], table: Table, wanted: Variables) -> tuple[Table, list[Goal]]:
        """Filter by each goal that has no wanted variable to bind, and return the others."""
        bound, others = table.variables, []
        for goal in sorted([g for g in goals if g.free <= bound], key=lambda g: type(g) is not Atom):
            if table.size:
                table = table.where(self.test(goal, table))
        for group in components([g for g in goals if not g.free <= bound], bound):
            if (free_in(group) - bound) & wanted:
                others += group
            elif table.size:
                table = table.where(self._tally(group, NO_VARIABLES, table) > 0)
        return table, others

    def _advance(self, goals: Sequence[Goal], table: Table, wanted: Variables) -> tuple[Table, list[Goal]]:
        """Bind at least one more variable, and return the goals that are left."""
        bound = table.variables
        goal, rows = cheapest(goals, bound)
        if rows == inf or self._crosses(goal, rows, table):
            if choice := case_split(goals if rows == inf else [g for g in goals if g.free & bound]):
                return self._cases(choice, _without(goals, choice), table, wanted), []
            if rows == inf:
                return table.join(self.domain, [seed(goals, bound)]), list(goals)
        rest = _without(goals, goal)
        if type(goal) is Atom:
            table = table.join(goal.relation, goal.variables)
        elif type(goal) is Comparison and (solved := goal.solved(bound)):
            codes = self._codes(solved[1], table)
            table = table.assign(solved[0], codes).where(codes != NOTHING)
        else:
            assert type(goal) is Or
            table = self._cases(goal, [], table, bound | (goal.free & (wanted | free_in(rest))))
        return table, rest

    def _cases(self, choice: Or, others: list[Goal], table: Table, wanted: Variables) -> Table:
        cases = [self._search([*conjuncts(part), *others], table, wanted) for part in choice.parts]
        return Table.union(cases, wanted)

    def _crosses(self, goal: Goal, rows: float, table: Table) -> bool:
        """Whether joining a goal of this fan-out might pair many rows with many unrelated ones."""
        unrelated = rows == inf or type(goal) is Or or not goal.free & table.variables
        return unrelated and table.size > 1 and table.size * min(rows, self.domain.size) > SMALL_PRODUCT

    def _tally(self, group: list[Goal], counted: Variables, table: Table) -> Column | Numbers | Mask:
        """As `count`, for one connected group. With nothing counted, only zero or not has meaning."""
        if len(group) == 1 and type(atom := group[0]) is Atom:
            if not counted:
                return table.matched(atom.relation, atom.variables)
            if atom.free - table.variables == counted:
                return table.matches(atom.relation, atom.variables)
        keys, back = table.group(free_in(group))
        counts: Column | Numbers | None = self._by_exceptions(group, counted, keys)
        if counts is None:
            # Keeping the keys spares a sort: with them, the rows are often distinct as they stand.
            wanted = counted | {ROW} | (keys.variables if counted else NO_VARIABLES)
            rows, rest = self._advance(group, keys.numbered(keys.variables), wanted)
            rows = self.solve(rest, rows, wanted) if counted else self._search(rest, rows, wanted)
            counts = np.bincount(rows.columns[ROW], minlength=keys.size)
        return counts[back]

    def _by_exceptions(self, group: list[Goal], counted: Variables, keys: Table) -> Numbers | None:
        """The candidates less those that break a link to the keys, if that saves a cross product."""
        bound = keys.variables
        if keys.size < 2 or not self._crosses(*cheapest(group, bound), keys):
            return None
        links = [goal for goal in group if goal.free & bound]
        linked, broken = free_in(links) - bound, negate(conjoin(links))
        if (counted and not linked <= counted) or fanout(broken, bound) == inf:
            return None
        if any(map(has_equation, links)) or (not counted and case_split(links)):
            return None
        varied, inner = counted or linked, [goal for goal in group if not goal.free & bound]
        pools = [Atom(self.domain, [variable]) for variable in varied - free_in(inner)]
        for goals in components(inner, bound):
            pool = self.solve(goals, UNIT, varied & free_in(goals))
            pools.append(Atom(Relation(list(pool.columns.values())), list(pool.columns)))
        candidates = float(prod(pool.relation.size for pool in pools))
        if not candidates:
            return np.zeros(keys.size)
        return candidates - self.count(conjoin([*pools, broken]), varied, keys)

    def _compare(self, goal: Comparison, table: Table) -> Mask:
        sides = goal.left, goal.right
        if goal.operator == "=" and not any(isinstance(side, Arithmetic | Count | Measure) for side in sides):
            left, right = (self._codes(side, table) for side in sides)
            return np.asarray((left == right) & (left != NOTHING))
        return np.asarray(_OPERATORS[goal.operator](*[self._numbers(side, table) for side in sides]))

    def _codes(self, expression: Expression, table: Table) -> Column:
        if type(expression) is Variable:
            return table.columns[expression.variable]
        if type(expression) is Constant:
            return np.full(table.size, expression.code)
        if type(expression) is Only:
            keys, back = table.group(expression.free)
            wanted = keys.variables | {ROW, expression.variable}
            found = self.solve(conjuncts(expression.goal), keys.numbered(keys.variables), wanted).columns
            codes = np.full(keys.size, NOTHING)
            codes[found[ROW]] = found[expression.variable]
            codes[np.bincount(found[ROW], minlength=keys.size) > 1] = NOTHING
            return codes[back]
        return self.codebook.encode_numbers(self._numbers(expression, table))

    def _measure(self, measure: Measure, table: Table) -> Numbers:
        keys, back = table.group(measure.free)
        rows = self.solve(conjuncts(measure.goal), keys.numbered(measure.free), measure.free | measure.own | {ROW})
        values = self._numbers(measure.value, rows) if rows.size else np.empty(0)
        found, lacking = summarise(measure.name, values, rows.columns[ROW], keys.size)
        if measure.name == "sum" and lacking.any():  # no members add up to 0, but members without values do not
            members = self.count(measure.members, frozenset([measure.variable]), keys.where(lacking))
            found[lacking] = np.where(members, np.nan, 0)
        return found[back]

    def _numbers(self, expression: Expression, table: Table) -> Numbers:
        """NaN stands for what is not a number, so that no comparison with it holds."""
        if type(expression) is Count:
            return self.count(expression.goal, frozenset([expression.variable]), table)
        if type(expression) is Measure:
            return self._measure(expression, table)
        if type(expression) is Arithmetic:
            left, right = self._numbers(expression.left, table), self._numbers(expression.right, table)
            with np.errstate(all="ignore"):
                result = _OPERATORS[expression.operator](left, right)
            return np.where(np.isfinite(result), result, np.nan)
        return self.codebook.numbers(self._codes(expression, table))
