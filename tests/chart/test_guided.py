"""The forest under a scorer of spans, against the general chart; and such a scorer, learnt and used."""

from itertools import combinations
from random import Random

import numpy as np
import pytest

from semparse import Grammar, SemparseError, load_grammar
from semparse.chart import Ranking
from semparse.chart.guided import GuidedForest, RulesByLabel
from semparse.chart.scoring.constituents import SpanScorer, all_spans
from semparse.chart.scoring.model import read_scorer

PCFG = """%hide '@'
S -> S S [0.3] | A 'b' A [0.2] | @R B [0.2] | A [0.3]
@R -> A [0.5] | B @R [0.5]
A -> 'a' [0.6] | B [0.3] | A 'a' [0.1]
B -> 'b' [0.7] | 'a' 'b' [0.3]
"""


def brackets(derivation):
    return sorted((node.start, node.end, node.category) for node in derivation.nodes() if node.category != "@R")


def test_the_derivations_are_those_whose_constituents_are_proposed_in_order_of_score():
    grammar, random, found = Grammar.from_text(PCFG), Random(0), 0
    rules = RulesByLabel(grammar.parser.combiner, grammar.rules.labels)
    for _ in range(150):
        words = random.choices("ab", k=random.randint(1, 5))
        spans = combinations(range(len(words) + 1), 2)
        proposals = {span: {x: random.gauss(0, 2) for x in "SAB" if random.random() < 0.8} for span in spans}
        proposals[0, len(words)]["S"] = 0.0
        expected = [
            (sum(proposals[i, j][x] for i, j, x in brackets(each)) + 0.3 * each.logweight, each.logweight)
            for each in Ranking(grammar.parser.parse(words, "S"))
            if all(x in proposals[i, j] for i, j, x in brackets(each))
        ]
        forest = GuidedForest(rules, rules.combiner.seeds(words), len(words), "S", proposals, None)
        ranked = list(Ranking(forest))
        scores = [sum(proposals[i, j][x] for i, j, x in brackets(each)) + 0.3 * each.logweight for each in ranked]
        assert scores == pytest.approx(sorted([score for score, _ in expected], reverse=True))
        assert sorted(each.logweight for each in ranked) == pytest.approx(sorted(weight for _, weight in expected))
        found += len(ranked) > 1
    assert found > 40


@pytest.fixture
def scored(tmp_path):
    """A grammar under a scorer that has the shapes of a real one, and no opinions."""
    weights = dict(read_scorer(load_grammar("english").rules.scorer).weights)
    width, hidden = weights["supertag_hidden"].shape
    sizes = dict.fromkeys(["start", "before_start", "end", "before_end"], (width, hidden))
    for name, shape in (sizes | {"tag": (hidden, 2), "phrase": (hidden, 1)}).items():
        weights[name], weights[f"{name}_bias"] = np.zeros(shape, np.float32), np.zeros(shape[1], np.float32)
    (tmp_path / "s.npz").write_bytes(SpanScorer(weights, ["word a"], ["A", "B"], ["S"]).to_bytes())

    def load(text):
        (tmp_path / "g.pcfg").write_text(text + "%scorer spans s.npz\n")
        return load_grammar(tmp_path / "g.pcfg")

    return load


def test_the_scorer_chooses_the_best_tree_and_the_sums_stay_the_grammars(scored, monkeypatch):
    grammar, plain = scored(PCFG), Grammar.from_text(PCFG).parse("a a a")
    for wanted in (0, 2), (1, 3):
        odds = np.array([[5 if span == wanted else -1] for span in zip(*all_spans(3), strict=True)])
        monkeypatch.setattr(SpanScorer, "__call__", lambda *_, odds=odds: (np.zeros((3, 2)), odds))
        parse = grammar.parse("a a a")
        assert wanted in [(child.start, child.end) for child in parse.best.tree.children]
        assert (parse.count, parse.total_logprob) == (plain.count, plain.total_logprob)
        assert sorted(each.logprob for each in parse.trees()) == sorted(each.logprob for each in plain.trees())


def test_the_chart_is_exact_where_nothing_proposed_fits(scored):
    assert scored("S -> X X\nX -> 'a'\n").parse("a a").best.draw("brackets") == "(S (X a) (X a))"


def test_what_does_not_fit_a_scorer_of_spans_is_refused(scored, tmp_path):
    with pytest.raises(SemparseError, match="without features or empty rules"):
        scored("S -> 'a' S |\n").parse("a")
    (tmp_path / "s.npz").write_bytes(load_grammar("english").rules.scorer.read_bytes())
    with pytest.raises(SemparseError, match="not a scorer, as `semparse learn treebank --scorer`"):
        scored(PCFG).parse("a")


def test_a_label_is_scored_once_over_a_span():
    grammar = Grammar.from_text("%trim ^\nS -> A^x\nA^x -> A^y | 'a'\nA^y -> 'a'")
    rules = RulesByLabel(grammar.parser.combiner, grammar.rules.labels)
    forest = GuidedForest(rules, rules.combiner.seeds(["a"]), 1, "S", {(0, 1): {"S": 0.0, "A": 3.0}}, None)
    assert [[node.category for node in each.nodes()] for each in Ranking(forest)] == [["S", "A^x"]]
