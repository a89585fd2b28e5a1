"""From a formula to sentences. The chart proposes derivations, and a sentence is one that parses back to the formula."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from semparse.chart import Derivation
from semparse.chart.diagnosis.usage import usage
from semparse.errors import LimitError, SemparseError
from semparse.generate.realisation.costs import Costs, P
from semparse.generate.realisation.equivalence import is_variant
from semparse.generate.realisation.flat import labels
from semparse.generate.realisation.goal import Goal
from semparse.generate.realisation.search import DerivationSearch, Force, ReverseGrammar
from semparse.generate.realisation.usage import Usage
from semparse.generate.words import WordUsage
from semparse.grammar import RuleSet, Vocabulary, Word
from semparse.grammar.features import Value
from semparse.grammar.orthography import as_sentence, joined, with_sandhi
from semparse.logic import Term, is_lambda
from semparse.semantics import Interpreter, Reading
from semparse.semantics.form import eventful_view
from semparse.semantics.reading import asserted

_BATCH = int(P("BATCH", 20))  # derivations that are ranked together
_READINGS = 24  # of one derivation or sentence, among which the formula is looked for
_FLUENCY = P("LM", 0.3)  # the weight of the language model
_LENGTH = P("LEN", 1.0)
_REORDERED, _SECOND_READING = P("REORD", 1.0), P("SECOND", 3.0)
_COMPOSING, _PARSING = 10, 100  # in phrases' worth of work

Parser = Callable[[str], Iterable[Reading]]


class NoSentenceError(SemparseError):
    status = "no-sentence"


class Realiser:
    def __init__(self, grammar: RuleSet, vocabulary: Vocabulary, interpreter: Interpreter) -> None:
        if not interpreter.has_meanings:
            raise SemparseError("this grammar has no meanings, so it cannot realise a formula")
        counts = Usage.read(grammar.usage) if grammar.usage else None
        self.reverse = ReverseGrammar(grammar, vocabulary, Costs(counts, {} if counts else usage(grammar, vocabulary)))
        self.grammar, self.interpreter, self.ngrams = grammar, interpreter, WordUsage(grammar, vocabulary).ngrams

    def sentences(self, formula: Term, force: str | None, root: Value, parse: Parser) -> Iterator[str]:
        """At least one, best first."""
        return _Realisation(self, formula, force, root, parse).sentences()


class _Candidate(NamedTuple):
    cost: float
    tokens: tuple[str, ...]
    order: int
    derivation: Derivation
    reading: Reading | None = None  # once it is known to compose to the formula
    text: str | None = None  # once it is known to parse back


class _Realisation:
    def __init__(self, realiser: Realiser, formula: Term, force: str | None, root: Value, parse: Parser) -> None:
        self._realiser, self._root, self._parse, self._force = realiser, root, parse, force
        self._wanted, self._labels = asserted(formula), labels(formula)
        suggested = Force(force or ("question" if is_lambda(formula) else "statement"), force is not None)
        self._search = DerivationSearch(realiser.reverse, Goal(formula), suggested)
        self._parsed: set[tuple[str, ...]] = set()
        self._waiting: list[_Candidate] = []
        self._count = 0

    def sentences(self) -> Iterator[str]:
        if wordless := self._search.wordless:
            raise NoSentenceError(f"there are no words for {wordless[0].label}")
        found = False
        try:
            for derivations in self._search.rounds(self._root):
                while batch := list(islice(derivations, _BATCH)):
                    for text in self._best_of(batch):
                        found = True
                        yield text
        except LimitError:
            if not found and not any(each.text for each in self._waiting):
                raise
        for each in sorted(self._waiting):
            if each.text:
                found = True
                yield each.text
        if not found:
            raise NoSentenceError("none")

    def _best_of(self, batch: list[Derivation]) -> Iterator[str]:
        """Each test is put off until its candidate is the best. One that it makes worse than the whole batch waits."""
        candidates = self._candidates(batch)
        worst = max(each.cost for each in candidates)
        heapq.heapify(waiting := self._waiting + candidates)
        self._waiting = waiting
        while waiting and waiting[0].cost <= worst:
            best = heapq.heappop(waiting)
            if best.text:
                yield best.text
            elif best.tokens not in self._parsed and (
                tested := (self._parsed_back if best.reading else self._composed)(best)
            ):
                heapq.heappush(waiting, tested)

    def _candidates(self, batch: list[Derivation]) -> list[_Candidate]:
        found = []
        for derivation in batch:
            self._count += 1
            placed = _placed(derivation, words := [])
            cost = -sum([node.step.score for node in derivation.nodes()])
            found.append(_Candidate(cost, with_sandhi(words, self._realiser.grammar.sandhi), self._count, placed))
        if not (ngrams := self._realiser.ngrams):
            return found
        logprobs = ngrams.logprobs([each.tokens for each in found])
        return [
            each._replace(cost=each.cost - _FLUENCY * logprob - _LENGTH * len(each.tokens))
            for each, logprob in zip(found, logprobs, strict=True)
        ]

    def _composed(self, candidate: _Candidate) -> _Candidate | None:
        self._search.spend(_COMPOSING)
        found = self._meant(self._realiser.interpreter.readings_of(candidate.derivation, self._root, candidate.tokens))
        if not found:
            return None
        at, reading = found
        reordered = self._wanted not in self._views(reading)
        return candidate._replace(
            cost=candidate.cost + _SECOND_READING * bool(at) + _REORDERED * reordered, reading=reading
        )

    def _parsed_back(self, candidate: _Candidate) -> _Candidate | None:
        assert candidate.reading
        self._search.spend(_PARSING)
        self._parsed.add(tokens := candidate.tokens)
        whole = self._root == self._realiser.grammar.start
        texts = [as_sentence(tokens, candidate.reading.force == "question")] * whole + [
            joined(tokens),
            " ".join(tokens),
        ]
        for text in dict.fromkeys(texts):
            with suppress(SemparseError):
                if found := self._meant(self._parse(text)):
                    return candidate._replace(cost=candidate.cost + _SECOND_READING * bool(found[0]), text=text)
                if self._realiser.grammar.scorer:
                    break
        return None

    def _meant(self, readings: Iterable[Reading]) -> tuple[int, Reading] | None:
        """The first that is the formula, and its place among them."""
        with suppress(SemparseError):
            for at, reading in enumerate(islice(readings, _READINGS)):
                if any(is_variant(view, self._wanted) for view in self._views(reading)):
                    return at, reading
        return None

    def _views(self, reading: Reading) -> Iterator[Term]:
        yield reading.assertion
        yield asserted(eventful_view(reading.form.full, lambda detail: labels(detail) <= self._labels))


def _placed(node: Derivation, tokens: list[str]) -> Derivation:
    """With the spans that its words have once they are added to the tokens."""
    start, children = len(tokens), list[Derivation | Word]()
    for child in node.children:
        if isinstance(child, Word):
            tokens += child.text.split()
        children.append(child if isinstance(child, Word) else _placed(child, tokens))
    return Derivation(node.category, node.step, tuple(children), start, len(tokens))
