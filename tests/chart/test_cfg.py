import math
import weakref
from collections import Counter
from itertools import islice
from random import Random

import pytest
from pytest import approx

from semparse import Grammar, LimitError, SemparseError
from tests.chart.enumerator import all_trees, expansions, grammar_text, is_endless, iterated, random_rules

ENGINES = ["general", "kernel"]
ATTACHMENT = "S -> NP VP\nVP -> 'v' NP | VP PP\nNP -> NP PP | 'n'\nPP -> 'p' NP"


def cases(seed, endless):
    random = Random(seed)
    for _ in range(150):
        rules = random_rules(random, empty=random.choice([0, 0, 2]))
        grammar = Grammar.from_text(grammar_text(rules))
        for _ in range(3):
            words = random.choices("ab", k=random.randint(0, 4))
            ways, root = expansions(rules, words), ("S", 0, len(words))
            if is_endless(ways, root) == endless:
                yield rules, grammar, words, ways, root


@pytest.mark.parametrize("engine", ENGINES)
def test_finite_forests_match_brute_force(engine):
    parsed = 0
    for _, grammar, words, ways, root in cases(1, endless=False):
        parse = grammar.parse(words, engine=engine)
        if parse.count > 3000:
            continue
        expected = all_trees(ways, root)
        assert (parse.count, bool(parse), parse.ambiguous) == (len(expected), bool(expected), len(expected) > 1)
        trees = list(parse.trees())
        assert {str(t): math.exp(t.logprob) for t in trees} == approx({t.brackets: t.probability for t in expected})
        assert [math.exp(t.logprob) for t in trees] == approx(sorted((t.probability for t in expected), reverse=True))
        if expected:
            parsed += 1
            total = sum(tree.probability for tree in expected)
            assert parse.total_logprob == approx(math.log(total))
            rules, spans = Counter(), Counter()
            for tree in expected:
                for counter, items in (rules, tree.rules), (spans, tree.spans):
                    for item in items:
                        counter[item] += tree.probability / total
            assert {str(rule): count for rule, count in parse.rule_counts().items()} == approx(rules)
            assert {span[:3]: span.posterior for span in parse.spans()} == approx(spans)
            for span in parse.spans():
                assert math.exp(span.inside) == approx(sum(tree.probability for tree in all_trees(ways, span[:3])))
    assert parsed > 80


@pytest.mark.parametrize("engine", ENGINES)
def test_cycles_are_summed_exactly(engine):
    summed = 0
    for _, grammar, words, ways, root in cases(2, endless=True):
        parse = grammar.parse(words, engine=engine)
        assert parse.count == math.inf
        trees = list(islice(parse.trees(), 25))
        assert len(set(map(str, trees))) == 25
        assert [t.logprob for t in trees] == approx(sorted((t.logprob for t in trees), reverse=True))
        assert trees[0].logprob == approx(math.log(iterated(ways, root, max)))
        if total := iterated(ways, root, sum):
            summed += 1
            assert parse.total_logprob == approx(math.log(total), abs=1e-7)
    assert summed > 40


@pytest.mark.parametrize("engine", ENGINES)
def test_expected_counts_in_cycles_are_the_slope_of_the_total(engine):
    checked = 0
    for rules, grammar, words, ways, root in islice(cases(3, endless=True), 25):
        counts = {str(rule): count for rule, count in grammar.parse(words, engine=engine).rule_counts().items()}
        for name in map(str, grammar.rules.rules):
            nudged = {n: [(r, w * (1 + 1e-6 * (r == name)), c) for r, w, c in some] for n, some in ways.items()}
            before, after = iterated(ways, root, sum), iterated(nudged, root, sum)
            if before and after:
                checked += 1
                assert counts.get(name, 0) == approx(math.log(after / before) / 1e-6, rel=1e-3, abs=1e-4), rules
    assert checked > 100


def test_both_charts_agree_on_longer_sentences_ties_and_all():
    random, parsed = Random(4), 0
    for _ in range(120):
        grammar = Grammar.from_text(grammar_text(random_rules(random, empty=random.choice([0, 0, 1]))))
        words = random.choices("ab", k=random.randint(7, 19))
        general, kernel = (grammar.parse(words, engine=engine) for engine in ENGINES)
        assert (kernel.count, kernel.problem) == (general.count, general.problem)
        assert list(islice(kernel.trees(), 12)) == list(islice(general.trees(), 12))
        if general and not any(rule.rhs == () for rule in grammar.rules.rules):
            parsed += 1
            assert kernel.total_logprob == approx(general.total_logprob)
            assert kernel.rule_counts() == approx(general.rule_counts())
            assert {s[:3]: s.outside for s in kernel.spans()} == approx({s[:3]: s.outside for s in general.spans()})
            assert list(islice(kernel.samples(0), 3)) == list(islice(general.samples(0), 3))
    assert parsed > 20


@pytest.mark.parametrize(("engine", "phrases"), [("general", 40), ("kernel", 33), ("kernel", 40), ("kernel", 300)])
def test_counts_are_exact_past_a_float(engine, phrases):
    parse = Grammar.from_text(ATTACHMENT).parse(["n v n", "p n " * phrases], engine=engine)
    assert parse.count == math.comb(2 * phrases + 2, phrases + 1) // (phrases + 2)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_long_unlikely_sentence_does_not_underflow(engine):
    grammar = Grammar.from_text("S -> 'a' S [1e-9] | 'a' [1e-9] | 'b' [1]")
    parse = grammar.parse(["a"] * 120, engine=engine)
    assert parse.total_logprob == approx(parse.best.logprob) == approx(120 * math.log(1e-9))


@pytest.mark.parametrize("engine", ENGINES)
def test_samples_follow_the_weights(engine):
    grammar = Grammar.from_text("S -> S S [2] | 'a' [5] | 'a' 'a' [1] | T [2]\nT -> S [1]")
    parse = grammar.parse("a a", engine=engine)
    drawn = Counter(map(str, islice(parse.samples(seed=1), 4000)))
    for tree in islice(parse.trees(), 5):
        assert drawn[str(tree)] / 4000 == approx(math.exp(tree.logprob - parse.total_logprob), abs=0.025)


def test_the_recall_tree_has_the_most_expected_brackets():
    grammar = Grammar.from_text(
        "S -> A W [4] | W B [3] | W C [3]\nA -> W W [1]\nB -> D [1]\nC -> D [1]\nD -> W W [1]\nW -> 'w' [1]"
    )
    parse = grammar.parse("w w w")
    assert str(parse.best) == "(S (A (W w) (W w)) (W w))"
    assert str(parse.recall_tree()) == "(S (W w) (D (W w) (W w)))"
    assert str(parse.recall_tree(cost=0.7)) == "(S (W w) (W w) (W w))"


def test_a_critical_grammar_sums_to_one():
    parse = Grammar.from_text("S -> A 'x' [1]\nA -> A A [0.5] | [0.5]").parse("x")
    assert parse.total_logprob == approx(0, abs=1e-6)


@pytest.mark.parametrize("engine", ENGINES)
def test_an_unweighted_cycle_has_no_probabilities(engine):
    parse = Grammar.from_text("S -> S | 'a'").parse("a", engine=engine)
    with pytest.raises(SemparseError, match="infinite"):
        parse.spans()


def test_a_cycle_that_gains_weight_has_no_best_tree():
    with pytest.raises(SemparseError, match="cycle"):
        assert Grammar.from_text("S[f=?x] -> S[f=?x] [2]\nS[f=a] -> 'a'").parse("a").best


@pytest.mark.parametrize("engine", ENGINES)
def test_a_rule_with_two_hundred_children_and_a_multiword_terminal(engine):
    parse = Grammar.from_text("S -> " + "A " * 200 + "\nA -> 'a' | 'b c'").parse(["a"] * 199 + ["b c"], engine=engine)
    assert str(parse.best) == "(S " + "(A a) " * 199 + "(A b c))"


def test_a_sentence_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="1,000"):
        Grammar.from_text("S -> S S | 'a'").parse(["a"] * 1001)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_failure_names_the_pieces(engine):
    assert Grammar.from_text(ATTACHMENT).parse("n p n p", engine=engine).problem.endswith('"n p n" (NP), "p"')


def test_a_chart_is_freed_as_soon_as_its_parse_is():
    parse = Grammar.from_text(ATTACHMENT).parse("n v n p n", engine="kernel")
    assert parse.best and len(list(parse.trees())) == parse.count and parse.spans() and next(parse.samples())
    forest = weakref.ref(parse._forest)
    del parse
    assert forest() is None
