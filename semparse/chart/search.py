"""Which chart a sentence gets, where the grammar has a learnt scorer.

Written weights know the rare constructions of a short sentence best, so that has the exact chart, and the scorer only
says how sure its reading is. A long one, or a short one that the written weights must force, goes by the scorer, in
beams that widen until there is a derivation or end in a cover by fragments.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from semparse.chart.attempts import Attempt, SentenceParser
from semparse.chart.beam import Beam, BeamForest
from semparse.errors import UnknownWordError

if TYPE_CHECKING:
    from semparse.chart.diagnosis import Diagnosis

_VERY_SHORT, SHORT, _MIDDLING, _LONG = 4, 14, 25, 40  # words
DOUBT = 0.2  # the confidence below which a reading may be doubtful
_FORCED = -2.5  # the logarithm of its written weight, likewise
_STRAIN = 4.0  # a step that loses more is a reason to look further
_NARROW, _WIDE, _WIDEST, COVER = Beam(4.5, 8, 24), Beam(13, 10, 48), Beam(16, 14, 64), Beam(4.5, 8, 24, True)


def search(
    parser: SentenceParser, sentence: str | Sequence[str], fragments: bool, diagnose: Callable[[Attempt], Diagnosis]
) -> Attempt:
    """With `fragments`, only a short sentence with a plain error has no derivation."""
    length = len(sentence.split() if isinstance(sentence, str) else sentence)
    if not fragments:
        return _whole(parser, sentence, length)
    try:
        whole = parser.read(sentence, None if length <= SHORT else _NARROW)
    except UnknownWordError:
        return parser.read(sentence, COVER)
    if whole.forest.root and not (is_doubtful(whole) if length <= SHORT else _is_strained(whole)):
        return whole
    cover = parser.read(sentence, COVER)
    if cover.fragments:
        failed = length <= SHORT and not whole.forest.root
        return whole if failed and _is_plain_error(cover, length, lambda: diagnose(whole)) else cover
    return whole if whole.forest.root and length > SHORT else parser.read(sentence, _NARROW)


def _whole(parser: SentenceParser, sentence: str | Sequence[str], length: int) -> Attempt:
    """A proof may hang on a rare construction, such as "in an hour", so here written weights are trusted further."""
    exact = parser.read(sentence) if length <= _MIDDLING else None
    if exact and (length <= SHORT or not exact.forest.root or not is_doubtful(exact)):
        return exact
    if (narrow := parser.read(sentence, _NARROW)).forest.root and not _is_strained(narrow):
        return narrow
    if (wide := parser.read(sentence, _WIDE)).forest.root:
        return wide
    return exact or parser.read(sentence, None if length <= _LONG else _WIDEST)


def is_doubtful(attempt: Attempt) -> bool:
    """Whether the scorer and the written weights both think little of the best derivation."""
    return attempt.written < _FORCED and attempt.confidence is not None and attempt.confidence < DOUBT


def _is_plain_error(cover: Attempt, length: int, diagnose: Callable[[], Diagnosis]) -> bool:
    """Whether another form of one word would mend a clash; or, in a very short sentence, any edit would."""
    seams = [each for each in cover.fragments if each.count(" ") + 2 < len(cover.tokens)]
    if length <= _VERY_SHORT:
        return bool((found := diagnose()).clash or (found.repair and seams))
    return len(seams) <= 1 and bool((found := diagnose()).clash and found.repair and found.repair.kind == "form")


def _is_strained(attempt: Attempt) -> bool:
    steps = attempt.forest.best_steps() if isinstance(attempt.forest, BeamForest) else ()
    return any(step.logweight < -_STRAIN for _, (step, _) in steps)
