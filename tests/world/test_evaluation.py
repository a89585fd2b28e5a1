import pytest

from semparse import limits
from semparse.errors import LimitError, SemparseError, UnknownNameError
from semparse.files import BUNDLED
from semparse.logic import App, Bind, Const, Op, Var, read_formula
from semparse.world import evaluate, model_from_json, read_valuation, read_world
from semparse.world.budget import WorkBudget

PETS = read_world(BUNDLED / "pets.val")
SMALL = read_valuation("ida => i\nmax => m\ncat => {c}\ndog => {d1, d2}\npurr => {c}\nbark => {d1}\nsee => {(i, m)}")
KING = "iota k.king(k)"


def ask(formula, world=PETS):
    return evaluate(world, read_formula(formula))


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("purr(iota x.cat(x))", True),
        ("-bark(iota x.dog(x))", None),
        ("all x.dog(x) -> bark(x)", False),
        ("-ida = max", True),
        ("bark(d1) & -bark(d2) & ida = i", True),
        ("exists i.(dog(i) & -see(ida, i))", True),
        ("see(i, y)", ["m"]),
        ("ida", "i"),
    ],
)
def test_names_and_descriptions(formula, value):
    assert ask(formula, SMALL).value == value


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("all x.(dog(x) -> exists y.(cat(y) & chase(x,y)))", True),
        ("exists y.(cat(y) & all x.(dog(x) -> chase(x,y)))", False),
        ("exists e.bark(e)", True),
        ("exists x.king(x) | king(rex, fido) | king", False),
        ("bone(bone)", True),
        ("dog(rex) = cat(tom)", True),
        (r"(\P.P(rex))(dog)", True),
        # Lists
        ("dog", ["fido", "rex"]),
        ("king", []),
        ("clever & curious", ["pepper"]),
        ("chase", [("fido", "tom"), ("rex", "pepper")]),
        (r"\y.chase(x, y)", [("pepper", "rex"), ("tom", "fido")]),
        ("bite(y, x)", [("rex", "john")]),
        (r"\x.(x = rex | x = 7 | age(rex, x))", [5, 7, "rex"]),
        # Numbers
        ("age(rex)", 5),
        ("age(rex) / 2 + count(dog)", 4.5),
        ("age(rex) > 3", True),
        ("n = count(dog) * 50", [100]),
        ("exists x.(-dog(x) & x = 1000)", True),
        ("all n.(n = age(rex) + 100 -> n < 100)", False),
        (r"\x.(x > 9)", [38, 41]),
        (r"\x.(age(x) > 9)", ["john", "mary"]),
        ("1 / (count(dog) - 2) > 0", None),
        ("count(like(pepper))", 2),
        ("most(pet, run) & -most(pet, dog)", True),
        ("atleast(2, pet, bark) & atmost(2, pet, bark) & -exactly(1, pet, bark)", True),
        (r"\n.exactly(n, pet, run)", [3]),
        (r"\x.(person(x) & atleast(3, pet, feed(x)))", ["mary"]),
        # Presuppositions
        ("iota x.(dog(x) & brown(x))", "rex"),
        ("all x.(dog(x) -> cat(iota y.chase(x, y)))", True),
        ("purr(chase(chase(rex)))", None),
        (f"exists x.king(x) -> bald({KING})", True),
        (f"cat(rex) & bald({KING})", False),
        (f"bald({KING}) & cat(rex)", None),
        ("exists x.(age(x) > 40)", True),
        ("all x.(age(x) > 1)", None),
        ("all x.(age(x) > 2)", False),
        (rf"\x.bite(x, {KING})", None),
        (rf"count(\x.(dog(x) & bite(x, {KING})))", None),
        (r"\x.(age(x) > 100)", []),
        (r"count(\x.(age(x) > 9))", 2),
        (r"atleast(2, \x.true, \x.(age(x) > 9))", True),
        (r"atmost(2, \x.true, \x.(age(x) > 9))", None),
        ("age(ball) > 1 | dog(rex)", True),
        ("age(ball) > 1 -> dog(rex)", True),
        ("-(1 / age(ball) > 1 & dog(tom))", True),
        ("age(ball) > 1 | dog(tom)", None),
        ("average(king, age) > 1 | dog(rex)", True),
        ("all x.(age(x) > 1 | -pet(x))", True),
        (r"count(\x.(age(x) > 9 | small(x)))", 5),
        (f"age({KING}) > 1 | dog(rex)", None),
        ("(iota n.age(ball, n)) > 1 | dog(rex)", None),
        ("presup(bark(rex), rex)", "rex"),
        ("presup(bark(tom), rex)", None),
        ("presup(bark(rex), cat)", ["pepper", "tom"]),
        (r"presup(bark(tom), \x.cat(x))", None),
    ],
)
def test_values(formula, value):
    found = ask(formula).value
    assert found == value and type(found) is type(value)


def test_a_world_without_entities():
    world = read_valuation("rain => True\nsnow => False\nunicorn => {}")
    true = ["rain & -snow", "all x.snow", "-exists x.(rain | unicorn(x))", "exists n.(n = count(unicorn))"]
    assert [ask(formula, world).value for formula in true] == [True] * 4


def test_a_world_may_have_its_own_count_and_most():
    world = model_from_json({"box": ["b1", "b2"], "count": [["b1", 7]], "most": [["b1", "b2"]]})
    formulas = ["count(b1, 7)", "count(b1)", "count(box)", "most(b2, b1)", "most(box, box)"]
    assert [ask(formula, world).value for formula in formulas] == [True, 7, 2, False, True]


@pytest.mark.parametrize(
    ("formula", "error", "message"),
    [
        ("-see(ida)", UnknownNameError, "'see' takes 2 arguments, not 1"),
        ("see(ida)", UnknownNameError, "'see' takes 2 arguments, not 1"),
        ("cat(ida) & brak(ida)", UnknownNameError, "no predicate 'brak' (did you mean 'bark'?)"),
        ("true | cat(idda)", UnknownNameError, "no name 'idda' (did you mean 'ida'?)"),
        ("P(ida)", UnknownNameError, "no predicate 'P'"),
        ("ida(max)", UnknownNameError, "'ida' is an entity"),
        ("most(dog)", UnknownNameError, "'most' takes 2 arguments, not 1"),
        ("count(see)", UnknownNameError, "'see' takes 2 arguments, not 1"),
        ("exists P.(P(ida) & cat(P))", SemparseError, "cat(P) is said of a function"),
        ("ida & cat(c)", SemparseError, "ida stands where a truth value is needed"),
        ("true -> ida", SemparseError, "ida stands where a truth value is needed"),
        ("cat(true & ida)", SemparseError, "stands where an entity is needed"),
        (r"(\p.(p -> count(cat)))(true)", SemparseError, "count(cat) stands where a truth value is needed"),
        ("true & cat", UnknownNameError, "'cat' takes 1 argument, not 0"),
        (r"(\x.true)(1 + cat(c))", SemparseError, "1 + cat(c) has no type"),
        (r"(\x.cat(x))(true)", SemparseError, "true stands where an entity is needed"),
        ("exists p_t.cat(p)", SemparseError, "cat cannot be worked out"),
        ("exists x.x", SemparseError, "e stands where t is needed"),
        ("bark(dog)", UnknownNameError, "'dog' is a predicate in 'world', not an entity"),
        ("bark(bark(d1))", SemparseError, "bark(d1) stands where an entity is needed"),
        ("ida < 3", SemparseError, "'ida' is not a number"),
        ("(iota x.cat(x)) + 1", SemparseError, "not a number"),
        (r"(\x.x(x))(\x.x(x))", LimitError, "grows without end"),
    ],
)
def test_faults(formula, error, message):
    with pytest.raises(error) as raised:
        ask(formula, SMALL)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("all x.(cat(x) -> purr(x))", "x = pepper: cat(pepper) but ¬purr(pepper)"),
        ("all x.(dog(x) -> bark(x))", "no exception in 2 cases of dog(x)"),
        ("all x.(king(x) -> bald(x))", "vacuously true: nothing satisfies king(x)"),
        ("exists x.(dog(x) & bite(x, john))", "x = rex: dog(rex), bite(rex,john)"),
        ("exists x.(cat(x) & happy(x))", "x = tom: ¬happy(tom); x = pepper: ¬happy(pepper)"),
        (
            "exists y.(cat(y) & all x.(dog(x) -> chase(x,y)))",
            "y = tom: x = rex: dog(rex) but ¬chase(rex,tom); y = pepper: x = fido: dog(fido) but ¬chase(fido,pepper)",
        ),
        ("most(pet, run)", "run(x) holds in 3 of 4 cases of pet(x)"),
        ("purr(iota x.man(x))", "¬purr(john)"),
        ("-bald(iota x.king(x))", "ιx.king(x) presupposes exactly one king, and there is none"),
        ("bark(iota x.dog(x))", "ιx.dog(x) presupposes exactly one dog, and there are 2: rex, fido"),
        ("age(rex) / 0", "(ιx.age(rex,x)) / 0 presupposes a divisor that is a number other than 0"),
    ],
)
def test_reasons(formula, reason):
    assert ask(formula).reason == reason


@pytest.mark.parametrize(
    ("formula", "complaint"),
    [
        (f"bark(iota x.own({KING}, x))", "exactly one king, and there is none"),
        ("presup(exists x.king(x), true)", "∃x.king(x), which is false"),
        ("all x.(cat(x) -> presup(purr(x), true))", "purr(pepper), which is false"),
        ("all x.(man(x) -> pet(own(x)))", "exactly one y such that own(john,y), and there are 2: fido, tom"),
        (f"(cat(rex) & bald({KING})) | bark(iota x.cat(x))", "exactly one cat, and there are 2: tom, pepper"),
    ],
)
def test_the_failure_that_counts_is_blamed(formula, complaint):
    assert ask(formula).failure.complaint == f"presupposes {complaint}"


def test_a_failure_keeps_its_origin():
    king = Bind("iota", App(Const("king"), (Var(0),)), origin=(0, 2))
    bald = App(Const("bald"), (king,))
    failure = evaluate(PETS, Op("presup", (read_formula("dog(rex)"), bald), origin=(4, 5))).failure
    assert (failure.term, failure.origin) == (king, (0, 2))
    assert evaluate(PETS, Op("presup", (read_formula("dog(tom)"), bald), (4, 5))).failure.origin == (4, 5)


def test_witnesses():
    assert ask("all x.(cat(x) -> purr(x))").witness == {"counterexamples": [{"x": "pepper"}], "more": False}
    assert ask("-exists x y.bite(x,y)").witness == {"examples": [{"x": "rex", "y": "john"}], "more": False}
    assert ask("exists x.exists x.man(x)").witness["examples"][0] == {"x": "john", "y": "john"}


def test_the_first_assignment_is_a_witness():
    world = model_from_json({"item": [f"i{n}" for n in range(101)]})
    verdict = ask("exists x y z.(item(x) & item(y) & item(z))", world)
    assert verdict.value is True and verdict.witness["more"]
    assert verdict.witness["examples"][0] == {"x": "i0", "y": "i0", "z": "i0"}


def test_long_formulas():
    barks = read_formula("exists x.bark(x)")
    assert evaluate(PETS, Op("and", (read_formula("dog(rex)"), barks) * 5000)).value is True
    assert evaluate(PETS, Op("and", (barks,) * 2000 + (read_formula(f"bald({KING})"),))).value is None
    world = read_valuation("next => {(a, b), (b, a)}")
    assert ask("next(" * 21 + "a" + ")" * 21 + " = b", world).value is True


def test_a_literal_need_not_be_in_the_world():
    assert ask("dog(literal(rex)) & -dog(literal(nobody)) & literal(nobody) != rex", PETS).value is True
    with pytest.raises(SemparseError, match="no name 'nobody'"):
        ask("dog(nobody)", PETS)


class TestMeasures:
    SHOP = read_valuation(
        """
        book => {dune, emma, kim, odes}
        press => {orbit, tor, zed}
        map => {atlas}
        price => {(dune, 0.1), (emma, 0.1), (kim, 0.7)}
        by => {(dune, orbit), (emma, orbit), (kim, tor)}
        count => {(dune, 3)}
        sum => {kim}
        """
    )

    @pytest.mark.parametrize(
        ("formula", "value", "reason"),
        [
            ("sum(book, price)", 0.9, "sum over 3 of 4 cases of book(x), leaving out for lack of a number: odes"),
            ("average(book, price) = 0.3", True, "leaving out for lack of a number: odes"),
            (r"2 * maximum(\x.by(x,orbit), price)", 0.2, "maximum over 2 cases of by(x,orbit)"),
            (r"sum(\x.by(x,zed), price)", 0, "sum over 0 cases"),
            (r"minimum(\x.by(x,zed), price)", None, "presupposes a member, and nothing satisfies by(x,zed)"),
            ("sum(map, price) < 1", None, "presupposes a member with a number, and there is none in 1 case of map(x)"),
            ("argmin(book, price)", ["dune", "emma"], ""),
            ("argmin(book, price, dune)", True, "dune has the least value, 0.1, tied with 1 more"),
            ("argmax(book, price, dune)", False, "dune has 0.1, but kim has 0.7"),
            ("argmin(book, price, odes)", False, "odes has no number to compare"),
            ("argmin(book, price, tor)", False, "¬book(tor)"),
            (r"argmin(press, \p.count(\x.by(x,p)))", ["zed"], ""),
            (r"argmax(press, \p.sum(\x.by(x,p), price))", ["tor"], ""),
            ("sum(argmin(book, price), price)", 0.2, "over 2 cases"),
            ("sum(kim) & count(dune, 3)", True, ""),
            ("accommodated(price(odes) < 1)", False, "has no value"),
        ],
    )
    def test_values_and_reasons(self, formula, value, reason):
        verdict = ask(formula, self.SHOP)
        assert verdict.value == value and reason in verdict.reason

    def test_witnesses(self):
        cheapest = [{"x": "dune"}, {"x": "emma"}]
        assert ask("minimum(book, price)", self.SHOP).witness["examples"] == cheapest
        assert ask("argmin(book, price, kim)", self.SHOP).witness["counterexamples"] == cheapest

    @pytest.mark.parametrize(
        ("formula", "message"),
        [
            ("sum(book, by)", "'by' gives no numbers"),
            ("average(dune)", "no predicate 'average'"),
            ("maximum(dune, kim)", "no predicate 'maximum'"),
            ("sum(book, cost)", "no predicate 'cost'"),
            ("possibly(book(dune))", "no possible worlds"),
        ],
    )
    def test_errors(self, formula, message):
        with pytest.raises(SemparseError, match=message):
            ask(formula, self.SHOP)


class TestTablesFollowTheFacts:
    """A ring of 2,000 entities, under a row limit far below the number of pairs."""

    RING = model_from_json({"next": [[n, (n + 1) % 2000] for n in range(2000)], "node": list(range(2000))})

    @pytest.fixture(autouse=True)
    def _low_limit(self, monkeypatch):
        monkeypatch.setattr(limits.ROWS, "default", 20_000)

    @pytest.mark.parametrize(
        ("formula", "value"),
        [
            ("exists y.(node(y) & all x.(node(x) -> next(x,y)))", False),
            ("all x.exists y.(x != y & -next(x,y) & -next(y,x))", True),
            ("exists x y z.(-next(x,y) & -next(y,z))", True),
            ("all x y.(next(x,y) <-> next(y,x))", False),
            ("all x.exists y.(next(y,x) | node(y))", True),
            ("all x y.(node(x) | -node(y))", True),
            ("exists x y z.(next(x,y) & next(y,z) & next(z,x))", False),
            ("all x.exists y.(node(y) & next(x) <= next(y))", True),
            (r"exists x.(count(\y.(node(y) & y > x)) = 1999)", True),
            (r"all x.most(node, \y.-next(x,y))", True),
            ("all x y.((node(x) & node(y) & next(x) = next(y)) -> x = y)", True),
        ],
    )
    def test_no_cross_product(self, formula, value):
        verdict = ask(formula, self.RING)
        assert verdict.value is value and "limit" not in verdict.reason

    def test_a_table_past_the_limit_is_refused(self):
        with pytest.raises(LimitError, match="4,000,000 rows"):
            ask("node(x) & node(y)", self.RING)

    def test_the_limit_can_be_raised(self):
        pairs = "node(x) & node(y) & x < 20"
        with pytest.raises(LimitError, match=r"40,000 rows \(the limit is 20,000 .* --limit rows=N"):
            ask(pairs, self.RING)
        with limits.with_limits(rows=40_000), pytest.raises(LimitError, match="lists at least 80,000 values"):
            ask(pairs, self.RING)
        with limits.with_limits(rows=800_000):
            assert len(ask(pairs, self.RING).value) == 40_000

    @pytest.mark.parametrize(
        ("formula", "message"),
        [
            ("node(x) & node(y) & node(z) & x < 3 & y < 3", "18,000 rows of 3 columns, which count as 27,000"),
            (r"count(\n.exists x.(node(x) & (n = x + 0.25 | n = x + 0.5 | n = x + 0.75)))", "calculates at least"),
        ],
    )
    def test_the_limit_weighs_what_rows_hold(self, formula, message):
        with pytest.raises(LimitError, match=message):
            ask(formula, self.RING)

    def test_work_that_cannot_end_in_time_is_refused_early(self):
        budget, tried = WorkBudget(), []
        with pytest.raises(LimitError, match="set to try far more"):
            for at in budget.pieces(1_000):
                tried.append(at)
                budget.spend(10_000)
        assert len(tried) == 7

    def test_an_explanation_past_the_limit_leaves_the_value(self):
        verdict = ask("all x y.((x < y | next(x,y)) -> true)", self.RING)
        assert verdict.value is True and "limit" in verdict.reason
