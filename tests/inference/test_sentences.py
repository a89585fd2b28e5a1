"""Model-labelled problems in English, written `premise / premise |- hypothesis`."""

from random import Random

import pytest

from semparse import Reasoner, SourceError, World, load_grammar, read_formula
from semparse.inference import InconsistentError, read_axioms_text
from semparse.inference.event_insertion import EventInsertion

E, C, N = "entailment", "contradiction", "neutral"
AXIOMS = """all x.(snore(x) -> sleep(x))
all x y.(murder(x,y) -> kill(x,y))
all x.(bark(x) -> dog(x))
all x.(cat(x) -> purr(x))
all x.(whistle(x) -> -sleep(x))
all x.(sleep(x) -> dream(x))
all x y.(eat(x,y) -> food(y))
all e x.(hum(e,x) -> buzz(e,x))
all x.(exists y.kill(x,y) -> sin(x))
all x.(yawn(x) & blink(x) -> doze(x))
all x.(cook(x) -> busy(x))
all x.(giggle(x) <-> chuckle(x))
"""


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    (path := tmp_path_factory.mktemp("axioms") / "own.ax").write_text(AXIOMS)
    return Reasoner(load_grammar("english"), path)


def judge(reasoner, problem):
    premises, hypothesis = problem.split("|- ")
    return reasoner.entail([each for each in premises.split(" / ") if each], hypothesis)


PLAIN_VERBS = [
    ("Ann snores |- Ann sleeps", E),
    ("Ann snored |- Ann sleeps", N),
    ("Ann sleeps |- Ann snores", N),
    ("Ann was snoring |- Ann was dreaming", E),
    ("Ann snored |- Ann dreams", N),
    ("Ann does not sleep |- Ann snores", C),
    ("Ann murdered Bill |- Bill was killed", E),
    ("Ann murdered Bill |- Ann sinned", E),
    ("Rex barks |- Rex is a dog", E),
    ("Rex barks |- Rex is an animal", E),
    ("Tom is a cat |- Tom purrs", E),
    ("Tom is a cat |- Tom purred", N),
    ("Ann whistles |- Ann sleeps", C),
    ("Ann whistled |- Ann sleeps", N),
    ("Ann eats |- Ann is food", N),
    ("Ann hums |- Ann buzzes", E),
    ("Ann yawned / Ann blinked |- Ann dozed", E),
    ("Ann yawned / Ann will blink |- Ann dozed", N),
    ("Ann is a cook / Bill cooks |- Ann and Bill are busy", E),
    ("Ann chuckled |- Ann giggled", E),
    ("Bill believes that Ann snores |- Bill believes that Ann sleeps", E),
]
REPORTS = [
    *[
        (f"Lois {verb} that Superman flies / Superman is Clark |- Lois {verb} that Clark flies", N)
        for verb in ("believes", "knows", "says")
    ],
    ("Lois wants to meet Superman / Superman is Clark |- Lois wants to meet Clark", N),
    ("Lois knows that Clark flies / Clark is the reporter |- Lois knows that the reporter flies", N),
    ("Lois knows that Superman flies / Superman is Clark |- Clark flies", E),
    ("Superman wants to fly / Superman is Clark |- Clark wants to fly", E),
    ("Superman seems to fly / Superman is Clark |- Clark seems to fly", E),
    ("Lois met Superman / Superman is Clark |- Lois met Clark", E),
    ("Lois believes that Bill flies / Bill is Clark |- Lois believes that someone flies", E),
    ("Everyone wants to leave / Ann is a person |- Ann wants to leave", E),
    ("Every dog probably barks / Rex is a dog / Rex is Fido |- Rex probably barks", E),
]
OTHERS = [("Two boys and two girls sang |- Four people sang", E), ("Rex is a dog. Every dog runs. |- Rex runs", E)]


@pytest.mark.parametrize(("problem", "verdict"), PLAIN_VERBS + REPORTS + OTHERS)
def test_verdict(english, problem, verdict):
    judgement = judge(english, problem)
    assert judgement.verdict == verdict
    assert len(list(map(World.from_text, judgement.countermodels.values()))) == 2 * (verdict == N)


def test_an_axiom_with_events_is_cited_as_written(english):
    (axiom,) = judge(english, "Ann snores |- Ann sleeps").grounds.axioms
    assert axiom.text("ascii") == AXIOMS.splitlines()[0] and axiom.lines[0].endswith("own.ax:1")


def test_at_one_present_event_an_axiom_with_events_says_what_it_did():
    random, things = Random(0), ["ann", "bo"]

    def formula(depth):
        if not depth:
            return random.choice(["run(x)", "run(y)", "see(x,y)", "see(y,ann)", "dog(x)"])
        shape = random.choice(["({} & {})", "({} | {})", "({} -> {})", "({} <-> {})", "-{}", "all y.{}", "exists y.{}"])
        return shape.format(formula(depth - 1), formula(depth - 1))

    problem = [read_formula("exists e.run(e,ann) & exists e.see(e,ann,bo) & dog(ann)")]
    for _ in range(100):
        axiom = read_formula(f"all x y.({formula(random.randint(0, 3))} | (see(x,x) & -see(x,x)))")
        ((_, with_events, _),) = EventInsertion({0: axiom}, read_axioms_text(""))(problem)
        run, dog = ([(each,) for each in random.sample(things, random.randint(0, 2))] for _ in range(2))
        see = [(a, b) for a in things for b in things if random.random() < 0.5]
        fixed = {"dog": dog, "thing": things, "present": ["ann"], "complete": ["ann"], "past": [], "future": []}
        timed = {"run": [("ann", *row) for row in run], "see": [("ann", *row) for row in see]}
        plain = World.from_dict(fixed | {"run": run, "see": see})
        assert World.from_dict(fixed | timed).evaluate(with_events) == plain.evaluate(axiom), str(axiom)


def test_two_names_of_one_thing_bring_no_other_coincidence(english):
    worlds = judge(english, "Lois met Superman / Superman is Clark |- Lois flies").countermodels
    assert all("clark => superman" in text and "=> lois" not in text for text in worlds.values())


def test_the_grammars_axioms_can_be_left_out(english):
    with pytest.raises(InconsistentError):
        judge(english, "All cats are dogs / Tom is a cat |- Tom is a dog")
    bare = Reasoner(english.grammar, grammar_axioms=False)
    assert judge(bare, "All cats are dogs / Tom is a cat |- Tom is a dog").verdict == E


@pytest.mark.parametrize("texts", [["Rex is a dog", "Every dog runs"], ["Nobody left"], ["Ann ran", "Ann ran quickly"]])
def test_a_countermodel_can_be_checked(english, texts):
    argument = english.argument(texts[:-1], texts[-1])
    judgement = english.judge(argument)
    for against, text in english.plain_countermodels(argument, judgement).items():
        wanted = [True] * len(texts[:-1]) + [against == C]
        full = World.from_text(judgement.countermodels[against])
        assert [next(full.answers([each])).verdict.value is True for each in argument.readings] == wanted
        if "Ann ran" not in texts:
            assert [World.from_text(text).evaluate(each.formula) is True for each in argument.readings] == wanted
            assert not any(word in text for word in ("here", "formerly", "world1", "complete"))


def test_equivalence_grants_that_there_are_some(english):
    found = english.compare("Not every dog runs", "Some dog doesn't run")
    assert found.verdict == "equivalent" and found.note.startswith("granting")
    assert english.compare("Every dog runs", "Some dog runs").verdict == "different"
    assert english.compare("Every dog runs", "Some dog runs", "There are no dogs").verdict == "different"
    assert english.compare("The king runs", "A king runs").verdict == "different"


@pytest.mark.parametrize("letters", ["ex", "dx", "xy", "ab", "fe"])
@pytest.mark.parametrize(
    ("axiom", "problem"),
    [
        ("bark({0},{1}) -> noisy({1})", "Rex barks |- Rex is noisy"),
        ("chase({0},{1}) -> afraid({1})", "Rex chased Tom |- Tom is afraid"),
        ("eat({0},{1}) & past({0}) -> happy({1})", "Ann ate |- Ann is happy"),
    ],
)
def test_the_spelling_of_a_variable_changes_no_verdict(english, tmp_path, letters, axiom, problem):
    (path := tmp_path / "own.ax").write_text(f"all {' '.join(letters)}.({axiom.format(*letters)})")
    assert judge(Reasoner(english.grammar, path), problem).verdict == E


def test_a_variable_that_may_be_an_event_or_a_subject_needs_a_sort(english, tmp_path):
    (path := tmp_path / "own.ax").write_text("all d x.(eat(d,x) -> happy(x))")
    reasoner = Reasoner(english.grammar, path)
    assert judge(reasoner, "Ann eats and sings |- Ann sings").verdict == E
    with pytest.raises(SourceError, match=r"own\.ax:1:1: the first argument of 'eat' here may be its event"):
        judge(reasoner, "Ann eats |- Ann is happy")
