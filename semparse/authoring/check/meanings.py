"""Meanings with free variables, and rules that lack a meaning that is needed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from semparse.authoring.check.backbone import Backbone, label
from semparse.authoring.check.findings import Finding, describe, error, pointing, warning, written_at
from semparse.chart.graph import strong_components
from semparse.grammar import Rule, Word
from semparse.grammar.features import Compound, Struct, Value
from semparse.logic import Free, Term, free_variables

if TYPE_CHECKING:
    from semparse.world import Model


def meaning_of(rule: Rule) -> Term | None:
    """Its own, or else that of its only child."""
    passes_up = len(rule.rhs) == 1 and not isinstance(rule.rhs[0], Word)
    return rule.meaning or (Free("$1") if passes_up else None)


def children_used(rule: Rule) -> dict[str, Value]:
    """The category that each placeholder of a rule's meaning stands for."""
    meaning = meaning_of(rule)
    used = {free.name for free in free_variables(meaning)} if meaning and not rule.word else set()
    return {f"${i}": item for i, item in enumerate(rule.rhs, 1) if f"${i}" in used and not isinstance(item, Word)}


def formulas(rule: Rule) -> Iterator[Term]:
    """A rule's meaning, and the formulas among the features of its left side."""
    if rule.meaning:
        yield rule.meaning
    stack = [rule.lhs]
    while stack:
        value = stack.pop()
        if type(value) is Struct:
            stack += [inner for inner in value.features.values() if type(inner) is not str]
        elif type(value) is Compound:
            stack += value.items
            if isinstance(value.kind, Term):
                yield value.kind


def find(backbone: Backbone, model: Model | None) -> Iterator[Finding]:
    grammar = backbone.grammar
    for rule in grammar.rules:
        if rule.meaning or not grammar.ground:
            yield from _free(rule, model)
    if any(rule.meaning for rule in grammar.rules) and not grammar.meaning_feature:
        yield from _missing(backbone)


def _free(rule: Rule, model: Model | None) -> Iterator[Finding]:
    """A name that looks like a variable is a constant if the world has it, so only a world makes this certain."""
    for name in [free.name for term in formulas(rule) for free in free_variables(term)]:
        if name[0] not in "$?@" and not (model and model.knows(name)):
            place, message = pointing(written_at(rule), name), f"the variable {name} is free in this meaning"
            fix = f"bind it, as in \\{name}. or exists {name}., or write '{name}' if it is a name"
            yield (error if model else warning)("free-variable", place, name, message, fix)


def _missing(backbone: Backbone) -> Iterator[Finding]:
    def used(name: str) -> list[str]:
        return [label(child) for each in backbone.by_head.get(name, ()) for child in children_used(each.rule).values()]

    ccg = backbone.grammar.ccg
    needed = set() if ccg else {name for each in strong_components([backbone.start], used) for name in each}
    for head, _, rule in backbone.productions:
        if (ccg or head in needed) and meaning_of(rule) is None:
            shown = describe(rule, backbone.grammar)
            message = f"{shown} has no meaning, so a sentence that uses it has no reading"
            yield warning("no-meaning", written_at(rule), shown, message, "give it a {meaning}")
