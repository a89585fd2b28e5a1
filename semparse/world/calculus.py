"""The relational calculus that the solver runs. A *goal* is a condition on numbered variables, as in Datalog.

Invariant: conjunctions and disjunctions are flat, a conjunction holds the existential quantifiers of
its parts, and negation stands only before an atom, a comparison or a conjunction that its
quantifiers hold together.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from semparse.world.model import Relation

Variables = frozenset[int]
NO_VARIABLES: Variables = frozenset()


class Subgoal:
    """A condition on the variables in `free`."""

    free: Variables


class ValueExpression:
    """An entity or number that depends on the variables in `free`."""

    free: Variables


def free_in(nodes: Iterable[Subgoal | ValueExpression]) -> Variables:
    return NO_VARIABLES.union(*[node.free for node in nodes])


class Variable(ValueExpression):
    def __init__(self, variable: int) -> None:
        self.variable, self.free = variable, frozenset([variable])


class GroundValue(ValueExpression):
    def __init__(self, code: int) -> None:
        self.code, self.free = code, NO_VARIABLES


class Arithmetic(ValueExpression):
    def __init__(self, operator: str, left: ValueExpression, right: ValueExpression) -> None:
        self.operator, self.left, self.right, self.free = operator, left, right, left.free | right.free


class SetFunction(ValueExpression):
    """Something computed from the values of `variable` that satisfy `goal`."""

    def __init__(self, variable: int, goal: Subgoal) -> None:
        self.variable, self.goal, self.free = variable, goal, goal.free - {variable}


class Count(SetFunction):
    """How many they are."""


class Only(SetFunction):
    """The value if there is exactly one, and otherwise nothing."""


class Measure(ValueExpression):
    """The sum, average, maximum or minimum of a number over the values of `variable` that satisfy `members`."""

    def __init__(
        self, name: str, variable: int, members: Subgoal, condition: Subgoal, value: ValueExpression, own: Variables
    ) -> None:
        """`condition` says that a member has a value, and binds the variables `own` for `value`."""
        self.name, self.variable, self.members, self.value = name, variable, members, value
        self.goal, self.own = conjoin([members, condition]), own | {variable}
        self.free = free_in([members, condition, value]) - self.own


class Atom(Subgoal):
    """The relation has rows, and the variables are distinct."""

    def __init__(self, relation: Relation, variables: Sequence[int]) -> None:
        self.relation, self.variables, self.free = relation, variables, frozenset(variables)


class Comparison(Subgoal):
    def __init__(self, operator: str, left: ValueExpression, right: ValueExpression) -> None:
        self.operator, self.left, self.right, self.free = operator, left, right, left.free | right.free

    def solved(self, bound: Variables) -> tuple[int, ValueExpression] | None:
        """The unbound variable to which an equation gives a value, and that value."""
        if self.operator == "=":
            for target, value in (self.left, self.right), (self.right, self.left):
                if type(target) is Variable and target.variable not in bound and value.free <= bound:
                    return target.variable, value
        return None


class Not(Subgoal):
    def __init__(self, goal: Subgoal) -> None:
        self.goal, self.free = goal, goal.free


class Iff(Subgoal):
    def __init__(self, left: Subgoal, right: Subgoal) -> None:
        self.left, self.right, self.free = left, right, left.free | right.free


class And(Subgoal):
    """Some values of the `hidden` variables satisfy all the parts."""

    def __init__(self, parts: Sequence[Subgoal], hidden: Iterable[int] = ()) -> None:
        mentioned = free_in(parts)
        self.parts, self.hidden = parts, mentioned.intersection(hidden)
        self.free = mentioned - self.hidden


class Or(Subgoal):
    def __init__(self, parts: Sequence[Subgoal]) -> None:
        self.parts, self.free = parts, free_in(parts)


ALWAYS, NEVER = And([]), Or([])


def conjuncts(goal: Subgoal) -> Sequence[Subgoal]:
    return goal.parts if type(goal) is And else [goal]


def without(goals: Sequence[Subgoal], done: Subgoal) -> list[Subgoal]:
    return [goal for goal in goals if goal is not done]


def components(goals: Sequence[Subgoal], bound: Variables) -> list[list[Subgoal]]:
    """The goals in groups that share no unbound variable, and so can be solved apart."""
    if len(goals) < 2:
        return [[goal] for goal in goals]
    users = defaultdict(list)
    for goal in goals:
        for variable in goal.free - bound:
            users[variable].append(goal)
    groups, seen = [], set()
    for first in goals:
        if first not in seen:
            seen.add(first)
            groups.append(group := [first])
            for goal in group:  # which grows as it is read
                for variable in goal.free:
                    linked = [other for other in users.pop(variable, ()) if other not in seen]
                    seen.update(linked)
                    group += linked
    return groups


def conjoin(goals: Sequence[Subgoal], hidden: Iterable[int] = ()) -> Subgoal:
    if NEVER in goals:
        return NEVER
    parts = [part for goal in goals for part in conjuncts(goal)]
    whole = And(parts, NO_VARIABLES.union(hidden, *[goal.hidden for goal in goals if type(goal) is And]))
    return whole if len(parts) > 1 or whole.hidden else parts[0] if parts else ALWAYS


def disjoin(goals: Sequence[Subgoal]) -> Subgoal:
    if ALWAYS in goals:
        return ALWAYS
    parts = [part for goal in goals for part in (goal.parts if type(goal) is Or else [goal])]
    return Or(parts) if len(parts) > 1 else parts[0] if parts else NEVER


def negate(goal: Subgoal) -> Subgoal:
    if type(goal) is Not:
        return goal.goal
    if type(goal) is Or:
        return conjoin([negate(part) for part in goal.parts])
    if type(goal) is And:
        groups = [conjoin(group, goal.hidden) for group in components(goal.parts, goal.free)]
        return disjoin([Not(group) if type(group) is And else negate(group) for group in groups])
    return Not(goal)
