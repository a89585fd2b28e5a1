"""Which predicates a formula affirms, and which it denies.

Two formulas that can each be true can both be true, unless some predicate is positive in one and negative in the other
(Lyndon 1959). Comparisons and equations count as no word, and nor does a detail, as every clause shares its tense with
every other.

Cost: linear in the formula.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from semparse.logic import BUILTINS, App, Bind, Const, Op, Term
from semparse.logic.shapes import head_operator

_POSITIVE, _NEGATIVE, _EITHER = 1, 2, 3
_FLIPPED = {_POSITIVE: _NEGATIVE, _NEGATIVE: _POSITIVE, _EITHER: _EITHER}

_Found = dict[str, int]


class Signs(NamedTuple):
    """The predicates that occur positively, and those that occur negatively."""

    positive: frozenset[str] = frozenset()
    negative: frozenset[str] = frozenset()

    @property
    def words(self) -> frozenset[str]:
        return self.positive | self.negative

    def either(self) -> Signs:
        """Those of a formula that may be affirmed or denied."""
        return Signs(self.words, self.words)


class Sides(NamedTuple):
    """The signs of what a formula says, and of what it takes for granted."""

    said: Signs
    granted: Signs


def united(found: Iterable[Signs]) -> Signs:
    return Signs(*[frozenset[str]().union(*side) for side in zip(*found, strict=True)])


def signs(*terms: Term) -> Signs:
    return _signs(terms[0]) if len(terms) == 1 else united(map(_signs, terms))


@lru_cache(maxsize=4096)  # a conversation repeats its common ground
def _signs(term: Term) -> Signs:
    found: _Found = {}
    _note(term, _POSITIVE, found, found)
    return _as_signs(found)


def sides(term: Term) -> Sides:
    said: _Found = {}
    granted: _Found = {}
    _note(term, _POSITIVE, said, granted)
    return Sides(_as_signs(said), _as_signs(granted))


def _as_signs(found: _Found) -> Signs:
    positive = frozenset([word for word, sign in found.items() if sign & _POSITIVE])
    return Signs(positive, frozenset([word for word, sign in found.items() if sign & _NEGATIVE]))


def _note(term: Term, sign: int, said: _Found, granted: _Found) -> None:
    """A bare name is no predicate."""
    if type(term) is App:
        name = term.function.name if type(term.function) is Const else None
        if name and name not in BUILTINS:
            said[name] = said.get(name, 0) | sign
        known = head_operator(term)
        first = len(term.args) - (known.upward if known else 0)
        for at, arg in enumerate(term.args):
            if arg.size > 1:
                _note(arg, sign if at >= first else _EITHER, said, said if name == "accommodated" else granted)
    elif type(term) is Bind:
        _note(term.body, *((_EITHER, granted) if term.kind == "iota" else (sign, said)), granted)
    elif type(term) is Op:
        name, args = term.name, term.args
        if name in ("and", "or", "event", "detail"):
            for arg in args[name == "detail" :]:
                _note(arg, sign, said, granted)
        elif name in ("not", "implies"):
            for at, arg in enumerate(args):
                _note(arg, sign if at else _FLIPPED[sign], said, granted)
        elif name == "presup":
            apart = said is not granted
            _note(args[0], _POSITIVE if apart else sign | _POSITIVE, granted, granted)
            _note(_scope_alone(args[1], args[0]) if apart else args[1], sign, said, granted)
        else:  # an equation between descriptions says nothing but what they do
            for arg in args:
                _note(arg, _EITHER, said, said)


def _scope_alone(body: Term, condition: Term) -> Term:
    """Where it is granted that there are some, a universal says only its scope: it takes no new thing to deny it."""
    match body:
        case Bind("all", Op("implies", (restrictor, scope))) if signs(restrictor).words <= signs(condition).words:
            return scope
    return body
