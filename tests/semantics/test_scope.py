from itertools import islice
from random import Random

import pytest

from semparse import Grammar, read_formula
from semparse.logic import eta_reduce
from semparse.semantics import scope
from semparse.semantics.commuting import up_to_commuting

GRAMMAR = Grammar.from_text(
    r"""
S -> NP VP {$2($1)} | S 'and' S {island($1) & island($3)}
NP -> Det N {$1($2)} | 'ida' {ida} | 'max' {max} | NP 'and' NP {$1 & $3}
N -> 'dog' {dog} | 'cat' {cat} | 'box' {box} | N 'near' NP {\x.($1(x) & near(x,$3))}
N -> N 'that' VP {\x.($1(x) & island($3(x)))}
VP -> 'ran' {\x.run(x)} | 'hid' {\x.hide(x)} | 'saw' NP {\x.see(x,$2)} | 'never' VP {-$2} | VP 'and' VP {$1 & $3}
VP -> 'thinks' S {\x.think(x, island($2))} | 'stopped' {\x.presup(moved(x), -move(x))}
Det -> 'every' {\P.scope(\Q.all x.(P(x) -> Q(x)))} | 'a' {\P.scope(\Q.exists x.(P(x) & Q(x)))}
Det -> 'no' {\P.scope(\Q.-exists x.(P(x) & Q(x)))} | 'most' {\P.scope(\Q.most(P,Q))} | 'the' {\P.iota x.P(x)}
Det -> 'each' {\P.scope(\Q.presup(exists x.P(x), all x.(P(x) -> Q(x))))}
"""
)


@pytest.mark.parametrize(
    ("sentence", "readings"),
    [
        (
            "every dog saw a cat",
            ["all x.(dog(x) -> exists y.(cat(y) & see(x,y)))", "exists y.(cat(y) & all x.(dog(x) -> see(x,y)))"],
        ),
        ("a dog saw a dog", ["exists x.(dog(x) & exists y.(dog(y) & see(x,y)))"]),
        ("every dog saw every cat", ["all x.(dog(x) -> all y.(cat(y) -> see(x,y)))"]),
        ("a dog ran and hid", ["exists x.(dog(x) & run(x) & hide(x))"]),
        ("every dog never ran", ["all x.(dog(x) -> -run(x))", "-all x.(dog(x) -> run(x))"]),
        ("ida never saw a cat", ["-exists x.(cat(x) & see(ida,x))", "exists x.(cat(x) & -see(ida,x))"]),
        ("every dog ran and a cat hid", ["all x.(dog(x) -> run(x)) & exists x.(cat(x) & hide(x))"]),
        ("ida thinks a dog ran", ["think(ida, exists x.(dog(x) & run(x)))"]),
        ("a dog that saw every cat ran", ["exists x.(dog(x) & all y.(cat(y) -> see(x,y)) & run(x))"]),
        ("a dog near a box ran", ["exists x.(dog(x) & exists y.(box(y) & near(x,y)) & run(x))"]),
        (
            "a dog near no box ran",
            [
                "exists x.(dog(x) & -exists y.(box(y) & near(x,y)) & run(x))",
                "-exists y.(box(y) & exists x.(dog(x) & near(x,y) & run(x)))",
            ],
        ),
        (
            "no dog saw every cat",
            ["-exists x.(dog(x) & all y.(cat(y) -> see(x,y)))", "all y.(cat(y) -> -exists x.(dog(x) & see(x,y)))"],
        ),
        (
            "the dog near a box ran",
            [
                "run(iota x.(dog(x) & exists y.(box(y) & near(x,y))))",
                "exists y.(box(y) & run(iota x.(dog(x) & near(x,y))))",
            ],
        ),
        ("ida and max ran", ["run(ida) & run(max)"]),
        ("ida and max and a dog ran", ["run(ida) & run(max) & exists x.(dog(x) & run(x))"]),
        ("every dog stopped", ["all x.(dog(x) -> presup(moved(x), -move(x)))"]),
    ],
)
def test_readings_in_order(sentence, readings):
    assert [reading.formula for reading in GRAMMAR.parse(sentence).readings()] == list(map(read_formula, readings))


def test_no_quantifier_leaves_a_variable_unbound():
    assert len(list(GRAMMAR.parse("most dog near a box saw no cat").readings())) == 5


def test_a_presupposed_restrictor_is_read_as_the_asserted_one():
    narrow = next(GRAMMAR.parse("each dog near a box ran").readings()).formula
    restrictor = "dog(x) & exists y.(box(y) & near(x,y))"
    assert narrow == read_formula(f"presup(exists x.({restrictor}), all x.({restrictor} -> run(x)))")


def test_scopings_are_made_as_they_are_asked_for():
    sentence = "most dog " + "near no box near most cat " * 8 + "ran"
    assert len(list(islice(GRAMMAR.parse(sentence).readings(), 5))) == 5


def test_many_like_quantifiers_are_not_tried_in_every_order():
    nested = Grammar.from_text(
        r"""S -> NP 'ran' {run($1)}
        NP -> 'a' N {scope(\Q.exists x.($2(x) & Q(x)))}
        N -> 'dog' {dog} | 'dog' 'near' NP {\x.(dog(x) & near(x,$3))}"""
    ).parse("a dog near " * 20 + "a dog ran")
    assert len(list(nested.readings())) == 1


def test_skipping_orders_loses_no_reading(monkeypatch):
    def readings(words):
        return {up_to_commuting(eta_reduce(reading.formula)) for reading in GRAMMAR.parse(words).readings()}

    random = Random(0)
    frames = ["_ dog saw _ cat", "_ dog near _ box never saw _ cat", "_ dog saw _ cat near _ box near _ dog"]
    sentences = [
        [random.choice(["a", "a", "every", "each", "no"]) if word == "_" else word for word in frame.split()]
        for frame in random.choices([*frames, "_ dog saw _ cat and never saw _ box"], k=40)
    ]
    quick = list(map(readings, sentences))
    for shortcut in ("is_existential", "is_universal"):
        monkeypatch.setattr(scope, shortcut, lambda _: False)
    assert quick == list(map(readings, sentences))


def test_countless_derivations_of_one_meaning_are_one_reading():
    parse = Grammar.from_text("S -> S S {$1 & $2} | T | 'p' {rain}\nT -> S").parse("p " * 25)
    assert [len(reading.formula.args) for reading in parse.readings()] == [25]


def test_a_cycle_can_make_readings_without_end():
    parse = Grammar.from_text("S -> T {-$1} | 'p' {rain}\nT -> S").parse("p")
    assert [str(reading) for reading in islice(parse.readings(), 3)] == ["rain", "¬rain", "¬¬rain"]


def test_a_clause_that_is_an_argument_is_a_place_to_land_and_a_function_is_not():
    grammar = Grammar.from_text(
        r"""S -> NP 'ran' {run($1)} | 'ida' 'thinks' S {think(ida,$3)}
        NP -> 'someone' {scope(Someone)} | NP 'senior' {father($1)}
        %define Someone = \Q.exists x.Q(x)"""
    )
    assert list(map(str, grammar.parse("ida thinks someone senior ran").readings())) == [
        "think(ida,∃x.run(father(x)))",
        "∃x.think(ida,run(father(x)))",
    ]
