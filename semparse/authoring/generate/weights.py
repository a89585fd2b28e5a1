"""Temperature, top-k and top-p, as a change to the weights of each category's rules."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import defaultdict
from dataclasses import replace
from itertools import accumulate

from semparse.errors import SemparseError
from semparse.grammar import Rule, RuleSet
from semparse.grammar.features import Value, canonical

_MAX_LOG = 600.0  # a weight stays within what a float can hold, and so above zero


def reweighted(grammar: RuleSet, temperature: float, top_k: int | None, top_p: float | None) -> RuleSet:
    """A plain CFG comes back as a PCFG, whether or not it had weights."""
    if not 0 < temperature < math.inf:
        raise SemparseError(f"the temperature must be a number above 0, not {temperature}")
    if top_k is not None and top_k < 1:
        raise SemparseError(f"top-k must be at least 1, not {top_k}")
    if top_p is not None and not 0 < top_p <= 1:
        raise SemparseError(f"top-p must be above 0 and at most 1, not {top_p}")
    if (temperature, top_k, top_p) == (1, None, None) and (grammar.weighted or not grammar.ground):
        return grammar
    rivals: dict[Value, list[Rule]] = defaultdict(list)
    for rule in grammar.rules:
        if rule.weight != 0:
            rivals[canonical([rule.lhs], {})[0]].append(rule)
    rules = []
    for some in rivals.values():
        some = sorted(some, key=lambda rule: -(rule.weight or 1))[:top_k]
        logs = [math.log(rule.weight or 1) for rule in some]
        scale = logs[0] if grammar.ground else 0
        weights = [math.exp(max(-_MAX_LOG, min((log - scale) / temperature, _MAX_LOG))) for log in logs]
        weights = _nucleus(weights, top_p)
        total = sum(weights) if grammar.ground else 1
        rules += [rule._replace(weight=weight / total) for rule, weight in zip(some, weights, strict=False)]
    return replace(grammar, rules=rules, weighted=True)


def _nucleus(weights: list[float], share: float | None) -> list[float]:
    """The fewest of some falling weights that make up a share of them all."""
    if share is None or share == 1:
        return weights
    sums = list(accumulate(weights))
    return weights[: bisect_left(sums, share * sums[-1] * (1 - 1e-12)) + 1]
