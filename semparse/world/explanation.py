"""Says why a formula in core form has its value, by following the part that decides it down to facts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import cast

from semparse.logic import TRUE, App, Bind, Const, Op, Term, Var, connect, instantiate, parts, shift
from semparse.logic.operators import CONNECTIVES
from semparse.logic.partiality import accommodated
from semparse.logic.shapes import builtin
from semparse.logic.voice import said
from semparse.world.evaluator import Evaluator, Values, as_term, binders, filled, measured

MAX_WITNESSES = 10
"""The most assignments that a witness lists."""

_MOST_SHOWN = 3  # clauses in a reason

Witness = dict[str, object]


def witness(evaluator: Evaluator, formula: Term, value: bool) -> Witness | None:
    """Assignments that decide the formula's outermost quantifiers, or that a counting quantifier counts."""
    match formula:
        case Op("not", (body,)):
            return witness(evaluator, body, not value)
        case Op("presup", (_, body)):
            return witness(evaluator, body, value)
        case Op("and" | "or" | "implies" | "iff"):
            found = (witness(evaluator, *part) for part in _deciding(evaluator, formula, value, ())[:_MOST_SHOWN])
            return next(filter(None, found), None)
        case Bind(kind) if value == (kind == "exists"):
            names, body = binders(formula, kind)
            return _listed(evaluator, "examples" if value else "counterexamples", names, _signed(body, value))
        case App(_, (Bind(hint=name), _, _)) if builtin(formula, "measuring"):
            return _listed(evaluator, "examples" if value else "counterexamples", [name], _winning(formula))
        case App(_, (*_, Bind("lambda", restrictor, name), Bind("lambda", scope))):
            return _listed(evaluator, "examples", [name], Op("and", (restrictor, scope)))
    return None


def _listed(evaluator: Evaluator, label: str, names: list[str], body: Term) -> Witness:
    found = list(islice(evaluator.examples(body, len(names)), MAX_WITNESSES + 1))
    assignments = [dict(zip(names, row, strict=True)) for row in found[:MAX_WITNESSES]]
    return {label: assignments, "more": len(found) > MAX_WITNESSES}


def reason(evaluator: Evaluator, formula: Term, value: bool, values: Values = ()) -> str:
    match formula:
        case Op("not", (body,)):
            return reason(evaluator, body, not value, values)
        case Op("presup", (_, body)):
            return reason(evaluator, body, value, values)
        case Op(name) if name in CONNECTIVES:
            deciding = _deciding(evaluator, formula, value, values)
            clauses = (reason(evaluator, part, truth, values) for part, truth in deciding)
            return _few(clauses, len(deciding), " but " if name in ("implies", "iff") and not value else ", ")
        case Bind(kind):
            names, body = binders(formula, kind)
            if value != (kind == "exists"):
                return _survey(evaluator, names, body, value, values)
            found = next(evaluator.examples(_signed(body, value), len(names), values))
            return _case(evaluator, names, found, body, value, values)
        case App(Const("accommodated"), (body,)) if not isinstance(body, Var) and parts(body):
            defined = evaluator.defined(body, values)
            return reason(evaluator, body, value, values) if defined else f"{filled(body, values)} has no value"
        case App() if builtin(formula, "measuring"):
            return _standing(evaluator, formula, value, values)
        case App(_, (*_, Bind("lambda", restrictor, name), Bind("lambda", scope))):
            cases = evaluator.count(restrictor, 1, values)
            both = evaluator.count(Op("and", (restrictor, scope)), 1, values)
            given, claim = (filled(each, (*values, name)) for each in (restrictor, scope))
            return f"{claim} holds in {both} of {_cases(cases)} of {given}"
    notes = [coverage(evaluator, part, values, always=False) for part in parts(formula)]
    return "; ".join([said(_signed(filled(_fact(evaluator, formula, values), ()), value)), *filter(None, notes)])


def measure_witness(evaluator: Evaluator, term: Term) -> Witness | None:
    """The members that a sum or average is over, or that reach an extreme."""
    if not (whole := measured(term)):
        return None
    name = str(whole.function)
    found = _valued(whole) if name in ("sum", "average") else _winning(App(Const("arg" + name[:3]), whole.args))
    return _listed(evaluator, "examples", [_members(whole).hint], found)


def coverage(evaluator: Evaluator, term: Term, values: Values = (), always: bool = True) -> str:
    """What each sum, average or extreme in a calculation is over; or, unless `always`, only what it left out."""
    if not (whole := measured(term)):
        inner = parts(term) if type(term) is Op and term.name != "presup" else parts(term)[1:]
        return "; ".join(filter(None, [coverage(evaluator, part, values, always) for part in inner if not part.loose]))
    members = _members(whole)
    cases, valued = evaluator.count(members.body, 1, values), evaluator.count(_valued(whole), 1, values)
    given = f"{_cases(cases)} of {filled(members.body, (*values, members.hint))}"
    if cases == valued:
        return f"{whole.function} over {given}" if always else ""
    lacking = Op("and", (members.body, Op("not", (accommodated(_valued(whole)),))))
    names = _few((str(as_term(each)) for (each,) in evaluator.examples(lacking, 1, values)), cases - valued, ", ")
    return f"{whole.function} over {valued:,} of {given}, leaving out for lack of a number: {names}"


def unmeasured(evaluator: Evaluator, whole: App, values: Values) -> str:
    """Why a sum, average or extreme has no value."""
    members = _members(whole)
    shown = (*values, members.hint)
    if cases := evaluator.count(members.body, 1, values):
        given = f"{_cases(cases)} of {filled(members.body, shown)}"
        return f"presupposes a member with a number, and there is none in {given}"
    return f"presupposes a member, and {_nothing(members.body, shown)}"


def _members(whole: App) -> Bind:
    return cast(Bind, whole.args[0])


def _valued(whole: App) -> Term:
    """The condition that something is a member of an aggregate's set, and has a number."""
    (member,), (value,) = map(parts, whole.args[:2])
    return Op("and", (member, Op("<=", (value, value))))


def _winning(superlative: App) -> Term:
    return App(superlative.function, (*[shift(arg, 1) for arg in superlative.args[:2]], Var(0)))


def _standing(evaluator: Evaluator, superlative: App, value: bool, values: Values) -> str:
    """How a candidate compares with the best."""
    (member,), (measure,) = map(parts, superlative.args[:2])
    candidate = evaluator.entity(superlative.args[2], values)
    if candidate is None or not evaluator.truth(member, (*values, candidate)):
        return said(_signed(filled(instantiate(member, superlative.args[2]), values), False))
    own = evaluator.entity(measure, (*values, candidate))
    if not evaluator.truth(_valued(superlative), (*values, candidate)):
        return f"{as_term(candidate)} has no number to compare"
    extreme = "greatest" if superlative.function == Const("argmax") else "least"
    if value:
        ties = evaluator.count(_winning(superlative), 1, values) - 1
        tied = f", tied with {ties:,} more" if ties else ""
        return f"{as_term(candidate)} has the {extreme} value, {own!s}{tied}"
    (best,) = next(evaluator.examples(_winning(superlative), 1, values))
    return f"{as_term(candidate)} has {own!s}, but {as_term(best)} has {evaluator.entity(measure, (*values, best))!s}"


def _signed(formula: Term, value: bool) -> Term:
    return formula if value else Op("not", (formula,))


def _cases(number: int) -> str:
    return "1 case" if number == 1 else f"{number:,} cases"


def _few(clauses: Iterable[str], total: int, separator: str) -> str:
    rest = [f"and {total - _MOST_SHOWN:,} more"] if total > _MOST_SHOWN else []
    return separator.join([*islice(clauses, _MOST_SHOWN), *rest])


def _deciding(evaluator: Evaluator, formula: Op, value: bool, values: Values) -> Sequence[tuple[Term, bool]]:
    """The operands that give a connective its value, each with its own."""
    if formula.name == "iff":
        left = bool(evaluator.truth(formula.args[0], values))
        return [(formula.args[0], left), (formula.args[1], left == value)]
    signed = [(part, value) for part in formula.args]
    if formula.name == "implies":
        signed[0] = formula.args[0], not value
    if value == (formula.name == "and"):
        return signed
    return [next((part, truth) for part, truth in signed if evaluator.truth(part, values) is truth)]


def _case(evaluator: Evaluator, names: list[str], found: Values, body: Term, value: bool, values: Values) -> str:
    assignment = ", ".join(f"{name} = {as_term(entity)}" for name, entity in zip(names, found, strict=True))
    return f"{assignment}: {reason(evaluator, body, value, values + found)}"


def _survey(evaluator: Evaluator, names: list[str], body: Term, value: bool, values: Values) -> str:
    """For a true universal, how many cases there were; for a false existential, why the first few fail."""
    restrictor: Term = TRUE
    if type(body) is Op and body.name == ("implies" if value else "and"):
        restrictor = body.args[0]
    width, shown = len(names), (*values, *names)
    cases = evaluator.count(restrictor, width, values)
    if value:
        if not cases:
            lack = "the world is empty" if restrictor is TRUE else _nothing(restrictor, shown)
            return f"vacuously true: {lack}"
        scope = "" if restrictor is TRUE else f" of {filled(restrictor, shown)}"
        return f"no exception in {_cases(cases)}{scope}"
    if not cases and restrictor is not TRUE:
        return _nothing(restrictor, shown)
    rest = body if restrictor is TRUE else connect("and", *parts(body)[1:])
    plain_fact = restrictor is TRUE and type(body) is not Bind
    if values or plain_fact or not cases:  # a list of candidates within a list would not fit a line
        return _nothing(body, shown)
    found = evaluator.examples(restrictor, width, values)
    return _few((_case(evaluator, names, row, rest, False, values) for row in found), cases, "; ")


def _nothing(formula: Term, values: Values) -> str:
    return f"nothing satisfies {filled(formula, values)}"


def _fact(evaluator: Evaluator, atom: Term, values: Values) -> Term:
    """An atom with each description, count and sum replaced by its value."""

    def simple(arg: Term) -> Term:
        entity = evaluator.entity(arg, values) if parts(arg) else None
        return filled(arg, values) if entity is None else as_term(entity)

    if type(atom) is App:
        return App(atom.function, tuple(map(simple, atom.args)))
    return Op(atom.name, tuple(map(simple, atom.args))) if type(atom) is Op else atom
