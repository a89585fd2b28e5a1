"""The answer to a question: yes or no, a number, or the things that are known to satisfy it.

Things are named as the talk named them. They are tested in groups (Dorfman 1943), so a question that few of many
satisfy takes few proofs.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from pragmatics.conversation.ground import Entry, touching
from pragmatics.conversation.knowledge import Case, Finding, Knowledge, from_world
from pragmatics.conversation.turns import Question
from semparse import Term
from semparse.inference.vocabulary import graded, leading_lambdas
from semparse.logic import Bind, Num, Op, Var, apply, connect, subterms
from semparse.logic.partiality import counter, is_lambda, measurer
from semparse.semantics import quantifier_phrase, trigger_words


class AtLeast(NamedTuple):
    """A count of which only so much is known."""

    number: int | float


class Phrase(NamedTuple):
    """Words that may answer a question: for one thing, or for all that satisfy a lambda."""

    words: str
    term: Term

    def claim(self, question: Term) -> Term:
        if is_lambda(self.term):
            return Bind("all", Op("implies", (self.term.body, apply(question, Var(0)))))
        return apply(question, self.term)


def is_polar(question: Term) -> bool:
    while type(question) is Op and question.name == "presup":
        question = question.args[1]
    measure = measurer(question) not in (None, "argmax", "argmin")
    return not (is_lambda(question) or counter(question) == "count" or graded(question) or measure)


def answer(knowledge: Knowledge, ground: Sequence[Entry], question: Question) -> Finding:
    if (verdict := knowledge.in_world(ground, question.plain, question.eventful)) and verdict.value is not None:
        return from_world(verdict)
    asked = knowledge.meant(question.eventful)
    if is_polar(asked):
        return knowledge.proved(ground, asked)
    if leading_lambdas(asked) > 1:
        return Finding()
    if is_lambda(asked):
        return _things(knowledge, ground, asked)
    return _number(knowledge, ground, asked)


def _things(knowledge: Knowledge, ground: Sequence[Entry], asked: Bind) -> Finding:
    some = Bind("exists", asked.body, asked.hint)
    case = knowledge.case(ground, some)
    anything = knowledge.judged(case, some)
    if anything.value is False:
        return Finding([], anything.basis)
    near = case.entries
    named = [Phrase(each.name, each) for each in case.names] * bool(anything.value)
    names = _satisfying(knowledge, case, asked, named)
    described = {each.term: each for entry in reversed(near) for each in _phrases(entry)}
    candidates = [each for each in reversed(described.values()) if anything.value or is_lambda(each.term)]
    others = [
        each
        for each in _satisfying(knowledge, case, asked, candidates)
        if not names or not knowledge.follows(case, each.claim(_one_of(names)))
    ]
    if found := names + others:
        claim = connect("and", *[each.claim(asked) for each in found])
        return Finding([each.words for each in found], lambda: knowledge.judged(case, claim).basis())
    return Finding(None, anything.basis)


def _one_of(phrases: Sequence[Phrase]) -> Term:
    return Bind("lambda", connect("or", *[Op("=", (Var(0), each.term)) for each in phrases]))


def _satisfying(knowledge: Knowledge, case: Case, asked: Term, phrases: list[Phrase]) -> list[Phrase]:
    if not phrases or not knowledge.follows(case, connect("or", *[each.claim(asked) for each in phrases])):
        return []
    if len(phrases) == 1:
        return phrases
    half = len(phrases) // 2
    return [each for some in (phrases[:half], phrases[half:]) for each in _satisfying(knowledge, case, asked, some)]


@lru_cache(maxsize=4096)
def _phrases(entry: Entry) -> list[Phrase]:
    return list(_phrases_of(entry))


def _phrases_of(entry: Entry) -> Iterator[Phrase]:
    """A turn's indefinites, descriptions and universals."""
    reading = entry.reading

    def words(origin: tuple[int, int]) -> str:
        found = quantifier_phrase(reading, origin)
        return " ".join(reading.tokens[found.start : found.end]) if found else ""

    for (origin, _), witness in reading.contribution.witnesses.items() if reading.contribution else ():
        yield from [Phrase(said, witness) for said in [words(origin)] if said]
    for part in subterms(entry.formula):
        match part:
            case Bind("iota", _, _, origin) if origin and not part.loose and origin[1] <= len(reading.tokens):
                yield Phrase(trigger_words(reading, origin), part)
            case Bind("all", Op("implies", (limit, _)), hint, origin) if origin and limit.loose == 1:
                yield from [Phrase(said, Bind("lambda", limit, hint)) for said in [words(origin)] if said]


def _number(knowledge: Knowledge, ground: Sequence[Entry], asked: Term) -> Finding:
    """The greatest number that it is known to reach, by bisection over those that could be."""
    case = knowledge.case(ground, Op(">=", (asked, Num(0))))
    told = {each.value for premise in case.premises for each in subterms(premise) if type(each) is Num}
    counted = counter(asked) == "count"
    numbers = sorted(
        told.union(
            range(len(case.names) + len(touching(ground, knowledge.linker.either(asked))) + 1) if counted else ()
        )
    )
    low, high = 0, len(numbers)
    while low < high:
        middle = (low + high) // 2
        reaches = knowledge.follows(case, Op(">=", (asked, Num(numbers[middle]))))
        low, high = (middle + 1, high) if reaches else (low, middle)
    if not low:
        return Finding()
    least = Num(numbers[low - 1])
    if (exact := knowledge.judged(case, Op("=", (asked, least)))).value:
        return Finding(least.value, exact.basis)
    if not least.value:
        return Finding()
    return Finding(AtLeast(least.value), lambda: knowledge.judged(case, Op(">=", (asked, least))).basis())
