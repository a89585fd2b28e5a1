"""The answer to a question: yes or no, a number, or the things that are known to satisfy it.

Things are named as the talk named them. They are tested in groups (Dorfman 1943), so a question that few of many
satisfy takes few proofs.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pragmatics.conversation.ground import Entry
from pragmatics.conversation.knowledge import Case, Finding, Knowledge, from_world
from pragmatics.conversation.turns import Question
from semparse import Reading, Term
from semparse.inference.vocabulary import graded, leading_lambdas, vocabulary
from semparse.logic import App, Bind, Const, Num, Op, Var, apply, connect, operator, subterms
from semparse.logic.partiality import counter, is_lambda, measurer
from semparse.semantics import quantifier_phrase, trigger_words
from semparse.semantics.triggers import Phrase, phrases


class AtLeast(NamedTuple):
    """A count of which only so much is known."""

    number: int | float


class Candidate(NamedTuple):
    """Words that may answer a question, and their meaning: one thing, or a quantifier."""

    words: str
    term: Term

    def claim(self, question: Term) -> Term:
        return apply(self.term, question) if is_lambda(self.term) else apply(question, self.term)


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
    """Names come first. Another phrase is given only if it is not known to be about the same things."""
    some = Bind("exists", asked.body, asked.hint)
    case = knowledge.case(ground, some)
    anything = knowledge.judged(case, some)
    if anything.value is False:
        return Finding([], anything.basis)
    found = _satisfying(knowledge, case, asked, [Candidate(each.name, each) for each in case.names if anything.value])
    used = {Const(name) for each in case.premises for name in vocabulary(each).names}
    met: dict[Term, Candidate] = {}
    for entry in ground:
        own = entry in case.entries
        for phrase in _phrases(entry) if own or entry.witnesses & used else ():
            if own or phrase.term in used:
                met.setdefault(phrase.term, phrase)
    for phrase in _satisfying(knowledge, case, asked, list(met.values())):
        things = [each for each in found if not is_lambda(each.term)]
        if not things or not knowledge.follows(case, _overlap(phrase, _one_of(things))):
            found.append(phrase)
    if found:
        claim = connect("and", *[each.claim(asked) for each in found])
        return Finding([each.words for each in found], lambda: knowledge.judged(case, claim).basis())
    return Finding()


def _overlap(phrase: Candidate, things: Term) -> Term:
    """That a phrase is about some of these things."""
    match phrase.term:
        case Bind("lambda", Bind("all", Op("implies", (limit, _)))):
            return Bind("exists", connect("and", limit, apply(things, Var(0))))
    return phrase.claim(things)


def _one_of(things: Sequence[Candidate]) -> Term:
    return Bind("lambda", connect("or", *[Op("=", (Var(0), each.term)) for each in things]))


def _satisfying(knowledge: Knowledge, case: Case, asked: Term, group: list[Candidate]) -> list[Candidate]:
    if not group or not knowledge.follows(case, connect("or", *[each.claim(asked) for each in group])):
        return []
    if len(group) == 1:
        return group
    half = len(group) // 2
    return [each for some in (group[:half], group[half:]) for each in _satisfying(knowledge, case, asked, some)]


@lru_cache(maxsize=4096)
def _phrases(entry: Entry) -> list[Candidate]:
    """A turn's indefinites, descriptions, universals and numerals."""
    reading = entry.reading
    witnesses = reading.contribution.witnesses if reading.contribution else {}
    found = [Candidate(_words(reading, quantifier_phrase(reading, at)), name) for (at, _), name in witnesses.items()]
    for part in subterms(entry.formula):
        origin = part.origin if type(part) is Bind and part.origin and part.origin[1] <= len(reading.tokens) else None
        match part:
            case Bind("iota") if origin and not part.loose:
                found.append(Candidate(trigger_words(reading, origin), part))
            case Bind("all", Op("implies", (limit, _))) if origin and limit.loose == 1:
                every = Bind("all", Op("implies", (limit, App(Var(1), (Var(0),)))))
                found.append(Candidate(_words(reading, quantifier_phrase(reading, origin)), Bind("lambda", every)))
            case App(Const("atleast" | "exactly" | "most") as head, (*given, _)) if not any(
                each.loose for each in given
            ):
                counted = Bind("lambda", App(head, (*given, Var(0))))
                found.append(Candidate(_words(reading, _counting(reading, head, given[:-1])), counted))
    return [each for each in found if each.words]


def _words(reading: Reading, phrase: Phrase | None) -> str:
    return " ".join(reading.tokens[phrase.start : phrase.end]) if phrase else ""


def _counting(reading: Reading, head: Term, number: Sequence[Term]) -> Phrase | None:
    """The noun phrase with this determiner, if there is just one."""
    found = {
        (phrase.start, phrase.end): phrase
        for phrase in phrases(reading)
        if phrase.meaning and operator(phrase.meaning) == "scope"
        for each in subterms(phrase.meaning)
        if type(each) is App and each.function == head and each.args[:-2] == tuple(number)
    }
    return next(iter(found.values())) if len(found) == 1 else None


def _number(knowledge: Knowledge, ground: Sequence[Entry], asked: Term) -> Finding:
    """The greatest number that it is known to reach, by bisection over those that could be."""
    case = knowledge.case(ground, Op(">=", (asked, Num(0))))
    told = {each.value for premise in case.premises for each in subterms(premise) if type(each) is Num}
    counted = counter(asked) == "count"
    numbers = sorted(told.union(range(len(case.names) + len(case.entries) + 1) if counted else ()))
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
