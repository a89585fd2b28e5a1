"""A world as premises, for a question that takes both the world and what has been said.

The closed-world assumption holds of the world's own entities. It also has all the things of each of its kinds, until
the talk brings in something new that might be one: a name that it lacks, or a thing of a kind that it lacks.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from pragmatics.acts.patterns import as_event, without_event
from semparse import SemparseError, Term, World
from semparse.inference import Axiom, Axioms
from semparse.inference.signature import PredicateKey, scale_of, signature
from semparse.logic import abstract, builtin, conjuncts, connect, operator, parts, rebuild, shift, subterms
from semparse.logic.terms import FALSE, TRUE, App, Bind, Const, Op, Var
from semparse.world.evaluator import as_term

MAX_ROWS = 200

_LISTED = Const("%listed")
_Rows = list[tuple[Term, ...]]


class WorldPremises:
    """`details` are the marks that a world's rows pass over, and `unlisted` those that put an event outside it."""

    def __init__(self, world: World, details: Collection[str], unlisted: Collection[str]) -> None:
        self.world, self.details, self.unlisted = world, details, unlisted
        self.rows = lru_cache(maxsize=None)(self._rows)
        self.introduces = lru_cache(maxsize=4096)(self._introduces)
        self._table = lru_cache(maxsize=None)(self._tabled)
        self.eventless = lru_cache(maxsize=4096)(self._eventless)

    def _rows(self, word: PredicateKey) -> _Rows | None:
        """A predicate's extension. None if the world lacks it, or has it with another number of arguments."""
        name, arity = word
        if not self.world.model.knows(name):
            return None
        relation = _atom(word)
        for _ in range(arity):
            relation = Bind("lambda", relation)
        try:
            value = self.world.evaluate(relation)
        except SemparseError:
            return None
        if not isinstance(value, list):
            return [()] if value is True else [] if value is False else None
        return [tuple(map(as_term, row if arity > 1 else [row])) for row in value[: MAX_ROWS + 1]]

    def _eventless(self, term: Term) -> Term:
        """With the world's verbs without events, as it has them. An event with modifiers implies the bare verb."""
        term = rebuild(term, self._eventless)
        match term:  # a world has no standards: what is big for a window is big
            case Op(">", (App(_, (_, thing)) as degree, App(Const("standard")))) if scale := scale_of(degree):
                return term if self.rows((scale, 1)) is None else App(Const(scale), (thing,))
        if not (event := as_event(term)) or not (plain := without_event(event.head)):
            return term
        words = list(signature(plain).predicates)[: 1 if type(plain) is App else None]
        marks = {name for each in event.modifiers for name, _ in signature(each).predicates}
        if any(self.rows(each) is None for each in words) or not marks.isdisjoint(self.unlisted):
            return term
        if not marks.issubset(self.details):
            return connect("and", plain, term)
        return connect("and", *[shift(each, -1) for each in event.asides], plain)

    def lists(self, formula: Term) -> bool:
        return all(self.rows(each) is not None for each in signature(self.eventless(formula)).predicates)

    def _introduces(self, formula: Term) -> bool:
        """Whether a plain formula speaks of something that is new to the world."""
        kinds = [each for part in subterms(formula) for each in _restrictor(part) if type(each) is App]
        names = [name for name in signature(formula).names if not self.world.model.knows(name)]
        return bool(names) or any(len(each.args) == 1 and self.rows((str(each.function), 1)) is None for each in kinds)

    def alias(self, name: Const) -> Term | None:
        """The entity that the world declares a name for."""
        entity = self.world.model.denotation(name.name)
        return None if entity is None or entity == name.name else as_term(entity)

    def sole(self, name: Const, formula: Term) -> dict[Term, Term]:
        """The entity for a name, if the world has just one that makes a formula true."""
        try:
            found = self.world.evaluate(Bind("lambda", abstract(formula, name)))
        except SemparseError:
            return {}
        return {name: as_term(found[0])} if isinstance(found, list) and len(found) == 1 else {}

    def too_long(self, word: PredicateKey) -> bool:
        return len(self.rows(word) or ()) > MAX_ROWS

    def premises(
        self,
        words: Collection[PredicateKey],
        names: Sequence[Const],
        open_words: Collection[str],
        above: Callable[[list[str]], Set[str]],
    ) -> list[Term]:
        """The rows of each word that the world has, and that there are no others.

        A world need not say that whoever loves likes, so the rows of the words below one are not denied of it.
        """
        words = sorted(each for each in words if self.rows(each) is not None and not self.too_long(each))
        things = {cell for each in words for row in self.rows(each) or () for cell in row}
        things.update(each for each in names if self.world.model.denotation(each.name) is not None)
        listed = [App(_LISTED, (each,)) for each in sorted(things, key=str)]
        tables = []
        for name, arity in words:
            below = tuple(each for each in words if each[1] == arity and name in above([each[0]]))
            tables.append(self._table((name, arity), below, arity == 1 and name not in open_words))
        return [connect("and", TRUE, *listed), *tables] if tables else []

    def _tabled(self, word: PredicateKey, below: tuple[PredicateKey, ...], closed: bool) -> Term:
        (name, arity), rows = word, self.rows(word) or []
        if not arity:
            return Const(name) if rows else Op("not", (Const(name),))
        places = [Var(at) for at in reversed(range(arity))]
        allowed = dict.fromkeys(row for each in (word, *below) for row in self.rows(each) or ())
        cases = [connect("and", *[Op("=", pair) for pair in zip(places, row, strict=True)]) for row in allowed]
        within = connect("and", _atom(word), *[App(_LISTED, (each,)) for each in places if not closed])
        closure: Term = Op("implies", (within, connect("or", *cases) if cases else FALSE))
        for _ in places:
            closure = Bind("all", closure)
        return connect("and", *[App(Const(name), row) for row in rows], closure)


def yielding_to(world: World, axioms: Axioms) -> Axioms:
    """A world has the last word on its own names, and on a grammar's axiom that is wholly in its words."""

    def is_refuted(axiom: Axiom) -> bool:
        if axioms.is_grammars(axiom) and all(world.model.knows(it) for it, _ in signature(axiom.formula).predicates):
            with suppress(SemparseError):
                return world.evaluate(axiom.formula) is False
        return False

    named = {name: kinds for name, kinds in axioms.named.items() if world.model.denotation(name) is None}
    return replace(axioms, named=named, formulas=[each for each in axioms.formulas if not is_refuted(each)])


def _restrictor(term: Term) -> Sequence[Term]:
    """The conjuncts that say what kind of thing an indefinite, a description or a numeral is about."""
    if builtin(term, "counting"):
        term = parts(term)[-1 if builtin(term) == "count" else -2]
    elif type(term) is not Bind or term.kind not in ("exists", "iota") or as_event(term):
        return ()
    said = [each for body in parts(term) for each in conjuncts(body)]
    return said[:-1] or said if operator(term) == "exists" else said


def _atom(word: PredicateKey) -> Term:
    name, arity = word
    return App(Const(name), tuple(map(Var, reversed(range(arity))))) if arity else Const(name)
