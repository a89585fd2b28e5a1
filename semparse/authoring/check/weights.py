"""Weights of zero, weights that do not sum to one, and a PCFG that loses mass to infinite derivations."""

from __future__ import annotations

from collections.abc import Iterator

from semparse.authoring.check.findings import Finding, describe, listed, warning
from semparse.chart.mass import Mass, is_pcfg
from semparse.grammar import RuleSet

_ROUNDING = 0.0101  # three times 0.33 is taken for 1
_LONGEST = 200  # characters of an exact mass


def find(grammar: RuleSet) -> Iterator[Finding]:
    for rule in grammar.rules if grammar.weighted else ():
        if rule.weight == 0:
            shown, fix = describe(rule, grammar), "give it a weight above 0, or remove it"
            yield warning("weight", rule.place, shown, f"{shown} has weight 0, so it derives nothing", fix)
    if is_pcfg(grammar):
        mass = Mass(grammar, str(grammar.start))
        yield from _sums(mass)
        yield from _lost_mass(mass, grammar)


def _sums(mass: Mass) -> Iterator[Finding]:
    for name, total in mass.totals.items():
        rules = mass.written[name]
        counts = rules[0].place.source.name.endswith(".gr") and not any((rule.weight or 0) % 1 for rule in rules)
        if abs(total - 1) > _ROUNDING and total and not counts:
            message, fix = f"the weights of {name} sum to {total:.6g}, not 1", "make them sum to 1"
            yield warning("weight", rules[0].place, name, message, f"{fix}; as it is, each is divided by {total:.6g}")


def _lost_mass(mass: Mass, grammar: RuleSet) -> Iterator[Finding]:
    whole = _shown(mass) if mass.runaway else ""
    for terms in mass.runaway:
        head, _, _, rule = max(terms, key=lambda each: each.probability * (len(each.children) - 1))
        names, lost = listed(sorted({each.head for each in terms})), 1 - mass.estimates[head]
        message = f"the recursion through {names} loses mass: {lost:.2%} of the derivations of {head} never end"
        fix = f"lower the weight of {describe(rule, grammar)}, or raise those of the rules that do not recurse"
        yield warning("mass", rule.place, names, f"{message}, and the grammar's mass is {whole}", fix)


def _shown(mass: Mass) -> str:
    """`2/3`, or `-1/2 + sqrt(5)/2 ≈ 0.618`, or `about 0.5437`."""
    value, estimate = mass.value(), mass.estimates[mass.root]
    if isinstance(value, float) or len(str(value)) > _LONGEST:
        return f"about {estimate:.4g}"
    return str(value) if value.is_Rational else f"{value} ≈ {estimate:.4g}"
