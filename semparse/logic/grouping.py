"""How a formula's operands group: the precedence of operators, and the scope of binders.

A binder covers the next unit. Unless that is in brackets, it covers more of its chain where its variable would
otherwise be free. So a chain is grouped from right to left, and until the whole formula is, every name is a `Free`.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Sequence
from itertools import islice, takewhile
from typing import NamedTuple
from warnings import warn

from semparse.formats import SyntaxNode
from semparse.logic.drs_notation import MERGE
from semparse.logic.operations import parts, subterms
from semparse.logic.operators import ARITHMETIC
from semparse.logic.sorts import Type
from semparse.logic.terms import INTENSION, SIGMA, App, Bind, Const, Free, Op, Term

# The operator for each terminal, by level of precedence, loosest first.
_LEVELS = [
    {"IFF": "iff"},
    {"IMPLIES": "implies", "WOULD": "counterfactual", "MIGHT": "counterfactual"},
    {"OR": "or", "XOR": "iff"},
    {"MERGE": MERGE},
    {"AND": "and"},
    {"EQUAL": "=", "UNEQUAL": "=", "LESS": "<", "AT_MOST": "<=", "GREATER": ">", "AT_LEAST": ">=", "PART": "⊑"},
    {"SUM": "⊕"},
    {"PLUS": "+", "MINUS": "-"},
    {"TIMES": "*", "DIVIDED": "/"},
]
_NEGATED = ("XOR", "UNEQUAL", "MIGHT")
_APPLIED = ("counterfactual", "⊑", "⊕")
_PRECEDENCE = {terminal: level for level, terminals in enumerate(_LEVELS) for terminal in terminals}
_COMPARISON = _PRECEDENCE["EQUAL"]
_JOINED = re.compile(r"[A-Z](?:[a-z][0-9]*){1,3}")  # `Fx`, as some textbooks write `F(x)`
_SUBSCRIPTED = re.compile(r"([A-Za-z][0-9]*)(?:_.+|[₀-ₜᵢ-ᵥ]+)")
_PRESUP = Free("presup")

Variables = list[tuple[str, Type | None]]


class NamedTerm(NamedTuple):
    """A term in which every bare name is still a `Free`, and those of them that it does not bind."""

    term: Term
    names: frozenset[str] = frozenset()

    def called(self, calls: list[list[NamedTerm]]) -> NamedTerm:
        """Applied to one list of arguments after another."""
        for call in calls:
            args = tuple([piece.term for piece in call])
            term = Op("presup", args) if len(args) == 2 and self.term == _PRESUP else App(self.term, args)
            self = NamedTerm(term, _names([self, *call]))
        return self


class PrefixOperator(NamedTuple):
    """A negation, a modal operator or a binder."""

    kind: str
    variables: Variables
    node: SyntaxNode

    def over(self, piece: NamedTerm) -> NamedTerm:
        term = piece.term
        if not self.variables:
            function = INTENSION if self.kind == "intension" else Const(self.kind)
            return NamedTerm(Op("not", (term,)) if self.kind == "not" else App(function, (term,)), piece.names)
        for name, declared in reversed(self.variables):
            term = Bind("lambda" if self.kind == "sigma" else self.kind, term, name, None, declared)
            term = App(SIGMA, (term,)) if self.kind == "sigma" else term
        return NamedTerm(term, piece.names.difference(dict(self.variables)))


class Operand(NamedTuple):
    """One that has prefixes is not yet a term, since they may cover more of the chain."""

    prefixes: list[PrefixOperator]
    piece: NamedTerm
    bracketed: bool = False


class _Link(NamedTuple):
    """An operator, and the operand after it."""

    sign: SyntaxNode
    level: int
    piece: NamedTerm


def _names(pieces: list[NamedTerm]) -> frozenset[str]:
    return frozenset().union(*[piece.names for piece in pieces])


def grouped(operands: list[Operand], signs: Sequence[SyntaxNode], bound: frozenset[str], in_file: bool) -> NamedTerm:
    """A chain as one term. `signs` are the operators between its operands."""
    tail: deque[_Link] = deque()
    later: set[str] = set()
    for sign, operand in zip(reversed(signs), reversed(operands), strict=False):  # the nearest binder goes first
        piece = _covered(operand, tail, bound, later, in_file)
        tail.appendleft(_Link(sign, _PRECEDENCE[sign.kind], piece))
        later |= piece.names
    return _fold(_covered(operands[0], tail, bound, later, in_file), list(tail))


def applied(prefixes: list[PrefixOperator], piece: NamedTerm, calls: list[list[NamedTerm]], bracketed: bool) -> Operand:
    """As in NLTK, `\\x.walk(x)(john)` applies the lambda, unless the later arguments need its variables."""
    if len(calls) <= (0 if bracketed else 1):
        return Operand(prefixes, piece.called(calls), bracketed)
    lambdas = list(takewhile(lambda prefix: prefix.kind == "lambda", reversed(prefixes)))
    own = {name for prefix in lambdas for name, _ in prefix.variables}
    needed = [i + 1 for i, call in enumerate(calls) if any(name in own or name[0] == "$" for name in _names(call))]
    inside = max([0 if bracketed else 1, *needed]) if lambdas else len(calls)
    piece = piece.called(calls[:inside])
    if not calls[inside:]:
        return Operand(prefixes, piece)
    for prefix in lambdas:
        piece = prefix.over(piece)
    return Operand(prefixes[: -len(lambdas)], piece.called(calls[inside:]))


def _covered(operand: Operand, tail: deque[_Link], bound: frozenset[str], later: set[str], in_file: bool) -> NamedTerm:
    """An operand under its prefixes, which take from `tail` as much as they cover."""
    prefixes, piece, closed = operand
    closed &= not (type(piece.term) is Op and piece.term.name in ARITHMETIC)  # `ιx.(x + 1) = f(x)`
    for prefix in reversed(prefixes):
        if tail:
            # `iota x.king(x) = john`; `^p = ^q`
            loose_end = prefix.kind == "intension" or (
                prefix.kind in ("iota", "sigma") and type(piece.term) is not Free
            )
            count = _reach(tail, set(), over_comparisons=not loose_end)
            closed &= not count  # `\x.(f(x)) + x`: the brackets only begin the body
            wanted = {name for name, _ in prefix.variables if name in later and name not in bound}
            if wanted:
                further = _reach(tail, wanted, over_comparisons=not loose_end)
                if closed and further:
                    _warn_of_brackets(prefix.node, min(wanted), in_file)
                if in_file or not closed:
                    count = further
            piece = _fold(piece, [tail.popleft() for _ in range(count)])
        if prefix.variables and prefix.kind != "lambda":
            _check(prefix, piece)
        if not in_file:
            _check_subscripts(prefix, piece, bound.union(*[dict(each.variables) for each in prefixes]))
        piece = prefix.over(piece)
    return piece


def _warn_of_brackets(binder: SyntaxNode, name: str, in_file: bool) -> None:
    """A file keeps the meaning that it was written with, when binders reached past brackets."""
    if in_file:
        reason = f"'{binder.text}' reaches past its brackets to a later '{name}'"
    else:
        reason = f"the last '{name}' is outside the scope of '{binder.text}', which ends with its brackets"
    warn(str(binder.error(f"{reason}: put its whole scope in one pair of them")), SyntaxWarning, stacklevel=1)


def _check_subscripts(prefix: PrefixOperator, body: NamedTerm, bound: frozenset[str]) -> None:
    """Refuses `λn_n.odd(n)`, whose subscript was meant as a type."""
    for name, _ in prefix.variables:
        if name not in body.names and (found := _SUBSCRIPTED.fullmatch(name)) and found[1] in body.names - bound:
            hint = f"a type is made of e, t, v, i, s and d, as in {found[1]}_e"
            raise prefix.node.error(f"'{name}' is bound but never used, and '{found[1]}' is free: {hint}")


def _check(prefix: PrefixOperator, body: NamedTerm) -> None:
    """Refuses a quantifier that would not mean what its writer thinks."""
    if prefix.kind == "unique" and len(prefix.variables) > 1:
        raise prefix.node.error("expected one variable after '∃!'")
    unused = dict(prefix.variables).keys() - body.names
    for word in sorted(filter(_JOINED.fullmatch, body.names)) if unused else ():
        args = re.findall("[a-z][0-9]*", word)
        used = (each for part in subterms(body.term) if type(part) is App for each in parts(part))
        if unused.intersection(args) and Free(word) not in used:
            hint = f"'{word}' is one name, so write {word[0]}({','.join(args)})"
            raise prefix.node.error(f"'{min(unused.intersection(args))}' is bound but never used: {hint}")


def _reach(tail: deque[_Link], names: set[str], over_comparisons: bool) -> int:
    """How many more operands a prefix covers: to its variables' last use, and what binds tighter."""
    count = max((i + 1 for i, link in enumerate(tail) if link.piece.names & names), default=0) if names else 0
    if not count and not over_comparisons:
        return 0
    loosest = min([_COMPARISON - 1] + [link.level for link in islice(tail, count)])
    return count + len(list(takewhile(lambda link: link.level > loosest, islice(tail, count, None))))


def _fold(first: NamedTerm, rest: list[_Link]) -> NamedTerm:
    """Split a chain at its loosest operators."""
    if not rest:
        return first
    level = min([link.level for link in rest])
    cuts = [i for i, link in enumerate(rest) if link.level == level]
    pieces = [_fold(first, rest[: cuts[0]])]
    pieces += [_fold(rest[a].piece, rest[a + 1 : b]) for a, b in zip(cuts, [*cuts[1:], None], strict=True)]
    signs = [rest[cut].sign for cut in cuts]
    if len(signs) > 1 and level in (_PRECEDENCE["IMPLIES"], _COMPARISON):
        a, b = signs[0].text, signs[1].text
        brackets = f"expected brackets: write (p {a} q) {b} r or p {a} (q {b} r)"
        raise signs[1].error(f"expected p {a} q & q {b} r" if level == _COMPARISON else brackets)
    if {sign.kind for sign in signs} in ({"AND"}, {"OR"}):
        return NamedTerm(Op(_LEVELS[level][signs[0].kind], tuple([piece.term for piece in pieces])), _names(pieces))
    term = pieces[0].term
    for sign, piece in zip(signs, pieces[1:], strict=True):
        name, right = _LEVELS[level][sign.kind], Op("not", (piece.term,)) if sign.kind == "MIGHT" else piece.term
        term = App(Const(name), (term, right)) if name in _APPLIED else Op(name, (term, right))
        term = Op("not", (term,)) if sign.kind in _NEGATED else term
    return NamedTerm(term, _names(pieces))
