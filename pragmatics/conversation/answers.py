"""The answer to a question: yes or no, a number, or the things that are known to satisfy it.

Things are named as the talk named them. One small model of what is known rules most of them out without a proof.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from itertools import compress, islice
from typing import NamedTuple

from pragmatics.conversation.common_ground import Entries, GroundEntry
from pragmatics.conversation.premises import PremiseSet
from pragmatics.conversation.reasoner import GroundReasoner, QueryResult, from_world, words_of
from pragmatics.conversation.turns import OpenQuestion, as_said
from pragmatics.discourse.declarations import Declarations
from pragmatics.formulas import origin_of
from semparse import Reading, Term
from semparse.inference.relevance import FEW, breadth_first
from semparse.logic import abstract, apply, builtin, connect, is_lambda, is_number, operator, parts, rebuild, subterms
from semparse.logic.numbers import Number
from semparse.logic.shapes import leading_lambdas
from semparse.logic.terms import FALSE, TRUE, App, Bind, Const, Num, Op, Span, Var
from semparse.semantics import LogicalForm, asserted, quantifier_phrase, trigger_words
from semparse.semantics.form import eventful_view
from semparse.semantics.lets import without_lets
from semparse.semantics.triggers import Phrase, phrase_words, phrases

MAX_EXPLAINED = 4
_LATEST = 2  # of the turns that implicate something in all of the question's words


class AtLeast(NamedTuple):
    """A count of which only so much is known."""

    number: Number | float


class ShortAnswer(NamedTuple):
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


def answer(knowledge: GroundReasoner, ground: Entries, question: OpenQuestion) -> QueryResult:
    if (verdict := knowledge.in_world(ground, question.form)) and verdict.value is not None:
        return from_world(verdict)
    asked = knowledge.for_prover(question.form)
    if is_polar(asked):
        found = knowledge.proved(ground, asked)
        return found if found.value is not None or found.undecided else knowledge.by_default(ground, [asked])[0]
    if leading_lambdas(asked) > 1:
        return QueryResult()
    return _things(knowledge, ground, asked) if is_lambda(asked) else _number(knowledge, ground, asked)


def true_alternatives(knowledge: GroundReasoner, ground: Entries, question: OpenQuestion) -> list[LogicalForm] | None:
    """Those of a disjunctive question that are known to be true. None if it has no alternatives.

    "Is Rex a dog or a cat?" asks either whether or which, and only intonation tells. To say which answers both.
    """
    plain, full = asserted(question.form.plain), question.form.full
    if not (asked := _main_disjunction(plain)):
        return None
    alternatives = [_narrowed(plain, asked, each) for each in parts(asked)]
    for disjunction in [each for each in subterms(full) if operator(each) == "or"]:
        forms = [LogicalForm(_narrowed(full, disjunction, each)) for each in parts(disjunction)]
        if [asserted(each.plain) for each in forms] == alternatives:
            return [each for each in forms if answer(knowledge, ground, question._replace(form=each)).value]
    return None


def _main_disjunction(formula: Term) -> Term | None:
    """The first that is under nothing but conjunctions and existentials, which distribute over it."""
    if operator(formula) in ("and", "exists"):
        return next(filter(None, map(_main_disjunction, parts(formula))), None)
    return formula if operator(formula) == "or" else None


def _narrowed(term: Term, disjunction: Term, disjunct: Term) -> Term:
    return disjunct if term == disjunction else rebuild(term, lambda part: _narrowed(part, disjunction, disjunct))


class _AnswerSearch(NamedTuple):
    """The premises that all the possible answers to one question are tried against."""

    knowledge: GroundReasoner
    ground: Entries
    problem: PremiseSet

    @property
    def names(self) -> list[ShortAnswer]:
        return [ShortAnswer(each.name, each) for each in self.problem.names]

    def satisfying(self, asked: Term, group: list[ShortAnswer]) -> dict[ShortAnswer, QueryResult]:
        knowledge, ground, problem = self
        if not group or not knowledge.prover.has_time:
            return {}
        claims = [each.claim(asked) for each in group]
        possible = knowledge.may_follow(problem, claims)
        results = knowledge.each_proved(ground, problem.entries, list(compress(claims, possible)))
        return {each: found for each, found in zip(compress(group, possible), results, strict=True) if found.value}

    def proof(self, formula: Term) -> QueryResult | None:
        possible = self.knowledge.prover.has_time and self.knowledge.may_follow(self.problem, [formula])[0]
        return found if possible and (found := self.knowledge.proved(self.ground, formula, [True])).value else None

    def mentioned(self, direct: Entries) -> list[ShortAnswer]:
        """The premises' things that are not names, and the quantifiers of the entries with the question's words."""
        used = {name for each in self.problem.entries for name in each.names}
        met: dict[Term, ShortAnswer] = {}
        for entry in self.ground:
            bears = entry in direct or not used.isdisjoint(entry.names)
            for phrase in _phrases(entry, self.knowledge.declared) if bears else ():
                if phrase.term.name in used if type(phrase.term) is Const else entry in direct:
                    met.setdefault(phrase.term, phrase)
        return list(met.values())


def _things(knowledge: GroundReasoner, ground: Entries, asked: Bind) -> QueryResult:
    """The answer to a wh-question: names, then each other phrase that is not known to be about the same things."""
    some = asked.recast("exists")
    entries, told = knowledge.relevant(ground, some), knowledge.builder.names(ground)
    known = [apply(asked, each) for each in told if each.name in knowledge.prover.axioms.named]  # by an axiom alone
    search = _AnswerSearch(knowledge, ground, knowledge.premises_for(entries, some, *known))
    direct = next(breadth_first(ground, knowledge.relevance.either(some)), [])
    found = search.satisfying(asked, search.names)
    rest = [each for each in search.names if each not in found][:FEW]
    normal = zip(rest, knowledge.by_default(ground, [each.claim(asked) for each in rest]), strict=True)
    found |= {name: result for name, result in normal if result.value}
    for phrase, result in search.satisfying(asked, search.mentioned(direct)).items():
        things = [each for each in found if not is_lambda(each.term)]
        if not things or not search.proof(_overlap(phrase, _one_of(things))):
            found[phrase] = result
    if not found:
        if (anything := knowledge.proved(ground, some, [False])).value is False:
            return QueryResult([], anything.basis)
        found = search.satisfying(asked, list({it.term: it for entry in direct for it in _denials(entry)}.values()))
    return QueryResult([each.words for each in found], _bases(found.values())) if found else QueryResult()


def _bases(results: Collection[QueryResult]) -> Callable[[], list[str]]:
    """What an answer's parts rest on. Each takes several proofs, so a long answer goes without."""
    explained = results if len(results) <= MAX_EXPLAINED else ()
    return lambda: list(dict.fromkeys(why for each in explained for why in each.basis()))


def _overlap(phrase: ShortAnswer, things: Term) -> Term:
    """That a phrase is about some of these things, or says no more than is known of one of them."""
    if phrase.told:
        return Bind("exists", connect("and", apply(things, Var(0)), abstract(phrase.told, phrase.term)))
    match phrase.term:
        case Bind("lambda", Bind("all", Op("implies", (limit, _)))):
            return Bind("exists", connect("and", limit, apply(things, Var(0))))
    return phrase.claim(things)


def _one_of(things: Sequence[ShortAnswer]) -> Term:
    return Bind("lambda", connect("or", *[Op("=", (Var(0), each.term)) for each in things]) if things else FALSE)


@lru_cache(maxsize=4096)
def _phrases(entry: GroundEntry, declared: Declarations) -> list[ShortAnswer]:
    """A turn's indefinites, descriptions, universals, numerals and dates."""
    reading = entry.reading
    found = [ShortAnswer(_noun_phrase(reading, at), name, entry.formula) for (at, _), name in entry.witnesses.items()]
    found += [ShortAnswer(*each) for each in _dates(reading, declared)]
    for part in subterms(entry.formula):
        origin = origin_of(part)
        origin = origin if origin and origin[1] <= len(reading.tokens) else None
        match part:
            case Bind("iota") if origin and not part.loose:
                found.append(ShortAnswer(trigger_words(reading, origin), part))
            case Op("presup", (_, Const() as meant)) if origin and meant != TRUE:
                found.append(ShortAnswer(trigger_words(reading, origin), meant))
            case Bind("all", Op("implies", (limit, _))) if origin and limit.loose == 1:
                every = Bind("all", Op("implies", (limit, App(Var(1), (Var(0),)))))
                found.append(ShortAnswer(_noun_phrase(reading, origin), Bind("lambda", every)))
            case App(Const("atleast" | "exactly" | "most") as head, (*given, _)) if not any(it.loose for it in given):
                counted = Bind("lambda", App(head, (*given, Var(0))))
                found.append(ShortAnswer(phrase_words(reading, _counting(reading, head, given[:-1])), counted))
    return [each._replace(words=as_said(each.words, entry.said)) for each in found if each.words]


def _denials(entry: GroundEntry) -> list[ShortAnswer]:
    """The phrase of a turn that says that no thing of a kind does something."""
    match entry.formula:
        case Op("not", (Bind("exists", Op("and", (*limit, _)), _, origin) as some,)) if origin:
            phrase = quantifier_phrase(entry.reading, origin)
            if phrase and phrase.meaning and "not" in map(operator, subterms(phrase.meaning)):
                none = Op("not", (some.recast("exists", connect("and", *limit, App(Var(1), (Var(0),)))),))
                return [ShortAnswer(phrase_words(entry.reading, phrase), Bind("lambda", none))]
    return []


def _dates(reading: Reading, declared: Declarations) -> Iterator[tuple[str, Term]]:
    """The phrases that date an event, by a `let` that `%anaphor phrases` lists as `dated`: "in 1993", "on Friday".

    Each comes with the quantifier "some event of that date", be that event `lasting` or not.
    """
    dated, lasting = ([*map(Const, declared.phrases.names[each])] for each in ("dated", "lasting"))
    for phrase in _dating_phrases(reading, dated):
        said = [connect("and", *_datings(phrase, dated))]
        for name in lasting:
            said = [Op("let", (name, value, each)) for each in said for value in (TRUE, FALSE)]
        kinds = dict.fromkeys(eventful_view(without_lets(each)[1]) for each in said)
        some = Bind("exists", connect("and", App(Var(1), (Var(0),)), connect("or", *kinds)))
        yield phrase_words(reading, phrase), Bind("lambda", some)


def _dating_phrases(reading: Reading, dated: list[Const]) -> list[Phrase]:
    found: list[Phrase] = []
    if not _datings(next(phrases(reading)), dated):  # the whole has all that its parts have
        return found
    for phrase in sorted(phrases(reading), key=lambda each: each.end - each.start):
        if not any(phrase.start <= each.start < phrase.end for each in found) and _datings(phrase, dated):
            found.append(phrase)
    return sorted(found, key=lambda each: each.start)


def _datings(phrase: Phrase, dated: list[Const]) -> list[Term]:
    """A phrase's `let`s of the dated event that lack nothing but that event."""
    lets = [each for each in subterms(phrase.meaning or TRUE) if operator(each) == "let"]
    return [each for each in lets if each.loose == 1 and parts(each)[0] in dated and parts(each)[1] == Var(0)]


def _noun_phrase(reading: Reading, origin: Span) -> str:
    return phrase_words(reading, quantifier_phrase(reading, origin))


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


def _number(knowledge: GroundReasoner, ground: Entries, asked: Term) -> QueryResult:
    """The answer to "how many": named things are counted first, then comes the greatest number that is proved."""
    bound = Op(">=", (asked, Num(0)))
    problem, near = (
        knowledge.premises_for(knowledge.relevant(ground, bound), bound),
        knowledge.relevance.near(ground, bound),
    )
    numbers = {each.value for entry in near for each in subterms(entry.formula) if type(each) is Num}
    best = QueryResult()
    if builtin(asked) == "count" and is_lambda(members := parts(asked)[1]):
        search = _AnswerSearch(knowledge, ground, problem)
        named = search.satisfying(members, search.names)
        others = Bind("all", Op("implies", (members.body, apply(_one_of(list(named)), Var(0)))))
        if closed := search.proof(others):
            return QueryResult(len(named), _bases([*named.values(), closed]))
        least = len(named)
        best = QueryResult(AtLeast(least), _bases(named.values())) if named else best
        numbers = {each for each in numbers.union(range(len(near) + 1)) if each > least}
    problem = knowledge.premises_for(near, bound, among=problem.entries)
    bounds = {n: Op(">=", (asked, Num(n))) for n in sorted(numbers, reverse=True)}
    for number in compress(bounds, knowledge.may_follow(problem, list(bounds.values()))):
        if (found := knowledge.judged(problem, bounds[number])).value:
            exact = knowledge.judged(problem, Op("=", bounds[number].args))
            return QueryResult(number, exact.basis) if exact.value else QueryResult(AtLeast(number), found.basis)
    return best


def suggested(
    knowledge: GroundReasoner, ground: Entries, question: OpenQuestion, found: QueryResult
) -> tuple[GroundEntry, object] | None:
    """A turn whose implicatures would answer a question that what was said does not, and that answer.

    It is yes or no, or that a least number is the exact one. A later turn may cancel it, so it is only ever a note.
    """
    if not (isinstance(found.value, AtLeast) or (found.value is None and is_polar(question.form.eventful))):
        return None
    words, view = words_of(question.form.plain) - {"count"}, knowledge.without_world
    telling = (each for each in ground[::-1] if any(words <= words_of(it.formula) for it in each.reading.implicatures))
    for entry in islice(telling, _LATEST):
        meant = connect("and", *[view.for_prover(each.form) for each in entry.reading.implicatures])
        strengthened = connect("and", entry.formula, meant)
        fuller = view.entry(entry.turn, entry.said, strengthened, entry.reading, False)
        value = answer(view, [fuller], question).value
        fits = value == found.value.number if isinstance(found.value, AtLeast) else isinstance(value, bool)
        if fits and knowledge.proved(ground, meant, [False]).value is not False:
            return entry, value
    return None
