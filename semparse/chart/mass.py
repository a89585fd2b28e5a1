"""A PCFG's probability mass: the probability that a derivation ends. `S -> S S [0.6] | 'a' [0.4]` has 2/3.

The masses are the least non-negative solution of `x = P(x)`, with a monomial for each rule. A strongly connected
component has mass 1 exactly if it loses no rule and its matrix of expected children has a spectral radius of at most
one (Etessami and Yannakakis 2009). The other masses are found by iteration, at one pass over the rules a step. In a
small system, a Gröbner basis then gives a polynomial in one mass, and the iteration says which root it is.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from semparse.chart.graph import derivable, strong_components
from semparse.chart.steps import Memo
from semparse.errors import SemparseError
from semparse.grammar import Rule, RuleSet, Word
from semparse.logic.numbers import Number, exact

MAX_CATEGORIES, MAX_DEGREE, MAX_DIGITS = 8, 16, 40  # past these a mass is a float, since elimination would stall
_MAX_STEPS = 20_000


class Monomial(NamedTuple):
    head: str
    children: list[str]
    probability: float
    rule: Rule


def is_pcfg(grammar: RuleSet) -> bool:
    """With features or `%factors`, and in a CCG, weights are scores that need not sum to anything."""
    plain = grammar.ground and grammar.weighted and not grammar.factors
    return plain and all(isinstance(item, (str, Word)) for rule in grammar.written for item in (rule.lhs, *rule.rhs))


class Mass:
    """The masses of a category and of those below it."""

    def __init__(self, grammar: RuleSet, root: str) -> None:
        if not is_pcfg(grammar):
            raise SemparseError("only a PCFG has a probability mass: a CFG with weights, and no features or %factors")
        self.root, self.written = root, defaultdict[str, list[Rule]](list)
        for rule in grammar.written:
            self.written[str(rule.lhs)].append(rule)
        self.totals = {name: math.fsum(rule.weight or 0 for rule in own) for name, own in self.written.items()}
        self._exact_totals = Memo[str, Number](lambda name: sum(exact(r.weight or 0) for r in self.written[name]))
        every = [
            Monomial(name, [item for item in rule.rhs if type(item) is str], rule.weight / self.totals[name], rule)
            for name, own in self.written.items()
            for rule in own
            if rule.weight
        ]
        live = derivable((each.head, each.children) for each in every)
        leaky = {each.head for each in every if not live.issuperset(each.children)}
        self._terms = defaultdict[str, list[Monomial]](list)
        for each in every:
            if live.issuperset(each.children):
                self._terms[each.head].append(each)
        self.deficient: dict[str, None] = {}  # the categories with a mass below 1
        self.runaway: list[list[Monomial]] = []  # the rules of each recursion that loses mass by itself
        self._small = True
        for names in strong_components([root], lambda name: [c for each in self._terms[name] for c in each.children]):
            inside, terms = set(names), [each for name in names for each in self._terms[name]]
            recursion = [each._replace(children=[c for c in each.children if c in inside]) for each in terms]
            if runaway := any(len(each.children) > 1 for each in recursion) and self._grows(names, recursion):
                self.runaway.append(recursion)
            below = (child for each in terms for child in each.children)
            if runaway or not terms or inside & leaky or not self.deficient.keys().isdisjoint(below):
                self.deficient |= dict.fromkeys(names)

    def _fraction(self, term: Monomial) -> Fraction:
        return Fraction(exact(term.rule.weight or 0), self._exact_totals[term.head])

    def _grows(self, names: list[str], terms: list[Monomial]) -> bool:
        """Whether the matrix M of expected children has a spectral radius above one."""
        if len(names) > MAX_CATEGORIES:
            self._small = False
            return _radius_above_one(names, terms)
        rows: dict[str, Any] = {name: Counter({name: Fraction(1)}) for name in names}
        for each in terms:
            for child in each.children:
                rows[each.head][child] -= self._fraction(each)
        # It has not exactly if, in Gaussian elimination of I - M, all pivots but the last are positive.
        for name in names[:-1]:
            if (pivot := rows.pop(name))[name] <= 0:
                return True
            for row in rows.values():
                row.subtract({other: value * row[name] / pivot[name] for other, value in pivot.items()})
        return bool(rows[names[-1]][names[-1]] < 0)

    @cached_property
    def _system(self) -> list[Monomial]:
        """The terms of the deficient categories, with 1 put for the mass of any other."""
        terms = (each for name in self.deficient for each in self._terms[name])
        return [each._replace(children=[c for c in each.children if c in self.deficient]) for each in terms]

    @cached_property
    def estimates(self) -> dict[str, float]:
        """The deficient categories' masses, approached from below."""
        import numpy as np

        heads, probabilities, owners, children = _arrays(list(self.deficient), self._system)
        mass: Any = np.zeros(len(self.deficient))
        for _ in range(_MAX_STEPS + len(mass)):
            products = probabilities.copy()
            np.multiply.at(products, owners, mass[children])
            mass, old = np.bincount(heads, products, len(mass)), mass
            if (mass - old <= 1e-15 * mass).all():
                break
        return dict(zip(self.deficient, map(float, mass), strict=True))

    def value(self) -> Any:
        """The root's mass: a sympy number, or a float if the system is too large."""
        estimate = self.estimates[self.root] if self.deficient else 1.0
        degrees = {each.head: len(each.children) for each in sorted(self._system, key=lambda each: len(each.children))}
        degree = math.prod(filter(None, degrees.values()))  # Bézout's bound on the number of solutions
        if not self._small or len(self.deficient) > MAX_CATEGORIES or degree > MAX_DEGREE:
            return estimate
        if degree * max((len(str(self._fraction(each).denominator)) for each in self._system), default=0) > MAX_DIGITS:
            return estimate
        import sympy

        if not self.deficient or not self._terms[self.root]:
            return sympy.Integer(int(estimate))
        unknowns = {name: sympy.Dummy() for name in sorted(self.deficient, key=self.root.__eq__)}
        sums = {name: [-unknown] for name, unknown in unknowns.items()}
        for each in self._system:
            sums[each.head].append(math.prod(map(unknowns.__getitem__, each.children)) * self._fraction(each))
        basis = sympy.groebner([sympy.Add(*each) for each in sums.values()], *unknowns.values(), order="grevlex")
        if not basis.is_zero_dimensional:
            return estimate
        in_root = sympy.Poly(basis.fglm("lex").exprs[-1], unknowns[self.root])
        polynomial = in_root.replace(unknowns[self.root], sympy.Symbol("x")).sqf_part()
        # The smaller roots are counted, since sympy can take long to evaluate one that is close to a simple fraction.
        smaller = polynomial.intervals(sup=sympy.Rational(estimate * (1 - 1e-9)), fast=True)
        return polynomial.real_roots()[len(smaller)]


def _arrays(names: list[str], terms: list[Monomial]) -> tuple[Any, ...]:
    """Each term's head and probability; and for each child of a term, the term and the child."""
    import numpy as np

    index = {name: i for i, name in enumerate(names)}
    links = np.array([(i, index[child]) for i, each in enumerate(terms) for child in each.children], int)
    heads, probabilities = [index[each.head] for each in terms], [each.probability for each in terms]
    return np.array(heads, int), np.array(probabilities, float), *links.reshape(-1, 2).T


def _radius_above_one(names: list[str], terms: list[Monomial]) -> bool:
    """By power iteration, whose least and greatest ratios bound the spectral radius."""
    import numpy as np

    heads, probabilities, owners, children = _arrays(names, terms)
    vector = np.ones(len(names))
    for _ in range(_MAX_STEPS // 10):
        grown = np.bincount(heads[owners], probabilities[owners] * vector[children], len(names))
        above = grown > vector * (1 + 1e-6)
        if above.all() or not above.any():
            return bool(above.all())
        vector = (vector + grown) / (vector + grown).max()  # with the old one added, a periodic matrix settles too
    return False
