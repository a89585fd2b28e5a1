"""Which chart a sentence gets, where the grammar has a learnt scorer.

Written weights know the rare constructions of a short sentence best, so that has the exact chart, and the scorer only
says how sure its reading is. A long one, or a short one that the written weights must force, goes by the scorer, in
beams that widen until there is a derivation or end in a cover by fragments.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from semparse.chart.attempts import Attempt, SentenceParser
from semparse.chart.beam import Beam, BeamForest
from semparse.errors import UnknownWordError

SHORT, _LONG = 14, 40  # words
DOUBT = 0.1  # the confidence below which a reading may be doubtful
_FORCED = -2.5  # the logarithm of its written weight, likewise
_STRAIN = 4.0  # a step that loses more is a reason to look further
_NARROW, _WIDE, _WIDEST, COVER = Beam(4.5, 8, 24), Beam(13, 10, 48), Beam(16, 14, 64), Beam(4.5, 8, 24, True)


def search(parser: SentenceParser, sentence: str | Sequence[str], fragments: bool) -> Attempt:
    length = len(sentence.split() if isinstance(sentence, str) else sentence)
    if not fragments:
        beams = [None] if length <= SHORT else [_NARROW, _WIDE, None if length <= _LONG else _WIDEST]
        for beam in beams:
            attempt = parser.read(sentence, beam)
            if attempt.forest.root and not (beam == _NARROW and _is_strained(attempt)):
                break
        return attempt
    try:
        whole = parser.read(sentence, None if length <= SHORT else _NARROW)
    except UnknownWordError:
        return parser.read(sentence, COVER)
    if whole.forest.root and not (is_doubtful(whole) if length <= SHORT else _is_strained(whole)):
        return whole
    cover = parser.read(sentence, COVER)
    if cover.fragments:
        return cover
    return whole if whole.forest.root and length > SHORT else parser.read(sentence, _NARROW)


def is_doubtful(attempt: Attempt) -> bool:
    """Whether the scorer and the written weights both think little of the best derivation."""
    written = sum(math.log(step.rule.weight or 1) for _, (step, _) in attempt.forest.best_steps() if step.rule)
    return written < _FORCED and (attempt.confidence or 0) < DOUBT


def _is_strained(attempt: Attempt) -> bool:
    steps = attempt.forest.best_steps() if isinstance(attempt.forest, BeamForest) else ()
    return any(step.logweight < -_STRAIN for _, (step, _) in steps)
