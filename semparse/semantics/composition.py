"""The one composition step: a node's meaning is its step's meaning over those of its children.

A CFG rule, a CCG entry and a combinator all give their meaning as a term in `$1`, `$2`…, so nothing
here knows which parser built the derivation.
"""

from __future__ import annotations

from itertools import count
from typing import NamedTuple

from semparse.chart import Derivation
from semparse.chart.steps import Memo
from semparse.grammar import RuleSet
from semparse.grammar.categories import name_of
from semparse.logic import (
    App,
    Bind,
    Const,
    Free,
    Num,
    Op,
    Term,
    Var,
    apply,
    free_variables,
    operator,
    rebuild,
    shift,
    substitute,
    subterms,
)

_JOINING = ("and", "or", "not")
_NEEDS_ORIGIN = ("scope", "presup", "not", "all", "exists", "iota")


class _Template(NamedTuple):
    placeholders: list[tuple[Free, int]]  # each placeholder, and the index of its child
    located: bool  # whether later stages need to know which words brought some part of it
    applies: bool  # whether it only applies one child to others, as `$1($2)` does


def _template(meaning: Term) -> _Template:
    placeholders = [(free, int(free.name[1:]) - 1) for free in free_variables(meaning) if free.name[0] == "$"]
    located = any(operator(part) in _NEEDS_ORIGIN for part in subterms(meaning))
    applies = type(meaning) is App and [meaning.function, *meaning.args] == [free for free, _ in placeholders]
    return _Template(placeholders, located, applies)


class Composer:
    def __init__(self, grammar: RuleSet) -> None:
        self._templates = Memo(_template)
        self._entities = grammar.entities

    def meaning(self, node: Derivation) -> Term | None:
        """None if the node's rule has no meaning, or needs one that a child lacks."""
        if not node.composed:
            meaning = self._compose(node)
            if type(meaning) is Op and meaning.name in _JOINING and name_of(node.category) in self._entities:
                meaning = _with_origins(_as_quantifier(meaning), node)
            node.meaning, node.composed = meaning, True
        return node.meaning

    def meaningless_child(self, node: Derivation) -> Derivation | None:
        """A child whose meaning the node needs, but which has none."""
        term, children = node.step.meaning, node.children
        if term:
            needed = [children[index] for _, index in self._templates[term].placeholders]
        else:  # an only child's meaning is passed up
            needed = list(children) if len(children) == 1 else []
        return next((child for child in needed if isinstance(child, Derivation) and not self.meaning(child)), None)

    def _compose(self, node: Derivation) -> Term | None:
        term, children = node.step.meaning, node.children
        if term is None:
            return self.meaning(children[0]) if len(children) == 1 and type(children[0]) is Derivation else None
        placeholders, located, applies = self._templates[term]
        values = []
        for _, index in placeholders:
            child = children[index]
            if not isinstance(child, Derivation) or (value := self.meaning(child)) is None:
                return None
            values.append(value)
        if applies:
            return apply(*values)
        term = _with_origins(term, node) if located else term
        given: dict[Term, Term] = {free: value for (free, _), value in zip(placeholders, values, strict=True)}
        return substitute(term, given) if given else term


def _as_quantifier(joined: Op) -> Term:
    """`john & mary` is no entity: it says of both whatever is said of it."""

    def said(entity: Term) -> Term:
        if type(entity) is Op and entity.name in _JOINING:
            return Op(entity.name, tuple(map(said, entity.args)))
        return (
            apply(entity.args[0], Var(0)) if type(entity) is Op and entity.name == "scope" else App(Var(0), (entity,))
        )

    return Op("scope", (Bind("lambda", said(shift(joined, 1)), "P"), Const("fixed")))


def _with_origins(term: Term, node: Derivation) -> Term:
    """Note the node's span in each part that has none.

    In a scope mark the span is part of identity: copies of one quantifier move together, and look-alikes do not.
    """
    span, serial = (node.start, node.end), count()

    def locate(part: Term) -> Term:
        if type(part) is Op and part.origin is None:
            args = tuple(map(locate, part.args))
            identity = tuple(map(Num, (*span, next(serial)))) if part.name == "scope" else ()
            return Op(part.name, args + identity, span)
        if type(part) is Bind and part.origin is None:
            return part.over(locate(part.body)).at(span)
        return part if type(part) in (Op, Bind) else rebuild(part, locate)

    return locate(term)
