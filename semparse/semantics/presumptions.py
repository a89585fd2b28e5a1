"""What a charitable reader takes for granted about the names, descriptions, compounds and generics of an argument.

Each presumption gives formulas to add to the premises, with the words that say what is then granted.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from semparse.inference import Prover
from semparse.inference.events import verbs
from semparse.inference.normality import NORMALITY, normal_cases
from semparse.inference.signature import signature
from semparse.inference.taxonomy import reach
from semparse.logic import (
    FALSE,
    TRUE,
    App,
    Bind,
    Const,
    Op,
    Term,
    Var,
    builtin,
    conjuncts,
    connect,
    parts,
    subterms,
)
from semparse.semantics.compounds import bridges, comparison_classes, possessions
from semparse.semantics.form import PAST
from semparse.semantics.generalisations import timeless_rules, topical_names
from semparse.semantics.reading import asserted

_DESCRIBED = "that each description in the hypothesis is of just one thing"


def _short_names(premises: list[Term], hypothesis: Term, prover: Prover) -> Iterator[tuple[Term, str]]:
    """That "Knuth" or "Donald" is the one "Donald Knuth", though "Victoria" is not "Victoria Station".

    Two names in one premise are of two things, and so are a person and what is known to be a place.
    """
    names = signature(connect("and", *premises, hypothesis)).names
    excepted = {other for others in prover.axioms.presumed.values() for other in others}

    def is_full(first: str, *rest: str) -> bool:
        is_presumed = any(it.word in prover.axioms.presumed for it in prover.axioms.named.get(first, ()))
        return bool(rest) and is_presumed and excepted.isdisjoint(reach(rest[-1], prover.axioms.implied))

    full = [each for each in names if is_full(*each.split("_"))]
    for short in names:
        longer = [each for each in full if each.endswith(f"_{short}") or each.partition("_")[0] == short]
        if len(longer) != 1 or any({short, *longer} <= signature(each).names.keys() for each in premises):
            continue
        if not prover.entails(
            premises, connect("or", *[App(Const(each), (Const(short),)) for each in sorted(excepted)])
        ):
            yield Op("=", (Const(short), Const(longer[0]))), f"that {short} is {longer[0]}"


def _kinds_of_names(premises: list[Term], hypothesis: Term, prover: Prover) -> Iterator[tuple[Term, str]]:
    """That a name is of a person, say, unless it is known to be of a kind that `%presume` excepts."""
    whole = connect("and", *premises, hypothesis)
    for kind, others in prover.axioms.presumed.items():
        for name in _subjects(whole) if (kind, 1) in signature(whole).predicates else ():
            claim, excepted = App(Const(kind), (name,)), connect("or", *[App(Const(it), (name,)) for it in others])
            if claim in subterms(asserted(whole)):  # then it is at issue
                continue
            if not prover.entails(premises, connect("or", claim, excepted)) and prover.consistent([*premises, claim]):
                yield claim, f"that {name} is a {kind}"


def _subjects(formula: Term) -> list[Term]:
    """The names that stand first in some atom, after its event if it has one."""
    doings = verbs(formula)
    atoms = [it for it in subterms(formula) if type(it) is App and not builtin(it) and it.function != Const("presumed")]
    found = [each for atom in atoms for each in atom.args[(str(atom.function), len(atom.args)) in doings :][:1]]
    return [each for each in dict.fromkeys(found) if type(each) is Const and each not in (TRUE, FALSE)]


def _new_descriptions(premises: list[Term], hypothesis: Term, prover: Prover) -> Iterator[tuple[Term, str]]:
    """That a description that only the hypothesis has is of one thing.

    The premises must give such a thing, unless it stands under a negation or in a condition (von Fintel 1999).
    """
    said = {part for each in premises for part in subterms(each)}
    negative = (it.args[0] for it in subterms(hypothesis) if type(it) is Op and it.name in ("not", "implies"))
    denied = {part for each in negative for part in subterms(each)}
    for part in dict.fromkeys(subterms(hypothesis)):
        is_new = type(part) is Bind and part.kind == "iota" and not part.loose and part not in said
        if is_new and (part in denied or prover.entails(premises, Bind("exists", parts(part)[0]))):
            yield Op("=", (part, part)), _DESCRIBED


def _compounds(premises: list[Term], hypothesis: Term, prover: Prover) -> Iterator[tuple[Term, str]]:
    @cache
    def is_kind_of(narrow: Term, broad: Term) -> bool:
        law = Bind("all", Op("implies", tuple(App(each, (Var(0),)) for each in (narrow, broad))))
        return bool(prover.entails([], law))

    yield from bridges(whole := connect("and", *premises, hypothesis), is_kind_of)
    yield from comparison_classes(whole)
    yield from possessions(whole, prover.axioms)


def _past_events(premises: list[Term], hypothesis: Term, prover: Prover) -> Iterator[tuple[Term, str]]:
    """That one who "was a poet who sang" did sing. Only the state is tied to its time."""
    for said in conjuncts(asserted(connect("and", *premises))):
        match said:
            case Bind("exists", Op("and", (App(Const("holds"), (_, state)), *marks))) if App(PAST, (Var(0),)) in marks:
                deeds = [each for each in conjuncts(state) if not each.loose and PAST in subterms(each)]
                yield from ((each, "that what a description says was done was done") for each in deeds)


def _normal_cases(premises: list[Term], hypothesis: Term, prover: Prover) -> Iterator[tuple[Term, str]]:
    return ((each, NORMALITY) for each in normal_cases(premises, hypothesis, prover))


PRESUMPTIONS = (
    _short_names,
    topical_names,
    _kinds_of_names,
    _new_descriptions,
    _compounds,
    _past_events,
    timeless_rules,
    _normal_cases,
)
