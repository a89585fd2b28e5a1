"""Prints terms. The ASCII and Unicode forms read back as the same term, and NLTK reads the ASCII form."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import count
from typing import Literal, NamedTuple

from semparse.logic.numbers import numeral
from semparse.logic.operations import operator, parts, subterms
from semparse.logic.operators import ARITHMETIC, COMPARISONS, CONNECTIVES, OPERATORS, SIGNED
from semparse.logic.spelling import needs_quotes
from semparse.logic.terms import (
    EXTENSION,
    INTENSION,
    PART,
    SIGMA,
    STAR,
    SUM,
    App,
    Bind,
    Const,
    Free,
    Num,
    Op,
    Term,
    Var,
)

Notation = Literal["unicode", "ascii", "latex"]

REDEX = "redex"

_INFIX = {*CONNECTIVES, *COMPARISONS, *ARITHMETIC} - {"not"}
_LETTERS = ["xyzwuv", "PQRFGH", "pqr"]
_LATEX_TEXT = str.maketrans(
    {c: "\\" + c for c in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": r"\textless{}", ">": r"\textgreater{}"}
    | {"|": r"\textbar{}", "-": "-{}", "`": "{}`{}"}
)


def latex_text(text: str) -> str:
    """Text that LaTeX will show as it is."""
    return text.translate(_LATEX_TEXT)


def _latex_name(name: str) -> str:
    short = re.fullmatch(r"([A-Za-z])([0-9]*)", name)
    if short:
        return f"{short[1]}_{{{short[2]}}}" if short[2] else name
    return rf"\textrm{{{latex_text(name)}}}"


class _Style(NamedTuple):
    signs: dict[str | Term, str]
    name: Callable[[str], str] = str
    gap: str = " "
    redex: str = "«{}»"


def _signs(column: int, unequal: str) -> dict[str | Term, str]:
    """By the name of an operator, or by the constant itself: `*` is both."""
    found: dict[str | Term, str] = {name: each.signs[column] for name, each in OPERATORS.items() if each.signs}
    return found | {"!=": unequal} | {Const(name): each.signs[column] for name, each in SIGNED.items() if each.signs}


_STYLES = {
    "ascii": _Style(_signs(0, "!="), redex="{{{}}}"),
    "unicode": _Style(_signs(1, "≠")),
    "latex": _Style(_signs(2, r"\neq"), _latex_name, r"\,", r"\underline{{{}}}"),
}


def show(term: Term, notation: Notation = "unicode") -> str:
    """A term as text. The LaTeX form is for math mode. A part inside the operator `REDEX` is highlighted."""
    taken = [t.name for t in subterms(term) if type(t) is Free]
    return _Printer(_STYLES[notation], taken).show(term)


def _infix(term: Term) -> tuple[str | Term, tuple[Term, ...]] | None:
    """The operator and operands of a term that is written with an operator between them."""
    if type(term) is App and term.function in (SUM, PART) and len(term.args) == 2:
        return term.function, term.args
    if type(term) is not Op:
        return None
    first = term.args[0]
    if term.name == "not" and type(first) is Op and first.name == "=":
        return "!=", first.args
    return (term.name, term.args) if term.name in _INFIX else None


def _is_prefixed(term: Term) -> bool:
    if type(term) is App and len(term.args) == 1:
        return term.function == INTENSION or (term.function == SIGMA and operator(term.args[0]) == "lambda")
    return type(term) is Bind or operator(term) == "not"


def _is_applied(term: Term, index: int) -> bool:
    if term.loose <= index:
        return False
    if type(term) is App and term.function == Var(index):
        return True
    return any(_is_applied(part, index + (type(term) is Bind)) for part in parts(term))


def _candidates(binder: Bind) -> Iterator[str]:
    """Names for a bound variable, best first. NLTK wants one letter, and a capital for a function."""
    hint = binder.hint if re.fullmatch(r"[A-Za-z][0-9]*", binder.hint) else "x"
    if hint[0].islower() and _is_applied(binder.body, 0):
        hint = "P"
    yield hint
    letters = next((letters for letters in _LETTERS if hint[0] in letters), hint[0])
    yield from letters
    yield from (f"{letters[0]}{n}" for n in count(1))


class _Printer:
    def __init__(self, style: _Style, taken: list[str]) -> None:
        self.style = style
        self.names = taken  # the free names, then the bound ones from the outermost in

    def show(self, term: Term) -> str:
        signs, name = self.style.signs, self.style.name
        match term:
            case App(function, (first, *rest)) if function in (STAR, EXTENSION, INTENSION) and not _is_prefixed(term):
                if function == INTENSION:
                    return self.tight(App(function, (first,))) + self.arguments(tuple(rest))
                head = f"({self.show(first)})" if parts(first) else self.show(first)
                return signs[function] + head + (self.arguments(tuple(rest)) if rest else "")
            case App(function, (Bind() as members,)) if function == SIGMA and members.kind == "lambda":
                return self.binder(members, signs[SIGMA])
            case App(function, (body,)) if function == INTENSION:
                return signs[function] + self.unit(body)
            case App(function, args) if not _infix(term):
                return self.tight(function) + self.arguments(args)
            case Var(index):
                return name(self.names[~index] if index < len(self.names) else f"_{index}")
            case Const(text, quoted) if quoted or needs_quotes(text):
                return name("'" + re.sub(r"(['\\])", r"\\\1", text) + "'")
            case Const(text) | Free(text):
                return name(text)
            case Num(value):
                return numeral(value)
            case Bind():
                return self.binder(term, signs[term.kind])
        if infix := _infix(term):
            sign, (left, *others) = infix
            each = self.operand if sign in CONNECTIVES else self.tight
            chained = sign == SUM and type(left) is App and left.function == SUM
            return f" {signs.get(sign, sign)} ".join([self.show(left) if chained else each(left), *map(each, others)])
        assert type(term) is Op
        if term.name == REDEX:
            return self.style.redex.format(self.show(term.args[0]))
        if term.name == "not":
            operand = self.unit(term.args[0])
            return signs["not"] + (f"({operand})" if operand[0].isdigit() else operand)
        # A scope mark's second operand only tells it from its look-alikes.
        return name(term.name) + self.arguments(term.args[:1] if term.name == "scope" else term.args)

    def binder(self, term: Bind, sign: str) -> str:
        outer, body = len(self.names), term
        while True:
            self.names.append(next(name for name in _candidates(body) if name not in self.names))
            if not (type(body.body) is Bind and body.body.kind == "lambda" and sign == self.style.signs["lambda"]):
                break
            body = body.body
        variables = self.style.gap.join(map(self.style.name, self.names[outer:]))
        text = self.unit(body.body)
        if type(body.body) is App and parts(body.body.function):  # or the arguments would go to the lambda
            text = f"({text})"
        del self.names[outer:]
        return f"{sign}{variables}.{text}"

    def arguments(self, args: tuple[Term, ...]) -> str:
        shown = [self.show(arg) if type(arg) is App and arg.function == SUM else self.unit(arg) for arg in args]
        return f"({','.join(shown)})"

    def unit(self, term: Term) -> str:
        """After a prefix, or as an argument."""
        return f"({self.show(term)})" if _infix(term) else self.show(term)

    def operand(self, term: Term) -> str:
        """Beside a connective."""
        infix = _infix(term)
        return f"({self.show(term)})" if infix and infix[0] in CONNECTIVES else self.show(term)

    def tight(self, term: Term) -> str:
        """Beside a comparison, or before arguments."""
        return f"({self.show(term)})" if _is_prefixed(term) or _infix(term) else self.show(term)


# Given here, so that the terms' module need not import this one.
Term.__str__ = show  # type: ignore[method-assign, assignment]
Term.__repr__ = lambda self: f"<Term {self}>"  # type: ignore[method-assign]
Term._repr_latex_ = lambda self: f"${show(self, 'latex')}$"  # type: ignore[attr-defined]
