from random import Random

import pytest

from semparse import Grammar, read_formula
from semparse.logic import eta_reduce
from tests.chart.unrestricted import meanings, random_sentence, spelt

RAISING = [("S", "\\", "A"), ("S", "/", "A"), ("S", "\\", "B"), (("S", "\\", "A"), "/", "B"), ("A", "\\", "A")]


def random_cases(combinators, modes, number):
    random = Random(combinators)
    for _ in range(number):
        categories = random_sentence(random, "S", random.randint(2, 7), modes)
        if random.random() < 0.3:
            at = random.randrange(len(categories) - 1)
            categories[at : at + 2] = categories[at + 1], categories[at]
        lines = [":- S, A, B", f"%combinators {combinators}", *[f"%raise {spelt(target)}" for target in RAISING]]
        lines += [f"w{i} => {spelt(category)} {{word{i}}}" for i, category in enumerate(categories)]
        grammar = Grammar.from_text("\n".join(lines), "ccg")
        expected = meanings(categories, grammar.rules.combinators, RAISING * ("raising" in combinators))
        yield lines, grammar.parse([f"w{i}" for i in range(len(categories))]), expected


@pytest.mark.parametrize("modes", [[""], ["", "", ".", ","]])
@pytest.mark.parametrize(
    "combinators",
    [
        "application",
        "application composition=1",
        "application composition=1 crossed=1",
        "application composition <Bx",
        "application composition crossed",
        "application composition=3 crossed=3 substitution",
        "application composition raising",
        "application composition crossed substitution raising",
    ],
)
def test_the_normal_form_keeps_one_derivation_of_each_meaning(combinators, modes):
    parsed = 0
    for lines, parse, expected in random_cases(combinators, modes, 150):
        assert {eta_reduce(reading.formula) for reading in parse.readings()} == expected, lines
        assert parse.count == len(expected), lines
        parsed += bool(expected)
    assert parsed > 40


def test_no_meaning_is_lost_when_degrees_differ():
    """Here substitution can leave a second derivation of a meaning, which the readings then merge."""
    for lines, parse, expected in random_cases("application composition=3 crossed=1 substitution", [""], 150):
        readings = [eta_reduce(reading.formula) for reading in parse.readings()]
        assert (set(readings), len(readings)) == (expected, len(expected)), lines


LEXICON = r"""
:- S, NP, N
ida => NP {ida}
max => NP {max}
tea => NP {tea}
jam => NP {jam}
everyone => S/(S\NP) {\P.all x.P(x)}
sang => S\NP {\x.sing(x)}
ran => S\NP {\x.run(x)}
made => (S\NP)/NP {\y x.make(x,y)}
drank => (S\NP)/NP {\y x.drink(x,y)}
gave => ((S\NP)/NP)/NP {\z y x.give(x,y,z)}
might => (S\NP)/(S\NP) {\V x.might(V(x))}
today => (S\NP)\(S\NP) {\V x.today(V(x))}
before => ((S\NP)\(S\NP))/(S\NP) {\W V x.before(V(x),W(x))}
which => (NP\NP)/(S/NP) {\V x.such(x,V(x))}
very => (N/N)/(N/N) {\A.very(A)}
hot => N/N {\P.hot(P)}
cup => N {cup}
the => NP/N {\P.the(P)}
and => var\.,var/.,var {\q p.(p & q)}
or => var\.,var/.,var {\q p.(p | q)}
"""


@pytest.mark.parametrize(
    ("sentence", "formula"),
    [
        ("ida sang and max ran", "sing(ida) & run(max)"),
        ("ida sang or ran", "sing(ida) | run(ida)"),
        ("ida made and drank tea", "make(ida,tea) & drink(ida,tea)"),
        ("ida made and might drank tea", "make(ida,tea) & might(drink(ida,tea))"),
        ("ida made and max drank tea", "make(ida,tea) & drink(max,tea)"),
        ("ida and max sang", "sing(ida) & sing(max)"),
        ("ida drank tea or jam", "drink(ida,tea) | drink(ida,jam)"),
        ("ida and everyone sang", "sing(ida) & all x.sing(x)"),
        ("everyone sang or ran", "all x.(sing(x) | run(x))"),
        ("ida gave max tea and ida jam", "give(ida,tea,max) & give(ida,jam,ida)"),
        ("ida made and might gave max tea", "make(ida,tea) & might(give(ida,tea,max))"),
        ("ida drank today tea", "today(drink(ida,tea))"),
        ("tea which ida made before drank ran", "run(such(tea, before(make(ida,tea), drink(ida,tea))))"),
    ],
)
def test_constructions(sentence, formula):
    assert read_formula(formula) in [r.formula for r in Grammar.from_text(LEXICON, "ccg").parse(sentence).readings()]


@pytest.mark.parametrize(
    "sentence", ["ida made tea", "ida and max sang", "ida made tea and jam", "ida drank today tea"]
)
def test_no_spurious_derivation(sentence):
    assert Grammar.from_text(LEXICON, "ccg").parse(sentence).count == 1


@pytest.mark.parametrize("sentence", ["the very cup hot ran", "ida made might tea", "ida tea made", "and ida sang"])
def test_raising_does_not_scramble(sentence):
    assert not Grammar.from_text(LEXICON, "ccg").parse(sentence)


@pytest.mark.parametrize(("slash", "parses"), [("/", 1), ("/.", 0), ("/,", 0)])
def test_slash_restrictions(slash, parses):
    grammar = Grammar.from_text(f":- S, A, B\nf => A{slash}B\nm => S\\A\nb => B", "ccg")
    assert grammar.parse("f m b").count == parses


AGREEMENT = r"""
:- S, NP
it => NP[num=sg]
they => NP[num=pl]
we => NP[pl]
sings => S\NP[num=sg]
sang => S\NP
hum => S\NP[pl]
and => var\.,var/.,var
"""


@pytest.mark.parametrize(
    ("sentence", "parses"),
    [("it sings and sang", 1), ("they sings and sang", 0), ("they sang and sings", 0), ("we hum", 1), ("they hum", 0)],
)
def test_features_and_tags(sentence, parses):
    assert Grammar.from_text(AGREEMENT, "ccg").parse(sentence).count == parses


def test_weights_and_unary_rules():
    grammar = Grammar.from_text(
        r""":- S, NP, N
        tea => N {\x.tea(x)}
        tea => NP {tea} [0.1]
        cools => S\NP {\x.cool(x)}
        %rule bare: N => S/(S\NP) {\P Q.exists x.(P(x) & Q(x))} [0.4]""",
        "ccg",
    )
    assert [str(reading) for reading in grammar.parse("tea cools").readings()] == ["∃x.(tea(x) ∧ cool(x))", "cool(tea)"]


def test_a_unary_rule_may_leave_its_childs_argument_open():
    assert Grammar.from_text(":- S, A, B\n%rule close: A/var => S\nw => A/B", "ccg").parse("w").count == 1


def test_crossed_composition_frees_word_order_unless_a_slash_forbids_it():
    text = ":- S, NP, N\nthe => NP/N\ndog => N\nbarks => S\\NP"
    assert Grammar.from_text(text, "ccg").parse("the barks dog")
    assert not Grammar.from_text(text.replace("NP/N", "NP/.N"), "ccg").parse("the barks dog")
