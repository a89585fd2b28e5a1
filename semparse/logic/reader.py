"""Reads formulas, in NLTK's ASCII spelling and in Unicode.

A recursive descent finds the brackets and takes each level as a flat chain of operands and operators. Precedence is
settled afterwards, because how far a binder reaches depends on where its variable occurs. Names stay names until the
whole formula is read, and then one pass turns them into indices and constants.
"""

from __future__ import annotations

import math
import re
from collections import deque
from itertools import islice, takewhile
from typing import NamedTuple

from semparse.errors import SourceError
from semparse.limits import nesting_limit
from semparse.logic.operations import parts, subterms
from semparse.logic.spelling import BINDERS, END, KEYWORD, LETTER, NAME, NUMBER, QUOTED, VARIABLE, read_name
from semparse.logic.terms import App, Bind, Const, Free, Num, Op, Term, Var
from semparse.source import Source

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
_OPERATORS = {
    spelling: (level, name)
    for level, names in enumerate(_LEVELS)
    for name, spellings in names.items()
    for spelling in spellings.split()
}
_COMPARISON = _OPERATORS["="][0]
_NEGATED = {"xor": "iff", "!=": "="}
_MODALS = {"□": "necessarily", "◻": "necessarily", "◇": "possibly", "◊": "possibly", "⋄": "possibly"}
_JOINED = re.compile(r"[A-Z](?:[a-z][0-9]*){1,3}")  # `Fx`, as some textbooks write `F(x)`
_TRUTHS = {"⊤": "true", "⊥": "false"}
_PRESUP = Free("presup")
_MOST_DIGITS = 1_000

_BINDER_SIGN = re.compile(rf"∃!|exists!|[\\∀∃]|[λι](?=\s*[A-Za-z])|(?:forall|all|exists?|some|iota){END}")
_BOUND = rf"(?!{KEYWORD}|[\dλι]){LETTER}+['’]*"
_DOTTED = rf"{_BOUND}(?:[\s,]+{_BOUND})*\s*[.:]"
_UNDOTTED = r"[A-Za-z][0-9]*['’]*(?![a-z_])(?:[\s,]+[a-z][0-9]*(?=\s+[(A-Za-z∀∃¬]))*"  # `∀x y (…)`, `∃xP(x)`
_BOUND_NAME = re.compile(r"[^\s,.:]+")
# What may begin an operand, and what may follow one. Both always match, if only the spaces.
_OPENING = re.compile(
    rf"\s*+(?:(?P<binder>(?P<sign>{_BINDER_SIGN.pattern})\s*+(?P<names>{_DOTTED}|{_UNDOTTED}|{_BOUND}))"
    rf"|(?P<number>(?:–(?=[0-9]))?{NUMBER})|(?P<prefix>-(?!>)|!(?!=)|[¬~−–{''.join(_MODALS)}]|not{END})"
    rf"|(?P<name>(?!{KEYWORD}){NAME}|[⊤⊥])|(?P<quoted>{QUOTED})|(?P<bracket>[(\[]))?"
)
_SIGNS = "|".join(re.escape(each) for each in sorted(_OPERATORS, key=len, reverse=True) if not each.isalpha())
_FOLLOWING = re.compile(rf"\s*+({_SIGNS}|(?:{'|'.join(filter(str.isalpha, _OPERATORS))}){END}|[(),\]]|)")


def read_formula(text: str) -> Term:
    """The term that a formula spells, not yet reduced."""
    source = Source(text, "formula")
    return read_formula_at(source, 0, len(source.text))


@nesting_limit("the formula")
def read_formula_at(source: Source, start: int, end: int) -> Term:
    """The formula in one stretch of a file, so that a fault is reported at its place there."""
    reader = _Reader(source, start, end)
    term = reader.chain(frozenset()).term
    if reader.sign or reader.sign_at < end - start:
        raise reader.expected("an operator or the end of the formula", reader.sign_at)
    return _resolved(term, {}, 0)


def _resolved(term: Term, bound: dict[str, int], depth: int) -> Term:
    """With variables and constants for the names. `bound` has the depth of each name's binder."""
    if type(term) is Free:
        if term.name in bound:
            return Var(depth - bound[term.name])
        return term if VARIABLE.fullmatch(term.name) else Const(_TRUTHS.get(term.name, term.name))
    if type(term) is App:
        return App(_resolved(term.function, bound, depth), tuple([_resolved(a, bound, depth) for a in term.args]))
    if type(term) is Op:
        return Op(term.name, tuple([_resolved(arg, bound, depth) for arg in term.args]))
    if type(term) is not Bind:
        return term
    depth += 2 if term.kind == "one" else 1
    body = _resolved(term.body, bound | {term.hint: depth}, depth)
    if term.kind == "one":
        return Bind("exists", Bind("all", Op("iff", (body, Op("=", (Var(0), Var(1))))), "y"), term.hint)
    return Bind(term.kind, body, term.hint)


class _Piece(NamedTuple):
    """A term in which every bare name is still a `Free`, and those of them that it does not bind."""

    term: Term
    names: frozenset[str]


class _Prefix(NamedTuple):
    """A negation, a modal operator or a binder."""

    kind: str
    names: list[str]
    at: int


class _Operand(NamedTuple):
    """One that has prefixes is not yet a term, since they may cover more of the chain."""

    prefixes: list[_Prefix]
    piece: _Piece


class _Link(NamedTuple):
    """An operator, and the operand after it."""

    sign: str
    at: int
    piece: _Piece

    @property
    def level(self) -> int:
        return _OPERATORS[self.sign][0]


def _names(pieces: list[_Piece]) -> frozenset[str]:
    return frozenset().union(*[piece.names for piece in pieces])


class _Reader:
    """`sign` is what follows the last operand, if it is an operator, a bracket or a comma. `at` is past it."""

    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source, self.start, self.text = source, start, source.text[start:end].replace("\\\n", "  ")
        self.at, self.sign, self.sign_at = 0, "", 0

    def advance(self) -> None:
        found = _FOLLOWING.match(self.text, self.at)
        assert found
        self.sign, self.sign_at, self.at = found[1], found.start(1), found.end()

    def close(self, bracket: str) -> None:
        if self.sign != bracket:
            raise self.expected(f"an operator or '{bracket}'", self.sign_at)
        self.advance()

    def chain(self, bound: frozenset[str]) -> _Piece:
        first, rest = self.operand(bound), []
        while self.sign in _OPERATORS:
            rest.append((self.sign, self.sign_at, self.operand(bound)))
        if not rest and not first.prefixes:
            return first.piece
        tail: deque[_Link] = deque()
        later: set[str] = set()
        for sign, at, operand in reversed(rest):  # right to left, so that the nearest binder gets a variable first
            piece = self.covered(operand, tail, bound, later)
            tail.appendleft(_Link(sign, at, piece))
            later |= piece.names
        return self.fold(self.covered(first, tail, bound, later), list(tail))

    def operand(self, bound: frozenset[str]) -> _Operand:
        prefixes = []
        while True:
            found = _OPENING.match(self.text, self.at)
            assert found
            self.at, kind = found.end(), found.lastgroup
            if kind == "binder":
                names = list(map(read_name, _BOUND_NAME.findall(found["names"])))
                prefixes.append(_Prefix(BINDERS.get(found["sign"], "one"), names, found.start(kind)))
                bound = bound.union(names)
            elif kind == "prefix":
                prefixes.append(_Prefix(_MODALS.get(found[kind], "not"), [], found.start(kind)))
            else:
                break
        piece, calls = self.primary(found, bound), []
        while self.sign == "(":
            calls.append([self.chain(bound)])
            while self.sign == ",":
                calls[-1].append(self.chain(bound))
            self.close(")")
        if len(calls) > (bare := kind != "bracket"):
            return self.applied(prefixes, piece, calls, bare)
        return _Operand(prefixes, self.call(piece, calls) if calls else piece)

    def primary(self, found: re.Match[str], bound: frozenset[str]) -> _Piece:
        if not (kind := found.lastgroup):
            if sign := _BINDER_SIGN.match(self.text, self.at):
                raise self.error(self.at, f"expected a variable after '{sign[0]}' (as a name, it needs quotes)")
            raise self.expected("a name, a number, a negation, a binder or '('", self.at)
        if kind == "bracket":
            piece = self.chain(bound)
            self.close(")" if found[kind] == "(" else "]")
            return piece
        self.advance()
        if kind == "name":
            name = read_name(found[kind])
            return _Piece(Free(name), frozenset([name]))
        if kind == "quoted":
            return _Piece(Const(read_name(found[kind]), quoted=True), frozenset())
        text = found[kind].replace("−", "-").replace("–", "-")
        if not math.isfinite(float(text)) or len(text) > _MOST_DIGITS:
            raise self.error(found.start(kind), "this number is too large")
        return _Piece(Num(int(text) if text.lstrip("-").isdigit() else float(text)), frozenset())

    def applied(self, prefixes: list[_Prefix], piece: _Piece, calls: list[list[_Piece]], bare: bool) -> _Operand:
        """As in NLTK, `\\x.walk(x)(john)` applies the lambda, unless the later arguments need its variables."""
        lambdas = list(takewhile(lambda prefix: prefix.kind == "lambda", reversed(prefixes)))
        own = {name for prefix in lambdas for name in prefix.names}
        needed = [i + 1 for i, c in enumerate(calls) if any(n in own or n[0] == "$" for n in _names(c))]
        inside = max([int(bare), *needed]) if lambdas else len(calls)
        piece = self.call(piece, calls[:inside])
        if not calls[inside:]:
            return _Operand(prefixes, piece)
        for prefix in lambdas:
            piece = self.prefixed(prefix, piece)
        return _Operand(prefixes[: -len(lambdas)], self.call(piece, calls[inside:]))

    def covered(self, operand: _Operand, tail: deque[_Link], bound: frozenset[str], later: set[str]) -> _Piece:
        """An operand under its prefixes, which take from `tail` as much as they cover."""
        piece = operand.piece
        for prefix in reversed(operand.prefixes):
            if tail:
                loose_end = prefix.kind == "iota" and type(piece.term) is not Free  # `iota x.king(x) = john`
                count = self.reach(tail, (set(prefix.names) - bound) & later, over_comparisons=not loose_end)
                piece = self.fold(piece, [tail.popleft() for _ in range(count)])
            if prefix.kind != "lambda":
                self.check(prefix, piece)
            piece = self.prefixed(prefix, piece)
        return piece

    def check(self, prefix: _Prefix, body: _Piece) -> None:
        """Refuses a quantifier that would not mean what its writer thinks."""
        if prefix.kind == "one" and len(prefix.names) > 1:
            raise self.error(prefix.at, "expected one variable after '∃!'")
        unused = set(prefix.names) - body.names
        for word in sorted(filter(_JOINED.fullmatch, body.names)) if unused else ():
            args = re.findall("[a-z][0-9]*", word)
            applied = (each for part in subterms(body.term) if type(part) is App for each in parts(part))
            if unused.intersection(args) and Free(word) not in applied:
                hint = f"'{word}' is one name, so write {word[0]}({','.join(args)})"
                raise self.error(prefix.at, f"'{min(unused.intersection(args))}' is bound but never used: {hint}")

    @staticmethod
    def reach(tail: deque[_Link], names: set[str], over_comparisons: bool) -> int:
        """How many more operands a prefix covers: to its variables' last use, and what binds tighter."""
        count = max((i + 1 for i, link in enumerate(tail) if link.piece.names & names), default=0) if names else 0
        if not count and not over_comparisons:
            return 0
        loosest = min([_COMPARISON - 1] + [link.level for link in islice(tail, count)])
        return count + len(list(takewhile(lambda link: link.level > loosest, islice(tail, count, None))))

    @staticmethod
    def prefixed(prefix: _Prefix, piece: _Piece) -> _Piece:
        term = piece.term
        if not prefix.names:
            return _Piece(Op("not", (term,)) if prefix.kind == "not" else App(Const(prefix.kind), (term,)), piece.names)
        for name in reversed(prefix.names):
            term = Bind(prefix.kind, term, name)
        return _Piece(term, piece.names.difference(prefix.names))

    @staticmethod
    def call(function: _Piece, calls: list[list[_Piece]]) -> _Piece:
        for call in calls:
            args = tuple(piece.term for piece in call)
            presup = len(args) == 2 and function.term == _PRESUP
            term = Op("presup", args) if presup else App(function.term, args)
            function = _Piece(term, _names([function, *call]))
        return function

    def fold(self, first: _Piece, rest: list[_Link]) -> _Piece:
        """Split a chain at its loosest operators."""
        if not rest:
            return first
        levels = [link.level for link in rest]
        level = min(levels)
        cuts = [i for i, each in enumerate(levels) if each == level]
        pieces = [self.fold(first, rest[: cuts[0]])]
        pieces += [self.fold(rest[a].piece, rest[a + 1 : b]) for a, b in zip(cuts, [*cuts[1:], None], strict=True)]
        names = [_OPERATORS[rest[cut].sign][1] for cut in cuts]
        if len(cuts) > 1 and (names[0] == "implies" or level == _COMPARISON):
            a, b = rest[cuts[0]].sign, rest[cuts[1]].sign
            reason = f"expected brackets: write (p {a} q) {b} r or p {a} (q {b} r)"
            raise self.error(rest[cuts[1]].at, reason if names[0] == "implies" else f"expected p {a} q & q {b} r")
        if set(names) in ({"and"}, {"or"}):
            return _Piece(Op(names[0], tuple(piece.term for piece in pieces)), _names(pieces))
        term = pieces[0].term
        for name, piece in zip(names, pieces[1:], strict=True):
            term = Op(_NEGATED.get(name, name), (term, piece.term))
            term = Op("not", (term,)) if name in _NEGATED else term
        return _Piece(term, _names(pieces))

    def error(self, offset: int, reason: str) -> SourceError:
        return self.source.error(self.start + offset, reason)

    def expected(self, what: str, at: int) -> SourceError:
        if rest := self.text[at:].split(maxsplit=1):
            return self.error(at, f"expected {what}, found '{rest[0][:20]}'")
        return self.error(len(self.text.rstrip()), f"expected {what}, but the formula ends")
