"""The table of operators, sorts, exact numerals, and opening a binder."""

import ast
import re
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, strategies

from semparse.logic import EVENT, E, T, TypeClash, bind, infer_type, read_formula, unbind
from semparse.logic.numbers import exact, numeral
from semparse.logic.operators import TABLE
from semparse.logic.shapes import evident_type
from semparse.logic.sorts import DEGREE
from semparse.logic.types import infer_sorts
from semparse.query.linking.linker import OPERATORS

ROOT = Path(__file__).parents[2]


def spelt(node):
    """The strings that an argument or a pattern can be: `"a"`, `"a" | "b" as name`, or `"a" if p else "b"`."""
    if isinstance(node, ast.Constant):
        yield node.value
    elif isinstance(node, ast.pattern | ast.IfExp):
        for child in ast.iter_child_nodes(node):
            yield from spelt(child)


def constants(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(ast.Name("Const"), [name, *_]) | ast.MatchClass(ast.Name("Const"), [name, *_]):
                yield from spelt(name)


def named_in(paths):
    sources = [path.read_text("utf-8") for path in paths]
    return {name for source in sources if "Const(" in source for name in constants(source) if name.isidentifier()}


QUERIES = {*ROOT.glob("semparse/query/**/*.py"), ROOT / "pragmatics/conversation/queries.py"}


def test_the_engine_names_no_constant_outside_the_table():
    used = named_in({path for each in ("semparse", "pragmatics") for path in ROOT.glob(f"{each}/**/*.py")} - QUERIES)
    assert {"accommodated", "argmin", "minimum"} <= used <= {each.name for each in TABLE}


def test_the_linker_names_no_constant_outside_the_table_of_queries():
    rows = re.findall(r"^#   .*", (ROOT / "grammars/english/data/questions.cfg").read_text("utf-8"), re.MULTILINE)
    listed = set(re.findall(r"\w+", " ".join(re.findall("`(.*?)`", " ".join(rows)))))
    assert {"figure", "previous"} <= named_in(QUERIES) | OPERATORS.keys() <= listed


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("most(\\x.dog(x), bark)", T),
        ("presup(rain, sum(\\x.dog(x), age))", DEGREE),
        ("iota x.dog(x)", E),
        ("count(a)", None),
        ("degree(tall,a)", DEGREE),
        ("past(a)", None),
        ("\\x.dog(x)", None),
    ],
)
def test_evident_types(formula, expected):
    assert evident_type(read_formula(formula)) == expected


@pytest.mark.parametrize(
    ("formula", "sort"),
    [("exists e.bark(e,a)", EVENT), ("exists d.bark(d,a)", None), ("exists x.all y.(see(x,y) & past(x))", EVENT)],
)
def test_a_sort_is_declared_or_inferred_and_survives_opening(formula, sort):
    binder = infer_sorts(read_formula(formula))
    closed = bind("exists", *unbind(binder))
    assert (closed, closed.sort, str(closed)) == (binder, sort, str(binder))


def test_a_clash_names_its_variables():
    with pytest.raises(TypeClash, match=r"^y\(x\) has no type: e stands where .* as x is e and y is e"):
        infer_type(read_formula("all x.exists y.(see(x,y) & y(x))"))


@given(strategies.floats(allow_nan=False, allow_infinity=False) | strategies.fractions())
def test_a_numeral_is_exact(number):
    assert Fraction(numeral(exact(number)).strip("()")) == exact(number)
    assert float(exact(number)) == float(number)
