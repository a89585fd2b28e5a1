"""Other people's grammars: their published counts and scores, and agreement with NLTK."""

import re
from collections import Counter
from random import Random

import nltk
import pytest
from nltk.ccg import chart, lexicon

import semparse
from semparse.logic import TypeClash, eta_reduce, infer_type
from tests import nltk_oracle as oracle


@pytest.mark.parametrize(("name", "sentences"), [("atis.cfg", 98), ("commandtalk.cfg", 162), ("alvey.fcfg", 229)])
def test_published_counts(corpora, name, sentences):
    path = corpora / "nltk/large_grammars" / name
    text = path.with_name(f"{path.stem}_sentences.txt").read_text("latin-1")
    published = re.findall(r"^(\d+) *: *(.*)", text, re.MULTILINE)
    grammar, found = semparse.load_grammar(path), []
    for _, sentence in published:
        try:
            found.append(grammar.parse(sentence.split()).count)
        except semparse.UnknownWordError:
            found.append(0)
    expected = [int(count) for count, _ in published]
    if path.stem == "alvey":  # where the file and NLTK differ, NLTK's count
        expected[212], expected[224], expected[228] = 375, 360, 62
    assert (found, len(found)) == (expected, sentences)


def test_treebank_scores_on_the_kernel(corpora):
    folder = corpora / "gum/pcfg"
    grammar = semparse.load_grammar(folder / "gum.pcfg")
    sentences = (folder / "sentences.txt").read_text("utf-8").splitlines()
    found = [grammar.parse(sentence.split(), engine="kernel").best.logprob for sentence in sentences]
    assert found == pytest.approx(list(map(float, (folder / "logprobs.txt").read_text().split())), abs=1e-5)


def well_typed(formula):
    try:
        return infer_type(formula) is not None
    except TypeClash:
        return False


def test_cfgs_agree_with_nltk(corpora):
    paths = [
        p for folder in ("nltk", "wild") for p in (corpora / folder).glob("*/*cfg") if "large" not in p.parent.name
    ]
    compared = 0
    for path in sorted(each for each in paths if each.name != "drt.fcfg"):  # it needs another reader, and has its test
        peer, random = oracle.load_cfg(path), Random(0)
        if peer is None:
            with pytest.raises(semparse.SourceError):
                semparse.load_grammar(path)
            continue
        grammar = semparse.load_grammar(path)
        if not isinstance(start := peer.grammar().start(), nltk.grammar.FeatStructNonterminal) or len(start) == 1:
            for words in (oracle.draw_sentence(grammar, random) for _ in range(25)):
                if not any(" " in word for word in words):  # NLTK has no multiword terminals
                    compared += agrees(grammar.parse(words), peer, words, path)
        else:  # NLTK takes the first left side for the start, features and all, and then parses next to nothing
            assert grammar.parse(oracle.draw_sentence(grammar, random))
    assert compared > 600


def agrees(parse, peer, words, path):
    if parse.count > 1000:
        assert list(peer.chart_parse(words).select(start=0, end=len(words), is_complete=True)), (path, words)
        return False
    theirs = list(peer.parse(words))
    assert Counter(oracle.skeleton(t.tree) for t in parse.trees()) == Counter(map(oracle.skeleton, theirs)), (
        path,
        words,
    )
    labels = [tree.label() for tree in theirs if not isinstance(tree.label(), str)]
    values = [label.get("SEM", label.get("sem")) for label in labels]
    meanings = {oracle.term(value) for value in values if isinstance(value, nltk.Expression)}
    if all(map(well_typed, meanings)):
        assert {eta_reduce(reading.formula) for reading in parse.readings()} == meanings, (path, words)
    return bool(theirs)


def test_gr_files_parse_their_own_sentences(corpora):
    paths = sorted(corpora.glob("wild/*/*.gr"))
    for path in paths:
        grammar, random = semparse.load_grammar(path), Random(0)
        assert all(grammar.parse(oracle.draw_sentence(grammar, random)).total_logprob < 0 for _ in range(10))
    assert len(paths) == 3


@pytest.mark.parametrize(
    "combinators",
    ["application", "application composition=1 crossed=1 >S <Sx", "application composition=1 crossed=1 >S <Sx >Tx <Tx"],
)
def test_ccgs_agree_with_nltk(corpora, monkeypatch, combinators):
    oracle.mend_direction(monkeypatch)
    accepted = 0
    for path in sorted(corpora.glob("ccg/*/*.ccg")):
        text, random = path.read_text("utf-8"), Random(0)
        grammar = semparse.Grammar.from_text(f"%combinators {combinators}\n{text}", "ccg")
        peer = chart.CCGChartParser(lexicon.fromstring(text, "{" in text), oracle.ccg_rules(combinators))
        senses = Counter((rule.rhs[0].text, rule.lhs) for rule in grammar.rules.rules)
        # NLTK forgets all but one meaning of a word and category, and raises only beside certain functions.
        vocabulary = sorted(grammar.vocabulary.words - {word for (word, _), count in senses.items() if count > 1})
        complete = ">Tx" not in combinators
        for words in (random.choices(vocabulary, k=random.randint(2, 5)) for _ in range(600)):
            parse = grammar.parse(words)
            try:
                theirs = [tree.label()[0].semantics() for tree in peer.parse(words)]
            except AssertionError:  # NLTK cannot compose a meaning that is not written as a lambda
                continue
            accepted += bool(theirs)
            assert bool(parse) == bool(theirs) if complete else parse or not theirs, (path, words)
            ours, meanings = (
                {eta_reduce(r.formula) for r in parse.readings()},
                set(map(oracle.term, filter(None, theirs))),
            )
            assert ours == meanings if complete else ours >= meanings, (path, words)
    assert accepted > 70


def test_truth_values_agree_with_nltk(corpora):
    folder, random = corpora / "nltk/sample_grammars", Random(0)
    grammar, world = semparse.load_grammar(folder / "sem2.fcfg"), semparse.load_world(folder / "valuation1.val")
    valuation = nltk.Valuation.fromstring((folder / "valuation1.val").read_text())
    model, peer, values = nltk.Model(valuation.domain, valuation), oracle.load_cfg(folder / "sem2.fcfg"), Counter()
    for words in (oracle.draw_sentence(grammar, random) for _ in range(600)):
        if "who" not in words:
            meanings = {oracle.term(tree.label()["SEM"]): str(tree.label()["SEM"]) for tree in peer.parse(words)}
            for reading in grammar.parse(words).readings():
                value = model.evaluate(meanings[eta_reduce(reading.formula)], nltk.Assignment(valuation.domain))
                assert world.evaluate(reading.formula) is value, words
                values[value] += 1
    assert min(values[True], values[False]) > 15


def test_nltks_drt_grammar_gives_its_drss(corpora):
    from nltk.sem import drt

    path = corpora / "nltk/book_grammars/drt.fcfg"
    reader = nltk.featstruct.FeatStructReader(
        (nltk.featstruct.SLASH, nltk.featstruct.TYPE), nltk.grammar.FeatStructNonterminal, logic_parser=drt.DrtParser()
    )
    theirs = nltk.FeatureChartParser(
        nltk.grammar.FeatureGrammar.fromstring(path.read_text("utf-8"), fstruct_reader=reader)
    )
    ours, random, reasoner, compared = semparse.load_grammar(path), Random(0), semparse.Reasoner(), 0
    for words in (oracle.draw_sentence(ours, random) for _ in range(60)):
        expected = {str(tree.label()["SEM"].simplify().fol()) for tree in theirs.parse(words)}
        found = [each.formula for each in ours.parse(words).readings()]
        assert len(found) == len(expected), words
        assert all(any(reasoner.compare(each, other).verdict == "equivalent" for other in expected) for each in found)
        compared += len(found)
    assert compared > 15
