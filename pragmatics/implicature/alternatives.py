"""Scalar alternatives: the stronger things that a speaker could have said, with another member of a scale.

An alternative is denied at the smallest clause round its word that the sentence affirms (after Chierchia 2004). Where
the word is in a downward-entailing place within that clause, the weaker member makes the stronger claim.

Cost: one walk of the formula. Nothing is parsed again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from pragmatics.formulas import Path, changed
from pragmatics.implicature.scales import Member, head
from semparse import Reading, Term
from semparse.logic import App, Bind, Const, Num, Op, apply, builtin, connect, is_lambda, operator, parts, subterms
from semparse.logic.polarity import DOWNWARD, NEITHER, UPWARD, monotonicity, polarities
from semparse.logic.terms import Span
from semparse.semantics import phrases, quantifier_phrase
from semparse.semantics.triggers import Phrase


class Alternative(NamedTuple):
    path: Path  # of the clause
    clause: Term
    stronger: Term
    words: Span
    reversed: bool


class _Subformula(NamedTuple):
    term: Term
    path: Path
    upward: bool


class Alternatives:
    def __init__(self, reading: Reading, scales: Mapping[str | None, Sequence[Member]], closed: Callable[[str], bool]):
        """`closed` says whether a predicate holds of all that follows from its last argument."""
        self.reading, self.scales, self.closed = reading, scales, closed

    def __iter__(self) -> Iterator[Alternative]:
        return self.walk((_Subformula(self.reading.form.full, (), True),), frozenset())

    def walk(self, steps: tuple[_Subformula, ...], used: frozenset[Span]) -> Iterator[Alternative]:
        """`used` has the words of the connectives above: their phrases hold others, which they did not bring."""
        term, path, upward = steps[-1]
        for member in () if is_lambda(term) else self.scales.get(head(term), ()):
            if (found := self.alternative(member, steps)) and not (type(term) is Op and found.words in used):
                yield found
        used = used | {term.origin} if type(term) is Op and term.origin and term.name in ("and", "or") else used
        for index, (part, direction) in enumerate(zip(parts(term), monotonicity(term), strict=True)):
            if part.size > 1 and (direction := self.direction(steps, index, direction)) != NEITHER:
                yield from self.walk((*steps, _Subformula(part, (*path, index), upward == (direction == UPWARD))), used)

    def direction(self, steps: Sequence[_Subformula], index: int, logical: int) -> int:
        """The monotonicity by which a part's scale runs, given its `logical` one. NEITHER where none arises."""
        term = steps[-1].term
        if operator(term) == "implies" and logical == DOWNWARD:  # to deny a conditional would affirm its antecedent
            return DOWNWARD if len(steps) > 1 and operator(steps[-2].term) == "all" else NEITHER
        if type(term) is not App:
            return NEITHER if operator(term) in ("detail", "implicature") else logical
        if index < len(term.args) or not (predicate := head(term)):
            return NEITHER
        if (
            builtin(term, "modal", "plug")
            or predicate == "GEN"
            or (predicate in self.scales and is_lambda(term.args[-1]))
        ):
            return UPWARD
        return UPWARD if operator(term.args[-1]) != "iota" and self.closed(predicate) else NEITHER

    def alternative(self, member: Member, steps: Sequence[_Subformula]) -> Alternative | None:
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
            size = len(list(takewhile(lambda each: _is_worded_by(each, phrase.meaning or term), inner[:-1])))
        elif operator(term.body) != "implies":
            return None
        sides = (inner[:size], inner[size:]) if size else ()
        return tuple(term.recast("lambda", connect("and", *side)) for side in sides)

    def words(self, member: Member, term: Term) -> Span | None:
        """The span that introduced a term, if it has a word of this member of a scale."""
        if isinstance(term, Op | Bind) and term.origin:
            return term.origin if self.has_word(member, term.origin) else None
        if type(term) is App and member.counts:
            return self.numeral(term)
        if type(term) is not App and operator(term) != "or":  # any word may have brought a conjunction
            return None
        for leaf in self.leaves:
            span = leaf.start, leaf.end
            if leaf.meaning and self.has_word(member, span) and head(term) in map(head, subterms(leaf.meaning)):
                return span
        return None

    @cached_property
    def leaves(self) -> list[Phrase]:
        return [each for each in phrases(self.reading) if not all(hasattr(it, "children") for it in each.children)]

    def has_word(self, member: Member, span: Span) -> bool:
        return not member.words or not member.words.isdisjoint(map(str.casefold, self.reading.tokens[slice(*span)]))

    def numeral(self, term: App) -> Span | None:
        """The span of a bare numeral, which is both number and quantifier, unlike "at least two"."""
        nodes = [each for each in phrases(self.reading) if each.meaning]
        numbers = [each for each in nodes if type(each.meaning) is Num and each.meaning == term.args[0]]
        for span in [(each.start, each.end) for each in numbers]:
            same = (each.meaning for each in nodes if (each.start, each.end) == span and each.meaning)
            phrase = quantifier_phrase(self.reading, span)
            restricts = not phrase or not phrase.meaning or _is_worded_by(term.args[1], phrase.meaning)
            if restricts and any(term.function in subterms(each) for each in same):
                return span
        return None


def _is_worded_by(restrictor: Term, noun_phrase: Term) -> bool:
    return set(subterms(noun_phrase)) >= set(map(Const, polarities(restrictor).words))


def _clause(steps: Sequence[_Subformula], words: Span) -> _Subformula:
    """The clause to deny: it holds what reverses the scale, or the word's event, modals and later quantifiers."""

    def is_within(term: Term) -> bool:
        if type(term) is Bind:
            return bool(term.origin and term.origin[0] >= words[1])
        return operator(term) == "event" or (type(term) is App and not is_lambda(term.args[-1]))

    if steps[-1].upward:
        steps = steps[: next((at + 1 for at, step in enumerate(steps) if is_within(step.term)), None)]
    found = (step for step in reversed(steps) if step.upward and not is_lambda(step.term))
    return next(step for step in found if step is steps[-1] or operator(step.term) != "implies")
