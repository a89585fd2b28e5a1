"""How a formula's operands group: the precedence of operators, and how far a binder reaches.

A binder covers the next unit, and more of its chain only where its variable would otherwise be free. So a chain is
grouped when all of it has been read, and until the whole formula has been, every bare name is a `Free`.
"""

from __future__ import annotations

import re
from collections import deque
from itertools import islice, takewhile
from typing import NamedTuple

from semparse.logic.operations import parts, subterms
from semparse.logic.terms import App, Bind, Const, Free, Op, Term

# Each level of precedence, loosest first.
_LEVELS = [
    {"iff": "<-> <=> iff ↔ ⇔ ⟷ ≡"},
    {"implies": "-> => implies → ⇒ ⟶ ⊃"},
    {"or": "| or ∨", "xor": "⊕"},
    {"and": "& ^ and ∧"},
    {"=": "= ==", "!=": "!= ≠", "<": "<", "<=": "<= ≤", ">": ">", ">=": ">= ≥"},
    {"+": "+", "-": "- − –"},
    {"*": "* ×", "/": "/"},
]
OPERATORS = {
    spelling: (level, name)
    for level, names in enumerate(_LEVELS)
    for name, spellings in names.items()
    for spelling in spellings.split()
}
_COMPARISON = OPERATORS["="][0]
_NEGATED = {"xor": "iff", "!=": "="}
_JOINED = re.compile(r"[A-Z](?:[a-z][0-9]*){1,3}")  # `Fx`, as some textbooks write `F(x)`
_PRESUP = Free("presup")


class Unclear(Exception):
    """Its writer may have meant something else. It has the offset in the formula, and the reason."""


class Piece(NamedTuple):
    """A term in which every bare name is still a `Free`, and those of them that it does not bind."""

    term: Term
    names: frozenset[str]


class Prefix(NamedTuple):
    """A negation, a modal operator or a binder."""

    kind: str
    names: list[str]
    at: int


class Operand(NamedTuple):
    """One that has prefixes is not yet a term, since they may cover more of the chain."""

    prefixes: list[Prefix]
    piece: Piece


class _Link(NamedTuple):
    """An operator, and the operand after it."""

    sign: str
    at: int
    piece: Piece

    @property
    def level(self) -> int:
        return OPERATORS[self.sign][0]


def _names(pieces: list[Piece]) -> frozenset[str]:
    return frozenset().union(*[piece.names for piece in pieces])


def grouped(first: Operand, rest: list[tuple[str, int, Operand]], bound: frozenset[str]) -> Piece:
    """A chain as one term. Each later operand comes with its operator and that one's offset."""
    tail: deque[_Link] = deque()
    later: set[str] = set()
    for sign, at, operand in reversed(rest):  # right to left, so that the nearest binder gets a variable first
        piece = _covered(operand, tail, bound, later)
        tail.appendleft(_Link(sign, at, piece))
        later |= piece.names
    return _fold(_covered(first, tail, bound, later), list(tail))


def applied(prefixes: list[Prefix], piece: Piece, calls: list[list[Piece]], bare: bool) -> Operand:
    """As in NLTK, `\\x.walk(x)(john)` applies the lambda, unless the later arguments need its variables."""
    if len(calls) <= bare:
        return Operand(prefixes, _call(piece, calls))
    lambdas = list(takewhile(lambda prefix: prefix.kind == "lambda", reversed(prefixes)))
    own = {name for prefix in lambdas for name in prefix.names}
    needed = [i + 1 for i, c in enumerate(calls) if any(n in own or n[0] == "$" for n in _names(c))]
    inside = max([int(bare), *needed]) if lambdas else len(calls)
    piece = _call(piece, calls[:inside])
    if not calls[inside:]:
        return Operand(prefixes, piece)
    for prefix in lambdas:
        piece = _prefixed(prefix, piece)
    return Operand(prefixes[: -len(lambdas)], _call(piece, calls[inside:]))


def _covered(operand: Operand, tail: deque[_Link], bound: frozenset[str], later: set[str]) -> Piece:
    """An operand under its prefixes, which take from `tail` as much as they cover."""
    piece = operand.piece
    for prefix in reversed(operand.prefixes):
        if tail:
            loose_end = prefix.kind == "iota" and type(piece.term) is not Free  # `iota x.king(x) = john`
            count = _reach(tail, (set(prefix.names) - bound) & later, over_comparisons=not loose_end)
            piece = _fold(piece, [tail.popleft() for _ in range(count)])
        if prefix.kind != "lambda":
            _check(prefix, piece)
        piece = _prefixed(prefix, piece)
    return piece


def _check(prefix: Prefix, body: Piece) -> None:
    """Refuses a quantifier that would not mean what its writer thinks."""
    if prefix.kind == "one" and len(prefix.names) > 1:
        raise Unclear(prefix.at, "expected one variable after '∃!'")
    unused = set(prefix.names) - body.names
    for word in sorted(filter(_JOINED.fullmatch, body.names)) if unused else ():
        args = re.findall("[a-z][0-9]*", word)
        used = (each for part in subterms(body.term) if type(part) is App for each in parts(part))
        if unused.intersection(args) and Free(word) not in used:
            hint = f"'{word}' is one name, so write {word[0]}({','.join(args)})"
            raise Unclear(prefix.at, f"'{min(unused.intersection(args))}' is bound but never used: {hint}")


def _reach(tail: deque[_Link], names: set[str], over_comparisons: bool) -> int:
    """How many more operands a prefix covers: to its variables' last use, and what binds tighter."""
    count = max((i + 1 for i, link in enumerate(tail) if link.piece.names & names), default=0) if names else 0
    if not count and not over_comparisons:
        return 0
    loosest = min([_COMPARISON - 1] + [link.level for link in islice(tail, count)])
    return count + len(list(takewhile(lambda link: link.level > loosest, islice(tail, count, None))))


def _prefixed(prefix: Prefix, piece: Piece) -> Piece:
    term = piece.term
    if not prefix.names:
        return Piece(Op("not", (term,)) if prefix.kind == "not" else App(Const(prefix.kind), (term,)), piece.names)
    for name in reversed(prefix.names):
        term = Bind(prefix.kind, term, name)
    return Piece(term, piece.names.difference(prefix.names))


def _call(function: Piece, calls: list[list[Piece]]) -> Piece:
    for call in calls:
        args = tuple(piece.term for piece in call)
        presup = len(args) == 2 and function.term == _PRESUP
        term = Op("presup", args) if presup else App(function.term, args)
        function = Piece(term, _names([function, *call]))
    return function


def _fold(first: Piece, rest: list[_Link]) -> Piece:
    """Split a chain at its loosest operators."""
    if not rest:
        return first
    levels = [link.level for link in rest]
    level = min(levels)
    cuts = [i for i, each in enumerate(levels) if each == level]
    pieces = [_fold(first, rest[: cuts[0]])]
    pieces += [_fold(rest[a].piece, rest[a + 1 : b]) for a, b in zip(cuts, [*cuts[1:], None], strict=True)]
    names = [OPERATORS[rest[cut].sign][1] for cut in cuts]
    if len(cuts) > 1 and (names[0] == "implies" or level == _COMPARISON):
        a, b = rest[cuts[0]].sign, rest[cuts[1]].sign
        reason = f"expected brackets: write (p {a} q) {b} r or p {a} (q {b} r)"
        raise Unclear(rest[cuts[1]].at, reason if names[0] == "implies" else f"expected p {a} q & q {b} r")
    if set(names) in ({"and"}, {"or"}):
        return Piece(Op(names[0], tuple(piece.term for piece in pieces)), _names(pieces))
    term = pieces[0].term
    for name, piece in zip(names, pieces[1:], strict=True):
        term = Op(_NEGATED.get(name, name), (term, piece.term))
        term = Op("not", (term,)) if name in _NEGATED else term
    return Piece(term, _names(pieces))
