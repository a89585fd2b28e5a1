"""Variables that nothing binds, and rules that are written twice up to the names of their variables."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count

from semparse.authoring.check.backbone import categories
from semparse.authoring.check.findings import Finding, describe, error, pointing, warning, written_at
from semparse.grammar import Rule, RuleSet, Word
from semparse.grammar.categories import spine
from semparse.grammar.features import JOINS, Compound, Struct, Value, rename
from semparse.logic import Term
from semparse.logic.operations import declared_types

_COMPUTED = "<>"  # in place of a feature, for a variable inside a formula or a join


def _occurrences(value: Value, feature: str, found: list[tuple[int, str]]) -> None:
    """Each variable, with the feature that it is the value of."""
    if type(value) is int:
        found.append((value, feature))
    elif type(value) is Struct and not value.ground:
        for name, inner in value.features.items():
            if type(inner) is not str:
                _occurrences(inner, name, found)
    elif type(value) is Compound:
        for item in value.items:
            _occurrences(item, _COMPUTED if isinstance(value.kind, Term) or value.kind in JOINS else feature, found)


def unbound(grammar: RuleSet) -> Iterator[Finding]:
    for rule in grammar.written if grammar.variables else ():
        found: list[tuple[int, str]] = []
        for category in categories(rule):
            _occurrences(category, "", found)
        if found:
            yield from _in_rule(rule, found, grammar)


def _in_rule(rule: Rule, found: list[tuple[int, str]], grammar: RuleSet) -> Iterator[Finding]:
    counts, names = Counter([variable for variable, _ in found]), grammar.variables
    bound = {variable for variable, feature in found if feature != _COMPUTED}
    # In an entry, one variable alone is the usual way to say "any value".
    entry = grammar.ccg or all(isinstance(item, Word) for item in rule.rhs)
    for variable, feature in found:
        if (counts[variable] > 1 and variable in bound) or names[variable][0] == "@":
            continue
        name, place = names[variable], pointing(written_at(rule), names[variable])
        partners = [names[v] for v, f in found if v != variable and counts[v] == 1 and feature in (f, _COMPUTED)]
        fix = f"write {partners[0]} if the two are one, or " if partners else ""
        if variable not in bound:
            message = f"nothing gives {name} a value, so it stays in the result"
            yield error("variable", place, name, message, f"{fix}give {name} to a category on the right")
        elif not entry or (partners and feature) or (grammar.ccg and spine(rule.lhs)[0] == variable):
            message = f"{name} occurs once in its rule, so it ties nothing together"
            yield warning("variable", place, name, message, f"{fix}use {name} again, or leave it out")


def duplicates(grammar: RuleSet) -> Iterator[Finding]:
    if not grammar.variables and len(grammar.written) == len(grammar.rules):
        return
    seen: dict[object, Rule] = {}
    for rule in grammar.written:
        first = seen.setdefault(
            (_renumbered(rule), rule.meaning, grammar.composition and declared_types(rule.meaning)), rule
        )
        if first.place != rule.place:  # the forms of one word may well coincide
            shown, earlier = describe(rule, grammar), first.place
            where = earlier.line if earlier.source is rule.place.source else f"{earlier.line} of {earlier.source.name}"
            fix = "remove one; as it is, their weights add" if grammar.ground and grammar.weighted else "remove one"
            yield warning("duplicate", rule.place, shown, f"{shown} repeats line {where}", fix)


def _renumbered(rule: Rule) -> tuple[object, ...]:
    """The same for rules that differ only in the names of their variables."""
    number = defaultdict[int, int](count().__next__).__getitem__
    return tuple([item if isinstance(item, (str, Word)) else rename(item, number) for item in (rule.lhs, *rule.rhs)])
