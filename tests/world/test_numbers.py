"""Numbers are exact, from every source, and held against Python's fractions."""

import json
import operator
from fractions import Fraction
from pathlib import PureWindowsPath
from random import Random

import numpy as np
import pytest

from semparse import SemparseError, World, load_world
from semparse.logic import read_formula
from semparse.world.arithmetic import Numbers, aggregate
from semparse.world.tables.readers import databases
from tests.world.generate import database
from tests.world.naive import ARITHMETIC, MEASURES, ORDER, Naive

TINY = Fraction(1, 10**30)
POOLS = [
    [0, 1, -2, 3, *map(Fraction, ("0.1", "0.2", "0.3", "-1.1", "3.3", "0.000001"))],
    [2**53, 2**53 + 1, 2**62 - 1, 2**63, -(2**63), 2**63 + 1, 10**400, 10**400 + 1, 3037000500, 1],
    [Fraction(1, 3), Fraction(1, 3) + TINY, Fraction(repr(1 / 3)), Fraction(repr(0.1 + 0.2)), TINY, TINY**12, 0, 3],
]


def fractions(numbers):
    pairs = zip(*[part.tolist() for part in numbers.ratios()], strict=True)
    return [Fraction(*pair) if valid else None for pair, valid in zip(pairs, numbers.valid, strict=True)]


@pytest.mark.parametrize("pool", [*POOLS, [n for pool in POOLS for n in pool]], ids=["short", "big", "close", "all"])
def test_columns_against_fractions(pool):
    random = Random(0)
    for _ in range(40):
        a, b = (random.choices([*map(Fraction, pool), None], k=8) for _ in range(2))
        left, right, groups = Numbers.of(a), Numbers.of(b), random.choices(range(3), k=8)
        name, calculate = random.choice([*ARITHMETIC.items()])
        a = [None if None in (x, y) or (name == "/" and not y) else calculate(x, y) for x, y in zip(a, b, strict=True)]
        left = left.calculate(name, right)
        assert fractions(left) == a
        ranks = np.split(Numbers.concatenate(left, right).ranks(), 2)
        for name, test in (ORDER | {"=": operator.eq}).items():
            expected = [None not in pair and test(*pair) for pair in zip(a, b, strict=True)]
            assert left.compare(name, right).tolist() == test(*ranks).tolist() == expected
        for name, measure in MEASURES.items():
            members = [[x for x, at in zip(a, groups, strict=True) if at == n and x is not None] for n in range(3)]
            found = fractions(aggregate(name, left, np.array(groups), 3))
            assert found == [measure(each) if each else None for each in members]


@pytest.mark.parametrize("pool", POOLS, ids=["short", "big", "close"])
def test_formulas_against_the_naive_evaluator(pool, monkeypatch):
    monkeypatch.setattr("semparse.world.solver.SMALL_PRODUCT", 0)
    random, a, b = Random(1), "(iota n.net(x,n))", "(iota n.tax(x,n))"
    for _ in range(10):
        facts = {name: [[row, random.choice(pool)] for row in "pqrs"] for name in ("net", "tax")}
        facts["row"] = list("pqrs")
        value = f"({a} {random.choice('+-*/')} {b})"
        for text in (
            rf"\x.(row(x) & {value} {random.choice([*ORDER, '='])} {a})",
            rf"\y.argmax(\x.row(x), \x.{value}, y)",
            rf"\y.(row(y) & average(\x.row(x), \x.{value}) < (iota n.net(y,n)))",
            rf"\y.argmin(\x.row(x), \x.({a} * maximum(\z.(row(z) & z != x), \z.(iota n.tax(z,n)))), y)",
            r"\x.exists m n y.(net(x,m) & tax(y,n) & m < n)",
        ):
            expected = Naive(facts).evaluate(read_formula(text))
            assert {(each,) for each in World.from_dict(facts).evaluate(text)} == expected, (text, facts)


ROWS = [("a", "1.10", "2.20", "3.30"), ("b", "0.1", "9007199254740993", "0.10000000000000000001")]
ROWS += [("c", "-1", "9223372036854775809", "9223372036854775808")]
COLUMNS = {name: [f'["{row[0]}", {row[at]}]' for row in ROWS] for at, name in enumerate(["net", "tax", "total"], 1)}
FILES = {
    "t.csv": "\n".join(map(",".join, [("name", *COLUMNS), *ROWS])),
    "t.json": "{" + ", ".join(f'"{name}": [{", ".join(rows)}]' for name, rows in COLUMNS.items()) + "}",
    "t.val": "\n".join(f"{name} => {{{', '.join(rows)}}}" for name, rows in COLUMNS.items())
    .replace("[", "(")
    .replace("]", ")"),
}


@pytest.mark.parametrize("name", FILES)
def test_files(tmp_path, name):
    (tmp_path / name).write_text(FILES[name])
    value = load_world(tmp_path / name).evaluate
    assert value("net(x) + tax(x) = total(x)") == ["a", "c"]
    assert value("net(x) < total(x)") == ["a", "b", "c"]
    found = [value("net(a) + tax(a)"), value("tax(b)"), value("tax(c) - total(c)")]
    assert json.dumps(found) == "[3.3, 9007199254740993, 1]"
    assert str(value("total(b)")) == "0.10000000000000000001"


def test_long_codes_are_text_but_can_be_calculated_with(tmp_path):
    (tmp_path / "t.csv").write_text(f"name,n,m\nAl,{2**53 + 1},1\nBo,{2**53},{2**64}\nCy,,2")
    value = load_world(tmp_path / "t.csv").evaluate
    assert value("n(Al)") == str(2**53 + 1) and value("sum(t, n) + maximum(t, m)") == 2**54 + 1 + 2**64
    for formula in f"n(x) > {2**53}", f"n(x) = {2**53 + 1}", "n(x) = n(Bo) + 1", "n(x, n(Bo) + 1)", "argmax(t, n, x)":
        assert value(formula) == ["Al"], formula


def test_a_database(tmp_path):
    rows = f"('Al', {2**63 - 1}, 0.1, {2**53 + 1}), ('Bo', {2**63 - 2}, 0.2, 0.5)"
    path = database(tmp_path / "d.db", f"create table t(name, n integer, r real, any); insert into t values {rows}")
    found = map(load_world(path).evaluate, ["argmax(t, n, x)", "sum(t, n)", "sum(t, r)", "any(Al)"])
    assert list(found) == [["Al"], 2**64 - 3, 0.3, 2**53 + 1]


def test_a_share_is_not_the_host_of_a_uri():
    assert databases._uri(PureWindowsPath(r"\\server\share\a b.db")) == "file:////server/share/a%20b.db"
    assert databases._uri(PureWindowsPath(r"C:\d.db")) == "file:///C:/d.db"


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("0.1 + 0.2 = 0.3 & 1/3 * 3 = 1 & 1/3 > 0.3333333333333333 & 1e308 * 10 > 1e308", True),
        ("9007199254740993 > 9007199254740992", True),
        ("rate + 0.2", 0.3),
        ("n = 35 / 2 | n = 17.5 | n = 6 / 2", [3, 17.5]),
        ("1 / 3", 1 / 3),
    ],
)
def test_answers(formula, value):
    assert repr(World.from_dict({"rate": 0.1}).evaluate(formula)) == repr(value)


def test_a_sum_of_many_quotients_is_rounded_far_past_a_float():
    world = World.from_dict({"n": list(range(1, 20_001))})
    assert world.evaluate(r"sum(n, \x.(1 / x))") == 10.480728217229327


def test_a_number_may_not_grow_without_end():
    with pytest.raises(SemparseError, match="more than 4,000 digits"):
        World.from_dict({}).evaluate(" * ".join(["1e300"] * 14))
