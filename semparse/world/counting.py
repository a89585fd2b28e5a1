"""Grouped counts and semi-joins: for each row, how many solutions a connected group of goals has, or whether any.

The general method joins one goal to the distinct keys, a piece at a time, and hands the rest back to the solver. These
come first where they apply:

- *Probing* tries each key's first match, then its second, for as long as that settles many keys.
- *Upward* solves a tree-shaped group for a whole relation at once (Yannakakis 1981).
- *By order* answers an inequality by binary search in the sorted values of its other side.
- *By difference* counts those with `y ≠ x` as all of them less the one with `y = x`.
- *By exceptions* counts a negative link: some `y` has `A(y) ∧ ¬R(x,y)` if fewer than all have `A(y) ∧ R(x,y)`.
- *By trial* pairs the keys with a few unrelated candidates at a time, for as long as that settles some.
- *By intersection* closes a cycle from whichever side is shorter for each row (Ngo, Ré and Rudra 2013).

Invariant: all give the same result. With nothing counted, only zero or not has meaning.
Cost: linear in the facts for a tree, n log n for an inequality, n^1.5 for a triangle; memory for one piece a level.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from math import inf, prod
from typing import Protocol

import numpy as np

from semparse.world.arithmetic import Numbers
from semparse.world.bindings import ROW, UNIT, Bindings
from semparse.world.budget import WorkBudget
from semparse.world.calculus import (
    NO_VARIABLES,
    Atom,
    Comparison,
    Not,
    Subgoal,
    ValueExpression,
    Variables,
    components,
    conjoin,
    free_in,
    negate,
    without,
)
from semparse.world.index import Codes, Floats, Mask
from semparse.world.model import Relation
from semparse.world.planning import case_split, cheapest, determines, fanout, has_equation

Counts = Codes | Floats | Mask

FEW = 1024
"""For up to this many rows, the general method is quicker than choosing another."""


class GoalSolver(Protocol):
    """The part of the solver that a `GroupCounter` calls back."""

    domain: Relation
    budget: WorkBudget
    known: dict[Hashable, Counts]

    def holds(self, goals: Sequence[Subgoal], table: Bindings) -> Mask: ...
    def count(self, goal: Subgoal, counted: Variables, table: Bindings) -> Floats: ...
    def solve(self, goals: Sequence[Subgoal], table: Bindings, wanted: Variables) -> Bindings: ...
    def numbers(self, expression: ValueExpression, table: Bindings) -> Numbers: ...
    def crosses(self, goal: Subgoal, rows: float, table: Bindings) -> bool: ...
    def pieces(self, goal: Subgoal, rows: float, goals: Sequence[Subgoal], table: Bindings) -> list[Bindings]: ...
    def advance(
        self, goal: Subgoal, rows: float, goals: Sequence[Subgoal], table: Bindings, wanted: Variables
    ) -> tuple[Bindings, list[Subgoal]]: ...


class GroupCounter:
    def __init__(self, solver: GoalSolver, group: list[Subgoal], counted: Variables, bound: Variables) -> None:
        self.solver, self.group, self.counted, self.bound = solver, group, counted, bound & free_in(group)
        self.first, self.fanout = cheapest(group, self.bound)

    def of(self, table: Bindings) -> Counts:
        first, many = self.first, table.size * self.fanout > FEW
        if many and type(first) is Atom and self._is_root(first) and 2 * table.size > first.relation.size:
            return self._upward(first, table)
        keys, back = table.group(self.bound)
        counts: Counts | None = None
        if self.solver.crosses(first, self.fanout, keys):
            methods = self._by_order, self._by_difference, self._by_exceptions, self._by_trial
            counts = next((found for method in methods if (found := method(keys)) is not None), None)
        elif many and type(first) is Atom:
            counts = self._probed(first, keys) if self._is_root(first) else self._by_intersection(first, keys)
        counts = self._joined(first, keys) if counts is None else counts
        return counts if keys is table else counts[back]

    def _is_root(self, atom: Atom) -> bool:
        """Whether an atom holds the only key, and each of its rows is a different thing to count."""
        linked = len(self.bound) == 1 and self.bound <= atom.free
        return linked and (not self.counted or determines(self.bound | self.counted, atom))

    def _weights(self, rest: list[Subgoal], rows: Bindings) -> Counts:
        counted = self.counted - rows.variables
        return self.solver.count(conjoin(rest), counted, rows) if counted else self.solver.holds(rest, rows)

    def _probed(self, atom: Atom, keys: Bindings) -> Counts:
        if self.counted:
            return self._from_root(atom, keys)
        found, sizes = np.zeros(keys.size, bool), keys.matches(atom.relation, atom.variables)
        waiting, tried, rest = sizes.nonzero()[0], 0, without(self.group, atom)
        while len(waiting) > FEW and self.fanout > 2:
            held = self.solver.holds(rest, keys.take(waiting).nth(atom.relation, atom.variables, tried))
            found[waiting], tried = held, tried + 1
            waiting = waiting[~held & (sizes[waiting] > tried)]
            if 4 * np.count_nonzero(held) < len(held):
                break
        if len(waiting):
            found[waiting] = self._from_root(atom, keys.take(waiting))
        return found

    def _from_root(self, atom: Atom, keys: Bindings) -> Counts:
        most = 4 * keys.matches(atom.relation, atom.variables).sum() > atom.relation.size
        return self._upward(atom, keys) if most else self._joined(atom, keys)

    def _upward(self, atom: Atom, table: Bindings) -> Counts:
        (key,), known = self.bound, self.solver.known
        if (name := (key, self.counted, *self.group)) not in known:
            rows = Bindings(dict(zip(atom.variables, atom.relation.columns, strict=True)), atom.relation.size)
            weights, codes = self._weights(without(self.group, atom), rows), rows.columns[key]
            span = atom.relation.index((atom.variables.index(key),)).span  # its last code stands for all absent ones
            known[name] = self._added(codes, weights, span)
        return known[name].take(table.columns[key], mode="clip")

    def _added(self, owners: Codes, weights: Counts, size: int) -> Counts:
        if weights.dtype != bool:
            return np.bincount(owners, weights, size)
        owners = owners if weights.all() else owners[weights.nonzero()[0]]
        if self.counted:
            return np.bincount(owners, minlength=size)
        found = np.zeros(size, bool)
        found[owners] = True
        return found

    def _by_intersection(self, atom: Atom, keys: Bindings) -> Counts | None:
        fresh = atom.free - self.bound
        sides = [g for g in self.group if type(g) is Atom and len(g.free) == 2 and g.free - self.bound == fresh]
        if len(fresh) != 1 or len(sides) < 2:
            return None
        one, other = sorted(sides, key=lambda side: fanout(side, self.bound))[:2]
        live = keys.may_meet(*[(side.relation, side.variables) for side in (one, other)]).nonzero()[0]
        counts, keys = np.zeros(keys.size), keys.take(live)
        shorter = keys.matches(one.relation, one.variables) <= keys.matches(other.relation, other.variables)
        for side, mask in (one, shorter), (other, ~shorter):
            if mask.any():
                counts[live[mask]] = self._joined(side, keys.where(mask))
        return counts

    def _joined(self, first: Subgoal, keys: Bindings) -> Counts:
        pieces = self.solver.pieces(first, self.fanout, self.group, keys)
        if len(pieces) == 1:
            return self._extended(first, pieces[0])
        found = {at: self._extended(first, pieces[at]) for at in self.solver.budget.pieces(len(pieces))}
        return np.concatenate([found[at] for at in range(len(pieces))], dtype=float)

    def _extended(self, first: Subgoal, keys: Bindings) -> Counts:
        # Keeping the keys spares a sort: with them, the rows are often distinct as they stand.
        wanted = self.counted | {ROW} | (self.bound if self.counted else NO_VARIABLES)
        rows, rest = self.solver.advance(first, self.fanout, self.group, keys.numbered(self.bound), wanted)
        if not rows.size:
            return np.zeros(keys.size, bool)
        if self.counted and not rows.variables <= wanted:
            fixed = determines(wanted, first) if type(first) is Atom else type(first) is Comparison
            if first in rest or not fixed:
                return np.bincount(self.solver.solve(rest, rows, wanted).columns[ROW], minlength=keys.size)
        owners, rows = rows.columns[ROW], rows.only(rows.variables - {ROW})
        if self.counted or keys.size > 1:
            return self._added(owners, self._weights(rest, rows), keys.size)
        start, step = 0, FEW  # one example is enough, so the rows are tried in growing runs
        while start < rows.size and not self.solver.holds(rest, rows.run(start, start + step)).any():
            start, step = start + step, step * 64
        return np.array([start < rows.size])

    def _by_order(self, keys: Bindings) -> Counts | None:
        link, *others = [goal for goal in self.group if goal.free & self.bound]
        order = link.goal if type(link) is Not else link
        if others or type(order) is not Comparison or order.operator == "=":
            return None
        outer, inner = (order.left, order.right) if order.left.free <= self.bound else (order.right, order.left)
        if not outer.free <= self.bound or inner.free & self.bound:
            return None
        rest, wanted, negated = without(self.group, link), self.counted | inner.free, order is not link
        if len(components([*rest, link] if wanted - free_in(rest) else rest, self.bound)) > 1:
            return None  # the candidates would themselves be a cross product
        pool = self.solver.solve(rest, UNIT, wanted)
        if not pool.size:
            return np.zeros(keys.size)
        # Put as `outer < inner` or `outer <= inner`. What is no number fails an inequality, and meets its denial.
        sign = 1 if (order.operator[0] == "<") ^ (outer is order.right) ^ negated else -1
        strict = (len(order.operator) == 1) ^ negated
        both = Numbers.concatenate(self.solver.numbers(inner, pool), self.solver.numbers(outer, keys))
        values, sought = np.split(sign * both.ranks(), [pool.size])
        members, back = pool.group(self.counted)
        best = np.full(members.size, -inf)
        np.maximum.at(best, back, np.where(np.isnan(values), inf if negated else -inf, values))
        best.sort()
        counts = members.size - best.searchsorted(sought, "right" if strict else "left")
        return np.where(np.isnan(sought), members.size * negated, counts)

    def _by_difference(self, keys: Bindings) -> Counts | None:
        listed = free_in([goal for goal in self.group if type(goal) is Atom])
        for link in self.group:
            if type(link) is Not and type(same := link.goal) is Comparison and same.free & self.bound:
                solved, rest = same.solved(self.bound), without(self.group, link)
                if solved and solved[0] in listed and solved[0] in (counted := self.counted or frozenset(solved[:1])):
                    everyone, equal = (self.solver.count(conjoin(g), counted, keys) for g in (rest, [same, *rest]))
                    return everyone - equal
        return None

    def _by_trial(self, keys: Bindings) -> Counts | None:
        atom = self.first
        if self.counted or type(atom) is not Atom or case_split([g for g in self.group if g.free & self.bound]):
            return None
        found, start, rest = np.zeros(keys.size, bool), 0, without(self.group, atom)
        while len(waiting := (~found).nonzero()[0]) and start < atom.relation.size:
            end = start + 1 + FEW * FEW // 4 // len(waiting)
            rows = keys.take(waiting).only(self.bound)
            rows = rows.join(Relation([column[start:end] for column in atom.relation.columns]), atom.variables)
            self.solver.budget.spend(rows.size)
            found[waiting], start = self.solver.holds(rest, rows).reshape(len(waiting), -1).any(axis=1), end
            if start < atom.relation.size and not found[waiting].any():
                found[waiting] = self._joined(atom, keys.take(waiting))
                break
        return found

    def _by_exceptions(self, keys: Bindings) -> Counts | None:
        """The candidates less those that break a link to the keys."""
        bound, counted, solver = self.bound, self.counted, self.solver
        links = [goal for goal in self.group if goal.free & bound]
        linked, broken = free_in(links) - bound, negate(conjoin(links))
        if (counted and not linked <= counted) or fanout(broken, bound) == inf:
            return None
        if any(map(has_equation, links)) or (not counted and case_split(links)):
            return None
        varied, inner = counted or linked, [goal for goal in self.group if not goal.free & bound]
        pools = [UNIT.join(solver.domain, [variable]) for variable in varied - free_in(inner)]
        pools += [solver.solve(goals, UNIT, varied & free_in(goals)) for goals in components(inner, bound)]
        candidates = float(prod(pool.size for pool in pools))
        counts, doubtful = np.full(keys.size, candidates), np.full(keys.size, candidates > 0)
        if not counted and type(broken) is Atom:  # a key with fewer facts than there are candidates cannot break all
            doubtful &= keys.matches(broken.relation, broken.variables) >= candidates
        if doubtful.any():
            exceptions = conjoin([*map(Bindings.as_goal, pools), broken])
            counts[doubtful] -= solver.count(exceptions, varied, keys.where(doubtful))
        return counts
