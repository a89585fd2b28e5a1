"""Prints terms. The ASCII and Unicode forms read back as the same term, and NLTK reads the ASCII form."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import count
from typing import Literal, NamedTuple

from semparse.logic.numbers import numeral
from semparse.logic.operations import parts, subterms
from semparse.logic.operators import ARITHMETIC, COMPARISONS, CONNECTIVES, OPERATORS
from semparse.logic.spelling import needs_quotes
from semparse.logic.terms import App, Bind, Const, Free, Num, Op, Term, Var

Notation = Literal["unicode", "ascii", "latex"]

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
    signs: dict[str, str]
    name: Callable[[str], str] = str
    gap: str = " "


def _signs(column: int, unequal: str) -> dict[str, str]:
    return {name: each.signs[column] for name, each in OPERATORS.items() if each.signs} | {"!=": unequal}


_STYLES = {
    "ascii": _Style(_signs(0, "!=")),
    "unicode": _Style(_signs(1, "≠")),
    "latex": _Style(_signs(2, r"\neq"), _latex_name, r"\,"),
}


def show(term: Term, notation: Notation = "unicode") -> str:
    """A term as text. The LaTeX form is for math mode."""
    taken = [t.name for t in subterms(term) if type(t) is Free]
    return _Printer(_STYLES[notation], taken).show(term)


def _infix(term: Term) -> tuple[str, tuple[Term, ...]] | None:
    """The operator and operands of a term that is written with an operator between them."""
    if type(term) is not Op:
        return None
    first = term.args[0]
    if term.name == "not" and type(first) is Op and first.name == "=":
        return "!=", first.args
    return (term.name, term.args) if term.name in _INFIX else None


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
            case App(function, args):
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
                return self.binder(term)
        assert type(term) is Op
        if infix := _infix(term):
            operator, operands = infix
            each = self.operand if operator in CONNECTIVES else self.tight
            return f" {signs.get(operator, operator)} ".join(map(each, operands))
        if term.name == "not":
            operand = self.unit(term.args[0])
            return signs["not"] + (f"({operand})" if operand[0].isdigit() else operand)
        # A scope mark's second operand only tells it from its look-alikes.
        return name(term.name) + self.arguments(term.args[:1] if term.name == "scope" else term.args)

    def binder(self, term: Bind) -> str:
        outer, body = len(self.names), term
        while True:
            self.names.append(next(name for name in _candidates(body) if name not in self.names))
            if not (type(body.body) is Bind and body.body.kind == term.kind == "lambda"):
                break
            body = body.body
        variables = self.style.gap.join(map(self.style.name, self.names[outer:]))
        text = self.unit(body.body)
        if type(body.body) is App and parts(body.body.function):  # or the arguments would go to the lambda
            text = f"({text})"
        del self.names[outer:]
        return f"{self.style.signs[term.kind]}{variables}.{text}"

    def arguments(self, args: tuple[Term, ...]) -> str:
        return f"({','.join(map(self.unit, args))})"

    def unit(self, term: Term) -> str:
        """After a prefix, or as an argument."""
        return f"({self.show(term)})" if _infix(term) else self.show(term)

    def operand(self, term: Term) -> str:
        """Beside a connective."""
        infix = _infix(term)
        return f"({self.show(term)})" if infix and infix[0] in CONNECTIVES else self.show(term)

    def tight(self, term: Term) -> str:
        """Beside a comparison, or before arguments."""
        loose = type(term) is Bind or (type(term) is Op and (term.name == "not" or term.name in _INFIX))
        return f"({self.show(term)})" if loose else self.show(term)


# Given here, so that the terms' module need not import this one.
Term.__str__ = show  # type: ignore[method-assign, assignment]
Term.__repr__ = lambda self: f"<Term {self}>"  # type: ignore[method-assign]
Term._repr_latex_ = lambda self: f"${show(self, 'latex')}$"  # type: ignore[attr-defined]
