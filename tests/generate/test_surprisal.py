"""Prefix probabilities, against sums over whole sentences."""

import math
from itertools import product
from random import Random

import pytest
from pytest import approx

from semparse import Grammar, SemparseError
from semparse.authoring.generate import sentences, surprisals
from tests.chart.enumerator import grammar_text, random_rules
from tests.generate.grammars import COUNTING


def chances(grammar, words):
    grammar = Grammar.from_text(grammar) if isinstance(grammar, str) else grammar
    return [2**-bits for bits in surprisals(grammar, words.split() if isinstance(words, str) else words)]


def test_words_multiply_to_the_sentence_and_rivals_sum_to_one():
    """Together these fix every prefix probability."""
    random, compared = Random(1), 0
    for _ in range(30):
        grammar = Grammar.from_text(grammar_text(random_rules(random, empty=random.choice([0, 2]))))
        mass, words = float(grammar.mass()), sorted(grammar.vocabulary.words)
        for prefix in (each for size in range(3) for each in product(words, repeat=size)) if mass else ():
            parse, own = grammar.parse(prefix), chances(grammar, prefix)
            assert math.prod(own) == approx(math.exp(parse.total_logprob) / mass if parse else 0, rel=1e-4)
            if all(own[:-1]):
                assert own[-1] + sum(chances(grammar, [*prefix, word])[-2] for word in words) == approx(1)
                compared += 1
    assert compared > 60


def test_a_finite_grammar_with_scores_and_agreement():
    grammar = Grammar.from_text(
        "S -> N[n=?n] V[n=?n]\nN[n=sg] -> 'it' [3] | 'sheep'\nN[n=pl] -> 'sheep' [4]\nV[n=sg] -> 'is'\nV[n=pl] -> 'are'"
    )
    assert chances(grammar, "sheep are") == approx([5 / 8, 4 / 5, 1])
    assert sum(math.prod(chances(grammar, each)) for each in sentences(grammar)) == approx(1)


@pytest.mark.parametrize(
    ("grammar", "words", "expected"),
    [
        ("S -> S 'a' [0.999] | 'b' [0.001]", "b a a", [1, 0.999, 0.999, 0.001]),
        ("S -> S S [0.5] | 'a' [0.5]", "a a", [1, 0.5, 0.25]),  # on the edge of losing mass
        ("S -> 'New York' [0.25] | 'New' [0.75]", "New York", [1, 0.25, 1]),
        ("S -> 'a' 'b' [1]", "a a b", [1, 0, 0, 0]),
        ("S[q=(?a + x)] -> 'a' S[q=?a] [0.25]\nS[q=y] -> 'b' [0.5]\nS[q=z] -> 'b' [0.25]", "a b", [0.25, 0.75, 1]),
    ],
)
def test_known_values(grammar, words, expected):
    assert chances(grammar, words) == approx(expected)


def test_a_long_sentence_does_not_underflow():
    assert chances("S -> S 'a' [1e-9] | 'b' [1]", "b" + " a" * 60)[-2] == approx(1e-9)


@pytest.mark.parametrize(
    ("grammar", "message"),
    [
        ("S -> 'a'", "no weights"),
        ("S -> S 'a' [1]", "no sentence"),
        ("S[f=x] -> 'a' S[f=x] [2] | 'a'", "sum to infinity"),
        (COUNTING + "S -> 'a' [0.5]", "categories keep growing"),
    ],
)
def test_no_probabilities(grammar, message):
    with pytest.raises(SemparseError, match=message):
        chances(grammar, "a")
