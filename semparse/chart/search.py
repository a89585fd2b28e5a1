"""Which chart a sentence gets where the grammar has a learnt scorer, and whether the result is marked as doubtful.

Written weights know the rare constructions of a short sentence best, so that has the exact chart of the strict rules
first, and the scorer only judges. A long one, or a short one that those rules fail or force, goes by the scorer, with
the loose rules and fragments. All the thresholds on weights and scores are logarithms.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property

from semparse.chart.attempts import Attempt, SentenceParser
from semparse.chart.beam import Beam

_VERY_SHORT, SHORT, _LONG = 5, 14, 40  # words
COVER, _WIDE = Beam(span=5.5, margin=11, size=24, link=5, fragments=True), Beam(span=16, margin=14, size=64)
# The confidence below which a reading is doubtful, unless its weight is natural. Long sentences have more links.
_DOUBT_IF_SHORT, _DOUBT_IF_LONG = 0.25, 0.05
_PLAIN, _NATURAL = -0.25, -2.5  # a weight that needs no scorer's opinion, and one that forces no word or rule
_SUSPECT, _STRAINED = -4, -5  # the score of a step that the scorer questions, and of a word's that it disbelieves
_BETTER, _SURER = 5, 0.05  # by how much the scorer must prefer a reading to that of written weights, and be surer
_LIKELIER = 2.5  # by how much a sentence with another form of one word must outweigh what was typed


class ChartChooser:
    def __init__(
        self,
        sentence: str | Sequence[str],
        strict: SentenceParser,
        loose: Callable[[], SentenceParser],
        reinflected: Callable[[Attempt], float],
    ) -> None:
        """`reinflected` gives the best weight of an attempt's sentence with another form of one word."""
        self.sentence, self.strict, self.loose, self.reinflected = sentence, strict, loose, reinflected
        self.length = len(sentence.split() if isinstance(sentence, str) else sentence)

    def best(self, partial: bool) -> Attempt:
        """A proof may hang on a rare construction, such as "in an hour", so without `partial` weights count more."""
        exact = self._exact if self.length <= (SHORT if partial else _LONG) else None
        found = exact if exact and exact.forest.root and not self._is_outdone(exact, partial) else self._cover
        found.doubtful = bool(found.forest.root) and (self._is_doubtful(found) or self._is_mistaken(found))
        if exact and not exact.forest.root and exact.known and self._is_plain_error(found):
            return exact
        if partial or not (found.fragments or found.doubtful):
            return found
        if exact and exact.known:
            return exact
        return self.strict.read(self.sentence, None if self.length <= _LONG else _WIDE)

    @cached_property
    def _exact(self) -> Attempt:
        return self.strict.read(self.sentence, unknown=True)

    @cached_property
    def _cover(self) -> Attempt:
        return self.loose().read(self.sentence, COVER, unknown=True)

    def _is_outdone(self, exact: Attempt, partial: bool) -> bool:
        """Whether a step scores badly, and the beam has a far better parse of not much lower written weight."""
        if exact.written > (_PLAIN if partial else _NATURAL):
            return False
        believed = min(exact.scores, default=0) > _SUSPECT if partial else exact.forced > _STRAINED
        if believed:
            return False
        if (cover := self._cover).fragments or not cover.forest.root:
            return self._is_doubtful(exact)
        if cover.written < exact.written and (cover.confidence or 0) < (exact.confidence or 0) + _SURER:
            return False  # the links are the same, and what differs, such as scope, the scorer cannot see
        return sum(cover.scores) > sum(exact.scores) + _BETTER and cover.written > exact.written + _NATURAL

    def _is_doubtful(self, attempt: Attempt) -> bool:
        if attempt.written > _NATURAL or attempt.confidence is None:
            return False
        if all(token in attempt.guesses for token in attempt.tokens if token.isalpha()):  # as in another language
            return True
        if self.length <= _VERY_SHORT and not self._exact.forest.root:
            return True
        if self.length > SHORT:
            return attempt.confidence < _DOUBT_IF_LONG
        return attempt.confidence < _DOUBT_IF_SHORT or attempt.forced < _STRAINED

    def _is_mistaken(self, attempt: Attempt) -> bool:
        """Whether one wrongly inflected word explains a short sentence far better: "Which dog sleep?"."""
        weight = -math.inf if attempt.fragments else attempt.written
        return self.length <= SHORT and weight < -_LIKELIER and self._reinflected > max(weight + _LIKELIER, _NATURAL)

    @cached_property
    def _reinflected(self) -> float:
        return self.reinflected(self._exact) if self._exact.known else -math.inf

    def _is_plain_error(self, cover: Attempt) -> bool:
        """Whether the sentence is ungrammatical: it has a wrong inflection, or is very short and needs fragments."""
        fragmented = any(each.count(" ") + 2 < len(cover.tokens) for each in cover.fragments)
        return (self.length <= _VERY_SHORT and fragmented) or self._is_mistaken(cover)
