"""No verdict has a small counter-world, and each countermodel really is one."""

from collections import Counter
from random import Random

from semparse import Reasoner, World
from semparse.inference import InconsistentError, Prover, read_axioms_text
from semparse.inference.search import Search
from semparse.logic import Num, Op, builtin, is_formula, operator, subterms
from tests.world.generate import ARITIES, Formulas, random_world

PROVER = Prover(read_axioms_text(""), 0.15)


class Plain(Formulas):
    """Without the variables that stand only for numbers: the prover has all numbers, and a world only its own."""

    def number(self, depth, scope):
        return self.calculation(depth, scope) if depth >= 0 else Num(self.random.randint(0, 3))

    def formula(self, depth, scope=()):
        while True:
            found = super().formula(depth, scope)
            if not any(operator(each) in ("*", "/") or is_aggregate(each) for each in subterms(found)):
                return found


def is_aggregate(term):
    return builtin(term, "measuring") and not is_formula(term)


def check(random, worlds):
    premises, hypothesis = [Plain(random).formula(1) for _ in range(random.randint(1, 2))], Plain(random).formula(2)
    if random.random() < 0.3:  # or few would follow
        hypothesis = Op("or", (random.choice([premises[0], Op("not", (premises[0],))]), hypothesis))
    problem = [*map(str, premises), str(hypothesis)]
    granted = [each for each in worlds if all(each.evaluate(premise) is True for premise in premises)]
    try:
        judgement = PROVER.judge(premises, hypothesis)
    except InconsistentError:
        assert not granted, problem
        return "inconsistent"
    if judgement.grounds:
        needed = [premises[at] for at in judgement.grounds.premises]
        for world in worlds:
            if all(world.evaluate(each) is True for each in needed):
                assert (world.evaluate(hypothesis) is True) == (judgement.verdict == "entailment"), problem
    for against, text in judgement.countermodels.items():
        unlisted = [name for name in [*ARITIES, "age"] if f"{name} =>" not in text]  # such as p in presup(false, p)
        world = World.from_text(text + "".join(f"\n{name} => {{}}" for name in unlisted))
        assert all(world.evaluate(each) is True for each in premises), (problem, text)
        assert (world.evaluate(hypothesis) is True) == (against == "contradiction"), (problem, text)
    return judgement.verdict


def small_worlds(random, number):
    return [World.from_dict(random_world(random) | {"number": [0, 1, 2, 3]}) for _ in range(number)]


def test_verdicts_agree_with_the_evaluator():
    random = Random(0)
    verdicts = Counter(check(random, small_worlds(random, 4)) for _ in range(40))
    assert min(verdicts["entailment"], verdicts["contradiction"], verdicts["neutral"]) >= 2, verdicts


def test_so_they_do_when_only_the_solver_finds_models(monkeypatch):
    monkeypatch.setattr(Search, "find_model", lambda self, **_: False)
    random = Random(1)
    assert Counter(check(random, small_worlds(random, 1)) for _ in range(15))["neutral"] >= 3


def test_large_counts_are_exact_in_their_worlds():
    premises = [r"exactly(30, man, \x.(count(\y.own(x,y)) = 40))", r"most(man, \x.(x != iota y.king(y)))"]
    hypothesis = "count(man) > 45"
    for against, text in Reasoner().entail(premises, hypothesis).countermodels.items():
        assert list(map(World.from_text(text).evaluate, [*premises, hypothesis])) == [
            True,
            True,
            against != "entailment",
        ]
