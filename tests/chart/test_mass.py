"""A PCFG's exact mass, against known values and against iterating its equations."""

import math
from random import Random

import pytest
import sympy

from semparse import Grammar, SemparseError


@pytest.mark.parametrize(
    ("text", "mass"),
    [
        ("S -> S S [0.6] | 'a' [0.4]", "2/3"),
        ("S -> S S [2] | 'a' [1]", "1/2"),
        ("S -> S S [0.5] | 'a' [0.5]", "1"),
        ("S -> S S [0.5000000001] | 'a' [0.4999999999]", "4999999999/5000000001"),
        ("S -> S S [0.5] | A [0.5]\nA -> A A [0.5] | 'a' [0.5]", "1"),
        ("S -> S S [0.5] | A [0.5]\nA -> A A [0.6] | 'a' [0.4]", "1 - sqrt(3)/3"),
        ("S -> S S S [0.5] | 'a' [0.5]", "(sqrt(5) - 1)/2"),
        ("S -> 'a' [0.3] | 'a' S [0.3] | A [0.2] | Undefined [0.2]\nA -> A [1]", "3/7"),
        ("S -> S 'a' [1] | 'a' [0]", "0"),
    ],
)
def test_known_masses(text, mass):
    assert Grammar.from_text(text).mass() == sympy.expand(mass)


def test_against_iteration():
    random = Random(0)
    for _ in range(25):
        sides = {name: [[], *(random.choices("SAB", k=random.randint(1, 2)) for _ in "12")] for name in "SAB"}
        weights = {name: [random.randint(1, 5), random.randint(1, 9), random.randint(1, 9)] for name in sides}
        rules = [(name, *each) for name in sides for each in zip(sides[name], weights[name], strict=True)]
        mass = dict.fromkeys(sides, 0.0)
        for _ in range(500):
            mass = {
                n: sum(w * math.prod(map(mass.get, s)) for h, s, w in rules if h == n) / sum(weights[n]) for n in sides
            }
        exact = Grammar.from_text("\n".join(f"{n} -> 'a' {' '.join(side)} [{w}]" for n, side, w in rules)).mass("A")
        assert exact.is_algebraic and float(exact) == pytest.approx(mass["A"], abs=1e-2 if exact == 1 else 1e-5), rules


@pytest.mark.parametrize(("weight", "mass"), [(6, 2 / 3), (3, 1)])
def test_a_large_grammar_has_a_float(weight, mass):
    text = "\n".join(f"A{i} -> A{(i + 1) % 40} A{i} [{weight}] | 'a' [4]" for i in range(40))
    found = Grammar.from_text(text).mass()
    assert type(found) is float and found == pytest.approx(mass, rel=1e-12)


@pytest.mark.parametrize("text", ["S -> 'a'", "S[f=a] -> 'a' [1]"])
def test_only_a_pcfg_has_one(text):
    with pytest.raises(SemparseError, match="only a PCFG"):
        Grammar.from_text(text).mass()
