"""Finds the features that kept two pieces of a sentence apart.

A *guide* is a derivation that the sentence nearly has: that of a repair, or one found with features ignored. The
clash is at its lowest node that the real chart lacks even in outline. The chart has all that node's children in
outline, so only their features can have failed, and the categories with fewest conflicts are the nearest miss.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, product
from operator import invert
from typing import NamedTuple

from semparse.chart import Derivation, Forest
from semparse.chart.diagnosis.outlines import outline, rule_outline
from semparse.chart.diagnosis.pieces import categories
from semparse.chart.sums import Node
from semparse.grammar import Rule, RuleSet, Word, show_category
from semparse.grammar.categories import ACTUAL, is_function, spine
from semparse.grammar.features import GAP, NAME, TAGS, Bindings, Compound, Struct, Value, rename, resolve, unify

_MOST_TRIALS = 200  # choices of a category for each child


class Side(NamedTuple):
    """What some tokens have or need, and the rule that says so. With no `span`, the rule itself needs it."""

    span: tuple[int, int] | None
    feature: str
    rule: Rule | None


class Clash(NamedTuple):
    has: Side
    needs: Side


class _Conflict(NamedTuple):
    name: str
    given: Value
    wanted: Value


class _Miss(NamedTuple):
    conflicts: list[_Conflict]
    child: Node  # which has the first of them
    needer: Node | Rule


def find_clash(forest: Forest, grammar: RuleSet, guide: Derivation) -> Clash | None:
    misses = _nearest_misses(forest, grammar, guide, None)
    if misses and isinstance(misses[0].needer, Rule):
        # The chart may have got this far by entries that the rule was never meant for, past a clash of two words.
        misses = _nearest_misses(forest, grammar, guide, misses[0].conflicts[0].name) or misses
    if not misses:
        return None
    ((name, given, wanted), *_), child, needer = misses[0]
    has = Side(child[1:], _show(name, given), _source(forest, child, name, given))
    if isinstance(needer, Rule):
        return Clash(has, Side(None, _show(name, wanted), needer))
    # A word may have an entry for each of several values, and any would do.
    rivals = [miss.conflicts[0] for miss in misses if miss.child == child and miss.needer[1:] == needer[1:]]
    options = dict.fromkeys(_show(name, each.wanted) for each in rivals if (each.name, each.given) == (name, given))
    return Clash(has, Side(needer[1:], " or ".join(options), _source(forest, needer, name, wanted)))


def _nearest_misses(forest: Forest, grammar: RuleSet, guide: Derivation, kept: str | None) -> list[_Miss]:
    backwards = list(guide.nodes())[::-1]  # so that a child sorts before a parent of the same span
    children_first = sorted(backwards, key=lambda node: (node.end, -node.start))
    node = next((node for node in children_first if not _counterparts(forest, node, kept)), None)
    if node is None:
        return []
    choices = [_counterparts(forest, child, kept) for child in node.children if isinstance(child, Derivation)]
    trials = list(islice(product(*choices), _MOST_TRIALS)) if choices else []
    if node.step.rule:
        wanted = rule_outline(node.step.rule)
        rules = [rule for rule in grammar.rules if len(rule.rhs) == len(wanted[1]) and rule_outline(rule) == wanted]
        misses = [miss for rule in rules for trial in trials for miss in _in_rule(forest, rule, trial)]
    else:
        misses = [miss for trial in trials for miss in _in_combinator(forest, node.step.combinator or "", trial)]
    fewest = min((len(miss.conflicts) for miss in misses if miss.conflicts), default=None)
    return [miss for miss in misses if len(miss.conflicts) == fewest]


def _counterparts(forest: Forest, node: Derivation, kept: str | None) -> list[Node]:
    """The chart's nodes that are a guide's node: exactly if any is, or else in outline and in the `kept` feature."""
    found, wanted = categories(forest, node.start, node.end), outline(node.category)
    symbols = [symbol for symbol, category in found.items() if category == node.category] or [
        symbol
        for symbol, category in found.items()
        if outline(category) == wanted and all(each.name != kept for each in _conflicts(category, node.category))
    ]
    return [(symbol, node.start, node.end) for symbol in symbols]


def _category(forest: Forest, node: Node) -> Value:
    return categories(forest, node[1], node[2])[node[0]]


def _in_rule(forest: Forest, rule: Rule, children: Sequence[Node]) -> Iterator[_Miss]:
    """A child may be at odds with the rule itself, or with what another child made of the rule's variables."""
    patterns = [item for item in rule.rhs if not isinstance(item, Word)]
    given = [_category(forest, child) for child in children]
    direct = [list(_conflicts(category, pattern)) for category, pattern in zip(given, patterns, strict=True)]
    for child, conflicts in zip(children, direct, strict=True):
        if conflicts:
            yield _Miss([each for some in (conflicts, *direct) for each in some], child, rule)
    for later, pattern in enumerate(patterns if not any(direct) else ()):
        bindings: Bindings = {}
        if unify(pattern, given[later], bindings) is not None:
            for earlier in range(later):
                conflicts = list(_conflicts(given[earlier], resolve(patterns[earlier], bindings)))
                yield _Miss(conflicts, children[earlier], children[later])


def _in_combinator(forest: Forest, name: str, children: Sequence[Node]) -> Iterator[_Miss]:
    if len(children) != 2:
        return
    primary, secondary = children if name[0] == ">" else children[::-1]
    function, argument = _category(forest, primary), _category(forest, secondary)
    if is_function(function):
        slot = function.items[1]
        parts = [argument, *(layer.items[0] for layer in spine(argument)[1])]
        filler = next((part for part in parts if len(spine(part)[1]) == len(spine(slot)[1])), argument)
        yield _Miss(list(_conflicts(filler, slot)), secondary, primary)


def _conflicts(given: Value, wanted: Value, name: str = "") -> Iterator[_Conflict]:
    if type(given) is Struct and type(wanted) is Struct:
        for feature in sorted(given.features.keys() & wanted.features.keys()):
            yield from _conflicts(given.features[feature], wanted.features[feature], feature)
    elif is_function(given) and is_function(wanted):
        for mine, theirs in zip(given.items, wanted.items, strict=True):
            yield from _conflicts(mine, theirs)
    elif isinstance(given, frozenset) and isinstance(wanted, frozenset):
        if lacking := wanted - given - {ACTUAL}:
            yield _Conflict(name, given - {ACTUAL}, lacking)
    elif name not in (NAME, GAP) and unify(given, rename(wanted, invert), {}) is None:
        yield _Conflict(name, given, wanted)


def _show(name: str, value: Value) -> str:
    shown = show_category(Struct({name: value}))
    return shown[1:-1] if name != TAGS else f"the tag {shown[1:-1]}" if value else "no tag"


def _source(forest: Forest, node: Node, name: str, value: Value) -> Rule | None:
    """The rule that gave a node a feature's value."""
    rules = list(_rules(forest, node))
    return next((rule for rule in rules if _mentions(rule.lhs, name, value)), rules[0] if rules else None)


def _rules(forest: Forest, node: Node) -> Iterator[Rule]:
    """The rules of a node's first derivation, highest first. A first edge never closes a cycle."""
    queue = [node]
    for each in queue:
        ((step, children),) = forest.edges(each, 1)
        queue += children
        if step.rule:
            yield step.rule


def _mentions(category: Value, name: str, value: Value) -> bool:
    if type(category) is Struct:
        inner = category.features
        return inner.get(name) == value or any(_mentions(each, name, value) for each in inner.values())
    return type(category) is Compound and any(_mentions(item, name, value) for item in category.items)
