"""Patterns of formulas, matched against a sentence's at-issue content.

A free variable is a hole, the name of a word list stands for any of its words, and a last argument `etc` for any
further ones. Events are seen through: `put(x,y) & in(z)` matches `exists e.(put(e,a,b) & in(e,c) & past(e))`.

Invariant: what fills a hole uses no binder that the match went under, so it can stand where the match stood.
Cost: one attempt at each main position, each linear in the pattern.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from semparse.logic import EVENT, apply, builtin, conjuncts, connect, mentions, parts, rebuild, shift, subterms
from semparse.logic.terms import App, Bind, Const, Free, Op, Term, Var
from semparse.semantics.form import HOLDS

Fillers = dict[Term, Term]

_REST = Const("etc")


def at_main(term: Term, change: Callable[[Term], Term | None]) -> Term | None:
    """The term with the first main position that `change` accepts changed, or None if it accepts none.

    The main positions are the whole, a conjunct, a consequent, and the scope of a quantifier or a presupposition.
    """
    if (changed := change(term)) is not None:
        return changed
    match term:
        case Bind("exists" | "all", body) if new := at_main(body, change):
            return term.over(new)
        case Op("and" | "implies" | "presup" as name, args):
            for at in reversed(range(0 if name == "and" else 1, len(args))):
                if new := at_main(args[at], change):
                    return connect(name, *args[:at], new, *args[at + 1 :], origin=term.origin)
        case App(function, (*others, Bind("lambda", body) as scope)) if others and builtin(term, "counting"):
            if new := at_main(body, change):
                return App(function, (*others, scope.over(new)))
    return None


def filled(template: Term, fillers: Mapping[Term, Term], depth: int = 0) -> Term:
    if type(template) is App:
        return apply(*[filled(part, fillers, depth) for part in parts(template)])
    if parts(template):
        return rebuild(template, lambda part: filled(part, fillers, depth + (type(template) is Bind)))
    return shift(fillers[template], depth) if template in fillers else template


class EventDescription(NamedTuple):
    """The conjuncts under an event's binder: its verb, its modifiers, and those that are not about it."""

    head: Term
    modifiers: list[Term]
    asides: list[Term]


def as_event(term: Term) -> EventDescription | None:
    if type(term) is Bind and term.kind == "exists" and term.sort == EVENT:
        said = conjuncts(term.body)
        if about := [each for each in said if mentions(each)]:
            return EventDescription(about[0], about[1:], [each for each in said if not mentions(each)])
    return None


def modifiers_in(term: Term) -> set[str]:
    """The one-place modifiers of a term's events, such as `past`."""
    modifiers = (modifier for part in subterms(term) if (event := as_event(part)) for modifier in event.modifiers)
    return {str(each.function) for each in modifiers if type(each) is App and each.args == (Var(0),)}


def without_event(atom: Term) -> Term | None:
    """`bark(e,rex)` as `bark(rex)`, and `holds(e,p)` as `p`, where `e` is the nearest binder's variable."""
    match atom:
        case App(function, (Var(0), *rest)):
            plain = rest[0] if function == HOLDS and rest else apply(function, *rest)
            return None if mentions(plain) else shift(plain, -1)
    return None


class Matcher(NamedTuple):
    """A `lenient` matcher, for plain formulas, does not require modifiers such as tenses, which those lack."""

    lists: Mapping[str, frozenset[str]]
    lenient: bool = False

    def rewritten(self, term: Term, pattern: Term, template: Term | None) -> Term | None:
        """With the template, if there is one, at the first main position that matches."""

        def change(part: Term) -> Term | None:
            fillers: Fillers = {}
            return (filled(template, fillers) if template else part) if self.match(pattern, part, fillers) else None

        return at_main(term, change)

    def match(self, pattern: Term, term: Term, fillers: Fillers, depth: int = 0) -> bool:
        if type(term) is App and builtin(term, "plug") and type(pattern) is not Free:
            term = term.args[0]
        match pattern, term:
            case Free(), _:
                inner = any(mentions(term, index) for index in range(depth))
                return not inner and fillers.setdefault(pattern, found := shift(term, -depth)) == found
            case Const(name), Const(word) if name in self.lists:
                return word in self.lists[name] and fillers.setdefault(pattern, term) == term
            case Op("and", (head, *modifiers)), _:
                return self._clause(head, modifiers, term, fillers, depth)
            case App() | Const(), Bind("exists"):
                return self._clause(pattern, [], term, fillers, depth)
            case App(function, wanted), App(_, args):
                if wanted[-1] == _REST:
                    wanted, args = wanted[:-1], args[: len(wanted) - 1]
                return self._all((function, *wanted), (term.function, *args), fillers, depth)
            case Op(name, wanted), Op(other, args):
                return name == other and self._all(wanted, args, fillers, depth)
            case Bind(kind, body), Bind(other, inside):
                return kind == other and self.match(body, inside, fillers, depth + 1)
        return pattern == term

    def _all(self, patterns: tuple[Term, ...], terms: tuple[Term, ...], fillers: Fillers, depth: int) -> bool:
        pairs = zip(patterns, terms, strict=False)
        return len(patterns) == len(terms) and all(self.match(*pair, fillers, depth) for pair in pairs)

    def _clause(self, head: Term, modifiers: list[Term], term: Term, fillers: Fillers, depth: int) -> bool:
        """Matches a verb and its modifiers. A hole for the verb takes the whole clause, less those modifiers."""
        optional = self.lenient and all(type(each) is Const for each in modifiers)
        if type(head) is Free:
            if not modifiers:
                return self.match(head, term, fillers, depth)
            rest = at_main(term, lambda part: self._stripped(part, modifiers, fillers, depth, term))
            rest = rest or (term if optional else None)
            return rest is not None and self.match(head, rest, fillers, depth)
        if not (event := as_event(term)):
            return (optional or not modifiers) and type(term) is not Bind and self.match(head, term, fillers, depth)
        plain = without_event(event.head)
        found = plain is not None and self.match(head, plain, fillers, depth)
        return found and self._stripped(term, modifiers, fillers, depth, term) is not None

    def _stripped(self, term: Term, modifiers: list[Term], fillers: Fillers, depth: int, top: Term) -> Term | None:
        """An event without some modifiers, if it has them all."""
        if not (event := as_event(term)):
            return None
        head, others, asides = event
        below = _binders_above(term, top)
        for modifier in modifiers:
            for other in others:
                trial, plain = dict(fillers), without_event(other)
                if plain and self.match(shift(modifier, below), plain, trial, depth + below):
                    fillers |= trial
                    others.remove(other)
                    break
            else:
                if not (self.lenient and type(modifier) is Const):
                    return None
        plain = without_event(head) if self.lenient and not others + asides else None
        return plain or Bind("exists", connect("and", *asides, head, *others), "e", sort=EVENT)


def _binders_above(part: Term, term: Term) -> int:
    """How many binders of a term this very part of it is under."""
    stack = [(term, 0)]
    while (top := stack.pop())[0] is not part:
        stack += [(each, top[1] + (type(top[0]) is Bind)) for each in parts(top[0])]
    return top[1]
