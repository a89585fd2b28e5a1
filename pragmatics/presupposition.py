"""What a reading presupposes: each description's uniqueness, and each `presup` condition.

The formula is walked from left to right (Karttunen 1974). A condition that its local context already
states is filtered out. One that depends on a bound variable is presupposed of all that meet that context.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from semparse import Annotation, Context, Reading, Term
from semparse.logic import Bind, Op, connect, mentions, parts, shift
from semparse.logic.partiality import uniqueness
from semparse.logic.terms import Span
from semparse.semantics import asserted, trigger_words

_Local = tuple[Term, ...]  # what is taken to hold at a place in the formula


def presuppositions(reading: Reading, context: Context) -> Iterator[Reading]:
    found: dict[Term, Span | None] = {}
    for condition, origin in _conditions(reading.formula, (), ()):
        found.setdefault(condition, origin)
    annotations = tuple(Annotation(each, trigger_words(reading, origin)) for each, origin in found.items())
    yield replace(reading, presuppositions=annotations) if annotations else reading


def _conditions(term: Term, local: _Local, hints: tuple[str, ...]) -> Iterator[tuple[Term, Span | None]]:
    if type(term) is Bind:
        yield from _conditions(term.body, tuple(shift(each, 1) for each in local), (*hints, term.hint))
        if term.kind == "iota":
            existence, condition = Bind("exists", term.body), uniqueness(term)
            if existence in local:  # "if there is a king" leaves only his uniqueness to be presupposed
                condition = connect("implies", existence, condition)
            yield from _projected(condition, term.origin, local, hints)
        return
    name = term.name if type(term) is Op else None
    for index, part in enumerate(parts(term)):
        yield from _conditions(part, local, hints)
        if type(term) is Op and name == "presup" and not index:
            yield from _projected(part, term.origin, local, hints)
        if name in ("and", "implies", "presup"):
            local += part.args if type(part) is Op and part.name == "and" else (part,)
        elif name == "or":
            local += (part.args[0] if type(part) is Op and part.name == "not" else connect("not", part),)


def _projected(
    condition: Term, origin: Span | None, local: _Local, hints: tuple[str, ...]
) -> Iterator[tuple[Term, Span | None]]:
    if condition in local:
        return
    if condition.loose and (relevant := [each for each in local if each.loose]):
        condition = connect("implies", connect("and", *relevant), condition)
    for hint in reversed(hints):
        condition = Bind("all", condition, hint) if mentions(condition) else shift(condition, -1)
    yield asserted(condition), origin
