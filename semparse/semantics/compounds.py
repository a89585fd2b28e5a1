"""Bridges a compound and a phrase that spells it out: a "pasture for cows" is taken to be a "cow pasture".

A compound does not say how its nouns are related (Hobbs et al. 1993), so no phrase follows from it: "baby oil" is not
made from babies. Nor does it follow from the bare relation that it has itself: a "glass of wine" is no "wine glass".
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, permutations
from typing import TypeGuard

from semparse.inference import Axioms
from semparse.inference.taxonomy import reach
from semparse.logic import App, Bind, Const, Free, Op, Term, Var, operator, parts, subterms
from semparse.logic.operations import abstract, unbind

_COMPOUNDING = Const("compounding")


def bridges(formula: Term, is_kind_of: Callable[[Term, Term], bool]) -> Iterator[tuple[Term, str]]:
    """Laws for a formula's compounds, each with what it grants. A "tennis match" is also a "sport match"."""
    described = list(_descriptions(formula))
    compounds = [
        (thing, it, _nouns(thing, said)) for thing, said in described for it in said if _is_compound(it, thing)
    ]
    for thing, compound, heads in compounds:
        yield from _spelt_out(compound, thing, heads, described, is_kind_of)
    for (thing, one, heads), (other, two, theirs) in permutations(compounds, 2):
        narrow, broad = one.args[1], two.args[1]
        if narrow != broad and heads & theirs and is_kind_of(narrow, broad):
            law = Op("implies", (abstract(one, thing), abstract(two, other)))
            yield Bind("all", law), f"that what has to do with {narrow} has to do with {broad}"


def possessions(formula: Term, axioms: Axioms) -> Iterator[tuple[Term, str]]:
    """That "a box with a lid" is one that "has a lid". One who is with a person does not have them."""

    def is_under(word: Term, kinds: Iterable[str]) -> bool:
        return any(each in reach(str(word), axioms.implied) for each in kinds)

    links: dict[Term, dict[Term, bool]] = defaultdict(dict)  # by noun: each relation, and whether a noun has it
    for thing, said in _descriptions(formula):
        for link in [each for each in said if type(each) is App and each.args[1:] == (thing,)]:
            for noun in _nouns(thing, said) if is_under(link.function, ["possessing"]) else ():
                links[noun][link.function] = links[noun].get(link.function) or type(link.args[0]) is Free
    for noun, found in sorted(links.items(), key=str):
        for one, other in combinations(found, 2):
            same = Op("iff", tuple(App(each, (Var(1), Var(0))) for each in (one, other)))
            if any(found.values()) and not is_under(noun, axioms.presumed):
                law = Bind("all", Bind("all", Op("implies", (App(noun, (Var(0),)), same))))
                yield law, f'that "{one}" and "{other}" say the same of a {noun}'


def comparison_classes(formula: Term) -> Iterator[tuple[Term, str]]:
    """That "a ball that is big" is big for a ball, if "a big ball" is spoken of too."""
    described = list(_descriptions(formula))
    for thing, said in described:
        for phrase in said:
            match phrase:
                case Op(">", (App(Const("degree"), (scale, of)), App(Const("standard"), (_, Bind(_, kind))))):
                    noun = parts(kind)[-1] if operator(kind) == "and" else kind
                    is_bare = any({scale, *parts(noun)[:1]} <= _nouns(*each) for each in described)
                    if of == thing and is_bare and _free(phrase) == {thing}:
                        same = Op("iff", (App(scale, (Var(0),)), abstract(phrase, thing)))
                        yield (
                            Bind("all", Op("implies", (kind, same))),
                            f'that "{scale}" has one standard for such things',
                        )


def _is_compound(atom: Term, thing: Term) -> TypeGuard[App]:
    return type(atom) is App and len(atom.args) == 2 and type(atom.args[1]) is Const and _free(atom) == {thing}


def _spelt_out(
    compound: App,
    thing: Term,
    heads: set[Term],
    described: list[tuple[Term, tuple[Term, ...]]],
    is_kind_of: Callable[[Term, Term], bool],
) -> Iterator[tuple[Term, str]]:
    modifier = compound.args[1]

    def spells_out(phrase: Term, other: Term) -> bool:
        is_about = type(phrase) is Bind and phrase.kind == "exists" and _begins_with(phrase.body, modifier)
        if not is_about or _free(phrase) != {other}:
            return False
        links = {it.function for it in subterms(phrase) if type(it) is App and len(it.args) > 1}
        return bool(links - {compound.function}) and all(is_kind_of(each, _COMPOUNDING) for each in links)

    for other, said in described:
        for head in sorted(heads & _nouns(other, said), key=str):
            for phrase in said:
                is_adjective = phrase == App(modifier, (other,))
                if is_adjective or spells_out(phrase, other):
                    sides = abstract(phrase, other), abstract(compound, thing)
                    same = Op("iff" if is_adjective else "implies", sides)
                    law = Bind("all", Op("implies", (App(head, (Var(0),)), same)))
                    yield law, f'that such a {head} is a "{modifier} {head}"'


def _free(term: Term) -> set[Term]:
    return {each for each in subterms(term) if type(each) is Free}


def _begins_with(body: Term, noun: Term) -> bool:
    return type(body) is Op and body.name == "and" and body.args[0] == App(noun, (Var(0),))


def _nouns(thing: Term, said: tuple[Term, ...]) -> set[Term]:
    return {each.function for each in said if type(each) is App and each.args == (thing,)}


def _descriptions(term: Term) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each bound variable, with the conjuncts that first describe it."""
    if type(term) is Bind:
        variable, body = unbind(term)
        restrictor = body.args[0] if type(body) is Op and body.name == "implies" else body
        if type(restrictor) is Op and restrictor.name == "and":
            yield variable, restrictor.args
        yield from _descriptions(body)
    else:
        for part in parts(term):
            yield from _descriptions(part)
