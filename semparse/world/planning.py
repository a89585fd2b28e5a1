"""Which goal to solve next, judged from the sizes of relations and which variables are bound.

A goal *confines* its unbound variables if it can list their values without trying the whole domain: an
atom, a solved equation, or a combination of them. Its *fan-out* is how many rows it is expected to give
for each row that it gets, and infinite if it does not confine them. Plans are greedy in fan-out.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, prod

from semparse.world.calculus import And, Atom, Comparison, Or, Subgoal, Variables, free_in

_MOST_CASES = 64


def fanout(goal: Subgoal, bound: Variables) -> float:
    if type(goal) is Atom:
        relation = goal.relation
        keys = prod([relation.index((at,)).variety for at, v in enumerate(goal.variables) if v in bound])
        return relation.size / min(keys, relation.size)
    if type(goal) is Comparison:
        return 1 if goal.solved(bound) else inf
    if type(goal) is Or:
        unbound = goal.free - bound
        return sum(fanout(part, bound) if unbound <= part.free else inf for part in goal.parts)
    if type(goal) is And:
        reached, rows = _follow(goal.parts, bound, goal.free)
        return rows if goal.free <= reached else inf
    return inf


def determines(known: Variables, atom: Atom) -> bool:
    """Whether some of an atom's variables fix the rest."""
    positions = tuple([at for at, variable in enumerate(atom.variables) if variable in known])
    if not positions:
        return atom.relation.size == 1
    return atom.free <= known or atom.relation.index(positions).unique


def cheapest(goals: Sequence[Subgoal], bound: Variables) -> tuple[Subgoal, float]:
    """Of some goals with unbound variables, the one with the least fan-out, and that fan-out."""
    return min([(goal, fanout(goal, bound)) for goal in goals], key=lambda choice: choice[1])


def _follow(goals: Sequence[Subgoal], bound: Variables, wanted: Variables) -> tuple[Variables, float]:
    """What is bound once the wanted variables are, or nothing more can be; and the fan-out till then."""
    rows = 1.0
    while not wanted <= bound:
        goal, factor = cheapest([goal for goal in goals if not goal.free <= bound], bound)
        if factor == inf:
            break
        bound, rows = bound | goal.free, rows * factor
    return bound, rows


def seed(goals: Sequence[Subgoal], bound: Variables) -> int:
    """The variable to run over the domain when none is confined: the one that lets most others follow."""
    wanted = free_in(goals)
    return max(sorted(wanted - bound), key=lambda v: len(_follow(goals, bound | {v}, wanted)[0]))


def case_split(goals: Sequence[Subgoal]) -> Or | None:
    """A disjunction whose cases can be solved one by one, unless the others would multiply them."""
    choices = sorted([goal for goal in goals if type(goal) is Or], key=lambda goal: -len(goal.parts))
    return choices[0] if choices and prod(len(goal.parts) for goal in choices[1:]) <= _MOST_CASES else None


def has_equation(goal: Subgoal) -> bool:
    """Whether a goal might give a variable a number from outside the domain."""
    if isinstance(goal, And | Or):
        return any(map(has_equation, goal.parts))
    return type(goal) is Comparison and goal.operator == "="
