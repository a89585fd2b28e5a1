"""Leaves out the features that rules only build and never test, such as the `SEM` that gathers a query's parts.

They make a new category of every phrase, and yet decide nothing about which sentences a grammar has.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from semparse.grammar import Rule, RuleSet, Word
from semparse.grammar.features import GAP, NAME, Compound, Struct, Value, variables
from semparse.logic import Const


def without_idle_features(grammar: RuleSet, root: Value) -> RuleSet:
    """A feature grammar with the same derivations of the root, and the same weights."""
    categories = [root, *[each for rule in grammar.rules for each in (rule.lhs, *rule.rhs) if type(each) is not Word]]
    # A variable that stands for a whole category could carry any feature to where it is tested.
    if grammar.ccg or not all(type(each) is Struct and each.tag is None for each in categories):
        return grammar
    values = [item for rule in grammar.rules for item in _features(rule.lhs).items()]
    idle = {name for name, value in values if isinstance(value, (Struct, Compound)) and not value.ground}
    idle -= {NAME, GAP, *_features(root)}
    records = idle - {name for name, value in values if not isinstance(value, (Struct, int))}
    while tested := {name for rule in grammar.rules for name in _tested(rule, idle, records)}:
        idle -= tested
    return replace(grammar, rules=[_without(rule, idle) for rule in grammar.rules]) if idle else grammar


def _features(item: Value | Word) -> dict[str, Value]:
    return item.features if type(item) is Struct else {}


def _tested(rule: Rule, idle: set[str], records: set[str]) -> set[str]:
    """Those that this rule could fail on, or hands to another feature. The values of `records` are all structures."""
    below = [each for item in rule.rhs for each in _features(item).items()]
    uses = Counter(v for _, value in below for v in variables(value))
    uses.update(v for name, value in _features(rule.lhs).items() if name not in idle for v in variables(value))
    tested = set()
    for name, value in below:
        parts = value.features.values() if type(value) is Struct and name in records and value.tag is None else [value]
        if any(type(part) is not int or uses[part] > 1 for part in parts) or GAP in _features(value):
            tested.add(name)
    for name, value in _features(rule.lhs).items():
        if name in records and (GAP in _features(value) or (type(value) is int and (name, value) not in below)):
            tested.add(name)  # it may be something that no structure of variables matches
    return tested & idle


def _without(rule: Rule, idle: set[str]) -> Rule:
    def kept(category: Value) -> Value:
        return Struct({name: value for name, value in _features(category).items() if name not in idle})

    rhs = tuple(item if isinstance(item, Word) else kept(item) for item in rule.rhs)
    # The chart merges rules that are alike, so the meaning keeps apart those that differed only in what is left out.
    return rule._replace(lhs=kept(rule.lhs), rhs=rhs, meaning=Const(f"{rule} {rule.meaning}"))
