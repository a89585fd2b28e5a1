"""The bundled grammars, by their meanings. The judgements are model-labelled."""

from random import Random

import pytest

import pragmatics
import semparse
from semparse import read_formula
from semparse.logic import Op, T, free_variables, infer_type
from tests.nltk_oracle import draw_sentence

ENGLISH, PETS = semparse.load_grammar("english"), semparse.load_world("pets")


@pytest.mark.parametrize(
    ("sentence", "formula"),
    [
        ("Every dog barks", "all x.(dog(x) -> bark(x))"),
        ("The dog bit John", "bite(iota x.dog(x), john)"),
        ("Some cats like water", "exists x.(cat(x) & like(x,water))"),
        ("Squares are rectangles", "all x.(square(x) -> rectangle(x))"),
        ("Dogs chased Tom", "exists x.(dog(x) & chase(x,tom))"),
        ("No cat that a dog chased is happy", "-exists x.(cat(x) & exists y.(dog(y) & chase(y,x)) & happy(x))"),
        ("Rex doesn't chase a cat", "-exists x.(cat(x) & chase(rex,x))"),
        ("Rex won't bark", "-bark(rex)"),
        ("Tom wasn't bitten", "-exists x.bite(x,tom)"),
        ("Tom has been chased by Rex", "chase(rex,tom)"),
        ("Rex is barking loudly", "exists e.(bark(e,rex) & loudly(e))"),
        ("No dog sleeps in a box", "-exists x.(dog(x) & exists y.(box(y) & exists e.(sleep(e,x) & in(e,y))))"),
        ("Mary gave a bone to Rex", "exists x.(bone(x) & give(mary,x,rex))"),
        ("Rex barks and is happy", "bark(rex) & happy(rex)"),
        ("Rex chased and Mary fed Tom", "chase(rex,tom) & feed(mary,tom)"),
        ("Rex or Fido barks", "bark(rex) | bark(fido)"),
        ("If Rex barks, Tom runs", "bark(rex) -> run(tom)"),
        ("John's dog is the black dog", "(iota x.(dog(x) & have(john,x))) = (iota x.(black(x) & dog(x)))"),
        ("There are two dogs", r"atleast(2, \x.dog(x), \x.true)"),
        ("Nobody sleeps", "-exists x.(person(x) & sleep(x))"),
        ("Who was Tom chased by?", r"\x.chase(x,tom)"),
        ("Which cats did Rex not chase?", r"\x.(cat(x) & -chase(rex,x))"),
        ("How many dogs are there?", r"count(\x.dog(x))"),
    ],
)
def test_the_best_reading(sentence, formula):
    assert next(ENGLISH.parse(sentence).readings()).assertion == read_formula(formula)


@pytest.mark.parametrize(
    "sentence",
    [
        "Dogs barks",
        "Rex bark",
        "Every dogs bark",
        "Me bark",
        "Rex bit",
        "Rex does barks",
        "Rex not barks",
        "Rex is dogs",
    ],
)
def test_ungrammatical(sentence):
    assert not ENGLISH.parse(sentence)


SHAPES = semparse.World.from_text("square => {s}\nrectangle => {s, r}\ndog => {rex}\nbite => {(rex, john)}")


@pytest.mark.parametrize(
    ("sentence", "world", "value"),
    [
        ("The dog bit John", SHAPES, True),
        ("The dog bit John", PETS, None),
        ("Pepper is clever and curious", PETS, True),
        ("Some cats like water", PETS, True),
        ("Squares are rectangles", SHAPES, True),
        ("Rectangles are squares", SHAPES, False),
        ("No cat that a dog chased is happy", PETS, True),
        ("Who bit John?", PETS, ["rex"]),
        ("How many dogs bark?", PETS, 2),
        ("Does every dog bark?", PETS, True),
        ("The king isn't bald", PETS, None),
        ("Every king is bald", PETS, None),
    ],
)
def test_values(sentence, world, value):
    assert repr(next(world.answers(ENGLISH.parse(sentence).readings())).verdict.value) == repr(value)


def test_a_world_that_records_events_is_asked_with_them():
    world = semparse.World.from_text("bark => {(e1, rex)}\nloudly => {}")
    values = [next(world.answers(ENGLISH.parse(s).readings())).verdict.value for s in ("Rex barks", "Rex barks loudly")]
    assert values == [True, False]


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
    ("sentence", "act"),
    [
        ("Rex barks.", "statement"),
        ("Rex barks?", "question"),
        ("Who barks", "question"),
        ("Don't bite John!", "command"),
    ],
)
def test_speech_acts(sentence, act):
    assert next(ENGLISH.parse(sentence).readings(pragmatics.LAYERS)).act == act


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
                    "all z.(man(z) -> exists x.(dog(x) & have(z,x) & all y.(dog(y) & have(z,y) -> y = x)))",
                )
            ],
        ),
    ],
)
def test_presuppositions(sentence, expected):
    found = next(ENGLISH.parse(sentence).readings(pragmatics.LAYERS)).presuppositions
    assert [(each.trigger, each.formula) for each in found] == [(words, read_formula(text)) for words, text in expected]
