"""The stronger things that a speaker could have said, with one member of a scale in place of another.

An alternative is denied at the smallest clause round its word that the sentence affirms (after Chierchia 2004). Where
the word is in a downward-entailing place within that clause, the weaker member makes the stronger claim.

Cost: one walk of the formula. Nothing is parsed again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from pragmatics.implicature.scales import Member, head
from pragmatics.paths import Path, changed
from pragmatics.signs import signs
from semparse import Reading, Term
from semparse.logic import App, Bind, Const, Num, Op, apply, builtin, connect, is_lambda, operator, parts, subterms
from semparse.logic.terms import Span
from semparse.semantics import phrases, quantifier_phrase
from semparse.semantics.triggers import Phrase

_UPWARD = ("and", "or", "all", "exists", "event", "lambda")


class Alternative(NamedTuple):
    path: Path  # of the clause
    clause: Term
    stronger: Term
    words: Span
    reversed: bool


class _Step(NamedTuple):
    term: Term
    path: Path
    upward: bool


class Alternatives:
    def __init__(self, reading: Reading, scales: Mapping[str | None, Sequence[Member]], closed: Callable[[str], bool]):
        """`closed` says whether a predicate holds of all that follows from its last argument."""
        self.reading, self.scales, self.closed = reading, scales, closed

    def __iter__(self) -> Iterator[Alternative]:
        return self.walk((_Step(self.reading.form.full, (), True),), frozenset())

    def walk(self, steps: tuple[_Step, ...], used: frozenset[Span]) -> Iterator[Alternative]:
        """`used` has the words of the connectives above: their phrases hold others, which they did not bring."""
        term, path, upward = steps[-1]
        for member in () if is_lambda(term) else self.scales.get(head(term), ()):
            if (found := self.alternative(member, steps)) and not (type(term) is Op and found.words in used):
                yield found
        used = used | {term.origin} if type(term) is Op and term.origin and term.name in ("and", "or") else used
        for index, part in enumerate(parts(term)):
            if parts(part) and (direction := self.direction(steps, index)) is not None:
                yield from self.walk((*steps, _Step(part, (*path, index), upward == direction)), used)

    def direction(self, steps: Sequence[_Step], index: int) -> bool | None:
        """Whether a part's place is upward or downward entailing. None if it is neither, or is not asserted."""
        term = steps[-1].term
        name, last = operator(term), index == len(parts(term)) - 1
        if name == "implies" and not last:  # denying a material conditional would affirm its antecedent
            return False if len(steps) > 1 and operator(steps[-2].term) == "all" else None
        if name == "not":
            return False
        if type(term) is App and last and (predicate := head(term)):
            known = (
                builtin(term, "modal")
                or predicate == "accommodated"
                or (predicate in self.scales and is_lambda(term.args[-1]))
            )
            return True if known or (operator(term.args[-1]) != "iota" and self.closed(predicate)) else None
        return True if name in _UPWARD or (last and name in ("implies", "presup")) else None

    def alternative(self, member: Member, steps: Sequence[_Step]) -> Alternative | None:
        term, path, upward = steps[-1]
        other = (member.meaning if member.counts else member.stronger) if upward else member.weakest
        if not other or not (words := self.words(member, term)) or not (args := self.arguments(term)):
            return None
        if apply(member.meaning, *args) != term:
            return None
        if member.counts:
            args = (connect("computed", Op("+", (args[0], Num(1)))), *args[1:])
        clause = _clause(steps, words)
        stronger = changed(clause.term, {path[len(clause.path) :]: lambda _: apply(other, *args)})
        return Alternative(clause.path, clause.term, stronger, words, not upward)

    def arguments(self, term: Term) -> tuple[Term, ...] | None:
        """What a predicate, connective or determiner would have been applied to, to give a formula."""
        if type(term) is App:
            return term.args
        if type(term) is Op:
            return term.args[0], connect(term.name, *term.args[1:])
        assert type(term) is Bind
        inner, size = parts(term.body), 1
        if operator(term.body) == "and" and term.origin and (phrase := quantifier_phrase(self.reading, term.origin)):
            own = set(subterms(phrase.meaning or term))  # a restrictor has only the words of its noun phrase
            size = len(list(takewhile(lambda each: own >= set(map(Const, signs(each).words)), inner[:-1])))
        elif operator(term.body) != "implies":
            return None
        sides = (inner[:size], inner[size:]) if size else ()
        return tuple(term.recast("lambda", connect("and", *side)) for side in sides)

    def words(self, member: Member, term: Term) -> Span | None:
        """Those that brought a term, if they are the member's."""
        if isinstance(term, Op | Bind) and term.origin:
            return term.origin if self.has_word(member, term.origin) else None
        if type(term) is App and member.counts:
            return self.numeral(term)
        if type(term) is not App and operator(term) != "or":  # any word may have brought a conjunction
            return None
        for leaf in self.leaves:
            if self.has_word(member, span := (leaf.start, leaf.end)) and _has_head(leaf.meaning, head(term)):
                return span
        return None

    @cached_property
    def leaves(self) -> list[Phrase]:
        return [each for each in phrases(self.reading) if not _is_branch(each.children)]

    def has_word(self, member: Member, span: Span) -> bool:
        return not member.words or not member.words.isdisjoint(map(str.casefold, self.reading.tokens[slice(*span)]))

    def numeral(self, term: App) -> Span | None:
        """A bare one: the same words mean the number and the quantifier, unlike "at least two" or "several"."""
        nodes = [each for each in phrases(self.reading) if each.meaning]
        for span in [
            (each.start, each.end) for each in nodes if type(each.meaning) is Num and each.meaning == term.args[0]
        ]:
            same = (each.meaning for each in nodes if (each.start, each.end) == span and each.meaning)
            phrase = quantifier_phrase(self.reading, span)
            own = set(subterms(phrase.meaning)) if phrase and phrase.meaning else None
            if any(term.function in subterms(each) for each in same) and (
                own is None or own >= set(map(Const, signs(term.args[1]).words))
            ):
                return span
        return None


def _has_head(meaning: Term | None, wanted: str | None) -> bool:
    return meaning is not None and wanted in map(head, subterms(meaning))


def _is_branch(children: Sequence[object]) -> bool:
    return all(hasattr(each, "children") for each in children)


def _clause(steps: Sequence[_Step], words: Span) -> _Step:
    """It holds what reverses the scale, or else the word's event, its modals and attitudes, and later quantifiers."""

    def is_within(term: Term) -> bool:
        if type(term) is Bind:
            return bool(term.origin and term.origin[0] >= words[1])
        return operator(term) == "event" or (type(term) is App and not is_lambda(term.args[-1]))

    if steps[-1].upward:
        steps = steps[: next((at + 1 for at, step in enumerate(steps) if is_within(step.term)), None)]
    found = (step for step in reversed(steps) if step.upward and not is_lambda(step.term))
    return next(step for step in found if step is steps[-1] or operator(step.term) != "implies")
