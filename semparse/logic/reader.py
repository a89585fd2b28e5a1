"""Reads formulas, in NLTK's ASCII spelling and in Unicode.

Lark finds the brackets and gives each level as a flat chain of operands and operators. Precedence is
settled here, because how far a binder reaches depends on where its variable occurs.
"""

from __future__ import annotations

import math
import re
from collections import deque
from functools import cache
from itertools import takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

from semparse.errors import SourceError
from semparse.limits import nesting_limit
from semparse.logic.operations import parts, rebuild, subterms
from semparse.logic.spelling import BINDERS, END, KEYWORD, LETTER, NAME, NUMBER, QUOTED, VARIABLE
from semparse.logic.terms import App, Bind, Const, Free, Num, Op, Term, Var
from semparse.source import Source

if TYPE_CHECKING:
    from lark import Lark, Token, UnexpectedInput

# Each level of precedence, loosest first.
_LEVELS = [
    {"iff": "<-> <=> iff ↔ ⇔ ⟷ ≡"},
    {"implies": "-> => implies → ⇒ ⟶ ⊃"},
    {"or": "| or ∨", "xor": "⊕"},
    {"and": "& ^ and ∧"},
    {"=": "= ==", "!=": "!= ≠", "<": "<", "<=": "<= ≤", ">": ">", ">=": ">= ≥"},
    {"+": "+", "-": "- −"},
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

_BINDER_SIGN = re.compile(rf"∃!|exists!|[\\∀∃]|[λι](?=\s*[A-Za-z])|(?:forall|all|exists?|some|iota){END}")
_BOUND = rf"(?!{KEYWORD}|[\dλι]){LETTER}+'*"
_DOTTED = rf"{_BOUND}(?:[\s,]+{_BOUND})*\s*[.:]"
_UNDOTTED = r"[A-Za-z][0-9]*'*(?![a-z_])(?:[\s,]+[a-z][0-9]*(?=\s+[(A-Za-z∀∃¬]))*"  # `∀x y (…)`, `∃xP(x)`
_TERMINALS = {
    "BINDER.3": rf"(?:{_BINDER_SIGN.pattern})\s*(?:{_DOTTED}|{_UNDOTTED}|{_BOUND})",
    "NUMBER.3": NUMBER,
    "NOT.2": rf"-(?!>)|!(?!=)|[¬~−{''.join(_MODALS)}]|not{END}",
    "NAME": rf"(?!{KEYWORD}){NAME}|[⊤⊥]",
    "QUOTED": QUOTED,
    "OPERATOR": "|".join(re.escape(s) + END * s.isalpha() for s in sorted(_OPERATORS, key=len, reverse=True)),
}
_GRAMMAR = r"""
chain: operand (OPERATOR operand)*
operand: prefixes (NAME | QUOTED | NUMBER | "(" chain ")" | "[" chain "]") call*
prefixes: (NOT | BINDER)*
call: "(" chain ("," chain)* ")"
%ignore /\s+/
"""


@cache
def _parser() -> Lark:
    from lark import Lark

    terminals = (name + ": /" + pattern.replace("/", r"\/") + "/" for name, pattern in _TERMINALS.items())
    return Lark(_GRAMMAR + "\n".join(terminals), start="chain", parser="lalr", maybe_placeholders=False)


def read_formula(text: str) -> Term:
    """The term that a formula spells, not yet reduced."""
    source = Source(text, "formula")
    return read_formula_at(source, 0, len(source.text))


@nesting_limit("the formula")
def read_formula_at(source: Source, start: int, end: int) -> Term:
    """The formula in one stretch of a file, so that a fault is reported at its place there."""
    from lark import UnexpectedInput

    reader = _Reader(source, start)
    text = source.text[start:end].replace("\\\n", "  ")
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        raise reader.syntax_error(text, error) from None
    return _name_constants(reader.chain(tree, frozenset()).term)


def _bound(term: Term, places: dict[str, int], depth: int = 0) -> Term:
    """The body of several binders, in one pass. `places` counts up to 0 at the innermost."""
    if type(term) is Free:
        return Var(depth - places[term.name]) if term.name in places else term
    return rebuild(term, lambda part: _bound(part, places, depth + (type(term) is Bind)))


def _name_constants(term: Term) -> Term:
    if type(term) is Free and not VARIABLE.fullmatch(term.name):
        return Const({"⊤": "true", "⊥": "false"}.get(term.name, term.name))
    return rebuild(term, _name_constants)


class _Piece(NamedTuple):
    """A term in which every bare name is still a free variable, and those names."""

    term: Term
    names: frozenset[str]


_Tail = deque[tuple["Token", _Piece]]  # what follows an operand in its chain: (operator, operand) pairs


def _names(pieces: list[_Piece]) -> frozenset[str]:
    return frozenset().union(*[piece.names for piece in pieces])


def _level(operator: str) -> int:
    return _OPERATORS[operator][0]


def _binder(prefix: str) -> tuple[str, list[str]]:
    """The kind of a prefix, and the names that it binds."""
    if not (sign := _BINDER_SIGN.match(prefix)):
        return _MODALS.get(prefix, "not"), []
    return BINDERS.get(sign[0], "one"), re.findall(r"[^\s,.:]+", prefix[sign.end() :])


class _Reader:
    def __init__(self, source: Source, start: int) -> None:
        self.source, self.start = source, start

    def chain(self, tree: Any, bound: frozenset[str]) -> _Piece:
        """Right to left, so that the nearest binder gets a variable first."""
        tail: _Tail = deque()
        items = tree.children
        later: set[str] = set()
        for at in range(len(items) - 1, 0, -2):
            piece = self.operand(items[at], tail, bound, later)
            tail.appendleft((items[at - 1], piece))
            later |= piece.names
        return self.fold(self.operand(items[0], tail, bound, later), list(tail))

    def operand(self, tree: Any, tail: _Tail, bound: frozenset[str], later: set[str]) -> _Piece:
        """An operand under its negations and binders, which take from `tail` as much as they cover."""
        marks, primary, *lists = tree.children
        prefixes = [_binder(mark) for mark in marks.children]
        inner = bound.union(*[names for _, names in prefixes])
        calls = [[self.chain(arg, inner) for arg in call.children] for call in lists]
        bare = isinstance(primary, str)
        piece = self.atom(primary) if bare else self.chain(primary, inner)

        # As in NLTK, `\x.walk(x)(john)` applies the lambda, unless the later arguments need its variables.
        lambdas = list(takewhile(lambda prefix: prefix[0] == "lambda", reversed(prefixes)))
        own = {name for _, names in lambdas for name in names}
        needed = [i + 1 for i, c in enumerate(calls) if any(n in own or n[0] == "$" for n in _names(c))]
        inside = max([int(bare), *needed]) if lambdas else len(calls)
        piece = self.call(piece, calls[:inside])
        if calls[inside:]:
            for kind, names in lambdas:
                piece = self.prefix(kind, names, piece)
            piece, prefixes = self.call(piece, calls[inside:]), prefixes[: -len(lambdas)]

        for mark, (kind, names) in reversed(list(zip(marks.children, prefixes, strict=False))):
            loose_end = kind == "iota" and type(piece.term) is not Free  # `iota x.king(x) = john`
            covered = self.reach(tail, (set(names) - bound) & later, over_comparisons=not loose_end)
            piece = self.fold(piece, [tail.popleft() for _ in range(covered)])
            self.check(mark, kind, names, piece)
            piece = self.prefix(kind, names, piece)
        return piece

    def check(self, mark: Token, kind: str, names: list[str], body: _Piece) -> None:
        """Refuses a quantifier that would not mean what its writer thinks."""
        if kind == "one" and len(names) > 1:
            raise self.error(mark.start_pos, "expected one variable after '∃!'")
        for name in [each for each in names if each not in body.names and kind != "lambda"]:
            applied = {each for part in subterms(body.term) if type(part) is App for each in parts(part)}
            for word in sorted(filter(_JOINED.fullmatch, body.names)):
                if name in (args := re.findall("[a-z][0-9]*", word)) and Free(word) not in applied:
                    hint = f"'{word}' is one name, so write {word[0]}({','.join(args)})"
                    raise self.error(mark.start_pos, f"'{name}' is bound but never used: {hint}")

    @staticmethod
    def reach(tail: _Tail, names: set[str], over_comparisons: bool) -> int:
        """How many more operands a prefix covers: to its variables' last use, and what binds tighter."""
        count = max((i + 1 for i, (_, p) in enumerate(tail) if p.names & names), default=0) if names else 0
        if not count and not over_comparisons:
            return 0
        loosest = min([_COMPARISON - 1] + [_level(tail[i][0]) for i in range(count)])
        while count < len(tail) and _level(tail[count][0]) > loosest:
            count += 1
        return count

    @staticmethod
    def prefix(kind: str, names: list[str], piece: _Piece) -> _Piece:
        term = Op("not", (piece.term,)) if kind == "not" else piece.term
        if kind in _MODALS.values():
            term = App(Const(kind), (term,))
        term = _bound(term, {name: at for at, name in enumerate(names, 1 - len(names))}) if names else term
        for name in reversed(names):
            term = Bind(kind, term, name)
        if type(term) is Bind and term.kind == "one":
            term = Bind("exists", Bind("all", Op("iff", (term.body, Op("=", (Var(0), Var(1))))), "y"), term.hint)
        return _Piece(term, piece.names.difference(names))

    @staticmethod
    def call(function: _Piece, calls: list[list[_Piece]]) -> _Piece:
        for call in calls:
            args = tuple(piece.term for piece in call)
            presup = function.term == Free("presup") and len(args) == 2
            term = Op("presup", args) if presup else App(function.term, args)
            function = _Piece(term, _names([function, *call]))
        return function

    def atom(self, token: Token) -> _Piece:
        text = str(token)
        if token.type == "NAME":
            return _Piece(Free(text), frozenset([text]))
        if token.type == "QUOTED":
            return _Piece(Const(re.sub(r"\\(.)", r"\1", text[1:-1]), quoted=True), frozenset())
        text = text.replace("−", "-")
        if not math.isfinite(float(text)):
            raise self.error(token.start_pos, "this number is too large")
        return _Piece(Num(int(text) if text.lstrip("-").isdigit() else float(text)), frozenset())

    def fold(self, first: _Piece, rest: list[tuple[Token, _Piece]]) -> _Piece:
        """Split a chain at its loosest operators."""
        if not rest:
            return first
        level = min(_level(operator) for operator, _ in rest)
        cuts = [i for i, (operator, _) in enumerate(rest) if _level(operator) == level]
        pieces = [self.fold(first, rest[: cuts[0]])]
        pieces += [self.fold(rest[a][1], rest[a + 1 : b]) for a, b in zip(cuts, [*cuts[1:], None], strict=True)]
        names = [_OPERATORS[rest[cut][0]][1] for cut in cuts]
        if len(cuts) > 1 and (names[0] == "implies" or level == _COMPARISON):
            a, b = rest[cuts[0]][0], rest[cuts[1]][0]
            reason = f"expected brackets: write (p {a} q) {b} r or p {a} (q {b} r)"
            raise self.error(b.start_pos, reason if names[0] == "implies" else f"expected p {a} q & q {b} r")
        if set(names) in ({"and"}, {"or"}):
            return _Piece(Op(names[0], tuple(piece.term for piece in pieces)), _names(pieces))
        term = pieces[0].term
        for name, piece in zip(names, pieces[1:], strict=True):
            term = Op(_NEGATED.get(name, name), (term, piece.term))
            term = Op("not", (term,)) if name in _NEGATED else term
        return _Piece(term, _names(pieces))

    def error(self, offset: int | None, reason: str) -> SourceError:
        return self.source.error(self.start + (offset or 0), reason)

    def syntax_error(self, text: str, error: UnexpectedInput) -> SourceError:
        token = getattr(error, "token", None)
        ended = token is not None and token.type == "$END"
        at = len(text.rstrip()) if ended else error.pos_in_stream or 0
        accepted = error.interactive_parser.accepts()  # type: ignore[no-untyped-call]
        if "NAME" not in accepted:
            closing = [f"'{sign}'" for name, sign in (("RPAR", ")"), ("RSQB", "]")) if name in accepted]
            wanted = "an operator or " + (closing[0] if closing else "the end of the formula")
        elif sign := _BINDER_SIGN.match(text, at):
            return self.error(at, f"expected a variable after '{sign[0]}' (as a name, it needs quotes)")
        else:
            wanted = "a name, a number, a negation, a binder or '('"
        found = "but the formula ends" if ended else f"found '{text[at:].split()[0][:20]}'"
        return self.error(at, f"expected {wanted}, {found}")
