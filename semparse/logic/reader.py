"""Reads formulas, in NLTK's ASCII spelling and in Unicode.

A recursive descent finds the brackets, and hands each level to `grouping` as a flat chain of operands and operators.
Then one pass turns the names into indices and constants.
"""

from __future__ import annotations

import math
import re

from semparse.errors import SourceError
from semparse.limits import nesting_limit
from semparse.logic.grouping import OPERATORS, Operand, Piece, Prefix, Unclear, applied, grouped
from semparse.logic.sorts import conventional_sort
from semparse.logic.spelling import BINDERS, END, KEYWORD, LETTER, NAME, NUMBER, QUOTED, VARIABLE, read_name
from semparse.logic.terms import App, Bind, Const, Free, Num, Op, Term, Var
from semparse.source import Source

_MODALS = {"□": "necessarily", "◻": "necessarily", "◇": "possibly", "◊": "possibly", "⋄": "possibly"}
_TRUTHS = {"⊤": "true", "⊥": "false"}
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
_SIGNS = "|".join(re.escape(each) for each in sorted(OPERATORS, key=len, reverse=True) if not each.isalpha())
_FOLLOWING = re.compile(rf"\s*+({_SIGNS}|(?:{'|'.join(filter(str.isalpha, OPERATORS))}){END}|[(),\]]|)")


def read_formula(text: str) -> Term:
    """The term that a formula spells, not yet reduced."""
    source = Source(text, "formula")
    return read_formula_at(source, 0, len(source.text))


@nesting_limit("the formula")
def read_formula_at(source: Source, start: int, end: int) -> Term:
    """The formula in one stretch of a file, so that a fault is reported at its place there."""
    reader = _Reader(source, start, end)
    try:
        term = reader.chain(frozenset()).term
    except Unclear as fault:
        raise reader.error(*fault.args) from None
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
    return Bind(term.kind, body, term.hint, None, conventional_sort(term.kind, term.hint))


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

    def chain(self, bound: frozenset[str]) -> Piece:
        first, rest = self.operand(bound), []
        while self.sign in OPERATORS:
            rest.append((self.sign, self.sign_at, self.operand(bound)))
        if not rest and not first.prefixes:
            return first.piece
        return grouped(first, rest, bound)

    def operand(self, bound: frozenset[str]) -> Operand:
        prefixes = []
        while True:
            found = _OPENING.match(self.text, self.at)
            assert found
            self.at, kind = found.end(), found.lastgroup
            if kind == "binder":
                names = list(map(read_name, _BOUND_NAME.findall(found["names"])))
                prefixes.append(Prefix(BINDERS.get(found["sign"], "one"), names, found.start(kind)))
                bound = bound.union(names)
            elif kind == "prefix":
                prefixes.append(Prefix(_MODALS.get(found[kind], "not"), [], found.start(kind)))
            else:
                break
        piece, calls = self.primary(found, bound), []
        while self.sign == "(":
            calls.append([self.chain(bound)])
            while self.sign == ",":
                calls[-1].append(self.chain(bound))
            self.close(")")
        return applied(prefixes, piece, calls, bare=kind != "bracket")

    def primary(self, found: re.Match[str], bound: frozenset[str]) -> Piece:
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
            return Piece(Free(name), frozenset([name]))
        if kind == "quoted":
            return Piece(Const(read_name(found[kind]), quoted=True), frozenset())
        text = found[kind].replace("−", "-").replace("–", "-")
        if not math.isfinite(float(text)) or len(text) > _MOST_DIGITS:
            raise self.error(found.start(kind), "this number is too large")
        return Piece(Num(int(text) if text.lstrip("-").isdigit() else float(text)), frozenset())

    def error(self, offset: int, reason: str) -> SourceError:
        return self.source.error(self.start + offset, reason)

    def expected(self, what: str, at: int) -> SourceError:
        if rest := self.text[at:].split(maxsplit=1):
            return self.error(at, f"expected {what}, found '{rest[0][:20]}'")
        return self.error(len(self.text.rstrip()), f"expected {what}, but the formula ends")
