"""The answer to a question: yes or no, a number, or the things that are known to satisfy it.

Things are named as the talk named them. One small model of what is known rules most of them out without a proof.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from pragmatics.conversation.cases import Case
from pragmatics.conversation.ground import Entry, steps
from pragmatics.conversation.knowledge import Finding, Knowledge, from_world
from pragmatics.conversation.turns import Question, as_said
from pragmatics.discourse.dates import dates
from semparse import Reading, Term
from semparse.logic import (
    FALSE,
    TRUE,
    App,
    Bind,
    Const,
    Num,
    Op,
    Var,
    abstract,
    apply,
    builtin,
    connect,
    is_lambda,
    is_number,
    operator,
    parts,
    subterms,
)
from semparse.logic.numbers import Number
from semparse.logic.shapes import leading_lambdas
from semparse.semantics import quantifier_phrase, trigger_words
from semparse.semantics.triggers import Phrase, phrases

MAX_EXPLAINED = 4


class AtLeast(NamedTuple):
    """A count of which only so much is known."""

    number: Number | float


class Candidate(NamedTuple):
    """Words that may answer a question, and their meaning: one thing, or a quantifier."""

    words: str
    term: Term
    told: Term | None = None  # all that was said of an indefinite where it came in

    def claim(self, question: Term) -> Term:
        return apply(self.term, question) if is_lambda(self.term) else apply(question, self.term)


def is_polar(question: Term) -> bool:
    while type(question) is Op and question.name == "presup":
        question = question.args[1]
    return not (is_lambda(question) or is_number(question))


def answer(knowledge: Knowledge, ground: Sequence[Entry], question: Question) -> Finding:
    if (verdict := knowledge.in_world(ground, question.plain, question.eventful)) and verdict.value is not None:
        return from_world(verdict)
    asked = knowledge.poser.meant(question.eventful)
    if is_polar(asked):
        return knowledge.proved(ground, asked)
    if leading_lambdas(asked) > 1:
        return Finding()
    if is_lambda(asked):
        return _things(knowledge, ground, asked)
    return _number(knowledge, ground, asked)


def _things(knowledge: Knowledge, ground: Sequence[Entry], asked: Bind) -> Finding:
    """Names come first. Another phrase is given only if it is not known to be about the same things."""
    some = asked.recast("exists")
    entries, told = knowledge.whole(ground, some), knowledge.poser.names(ground)
    known = [each for each in told if each.name in knowledge.prover.axioms.named]  # an axiom may be all that tells
    case = knowledge.case(entries, some, *[apply(asked, each) for each in known])
    found = _satisfying(knowledge, ground, case, asked, [Candidate(each.name, each) for each in case.names])
    for phrase, finding in _satisfying(
        knowledge, ground, case, asked, _mentioned(knowledge, ground, case, some)
    ).items():
        things = [each for each in found if not is_lambda(each.term)]
        if not things or not _follows(knowledge, ground, case, _overlap(phrase, _one_of(things))):
            found[phrase] = finding
    if found:
        return Finding([each.words for each in found], _bases(found.values()))
    if (anything := knowledge.proved(ground, some, [False])).value is False:
        return Finding([], anything.basis)
    denials = [each for entry in next(steps(ground, knowledge.linker.either(some)), ()) for each in _denials(entry)]
    found = _satisfying(knowledge, ground, case, asked, list({each.term: each for each in denials}.values()))
    return Finding([each.words for each in found], _bases(found.values())) if found else Finding()


def _mentioned(knowledge: Knowledge, ground: Sequence[Entry], case: Case, some: Term) -> list[Candidate]:
    """The things of the case that are not names; and the quantifiers of the entries that use the question's words."""
    used = {name for each in case.entries for name in each.names}
    direct = set(next(steps(ground, knowledge.linker.either(some)), ()))
    met: dict[Term, Candidate] = {}
    for entry in ground:
        for phrase in _phrases(entry) if entry in direct or not used.isdisjoint(entry.names) else ():
            if str(phrase.term) in used if type(phrase.term) is Const else entry in direct:
                met.setdefault(phrase.term, phrase)
    return list(met.values())


def _satisfying(
    knowledge: Knowledge, ground: Sequence[Entry], case: Case, asked: Term, group: list[Candidate]
) -> dict[Candidate, Finding]:
    hopeful = list(compress(group, knowledge.hopeful(case, [each.claim(asked) for each in group]) if group else ()))
    findings = knowledge.each_proved(ground, case.entries, [each.claim(asked) for each in hopeful])
    return {each: found for each, found in zip(hopeful, findings, strict=True) if found.value}


def _follows(knowledge: Knowledge, ground: Sequence[Entry], case: Case, formula: Term) -> Finding | None:
    found = knowledge.proved(ground, formula, [True]) if knowledge.hopeful(case, [formula])[0] else Finding()
    return found if found.value else None


def _bases(findings: Collection[Finding]) -> Callable[[], list[str]]:
    """Each takes several proofs, so a long answer goes without."""
    return lambda: list(
        dict.fromkeys(why for each in findings if len(findings) <= MAX_EXPLAINED for why in each.basis())
    )


def _overlap(phrase: Candidate, things: Term) -> Term:
    """That a phrase is about some of these things, or says no more than is known of one of them."""
    if phrase.told:
        return Bind("exists", connect("and", apply(things, Var(0)), abstract(phrase.told, phrase.term)))
    match phrase.term:
        case Bind("lambda", Bind("all", Op("implies", (limit, _)))):
            return Bind("exists", connect("and", limit, apply(things, Var(0))))
    return phrase.claim(things)


def _one_of(things: Sequence[Candidate]) -> Term:
    return Bind("lambda", connect("or", *[Op("=", (Var(0), each.term)) for each in things]) if things else FALSE)


@lru_cache(maxsize=4096)
def _phrases(entry: Entry) -> list[Candidate]:
    """A turn's indefinites, descriptions, universals, numerals and dates."""
    reading = entry.reading
    witnesses = reading.contribution.witnesses if reading.contribution else {}
    found = [
        Candidate(_words(reading, quantifier_phrase(reading, at)), name, entry.formula)
        for (at, _), name in witnesses.items()
    ]
    found += [Candidate(*each) for each in dates(reading)]
    for part in subterms(entry.formula):
        origin = (
            part.origin
            if isinstance(part, Bind | Op) and part.origin and part.origin[1] <= len(reading.tokens)
            else None
        )
        match part:
            case Bind("iota") if origin and not part.loose:
                found.append(Candidate(trigger_words(reading, origin), part))
            case Op("presup", (_, Const() as meant)) if origin and meant != TRUE:
                found.append(Candidate(trigger_words(reading, origin), meant))
            case Bind("all", Op("implies", (limit, _))) if origin and limit.loose == 1:
                every = Bind("all", Op("implies", (limit, App(Var(1), (Var(0),)))))
                found.append(Candidate(_words(reading, quantifier_phrase(reading, origin)), Bind("lambda", every)))
            case App(Const("atleast" | "exactly" | "most") as head, (*given, _)) if not any(
                each.loose for each in given
            ):
                counted = Bind("lambda", App(head, (*given, Var(0))))
                found.append(Candidate(_words(reading, _counting(reading, head, given[:-1])), counted))
    return [each._replace(words=as_said(each.words, entry.said)) for each in found if each.words]


def _denials(entry: Entry) -> list[Candidate]:
    """The phrase of a turn that says that no thing of a kind does something."""
    match entry.formula:
        case Op("not", (Bind("exists", Op("and", (*limit, _)), hint, origin),)) if origin:
            phrase = quantifier_phrase(entry.reading, origin)
            if phrase and phrase.meaning and "not" in map(operator, subterms(phrase.meaning)):
                none = Op("not", (Bind("exists", connect("and", *limit, App(Var(1), (Var(0),))), hint),))
                return [Candidate(_words(entry.reading, phrase), Bind("lambda", none))]
    return []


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
    """Named things are counted first, which needs no arithmetic. Then comes the greatest number that is proved."""
    bound = Op(">=", (asked, Num(0)))
    case, near = knowledge.case(knowledge.whole(ground, bound), bound), knowledge.near(ground, bound)
    numbers = {each.value for entry in near for each in subterms(entry.formula) if type(each) is Num}
    best = Finding()
    if builtin(asked) == "count" and is_lambda(members := parts(asked)[1]):
        named = _satisfying(knowledge, ground, case, members, [Candidate(each.name, each) for each in case.names])
        others = Bind("all", Op("implies", (members.body, apply(_one_of(list(named)), Var(0)))))
        if closed := _follows(knowledge, ground, case, others):
            return Finding(len(named), _bases([*named.values(), closed]))
        least = len(named)
        best = Finding(AtLeast(least), _bases(named.values())) if named else best
        numbers = {each for each in numbers.union(range(len(near) + 1)) if each > least}
    case = knowledge.case(near, bound, among=case.entries)
    bounds = {n: Op(">=", (asked, Num(n))) for n in sorted(numbers, reverse=True)}
    for number in compress(bounds, knowledge.hopeful(case, list(bounds.values()))):
        if (found := knowledge.judged(case, bounds[number])).value:
            exact = knowledge.judged(case, Op("=", bounds[number].args))
            return Finding(number, exact.basis) if exact.value else Finding(AtLeast(number), found.basis)
    return best
