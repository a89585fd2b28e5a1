"""Scalar implicatures, from English text and from a grammar of another language."""

import pytest

import pragmatics
from pragmatics.implicature.scales import scales
from semparse import Context, Grammar, Reasoner, SourceError, load_grammar
from semparse.logic import Const, apply, is_lambda, read_formula


@pytest.fixture(scope="module")
def reasoner():
    return Reasoner(load_grammar("english"), layers=pragmatics.LAYERS, pragmatic=True)


def hear(grammar, sentence, context=None):
    return next(grammar.parse(sentence).readings(pragmatics.LAYERS, context=context))


@pytest.mark.parametrize(
    ("sentence", "trigger", "formula"),
    [
        ("Some dogs bark", "some", "-all x.(dog(x) -> bark(x))"),
        (
            "Some old dogs that bark sleep and snore",
            "some",
            "-all x.(old(x) & dog(x) & bark(x) -> sleep(x) & snore(x))",
        ),
        ("Most dogs bark", "most", "-all x.(dog(x) -> bark(x))"),
        ("Not all dogs bark", "not all", "exists x.(dog(x) & bark(x))"),
        ("No dog ate all the bones", "all", "exists x.(dog(x) & exists y.(bone(y) & eat(x,y)))"),
        ("Every dog that is hot barks", "hot", "-all x.(dog(x) & warm(x) -> bark(x))"),
        ("Rex barks or sleeps", "or", "-(bark(rex) & sleep(rex))"),
        ("Rex and Fido don't both bark", "rex and fido", "bark(rex) | bark(fido)"),
        ("Ann may sing", "may", "-necessarily(sing(ann))"),
        ("Two dogs bark", "two", r"-atleast(3, \x.dog(x), \x.bark(x))"),
        ("Rex is warm", "warm", "-hot(rex)"),
        ("Rex isn't hot", "hot", "warm(rex)"),
        ("Ann tried to sing", "tried", "-sing(ann)"),
        ("Ann believes that Rex is warm", "warm", "-believe(ann, hot(rex))"),
        ("A dog is warm", "warm", "exists x.(dog(x) & warm(x) & -hot(x))"),
    ],
)
def test_the_stronger_alternative_is_denied(reasoner, sentence, trigger, formula):
    found = [(each.trigger.lower(), each.formula) for each in hear(reasoner.grammar, sentence).implicatures]
    assert found == [(trigger, read_formula(formula))]


@pytest.mark.parametrize(
    "sentence",
    [
        "A dog barks",
        "All dogs bark",
        "No dog barks",
        "At least two dogs bark",
        "Several dogs bark",
        "Rex didn't chase two cats",
        "Rex isn't warm",
        "Every dog that is warm barks",
        "If Rex is hot, Tom sleeps",
        "Ann doubts that some dogs bark",
        "Do some dogs bark?",
        "Rex doesn't chase a cat that barks and bites",
    ],
)
def test_nothing_is_suggested(reasoner, sentence):
    reading = hear(reasoner.grammar, sentence)
    assert (reading.implicatures, reading.strengthened().eventful) == ((), reading.eventful)


@pytest.mark.parametrize(
    ("sentence", "ground"),
    [
        ("Some, in fact all, dogs bark", []),
        ("Some dogs bark; in fact, all dogs bark", []),
        ("Two dogs bark and three dogs sleep, in fact five dogs bark", []),
        ("Rex is warm, in fact hot", []),
        ("Some poodles are dogs", []),
        ("The hot soup is warm", []),
        ("The soup is warm, if not hot", []),
        ("Some dogs bark, in fact all of them do", []),
        ("Ann ate some of the cakes, in fact all of them", []),
        ("Ann has three cats, in fact four", []),
        ("Rex is not huge and Rex is tiny", []),
        ("Some or all dogs bark", []),
        ("A dog barks or a dog barks loudly", []),
        ("Some dogs bark", ["Every animal barks"]),
    ],
)
def test_none_contradicts_what_is_said_or_known(reasoner, sentence, ground):
    given = tuple(hear(reasoner.grammar, each).eventful for each in ground)
    reading = hear(reasoner.grammar, sentence, Context(ground=given))
    assert [each.outcome for each in reading.suspended].count("cancelled") == 1
    assert reasoner.prover.consistent([*given, reading.strengthened().eventful])


@pytest.mark.parametrize(
    ("premise", "hypothesis", "plain", "pragmatic"),
    [
        ("Some dogs bark", "Not all dogs bark", "neutral", "entailment"),
        ("All dogs bark", "Some dogs bark", "entailment", "contradiction"),
        ("The dogs are warm", "The dogs are not hot", "neutral", "entailment"),
        ("Some or all dogs bark", "All dogs bark", "neutral", "neutral"),
        ("At least two dogs bark", "Two dogs bark", "entailment", "neutral"),
        ("Some dogs are warm", "Some dogs are not hot", "neutral", "entailment"),
        ("Tables have four legs", "Tables have six legs", "neutral", "contradiction"),
        ("Ann is knitting two scarves", "Ann is not knitting five scarves", "neutral", "entailment"),
        ("Dogs are hot", "Dogs are not warm", "contradiction", "contradiction"),
    ],
)
def test_entail_strengthens_both_sentences(reasoner, premise, hypothesis, plain, pragmatic, monkeypatch):
    assert reasoner.entail(premise, hypothesis).verdict == pragmatic
    monkeypatch.setattr(reasoner, "pragmatic", False)
    assert reasoner.entail(premise, hypothesis).verdict == plain


def test_the_axioms_put_each_scale_of_degree_in_order(reasoner):
    members = [each for some in scales(reasoner.grammar.rules).values() for each in some if each.stronger]
    degrees = [each for each in members if not is_lambda(each.meaning.body) and "possibly" not in str(each.meaning)]
    assert len(degrees) > 20
    for member in degrees:
        weak, strong = (apply(each, Const("thing")) for each in (member.meaning, member.stronger))
        assert reasoner.prover.entails([strong], weak), weak


GERMAN = r"""
S -> NP V {$1($2)}
NP -> Det N {$1($2)}
Det -> 'einige' {\P Q.exists x.(P(x) & Q(x))} | 'alle' {\P Q.all x.(P(x) -> Q(x))}
N -> 'Hunde' {\x.hund(x)}
V -> 'bellen' {\x.bellen(x)}
"""


def test_any_grammar_can_declare_a_scale():
    grammar = Grammar.from_text(GERMAN + r"%scale einige {\P Q.exists x.(P(x) & Q(x))} < {\P Q.all x.(P(x) -> Q(x))}")
    (found,) = hear(grammar, "einige Hunde bellen").implicatures
    assert (found.trigger, found.formula) == ("einige", read_formula("-all x.(hund(x) -> bellen(x))"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("warm", "'<' and a stronger member"),
        ("warm < ", "a name, a word"),
        ("50% < hot", "a {meaning}"),
        ("a < b c", "'<'"),
    ],
)
def test_a_bad_scale_is_named_by_its_line(line, message):
    with pytest.raises(SourceError, match=f"(?s):7:.*expected {message}"):
        hear(Grammar.from_text(f"{GERMAN}%scale {line}"), "alle Hunde bellen")


def test_a_later_premise_cancels_an_implicature(reasoner):
    assert reasoner.entail(["Some dogs bark", "Rex sleeps"], "Not all dogs bark").verdict == "entailment"
    assert reasoner.entail(["Some dogs bark", "All dogs bark"], "Not all dogs bark").verdict == "contradiction"
