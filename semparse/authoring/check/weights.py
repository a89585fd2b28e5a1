"""Weights of zero, weights that do not sum to one, and a PCFG that loses mass to infinite derivations.

Mass is lost exactly where the matrix of expected children has a spectral radius above one (Booth and
Thompson 1973). Power iteration bounds that radius from both sides, at one pass over the rules a step.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator

from semparse.authoring.check.backbone import Backbone, Production
from semparse.authoring.check.findings import Finding, describe, listed, warning
from semparse.chart.graph import strong_components
from semparse.grammar import Rule, RuleSet, Word

_ROUNDING = 0.0101  # three times 0.33 is taken for 1
_CRITICAL = 1 + 1e-6
_MAX_STEPS = 2_000


def find(backbone: Backbone) -> Iterator[Finding]:
    grammar = backbone.grammar
    if not grammar.weighted:
        return
    for rule in grammar.rules:
        if rule.weight == 0:
            shown, fix = describe(rule, grammar), "give it a weight above 0, or remove it"
            yield warning("weight", rule.place, shown, f"{shown} has weight 0, so it derives nothing", fix)
    # With features, and in a CCG, weights are scores that need not sum to anything.
    if all(isinstance(item, (str, Word)) for rule in grammar.written for item in (rule.lhs, *rule.rhs)):
        yield from _sums(grammar)
        yield from _lost_mass(backbone)


def _sums(grammar: RuleSet) -> Iterator[Finding]:
    sides: dict[str, list[Rule]] = defaultdict(list)
    for rule in grammar.written:
        sides[str(rule.lhs)].append(rule)
    for name, rules in sides.items():
        weights, place = [rule.weight or 0.0 for rule in rules], rules[0].place
        counts = place.source.name.endswith(".gr") and all(weight.is_integer() for weight in weights)
        if abs((total := math.fsum(weights)) - 1) > _ROUNDING and total and not counts:
            message, fix = f"the weights of {name} sum to {total:.6g}, not 1", "make them sum to 1"
            yield warning("weight", place, name, message, f"{fix}; as it is, each is divided by {total:.6g}")


def _lost_mass(backbone: Backbone) -> Iterator[Finding]:
    live = backbone.productive - backbone.undefined
    rules = {
        name: [each for each in own if each.rule.weight and live.issuperset(each.needs)]
        for name, own in backbone.by_head.items()
    }

    def children(name: str) -> list[str]:
        return [child for each in rules[name] for child in each.needs]

    for component in strong_components([backbone.start] * (backbone.start in live), children):
        inside = set(component)
        own = [p._replace(needs=[n for n in p.needs if n in inside]) for name in component for p in rules[name]]
        if any(len(each.needs) > 1 for each in own) and (mass := _finite_mass(component, own)) is not None:
            worst = max(own, key=lambda each: (each.rule.weight or 0) * (len(each.needs) - 1))
            names, lost = listed(sorted(component)), 1 - mass[component.index(worst.head)]
            message = (
                f"the recursion through {names} loses mass: {lost:.2%} of the derivations of {worst.head} never end"
            )
            shown = describe(worst.rule, backbone.grammar)
            fix = f"lower the weight of {shown}, or raise those of the rules that do not recurse"
            yield warning("mass", worst.rule.place, names, message, fix)


def _finite_mass(names: list[str], productions: list[Production]) -> list[float] | None:
    """The probability that a derivation of each name ends, or None if they all do."""
    import numpy as np

    index, size = {name: i for i, name in enumerate(names)}, len(names)
    heads = np.array([index[each.head] for each in productions])
    weights = np.array([each.rule.weight for each in productions], float)
    owners, children = np.array([(i, index[name]) for i, each in enumerate(productions) for name in each.needs]).T
    vector = np.ones(size)
    for _ in range(_MAX_STEPS):
        grown = np.bincount(heads[owners], weights[owners] * vector[children], size)
        if (grown / vector).max() <= _CRITICAL:
            return None
        if (grown / vector).min() > _CRITICAL:
            break
        vector = (vector + grown) / (vector + grown).max()  # with the old one added, a periodic matrix settles too
    else:
        return None
    mass: np.typing.NDArray[np.float64] = np.zeros(size)
    for _ in range(10 * _MAX_STEPS):
        products = weights.copy()
        np.multiply.at(products, owners, mass[children])
        mass, old = np.bincount(heads, products, size).astype(float), mass
        if (mass - old).max() < 1e-10:
            break
    return [float(each) for each in mass]
