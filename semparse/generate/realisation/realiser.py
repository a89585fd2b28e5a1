"""From a formula to sentences. The chart proposes derivations, and those that parse back to the formula are kept."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, count, islice, takewhile, tee
from typing import NamedTuple

from semparse.chart import Derivation, Forest, Ranking
from semparse.chart.diagnosis.usage import usage
from semparse.errors import LimitError, SemparseError, suggest
from semparse.generate.realisation.costs import Costs
from semparse.generate.realisation.equivalence import is_variant
from semparse.generate.realisation.flat import Predication, labels
from semparse.generate.realisation.goal import Goal, presupposed
from semparse.generate.realisation.options import ReverseGrammar
from semparse.generate.realisation.search import DerivationSearch
from semparse.generate.realisation.usage import Usage
from semparse.grammar import RuleSet, Vocabulary, Word
from semparse.grammar.features import Value
from semparse.grammar.orthography import as_sentence, joined, with_sandhi
from semparse.logic import Const, Free, Term, free_variables, is_lambda
from semparse.logic.operations import named
from semparse.ngrams import read_arpa
from semparse.semantics import Context, Interpreter, Layer, Reading
from semparse.semantics.form import eventful_view, plain_view
from semparse.semantics.reading import ResolvingLayer, asserted, through

_BATCH = 20  # derivations that are ranked together
_WORDINESS = 6  # the most words for each predication
_MANY = 100  # derivations that are tried, of a chart that has them all, before one of each meaning
_FLAWED = 8  # candidates that are tried, when a wider beam has done no better
_READINGS = 24  # of one derivation or sentence, among which the formula is looked for
_COMPOSING, _PARSING = 10, 100  # in phrases' worth of work

_FLUENCY, _LENGTH = 0.4, 0.8  # the weight of the language model, and a word's credit against it
_REORDERED, _ADDED = 1.0, 3  # for conjuncts in another order, and for a detail that the formula lacks
_FLAW = 3.0  # for a later reading, a name said twice, or a detail that differs: a wider beam may do better

Parser = Callable[[str], Iterable[Reading]]


class NoSentenceError(SemparseError):
    status = "no-sentence"


class Realiser:
    def __init__(self, grammar: RuleSet, vocabulary: Vocabulary, interpreter: Interpreter) -> None:
        if not interpreter.has_meanings:
            raise SemparseError("this grammar has no meanings, so it cannot realise a formula")
        counts = Usage.read(grammar.usage) if grammar.usage else None
        costs = Costs(counts, Counter() if counts else usage(grammar, vocabulary), grammar.marked)
        self._reversed = partial(ReverseGrammar, grammar, vocabulary, costs)
        self.grammar, self.reverse, self.interpreter = grammar, self._reversed(), interpreter
        self.ngrams = read_arpa(model) if (model := grammar.fluency or grammar.ngrams) else None

    def sentences(
        self, formula: Term, force: str | None, root: Value, parse: Parser, layers: Sequence[Layer], plain: bool = False
    ) -> Iterator[str]:
        """At least one, best first. A `plain` one is fit for a message: its best reading is the formula, no other
        derivation is as likely, and it neither asks what the formula states nor presupposes more."""
        if plain and not is_lambda(formula):
            force = force or "statement"
        if self.reverse.parser.full:  # so that a long batch takes bounded memory
            self.reverse = self._reversed()
        return _Realisation(self, formula, force, root, parse, layers, plain).sentences()


class _Candidate(NamedTuple):
    cost: float
    order: int
    tokens: tuple[str, ...]
    derivation: Derivation
    flaws: int = 0  # and so many wider beams are tried before it
    force: str | None = None
    composed: bool = False
    text: str | None = None  # once it is known to parse back


class _Realisation:
    def __init__(
        self,
        realiser: Realiser,
        formula: Term,
        force: str | None,
        root: Value,
        parse: Parser,
        layers: Sequence[Layer],
        plain: bool,
    ) -> None:
        self._for_message = plain
        self._realiser, self._root, self._parse, self._force = realiser, root, parse, force
        self._context = Context(grammar=realiser.grammar, annotates=False, implicates=False)
        self._layers, self._resolving = layers, [each for each in layers if isinstance(each, ResolvingLayer)]
        pronouns = partial(self._resolving[0].pronouns, context=self._context) if self._resolving else None
        self._goal = Goal(formula, realiser.reverse.lexicon.values, pronouns)
        self._plain, self._eventful = asserted(plain_view(formula)), asserted(eventful_view(formula))
        self._likeliest = force or ("question" if is_lambda(formula) else "statement")
        self._search = DerivationSearch(realiser.reverse, self._goal, self._likeliest, force is not None)
        self._meant_any = False
        self._seen, self._written = set[tuple[str, ...]](), set[str]()
        self._orders, self._flawed = count(), list[_Candidate]()

    def sentences(self) -> Iterator[str]:
        if wordless := self._search.wordless:
            raise NoSentenceError(f"the grammar has no words for {_shown(wordless[0])}")
        found, failure, waited = False, None, 0
        try:
            for forest, depth in self._search.rounds(self._root):
                derivations = self._derivations(forest, depth)
                waited = waited + 1 if self._flawed else 0
                while batch := self._candidates(list(islice(derivations, _BATCH))):
                    for text in self._tested(batch, patient=True):
                        found = True
                        yield text
                overdue = any(each.flaws <= waited for each in self._flawed)
                for text in self._tested(self._best_flawed()) if overdue else ():
                    found = True
                    yield text
        except LimitError as error:
            failure = LimitError(f"{self._failure()}; {error}")
        for text in self._tested(self._best_flawed()):
            found = True
            yield text
        if not found and self._force and self._force not in (forces := self._realiser.reverse.forces):
            raise NoSentenceError(f"the grammar has no force '{self._force}'{suggest(self._force, forces)}")
        if not found:
            raise failure or NoSentenceError(self._failure())

    def _derivations(self, forest: Forest, depth: int | None) -> Iterator[Derivation]:
        """If none of the first is right, then one of each meaning: wrong ones may have many wordings."""
        ranked = iter(Ranking(forest))
        yield from islice(ranked, depth or _MANY)
        if not self._meant_any:
            yield from islice(self._realiser.interpreter.by_meaning(forest), depth)
        yield from () if depth else ranked

    def _best_flawed(self) -> list[_Candidate]:
        best, self._flawed = sorted(self._flawed)[:_FLAWED], []
        return best

    def _failure(self) -> str:
        """Names what the largest phrase leaves out."""
        if free := free_variables(self._plain):
            return f"the grammar has no sentence for this formula, which has the free variable {free[0]}"
        largest = max(self._search.said, key=lambda bag: (bag.bit_count(), -bag), default=0)
        if left := [each for bit, each in self._goal.predications.items() if not bit & largest]:
            return f"the grammar has no way to say {_shown(left[-1])} together with the rest"
        return "the grammar has words for each part, but no sentence that gives them this scope and form"

    def _tested(self, waiting: list[_Candidate], patient: bool = False) -> Iterator[str]:
        """Those that parse back. Only the best is tested at a time; if `patient`, a flawed one is set aside."""
        heapq.heapify(waiting)
        while waiting:
            best = heapq.heappop(waiting)
            if best.flaws and patient:
                self._flawed.append(best)
            elif best.text:
                if best.text not in self._written:  # "i" and "I" open a sentence alike
                    self._written.add(best.text)
                    yield best.text
            elif best.tokens not in self._seen:
                self._search.spend((_PARSING if best.composed else _COMPOSING) * patient)
                if tested := self._parsed_back(best) if best.composed else self._composed(best):
                    heapq.heappush(waiting, tested)

    def _candidates(self, batch: list[Derivation]) -> list[_Candidate]:
        found = []
        for derivation in batch:
            words: list[str] = []
            placed, cost = _placed(derivation, words), -sum([node.step.score for node in derivation.nodes()])
            if 0 < len(words) <= _WORDINESS * (len(self._goal.predications) + 2):
                found.append(
                    _Candidate(cost, next(self._orders), with_sandhi(words, self._realiser.grammar.sandhi), placed)
                )
        if not found or not (ngrams := self._realiser.ngrams):
            return found
        written = [(*each.tokens, ".") for each in found]
        return [
            each._replace(cost=each.cost - _FLUENCY * logprob - _LENGTH * len(each.tokens))
            for each, logprob in zip(found, ngrams.logprobs(written), strict=True)
        ]

    def _composed(self, candidate: _Candidate) -> _Candidate | None:
        readings = self._realiser.interpreter.readings_of(candidate.derivation, self._root, candidate.tokens)
        layers = self._layers if self._goal.pronouns or self._goal.reflexive else ()
        if not (found := self._meant(through(layers, readings, self._context), in_detail=False)):
            return None
        (at, reading), self._meant_any = found, True
        lacked = self._goal.stated - labels(reading.form.full)
        added = labels(asserted(reading.eventful)) - self._goal.labels - self._realiser.reverse.usual
        differs = (self._goal.detailed and lacked) or added & self._realiser.reverse.lexicon.values
        drops = not self._goal.presupposed <= presupposed(reading.form.full)
        presupposes = drops or self._goal.lacks_presupposition_of(reading.formula)
        flaws = 2 * bool(at) + bool(differs) + presupposes + 2 * self._repeats(candidate.derivation)
        cost = _FLAW * flaws + _ADDED * min(len(added), 2) + _REORDERED * (reading.assertion != self._plain)
        force = reading.force or self._likeliest
        return candidate._replace(cost=candidate.cost + cost, flaws=flaws, force=force, composed=True)

    def _repeats(self, derivation: Derivation) -> bool:
        """Whether it has a name or a noun twice, where a pronoun might have done."""
        said = Counter(node.step.meaning for node in derivation.nodes() if node.step.rule and node.step.rule.word)
        twice = {each.label for bit, each in self._goal.predications.items() if not bit & self._goal.once}
        return bool(self._goal.pronouns) and any(
            type(each) is Const and each.name in twice and times > 1 for each, times in said.items()
        )

    def _parsed_back(self, candidate: _Candidate) -> _Candidate | None:
        self._seen.add(tokens := candidate.tokens)
        whole = [as_sentence(tokens, candidate.force == "question")] * (self._root == self._realiser.grammar.start)
        for text in dict.fromkeys([*whole, joined(tokens), " ".join(tokens)]):
            with suppress(SemparseError):
                readings, again = tee(self._parse(text))
                if found := self._meant(through(self._layers, readings, self._context), in_detail=True):
                    if self._for_message and (self._goal.lacks_presupposition_of(found[1].formula) or _is_tied(again)):
                        break
                    later = bool(found[0])
                    return candidate._replace(
                        cost=candidate.cost + _FLAW * later, flaws=candidate.flaws + later, text=text
                    )
                if next(again, None):
                    break
        return None

    def _meant(self, readings: Iterable[Reading], in_detail: bool) -> tuple[int, Reading] | None:
        """The first that is the formula, and its place among them."""
        with suppress(SemparseError):
            for at, reading in enumerate(islice(readings, 1 if self._for_message else _READINGS)):
                forceful = not self._force or (reading.force or "statement") == self._force
                if forceful and not reading.objections and self._is_formula(reading, in_detail):
                    return at, reading
        return None

    def _is_formula(self, reading: Reading, in_detail: bool) -> bool:
        """It may have further details."""
        if (not in_detail or self._plain == self._eventful) and is_variant(reading.assertion, self._plain):
            return True
        eventful = eventful_view(reading.form.full, lambda detail: labels(detail) <= self._goal.labels)
        return is_variant(asserted(eventful), self._eventful)


def _is_tied(readings: Iterator[Reading]) -> bool:
    """Whether another derivation is as likely as the best and means something else, as in "not A and B"."""
    best = next(readings)
    tied = takewhile(lambda each: each.logprob == best.logprob, islice(readings, _READINGS))
    return any(
        each.derivation is not best.derivation and not is_variant(each.assertion, best.assertion) for each in tied
    )


def _placed(node: Derivation, tokens: list[str]) -> Derivation:
    """With the spans that its words have once they are added to the tokens."""
    start, children = len(tokens), list[Derivation | Word]()
    for child in node.children:
        if isinstance(child, Word):
            tokens += child.text.split()
        children.append(child if isinstance(child, Word) else _placed(child, tokens))
    return Derivation(node.category, node.step, tuple(children), start, len(tokens))


def _shown(predication: Predication) -> str:
    """With a name of its own for each variable, where binders from several words have the same."""
    names: list[str] = []
    for binder in predication.binders:
        spellings = chain([binder.hint], "xyzw", (f"x{at}" for at in count(1)))
        names.append(next(each for each in spellings if each not in names))
    return str(named(predication.term, list(map(Free, names))))
