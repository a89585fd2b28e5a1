"""A CFG's undefined, unreachable and unproductive categories, and a start that looks accidental."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from semparse.authoring.check.backbone import ANY, Backbone, reached
from semparse.authoring.check.findings import Finding, defined_at, error, listed, pointing, warning
from semparse.authoring.check.spelling import Speller
from semparse.chart.graph import strong_components
from semparse.source import Place


def find(backbone: Backbone) -> Iterator[Finding]:
    unfinished = _awaits_lexicon(backbone)
    yield from _undefined(backbone, unfinished)
    yield from _unproductive(backbone, unfinished)
    if backbone.start not in backbone.undefined:
        yield from _unreachable(backbone)


def _awaits_lexicon(backbone: Backbone) -> bool:
    """Slips do not come in series. A grammar that works without `City_1`, `City_2`, `City_3` has left room for them."""
    stems = Counter(name.partition("_")[0] for name in backbone.undefined)
    return max(stems.values(), default=0) >= 3 and backbone.start in backbone.deriving(backbone.productions)


def _defined_at(backbone: Backbone, name: str) -> Place:
    return defined_at(backbone.by_head[name][0].rule.place, name)


def _undefined(backbone: Backbone, unfinished: bool) -> Iterator[Finding]:
    undefined, start = backbone.undefined, backbone.start
    speller = Speller(backbone.by_head)
    slips = {name for name in undefined if speller.meant(name)}
    fixes = {name: speller.fix(name, f"add a rule for {name}") for name in undefined}
    if start in undefined and (place := backbone.grammar.start_place):
        yield error("undefined", place, start, f"the start category {start} has no rule", fixes[start])
    for head, needs, rule in backbone.productions if undefined else ():
        for name in undefined.intersection(needs):
            report = error if head in backbone.reachable and (name in slips or not unfinished) else warning
            fix = fixes[name] + f"; if it is a word, quote it: '{name}'" * (not name.isupper() and "_" not in name)
            yield report("undefined", pointing(rule.place, name), name, f"{name} has no rule", fix)


def _unproductive(backbone: Backbone, unfinished: bool) -> Iterator[Finding]:
    """Only those that are at fault themselves: the rest are mended with them."""
    barren = [name for name in backbone.by_head if name not in backbone.productive]

    def blockers(name: str) -> set[str]:
        return set(barren) if name == ANY else backbone.children[name] - backbone.productive

    for component in strong_components(barren, blockers):
        own = [each for name in component for each in backbone.by_head.get(name, ()) if each.rule.weight != 0]
        outside = {need for each in own for need in each.needs}.difference(component)
        if stuck := sorted(set(component) - backbone.deriving(own, outside) - {ANY}):
            names, report = listed(stuck), warning if unfinished or backbone.reachable.isdisjoint(stuck) else error
            message = f"no words can be derived from {names}: every rule leads back there, or has weight 0"
            fix = f"add a rule for {stuck[0]} that ends the recursion"
            yield report("unproductive", _defined_at(backbone, stuck[0]), names, message, fix)


def _unreachable(backbone: Backbone) -> Iterator[Finding]:
    """One finding for each top of what is cut off, naming what hangs from it."""
    start, reachable = backbone.start, backbone.reachable
    order = {name: i for i, name in enumerate(backbone.by_head) if name not in reachable}
    lost = list(strong_components(order, lambda name: sorted(backbone.children[name] & order.keys())))
    told, undefined = set(reachable), Speller(sorted(backbone.undefined))
    on_start = backbone.above(start) if lost and backbone.grammar.start_place is None else set()
    for component in reversed(lost):
        top = min(component, key=order.__getitem__)
        if top in told:
            continue
        below = reached([top], backbone.children, told)
        hanging = sorted((below & order.keys()) - {top})
        told |= below
        if top in on_start:
            message = f"the start category is {start}, as its rule comes first, but {top} is built on it and never used"
            yield warning("start", _defined_at(backbone, start), start, message, f"add the line: %start {top}")
            continue
        message = f"{top} cannot be reached from {start}" + f", and so neither can {listed(hanging)}" * bool(hanging)
        fix = undefined.fix(top, f"use {top} in a rule, or remove it")
        fix += f"; if sentences are to be {top}, add: %start {top}" * (backbone.grammar.start_place is None)
        yield warning("unreachable", _defined_at(backbone, top), top, message, fix)
