"""Turns the rules as written into the rules that are parsed, by a chain of small transforms."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from copy import copy
from dataclasses import replace
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import groupby
from operator import attrgetter

from semparse.grammar.factors import Factors, scaled
from semparse.grammar.features import GAP, NAME, Compound, Struct, Value, formula, variables
from semparse.grammar.rules import Rule, Word
from semparse.grammar.ruleset import RuleSet
from semparse.logic import Const, Free, Term, apply, substitute, subterms
from semparse.logic.marks import marked
from semparse.logic.operations import declared_types
from semparse.source import Place

MOST_WORDS = 1_000

Definitions = Mapping[str, tuple[Term, Place]]


def normal_form(grammar: RuleSet, definitions: Definitions) -> RuleSet:
    lexicon = grammar.lexicon
    plain = not lexicon and _is_ground(grammar)
    weighted = any(rule.weight is not None for rule in grammar.rules) or bool(lexicon and lexicon.weighted)
    grammar = replace(grammar, ground=plain, weighted=weighted)
    if plain and grammar.weighted:
        grammar = _normalised(grammar)
    if not plain and not grammar.ccg:
        for line in lexicon.lines if lexicon else ():
            line.category = as_struct(line.category)
        grammar = _lift_meanings(_map_categories(grammar, as_struct))
        if not lexicon and all(type(_as_name(rule.lhs)) is str for rule in grammar.rules):
            simplest = _map_categories(grammar, _as_name)
            grammar = replace(simplest, ground=True) if _is_ground(simplest) else grammar
    if definitions:
        grammar = _expanded(grammar, definitions)
    return _without_duplicates(grammar, sum_weights=plain)


def spelt_out(grammar: RuleSet, most: int = MOST_WORDS) -> RuleSet:
    """A grammar that opens nothing, and has its families' words among its rules: for tools that go through them all.

    Each family gives its first words, so many that there are at most about `most` in all, and at least one.
    """
    if not grammar.lexicon:
        return grammar
    entries = list(grammar.lexicon.samples(most))
    whole = replace(grammar, rules=grammar.rules + entries, written=grammar.written + entries, lexicon=None)
    return _without_duplicates(whole, sum_weights=False)


def with_factors(grammar: RuleSet, factors: Factors) -> RuleSet:
    """With these in place of the factors that it has."""
    change = {name: factors.get(name, 1.0) / grammar.factors.get(name, 1.0) for name in {*factors, *grammar.factors}}
    lexicon = copy(grammar.lexicon)
    if lexicon:
        lexicon.factors = factors
    rules = [scaled(rule, change, grammar.ccg) for rule in grammar.rules]
    return replace(grammar, rules=rules, lexicon=lexicon, factors=factors, weighted=True)


def _is_ground(grammar: RuleSet) -> bool:
    if type(grammar.start) is not str or any(type(rule.lhs) is not str for rule in grammar.rules):
        return False
    return {type(item) for rule in grammar.rules for item in rule.rhs} <= {str, Word}


def _map_categories(grammar: RuleSet, change: Callable[[Value], Value]) -> RuleSet:
    def changed(rule: Rule) -> Rule:
        lhs = change(rule.lhs)
        if rule.word:
            return rule if lhs is rule.lhs else Rule(lhs, *rule[1:])
        return Rule(lhs, tuple([i if isinstance(i, Word) else change(i) for i in rule.rhs]), *rule[2:])

    return replace(grammar, rules=list(map(changed, grammar.rules)), start=change(grammar.start))


def as_struct(category: Value) -> Value:
    """Among features, `VP/NP` is a VP with a gap."""
    if type(category) is not str:
        return category
    name, _, gap = category.partition("/")
    return Struct({NAME: name, GAP: as_struct(gap)} if name and gap else {NAME: category})


def _as_name(category: Value) -> Value:
    return category.features[NAME] if type(category) is Struct and list(category.features) == [NAME] else category


def _normalised(grammar: RuleSet) -> RuleSet:
    """A PCFG: each left side's weights sum to one."""
    weights = defaultdict(list)
    for rule in grammar.rules:
        if rule.weight is None:
            raise rule.place.error(f"expected a [weight] for {rule}, since other rules have one")
        weights[rule.lhs].append(rule.weight)
    totals = {lhs: math.fsum(each) or 1.0 for lhs, each in weights.items()}
    rules = [Rule(r.lhs, r.rhs, r.place, (r.weight or 0) / totals[r.lhs], r.meaning) for r in grammar.rules]
    return replace(grammar, rules=rules)


def _lift_meanings(grammar: RuleSet) -> RuleSet:
    """Make NLTK's `SEM` feature the rules' meaning if it constrains nothing, so that the chart can pack."""
    if (feature := _meaning_feature(grammar)) is None:
        return grammar
    shared = cache(lambda features: Struct(dict(features)))
    lifted = [_lifted_entry(r, feature, shared) or _lifted(r, feature, grammar.variables) for r in grammar.rules]
    if None in lifted:
        return replace(grammar, meaning_feature=feature)
    return replace(grammar, rules=list(filter(None, lifted)))


def _meaning_feature(grammar: RuleSet) -> str | None:
    for lhs, _ in groupby(map(attrgetter("lhs"), grammar.rules)):
        for name, value in lhs.features.items() if type(lhs) is Struct else ():
            if type(value) is Compound and isinstance(value.kind, Term) and name.upper() == "SEM":
                return name
    return None


def _lifted_entry(rule: Rule, feature: str, shared: Callable[[Hashable], Struct]) -> Rule | None:
    """For a word with no variables, which most of a large grammar's rules are. Like categories are then one object."""
    lhs, rhs, place, weight, _, name, template, guess, _ = rule
    if type(lhs) is not Struct or not lhs.ground or not rule.word:
        return None
    rest = lhs.features.copy()
    if not (term := formula(rest.pop(feature, None))):
        return None
    return Rule(shared(tuple(rest.items())), rhs, place, weight, term, name, template, guess, ("",))


def _lifted(rule: Rule, feature: str, names: list[str]) -> Rule | None:
    def split(category: Value) -> tuple[Value, Value | None]:
        assert type(category) is Struct
        rest = {name: value for name, value in category.features.items() if name != feature}
        return Struct(rest, category.tag), category.features.get(feature)

    lhs, own = split(rule.lhs)
    children = [(item, None) if isinstance(item, Word) else split(item) for item in rule.rhs]
    rhs = tuple(item for item, _ in children)
    given = Counter(value for _, value in children if value is not None)
    elsewhere = {v for item in (lhs, *rhs) if not isinstance(item, Word) for v in variables(item)}
    if any(type(value) is not int or count > 1 or value in elsewhere for value, count in given.items()):
        return None
    if own is not None or not rule.meaning:
        rule = rule._replace(sem_variables=tuple(names[v] if type(v) is int else "" for _, v in children))
    if own is None:
        return rule._replace(lhs=lhs, rhs=rhs)
    if elsewhere.intersection(variables(own)):
        return None
    holes = {v: Free(names[v]) for v in variables(own)}
    holes |= {value: Free(f"${i}") for i, (_, value) in enumerate(children, 1) if type(value) is int}
    if type(own) is int:
        return rule._replace(lhs=lhs, rhs=rhs, meaning=holes[own] if own in given else None)
    if type(own) is not Compound or not isinstance(own.kind, Term) or any(h.name[0] == "@" for h in holes.values()):
        return None
    return rule._replace(lhs=lhs, rhs=rhs, meaning=apply(own.kind, *[holes[v] for v in variables(own)]))


def _expanded(grammar: RuleSet, definitions: Definitions) -> RuleSet:
    """With each `%define`d name replaced, in imported rules too."""
    uses = {
        name: [t.name for t in subterms(term) if type(t) is Const and t.name in definitions]
        for name, (term, _) in definitions.items()
    }
    values: dict[Term, Term] = {}
    try:
        for name in TopologicalSorter(uses).static_order():
            values[Const(name)] = values[Free(name)] = substitute(definitions[name][0], values)
    except CycleError as error:
        circle = error.args[1]
        raise definitions[circle[0]][1].error(f"definitions run in a circle: {' → '.join(circle)}") from None
    if grammar.lexicon:
        grammar.lexicon.define(values)
    rules = [r._replace(meaning=marked(substitute(r.meaning, values))) if r.meaning else r for r in grammar.rules]
    shifts = {name: substitute(term, values) for name, term in grammar.shifts.items()}
    return replace(grammar, rules=rules, shifts=shifts)


def _without_duplicates(grammar: RuleSet, sum_weights: bool) -> RuleSet:
    """A rule written twice gives one tree. Its probabilities add; of its scores the higher counts."""
    uses = Counter(map(attrgetter("rhs"), grammar.rules))
    repeated = {rhs for rhs, count in uses.items() if count > 1}  # a meaning is slow to hash, so only these are
    kept: list[Rule] = []
    places: dict[Hashable, int] = {}
    for rule in grammar.rules:
        at = len(kept)
        if rule.rhs in repeated:
            types = declared_types(rule.meaning) if grammar.composition else ()
            at = places.setdefault((rule.lhs, rule.rhs, rule.meaning, types), at)
        if at == len(kept):
            kept.append(rule)
        elif grammar.weighted:
            weights = [1.0 if each.weight is None else each.weight for each in (kept[at], rule)]
            kept[at] = kept[at]._replace(weight=sum(weights) if sum_weights else max(weights))
    return replace(grammar, rules=kept)
