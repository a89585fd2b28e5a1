"""Reduction one step at a time, leftmost and outermost first, which finds the normal form if there is one.

A description keeps the value that it has where it stands: `(λx.□F(x))(ιy.G(y))` is about the actual `G`, de re, and so
is not `□F(ιy.G(y))` (Fitting and Mendelsohn 1998). Anything else is substituted as it is.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import NamedTuple

from semparse.errors import SemparseError
from semparse.limits import STEPS
from semparse.logic.operations import mentions, parts, rebuild, reduce, shift, subterms
from semparse.logic.operators import CONNECTIVES, names
from semparse.logic.printer import REDEX
from semparse.logic.shapes import builtin, formula_operands, is_entity, is_formula, is_lambda
from semparse.logic.sorts import DEGREE, E
from semparse.logic.terms import EXTENSION, INTENSION, LAMBDA, App, Bind, Const, Num, Op, Term, Var

ATTITUDES = names("attitude")


class ReductionStep(NamedTuple):
    rule: str  # β, de re, pointwise, ˇ^ or simplification
    marked: Term  # the term before it, with `REDEX` round the part that changes
    result: Term


def steps(term: Term, attitudes: Container[str] = ATTITUDES) -> Iterator[ReductionStep]:
    """`attitudes` are the predicates whose last argument is taken in other worlds."""
    seen, work = {term}, 0
    while step := _step(term, attitudes):
        yield step
        if (term := step.result) in seen:
            raise SemparseError("the term has no normal form: it reduces to itself")
        seen.add(term)
        work = STEPS.check(work + term.size, "a formula takes too long to reduce")
    if (tidy := reduce(term)) != term:
        yield ReductionStep("simplification", term, tidy)


def de_re(term: Term, attitudes: Container[str] = ATTITUDES) -> Term:
    """A term that `reduce` can be given. That is quicker, but would substitute a description anywhere."""
    applied = (part for part in subterms(term) if type(part) is App and is_lambda(part.function))
    if term.holds & LAMBDA and any(applied) and any(_opaque_parts(part, attitudes) for part in subterms(term)):
        for step in steps(term, attitudes):
            term = step.result
    return term


def _step(term: Term, attitudes: Container[str]) -> ReductionStep | None:
    if type(term) is App and (found := _contracted(term, attitudes)):
        rule, used, result = found
        redex, rest = Op(REDEX, (App(term.function, term.args[:used]),)), term.args[used:]
        return ReductionStep(rule, *[App(each, rest) if rest else each for each in (redex, result)])
    inner = parts(term)
    for at, part in enumerate(inner):
        if step := _step(part, attitudes):
            marked, result = (_with_parts(term, (*inner[:at], each, *inner[at + 1 :])) for each in step[1:])
            return ReductionStep(step.rule, marked, result)
    return None


def _with_parts(term: Term, new: tuple[Term, ...]) -> Term:
    remaining = iter(new)
    return rebuild(term, lambda _: next(remaining))


def _contracted(term: App, attitudes: Container[str]) -> tuple[str, int, Term] | None:
    """The rule that applies to a term's head, how many arguments it uses, and what those become."""
    function, first = term.function, term.args[0]
    if is_lambda(function):
        described = (is_entity(first) and type(first) is not Num) or (
            type(first) is App and function.sort in (E, DEGREE)
        )
        if described and _is_shifted(function.body, 0, attitudes) and (bound := _bound_outside(function, first)):
            return "de re", 1, bound
        return "β", 1, _filled(function.body, first)
    if type(function) is Op and function.name in CONNECTIVES:
        return "pointwise", 1, rebuild(function, lambda each: App(each, (first,)))
    if type(function) is Op and function.name == "presup":
        return "pointwise", 1, Op("presup", (function.args[0], App(function.args[1], (first,))), function.origin)
    if function == EXTENSION and type(first) is App and first.function == INTENSION and not first.args[1:]:
        return "ˇ^", 1, first.args[0]
    return None


def _filled(body: Term, value: Term, depth: int = 0) -> Term:
    """A binder's body with a value for its variable. Nothing is reduced."""
    if body.loose <= depth:
        return body
    if type(body) is Var:
        return shift(value, depth) if body.index == depth else Var(body.index - 1)
    return rebuild(body, lambda part: _filled(part, value, depth + (type(body) is Bind)))


def _opaque_parts(term: Term, attitudes: Container[str]) -> tuple[Term, ...]:
    """The immediate parts that are taken in other worlds."""
    if type(term) is not App or type(term.function) is not Const:
        return ()
    if term.function == INTENSION:
        return term.args[:1]
    last = term.args[-1]
    may_be_formula = is_formula(last) or (len(term.args) > 1 and type(last) is App and not is_entity(last))
    reported = parts(last) and (term.function.name in attitudes or (may_be_formula and not builtin(term)))
    return formula_operands(term) or ((last,) if reported else ())


def _is_shifted(term: Term, index: int, attitudes: Container[str]) -> bool:
    if any(mentions(each, index) for each in _opaque_parts(term, attitudes)):
        return True
    return any(_is_shifted(part, index + (type(term) is Bind), attitudes) for part in parts(term) if part.loose)


def _bound_outside(function: Bind, value: Term) -> Term | None:
    """`∃x.(x = value ∧ body)`, under any further lambdas. None if the body is no formula."""
    later, body = [], function.body
    while is_lambda(body):
        later.append(body)
        body = body.body
    if is_entity(body) or builtin(body, "intensional") == "^":
        return None
    equation = Op("=", (Var(0), shift(value, len(later) + 1)))
    found: Term = function.recast("exists", Op("and", (equation, _moved(body, len(later)))))
    for each in reversed(later):
        found = each.over(found)
    return found


def _moved(term: Term, index: int, depth: int = 0) -> Term:
    """With the variable of this index as the innermost one."""
    if type(term) is Var and depth <= term.index <= depth + index:
        return Var(depth if term.index == depth + index else term.index + 1)
    return rebuild(term, lambda part: _moved(part, index, depth + (type(term) is Bind)))
