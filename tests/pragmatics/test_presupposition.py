"""Projection, filtering and accommodation, from English text. The judgements follow the textbooks."""

import pytest

import pragmatics
from pragmatics.presupposition import projection
from semparse import Context, Grammar, load_grammar
from semparse.api import Reasoner
from semparse.logic import read_formula

STUDENTS = ["There are students"]
USED = "Bo used to smoke"


@pytest.fixture(scope="module")
def reasoner():
    return Reasoner(load_grammar("english"), layers=pragmatics.LAYERS)


def hear(reasoner, sentence, ground=(), questions=()):
    given, asked = ([next(reasoner.readings(each)).eventful for each in some] for some in (ground, questions))
    context = Context(prover=reasoner.prover, ground=tuple(given), questions=tuple(asked))
    return next(reasoner.grammar.parse(sentence).readings(pragmatics.LAYERS, context=context))


def outcomes(reading):
    return [each.outcome for each in (*reading.presuppositions, *reading.suspended)]


def case(sentence, outcomes, follows=(), left=(), ground=(), questions=()):
    return pytest.param(sentence, outcomes.split(), follows, left, ground, questions, id=sentence)


CASES = [
    case("The king is bald.", "global", ["There is a king"]),
    case("The king isn't bald.", "global", ["There is a king"]),
    case("Has Bo stopped smoking?", "global", [USED], ["Bo smokes"]),
    case("If Ann knows it is raining, she will stay in.", "global", ["It is raining"]),
    case("Bo might be late again.", "global", ["Bo was late"], ["Bo is late"]),
    case(
        "It wasn't Kim who broke the vase.",
        "global global global",
        ["Someone broke the vase", "Kim didn't break the vase"],
    ),
    case("Not only Ann sang.", "global", ["Ann sang", "Something other than Ann sang"]),
    case("Ann doesn't know that Bo has stopped smoking.", "global global", [USED, "Bo doesn't smoke"]),
    case("Ann said that the king is bald.", "plug", left=["There is a king"]),
    case("If Ann has a dog, she will bring her dog.", "satisfied", left=["Ann has a dog"]),
    case("Bo used to smoke and he has stopped smoking.", "satisfied", [USED]),
    case("Bo used to smoke and he has stopped smoking?", "satisfied", left=[USED]),
    case("Either there is no bathroom or the bathroom is upstairs.", "satisfied", left=["There is a bathroom"]),
    case("If Ann has a poodle, she will bring her dog.", "satisfied", left=["Ann has a dog"]),
    case("If Ann has a wug, she will bring her dog.", "satisfied", left=["Ann has a dog"], ground=["Wugs are dogs"]),
    case("The king isn't bald.", "satisfied", ground=["There is a king"]),
    case("If Ann is tired, she will bring her dog.", "global", ["Ann has a dog"]),
    case(
        "If Ann is a diver, she will bring her wetsuit.",
        "satisfied",
        left=["Ann has a wetsuit"],
        ground=["Divers own wetsuits"],
    ),
    case(
        "If Ann has a dog, she will bring her poodle.",
        "minimal",
        ["If Ann has a dog, she has a poodle"],
        ["Ann has a dog"],
    ),
    case("The king isn't bald, because there is no king.", "local", ["There is no king"]),
    case("If Ann sang, Bo sang too.", "satisfied"),
    case("The king isn't bald: there is no king.", "local", ["There is no king"]),
    case("Either Bo has stopped smoking or he has started smoking.", "minimal local", left=[USED]),
    case("Either the bathroom is upstairs or there is no bathroom.", "local", left=["There is a bathroom"]),
    case(
        "If Ann discovers it is raining, she will stay in.",
        "local",
        left=["It is raining"],
        questions=["Is it raining?"],
    ),
    case("Every student has stopped smoking.", "satisfied minimal", ["Every student used to smoke"], ground=STUDENTS),
    case("No student has stopped smoking.", "minimal", ["Every student used to smoke"], ground=STUDENTS),
    case(
        "Some student has stopped smoking.",
        "minimal",
        ["Some student used to smoke"],
        ["Every student used to smoke"],
        STUDENTS,
    ),
    case(
        "Every student who has stopped smoking is happy.",
        "global local",
        left=["Every student used to smoke"],
        ground=STUDENTS,
    ),
    case("No student who has stopped smoking is happy.", "local", left=["Every student used to smoke"]),
    case(
        "Every student who has a bike locks their bike.",
        "global satisfied",
        left=["Every student has a bike"],
        ground=STUDENTS,
    ),
    case("Most students who have a poodle feed their dog.", "global satisfied"),
    case("Either the bathroom is big or the bathroom is old or there is no bathroom.", "local"),
    case("If Bo stops smoking, Ann will sing.", "global", [USED]),
    case("Do the dogs only bark?", "global minimal", ["The dogs bark"]),
    case("If it is Ann who sings, Rex barks.", "global", ["Someone sings"]),
    case("Who barks?", "weak", ["Something barks"]),
]


@pytest.mark.parametrize(("sentence", "expected", "follows", "left", "ground", "questions"), CASES)
def test_outcome_and_what_follows(reasoner, sentence, expected, follows, left, ground, questions):
    reading = hear(reasoner, sentence, ground, questions)
    assert outcomes(reading) == expected
    assert all(each.trigger and each.reason for each in (*reading.presuppositions, *reading.suspended))
    for hypotheses, verdict in (follows, "entailment"), (left, "neutral"):
        for hypothesis in hypotheses:
            assert reasoner.entail([*ground, reading], hypothesis).verdict == verdict, hypothesis


@pytest.mark.parametrize(
    ("sentence", "ground", "trigger", "fault"),
    [
        ("The king is bald.", ["There is no king"], "the king", "failure"),
        ("Is the king bald?", ["There is no king"], "the king", "failure"),
        ("Who saw the king?", ["There is no king"], "the king", "failure"),
        ("The king isn't bald.", ["There is no king"], "the king", "redundancy"),
        ("There is no king and the king is bald.", [], "the king", "failure"),
        ("Ann knows that Rex is a cat.", ["Rex is a poodle"], "knows that rex is a cat", "failure"),
        ("Bo has stopped smoking and he used to smoke.", [], "bo has stopped smoking", "redundancy"),
    ],
)
def test_rejection_names_the_trigger_and_the_fault(reasoner, sentence, ground, trigger, fault):
    found = hear(reasoner, sentence, ground).presuppositions[0]
    assert (found.outcome, found.trigger.lower(), found.fault) == ("rejected", trigger, fault)


def test_a_false_sentence_is_no_failure(reasoner):
    assert outcomes(hear(reasoner, "The king is bald", ["No king is bald"])) == ["global"]


@pytest.mark.parametrize(
    ("word", "formula"),
    [
        ("No", "all x.(man(x) -> exists y.(dog(y) & have(x,y)))"),
        ("Some", "exists x.(man(x) & exists y.(dog(y) & have(x,y)))"),
    ],
)
def test_a_minimal_condition_has_the_force_of_its_quantifier(reasoner, word, formula):
    assert hear(reasoner, f"{word} man likes his dogs").presuppositions[0].formula == read_formula(formula)


def test_the_search_has_a_cap(reasoner, monkeypatch):
    monkeypatch.setattr(projection, "MAX_TRIES", 1)
    (found,) = hear(reasoner, "If Ann has a dog, she will bring her poodle").presuppositions
    assert "not tested" in found.reason


def test_any_grammar_can_have_triggers():
    grammar = Grammar.from_text(
        """
        S -> S 'oder' S {$1 | $3} | 'kein' 'Bad' {-exists x.bad(x)} | D 'oben' {oben($1)}
        D -> 'das' 'Bad' {iota x.bad(x)}
        """
    )
    readings = [
        next(grammar.parse(each).readings(pragmatics.LAYERS)) for each in ("das Bad oben", "das Bad oben oder kein Bad")
    ]
    assert list(map(outcomes, readings)) == [["global"], ["local"]]
    assert readings[0].presuppositions[0].trigger == "das Bad"


def test_no_proof_is_sought_where_no_word_is_shared(reasoner, monkeypatch):
    for question in "entails", "consistent":
        monkeypatch.setattr(reasoner.prover, question, None)
    assert outcomes(hear(reasoner, "If a cat sleeps, the king is bald", ["Rex barks"])) == ["global"]


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        ("Has Ann closed those doors?", "Those doors have been open."),
        ("Ann might have closed those doors.", "Those doors have been open."),
        ("It wasn't Oyelaran who sang.", "Exactly one person sang."),
    ],
)
def test_what_projects_from_a_plural_or_a_cleft(reasoner, premise, hypothesis):
    assert reasoner.entail(premise, hypothesis).verdict == "entailment"


@pytest.mark.parametrize(
    ("premises", "hypothesis", "by_default"),
    [
        ("If Ann is a diver, she will bring her wetsuit.", "Ann has a wetsuit", True),
        ("If Ann is a diver, she will bring her wetsuit. Ann is a diver.", "Ann has a wetsuit", False),
        ("If Ann is a diver, she will bring her wetsuit. Ann has no wetsuit.", "Ann is not a diver", False),
        ("If Ann's dog barks, Ann runs.", "Ann has a dog", False),
        ("If Bill sings, the king sleeps.", "There is a king", False),
    ],
)
def test_a_proviso_is_dropped_only_by_default(reasoner, premises, hypothesis, by_default):
    judgement = reasoner.entail(premises, hypothesis)
    assert (judgement.verdict, "under a condition" in judgement.note) == ("entailment", by_default)


@pytest.mark.parametrize("question", ["Is it raining?", "Is it not raining?"])
def test_an_open_question_is_settled_neither_way(reasoner, question):
    assert outcomes(hear(reasoner, "Ann doesn't know that it is raining.", questions=[question])) == ["local"]
