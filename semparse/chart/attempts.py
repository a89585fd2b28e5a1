"""Parses a sentence as typed: tries the ways to read it as words, and keeps the first that has a derivation."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from semparse.chart.beam import Beam, BeamForest, fragment_spans
from semparse.chart.derivation import Derivation
from semparse.chart.forest import Forest
from semparse.chart.parser import Engine, Parser, check_length
from semparse.chart.ranking import Ranking
from semparse.chart.steps import HIDDEN
from semparse.chart.sums import Edge, Node
from semparse.errors import UnknownWordError
from semparse.grammar import Vocabulary, Word
from semparse.grammar.features import Value
from semparse.grammar.lexicon.vocabulary import Choices, Lattice, OpenVocabulary, as_lattice, corrected
from semparse.grammar.rules import Match
from semparse.grammar.segmentation import fewest_words, leaf, long_words
from semparse.grammar.tokens import Tokens
from semparse.limits import nesting_limit
from semparse.source import plain

if TYPE_CHECKING:
    from semparse.chart.scoring.scorer import SentenceScores

MOST_SCORED = 150  # tokens: the scorer's arrays are cubic
_STRAINED_GUESS = -3.0  # the logarithm of a written weight
_CLEAR = 1.0  # by how much the repair of one real word must outweigh that of another
_MOST_SPELLINGS = 2  # that are tried with fragments, where each has a derivation


@dataclass
class Attempt:
    """`terminals` are the grammar's words for the tokens. `guesses` and `repairs` go by what was typed."""

    by: SentenceParser
    tokens: Tokens
    terminals: Tokens
    forest: Forest
    guesses: Mapping[str, str]
    repairs: Mapping[str, str] = field(default_factory=dict)
    scored: Tokens = ()  # what the scorer reads: with a last stop, whether or not one was typed
    known: bool = True  # whether each token is a word
    doubtful: bool = False  # whether the scorer's confidence in the best derivation is too low

    @cached_property
    def written(self) -> float:
        """The logarithm of the best derivation's written weight."""
        return sum(math.log(step.rule.weight or 1) for _, (step, _) in self.forest.best_steps() if step.rule)

    @cached_property
    def fragments(self) -> list[str]:
        """The words of each phrase that the best derivation sets aside."""
        return [" ".join(self.tokens[start:end]) for start, end in fragment_spans(self.forest)]

    @cached_property
    def confidence(self) -> float | None:
        """Of the best derivation, if there is one and the grammar has a learnt scorer."""
        if not self._scorer:
            return None
        from semparse.chart.scoring.confidence import confidence

        return confidence(self._scorer, self.forest)

    @cached_property
    def scores(self) -> list[float]:
        """What the scorer makes of each step of the best derivation."""
        from semparse.chart.scoring.confidence import step_scores

        return [score for some in step_scores(self._scorer, self.forest) for score in some] if self._scorer else []

    @property
    def forced(self) -> float:
        """The worst of those scores for a word of an open class: it is low if the word was forced into another."""
        scorer, words, worst = self._scorer, self.by.vocabulary, 0.0
        for (parent, start, end), (step, below) in self.forest.best_steps() if scorer else ():
            word = step.rule and step.rule.word
            if scorer and word and not (isinstance(words, OpenVocabulary) and words.chain.is_closed(word.text.lower())):
                worst = min(worst, scorer.changes(start, end)(below[0][0], parent))
        return worst

    @cached_property
    def _scorer(self) -> SentenceScores | None:
        scorer = self.by.parser.scorer if self.forest.root and 0 < len(self.tokens) < MOST_SCORED else None
        return scorer and scorer(self.scored or self.tokens)


class SentenceParser:
    """Tokenises and parses sentences with one vocabulary and start category."""

    def __init__(self, parser: Parser, vocabulary: Vocabulary, root: Value, engine: Engine) -> None:
        self.parser, self.vocabulary, self.root, self.engine = parser, vocabulary, root, engine
        self.beam: Beam | None = None
        self.unknown = False

    def read(self, sentence: str | Sequence[str], beam: Beam | None = None, unknown: bool = False) -> Attempt:
        """If nothing parses, the attempt that is nearest to what was typed. Without a `beam`, the chart is exact.

        An unknown word is an error unless `unknown`.
        """
        self.beam, self.unknown = beam, unknown
        return self._read(sentence)

    def _read(self, sentence: str | Sequence[str]) -> Attempt:
        attempts = self._attempts(plain(sentence) if isinstance(sentence, str) else sentence)
        if self.beam and self.beam.fragments:
            return _likeliest(islice(attempts, _MOST_SPELLINGS))
        try:
            first = next(attempts)
            found = first if first.forest.root else next((each for each in attempts if each.forest.root), first)
        except UnknownWordError:
            if repaired := self._with_real_word_repaired(sentence):
                return repaired
            raise
        found = found if found.forest.root else self._with_real_word_repaired(sentence) or found
        return self._segmented(found) if long_words(found.tokens) else found

    def _segmented(self, lattice: Attempt) -> Attempt:
        """With whole words for tokens in place of pieces, unless several segmentations parse."""
        if not lattice.forest.root:
            return self._read(fewest_words(lattice.tokens, self.vocabulary.lists))
        single = self._read(list(_leaves(_best(lattice.forest), lattice.tokens)))
        return single if single.forest.count == lattice.forest.count < math.inf else lattice

    def _attempts(self, sentence: str | Sequence[str]) -> Iterator[Attempt]:
        words = self.vocabulary
        if not isinstance(sentence, str):
            tokens = tuple(sentence if long_words(sentence) else plain(" ".join(sentence)).split())
            yield self._open(words, as_lattice(tokens)) if isinstance(words, OpenVocabulary) else self._closed(tokens)
        elif isinstance(words, OpenVocabulary):
            check_length(len(sentence.split()))
            yield from (self._with_repairs(words, lattice) for lattice in words.lattices(sentence))
        else:
            yield from map(self._closed, words.spellings(sentence))

    def _closed(self, tokens: Tokens) -> Attempt:
        terminals = self.vocabulary.terminals(tokens)
        guesses = {token: word for token, word in zip(tokens, terminals, strict=True) if token != word}
        forest = self._in_beam(tokens, terminals, None, [len(tokens)])
        if self.parser.grammar.span_scorer and 0 < len(tokens) <= MOST_SCORED:
            forest = self.parser.parse_guided(tokens, terminals, self.root, self.engine)
        forest = forest or self.parser.parse(terminals, self.root, self.engine)
        return Attempt(self, tokens, terminals, forest, guesses)

    def _in_beam(
        self,
        tokens: Tokens,
        terminals: Tokens,
        matches: list[Match] | None,
        ends: Sequence[int],
        brackets: Iterable[tuple[int, int]] = (),
    ) -> Forest | None:
        if not self.beam or not (scores := self._scores(tokens)):
            return None
        for bracket in brackets:
            scores = scores.bracketed(*bracket)
        return self.parser.parse_in_beam(terminals, matches, ends, self.root, self.beam, scores)

    def _scores(self, tokens: Tokens) -> SentenceScores | None:
        scorer = self.parser.scorer if self.beam and 0 < len(tokens) <= MOST_SCORED else None
        return scorer and scorer(tokens)

    def _matches(self, words: OpenVocabulary, lattice: Lattice) -> list[Match]:
        return words.matches(lattice, scores.tags if (scores := self._scores(lattice.tokens)) else ())

    def _open(self, words: OpenVocabulary, lattice: Lattice) -> Attempt:
        check_length(lattice.ends[0])
        tokens, matches = lattice.tokens, self._matches(words, lattice)
        if not self.unknown or len(tokens) > MOST_SCORED:
            words.require(tokens, matches)
        forest, known = self._forest(lattice, matches), not any(words.unknown(tokens, matches))
        end = forest.root[2] if forest.root else lattice.ends[0]
        # Where there is a derivation, a token that might also be a name is a guess only if the best one says so.
        guessed = [(m.start, m.end, m.rules[0].guess) for m in matches if m.rules and all(r.guess for r in m.rules)]
        guessed = [each for each in guessed if each[1] - each[0] == 1]
        if forest.root and (end > lattice.ends[0] or any(rule.guess for match in matches for rule in match.rules)):
            best = _best(forest)
            guessed = [(n.start, n.end, n.step.rule.guess) for n in best.nodes() if n.step.rule and n.step.rule.guess]
            tokens = (*tokens[: lattice.ends[0]], *_words(best)[lattice.ends[0] :])
        guesses = {lattice.hyphenated.get((start, stop), tokens[start]): guess for start, stop, guess in guessed}
        return Attempt(self, tokens[:end], tokens[:end], forest, guesses, scored=lattice.tokens, known=known)

    def _forest(self, lattice: Lattice, matches: list[Match]) -> Forest:
        tokens = lattice.tokens
        if scored := self._in_beam(tokens, tokens, matches, lattice.ends, lattice.speeches()):
            return scored
        forest = self.parser.parse_matches(tokens, matches, self.root)
        for end in lattice.ends:
            if tops := [symbol for symbol in forest.symbols(0, end) if forest.combiner.is_root(symbol, self.root)]:
                return forest if forest.root and forest.root[2] == end else _PrefixForest(forest, tops, end)
        return forest

    def _with_repairs(self, words: OpenVocabulary, lattice: Lattice) -> Attempt:
        """A repair comes before a guess, but after taking a first word for a name."""
        tokens, typos = lattice.tokens, {at: some for at, some in words.typos(lattice).items() if some}
        names = {at for at in typos if words.chain.entries(tokens[at], True)}
        typed = self._open(words, lattice) if names == typos.keys() else None
        if typed and not typos and typed.guesses and typed.forest.root and typed.written < _STRAINED_GUESS:
            return self._instead_of_guess(words, lattice, typed)
        if typed and (not typos or (typed.forest.root and not typed.guesses)):
            return typed
        for at in names:
            typos[at].append(((tokens[at],), 1.0))
        repaired = self._repaired(words, lattice, typos)
        if repaired and not repaired.fragments:
            return repaired
        typed = typed or self._open(words, lattice)  # a repair that must be set aside is none: "aways" as "away 's"
        return repaired if repaired and len(repaired.fragments) <= len(typed.fragments) else typed

    def _instead_of_guess(self, words: OpenVocabulary, lattice: Lattice, typed: Attempt) -> Attempt:
        """Repairs a short word to a function word, if that gives a far likelier parse than a guess: "Evry dog"."""
        guessed = [
            at for at, token in enumerate(lattice.tokens) if token in typed.guesses and words.chain.lexicon.repairs
        ]
        typos = {at: words.function_words_near(lattice.tokens[at]) for at in guessed}
        repaired = any(typos.values()) and self._repaired(
            words, lattice, {at: some for at, some in typos.items() if some}
        )
        return (
            repaired
            if repaired and not repaired.fragments and repaired.written > typed.written - _STRAINED_GUESS
            else typed
        )

    def _with_real_word_repaired(self, sentence: str | Sequence[str]) -> Attempt | None:
        """One real word, if that is clearly the likeliest way to make the sentence parse: "Their is a box"."""
        words = self.vocabulary
        if not (isinstance(sentence, str) and isinstance(words, OpenVocabulary) and words.chain.lexicon.real_words):
            return None
        lattice = next(words.lattices(plain(sentence)))
        typos, found = {at: some for at, some in words.typos(lattice).items() if some}, []
        for at, some in words.real_word_typos(lattice).items():
            if at not in typos and (attempt := self._repaired(words, lattice, typos | {at: some})):
                chance = dict(some)[(attempt.repairs[lattice.tokens[at]],)]
                found.append((attempt.written + math.log(chance), attempt))
        found.sort(key=lambda each: -each[0])
        is_clear = found and all(score < found[0][0] - _CLEAR for score, _ in found[1:])
        return found[0][1] if is_clear else None

    def _repaired(self, words: OpenVocabulary, lattice: Lattice, typos: Mapping[int, Choices]) -> Attempt | None:
        found = []
        for trial, taken in corrected(lattice, typos):
            forest = self._forest(trial, self._matches(words, trial))
            if forest.root:
                found.append((_best(forest), trial, taken))
        if not found:
            return None
        best, trial, taken = max(found, key=lambda each: each[0].logweight)
        # Parsed again with those words alone, so that every reading is of the sentence that the result reports.
        used, places, repairs = _words(best), list(trial.places), {}
        for at, span in taken.items():
            chosen = [next((w for w in places[i] if w.lower() == used[i].lower()), trial.tokens[i]) for i in span]
            places[span.start : span.stop] = [{word: 1.0} for word in chosen]
            if chosen != [lattice.tokens[at]]:
                repairs[lattice.tokens[at]] = " ".join(chosen)
        attempt = self._open(words, trial._replace(places=places))
        attempt.repairs = repairs
        return attempt


class _PrefixForest(Forest):
    """The derivations of a sentence's first tokens."""

    def __init__(self, whole: Forest, tops: list[int], end: int) -> None:
        self.combiner, self.root = whole.combiner, (-1, 0, end)
        self._whole = whole
        self._tops: list[Edge] = [(HIDDEN, ((symbol, 0, end),)) for symbol in tops]

    def edges(self, node: Node, most: int | None = None) -> list[Edge]:
        return self._tops[:most] if node[0] < 0 else self._whole.edges(node, most)

    def symbols(self, start: int, end: int) -> Iterable[int]:
        return self._whole.symbols(start, end)


def _likeliest(attempts: Iterable[Attempt]) -> Attempt:
    """The first that sets nothing aside, or else the one with the best score."""
    found = []
    for attempt in attempts:
        if not isinstance(attempt.forest, BeamForest) or (attempt.forest.root and not attempt.fragments):
            return attempt
        found.append((attempt.forest.score, attempt))
    return max(found, key=lambda each: each[0])[1]


@nesting_limit("the tree")
def _best(forest: Forest) -> Derivation:
    return next(iter(Ranking(forest)))


def _leaves(node: Derivation, tokens: Tokens) -> Iterator[str]:
    """The words of a derivation, as typed."""
    at = node.start
    for child in node.children:
        if isinstance(child, Word):
            text, at = leaf(child.text, tokens, at)
            yield text
        else:
            yield from _leaves(child, tokens)
            at = child.end


def _words(node: Derivation) -> list[str]:
    """The word that a derivation has at each place."""
    rule = node.step.rule
    if rule and rule.word:
        return (rule.word.text.split() * (node.end - node.start))[: node.end - node.start]
    return [
        word for child in node.children for word in (child.text.split() if isinstance(child, Word) else _words(child))
    ]
