"""Let-elimination, which comes before scope: `let(tense_, past, tense_(e))` becomes `past(e)`.

Names are scoped dynamically, so a verb's `let` reaches into the meanings of its arguments. Cost: linear.
"""

from __future__ import annotations

from collections.abc import Mapping

from semparse.logic import App, Bind, Const, Op, Term, apply, connect, rebuild, shift
from semparse.logic.terms import MARK, TRUE

_Values = Mapping[Term, tuple[Term, int]]  # each value, and under how many binders it was given


def without_lets(meaning: Term) -> tuple[str | None, Term]:
    """The outermost `speech_act` mark's name, and the meaning without any, and with each `let` substituted."""
    forces: list[str] = []
    phrases: dict[Term, Term] = {}  # copies of one phrase stay alike, even under different values

    def eliminate(term: Term, values: _Values, depth: int) -> Term:
        if type(term) is Const and term in values:
            value, given_at = values[term]
            return shift(value, depth - given_at)
        if not values and not term.holds & MARK:
            return term
        if type(term) is App:
            return apply(eliminate(term.function, values, depth), *[eliminate(arg, values, depth) for arg in term.args])
        if type(term) is not Op:
            return rebuild(term, lambda part: eliminate(part, values, depth + (type(term) is Bind)))
        if term.name == "speech_act" and type(term.args[0]) is Const:
            forces.append(term.args[0].name)
            return eliminate(term.args[1], values, depth)
        if term.name == "let":
            name, value, body = term.args
            value = Const(value.name) if type(value) is Const and value.quoted else eliminate(value, values, depth)
            return eliminate(body, {**values, name: (value, depth)}, depth)
        if term in phrases:
            return phrases[term]
        new = connect(term.name, *[eliminate(arg, values, depth) for arg in term.args], origin=term.origin)
        if term.name == "scope" and not term.loose and not new.loose:
            phrases[term] = new
        return new

    meaning = eliminate(meaning, {}, 0)
    return next(iter(forces), None), meaning


def displayed(meaning: Term) -> Term:
    """A node's meaning as a tree shows it: without details, and without the marks that only do bookkeeping."""
    if not meaning.holds & MARK:
        return meaning
    if type(meaning) is not Op:
        return rebuild(meaning, displayed)
    if meaning.name in ("let", "outscopes"):
        return displayed(meaning.args[-1])
    if meaning.name == "detail":
        return displayed((*meaning.args, TRUE)[1])
    return connect(meaning.name, *map(displayed, meaning.args), origin=meaning.origin)
