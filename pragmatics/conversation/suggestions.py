"""What an earlier turn's implicatures would answer, where what was said does not. That is only ever a note."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from pragmatics.conversation.answers import AtLeast, answer, is_polar
from pragmatics.conversation.ground import Entry
from pragmatics.conversation.knowledge import Finding, Knowledge, words_of
from pragmatics.conversation.turns import Question
from semparse.logic import connect

_LATEST = 2  # of the turns that implicate something in all of the question's words


def suggested(
    knowledge: Knowledge, ground: Sequence[Entry], question: Question, found: Finding
) -> tuple[Entry, object] | None:
    """The turn and its answer: yes or no, or that a least number is the exact one. A later turn may cancel it."""
    if not (isinstance(found.value, AtLeast) or (found.value is None and is_polar(question.eventful))):
        return None
    words, view = words_of(question.plain) - {"count"}, knowledge.without_world
    telling = (
        each for each in reversed(ground) if any(words <= words_of(it.formula) for it in each.reading.implicatures)
    )
    for entry in islice(telling, _LATEST):
        meant = view.poser.meant(
            connect("and", *[each.eventful or each.formula for each in entry.reading.implicatures])
        )
        fuller = view.linker.entry(entry.turn, entry.said, connect("and", entry.formula, meant), entry.reading, False)
        value = answer(view, [fuller], question).value
        fits = value == found.value.number if isinstance(found.value, AtLeast) else isinstance(value, bool)
        if fits and knowledge.proved(ground, meant, [False]).value is not False:
            return entry, value
    return None
