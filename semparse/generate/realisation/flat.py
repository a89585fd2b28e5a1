"""A meaning as flat semantics: a bag of predications over index variables, with no scope and no order.

`λP.ιx.(big(x) ∧ P(x))` is the predications `iota x` and `big(x)`, with the index type `(x → _) → x`. What is
presupposed is left out, and so are details.
"""

from __future__ import annotations

from collections.abc import Container
from itertools import count
from typing import NamedTuple

from semparse.generate.realisation.indices import Bindings, Index, Typing, canonical, function, resolved, unify
from semparse.logic import EVENT, FALSE, TRUE, App, Bind, Const, Free, Num, Op, Term, Var, operator, parts, subterms
from semparse.logic.drs import ANAPHOR
from semparse.logic.marks import binds_entity
from semparse.logic.numbers import numeral
from semparse.logic.operators import CONNECTIVES, OPERATORS, names
from semparse.semantics.form import HOLDS

BOTH = "%both"  # the label of a conjunction of entities, which says nothing but that they are alike

_ASIDES = {Const(name) for name in ("presumed", "stipulated", "sortal")}  # like a presupposition, these repeat content
_TRANSPARENT = {HOLDS, Const("accommodated"), *map(Const, names("intensional"))}
_UNSPOKEN = {TRUE, FALSE, *map(Const, names("indexed")), *_TRANSPARENT}


class Predication(NamedTuple):
    label: str  # a constant's name, a numeral, or an operator's name after `%`
    about: Index
    term: Term  # for a message
    binders: tuple[Bind, ...]  # those around the term
    eventive: bool = False  # whether its first argument is an event, which a plain formula may leave out
    joinable: bool = False  # whether it may be a part of a longer name
    optional: bool = False  # whether it is in a term that a continuation is given besides its first, and may drop
    descriptions: tuple[int, ...] = ()  # the entities of those that it is inside

    @property
    def embeds(self) -> bool:
        """Whether it is a connective, or has a formula for an argument."""
        arguments = self.term.args if type(self.term) is App else ()
        return self.about is None or any(
            type(each) in (App, Op) or operator(each) in ("all", "exists") for each in arguments
        )


class FlatMeaning(NamedTuple):
    typing: Typing
    predications: tuple[Predication, ...]
    implied: frozenset[str] = frozenset()  # the labels of the values that its `let`s give, such as `past`
    details: frozenset[str] = frozenset()
    presupposed: frozenset[str] = frozenset()
    force: str | None = None


def label_of(term: Term) -> str | None:
    if type(term) is Const:
        return None if term in _UNSPOKEN else term.name
    if type(term) is Num:
        return numeral(term.value)
    name = operator(term)
    logical = name and name not in ("and", "lambda") and OPERATORS[name].family not in ("mark", "macro", "partial")
    return f"%{name}" if logical else None


def labels(term: Term) -> set[str]:
    return set(filter(None, map(label_of, subterms(term))))


def flat_meaning(term: Term, settable: Container[str] = ()) -> FlatMeaning:
    """`settable` has the names that a `let` gives values to."""
    flattener = _Flattener(settable, ())
    indices = [flattener.index(term, ())]
    if flattener.reused:
        flattener = _Flattener(settable, flattener.reused)
        indices = [flattener.index(term, ())]
    indices += [flattener.children.get(at) for at in range(1, max(flattener.children, default=0) + 1)]
    bindings = flattener.bindings
    found = [each._replace(about=resolved(each.about, bindings)) for each in flattener.predications]
    if type(term) in (Const, Num):
        found = [each._replace(joinable=True) for each in found]
    typing = tuple(resolved(each, bindings) for each in indices) if found else canonical(indices, bindings)
    implied, details, presupposed = map(frozenset, (flattener.implied, flattener.details, flattener.presupposed))
    return FlatMeaning(typing, tuple(found), implied, details, presupposed, flattener.force)


class _Flattener:
    """Infers the principal type. A function that is used twice has none: "two dogs" applies `dog` to two entities."""

    def __init__(self, settable: Container[str], untyped: Container[Term]) -> None:
        self._settable, self._untyped, self._variable = settable, untyped, count(-1, -1).__next__
        self.reused: set[Term] = set()  # such a function's binder, or its `$1`
        self._open: list[Index] = []  # of the binders around the part at hand
        self._named: dict[Term, int] = {}  # equal names and descriptions are one entity
        self._events: set[Index] = set()
        self._joining = self._optional = False
        self._descriptions: tuple[int, ...] = ()
        self.bindings: Bindings = {}
        self.children: dict[int, Index] = {}
        self.predications: list[Predication] = []
        self.implied: set[str] = set()
        self.details: set[str] = set()
        self.presupposed: set[str] = set()
        self.force: str | None = None

    def index(self, term: Term, binders: tuple[Bind, ...]) -> Index:
        if type(term) is Var:
            index, binder = self._open[~term.index], binders[~term.index]
            if not binds_entity(binder):
                self._open[~term.index] = None
                if index is None:
                    self.reused.add(binder)
            return None if binder in self._untyped else index
        if type(term) is Free and term.name[0] == "$":
            if (at := int(term.name[1:])) in self.children:
                self.reused.add(term)
            return None if term in self._untyped else self.children.setdefault(at, self._variable())
        if type(term) is App:
            return self._application(term, binders)
        if type(term) is Bind:
            return self._binder(term, binders)
        if type(term) is Op:
            return self._operation(term, binders)
        return self._say(term, self._entity(term), term, binders)

    def _entity(self, term: Term) -> int:
        return self._variable() if term.loose else self._named.setdefault(term, self._variable())

    def _say(self, head: Term, index: Index, term: Term, binders: tuple[Bind, ...]) -> Index:
        label = label_of(head)
        if label is None or label in self._settable:
            return None
        eventive = type(index) is tuple and index[0] in self._events
        self.predications.append(
            Predication(label, index, term, binders, eventive, self._joining, self._optional, self._descriptions)
        )
        return index

    def _application(self, term: App, binders: tuple[Bind, ...]) -> Index:
        head = term.function
        if head in _ASIDES:
            self.presupposed |= labels(term)
            return None
        if head == ANAPHOR:  # it is resolved as an equation
            self._say(Op("=", term.args), function([self.index(term.args[0], binders), None]), term, binders)
            return None
        if operator(head) == "joined" or type(head) is Const:
            arguments = [self.index(each, binders) for each in term.args]
            if head not in _TRANSPARENT:
                self._name(head, function(arguments), term, binders)
            return None
        taker, result = self.index(head, binders), self._variable()
        arguments, outer = [], self._optional
        for at, each in enumerate(term.args):
            self._optional = outer or (at > 0 and type(each) is App and type(each.function) is Const)
            arguments.append(self.index(each, binders))
        self._optional = outer
        unify(taker, function(arguments, result), self.bindings)
        return result

    def _name(self, name: Term, index: Index, term: Term, binders: tuple[Bind, ...]) -> None:
        """A predicate, or each part of one that is joined from several."""
        if type(name) is Op and name.name == "joined":
            before, self._joining = self._joining, True
            for part in name.args:
                self._name(part, index, term, binders)
            self._joining = before
        elif type(name) in (Const, Num):
            self._say(name, index, term, binders)
        elif type(index) is int:
            unify(self.index(name, binders), index, self.bindings)

    def _binder(self, term: Bind, binders: tuple[Bind, ...], event: bool = False) -> Index:
        variable = self._entity(term) if term.kind == "iota" else self._variable()
        outer = self._descriptions
        self._descriptions += (variable,) * (term.kind == "iota")
        if event or term.sort == EVENT:
            self._events.add(variable)
        elif term.kind != "lambda":
            self._say(term, variable, term, binders)
        self._open.append(variable)
        restricted = term.kind == "all" and operator(term.body) == "implies"  # its `→` goes if nothing restricts it
        *_, body = [self.index(each, (*binders, term)) for each in (parts(term.body) if restricted else [term.body])]
        self._open.pop()
        self._descriptions = outer
        return (variable, body) if term.kind == "lambda" else variable if term.kind == "iota" else None

    def _operation(self, term: Op, binders: tuple[Bind, ...]) -> Index:
        first, last = term.args[0], term.args[-1]
        match term.name:
            case "scope":
                unify(self.index(first, binders), (((entity := self._variable()), None), None), self.bindings)
                return entity
            case "event" if type(first) is Bind:
                self._binder(first, binders, event=True)
                return None
            case "detail":
                self.details |= {label for label in labels(first) if label not in self._settable}
                return self.index(last, binders) if term.args[1:] else None
            case "presup" | "implicature":
                self.presupposed |= labels(first)
                return self.index(last, binders) if term.name == "presup" else None
            case "let":
                self.implied |= labels(term.args[1]) if type(term.args[1]) is Const else set()
                return self.index(last, binders)
            case "speech_act":
                self.force = self.force or label_of(first)
                return self.index(last, binders)
            case "island" | "clause" | "outscopes":
                return self.index(last, binders)
            case "joined":
                self._name(term, entity := self._variable(), term, binders)
                return entity
        operands = [self.index(each, binders) for each in term.args]
        if term.name not in CONNECTIVES:
            self._say(term, function(operands), term, binders)
            return None
        for _ in range(max(len(operands) - 1, 1)):  # `p ∨ q ∨ r` has two
            self._say(term, None, term, binders)
        if len(operands) == 2 and all(type(each) is Var and binds_entity(binders[~each.index]) for each in term.args):
            self.predications.append(Predication(BOTH, function(operands, both := self._variable()), term, binders))
            return both
        if all(type(each) is Var and binders[~each.index].hint[0].isupper() for each in term.args):
            subject = self._variable()  # a connective applies pointwise
            for each in operands:
                unify(each, (subject, self._variable()), self.bindings)
        return operands[0]
