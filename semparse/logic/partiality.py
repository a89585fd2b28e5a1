"""Three values from two: a formula with `presup` or `iota` as the classical "is true" and "is false".

Connectives filter from left to right (Peters 1979) and quantifiers are strong Kleene. A description is
spelt in Russell's short form, `∃x.(∀y.(P(y) ↔ y = x) ∧ …)`, which mentions `P` once. An atom is a hole
for its formula arguments (Karttunen 1973), and `accommodated(p)` is a plug: it is false wherever `p` is not true.

A missing value (an `IMPLICIT` trigger) presupposes nothing, so over it the connectives are strong Kleene, as in SQL.

Invariant: `true` and `false` exclude each other, `defined` is their disjunction, and `value` agrees
with `true` wherever `defined` holds. All four are kept because each pair is short where the other
doubles: quantifiers pass `true` and `false` through, and connectives pass `defined` and `value`.

Cost: the results share their parts, and are built in time near linear in the formula. Written out
they are at most quadratic, unless partial quantifiers nest within counts or within the left operands
of connectives. Growth past a limit is refused.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeGuard

from semparse.limits import GROWTH
from semparse.logic.operations import apply, mentions, operator, parts, rebuild, shift, subterms
from semparse.logic.operators import ARITHMETIC, CONNECTIVES
from semparse.logic.shapes import builtin, formula_operands, is_formula, is_lambda, is_plug
from semparse.logic.terms import FALSE, INTENSION, PLUG, TRIGGER, TRUE, App, Bind, Const, Num, Op, Span, Term, Var

IMPLICIT: Span = (-1, -1)
"""The origin of a trigger that nobody wrote. It stands for a value that may be missing, such as `price(x)`."""


class Conditions(NamedTuple):
    """Classical formulas that say when a partial one is true, is false, and is either."""

    true: Term
    false: Term
    defined: Term
    value: Term

    def negated(self) -> Conditions:
        return Conditions(self.false, self.true, self.defined, _not(self.value))


def is_partial(term: Term) -> bool:
    """Whether there is anything to translate."""
    return bool(term.holds & (TRIGGER | PLUG))


def conditions(formula: Term) -> Conditions:
    """The conditions of a reduced formula, which may have loose variables."""
    return Conditions(*[_checked(each, formula) for each in _formula(formula)])


def definedness(term: Term) -> Term:
    """When a reduced formula, entity term or lambda has a value.

    A lambda stands for those of which it is true. It lacks a value only if it is true of none, is not
    false of all, and one of its `projected` triggers fails.
    """
    if not is_partial(term):
        return TRUE
    return _checked(_answerable(term) if is_lambda(term) else _formula(term).defined, term)


def conceding(formula: Term) -> Term | None:
    """What is left to prove of a formula once each `presup(accommodated(p), …)` is granted, if it has any.

    That is Strawson entailment (von Fintel 1999): it is not false, and its other presuppositions hold.
    """

    def without(term: Term) -> Term:
        if type(term) is Op and term.name == "presup" and builtin(term.args[0], "plug"):
            return without(term.args[1])
        return rebuild(term, without)

    rest = without(formula)
    false = accommodated(_not(formula))
    return None if rest == formula else Op("and", (_not(false), Op("or", (rest, Op("not", (rest,))))))


def accommodated(formula: Term) -> Term:
    """False wherever the formula is not true."""
    return App(Const("accommodated"), (formula,))


def quotient(dividend: Term, divisor: Term) -> Term:
    """A division under its presupposition. That is no equation, which would give a variable the value 0."""
    division = Op("/", (dividend, divisor))
    if type(divisor) is Num and divisor.value:
        return division
    nonzero = Op("or", (Op("<", (divisor, Num(0))), Op(">", (divisor, Num(0)))))
    return Op("presup", (nonzero, division), IMPLICIT if True in _implicit(divisor) else None)


def uniqueness(description: Term) -> Term:
    """What `iota x.P(x)` presupposes: `exists x.(P(x) & all y.(P(y) -> y = x))`."""
    assert type(description) is Bind
    alone = Op("implies", (shift(description.body, 1, 1), Op("=", (Var(0), Var(1)))))
    return description.recast("exists", Op("and", (description.body, Bind("all", alone, "y"))))


def answered(question: Term) -> Term:
    """That something satisfies a lambda."""
    return question.recast("exists", answered(question.body)) if is_lambda(question) else question


def projected(term: Term, depth: int = 0, implicit: bool = True) -> Iterator[Term]:
    """The outermost triggers in a term that depend on none of its binders, as seen from outside it."""
    inner = _holes(term) if term.holds & TRIGGER else ()
    if _is_trigger(term) and (implicit or term.origin != IMPLICIT):
        trigger = Op("presup", (inner[0], TRUE), term.origin) if type(term) is Op else term
        if not any(mentions(trigger, index) for index in range(depth)):
            yield shift(trigger, -depth)
            inner = inner[1:]
    for part in inner:
        yield from projected(part, depth + (type(term) is Bind), implicit)


def _holes(term: Term) -> tuple[Term, ...]:
    """The parts that presuppositions project from."""
    if type(term) is App and term.function == INTENSION:
        return term.args[1:]
    return parts(term)[:-1] if is_plug(term) else parts(term)


def generic_condition(generic: Term) -> Term:
    """`GEN(P,Q)`, as that if there is a `P`, there is one such that each `P` that is no less normal is `Q`.

    That is the counterfactual's condition (Lewis 1973), over things in place of worlds.
    """
    _, kind, habit = parts(generic)
    member, said = (shift(_member(each), 1, 1) for each in (kind, habit))
    as_normal = _not(App(Const("≺"), (Var(1), Var(0))))
    throughout = Bind("all", Op("implies", (_and(member, as_normal), said)))
    return Op("implies", (Bind("exists", _member(kind)), Bind("exists", _and(_member(kind), throughout), "y")))


def as_comparison(quantified: Term) -> Op:
    """`most`, `atleast`, `atmost` or `exactly` as a comparison of counts, the greater on the left."""
    name, (*_, restrictor, scope) = builtin(quantified, "counting"), parts(quantified)
    hint = restrictor.hint if type(restrictor) is Bind else "x"
    both = _count(_and(_member(restrictor), _member(scope)), hint)
    if name == "most":
        return Op(">", (both, _count(_and(_member(restrictor), _not(_member(scope))), hint)))
    number = parts(quantified)[1]
    return Op("=" if name == "exactly" else ">=", (number, both) if name == "atmost" else (both, number))


def _is_trigger(term: Term) -> TypeGuard[Bind | Op]:
    return (type(term) is Bind and term.kind == "iota") or (type(term) is Op and term.name == "presup")


def _implicit(term: Term) -> set[bool]:
    """Of the triggers in a term, whether each is implicit."""
    return {part.origin == IMPLICIT for part in subterms(term) if _is_trigger(part)} if term.holds & TRIGGER else set()


def _member(predicate: Term) -> Term:
    """The body of a predicate, as if it were written as a lambda."""
    return predicate.body if is_lambda(predicate) else apply(shift(predicate, 1), Var(0))


def _count(body: Term, hint: str) -> Term:
    return App(Const("count"), (Bind("lambda", body, hint),))


def _not(term: Term) -> Term:
    if type(term) is Op and term.name == "not":
        return term.args[0]
    return FALSE if term == TRUE else TRUE if term == FALSE else Op("not", (term,))


def _join(name: str, unit: Term, operands: Sequence[Term]) -> Term:
    kept = tuple([each for each in operands if each != unit])
    if _not(unit) in kept:
        return _not(unit)
    return Op(name, kept) if len(kept) > 1 else kept[0] if kept else unit


def _and(*operands: Term) -> Term:
    return _join("and", TRUE, operands)


def _or(*operands: Term) -> Term:
    return _join("or", FALSE, operands)


def _total(formula: Term) -> Conditions:
    return Conditions(formula, _not(formula), TRUE, formula)


def _either(true: Term, false: Term) -> Conditions:
    return Conditions(true, false, _or(true, false), true)


def _partial_argument(atom: Term) -> tuple[Term, Term] | None:
    """The first outermost trigger, or partial count, formula or lambda, in an atom; and what it is an argument of.

    The sets of a quantifier are left aside.
    """
    if _is_trigger(atom):
        return atom, atom
    if (name := builtin(atom, "counting")) == "count":
        return (atom, atom) if is_partial(atom) else None
    for argument in filter(is_partial, _holes(atom)[: -2 if name else None]):
        if is_lambda(argument) or is_formula(argument) or argument in formula_operands(atom):
            return argument, atom
        if found := _partial_argument(argument):
            return found
    return None


def _replace(term: Term, old: Term, new: Term) -> Term:
    """Outside binders and intensions only."""
    if term == old:
        return new
    if type(term) is App and term.function == INTENSION:
        return App(INTENSION, (term.args[0], *[_replace(each, old, new) for each in term.args[1:]]))
    return term if type(term) is Bind else rebuild(term, lambda part: _replace(part, old, new))


def _checked(result: Term, source: Term) -> Term:
    if result.size > GROWTH.most * source.size:
        raise GROWTH.error("the formula grows too much as its presuppositions are worked in")
    return result


def _formula(term: Term) -> Conditions:
    if not is_partial(term):
        return _total(term)
    if type(term) is Op and term.name in CONNECTIVES:
        return _connective(term)
    if type(term) is Bind and term.kind in ("all", "exists"):
        body = _formula(term.body)
        dual = "all" if term.kind == "exists" else "exists"
        return _either(term.recast(term.kind, body.true), term.recast(dual, body.false))
    if builtin(term, "plug"):
        return _total(_formula(parts(term)[1]).true)
    if builtin(term, "counting") == "GEN":
        return _formula(generic_condition(term))
    if type(term) is App and is_plug(term):
        at = 0 if term.function == INTENSION else len(term.args) - 1
        term = App(term.function, (*term.args[:at], _formula(term.args[at]).true, *term.args[at + 1 :]))
    if found := _partial_argument(term):
        return _atom(term, *found)
    return _proportion(as_comparison(term)) if builtin(term, "counting") else _total(term)


def _connective(term: Op) -> Conditions:
    operands = [_formula(operand) for operand in term.args]
    first, last = operands[0], operands[-1]
    match term.name:
        case "not":
            return first.negated()
        case "and":
            return _conjunction(term.args, operands)
        case "or":
            return _conjunction(term.args, [each.negated() for each in operands]).negated()
        case "implies":
            return _conjunction(term.args, [first, last.negated()]).negated()
    defined, value = _and(first.defined, last.defined), Op("iff", (first.value, last.value))
    return Conditions(_and(defined, value), _and(defined, _not(value)), defined, value)


def _conjunction(terms: Sequence[Term], operands: list[Conditions]) -> Conditions:
    """By halves, which filtering allows, so that a long chain does not nest deeply."""
    if len(operands) == 1:
        return operands[0]
    half = len(operands) // 2
    left, right = _conjunction(terms[:half], operands[:half]), _conjunction(terms[half:], operands[half:])
    true, value = _and(left.true, right.true), _and(left.value, right.value)
    if any(True in _implicit(term) for term in terms[:half]):
        passed = _and(*map(_presuppositions_hold, terms[:half], operands))
        return _either(true, _or(left.false, _and(passed, right.false)))._replace(value=value)

    def fails_or(then: Term) -> Term:
        by_value = _and(left.defined, _or(_not(left.value), then))
        return min(by_value, _or(left.false, _and(left.true, then)), key=lambda each: each.size)

    return Conditions(true, fails_or(right.false), fails_or(right.defined), value)


def _presuppositions_hold(formula: Term, found: Conditions) -> Term:
    """When a formula has a value, or would have one if an atom with a missing value were false."""

    def completed(term: Term) -> Term:
        if True not in _implicit(term):
            return term
        if operator(term) in (*CONNECTIVES, "all", "exists", "presup"):
            return rebuild(term, completed)
        return Op("presup", (_triggers(term, implicit=False), accommodated(term)))

    if False not in (kinds := _implicit(formula)):
        return TRUE
    return _or(found.defined, _formula(completed(formula)).defined) if True in kinds else found.defined


def _atom(term: Term, argument: Term, owner: Term) -> Conditions:
    """An atom has a value only if each argument has, so they can be taken out in any order."""
    if argument is not owner or type(argument) is Op:
        given, classical = _argument(argument, owner)
        rest = _formula(_replace(term, argument, classical))
        return Conditions(*[_and(given, each) for each in rest])._replace(value=rest.value)
    argument = shift(argument, 1)
    rest = _formula(_replace(shift(term, 1), argument, Var(0)))
    if type(argument) is Bind:
        hint, same = argument.hint, Op("=", (Var(0), Var(1)))
        denotes: Term = Bind("all", Op("iff", (_formula(argument.body).true, same)), hint)
    else:
        hint, body = "n", _member(parts(argument)[1])
        members = _formula(body)
        answerable = _answerable(Bind("lambda", body), members)
        denotes = _and(answerable, Op("=", (Var(0), _count(members.true, "x"))))
    true, defined = (Bind("exists", _and(denotes, each), hint) for each in (rest.true, rest.defined))
    # Falsity is put so that its denial is a positive claim, from which a solver can list values.
    return Conditions(true, _and(defined, _not(true)), defined, true)


def _argument(argument: Term, owner: Term) -> tuple[Term, Term]:
    """When a `presup`, a formula or a lambda has a value, and what then stands for it."""
    if argument is owner:
        condition, body = parts(argument)
        return _formula(condition).true, body
    if not is_lambda(argument):
        found = _formula(argument)
        return found.defined, found.value
    measure = bool(builtin(owner, "measuring")) and argument is parts(owner)[2] and not is_lambda(argument.body)
    return _triggers(argument), _closed_off(argument, measure)


def _closed_off(term: Term, measure: bool) -> Term:
    """A lambda that is false wherever it was not true. A measure becomes the relation `λx n.(f(x) = n)`."""
    if is_lambda(term):
        return term.recast("lambda", _closed_off(term.body, measure))
    if measure or operator(term) in ("iota", *ARITHMETIC):
        return Bind("lambda", _formula(Op("=", (shift(term, 1), Var(0)))).true, "n")
    return _formula(term).true


def _triggers(abstract: Term, implicit: bool = True) -> Term:
    return _and(*[_formula(each).defined for each in dict.fromkeys(projected(abstract, 0, implicit))])


def _answerable(abstract: Term, members: Conditions | None = None) -> Term:
    """When a lambda has a value. `members` are the conditions of its body, if already known."""
    triggers, binders = _triggers(abstract), []
    while is_lambda(abstract):
        binders.append(abstract)
        abstract = abstract.body
    some, none = (members or _formula(abstract))[:2]
    for binder in reversed(binders):
        some, none = binder.recast("exists", some), binder.recast("all", none)
    return _or(triggers, some, none)


def _proportion(comparison: Op) -> Conditions:
    """True or false only if it would be so however the cases without a value were settled."""
    (low, high), (other_low, other_high) = map(_bounds, comparison.args)
    surely, possibly = (low, other_high), (high, other_low)
    if comparison.name != "=":
        return _either(Op(comparison.name, surely), _not(Op(comparison.name, possibly)))
    between = _and(Op("<=", surely), Op(">=", possibly))
    return _either(_and(Op("=", surely), Op("=", possibly)), _not(between))


def _bounds(number: Term) -> tuple[Term, Term]:
    if builtin(number, "counting") != "count":
        return number, number
    members = _formula(_member(parts(number)[1]))
    return _count(members.true, "x"), _count(_not(members.false), "x")
