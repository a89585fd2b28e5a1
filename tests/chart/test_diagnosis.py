import os
import subprocess
import sys
from functools import cache
from random import Random

import pytest

from semparse import Grammar, load_grammar
from semparse.chart import Parser
from semparse.chart.diagnosis import diagnoser, repairs
from semparse.chart.diagnosis.candidates import Candidates
from semparse.chart.diagnosis.edits import Edit, EditChart, TerminalIndex
from tests.chart.enumerator import grammar_text, random_rules

AGREEMENT = """S -> NP[num=?n] VP[num=?n]
NP[num=?n] -> 'the' N[num=?n]
N[num=pl] -> 'dogs'
VP[num=sg] -> 'barks'
"""
PLAIN = """S -> NP VP
NP -> Det N | 'New York'
VP -> V NP | V 'up' NP
Det -> 'the' | 'a'
N -> 'dog' | 'cat'
V -> 'sees'
"""
loaded = cache(load_grammar)


@pytest.fixture(scope="module", params=["english", "textbook.cfg", "textbook.ccg"])
def bundled(request):
    return loaded(request.param)


@pytest.mark.parametrize(
    ("sentence", "kind", "blamed"),
    [
        ("every dogs barks", "form", ["dogs"]),
        ("Rex does not barks", "form", ["barks"]),
        ("John see Mary", "form", ["see"]),
        ("Rex are happy", "form", ["are"]),
        ("Rex the chased cat", "swapped", ["the", "chased"]),
        ("Rex chased the", "missing", ["the"]),
    ],
)
def test_a_repair_is_found_and_parses(bundled, sentence, kind, blamed):
    why = bundled.parse(sentence).diagnosis
    assert " ".join(piece.words for piece in why.pieces) == sentence
    assert (why.repair.kind, why.word in blamed) == (kind, True)
    assert bundled.parse(why.repair.apply(why.tokens))


def test_agreement_is_blamed_though_the_verb_has_a_bare_form_too(bundled):
    has, needs = bundled.parse("every dog bark").diagnosis.clash
    assert (has.span, has.feature[-3:], needs.span) == ((0, 2), "=sg", (2, 3))


def test_a_wide_grammar_suggests_common_words_and_real_forms():
    grammar = loaded("english")
    for sentence, miss in [
        ("She is taller then her brother", 'try "than" for "then"'),
        ("Ann has ate the cake", 'try "eaten" for "ate"'),
        ("There is no men", ', or "'),
        ("Ann chased the", 'a word like "dog" (N) seems to be missing after "the"'),
    ]:
        assert miss in grammar.parse(sentence).diagnosis.miss
    assert "overed" not in Candidates(grammar.rules, grammar.vocabulary).forms("over")


def test_one_chart_finds_the_edits_that_parsing_each_would():
    random, mended = Random(1), 0
    for _ in range(40):
        text = grammar_text(random_rules(random, empty=random.choice([0, 2])))
        grammar = Grammar.from_text(text + "\nS -> 'a b' [0.5] | 'b b a' S [0.5]")
        words = tuple(random.choices("ab", k=random.randint(2, 4)))
        spans = [(at, at + size) for size in range(3) for at in range(len(words) - size + 1)]
        edits = [Edit("form", *span, new) for span in spans for new in [("a",), ("b",)]]
        edits += [Edit("extra", at, at + 1, ()) for at in range(len(words))]
        edits += [Edit("swapped", at, at + 2, words[at : at + 2][::-1]) for at in range(len(words) - 1)]
        terminals = TerminalIndex(Parser(grammar.rules).combiner, Candidates(grammar.rules, grammar.vocabulary))
        parses = {edit: grammar.parse(words[: edit.start] + edit.words + words[edit.end :]) for edit in edits}
        expected = {edit: parse.best.logprob for edit, parse in parses.items() if parse}
        scores = EditChart(terminals, words, edits, grammar.rules.start, 10**6).scores()
        assert scores == pytest.approx(expected, abs=1e-6)
        mended += len(expected)
    assert mended > 100


def test_a_parse_has_no_diagnosis(bundled):
    parse = bundled.parse("Rex barks")
    assert (parse.diagnosis, parse.problem) == (None, None)


def test_a_clash_is_found_though_no_word_would_mend_it():
    assert Grammar.from_text(AGREEMENT).parse("the dogs barks").problem == (
        'no parse at "barks" (word 3): "the dogs" has num=pl, but "barks" needs num=sg (grammar.cfg:3, grammar.cfg:4); '
        'these pieces do not join: "the dogs" (NP), "barks" (VP)'
    )


def test_the_first_of_two_clashes_is_named():
    why = load_grammar("textbook.ccg").parse("Rex are happy and Tom are clever").diagnosis
    assert (why.position, why.repair) == (1, None)
    assert why.miss.startswith('"Rex" has num=sg, but "are happy" needs num=pl (textbook.ccg:')


@pytest.mark.parametrize(
    ("notation", "text", "miss"),
    [
        ("cfg", "S -> A[+f] B\nA[-f] -> 'a'\nB -> 'b'", '"a" has -f, but the rule S -> A[+f] B needs +f'),
        ("cfg", "S -> A[g=?x] B[g=?x]\nA[g=[n=1]] -> 'a'\nB[g=[n=2]] -> 'b'", '"a" has n=1, but "b" needs n=2'),
        ("cfg", "S -> A[n=?x] E B[n=?x]\nE ->\nA[n=1] -> 'a'\nB[n=2] -> 'b'", '"a" has n=1, but "b" needs n=2'),
        ("ccg", ":- S, A\na => A[n=1]\nb => S\\A[n=2]", '"a" has n=1, but "b" needs n=2'),
        ("ccg", ":- S, A\na => A[n=1]\nb => S\\A[n=2]\nb => S\\A[n=3]", '"a" has n=1, but "b" needs n=2 or n=3'),
        ("ccg", ":- S, A\na => S/A[dcl]\nb => A", '"b" has no tag, but "a" needs the tag dcl'),
    ],
)
def test_kinds_of_clash(notation, text, miss):
    assert Grammar.from_text(text, notation).parse("a b").diagnosis.miss.startswith(miss)


@pytest.mark.parametrize(
    ("sentence", "miss"),
    [
        ("the dog sees cat", 'a word like "the" (Det) seems to be missing before "cat"'),
        ("the dog sees the", 'a word like "dog" (N) seems to be missing after "the"'),
        ("the dog sees York", '"New" seems to be missing before "York"'),
        ("the dog up sees the cat", '"up" and "sees" seem to be swapped'),
        ("the dog sees the cat up", '"up" seems to be extra'),
        ("the dog up the cat", 'a word like "sees" (V) seems to be missing before "up"'),
        ("the up sees the cat", 'a word like "dog" (N) would fit in place of "up"'),
        ("the dog", "the words make NP, but S is needed"),
        ("up up up up", None),
    ],
)
def test_each_kind_of_miss_is_the_same_on_both_charts(sentence, miss):
    general, kernel = (Grammar.from_text(PLAIN).parse(sentence, engine=engine) for engine in ("general", "kernel"))
    assert (general.diagnosis.miss, general.problem) == (miss, kernel.problem)


def test_another_root_is_repaired_towards():
    why = load_grammar("textbook.cfg").parse("every dogs", root="NP").diagnosis
    assert why.repair.apply(why.tokens) == ("every", "dog")


def test_a_sentence_of_no_words():
    parse = Grammar.from_text(PLAIN).parse("")
    assert (parse.problem, parse.diagnosis.word) == ("no parse: the sentence has no words", None)


@pytest.mark.parametrize(
    ("module", "limit"), [(repairs, "WORK"), (diagnoser, "MAX_PHRASE_RULES"), (diagnoser, "MAX_WORDS")]
)
def test_past_a_limit_only_the_pieces_are_given(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    assert Grammar.from_text(PLAIN).parse("the dog sees cat").problem == (
        'no parse at "sees" (word 3): these pieces do not join: "the dog" (NP), "sees" (V), "cat" (N)'
    )


def test_a_candidate_that_feeds_a_runaway_rule_is_no_error():
    grammar = Grammar.from_text("S -> 'a' 'b'\nX[f=[g=?x, h=?x]] -> X[f=?x]\nX[f=1] -> 'c'")
    assert grammar.parse("a a").problem.endswith('"a", "a"')


def test_the_message_depends_on_neither_the_hash_seed_nor_earlier_sentences():
    sentences = ["dog barks", "Rex chased", "the dogs that barks sleep", "Rex Tom chased the"]
    code = f"import semparse; g = semparse.load_grammar(); print(sorted(g.parse(s).problem for s in {sentences}[::%d]))"
    outputs = {
        subprocess.check_output([sys.executable, "-c", code % order], env=os.environ | {"PYTHONHASHSEED": seed})
        for order, seed in [(1, "1"), (-1, "2")]
    }
    assert len(outputs) == 1


def test_english_speaks_plainly_and_suggests_only_words():
    english = load_grammar("english")
    assert '"dogs" is plural, but "every" needs singular' in english.parse("every dogs bark").problem
    assert '"eat" is a base form, but "has" needs a past participle' in english.parse("John has eat").problem
    assert "zorbs" not in english.parse("He zorb the dog").problem
    assert "amazeder" not in english.parse("He is amazed than Rex").problem


def test_the_first_two_words_may_be_swapped():
    assert '"dog" and "the" seem to be swapped' in Grammar.from_text(PLAIN).parse("dog the sees a cat").problem
