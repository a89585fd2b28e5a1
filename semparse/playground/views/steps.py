"""β-reduction step by step: of a term, and of each phrase of a reading."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice, permutations

from semparse.chart import Derivation
from semparse.errors import SemparseError
from semparse.grammar import RuleSet, show_category
from semparse.grammar.labels import plain_label
from semparse.limits import nesting_limit
from semparse.logic import App, Free, Term, is_lambda, rebuild, reduce
from semparse.logic.steps import steps
from semparse.playground.requests import Json
from semparse.playground.views.wording import spelt
from semparse.semantics import Reading, asserted
from semparse.semantics.composition import Composer
from semparse.semantics.lets import displayed
from semparse.tree import Tree

MOST_STEPS, MOST_PHRASES = 40, 40


def step_records(term: Term) -> list[Json]:
    """Each term on the way to the normal form, with its redex in « », and the rule that gave it."""
    taken = list(islice(steps(term), MOST_STEPS + 1))
    last = "…" if len(taken) > MOST_STEPS else taken[-1].result if taken else term
    terms, rules = [*[each.marked for each in taken], last], ["", *[each.rule for each in taken]]
    return [{"rule": rule, "term": spelt(each)} for rule, each in zip(rules, terms, strict=True)]


def phrase_records(reading: Reading, grammar: RuleSet, in_full: bool) -> list[Json]:
    """The phrases whose meanings take some reducing, children first.

    Unless `in_full`, meanings lack what the tree leaves out too: `let`s, details and presuppositions.
    """
    if grammar.composition or not reading.derivation:
        phrases = _applications(reading.tree)
    else:
        phrases = _compositions(reading.derivation, Composer(grammar))
    if not in_full:
        phrases = ((label, span, asserted(displayed(term))) for label, span, term in phrases)
    reducible = ((label, span, term) for label, span, term in phrases if next(steps(term), None))
    return [
        {"label": plain_label(label), "words": " ".join(reading.tokens[span]), "steps": step_records(term)}
        for label, span, term in islice(reducible, MOST_PHRASES)
    ]


def _compositions(node: Derivation, composer: Composer) -> Iterator[tuple[str, slice, Term]]:
    """Each rule's meaning, with those of its children put in for `$1`, `$2`…"""
    meanings: dict[str, Term] = {}
    for number, child in enumerate(node.children, 1):
        if isinstance(child, Derivation):
            yield from _compositions(child, composer)
            if meaning := composer.meaning(child):
                meanings[f"${number}"] = meaning
    if node.step.meaning and meanings:
        yield show_category(node.category), slice(node.start, node.end), _filled(node.step.meaning, meanings)


def _filled(term: Term, meanings: Mapping[str, Term]) -> Term:
    """Unlike `substitute`, this reduces nothing."""
    return meanings.get(term.name, term) if type(term) is Free else rebuild(term, lambda it: _filled(it, meanings))


def _applications(tree: Tree) -> Iterator[tuple[str, slice, Term]]:
    """Where types drive composition: each node that is one daughter applied to the other."""
    children = [child for child in tree.children if isinstance(child, Tree)]
    for child in children:
        yield from _applications(child)
    meanings = [child.meaning for child in children if child.meaning]
    for function, argument in permutations(meanings, 2) if len(meanings) == 2 else ():
        applied = App(function, (argument,))
        if is_lambda(function) and _is_reduced_to(applied, tree.meaning):
            yield tree.label, slice(tree.start, tree.end), applied


def _is_reduced_to(term: Term, meaning: Term | None) -> bool:
    """The wrong way round, an application may have no normal form."""
    try:
        with nesting_limit("the term"):
            return reduce(term) == meaning
    except SemparseError:
        return False
