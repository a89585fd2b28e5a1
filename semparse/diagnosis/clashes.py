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
from semparse.chart.sums import Node
from semparse.diagnosis.outlines import outline, rule_outline
from semparse.diagnosis.pieces import categories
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


_Miss = tuple[list[_Conflict], Node, Node | Rule]  # all that is wrong, the child that has it, and what needs otherwise


def find_clash(forest: Forest, grammar: RuleSet, guide: Derivation) -> Clash | None:
    children_first = list(guide.nodes())[::-1]
    for node in sorted(children_first, key=lambda node: (node.end, -node.start)):
        if _stand_ins(forest, node):
            continue
        choices = [_stand_ins(forest, child) for child in node.children if isinstance(child, Derivation)]
        trials = list(islice(product(*choices), _MOST_TRIALS)) if choices else []
        if node.step.rule:
            wanted = rule_outline(node.step.rule)
            rules = [r for r in grammar.rules if len(r.rhs) == len(wanted[1]) and rule_outline(r) == wanted]
            misses = [miss for rule in rules for trial in trials for miss in _in_rule(forest, rule, trial)]
        else:
            misses = [miss for trial in trials for miss in _in_combinator(forest, node.step.combinator or "", trial)]
        if not (misses := [miss for miss in misses if miss[0]]):
            return None
        ((name, given, needed), *_), child, other = min(misses, key=lambda miss: len(miss[0]))
        needs = (
            Side(None, _show(name, needed), other) if isinstance(other, Rule) else _side(forest, other, name, needed)
        )
        return Clash(_side(forest, child, name, given), needs)
    return None


def _stand_ins(forest: Forest, node: Derivation) -> list[Node]:
    """The chart's nodes that are a guide's node: exactly if any is, or else in outline."""
    found, wanted = categories(forest, node.start, node.end), outline(node.category)
    exact = [symbol for symbol, category in found.items() if category == node.category]
    return [(s, node.start, node.end) for s in exact or [s for s in found if outline(found[s]) == wanted]]


def _category(forest: Forest, node: Node) -> Value:
    return categories(forest, node[1], node[2])[node[0]]


def _in_rule(forest: Forest, rule: Rule, children: Sequence[Node]) -> Iterator[_Miss]:
    """A child may be at odds with the rule itself, or with what another child made of the rule's variables."""
    patterns = [item for item in rule.rhs if not isinstance(item, Word)]
    given = [_category(forest, child) for child in children]
    direct = [list(_conflicts(category, pattern)) for category, pattern in zip(given, patterns, strict=True)]
    for child, conflicts in zip(children, direct, strict=True):
        if conflicts:
            yield [each for some in (conflicts, *direct) for each in some], child, rule
    for later, pattern in enumerate(patterns if not any(direct) else ()):
        bindings: Bindings = {}
        if unify(pattern, given[later], bindings) is not None:
            for earlier in range(later):
                yield (
                    list(_conflicts(given[earlier], resolve(patterns[earlier], bindings))),
                    children[earlier],
                    children[later],
                )


def _in_combinator(forest: Forest, name: str, children: Sequence[Node]) -> Iterator[_Miss]:
    if len(children) != 2:
        return
    primary, secondary = children if name[0] == ">" else children[::-1]
    function, argument = _category(forest, primary), _category(forest, secondary)
    if is_function(function):
        slot = function.items[1]
        parts = [argument, *(layer.items[0] for layer in spine(argument)[1])]
        filler = next((part for part in parts if len(spine(part)[1]) == len(spine(slot)[1])), argument)
        yield list(_conflicts(filler, slot)), secondary, primary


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


def _side(forest: Forest, node: Node, name: str, value: Value) -> Side:
    rules = list(_rules(forest, node))
    source = next((rule for rule in rules if _mentions(rule.lhs, name, value)), rules[0] if rules else None)
    return Side(node[1:], _show(name, value), source)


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
