"""Meanings that have free variables, are missing where a reading needs them, or drop a child's meaning."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from operator import invert
from typing import TYPE_CHECKING

from semparse.authoring.check.backbone import Backbone, label, reached
from semparse.authoring.check.findings import Finding, describe, error, pointing, warning, written_at
from semparse.chart.ccgbank import is_punctuation
from semparse.grammar import Rule, Word
from semparse.grammar.categories import fits
from semparse.grammar.features import Compound, Struct, Value, rename
from semparse.grammar.labels import HELPER
from semparse.logic import Bind, Free, Term, Var, eta_reduce, free_variables

if TYPE_CHECKING:
    from semparse.world import Model

_IDENTITY = Bind("lambda", Var(0))


def meaning_of(rule: Rule) -> Term | None:
    """A rule's meaning. A unary rule without one has `$1`."""
    passes_up = len(rule.rhs) == 1 and not isinstance(rule.rhs[0], Word)
    return rule.meaning or (Free("$1") if passes_up else None)


def children_used(rule: Rule) -> dict[str, Value]:
    """The category that each placeholder of a rule's meaning stands for."""
    meaning = meaning_of(rule)
    used = {free.name for free in free_variables(meaning)} if meaning and not rule.word else set()
    return {f"${i}": item for i, item in enumerate(rule.rhs, 1) if f"${i}" in used and not isinstance(item, Word)}


def in_own_notation(message: str, rule: Rule) -> str:
    """With `?np` for `$1`, if the rule has its meaning in a `SEM` feature."""
    names = {f"${number}": name for number, name in enumerate(rule.sem_variables, 1)}
    return re.sub(r"\$\d+", lambda found: names.get(found[0]) or found[0], message)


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
    if any(rule.meaning for rule in grammar.rules) and not (grammar.meaning_feature or grammar.composition):
        yield from _missing(backbone)
        yield from () if grammar.ccg else _dropped(backbone)  # in a CCG, `\P x.x` says outright that P is dropped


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

    grammar = backbone.grammar
    needed = backbone.by_head if grammar.ccg else reached([backbone.start], used)
    for head, _, rule in backbone.productions:
        if head in needed and meaning_of(rule) is None and not (grammar.ccg and is_punctuation(rule)):
            shown = describe(rule, grammar)
            message = f"{shown} has no meaning, so a sentence that uses it has no reading"
            fix = "give its left side a SEM feature" if rule.sem_variables else "give it a {meaning}"
            yield warning("no-meaning", written_at(rule), shown, message, fix)


def _dropped(backbone: Backbone) -> Iterator[Finding]:
    """Children whose meaning a rule never uses, as `Neg` in `S -> NP Neg VP {$3($1)}`."""

    @cache
    def meanings(slot: Value) -> list[Rule]:
        """The rules that may fill a slot, and have a meaning."""
        rules = (each.rule for each in backbone.by_head.get(label(slot), ()))
        return [rule for rule in rules if meaning_of(rule) and fits(slot, rename(rule.lhs, invert), {})]

    def passed_up(slot: Value) -> list[Value]:
        return [c for rule in meanings(slot) if type(meaning_of(rule)) is Free for c in children_used(rule).values()]

    @cache
    def has_content(slot: Value) -> bool:
        """Whether it may mean anything but the identity, as a copula does."""
        terms = (rule.meaning for each in reached([slot], passed_up) for rule in meanings(each))
        return any(term and type(term) is not Free and eta_reduce(term) != _IDENTITY for term in terms)

    for head, needs, rule in backbone.productions:
        if not needs or not rule.meaning:
            continue
        used = children_used(rule)
        for number, child in enumerate(rule.rhs, 1):
            if f"${number}" not in used and not isinstance(child, Word) and has_content(child):
                name = label(child).removeprefix(HELPER)
                message = f"this rule for {head} never uses the meaning of {name}"
                hole = rule.sem_variables[number - 1] if rule.sem_variables else f"${number}"
                use = f"put {hole}" if hole else f"write {name}[SEM=?x] and put ?x"
                fix = f"{use} in the rule's meaning, or leave {name} without one"
                yield warning("unused-meaning", pointing(rule.place, name), name, message, fix)
