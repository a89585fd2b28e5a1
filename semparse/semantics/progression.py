"""Narrative progression over a denial: in "Ann did not sing. Then she sang", the denial is only of the earlier time.

"Then" retells the denial. The grammar marks the retelling with a conjunct `sequel(e, d, …)`: the event `e` comes
after `d`, which is denied.
"""

from __future__ import annotations

from collections.abc import Sequence

from semparse.logic import TRUE, App, Bind, Const, Op, Term, Var, connect, operator, parts, rebuild, subterms

_SEQUEL = Const("sequel")


def retold_denials(formulas: Sequence[Term]) -> list[Term]:
    """The denials that some formulas tell again, as they were first told."""
    denials = (part for each in formulas for part in subterms(each) if operator(part) == "not")
    return [_without_sequels(each) for each in denials if _SEQUEL in subterms(each)]


def without_denials(formula: Term, denials: Sequence[Term], instead: Term = TRUE) -> Term:
    """With something else for each of its conjuncts that is one of them."""
    match formula:
        case Op("not") if any(_matches(each, formula) for each in denials):
            return instead
        case Op("and") | Bind("exists") if denials:
            return rebuild(formula, lambda part: without_denials(part, denials, instead))
        case Op("presup", (condition, body)):
            return Op("presup", (condition, without_denials(body, denials, instead)), formula.origin)
    return formula


def _without_sequels(term: Term) -> Term:
    if type(term) is Op and term.name == "and":
        kept = [each for each in term.args if type(each) is not App or each.function != _SEQUEL]
        return connect("and", *map(_without_sequels, kept), origin=term.origin)
    return rebuild(term, _without_sequels)


def _matches(denial: Term, term: Term, depth: int = 0) -> bool:
    """A retelling has its own copy of an indefinite, so a variable that is bound outside it fits anything."""
    if type(denial) is Var and denial.index >= depth:
        return True
    own, other = parts(denial), parts(term)
    if not own or type(denial) is not type(term) or operator(denial) != operator(term) or len(own) != len(other):
        return denial == term
    return all(_matches(one, two, depth + (type(denial) is Bind)) for one, two in zip(own, other, strict=True))
