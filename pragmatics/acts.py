"""The speech act of a sentence, taken literally."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from semparse import Context, Reading
from semparse.logic import operator


def speech_act(reading: Reading, context: Context) -> Iterator[Reading]:
    """The act is the one that the grammar marks. Unmarked, a lambda asks what satisfies it, and the rest state."""
    yield replace(
        reading, act=reading.force or ("question" if operator(reading.assertion) == "lambda" else "statement")
    )
