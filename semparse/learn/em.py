"""Inside-outside estimation (Baker 1979): a PCFG's weights from sentences alone.

Each iteration makes a rule's weight its share of its left side's expected uses, so the likelihood of the sentences
never falls. It costs one inside and one outside pass over each sentence.
"""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from semparse.api import Grammar
from semparse.grammar import Rule
from semparse.grammar.features import Value
from semparse.learn.likelihood import Likelihood, Sentence
from semparse.learn.writer import require_plain

JITTER = 0.5  # with a seed, each first weight moves by up to this share of itself


class Estimate(NamedTuple):
    grammar: Grammar
    likelihood: Likelihood


def learn_sentences(
    grammar: Grammar, sentences: Iterable[Sentence], iterations: int = 10, seed: int | None = None
) -> Iterator[Estimate]:
    """The starting weights, then those after each iteration. A grammar without weights starts from equal ones."""
    require_plain(grammar.rules)
    weights = [1.0 if rule.weight is None else rule.weight for rule in grammar.rules.rules]
    if seed is not None:
        generator = random.Random(seed)
        weights = [weight * generator.uniform(1 - JITTER, 1 + JITTER) for weight in weights]
    text = list(sentences)
    for to_go in range(iterations, -1, -1):
        grammar = _reweighted(grammar, weights)
        likelihood = Likelihood()
        uses: dict[Rule, float] = defaultdict(float)
        for index, sentence in enumerate(text):
            if parse := likelihood.add(grammar, sentence):
                text[index] = parse.tokens  # every iteration must explain the same words
                for rule, count in parse.rule_counts().items() if to_go else ():
                    uses[rule] += count
        yield Estimate(grammar, likelihood)
        weights = [uses[rule] for rule in grammar.rules.rules]


def _reweighted(grammar: Grammar, weights: Sequence[float]) -> Grammar:
    """Normalised for each left side. One that has no weight at all keeps what it had."""
    pairs = list(zip(grammar.rules.rules, weights, strict=True))
    totals: dict[Value, float] = defaultdict(float)
    for rule, weight in pairs:
        totals[rule.lhs] += weight
    rules = [rule._replace(weight=weight / totals[rule.lhs]) if totals[rule.lhs] else rule for rule, weight in pairs]
    return Grammar(replace(grammar.rules, rules=rules, weighted=True))
