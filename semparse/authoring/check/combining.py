"""CCG categories that can never combine.

This is a count invariant. Whatever the combinators, a derivation cancels each atom that one category wants against an
atom that another gives, and the goal is wanted. So a category with an atom that has no such partner is in no
derivation.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from operator import invert
from typing import NamedTuple

from semparse.authoring.check.backbone import categories
from semparse.authoring.check.findings import Finding, describe, error, same_for, warning, written_at
from semparse.authoring.check.matching import FeatureIndex
from semparse.chart.ccgbank import grammar_marks
from semparse.grammar import Rule, RuleSet, show_category
from semparse.grammar.categories import (
    BACKWARD,
    fits,
    function,
    is_function,
    name_of,
    spine,
    tags_of,
    with_feature_variables,
)
from semparse.grammar.features import Struct, Value, rename


class _PolarisedAtom(NamedTuple):
    category: Value
    given: bool  # of positive polarity, as a result is, and an argument's argument
    nested: bool  # inside an argument that is a function, where tags match either way


def _atoms(category: Value, given: bool = True, nested: bool = False) -> Iterator[_PolarisedAtom]:
    if is_function(category):
        result, argument = category.items
        yield from _atoms(result, given, nested)
        yield from _atoms(argument, not given, nested or is_function(argument))
    else:
        yield _PolarisedAtom(category, given, nested)


def _as_function(rule: Rule) -> Value:
    """A unary rule is like a word that takes the rule's child."""
    lhs, *child = with_feature_variables(*categories(rule))
    return function(lhs, BACKWARD, child[0]) if child else lhs


def _tags(atom: _PolarisedAtom) -> frozenset[str] | None:
    return tags_of(atom.category, {}) if type(atom.category) is Struct else None


def _cancels(a: _PolarisedAtom, b: _PolarisedAtom) -> bool:
    slot, filler = (b, a) if a.given else (a, b)
    if slot is a and not a.nested and _tags(a) and _tags(b) is None:
        return False  # a modifier only passes a tag on, so something else must give it
    return fits(slot.category, rename(filler.category, invert), {}, inverted=a.nested or b.nested)


def find(grammar: RuleSet) -> Iterator[Finding]:
    users: dict[Value, list[Rule]] = defaultdict(list)
    marks = grammar_marks(grammar)
    for rule in grammar.rules:
        if name_of(spine(rule.lhs)[0]) not in marks:
            users[_as_function(rule)].append(rule)
    atoms = {category: list(_atoms(category)) for category in users}
    if any(_has_wildcard(own) for own in atoms.values()):
        return
    owners: dict[tuple[str | None, bool], dict[_PolarisedAtom, set[Value | None]]] = defaultdict(
        lambda: defaultdict(set)
    )
    goal = list(_atoms(grammar.start, given=False))
    for owner, own in [*atoms.items(), (None, goal)]:
        for atom in own:
            owners[name_of(atom.category), atom.given][atom].add(owner)

    indexes = {key: (list(own.items()), FeatureIndex([atom.category for atom in own])) for key, own in owners.items()}

    def unmatched(owner: Value | None, own: list[_PolarisedAtom]) -> Iterator[_PolarisedAtom]:
        for atom in own:
            others, index = indexes.get((name := name_of(atom.category), not atom.given)) or ([], FeatureIndex([]))
            likely = map(others.__getitem__, index.among(index.fitting(atom.category)))
            if name and not any(whose != {owner} and _cancels(atom, other) for other, whose in likely):
                yield atom

    for atom in unmatched(None, goal):
        shown, place = show_category(atom.category), grammar.start_place or grammar.rules[0].place
        fix = "add an entry that gives it, or choose the goal with %start"
        yield error("start", place, shown, f"no entry or rule gives the goal {shown}, so nothing parses", fix)
    for category, rules in users.items():
        if atom_ := next(unmatched(category, atoms[category]), None):
            shown = show_category(atom_.category)
            reason = f"nothing else {'takes' if atom_.given else 'gives'} {shown}"
            fix = f"add an entry that {'takes' if atom_.given else 'gives'} {shown}, or correct the category"
            yield _never_combines(rules, grammar, reason, fix)
    if grammar.combinators.keys() <= {">", "<"}:
        yield from _unfilled(users, grammar)


def _has_wildcard(atoms: list[_PolarisedAtom]) -> bool:
    """Whether a category variable is only wanted or only given, so that it can cancel anything."""
    sides = {(atom.category, atom.given) for atom in atoms if type(atom.category) is int}
    return any((variable, not given) not in sides for variable, given in sides)


def _unfilled(users: dict[Value, list[Rule]], grammar: RuleSet) -> Iterator[Finding]:
    """With application alone, a function that is wanted must be an entry's, less some of its arguments."""
    made = {rename(layer, invert) for rule in grammar.rules for layer in spine(with_feature_variables(rule.lhs)[0])[1]}
    made = {layer for layer in made if type(spine(layer)[0]) is not int}
    for category, rules in users.items():
        for slot in [layer.items[1] for layer in spine(category)[1]]:
            if is_function(slot) and name_of(spine(slot)[0]) and not any(fits(slot, each, {}) for each in made):
                reason = f"application alone never makes {show_category(slot)}"
                fix = "check the slashes, or allow composition and raising in %combinators"
                yield _never_combines(rules, grammar, reason, fix)


def _never_combines(rules: list[Rule], grammar: RuleSet, reason: str, fix: str) -> Finding:
    shown = describe(rules[0], grammar)
    message = f"{shown} can never combine: {reason}{same_for(rules[1:])}"
    return warning("combination", written_at(rules[0]), shown, message, fix)
