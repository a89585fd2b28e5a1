"""Finds the failed presupposition of a term that has no value: `iota x.king(x)` in `bald(iota x.king(x))`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from semparse.logic import App, Bind, Const, Free, Op, Term, Var, parts
from semparse.logic.partiality import IMPLICIT, as_comparison, definedness, projected, quotient
from semparse.logic.shapes import builtin, is_lambda
from semparse.logic.terms import Span
from semparse.logic.voice import said
from semparse.world.evaluator import Evaluator, Values, as_term, filled, measured
from semparse.world.explanation import unmeasured

_MOST_NAMED = 5


@dataclass(frozen=True)
class Failure:
    """A failed `iota`, `presup` or division, with the values of outer variables written into `term`."""

    term: Term
    origin: Span | None
    complaint: str
    """Follows the trigger's words: "presupposes exactly one king, and there is none"."""

    def __str__(self) -> str:
        return f"{self.term} {self.complaint}"


def blame(evaluator: Evaluator, term: Term, values: Values = ()) -> Failure:
    """The first failure that leaves a term in core form without a value."""
    for part, inner in _suspects(evaluator, term, values):
        if not evaluator.defined(part, inner):
            return blame(evaluator, part, inner)
    shown = filled(term, values)
    if whole := measured(term):
        return Failure(shown, None, unmeasured(evaluator, whole, values))
    if type(term) is Bind:
        return Failure(shown, None if term.origin == IMPLICIT else term.origin, _not_unique(evaluator, term, values))
    assert type(term) is Op
    condition, body = term.args
    if type(body) is Op and body.name == "/" and term == quotient(*body.args):
        return Failure(filled(body, values), None, "presupposes a divisor that is a number other than 0")
    return Failure(shown, term.origin, f"presupposes {said(filled(condition, values))}, which is false")


def _suspects(evaluator: Evaluator, term: Term, values: Values) -> Iterator[tuple[Term, Values]]:
    """The parts that a term's lack of a value may come from. If all have one, the term itself failed."""
    suspects: Iterable[Term] = parts(term)
    if is_lambda(term):
        suspects = projected(term)
    elif builtin(whole := measured(term) or term, "measuring"):
        suspects = [*projected(parts(whole)[1]), *projected(parts(whole)[2]), *parts(whole)[3:]]
    elif type(term) is Bind and term.kind == "iota":
        suspects = [Bind("lambda", term.body)]
    elif type(term) is Op and term.name == "presup":
        suspects = term.args if evaluator.truth(term.args[0], values) else term.args[:1]
    elif type(term) is Bind:
        yield from _gaps(evaluator, term.body, values)
        return
    elif builtin(term, "counting") not in (None, "count"):
        yield from ((number, values) for number in parts(term)[1:-2])
        members = parts(as_comparison(term).args[builtin(term, "counting") == "atmost"])[1]
        yield from _gaps(evaluator, parts(members)[0], values)
        return
    yield from ((part, values) for part in suspects)


def _gaps(evaluator: Evaluator, body: Term, values: Values) -> Iterator[tuple[Term, Values]]:
    """A binder's body, with each value of its variable for which it is neither true nor false."""
    for found in evaluator.examples(Op("not", (definedness(body),)), 1, values):
        yield body, values + found


def _not_unique(evaluator: Evaluator, description: Bind, values: Values) -> str:
    match description.body:
        case App(Const(name) | Free(name), (Var(0),)):
            what = name
        case body:
            what = f"{description.hint} such that {filled(body, (*values, description.hint))}"
    number = evaluator.count(description.body, 1, values)
    if not number:
        return f"presupposes exactly one {what}, and there is none"
    found = islice(evaluator.examples(description.body, 1, values), _MOST_NAMED)
    names = ", ".join([str(as_term(entity)) for (entity,) in found])
    return f"presupposes exactly one {what}, and there are {number:,}: {names}{', …' if number > _MOST_NAMED else ''}"
