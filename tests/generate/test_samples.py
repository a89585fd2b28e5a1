import math
from collections import Counter
from itertools import islice
from random import Random

import pytest
from pytest import approx

from semparse import Grammar, SemparseError
from semparse.authoring.generate import samples, sentences
from tests.chart.enumerator import grammar_text, random_rules

DRAWS = 2_000
THREE = "S -> 'a' [0.5] | 'b' 'b' [0.3] | 'c' [0.2]"


def shares(grammar, **settings):
    grammar = Grammar.from_text(grammar) if isinstance(grammar, str) else grammar
    counts = Counter(" ".join(words) for words in islice(samples(grammar, seed=0, **settings), DRAWS))
    return {sentence: count / DRAWS for sentence, count in counts.items()}


def test_samples_follow_a_pcfg():
    random, compared = Random(3), 0
    for _ in range(20):
        grammar = Grammar.from_text(grammar_text(random_rules(random, empty=random.choice([0, 2]))))
        weights = {" ".join(s): math.exp(grammar.parse(s).total_logprob) for s in sentences(grammar, max_length=3)}
        if weights:
            expected = {sentence: weight / sum(weights.values()) for sentence, weight in weights.items()}
            assert dict.fromkeys(weights, 0) | shares(grammar, max_length=3) == approx(expected, abs=0.04)
            compared += len(weights) > 2
    assert compared > 5


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"temperature": 0.5}, {"a": 25 / 38, "b b": 9 / 38, "c": 4 / 38}),
        ({"temperature": 1e-9}, {"a": 1}),
        ({"temperature": 1e9}, {"a": 1 / 3, "b b": 1 / 3, "c": 1 / 3}),
        ({"top_k": 2}, {"a": 5 / 8, "b b": 3 / 8}),
        ({"top_p": 0.8}, {"a": 5 / 8, "b b": 3 / 8}),
        ({"top_p": 0.5}, {"a": 1}),
        ({"max_length": 1}, {"a": 5 / 7, "c": 2 / 7}),
    ],
)
def test_settings(settings, expected):
    assert shares(THREE, **settings) == approx(expected, abs=0.04)


def test_rules_without_weights_are_equally_likely():
    found = shares("S -> 'very' S | 'good'")
    assert (found["good"], found["very good"]) == approx((0.5, 0.25), abs=0.04)


def test_scores_and_agreement():
    grammar = "S -> N[n=?n] V[n=?n]\nN[n=sg] -> 'it' [3]\nN[n=pl] -> 'they'\nV[n=sg] -> 'is'\nV[n=pl] -> 'are'"
    assert shares(grammar) == approx({"it is": 0.75, "they are": 0.25}, abs=0.04)


@pytest.mark.parametrize("cycle", ["A[f=x] -> A[f=x] [5]", "A[f=x] -> A[f=x] E\nE -> E E |"])
def test_a_cycle_with_no_finite_sum(cycle):
    assert shares(f"S -> A[f=x]\nA[f=x] -> 'a' | 'b'\n{cycle}") == approx({"a": 0.5, "b": 0.5}, abs=0.04)


def test_a_grammar_that_loses_mass_to_endless_derivations():
    assert max(map(len, map(str.split, shares("S -> S S S [0.9] | 'a' [0.1]", max_length=7)))) <= 7


def test_the_seed_decides():
    def draw(seed):
        return list(islice(samples(Grammar.from_text(THREE), seed), 30))

    assert draw(1) == draw(1) != draw(2)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"top_k": 1}, "top-k and top-p keep"),
        ({"max_length": 1}, "no sentence of at most 1 word"),
        ({"temperature": 0}, "above 0"),
        ({"temperature": math.nan}, "above 0"),
        ({"top_k": 0}, "at least 1"),
        ({"top_p": 0}, "above 0"),
        ({"max_length": 10**6}, "from 0 to"),
    ],
)
def test_nothing_to_draw(settings, message):
    with pytest.raises(SemparseError, match=message):
        shares("S -> 'very' S [0.6] | 'so good' [0.4]", **settings)
