"""Model-labelled problems, written `premise ; premise |= hypothesis`."""

import pytest

from semparse import Reasoner, SemparseError, World, read_formula
from semparse.inference import InconsistentError, Prover, read_axioms_text

E, C, N = "entailment", "contradiction", "neutral"
AXIOMS = r"""
%kinds animal: dog, cat
%kinds dog: poodle
%kinds cut: slice
%kinds say: whisper
%kinds small: tiny
%same sofa, couch
%same large, big
%same believe, think
%disjoint dog, cat
%opposite large, small
%define many = \P Q.(count(\x.(P(x) & Q(x))) > 3)
%closed believe, say
male(john)
all x.(male(x) -> -female(x))
all x.(animal(x) -> exists y.heart(y,x))
"""
PLAIN, INFORMED = Prover(read_axioms_text(""), 10), Prover(read_axioms_text(AXIOMS), 10)


def judge(problem, prover=PLAIN):
    premises, hypothesis = problem.split("|=")
    return prover.judge([read_formula(each) for each in premises.split(";") if each.strip()], read_formula(hypothesis))


def books(who):
    return rf"count(\y.(book(y) & exists e.(has(e,{who},y) & present(e))))"


PRESUPPOSITIONS = [
    ("-bald(iota x.king(x)) |= exists x.king(x)", E),
    ("all x.bald(x) |= bald(iota x.king(x))", N),
    ("all x.-bald(x) |= bald(iota x.king(x))", C),
    ("-exists x.king(x) |= -bald(iota x.king(x))", C),
    ("(p -> presup(p, q)) |= p", N),
    ("believe(ann, -presup(p, q)) |= p", E),
    ("-accommodated(presup(p, q)) |= p", N),
]
NUMBERS = [
    ("exists e.(win(e) & in(e,1993)) |= exists e.in(e,1992)", N),
    ("in(a,1993); all x y.(in(a,x) & in(a,y) -> x = y) |= in(a,1992)", C),
    ("exists n.(last(e,n) & n >= 2) |= exists n.(last(e,n) & n > 1)", E),
    ("last(e,3) |= exists n.(last(e,n) & n >= 2)", E),
    ("exists n.(last(e,n) & n >= 2) |= last(e,2)", N),
    ("-(age(a) > 3) |= age(a) <= 3", E),
    ("age(a) = 2 * age(b); age(b) = 1.5 |= age(a) = 3", E),
    ("|= all x.exists y.(y > x)", N),
    ("|= all x.(x = x + 0 -> exists y.(y > x))", E),
    ("P(1 + 2) |= P(3)", E),
    ("a = 3; b = 6 / a |= b = 2", E),
    ("all x.(x = a) |= exists x y.(x != y)", C),
    ("exists x.(P(x) & -(x > 2 | x <= 2)) |= exists x.-(x > 2 | x <= 2)", E),
    ("of(a, soccer); soccer(b); soccer(a,b) |= soccer(a)", N),
    ("count(e,a,b); sum(a) |= exists x.(count(e,x,b) & sum(x))", E),
]
COUNTS = [
    (f"{books('a')} > {books('b')}; {books('b')} = 10 |= {books('a')} >= 11", E),
    (f"{books('a')} > {books('b')} |= exists y e.has(e,a,y)", E),
    (f"{books('a')} > {books('b')} |= exists y e.has(e,b,y)", N),
    (f"{books('a')} = 2 * {books('b')}; {books('b')} = 10 |= {books('a')} = 20", E),
    (f"{books('a')} >= 100 |= {books('a')} >= 10", E),
    (f"{books('a')} >= 10 |= {books('a')} >= 100", N),
    (f"all x.(man(x) -> {books('x')} >= 300); man(a) |= {books('a')} < 200", C),
    (rf"atleast(30, man, \x.({books('x')} >= 200)) |= atleast(3, man, \x.({books('x')} >= 20))", E),
    (rf"atleast(3, man, \x.({books('x')} >= 20)) |= atleast(30, man, \x.({books('x')} >= 200))", N),
    ("most(A,B); all x.(B(x) -> C(x)) |= most(A,C)", E),
    ("most(A,B); most(A,C) |= exists x.(B(x) & C(x))", E),
    (r"most(A,B); most(A,C) |= most(A, \x.(B(x) & C(x)))", N),
    (r"most(A,B) |= most(A, \x.-B(x))", C),
    ("all y.most(A,R(y)); all x.(R(a,x) -> B(x)) |= most(A,B)", E),
    (r"atmost(10,A,B) |= atmost(10, \x.(A(x) & C(x)), B)", E),
    (r"atmost(10, \x.(A(x) & C(x)), B) |= atmost(10,A,B)", N),
    (r"exactly(20,A,B); exactly(30, A, \x.-B(x)) |= count(A) = 50", E),
    ("A(a); A(b); A(c); a != b; b != c; a != c |= count(A) >= 3", E),
    ("atleast(3,A,C); atleast(2,B,C); all x.(A(x) -> -B(x)) |= count(C) >= 5", E),
    ("count(A) = 100 |= B(iota x.A(x))", C),
    (r"atleast(50, A, \x.R(x, iota y.B(y))) |= atleast(60, A, \x.R(x, iota y.B(y)))", N),
    (r"argmax(\x.A(x), \x.f(x), a); A(b) |= f(a) >= f(b)", E),
    (r"argmin(\x.A(x), \x.f(x), a); A(b) |= f(a) < f(b)", N),
    (r"sum(\x.A(x), \x.f(x)) > 5 |= sum(\x.A(x), \x.f(x)) > 4", E),
    ("argmax(A, age, a); A(b) |= age(b) > age(a)", C),
    ("-(average(A, age) > 5) |= exists x.A(x)", E),
    (r"-exists x.A(x) |= sum(\x.A(x), \x.f(x)) = 0", "unknown"),
]
MODALS = [
    ("necessarily(p) |= possibly(p)", E),
    ("necessarily(p) |= p", N),
    ("p |= possibly(p)", N),
    ("possibly(happy(rex)); necessarily(all x.(happy(x) -> wag(x))) |= possibly(wag(rex))", E),
    ("possibly(happy(rex)); all x.(happy(x) -> wag(x)) |= possibly(wag(rex))", N),
    ("necessarily(atleast(20,A,B)) |= possibly(atmost(9,A,B))", C),
    ("holds(s, p | q); -holds(s, p) |= holds(s, q)", E),
    ("holds(s, happy(rex)) |= happy(rex)", N),
    ("former(happy(rex) & p) |= former(happy(rex))", N),
    ("all x.want(x, exists e.go(e,x)) |= want(ann, exists f.go(f,ann))", E),
    ("want(bob, exists e.go(e,bob)) |= want(bob, exists e.go(e,ann))", N),
    (r"good(a, \y.surgeon(y)); all x.(surgeon(x) <-> cook(x)) |= good(a, \y.cook(y))", N),
]
BACKGROUND = [
    ("poodle(a) |= animal(a)", E),
    ("animal(a) |= poodle(a)", N),
    ("poodle(a) |= cat(a)", C),
    ("poodle(a) |= exists x.heart(x,a)", E),
    ("slice(e,a,b) |= cut(e,a,b)", E),
    ("couch(a); of(a, couch) |= sofa(a) & of(a, sofa)", E),
    (r"former(-sofa(a)); good(a, \x.sofa(x)) |= former(-couch(a)) & good(a, \x.couch(x))", E),
    ("|= female(john)", C),
    ("|= exists x.male(x)", E),
    ("many(dog, bark) |= exists x.(animal(x) & bark(x))", E),
    ("many(a) |= exists x.dog(x)", N),
    ("degree(big,a) > degree(large,b); large(b) |= big(a)", E),
    ("degree(large,a) > degree(large,b) |= large(a)", N),
    ("degree(large,a) > degree(large,b) |= degree(small,b) > degree(small,a)", E),
    ("degree(large,a) > degree(large,b); tiny(a) |= big(b)", C),
    ("-small(a) |= large(a)", N),
    (r"degree(large,a) > standard(large, \x.cat(x)) |= degree(small,a) > standard(small, \x.cat(x))", C),
    (r"degree(large,a) > standard(large, \x.cat(x)) |= degree(small,a) > standard(small, \x.dog(x))", N),
    ("exists d.(degree(big,a) >= d & degree(big,b) < d) |= degree(big,a) > degree(big,b)", E),
    ("degree(big,a) > degree(big,b) |= exists d.(degree(big,a) >= d & degree(big,b) < d)", E),
    ("believe(e,a, exists x.(brown(x) & poodle(x))) |= believe(e,a, exists x.dog(x))", E),
    ("believe(e,a, dog(rex)) |= believe(e,a, poodle(rex))", N),
    ("believe(e,a, dog(rex)) |= dog(rex)", N),
    ("believe(a, fly(b)); b = c |= believe(a, fly(c))", N),
    ("believe(a, b != c); b = c |= believe(a, p)", N),
    ("love(a, father(b)); b = c |= love(a, father(c))", E),
    ("believe(a, p & q) |= believe(a, p)", E),
    ("believe(a, p); say(a, p & q) |= believe(a, q)", N),
    ("whisper(e,a, poodle(rex)) |= say(e,a, dog(rex))", E),
    ("think(e,a, poodle(rex)) |= think(e,a, dog(rex))", E),
    ("possibly(poodle(rex)) |= possibly(dog(rex))", E),
]


@pytest.mark.parametrize(
    ("problem", "verdict", "prover"),
    [(*each, PLAIN) for each in PRESUPPOSITIONS + NUMBERS + COUNTS + MODALS]
    + [(*each, INFORMED) for each in BACKGROUND],
)
def test_verdict(problem, verdict, prover):
    judgement = judge(problem, prover)
    assert judgement.verdict == verdict
    assert (judgement.grounds is not None) == (verdict in (E, C))
    assert len([World.from_text(text) for text in judgement.countermodels.values()]) == 2 * (verdict == N)


def test_a_proof_may_need_a_term_that_no_formula_has():
    group = "all x y z.(m(m(x,y),z) = m(x,m(y,z))); all x.(m(e,x) = x)"
    assert judge(f"{group}; all x.(m(i(x),x) = e) |= all x.(m(x,e) = x)").verdict == E
    assert judge(f"{group}; all x.exists y.(m(y,x) = e) |= all x.(m(x,e) = x)").verdict == E


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("∀x[F(x) ⊃ G(x)]", "all x.(F(x) -> G(x))"),
        ("∃!x F(x) ≡ p", "(exists x.all y.(F(y) <-> y = x)) <-> p"),
        ("∀z∃!x R(x,z)", "all z.exists x.all y.(R(y,z) <-> y = x)"),
        ("□p → ¬◇¬p", "necessarily(p) -> -possibly(-p)"),
        ("all x.bark(Rex)", "all y.bark(Rex)"),
    ],
)
def test_textbook_signs(written, meant):
    assert read_formula(written) == read_formula(meant)


@pytest.mark.parametrize(
    ("written", "hint"),
    [("∀x(Fx → Gx)", r"write F\(x\)"), ("∀x∃y Rxy", r"R\(x,y\)"), ("[p & q", "']'"), ("∃!x y.R(x,y)", "one variable")],
)
def test_textbook_slips(written, hint):
    with pytest.raises(SemparseError, match=hint):
        read_formula(written)


def test_grounds_are_only_what_is_needed():
    grounds = judge("rain; poodle(a); sofa(b); all x.(animal(x) -> eat(x)); couch(c) |= eat(a)", INFORMED).grounds
    assert grounds.premises == (1, 3)
    assert list(map(str, grounds.axioms)) == ["∀x.(poodle(x) → animal(x)) (axioms:3, axioms:2)"]


def test_inconsistent_premises_are_named():
    with pytest.raises(
        InconsistentError, match=r'premise 1 "dog\(a\)", premise 3 "cat\(a\)" and the axiom .*axioms:10'
    ):
        judge("dog(a); p; cat(a) |= p", INFORMED)


def test_only_infinite_models_leave_it_unknown():
    endless = "all x.exists y.R(x,y); all x y z.(R(x,y) & R(y,z) -> R(x,z)); all x.-R(x,x)"
    impatient = Prover(read_axioms_text(""), 0.1)
    assert judge(f"{endless} |= p", impatient).verdict == "unknown"
    proved = judge(f"{endless} |= exists x.R(a,x)", impatient)
    assert proved.verdict == E and "could not be shown consistent within 0.1 s" in proved.note


def test_a_world_too_large_to_list_is_abridged():
    text = judge("count(A) >= 5000000 |= p").countermodels[E]
    assert "things that are alike" in text and len(text) < 500


def test_equivalence():
    reasoner = Reasoner()
    assert reasoner.compare("-all x.P(x)", "exists x.-P(x)").verdict == "equivalent"
    assert reasoner.compare("p", "q", premises="p <-> q").verdict == "equivalent"
    assert reasoner.compare(r"\x.(P(x) & Q(x))", r"\y.(Q(y) & P(y))").verdict == "equivalent"
    for pair in ("all x.exists y.R(x,y)", "exists y.all x.R(x,y)"), ("presup(p, q)", "p & q"):
        found = reasoner.compare(*pair)
        assert found.verdict == "different" and len(set(map(World.from_text(found.world).evaluate, pair))) == 2


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        (r"\x.dog(x)", "dog", "equivalent"),
        (r"\x y.see(x,y)", r"\x.see(x)", "equivalent"),
        (r"\x.see(rex,x)", "see(rex)", "equivalent"),
        (r"(\P x.P(x))(dog)", "dog", "equivalent"),
        (r"\P_et.P", r"\P x.P(x)", "equivalent"),
        (r"\x.(P(x) & Q(x))", "Q & P", "equivalent"),
        ("λx_e.x", "λy.y", "equivalent"),
        (r"\x.dog(x)", "cat", "different"),
        (r"\x y.see(y,x)", "see", "different"),
        (r"\x.true", "true", "different"),
        (r"\x.dog(x)", "exists x.dog(x)", "different"),
        (r"\x.(P(x) & Q(x))", r"\x y.R(x,y)", "different"),
        ("λx_e.x", "λp_t.p", "different"),
        ("λx_e.true", "λP_et.true", "different"),
        ("λx y_e.P(x)", "λx y_t.P(x)", "different"),
    ],
)
def test_lambdas_are_compared_by_type_and_up_to_eta(first, second, verdict):
    assert Reasoner().compare(first, second).verdict == Reasoner().compare(second, first).verdict == verdict


def test_plain_questions():
    reasoner = Reasoner()
    assert reasoner.consistent(["p", "q"]) is True and reasoner.consistent(["p", "-p"]) is False
    assert reasoner.entails(["p", "-p"], "q") is True and reasoner.entails("p", "q") is False


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("all Q.Q(\\x.dog(x))", "a set of sets"),
        (r"\x.P(x)", "lambda"),
        ("1 + 2", r": 1 \+ 2 has no type"),
        ("(p & q) > 2", ": p ∧ q is a formula, but > needs a number"),
        ("all x.(1 + (-P(x)) = 2)", r": ¬P\(x\) is a formula, but \+ needs a number"),
        ("(true -> 3) = 3", ": true → 3 has no type"),
        ("presup(false, 3)", "e stands where t is needed"),
        ("believe(a, 3 & p)", ": 3 ∧ p has no type"),
        (r"sum(\x.3, f) = 1", r": sum\(λx.3,f\) has no type"),
        ("3(a)", r": 3\(a\) has no type"),
    ],
)
def test_what_is_no_formula_is_refused(formula, reason):
    with pytest.raises(SemparseError, match=reason):
        Reasoner().entail([], formula)


def test_a_denied_fact_may_be_about_a_function_with_no_value_yet():
    assert Reasoner().entail(["q(a) | p(a)", "-p(f(a))"], "r(a)").verdict == "neutral"


def test_a_made_up_name_is_none_of_the_users():
    first, second = read_formula(r"\x.P(x)"), read_formula(r"\x.Q(x)")
    prover = Prover(read_axioms_text("P(argument2) & Q(argument2)"), 10)
    assert prover.compare(first, second, [read_formula("P(argument1) & Q(argument1)")]).verdict == "different"
