"""The beam against the general chart, and the scorer's parts against naive ones."""

from random import Random

import numpy as np
import pytest

from semparse import Grammar, load_grammar
from semparse.chart import Ranking
from semparse.chart.beam import Beam, fragment_spans
from semparse.chart.scoring.network import Network
from semparse.chart.scoring.scorer import _spans

PCFG = "S -> S S [0.3] | A 'b' A [0.2] | A [0.5]\nA -> 'a' [0.6] | 'b' [0.3] | A 'a' [0.1]"


class Indifferent:
    """A scorer that leaves all to the written weights."""

    weight = written = 1

    def __init__(self, length):
        self.spans = [[0.0] * (length + 1) for _ in range(length + 1)]

    def phrase(self, start, end):
        return 0.0

    def changes(self, start, end):
        return lambda child, parent: 0.0

    def unlinked(self, start, split, end):
        return 0.0

    def combinations(self, start, split, end):
        return lambda left, right: 0.0

    def fragment(self, start, split, end):
        return False, -10.0


def in_beam(grammar, tokens, beam):
    return grammar.parser.parse_in_beam(
        tokens, None, [len(tokens)], grammar.rules.start, beam, Indifferent(len(tokens))
    )


@pytest.mark.parametrize("name", ["pcfg", "textbook.cfg", "textbook.ccg"])
def test_an_unbounded_beam_is_exact_and_a_cover_always_has_a_derivation(name):
    grammar, random = Grammar.from_text(PCFG) if name == "pcfg" else load_grammar(name).closed, Random(0)
    words = ["a", "b"] if name == "pcfg" else ["every", "dog", "chased", "Rex", "barks", "and"]
    drawn = [tuple(random.choices(words, k=random.randint(1, 5))) for _ in range(150)]
    for tokens in drawn if name == "pcfg" else [*drawn, ("every", "dog", "chased", "Rex", "and", "barks")]:
        exact, found = grammar.parser.parse(tokens, grammar.rules.start, "general"), in_beam(grammar, tokens, Beam())
        assert found.count == exact.count
        cover = in_beam(grammar, tokens, Beam(fragments=True))
        assert cover.root or set(tokens) == {"and"}
        if exact.root:
            assert found.total == pytest.approx(exact.total)
            assert next(iter(Ranking(found))).logweight == pytest.approx(next(iter(Ranking(exact))).logweight)
        elif cover.root:
            assert fragment_spans(cover)


def test_a_subtree_loses_nothing_and_has_its_own_head():
    tree = [1, 2, 6, 4, 2, 2]  # the dog chased a cat today
    heads = np.eye(7, dtype=np.float32)[tree]
    found, lost = _spans(heads, heads @ heads.T, np.ones(6, np.float32))
    assert [(found[i][j], round(lost[i][j], 3)) for i, j in [(0, 2), (3, 5), (2, 5), (0, 6)]] == [
        (1, 0),
        (4, 0),
        (2, 0),
        (2, 0),
    ]
    assert min(lost[2][4], lost[1][3]) > 3


def test_the_bilstm_against_the_textbook_equations():
    random, size = np.random.default_rng(0), 3
    shapes = {"input0": (2, 4, 4 * size), "recurrent0": (2, size, 4 * size), "input0_bias": (2, 1, 4 * size)}
    weights = {name: random.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}
    inputs = random.normal(size=(5, 4)).astype(np.float32)

    def run(way, rows):
        state = cell = np.zeros(size)
        for row in rows:
            gates = row @ weights["input0"][way] + state @ weights["recurrent0"][way] + weights["input0_bias"][way, 0]
            enter, forget, _, leave = np.split(1 / (1 + np.exp(-gates)), 4)
            cell = forget * cell + enter * np.tanh(np.split(gates, 4)[2])
            yield (state := leave * np.tanh(cell))

    expected = np.hstack([list(run(0, inputs)), list(run(1, inputs[::-1]))[::-1]])
    assert Network(weights, [])._bilstm(inputs, 0) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("beam", "count"), [(Beam(), 2), (Beam(margin=2), 1), (Beam(size=3), 2)])
def test_a_cell_passes_on_only_what_is_within_the_margin(beam, count):
    grammar = Grammar.from_text("S -> A 'b' [1] | B 'b' [1]\nA -> 'a' [1]\nB -> 'a' [0.01] | 'c' [0.99]")
    forest = in_beam(grammar, ("a", "b"), beam)
    assert forest.count == count
    assert len(forest._kept[0][1]) == count + 1  # with the word itself
