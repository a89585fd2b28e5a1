"""Forests, counts and readings, beside NLTK: python -m benchmarks.forests [cfg features ccg]"""

import math

import nltk
from nltk.ccg import chart, lexicon
from nltk.parse.earleychart import IncrementalLeftCornerChartParser

import semparse
from benchmarks.common import BASELINES, corpora, counted_sentences, cpu, main, report, timed

LARGE = corpora() / "nltk/large_grammars"


def cfg():
    """NLTK only fills its chart here; listing the trees to count them would take it longer."""
    for name in "atis", "commandtalk":
        grammar = semparse.load_grammar(LARGE / f"{name}.cfg")
        cases = [(count, words) for count, words in counted_sentences(name) if grammar.vocabulary.words >= set(words)]
        assert grammar.parse(cases[0][1], engine="kernel").count  # loads the kernel
        ours, counts = timed(lambda g=grammar, c=cases: [g.parse(words).count for _, words in c], runs=3)
        rules = nltk.CFG.fromstring((LARGE / f"{name}.cfg").read_text("latin-1"))
        peer = IncrementalLeftCornerChartParser(rules, max_time=None)

        def accepts(words, peer=peer, start=rules.start()):  # noqa: B008
            return any(peer.chart_parse(words).select(start=0, end=len(words), lhs=start, is_complete=True))

        theirs, accepted = timed(lambda c=cases, accepts=accepts: [accepts(words) for _, words in c])
        assert counts == [count for count, _ in cases] and accepted == [count > 0 for count in counts]
        report(f"{name}, {len(cases)} forests and counts", ours, theirs, "NLTK", 100)


def features():
    """Every tenth sentence, and a grammar that has seen no sentence before."""
    cases = counted_sentences("alvey")[::10]
    grammar = semparse.load_grammar(LARGE / "alvey.fcfg")
    ours, counts = timed(lambda: [grammar.parse(words).count for _, words in cases])
    rules = nltk.grammar.FeatureGrammar.fromstring((LARGE / "alvey.fcfg").read_text("latin-1"))
    peer = nltk.FeatureChartParser(rules, max_time=None)
    theirs, expected = timed(lambda: [len(list(peer.parse(words))) for _, words in cases])
    assert counts == expected
    report(f"alvey, {len(cases)} counts", ours, theirs, "NLTK", 30)


def ccg():
    """Each run has a grammar that has seen no sentence before, with all its default combinators."""
    path = BASELINES / "attachment.ccg"
    words = path.with_suffix(".txt").read_text().splitlines()[-1].split()
    grammars = [semparse.load_grammar(path) for _ in range(5)]
    ours, readings = cpu(lambda: list(grammars.pop().parse(words).readings()), runs=5)
    rules = chart.ApplicationRuleSet + chart.CompositionRuleSet
    peer = chart.CCGChartParser(lexicon.fromstring(path.read_text(), True), rules, max_time=None)
    theirs, meanings = cpu(lambda: [tree.label()[0].semantics() for tree in peer.parse(words)])
    expected = {semparse.read_formula(text) for text in set(map(str, meanings))}
    assert {reading.formula for reading in readings} == expected and len(readings) == 132
    report("all 132 readings", ours, theirs, "NLTK", 500)

    def best_and_count(phrases):
        parse = semparse.load_grammar(path).parse("John saw the big big man" + " with the dog" * phrases)
        assert next(parse.readings()) and parse.count == math.comb(2 * phrases + 2, phrases + 1) // (phrases + 2)

    times = {6 + 3 * phrases: timed(lambda p=phrases: best_and_count(p), runs=3)[0] for phrases in (8, 18, 38)}
    shown = ", ".join(f"{length} words {seconds:.3f} s" for length, seconds in times.items())
    print(f"best reading and count: {shown}; exponent {math.log2(times[120] / times[60]):.2f} (target at most 3)")


if __name__ == "__main__":
    main(cfg, features, ccg)
