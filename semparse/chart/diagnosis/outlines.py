"""The context-free outline of categories and rules: `NP[num=sg]/N[num=sg]` is `NP/N`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from semparse.grammar import Rule, RuleSet, Word
from semparse.grammar.categories import function, is_function
from semparse.grammar.features import GAP, NAME, Struct, Value, canonical
from semparse.grammar.rules import Match


def _bare(category: Value) -> Value:
    if is_function(category):
        return function(_bare(category.items[0]), category.kind, _bare(category.items[1]))
    if type(category) is Struct:
        return Struct({name: _bare(value) for name, value in category.features.items() if name in (NAME, GAP)})
    return category


@lru_cache(1 << 12)
def outline(category: Value) -> Value:
    """A category's names, slashes and gaps. It is equal for all that differ only in features."""
    return canonical([_bare(category)], {})[0]


def rule_outline(rule: Rule) -> tuple[Value, tuple[Value | Word, ...]]:
    return _bare(rule.lhs), tuple(item if isinstance(item, Word) else _bare(item) for item in rule.rhs)


def without_features(grammar: RuleSet) -> RuleSet:
    return replace(grammar, rules=_bare_rules(grammar.rules))


def bare_match(match: Match) -> Match:
    return match._replace(rules=tuple(_bare_rules(match.rules)))


def _bare_rules(rules: Iterable[Rule]) -> list[Rule]:
    kept = {rule_outline(rule): rule for rule in rules if rule.weight != 0}
    return [rule._replace(lhs=lhs, rhs=rhs) for (lhs, rhs), rule in kept.items()]
