"""Chomsky normal form, as a PCFG in which each sentence keeps its probability (Huang and Fu 1971).

Empty rules and chains of unit rules are summed out exactly. That can square the number of rules.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from semparse.chart.graph import reached
from semparse.generate.binary import TOP, BinaryGrammar
from semparse.generate.transforms import Productions, Symbols, productions, without_empty_rules
from semparse.generate.weights import NoFiniteSum, RuleWeights
from semparse.limits import EXPORT


class ChomskyForm(NamedTuple):
    """A sentence of n words has its old weight times `per_word ** n / total`."""

    rules: Productions  # `(word, "word")` is the category of a word that stands beside another symbol
    probabilities: dict[tuple[Hashable, Symbols], float]
    per_word: float
    total: float


def chomsky_form(grammar: BinaryGrammar, weighted: bool) -> ChomskyForm:
    rules = RuleWeights(grammar)
    if not weighted:
        rules.weights = 1 / np.bincount(rules.parents)[rules.parents]
    per_word, total = _make_proper(rules)
    empty, live = rules.totals(per_word=0), without_empty_rules(grammar).keys() | grammar.words.keys()
    units, nonempty = rules.units(empty), (1 - empty).tolist()
    nonempty[TOP] = 1  # it keeps its empty rule
    own: dict[int, dict[Symbols, float]] = defaultdict(lambda: defaultdict(float))
    own |= {word: {(word,): 1.0} for word in grammar.words}
    unit_children: dict[int, list[int]] = defaultdict(list)
    for way, weight in zip(grammar.ways, rules.weights.tolist(), strict=True):
        parent, children, _ = way
        unit_children[parent] += grammar.unit_children(way)
        if len(children) == 2 and live.issuperset(children):
            pair = tuple((each, "word") if each in grammar.words else each for each in children)
            own[parent][pair] += weight * nonempty[children[0]] * nonempty[children[1]]
    found: dict[tuple[Hashable, Symbols], float] = defaultdict(float)
    if TOP in grammar.nullable:
        found[TOP, ()] = empty[TOP]
    for symbol in [TOP, *dict.fromkeys(child for some in own.values() for rhs in some for child in rhs)]:
        if isinstance(symbol, tuple):
            found[symbol, symbol[:1]] = 1
        elif isinstance(symbol, int) and symbol not in grammar.words:
            chains = units.out_of(np.eye(1, rules.size, symbol)[0]).tolist()
            for below in sorted(reached(symbol, unit_children)):
                for rhs, weight in own.get(below, {}).items():
                    found[symbol, rhs] += chains[below] * weight / nonempty[symbol]
            EXPORT.check(len(found), "Chomsky normal form needs over {:,} rules")
    return ChomskyForm(productions(found), found, per_word, total)


def _make_proper(rules: RuleWeights) -> tuple[float, float]:
    """Makes each symbol's weights sum to 1. If the total is infinite, each word's weight is halved until it is not."""
    sums = np.bincount(rules.parents, rules.weights)[rules.parents]
    if np.allclose(sums, 1, rtol=1e-9, atol=0) and not rules.grammar.nullable:
        return 1.0, 1.0
    for per_word in 0.5 ** np.arange(40):
        with suppress(NoFiniteSum):
            rules.normalise(totals := rules.totals(per_word))
            return float(per_word), float(totals[TOP])
    raise NoFiniteSum("the weights cannot be kept: a cycle of rules that adds no word has an infinite total weight")
