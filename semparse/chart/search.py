"""Which chart a sentence gets, where the grammar has a learnt scorer.

Written weights know the rare constructions of a short sentence best, so that has the exact chart, and the scorer only
says how sure its reading is. A long one, or a short one that the written weights must force, goes by the scorer, in
beams that widen until there is a derivation or end in a cover by fragments.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from semparse.chart.attempts import Attempt, SentenceParser
from semparse.chart.beam import Beam
from semparse.errors import UnknownWordError

if TYPE_CHECKING:
    from semparse.chart.diagnosis import Diagnosis

_VERY_SHORT, SHORT, _MIDDLING, _LONG = 4, 14, 25, 40  # words
DOUBT = 0.2  # the confidence below which a reading may be doubtful
_FORCED = -2.5  # the logarithm of its written weight, likewise
COVER, _WIDE = Beam(4.5, 8, 24, True), Beam(16, 14, 64)


class Search:
    def __init__(
        self,
        sentence: str | Sequence[str],
        strict: SentenceParser,
        loose: Callable[[], SentenceParser],
        diagnose: Callable[[Attempt], Diagnosis],
    ) -> None:
        self.sentence, self.strict, self.loose, self.diagnose = sentence, strict, loose, diagnose
        self.length = len(sentence.split() if isinstance(sentence, str) else sentence)

    def best(self, partial: bool) -> Attempt:
        """A proof may hang on a rare construction, such as "in an hour", so without `partial` weights count for more."""
        exact = None
        if self.length <= (SHORT if partial else _MIDDLING):
            with suppress(UnknownWordError):
                exact = self.strict.read(self.sentence)
        if exact and exact.forest.root and not is_doubtful(exact):
            return exact
        cover = self.loose().read(self.sentence, COVER)
        if exact and not exact.forest.root and self._is_plain_error(exact, cover):
            return exact
        if partial or not (cover.fragments or is_doubtful(cover)):
            return cover
        return exact or self.strict.read(self.sentence, None if self.length <= _LONG else _WIDE)

    def _is_plain_error(self, failed: Attempt, cover: Attempt) -> bool:
        """Whether another form of one word would mend a clash; or, in a very short sentence, any edit would."""
        seams = [each for each in cover.fragments if each.count(" ") + 2 < len(cover.tokens)]
        if self.length > SHORT or len(seams) > 1 or not (cover.fragments or is_doubtful(cover)):
            return False
        found = self.diagnose(failed)
        if self.length <= _VERY_SHORT:
            return bool(found.clash or (found.repair and seams))
        return bool(found.clash and found.repair and found.repair.kind == "form")


def is_doubtful(attempt: Attempt) -> bool:
    """Whether the scorer and the written weights both think little of the best derivation."""
    return attempt.written < _FORCED and attempt.confidence is not None and attempt.confidence < DOUBT
