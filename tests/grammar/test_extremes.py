"""Inputs that once gave a traceback or took too long, and inputs that are only large."""

from itertools import islice

import pytest

from semparse import Grammar, with_limits
from semparse.authoring.generate import sentences
from semparse.authoring.testing import Suite
from semparse.errors import LimitError, SourceError, suggest
from semparse.logic import Const, read_formula

LONG = "9" * 5_000
FAMILY = "%family F\n  S {$lemma} [1e200]\n"


@pytest.mark.parametrize(
    ("notation", "text", "said"),
    [
        ("cfg", "S -> 'a' [1e308] | 'b' [1e308]", "at most 1e300"),
        ("gr", "1e308 A a\n1e308 A b", "at most 1e300"),
        ("cfg", FAMILY + "%words F: a [1e200]\nS[f=v] -> 'b'", "too large"),
        ("cfg", "S[f=v] -> 'a' [1e200]\n%factors\n  1e200 S[f=v] -> 'a'", "too large"),
        ("cfg", "S -> 'a' {d}\n%define d = $x", r"\$x stands for nothing"),
        ("cfg", "S[SEM=<$7>] -> 'a'", r"\$7 stands for nothing"),
        ("cfg", "S -> 'a' {" + "“" * 50_000, "to close this meaning"),
        ("ccg", "%family F\n  var\n%open name: F", "at least one rule"),
        ("ccg", "=" * 50_000, "'=>'"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_grammar_is_refused_with_its_place(notation, text, said):
    with pytest.raises(SourceError, match=said):
        Grammar.from_text(text, notation).parse("a")


def test_too_many_digits():
    grammar = Grammar.from_text(FAMILY + f"%words F: a(lemma={LONG})")
    assert next(grammar.parse("a").readings()).formula == Const(LONG)
    with pytest.raises(SourceError, match="too large"):
        read_formula("0" * 5_000)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('{"sentence": "a", "count": ' + LONG + "}", SourceError),
        ('%test "a"\n  answer ' + "{" * 9_000 + "}" * 9_000, LimitError),
    ],
    ids=["long", "deep"],
)
def test_a_bad_suite_is_refused(tmp_path, text, error):
    (tmp_path / "g.test").write_text(text)
    with pytest.raises(error):
        Suite("textbook.cfg", [tmp_path / "g.test"])


def test_a_repeated_category_follows_later_declarations():
    grammar = Grammar.from_text(
        ":- S, N\nX :: N\na => X\nb => N[sg]\nX :: S\n%feature num = sg\nc => X\nd => N[sg]\ne => N[sg] /N", "ccg"
    )
    shown = [str(rule).partition(" ")[0] for rule in grammar.rules.rules]
    assert shown == ["N", "N[sg]", "S", "N[num=sg]", "N[num=sg]/N"]


def test_a_suggestion_among_many_words():
    known = [f"word{number}x" for number in range(20_000)]
    assert "'word12345x'" in suggest("vord12345x", known)
    assert "'word12345x'" in suggest("word12345y", known)


def test_words_do_not_count_against_unfolding():
    grammar = Grammar.from_text("S -> N[num=sg]\n" + "".join(f"N[num=sg] -> 'w{i}'\n" for i in range(50)))
    with with_limits(unfolding=10):
        assert len(list(islice(sentences(grammar), 99))) == 50


def test_a_rule_of_200_children():
    meaning = " & ".join(f"${i + 1}" for i in range(200))
    grammar = Grammar.from_text("S ->" + " A[n=?n]" * 200 + f" {{{meaning}}}\nA[n=sg] -> 'a' {{rain}}")
    assert len(next(grammar.parse("a " * 200).readings()).formula.args) == 200


def test_raising_over_200_arguments_is_a_limit():
    lexicon, sentence = ":- S, A\na => S" + "/A" * 200 + "\nb => A\n", "a" + " b" * 200
    with pytest.raises(LimitError, match="%raise"):
        Grammar.from_text(lexicon, "ccg").parse(sentence)
    assert Grammar.from_text(lexicon + "%combinators application", "ccg").parse(sentence).count == 1


def test_splits_that_give_no_edge_count_against_the_limit():
    grammar = Grammar.from_text(":- S\na => S/S\nb => S\n%combinators application, composition", "ccg")
    with with_limits(edges=20_000):
        assert grammar.parse("a " * 20 + "b")
        with pytest.raises(LimitError):
            grammar.parse("a " * 70 + "b")
