"""One sentence as a question about a world's tables: its forest, and then its answer."""

from __future__ import annotations

from collections.abc import Iterable

from semparse.chart import Forest
from semparse.chart.attempts import Attempt, SentenceParser
from semparse.chart.diagnosis import Diagnosis
from semparse.chart.diagnosis.pieces import largest_pieces
from semparse.errors import SemparseError, UnknownWordError, series
from semparse.grammar.categories import name_of
from semparse.grammar.lexicon.vocabulary import OpenVocabulary
from semparse.limits import QUESTION
from semparse.query.answering import TableAnswer, answered
from semparse.query.catalog import Attribute
from semparse.query.index import SchemaIndex
from semparse.query.lattice import QuestionLattice, tokenised
from semparse.query.ranking import Candidate, Parsed, candidates
from semparse.query.spelling import is_word
from semparse.query.weights import Weights
from semparse.source import plain

_MOST_NAMED = 12  # columns, in a refusal


class Question:
    def __init__(self, sentence: str, parser: SentenceParser, index: SchemaIndex, weights: Weights) -> None:
        if not isinstance(parser.vocabulary, OpenVocabulary):
            raise SemparseError("a grammar of questions must open the classes `column` and `value`")
        QUESTION.check(len(list(tokenised(sentence))), "the question has {:,} words")
        self._lattice = QuestionLattice(plain(sentence), parser.vocabulary.chain, index, weights)
        self._parser, self._index, self._weights = parser, index, weights
        self.wording, self.unknown = self._lattice.wording, self._lattice.unknown

    def parsed(self) -> Attempt:
        tokens, parser = self._lattice.tokens, self._parser
        forest = parser.parser.parse_matches(tokens, self._lattice.matches, parser.root)
        if not forest.root and (refusal := self._unknown()):
            raise refusal
        return Attempt(parser, tokens, tokens, forest, {}, self._lattice.repairs)

    def diagnosis(self, forest: Forest) -> Diagnosis:
        """With no repair: nearly any word would mend a sentence of so loose a grammar."""
        pieces = largest_pieces(forest, self._lattice.tokens, name_of, False)
        return Diagnosis(self._lattice.tokens, pieces[min(1, len(pieces) - 1)].start if pieces else None, pieces)

    def candidates(self, readings: Iterable[Parsed]) -> tuple[list[Candidate], list[str]]:
        return candidates(readings, self.wording, self._index, self._weights)

    def answer(self, readings: Iterable[Parsed]) -> TableAnswer:
        found, faults = self.candidates(readings)
        if not found and (refusal := self._unknown()):
            raise refusal
        return answered(found, faults, self._index.database)

    def _unknown(self) -> SemparseError | None:
        """Names the words that nothing accounts for, and what they may have been meant for."""
        if not (words := self.unknown):
            return None
        index, text = self._index, words[0]
        lacks = f"'{index.catalog.name}' has no table, column or value {series([repr(each) for each in words], ' or ')}"
        if (hint := index.values.suggestion(text)).startswith(" (did") and not is_word(text):
            return UnknownWordError(lacks + hint, tuple(words))
        targets = [each.target for word in self.wording.words for each in index.headers.matches((word.lower(),))]
        tables = (
            dict.fromkeys(each.table if isinstance(each, Attribute) else each for each in targets)
            or index.catalog.tables
        )
        columns = [each.header for table in tables for each in table.attributes]
        listed = ", ".join(list(dict.fromkeys(columns))[:_MOST_NAMED]) + (", …" if len(columns) > _MOST_NAMED else "")
        message = f"{lacks}: the likely columns are {listed}"
        if len(index.catalog.tables) == 1:
            message += f'. If it means the rows of {index.catalog.tables[0]}, say "rows".'
        return UnknownWordError(message, tuple(words))
