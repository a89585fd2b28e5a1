"""A CFG's undefined, unreachable and unproductive categories, and a start that looks accidental."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from semparse.authoring.check.backbone import ANY, Backbone, components, deriving, reached
from semparse.authoring.check.findings import Finding, defined_at, error, listed, pointing, warning
from semparse.authoring.check.misspellings import Speller
from semparse.chart.graph import derivable
from semparse.grammar.rules import is_helper
from semparse.source import Place


def find(backbone: Backbone) -> Iterator[Finding]:
    unfinished = _awaits_lexicon(backbone)
    yield from _undefined(backbone, unfinished)
    yield from _unproductive(backbone, unfinished)
    if backbone.start not in backbone.undefined:
        yield from _unreachable(backbone)


def _awaits_lexicon(backbone: Backbone) -> bool:
    """Whether undefined names are left for a lexicon: they form a series (`City_1`, `City_2`, `City_3`)."""
    stems = Counter(name.partition("_")[0] for name in backbone.undefined)
    return max(stems.values(), default=0) >= 3 and backbone.start in deriving(backbone.productions)


def _defined_at(backbone: Backbone, name: str) -> Place:
    return defined_at(backbone.by_head[name][0].rule.place, name)


def _undefined(backbone: Backbone, unfinished: bool) -> Iterator[Finding]:
    undefined, start = backbone.undefined, backbone.start
    speller = Speller(backbone.by_head)
    typos = {name for name in undefined if speller.meant(name)}
    fixes = {name: speller.fix(name, f"add a rule for {name}") for name in undefined}
    if start in undefined and (place := backbone.grammar.start_place):
        yield error("undefined", place, start, f"the start category {start} has no rule", fixes[start])
    for head, needs, rule in backbone.productions if undefined else ():
        for name in undefined.intersection(needs):
            report = error if head in backbone.reachable and (name in typos or not unfinished) else warning
            fix = fixes[name] + ("" if name.isupper() or "_" in name else f"; if it is a word, quote it: '{name}'")
            yield report("undefined", pointing(rule.place, name), name, f"{name} has no rule", fix)


def _unproductive(backbone: Backbone, unfinished: bool) -> Iterator[Finding]:
    """Only the root causes, and not the categories that are unproductive because those are."""
    barren = [name for name in backbone.by_head if name not in backbone.productive]

    def blockers(name: str) -> set[str]:
        return set(barren) if name == ANY else backbone.children[name] - backbone.productive

    for component in components(reached(barren, blockers)):
        own = [each for name in component for each in backbone.by_head.get(name, ()) if each.rule.weight != 0]
        outside = {need for each in own for need in each.needs}.difference(component)
        if stuck := sorted(set(component) - deriving(own, outside) - {ANY}):
            names, report = listed(stuck), warning if unfinished or backbone.reachable.isdisjoint(stuck) else error
            message = f"no words can be derived from {names}: every rule leads back there, or has weight 0"
            fix = f"add a rule for {stuck[0]} that ends the recursion"
            yield report("unproductive", _defined_at(backbone, stuck[0]), names, message, fix)


def _unreachable(backbone: Backbone) -> Iterator[Finding]:
    """One finding for each topmost unreachable category, which names those below it."""
    start, reachable = backbone.start, backbone.reachable
    order = {name: i for i, name in enumerate(backbone.by_head) if name not in reachable}
    lost = components({name: sorted(backbone.children[name] & order.keys()) for name in order})
    told, undefined = set(reachable), Speller(sorted(backbone.undefined))
    implicit = backbone.grammar.start_place is None
    links = ((name, [child]) for name, children in backbone.children.items() for child in children)
    on_start = derivable(links, [start]) if lost and implicit else set()
    for component in reversed(lost):
        top = min(component, key=order.__getitem__)
        if top in told:
            continue
        below = backbone.below([top], told)
        hanging = sorted(name for name in (below & order.keys()) - {top} if not is_helper(name))
        told |= below
        if top in on_start:
            message = f"the start category is {start}, as its rule comes first, but {top} is built on it and never used"
            yield warning("start", _defined_at(backbone, start), start, message, f"add the line: %start {top}")
            continue
        message = f"{top} cannot be reached from {start}"
        message += f", and so neither can {listed(hanging)}" if hanging else ""
        fix = undefined.fix(top, f"use {top} in a rule, or remove it")
        fix += f"; if sentences are to be {top}, add: %start {top}" if implicit else ""
        yield warning("unreachable", _defined_at(backbone, top), top, message, fix)
