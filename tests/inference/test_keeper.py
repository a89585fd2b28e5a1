"""A kept model is mended as formulas come and go, and is always a model of those that are held."""

from itertools import product
from random import Random

import pytest

from semparse.inference import Prover, read_axioms_text
from semparse.inference import expressions as fol
from semparse.inference.keeper import Keeper, RunningKeeper
from semparse.inference.translation import Setting, translate
from semparse.logic import read_formula

FORMS = [
    "{p}({a})", "-{p}({a})", "{p}({a}) | {q}({b})", "rel({a},{b})", "{a} = {b}", "-({a} = {b})",
    "all x.({p}(x) -> {q}(x))", "all x.({p}(x) <-> -{q}(x))", "all x.(rel(x,{a}) -> x = {b})",
    "exists x.({p}(x) & -{q}(x))", "-exists x.({p}(x) & rel(x,{a}))", "all x.({p}(x) -> exists y.rel(x,y))",
    "all x.({p}(x) | {q}(x))", "all x.({p}({a}) & -{q}(x) | x = {b})",
]  # fmt: skip


def naive(model, expression, given):
    if isinstance(expression, fol.Variable):
        return given[expression]
    head, args = expression
    if head in ("exists", "forall"):
        values = (naive(model, args[1], given | {args[0]: each}) for each in range(model.sizes[fol.THING]))
        return any(values) if head == "exists" else all(values)
    values = tuple(naive(model, each, given) for each in args)
    if isinstance(head, fol.Symbol):
        return model.tables[head].get(values, 0)
    return {"and": all, "or": any, "not": lambda v: not v[0]}.get(head, lambda v: v[0] == v[1])(values)


@pytest.mark.parametrize(("kind", "seed"), list(product([Keeper, RunningKeeper], range(4))))
def test_what_is_held_is_true(kind, seed):
    random, keeper, held, found = Random(seed), kind(), [], 0
    for _ in range(60):
        (p, q), (a, b) = random.sample(["pp", "qq", "ss", "tt"], 2), random.sample(["aa", "bb", "cc", "dd", "ee"], 2)
        new = translate(read_formula(random.choice(FORMS).format(p=p, q=q, a=a, b=b)), Setting())
        if model := keeper.find(held, [new]):
            assert all(naive(model, each, {}) for each in [*held, new])
            held.append(new)
            found += 1
        if len(held) > 8:
            del held[random.randrange(len(held))]
    assert found > 30


@pytest.mark.parametrize(
    ("premises", "formula"),
    [
        (["dance(tom) | dance(rex)"], "dance(rex)"),
        (["dance(tom) | dance(rex)", "-dance(rex)"], "sing(tom)"),
        (["cat(the_cat)", "bark(tom)", "the_cat = tom"], "sleep(tom)"),
        (["man(rex)", "man(someone)"], r"atleast(2, \x.man(x), \x.true)"),
        ([rf"most(\x.man(x), \x.{verb}(x))" for verb in ("cry", "dance", "sing")], "cry(rex)"),
        (
            ["degree(tall,ann) > degree(tall,bo)", "degree(tall,cy) > degree(tall,di)"],
            "degree(tall,bo) > degree(tall,cy)",
        ),
    ],
)
def test_earlier_choices_are_revised_without_the_solver(premises, formula):
    prover = Prover(read_axioms_text(""), 1, running=True)
    assert prover.obstacles(map(read_formula, premises), read_formula(formula), [True, False]) is None


def test_what_stood_in_the_way_is_what_a_proof_needs():
    premises = ["farmer(bo)", "rich(lucy)", "-laugh(ann)", "all x.(rich(x) -> farmer(x))", "laugh(cy)", "-laugh(lucy)"]
    formula = read_formula("all x.(farmer(x) -> laugh(x))")
    assert Prover(read_axioms_text(""), 1).obstacles(map(read_formula, premises), formula, [True]) == [1, 3, 5]
