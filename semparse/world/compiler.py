"""Turns a checked, classical formula into a goal."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

import numpy as np

from semparse.logic import TRUE, App, Bind, Const, Free, Num, Op, Term, Var, mentions, parts
from semparse.logic import operator as operator_of
from semparse.logic.partiality import as_comparison
from semparse.logic.shapes import builtin, is_lambda
from semparse.world.calculus import (
    ALWAYS,
    NEVER,
    NO_VARIABLES,
    Arithmetic,
    Atom,
    Comparison,
    Count,
    GroundValue,
    Iff,
    Measure,
    Only,
    Subgoal,
    ValueExpression,
    Variable,
    Variables,
    conjoin,
    conjuncts,
    disjoin,
    free_in,
    negate,
    without,
)
from semparse.world.model import Codebook, Relation
from semparse.world.names import as_number
from semparse.world.planning import determines, has_equation

Scope = tuple[ValueExpression, ...]  # what each enclosing binder's variable stands for, outermost first


class Compiler:
    def __init__(self, codebook: Codebook) -> None:
        self.codebook, self.model = codebook, codebook.model
        self._numbering = count()
        self._biconditionals = 0

    def variable(self) -> Variable:
        return Variable(next(self._numbering))

    def goal(self, term: Term, scope: Scope) -> Subgoal:
        match term:
            case App(Const(name) | Free(name), args):
                if builtin(term, "counting"):
                    return self.goal(as_comparison(term), scope)
                if builtin(term, "measuring"):
                    return self._superlative(name, args, scope)
                return self._atom(self.model.relations[name], [self._expression(a, scope) for a in args])
            case Bind("exists", body):
                variable = self.variable()
                return self._exists(variable, self.goal(body, (*scope, variable)))
            case Bind("all", Op("iff", (body, Op("=", (Var(0), Var(other)))))) if other:
                if not mentions(body, other):
                    return self._description(scope[-other], body, scope)
            case Op("not", (operand,)):
                return negate(self.goal(operand, scope))
            case Op("and", operands):
                return conjoin([self.goal(operand, scope) for operand in operands])
            case Op("or", operands):
                return disjoin([self.goal(operand, scope) for operand in operands])
            case Op("implies", (left, right)):
                return disjoin([negate(self.goal(left, scope)), self.goal(right, scope)])
            case Op("iff", (left, right)):
                return self._biconditional(left, right, scope)
            case Op(operator, (left, right)):
                return Comparison(operator, self._expression(left, scope), self._expression(right, scope))
            case Const(name) | Free(name):
                return ALWAYS if term == TRUE or self.model.propositions.get(name) else NEVER
        assert type(term) is Bind
        return negate(self._counterexample(term, scope))

    def _counterexample(self, universal: Bind, scope: Scope) -> Subgoal:
        """That a universal has one. Of `all x y.P` it is `exists x y.¬P`, with no negations between the binders."""
        body, inner = universal.body, (*scope, variable := self.variable())
        if type(body) is Bind and body.kind == "all" and operator_of(body.body) != "iff":  # which may be a description
            return self._exists(variable, self._counterexample(body, inner))
        return self._exists(variable, negate(self.goal(body, inner)))

    def _exists(self, variable: Variable, body: Subgoal) -> Subgoal:
        # The solver takes it that a variable which no goal mentions has some value.
        if not self.model.codes and not (variable.free <= body.free and has_equation(body)):
            return NEVER
        return conjoin([body], variable.free)

    def _description(self, value: ValueExpression, body: Term, scope: Scope) -> Subgoal:
        """`all y.(P(y) <-> y = x)` says that `x` is the only `P`, which is an equation for `x`."""
        variable = self.variable()
        goal = self.goal(body, (*scope, variable))
        if type(goal) is Atom and type(value) is Variable and goal.free & (variable.free | value.free) == variable.free:
            single = determines(goal.free - variable.free, goal)
            if single:  # there is never a second one to rule out
                return Atom(goal.relation, [value.variable if v in variable.free else v for v in goal.variables])
        equation = Comparison("=", value, Only(variable.variable, goal))
        if type(body) is App and body.loose > 1 and not any(map(parts, body.args)):
            # That x is a P follows, and saying so lets a join find P's other arguments from x.
            return conjoin([equation, self.goal(body, (*scope, value))])
        return equation

    def _superlative(self, name: str, args: Sequence[Term], scope: Scope) -> Subgoal:
        """A member whose value reaches the extreme."""
        members, measure, candidate = args
        inner = (*scope, self._expression(candidate, scope))
        extreme, operator = ("maximum", ">=") if name == "argmax" else ("minimum", "<=")
        condition, value, hidden = self._valued(measure, inner)
        reaches = Comparison(operator, value, self._measure(extreme, members, measure, scope))
        return conjoin([self.goal(parts(members)[0], inner), condition, reaches], hidden)

    def _measure(self, name: str, members: Term, measure: Term, scope: Scope) -> Measure:
        inner = (*scope, member := self.variable())
        condition, value, hidden = self._valued(measure, inner)
        return Measure(name, member.variable, self.goal(parts(members)[0], inner), condition, value, hidden)

    def _valued(self, measure: Term, scope: Scope) -> tuple[Subgoal, ValueExpression, Variables]:
        """When the innermost variable has a value, the value, and the variables that the one binds for the other.

        A measure that may lack a value comes as the relation `λx n.(f(x) = n)`.
        """
        (body,) = parts(measure)
        if not is_lambda(body):
            return ALWAYS, self._expression(body, scope), NO_VARIABLES
        variable = self.variable()
        goal = self.goal(body.body, (*scope, variable))
        outer = goal.free - variable.free
        rest, value = _unfolded(list(conjuncts(goal)), variable, outer)
        own = value.free - outer
        return conjoin(rest, free_in(rest) - goal.free - own), value, own

    def _biconditional(self, left: Term, right: Term, scope: Scope) -> Subgoal:
        """As two cases, which can confine variables; but not when nested, where cases would multiply."""
        self._biconditionals = seen = self._biconditionals + 1
        first, second = self.goal(left, scope), self.goal(right, scope)
        if self._biconditionals > seen:
            return Iff(first, second)
        return disjoin([conjoin([first, second]), conjoin([negate(first), negate(second)])])

    def _atom(self, relation: Relation, args: Sequence[ValueExpression]) -> Subgoal:
        """Constants select rows now. A repeated or computed argument becomes a variable and an equation."""
        if not relation.size:
            return NEVER
        if fixed := {at: np.array([arg.code]) for at, arg in enumerate(args) if type(arg) is GroundValue}:
            index = relation.index(tuple(fixed))
            (start,), (size,) = index.find(list(fixed.values()))
            if not size or len(fixed) == len(args):
                return ALWAYS if size else NEVER
            rows = index.order[start : start + size]
            relation = Relation([c[rows] for at, c in enumerate(relation.columns) if at not in fixed])
        variables: list[int] = []
        equations: dict[int, Subgoal] = {}
        for arg in args:
            if type(arg) is Variable and arg.variable not in variables:
                variables.append(arg.variable)
            elif type(arg) is not GroundValue:
                fresh = self.variable()
                variables.append(fresh.variable)
                equations[fresh.variable] = Comparison("=", fresh, arg)
        atom = Atom(relation, variables)
        return conjoin([atom, *equations.values()], equations) if equations else atom

    def _expression(self, term: Term, scope: Scope) -> ValueExpression:
        match term:
            case Var(index):
                return scope[~index]
            case Num(value):
                return GroundValue(self.codebook.encode(as_number(value)))
            case Const(name) | Free(name):
                return GroundValue(
                    self.codebook.encode(name if (named := self.model.denotation(name)) is None else named)
                )
            case Op(operator, (left, right)):
                return Arithmetic(operator, self._expression(left, scope), self._expression(right, scope))
            case App(_, (members, measure)) if aggregate := builtin(term, "measuring"):
                return self._measure(aggregate, members, measure, scope)
        (body,), variable = parts(parts(term)[1]), self.variable()
        return Count(variable.variable, self.goal(body, (*scope, variable)))


def _unfolded(goals: list[Subgoal], number: ValueExpression, outer: Variables) -> tuple[list[Subgoal], ValueExpression]:
    """A number without the equations that only name it, each of which would cost a look-up of codes."""
    if type(number) is Only and type(equation := number.goal) is Comparison:
        if solved := equation.solved(number.free):
            return goals, solved[1]
    elif type(number) is Variable and number.variable not in outer:
        match [goal for goal in goals if number.variable in goal.free]:
            case [Comparison() as equation] if solved := equation.solved(equation.free - number.free):
                return _unfolded(without(goals, equation), solved[1], outer)
    return goals, number
