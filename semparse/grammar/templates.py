"""Formulas that differ only in their ordinary constants, as `\\x.walk(x)` and `\\x.talk(x)` do, are read as one.

A name is ordinary if nothing in a formula's syntax depends on it: it has two letters and two more characters, so it is
no variable or type, and it is neither a keyword nor in the table of operators.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from semparse.errors import SemparseError
from semparse.formats import SyntaxNode
from semparse.logic import App, Bind, Const, Op, Term, constants, read_formula, subterms
from semparse.logic.operators import TABLE
from semparse.source import Source

Template = Callable[[Sequence[str]], Term]  # from the names, in the order of the text

_SPECIAL = {"forall", "exist", "some", "implies", "sigma", *[each.name for each in TABLE]}
_NAME = r"([^\W\d_λισ]{2}[^\Wλισ]{2,}+)"  # these Greek letters may be binders


class Templates:
    def __init__(self, finish: Callable[[Term], Term]) -> None:
        """`finish` is what is done to a formula once it is read. It too must treat ordinary names alike."""
        self._finish, self._split = finish, re.compile(_NAME).split
        self._known: dict[tuple[object, ...], Template | None] = {}
        self._met: set[tuple[object, ...]] = set()

    def formula(self, text: str) -> Term | None:
        """None unless the shape has come twice before, and has nothing but constants for its ordinary names."""
        pieces: list[Any] = self._split(text)
        names = pieces[1::2]
        pieces[1::2] = [name if name in _SPECIAL else names.index(name) for name in names]
        if template := self._known.get(shape := tuple(pieces)):
            return template(names)
        if shape in self._met and shape not in self._known:
            self._known[shape] = self._template(pieces)
        self._met.add(shape)
        return None

    def _template(self, pieces: Sequence[str | int]) -> Template | None:
        slots = {f"slot{each}name": each for each in pieces if isinstance(each, int)}
        text = "".join([f"slot{each}name" if isinstance(each, int) else each for each in pieces])
        try:
            term = read_formula(SyntaxNode.whole(Source(text, "template")))
            finished = self._finish(term)
        except SemparseError:
            return None
        plain = sum(type(each) is Const and each.name in slots and not each.quoted for each in subterms(term))
        joined = any(slot in name for name in constants(finished) - slots.keys() for slot in slots)
        return (
            _filler(finished, slots) if plain == sum(isinstance(each, int) for each in pieces) and not joined else None
        )


def _filler(term: Term, slots: dict[str, int]) -> Template:
    if not slots.keys() & constants(term):
        return lambda _: term
    if type(term) is Const:
        at = slots[term.name]
        return lambda names: Const(names[at])
    if type(term) is Bind:
        body = _filler(term.body, slots)
        return lambda names: Bind(term.kind, body(names), term.hint, term.origin, term.sort)
    assert isinstance(term, App | Op)
    args = [_filler(each, slots) for each in term.args]
    if isinstance(term, Op):
        return lambda names: Op(term.name, tuple([each(names) for each in args]), term.origin)
    function = _filler(term.function, slots)
    if not any(slots.keys() & constants(each) for each in term.args):
        return lambda names: App(function(names), term.args)
    return lambda names: App(function(names), tuple([each(names) for each in args]))
