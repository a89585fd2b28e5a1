"""CCG categories that can never combine.

Whatever the combinators, a derivation cancels each atom that one category wants against an atom that another
gives, and the goal is wanted. So a category with an atom that has no such partner is in no derivation.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from operator import invert
from typing import NamedTuple

from semparse.authoring.check.findings import Finding, describe, error, so_too, warning, written_at
from semparse.authoring.check.shelf import Shelf
from semparse.grammar import Rule, RuleSet, Word, show_category
from semparse.grammar.categories import BACKWARD, fits, function, is_function, name_of, spine
from semparse.grammar.features import Value, rename


class _Atom(NamedTuple):
    category: Value
    given: bool  # as a result is, and an argument's argument
    nested: bool  # inside an argument that is a function, where tags match either way


def _atoms(category: Value, given: bool = True, nested: bool = False) -> Iterator[_Atom]:
    if is_function(category):
        result, argument = category.items
        yield from _atoms(result, given, nested)
        yield from _atoms(argument, not given, nested or is_function(argument))
    else:
        yield _Atom(category, given, nested)


def _as_function(rule: Rule) -> Value:
    """A unary rule is like a word that takes the rule's child."""
    child = rule.rhs[0]
    return rule.lhs if isinstance(child, Word) else function(rule.lhs, BACKWARD, child)


def _cancels(a: _Atom, b: _Atom) -> bool:
    slot, filler = (b, a) if a.given else (a, b)
    return fits(slot.category, rename(filler.category, invert), {}, inverted=a.nested or b.nested)


def find(grammar: RuleSet) -> Iterator[Finding]:
    users: dict[Value, list[Rule]] = defaultdict(list)
    for rule in grammar.rules:
        users[_as_function(rule)].append(rule)
    atoms = {category: list(_atoms(category)) for category in users}
    if any(_swallows(own) for own in atoms.values()):
        return
    owners: dict[tuple[str | None, bool], dict[_Atom, set[Value | None]]] = defaultdict(lambda: defaultdict(set))
    goal = list(_atoms(grammar.start, given=False))
    for owner, own in [*atoms.items(), (None, goal)]:
        for atom in own:
            owners[name_of(atom.category), atom.given][atom].add(owner)

    shelved = {key: (list(own.items()), Shelf([atom.category for atom in own])) for key, own in owners.items()}

    def lonely(owner: Value | None, own: list[_Atom]) -> Iterator[_Atom]:
        for atom in own:
            others, shelf = shelved.get((name := name_of(atom.category), not atom.given)) or ([], Shelf([]))
            likely = map(others.__getitem__, shelf.among(shelf.fitting(atom.category)))
            if name and not any(whose != {owner} and _cancels(atom, other) for other, whose in likely):
                yield atom

    for atom in lonely(None, goal):
        shown, place = show_category(atom.category), grammar.start_place or grammar.rules[0].place
        fix = "add an entry that gives it, or choose the goal with %start"
        yield error("start", place, shown, f"no entry or rule gives the goal {shown}, so nothing parses", fix)
    for category, rules in users.items():
        if atom_ := next(lonely(category, atoms[category]), None):
            shown = show_category(atom_.category)
            reason = f"nothing else {'takes' if atom_.given else 'gives'} {shown}"
            fix = f"add an entry that {'takes' if atom_.given else 'gives'} {shown}, or correct the category"
            yield _never(rules, grammar, reason, fix)
    if grammar.combinators.keys() <= {">", "<"}:
        yield from _unfilled(users, grammar)


def _swallows(atoms: list[_Atom]) -> bool:
    """Whether a category variable is only wanted or only given, so that it can cancel anything."""
    sides = {(atom.category, atom.given) for atom in atoms if type(atom.category) is int}
    return any((variable, not given) not in sides for variable, given in sides)


def _unfilled(users: dict[Value, list[Rule]], grammar: RuleSet) -> Iterator[Finding]:
    """With application alone, a function that is wanted must be an entry's, less some of its arguments."""
    made = {rename(layer, invert) for rule in grammar.rules for layer in spine(rule.lhs)[1]}
    made = {layer for layer in made if type(spine(layer)[0]) is not int}
    for category, rules in users.items():
        for slot in [layer.items[1] for layer in spine(category)[1]]:
            if is_function(slot) and name_of(spine(slot)[0]) and not any(fits(slot, each, {}) for each in made):
                reason = f"application alone never makes {show_category(slot)}"
                fix = "check the slashes, or allow composition and raising in %combinators"
                yield _never(rules, grammar, reason, fix)


def _never(rules: list[Rule], grammar: RuleSet, reason: str, fix: str) -> Finding:
    shown = describe(rules[0], grammar)
    message = f"{shown} can never combine: {reason}{so_too(rules[1:])}"
    return warning("combination", written_at(rules[0]), shown, message, fix)
