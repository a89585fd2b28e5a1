"""The model finder repairs its model as formulas come and go, and it is always a model of those asserted."""

from itertools import product
from random import Random

import pytest

from semparse.inference import BeliefBase, Prover, read_axioms_text
from semparse.inference import expressions as fol
from semparse.inference.model_finder import IncrementalModelFinder, PersistentModelFinder
from semparse.inference.translation import TranslationMode, translate
from semparse.logic import read_formula

FORMS = [
    "{p}({a})", "-{p}({a})", "{p}({a}) | {q}({b})", "rel({a},{b})", "{a} = {b}", "-({a} = {b})",
    "all x.({p}(x) -> {q}(x))", "all x.({p}(x) <-> -{q}(x))", "all x.(rel(x,{a}) -> x = {b})",
    "exists x.({p}(x) & -{q}(x))", "-exists x.({p}(x) & rel(x,{a}))", "all x.({p}(x) -> exists y.rel(x,y))",
    "all x.({p}(x) | {q}(x))", "all x.({p}({a}) & -{q}(x) | x = {b})",
]  # fmt: skip
COVERED = ["all x y.(rel(x,y) | {p}(x) & {q}(y) -> {q}(x))", "exists x.(({p}(x) | rel(x,{a})) & -{q}(x))"]


def naive(model, expression, given):
    if isinstance(expression, fol.FolVar):
        return given[expression]
    head, args = expression
    if head in ("exists", "forall"):
        values = (naive(model, args[1], given | {args[0]: each}) for each in range(model.sizes[fol.THING]))
        return any(values) if head == "exists" else all(values)
    values = tuple(naive(model, each, given) for each in args)
    if isinstance(head, fol.FolSymbol):
        return model.tables[head].get(values, 0)
    return {"and": all, "or": any, "not": lambda v: not v[0]}.get(head, lambda v: v[0] == v[1])(values)


def drawn(random, forms=FORMS):
    (p, q), (a, b) = random.sample(["pp", "qq", "ss", "tt"], 2), random.sample(["aa", "bb", "cc", "dd", "ee"], 2)
    return read_formula(random.choice(forms).format(p=p, q=q, a=a, b=b))


@pytest.mark.parametrize(("kind", "seed"), list(product([IncrementalModelFinder, PersistentModelFinder], range(4))))
def test_what_is_held_is_true(kind, seed):
    random, finder, held, found = Random(seed), kind(), [], 0
    for _ in range(60):
        new = translate(drawn(random, FORMS + COVERED * 2), TranslationMode())
        if model := finder.find(held, [new]):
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
        (["dog(rex)", "all x.(dog(x) -> x = rex)", "all x.(pup(x) -> dog(x))"], "exists x.(pup(x) & bark(x))"),
        (["man(rex)", "man(someone)"], r"atleast(2, \x.man(x), \x.true)"),
        ([rf"most(\x.man(x), \x.{verb}(x))" for verb in ("cry", "dance", "sing")], "cry(rex)"),
        (
            ["degree(tall,ann) > degree(tall,bo)", "degree(tall,cy) > degree(tall,di)"],
            "degree(tall,bo) > degree(tall,cy)",
        ),
    ],
)
def test_earlier_choices_are_revised_without_the_solver(premises, formula):
    prover = Prover(read_axioms_text(""), 1)
    prover._finder = PersistentModelFinder()
    problem = prover._problem(map(read_formula, premises), read_formula(formula))
    assert all(problem.search(problem.case(0, value)).find_model() for value in (True, False))


def test_what_stood_in_the_way_is_what_a_proof_needs():
    premises = ["farmer(bo)", "rich(lucy)", "-laugh(ann)", "all x.(rich(x) -> farmer(x))", "laugh(cy)", "-laugh(lucy)"]
    formula = read_formula("all x.(farmer(x) -> laugh(x))")
    problem = Prover(read_axioms_text(""), 1)._problem(map(read_formula, premises), formula)
    search = problem.search(problem.case(0, True))
    assert not search.find_model() and sorted(search.blamed()) == [1, 3, 5]


@pytest.mark.parametrize("persistent", [False, True])
def test_a_quick_judgement_agrees_with_a_full_search(persistent):
    random, axioms, verdicts = Random(persistent), read_axioms_text(""), []
    quick, full = BeliefBase(axioms, 5, persistent=persistent), Prover(axioms, 5)
    for _ in range(8):
        premises, formulas = [drawn(random) for _ in range(6)], [drawn(random) for _ in range(8)]
        if full.consistent(premises):
            judgements = quick.quick_judge(premises, formulas, ["entailment", "contradiction"])
            for formula, judgement in zip(formulas, judgements, strict=True):
                assert judgement.verdict in ("unknown", full.judge(premises, formula).verdict)
                if judgement.grounds:
                    used = [premises[at] for at in judgement.grounds.premises]
                    assert full.judge(used, formula).verdict == judgement.verdict
                verdicts.append(judgement.verdict)
    assert {"entailment", "contradiction", "neutral"} <= set(verdicts)


def test_a_quick_judgement_proves_what_a_chain_of_rules_gives():
    premises = ["rich(bo)", "laugh(cy)", "all x.(rich(x) -> farmer(x))", "all x.(farmer(x) -> work(x))", "work(di)"]
    formulas = [read_formula(f"work({name})") for name in ("bo", "cy", "di")]
    found = BeliefBase(read_axioms_text(""), 1, persistent=True).quick_judge(
        map(read_formula, premises), formulas, ["entailment"]
    )
    assert [each.grounds and each.grounds.premises for each in found] == [(0, 2, 3), None, (4,)]
    assert found[1].verdict == "neutral"


def test_a_fact_that_is_put_back_regains_its_place():
    finder, mode = IncrementalModelFinder(), TranslationMode()
    premises = [translate(read_formula(each), mode) for each in ("-qq(aa) -> pp(aa)", "-qq(bb) -> pp(bb)")]
    before = {symbol: list(rows) for symbol, rows in finder.find(premises, []).tables.items() if rows}
    chase = finder.chase
    assert finder.find(premises, [translate(read_formula("-pp(aa)"), mode)])
    assert {symbol: list(rows) for symbol, rows in finder.find(premises, []).tables.items() if rows} == before
    assert finder.chase is chase
