"""The polarity of a formula's predicates: in `all x.(dog(x) -> bark(x))`, `dog` is negative and `bark` positive.

Two formulas that can each be true can both be true, unless some predicate is positive in one and negative in the other
(Lyndon 1959). Comparisons and equations count as no predicate, and nor does a detail, as every clause shares its tense
with every other.

Cost: linear in the formula.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from semparse.logic.operations import operator, parts
from semparse.logic.operators import BUILTINS
from semparse.logic.shapes import builtin, head_operator
from semparse.logic.terms import App, Bind, Const, Op, Term

UPWARD, DOWNWARD, NEITHER = 1, -1, 0  # so that nested contexts multiply

_Occurrences = set[tuple[str, int]]  # predicates, each with the monotonicity of a context that it stands in


class Polarities(NamedTuple):
    """The predicates that occur positively, and those that occur negatively."""

    positive: frozenset[str] = frozenset()
    negative: frozenset[str] = frozenset()

    @property
    def words(self) -> frozenset[str]:
        return self.positive | self.negative

    def opposes(self, other: Polarities) -> bool:
        return not (self.positive.isdisjoint(other.negative) and self.negative.isdisjoint(other.positive))


def monotonicity(term: Term) -> list[int]:
    """Of a term in each of its `parts`, by the table of operators: `[DOWNWARD, UPWARD]` for `p -> q`."""
    row, size = head_operator(term), len(parts(term))
    if row is None:
        return [NEITHER] * size
    upward = size if row.upward == len(row.operands) else row.upward  # `and` takes any number of operands
    return [DOWNWARD] * row.downward + [NEITHER] * (size - row.downward - upward) + [UPWARD] * upward


def united(found: Iterable[Polarities]) -> Polarities:
    return Polarities(*[frozenset[str]().union(*side) for side in zip(*found, strict=True)])


def polarities(*terms: Term) -> Polarities:
    return _of_term(terms[0]) if len(terms) == 1 else united(map(_of_term, terms))


@lru_cache(maxsize=4096)  # a conversation repeats its common ground
def _of_term(term: Term) -> Polarities:
    found: _Occurrences = set()
    _collect(term, UPWARD, found, found)
    return _by_polarity(found)


def asserted_and_presupposed(term: Term) -> tuple[Polarities, Polarities]:
    asserted: _Occurrences = set()
    presupposed: _Occurrences = set()
    _collect(term, UPWARD, asserted, presupposed)
    return _by_polarity(asserted), _by_polarity(presupposed)


def _by_polarity(found: _Occurrences) -> Polarities:
    positive = frozenset([word for word, context in found if context != DOWNWARD])
    return Polarities(positive, frozenset([word for word, context in found if context != UPWARD]))


def _collect(term: Term, context: int, asserted: _Occurrences, presupposed: _Occurrences) -> None:
    name, inner, directions = operator(term), parts(term), monotonicity(term)
    if name == "presup":
        apart = asserted is not presupposed
        _collect(inner[0], UPWARD if apart or context == UPWARD else NEITHER, presupposed, presupposed)
        _collect(_nuclear_scope(inner[1], inner[0]) if apart else inner[1], context, asserted, presupposed)
        return
    if type(term) is App and type(term.function) is Const and term.function.name not in BUILTINS:
        asserted.add((term.function.name, context))
    elif name == "iota":
        asserted = presupposed
    elif builtin(term, "plug") or (type(term) is Op and not any(directions)):
        presupposed = asserted  # an equation between descriptions says nothing but what they do
    for at in range(1 if name == "detail" else 0, len(inner)):
        if inner[at].size > 1:  # a bare name is no predicate
            _collect(inner[at], context * directions[at], asserted, presupposed)


def _nuclear_scope(body: Term, condition: Term) -> Term:
    """A universal whose restrictor is presupposed to be non-empty asserts only its scope."""
    match body:
        case Bind("all", Op("implies", (limit, scope))) if polarities(limit).words <= polarities(condition).words:
            return scope
    return body
