"""The evaluator, its witnesses and its blame, held against the oracle on random input."""

import itertools
import json
from collections import Counter
from random import Random

import pytest

from semparse.errors import SemparseError
from semparse.logic import App, Bind, Const, Num, Op, Var, free_variables, read_formula, subterms
from semparse.world import answering, counting, evaluate, model_from_json, solver
from semparse.world.explanation import MAX_WITNESSES
from tests.world.generate import Formulas, random_world
from tests.world.naive import Naive


@pytest.fixture(params=[0, solver.SMALL_PRODUCT], ids=["avoiding products", "building small products"])
def random(request, monkeypatch):
    monkeypatch.setattr(solver, "SMALL_PRODUCT", request.param)
    if not request.param:  # so that small worlds take the paths of large ones
        monkeypatch.setattr(solver, "PIECE", 8)
        monkeypatch.setattr(counting, "FEW", 1)
    return Random(int(request.param > 0))


def trials(random, number, make):
    """Each term with its verdict and the oracle, leaving out the few that the oracle would be slow on."""
    for _ in range(number):
        world, term = random_world(random), make()
        if len(list(subterms(term))) < 60 and nesting(term) + len(free_variables(term)) <= 4:
            yield term, evaluate(model_from_json(world), term), Naive(world), f"{term} in {world}"


def nesting(term):
    inner = [part.body for part in subterms(term) if type(part) is Bind]
    return max((1 + nesting(body) for body in inner), default=0)


@pytest.mark.parametrize("partial", [False, True])
def test_truth_values(random, partial):
    seen = Counter()
    for term, verdict, naive, case in trials(random, 400, lambda: Formulas(random, partial).formula(3)):
        assert verdict.value is naive.evaluate(term), case
        assert (verdict.failure is None) == (verdict.value is not None), case
        assert verdict.reason and "\n" not in verdict.reason, case
        assert "omitted" not in json.dumps(verdict.witness), case
        seen[verdict.value] += 1
    assert min(seen[True], seen[False]) > 30 and (seen[None] > 30) == partial


def test_a_plain_sentence_gets_the_verdict_that_rewriting_and_checking_would_give(monkeypatch):
    random, plain = Random(0), []

    def formula(depth, bound):
        if not depth:
            terms = [*map(Var, range(bound)), *map(Var, range(bound)), Const("a"), Const("dog"), Num(1)]
            name, arity = random.choice([("dog", 1), ("see", 2)] * 9 + [("dog", 2), ("count", 1), ("lost", 1)])
            return App(Const(name), tuple(random.choices(terms[: random.choice([-3, -3, -3, -2, None])], k=arity)))
        if not bound or random.random() < 0.5:
            return Bind(random.choice(["all", "exists"]), formula(depth - 1, bound + 1))
        name = random.choice(["not", "and", "or", "implies", "iff"])
        return Op(name, tuple(formula(depth - 1, bound) for _ in range(1 if name == "not" else 2)))

    def outcome(model, term):
        try:
            verdict = evaluate(model, term)
        except SemparseError as error:
            return str(error)
        return verdict.value, verdict.witness, verdict.reason, verdict.evidence

    for _ in range(200):
        model, term = model_from_json(random_world(random)), formula(3, 0)
        plain.append(answering.is_plain_sentence(model, term))
        with monkeypatch.context() as patch:
            patch.setattr(answering, "is_plain_sentence", lambda *_: False)
            expected = outcome(model, term)
        assert outcome(model, term) == expected, term
    assert 40 < sum(plain) < 160


def test_missing_values_beside_presuppositions(random):
    def formula(depth):
        if depth:
            operands = formula(depth - 1), formula(depth - 1)
            whole = Op(random.choice(["and", "or", "implies"]), operands)
            return random.choice([whole, whole, Op("not", (whole,)), Bind(random.choice(["all", "exists"]), whole)])
        age = App(Const("age"), (Formulas(random).entity(-1, (False,)),))
        return random.choice([Op("<", (age, Num(random.randint(0, 3)))), Formulas(random).formula(0, (False,))])

    for term, verdict, naive, case in trials(random, 100, lambda: Bind("lambda", formula(2))):
        assert (verdict.value if verdict.failure else {(each,) for each in verdict.value}) == naive.evaluate(term), case


def test_lambdas_and_open_formulas(random):
    def make():
        formulas = Formulas(random, random.random() < 0.5, random.choice([(), ("x",), ("y", "x")]))
        return formulas.set(2, ()) if random.random() < 0.6 else formulas.formula(2)

    listed = 0
    for term, verdict, naive, case in trials(random, 450, make):
        found = verdict.value
        if isinstance(found, list):
            listed += bool(found)
            assert len(set(found)) == len(found), case
            found = {row if isinstance(row, tuple) else (row,) for row in found}
        assert found == naive.evaluate(term), case
    assert listed > 60


def test_descriptions_and_counts(random):
    def make():
        body = Formulas(random).formula(2, (False,))
        return Bind("iota", body) if random.random() < 0.5 else Formulas(random).calculation(2, ())

    for term, verdict, naive, case in trials(random, 300, make):
        assert verdict.value == naive.evaluate(term), case


def test_measures_and_superlatives(random):
    def make():
        formulas = Formulas(random, measures=True)
        best = App(Const("argmax"), (formulas.set(0, (False,)), formulas.measure(0, (False,)), Var(0)))
        return random.choice([formulas.calculation(1, ()), formulas.formula(2), Bind("exists", best)])

    seen = Counter()
    for term, verdict, naive, case in trials(random, 120, make):
        assert verdict.value == naive.evaluate(term), case
        assert "\n" not in verdict.reason and "omitted" not in json.dumps(verdict.witness), case
        seen[type(verdict.value)] += 1
    assert min(seen[bool], seen[int], seen[type(None)]) > 5


def test_witnesses_are_the_assignments_that_decide(random):
    def make():
        kind = random.choice(["all", "exists"])
        body = Op("or", tuple(Formulas(random).formula(1, (False, False)) for _ in range(2)))
        return Bind(kind, Bind(kind, body, "y"), "x")

    cut_short = Counter()
    for term, verdict, naive, case in trials(random, 200, make):
        wanted = term.kind == "exists"
        pairs = itertools.product(naive.domain, repeat=2)
        deciding = {pair for pair in pairs if naive.value(term.body.body, pair) is wanted}
        if not deciding:
            assert verdict.witness is None, case
            continue
        listed = {(each["x"], each["y"]) for each in verdict.witness["examples" if wanted else "counterexamples"]}
        assert listed <= deciding and len(listed) == min(len(deciding), MAX_WITNESSES), case
        assert verdict.witness["more"] == (listed != deciding), case
        cut_short[verdict.witness["more"]] += 1
    assert min(cut_short[True], cut_short[False]) > 5


JOINS = [
    r"\x.exists y z.(see(x,y) & own(y,z) & {}see(x,z))",
    r"\x.exists y z.(see(x,y) & own(y,z) & {}dog(z))",
    r"\x y z.(see(x,y) & own(y,z) & {}own(z,x))",
    r"\x.exists y z w.(see(x,y) & own(y,z) & see(z,w) & {}own(w,x))",
    r"\x.(count(\y.(see(x,y) & {}exists z.(own(y,z) & own(x,z)))) > 1)",
    r"\x y.(see(x,y) & count(\z.(own(y,z) & see(x,z) & {}dog(z))) = 1)",
    r"\x.all y.(dog(y) -> {}see(x,y))",
    r"\x.exists y.(dog(y) & x != y & {}(x < y))",
    r"\x.(count(\y.exists z.(see(y,z) & x != y & {}own(z,x))) > 2)",
    r"\x.exists y z.(see(y,z) & x <= y & {}(z < x + 1))",
    *[rf"\x.exists y.(dog(y) & {{}}(x {order} y))" for order in ("<", "<=", ">", ">=")],
    *[rf"\x.(count(\y.exists z.(see(y,z) & {{}}(z {order} x + 1))) > 3)" for order in ("<", "<=", ">", ">=")],
]


@pytest.mark.parametrize("pattern", JOINS)
def test_cycles_chains_and_inequalities(random, pattern):
    for sign in "", "-", "", "-":
        things = ["a", "b", 1, 2, 3, 5]
        world = {name: [random.choices(things, k=2) for _ in range(random.randint(6, 24))] for name in ("see", "own")}
        world["dog"], term = random.sample(things, random.randint(1, 4)), read_formula(pattern.format(sign))
        found = evaluate(model_from_json(world), term).value
        assert {row if isinstance(row, tuple) else (row,) for row in found} == Naive(world).evaluate(term), world


def test_the_blamed_trigger_fails_by_itself(random):
    blamed = 0
    for _, verdict, naive, case in trials(random, 300, lambda: Formulas(random).formula(2)):
        if failure := verdict.failure:
            blamed += 1
            assert not failure.term.loose and naive.value(failure.term, ()) is None, case
            if type(failure.term) is Op and failure.term.name == "presup":
                assert naive.value(failure.term.args[0], ()) is False, case
    assert blamed > 30
