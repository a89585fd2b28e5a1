"""What a figure says at each node of a derivation, and a discourse as one DRS.

A quantifier is shown as in Cooper storage: a variable stands for it, up to the lowest node that has all of its scope.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence

from semparse.chart import Derivation
from semparse.grammar import RuleSet
from semparse.grammar.categories import name_of, spine
from semparse.logic import TRUE, App, Bind, E, Free, Function, Op, T, Term, Var, abstract, connect
from semparse.logic.drs import DRS, drs_of
from semparse.logic.operations import mentions, opening, operator, parts, rebuild, shift, subterms
from semparse.logic.shapes import is_entity, is_lambda, leading_lambdas
from semparse.logic.terms import MARK, Span
from semparse.semantics.composition import Composer
from semparse.semantics.form import plain_view
from semparse.semantics.lets import displayed
from semparse.semantics.reading import Reading, asserted
from semparse.semantics.scope import Landings, quantified, variable_names

Captions = dict[Derivation, tuple[Term | None, str]]
"""A meaning and a note for each node."""

_TAKES_EVENT_PROPERTY = Function(Function(E, T), T)


def captions(
    whole: Derivation, tokens: Sequence[str], landed: Landings, composer: Composer, grammar: RuleSet
) -> Captions:
    names, found = variable_names(composer.meaning(whole) or TRUE), Captions()
    scopes = {key: _content(term) for key, term in sorted(landed.items(), key=lambda each: each[1].size)}
    continued = grammar.types.get("S") == _TAKES_EVENT_PROPERTY

    phrases: dict[tuple[Term, ...], Derivation] = {}  # the largest that means each quantifier

    def recomposed(node: Derivation) -> Derivation:
        children = tuple([recomposed(each) if type(each) is Derivation else each for each in node.children])
        copy, notes = Derivation(node.category, node.step, children, node.start, node.end), list[str]()
        if (meaning := composer.meaning(copy)) is None:
            found[node] = None, ""
            return copy
        if _is_mark(meaning):
            phrases[parts(meaning)[-3:]] = node
        for key, needed in scopes.items() if meaning.holds & MARK else ():
            mark = next((each for each in subterms(meaning) if _is_mark(each) and parts(each)[-3:] == key), None)
            if type(mark) is Op and mark.origin and not mark.loose and (node is whole or _covers(meaning, needed)):
                name, phrase = names.get(mark.origin, "x"), phrases.get(key)
                copy.meaning = meaning = _with_scope(meaning, mark, name)
                start, end = (phrase.start, phrase.end) if phrase else mark.origin
                notes.insert(0, f'"{" ".join(tokens[start:end])}"')
                if phrase and phrase in found and (phrase not in node.children or len(scopes) > 1):
                    found[phrase] = found[phrase][0], f"stored as {name}"
        result, functions = spine(node.category)
        meaning = displayed(meaning)
        if continued and name_of(result) == "S" and leading_lambdas(meaning) == len(functions) + 1:
            meaning = _without_continuation(meaning)
        found[node] = _readable(meaning, names), f"scope of {', then '.join(notes)}" if notes else ""
        return copy

    recomposed(whole)
    return found


def _is_mark(term: Term) -> bool:
    return operator(term) == "scope"


def _content(term: Term) -> Counter[Hashable]:
    """The predicates and negations that a meaning shows."""
    found = (each for each in subterms(asserted(displayed(term))) if type(each) is App or operator(each) == "not")
    heads = (each.function if type(each) is App else "not" for each in found)
    return Counter(each for each in heads if type(each) not in (Var, Free))


def _covers(meaning: Term, needed: Counter[Hashable]) -> bool:
    body = displayed(meaning)
    while is_lambda(body):
        body = body.body
    return not is_entity(body) and needed <= _content(meaning)


def _with_scope(meaning: Term, mark: Op, name: str) -> Term:
    if is_lambda(meaning):
        return opening(meaning, lambda body: _with_scope(body, mark, name))
    return quantified(mark, Bind("lambda", abstract(meaning, mark), name), name)


def _without_continuation(meaning: Term) -> Term:
    """Without a clause's last argument, which is whatever else will be said of its event."""
    assert type(meaning) is Bind
    if is_lambda(meaning.body):
        return meaning.over(_without_continuation(meaning.body))

    def dropped(term: Term, index: int) -> Term:
        if type(term) is App and term.function == Var(index):
            return TRUE
        if type(term) is App and term.args[-1] == Var(index):
            return dropped(App(term.function, term.args[:-1]) if term.args[1:] else term.function, index)
        term = rebuild(term, lambda part: dropped(part, index + (type(term) is Bind)))
        return connect("and", *term.args) if type(term) is Op and term.name == "and" else term

    return meaning if mentions(body := dropped(meaning.body, 0)) else shift(body, -1)


def _readable(meaning: Term, names: dict[Span, str]) -> Term:
    def plain(term: Term, is_whole: bool) -> Term:
        match term:
            case Op("scope", (quantifier, *_), origin):
                stored = origin in names and not is_whole and not term.loose
                return Free(names[origin]) if origin and stored else plain(quantifier, False)
            case Op("island" | "speech_act" | "clause", (*_, body)):
                return plain(body, is_whole)
        return rebuild(term, lambda part: plain(part, is_whole and is_lambda(term)))

    return plain_view(plain(asserted(meaning), True))


def discourse_drs(readings: Sequence[Reading]) -> DRS:
    """The merge of some sentences, in which an indefinite is a referent that later ones share."""
    formulas = [
        each.contribution.witnessed(each.assertion) if each.contribution else each.assertion for each in readings
    ]
    witnesses = [name for each in readings if each.contribution for name in each.contribution.witnesses.values()]
    whole = connect("and", TRUE, *formulas)
    for name in reversed([each for each in dict.fromkeys(witnesses) if each in subterms(whole)]):
        whole = Bind("exists", abstract(whole, name))
    return drs_of(whole, accommodating=True)
