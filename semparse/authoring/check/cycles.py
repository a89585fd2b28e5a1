"""Cycles that give a sentence infinitely many derivations: a category that becomes itself over the same words.

The backbone shows where a cycle could be. Those rules are then run with their features, until a category recurs.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import invert
from typing import NamedTuple

from semparse.authoring.check.backbone import (
    ANY,
    Backbone,
    Production,
    categories,
    components,
    deriving,
    label,
    reached,
)
from semparse.authoring.check.findings import Finding, describe, listed, warning
from semparse.chart.steps import Memo
from semparse.grammar import Rule
from semparse.grammar.categories import fits
from semparse.grammar.features import Bindings, Compound, Struct, Value, canonical, rename

_MAX_GROWTH = 40  # parts that a category may gain before it is taken to grow without end
_MAX_EMPTY = 50  # kinds of empty category that are told apart


class _UnaryStep(NamedTuple):
    """A rule that acts as a unary one, since its other children can be empty."""

    parent: Value
    child: Value
    rule: Rule


def find(backbone: Backbone) -> Iterator[Finding]:
    wordless = [p for p in backbone.productions if len(p.needs) == len(p.rule.rhs) and p.rule.weight != 0]
    if not backbone.grammar.ccg:
        wordless = [each for each in wordless if each.head in backbone.reachable and each.head in backbone.productive]
    nullable = deriving(wordless) if any(not each.needs for each in wordless) else set()
    suspects = _suspects(wordless, nullable)
    if not suspects:
        return
    emptying = [each.rule for each in wordless if nullable.issuperset(each.needs)]
    empty = None if backbone.grammar.ground else _nullable_categories(emptying)
    distinct = {(id(each.rule), each.rule.rhs[at]): (each.rule, at) for each, at in suspects}
    steps = [step for rule, at in distinct.values() for step in _steps(rule, at, empty)]
    cyclic = {id(production.rule) for production, _ in suspects}
    seeds = [each.rule.lhs for each in backbone.productions if id(each.rule) not in cyclic]
    for rules in _cycles(steps, seeds):
        names = listed(describe(rule, backbone.grammar) for rule in rules)
        message = f"a cycle adds no words, so sentences have infinitely many derivations: {names}"
        fix = "remove one of these rules, or make it add a word or change a feature"
        if any(len(rule.rhs) > 1 for rule in rules):
            fix += "; its other categories can be empty"
        yield warning("cycle", rules[0].place, label(rules[0].lhs), message, fix)


def _suspects(wordless: list[Production], nullable: set[str]) -> list[tuple[Production, int]]:
    """The productions on a cycle of names, each with the position of the child that goes on."""
    links = []
    for each in wordless:
        if len(each.needs) == 1:
            links.append((each, 0))
        elif nullable:
            solid = [at for at, name in enumerate(each.needs) if name not in nullable]
            links += [(each, at) for at in solid or range(len(each.needs)) if len(solid) < 2]
    below: dict[str, list[str]] = defaultdict(list)
    for each, at in links:
        below[each.head].append(each.needs[at])
    if ANY in below or any(ANY in names for names in below.values()):
        return links
    number = {name: i for i, component in enumerate(components(below)) for name in component}
    return [(each, at) for each, at in links if number[each.head] == number[each.needs[at]]]


def _filled(slots: Sequence[Value], fillers: list[Value], kept: list[Value]) -> set[tuple[Value, ...]]:
    """What becomes of some categories, for each way to fill the slots. Fillers are in canonical form."""
    states = {(*kept, *slots)}
    for _ in slots:
        old, states = states, set()
        for *rest, slot in old:
            for filler in fillers:
                if _may_fit(slot, filler) and fits(slot, filler, bindings := Bindings()):
                    states.add(canonical(rest, bindings, 0, 1))
    return states


def _may_fit(slot: Value, filler: Value) -> bool:
    return label(slot) == label(filler) or ANY in (label(slot), label(filler))


def _nullable_categories(rules: list[Rule]) -> list[Value]:
    """The categories that derive no words."""
    found: dict[Value, None] = {}
    for _ in range(len(rules) + 1):  # enough for each rule to feed each other; some would go on for ever
        fillers = list(found)[:_MAX_EMPTY]
        for rule in rules:
            made = _filled(categories(rule)[1:], fillers, [rule.lhs])
            found |= dict.fromkeys(canonical(each, {})[0] for each in made if _size(each[0]) < 10 * _MAX_GROWTH)
        if list(found)[:_MAX_EMPTY] == fillers:
            break
    return list(found)


def _steps(rule: Rule, at: int, empty: list[Value] | None) -> list[_UnaryStep]:
    """Without features there is no `empty`, since the names have already shown that the other children can be."""
    parent, *children = categories(rule)
    child = children.pop(at)
    if empty is None:
        return [_UnaryStep(parent, child, rule)]
    return [
        _UnaryStep(above, below, rule) for above, below in _filled([*dict.fromkeys(children)], empty, [parent, child])
    ]


def _size(category: Value) -> int:
    return category.size if isinstance(category, (Struct, Compound)) else 1


def _cycles(steps: list[_UnaryStep], seeds: list[Value]) -> list[list[Rule]]:
    """The rules of each cycle that can be entered from a seed."""
    if not steps:
        return []
    limit = _MAX_GROWTH + max(_size(each) for each in [*seeds, *[step.parent for step in steps]])
    by_child = defaultdict(list)
    for step in steps:
        by_child[label(step.child)].append(step)
    taking = Memo[str, list[_UnaryStep]](lambda name: steps if name == ANY else by_child[name] + by_child[ANY])
    growing: dict[int, Rule] = {}

    def climb(category: Value) -> Iterator[tuple[Value, Rule]]:
        for parent, child, rule in taking[label(category)]:
            if id(rule) not in growing and fits(child, category, bindings := Bindings()):
                (made,) = canonical([parent], bindings)
                if _size(made) > limit:
                    growing[id(rule)] = rule
                else:
                    yield made, rule

    above = Memo[Value, list[tuple[Value, Rule]]](lambda category: list(climb(category)))
    roots = [rename(seed, invert) for seed in dict.fromkeys(seeds) if taking[label(seed)]]
    cycles = {}
    for component in map(set, components(reached(roots, lambda category: [made for made, _ in above[category]]))):
        if rules := {id(rule): rule for each in component for made, rule in above[each] if made in component}:
            cycles[frozenset(rules)] = sorted(rules.values(), key=lambda r: (r.place.source.name, r.place.offset))
    return [*cycles.values(), *[[rule] for rule in growing.values()]]
