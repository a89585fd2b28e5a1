"""The bundled grammars, by their meanings. The judgements are model-labelled."""

import re
from random import Random

import pytest

import pragmatics
import semparse
from semparse import read_formula
from semparse.authoring.testing import Suite
from semparse.authoring.testing.for_pytest import as_test
from semparse.authoring.testing.report import show_result
from semparse.grammar import show_category
from semparse.logic import Const, Num, Op, T, free_variables, infer_type, rebuild
from tests.english.pairs import accepted, minimal_pairs
from tests.nltk_oracle import draw_sentence

ENGLISH = semparse.load_grammar("english")

test_german = as_test(Suite("german", layers=pragmatics.LAYERS))
test_heim_kratzer = as_test(Suite("heim_kratzer"))
test_ptq = as_test(Suite("ptq"))
test_link = as_test(Suite("link"))
test_kamp_reyle = as_test(Suite("kamp_reyle"))
test_turkish = as_test(Suite("turkish"))


def test_english_passes_its_tests_and_every_construction_has_one():
    """Together, since the second needs a run of them all."""

    def construction(rule):
        """The same for all that one line of a family makes, and for entries that differ only in their constants."""
        shape = re.sub(r"\[.*?\]", "", show_category(rule.lhs)), rule.name, rule.meaning and unnamed(rule.meaning)
        return rule.template or shape

    def unnamed(term):
        return Const("") if type(term) in (Const, Num) else rebuild(term, unnamed)

    suite = Suite("english", layers=pragmatics.LAYERS)
    assert not "\n".join(show_result(result) for result in suite.results() if not result.ok)
    unused = set(suite.unused())
    tested = {construction(rule) for rule in suite.rules if rule not in unused}
    assert [str(rule) for rule in unused if construction(rule) not in tested] == []


def test_english_rejects_nine_in_ten_minimal_pairs():
    pairs = list(minimal_pairs())
    assert [good for _, good, _ in pairs if not accepted(ENGLISH, good)] == []
    assert sum(accepted(ENGLISH, bad) for _, _, bad in pairs) <= len(pairs) / 10


def test_a_world_that_records_events_is_asked_with_them():
    world = semparse.World.from_text("event => {e1}\nbark => {(e1, rex)}\nloudly => {}")
    values = [next(world.answers(ENGLISH.parse(s).readings())).verdict.value for s in ("Rex barks", "Rex barks loudly")]
    assert values == [True, False]


def test_a_first_column_is_not_taken_for_events():
    with pytest.raises(semparse.UnknownNameError, match="2 arguments"):
        next(semparse.World.from_text("play => {(mary, rex)}").answers(ENGLISH.parse("Rex plays").readings()))


def test_the_two_textbook_grammars_mean_the_same():
    cfg, ccg = semparse.load_grammar("textbook.cfg"), semparse.load_grammar("textbook.ccg")
    random, parsed = Random(0), 0
    assert cfg.vocabulary.words == ccg.vocabulary.words
    for words in (draw_sentence(cfg, random) for _ in range(1500)):
        ours, theirs = ({(r.force, r.formula) for r in grammar.parse(words).readings()} for grammar in (cfg, ccg))
        assert ours == theirs, words
        assert not any(free_variables(formula) for _, formula in ours)
        assert all(infer_type(Op("not", (formula,))) == T for force, formula in ours if not force)
        parsed += bool(ours)
    assert parsed > 200


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Rex barks", []),
        ("Isn't the king bald?", [("the king", "exists x.(king(x) & all y.(king(y) -> y = x))")]),
        ("Rex chased every cat", [("every cat", "exists x.cat(x)")]),
        ("If there is a king, every king is bald", []),
        (
            "Some man's dog barks",
            [
                (
                    "some man 's dog",
                    "exists z.(man(z) & exists x.(dog(x) & have(z,x) & all y.(dog(y) & have(z,y) -> y = x)))",
                )
            ],
        ),
    ],
)
def test_presuppositions_and_their_triggers(sentence, expected):
    found = next(ENGLISH.parse(sentence).readings(pragmatics.LAYERS)).presuppositions
    assert [(each.trigger, each.formula) for each in found] == [(words, read_formula(text)) for words, text in expected]
