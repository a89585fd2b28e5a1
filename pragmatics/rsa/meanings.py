"""A game's truth table, from a grammar and some worlds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import islice

from semparse import Grammar, Reading, SemparseError, World

MAX_READINGS = 100


def meanings_in(
    grammar: Grammar, sentences: Sequence[str], worlds: Mapping[str, World], any_reading: bool
) -> tuple[dict[str, list[str]], list[str]]:
    """The worlds in which each sentence is true, and a note on each choice of reading that may have mattered."""
    meanings: dict[str, list[str]] = {}
    notes = []
    for sentence in sentences:
        if sentence in meanings:
            raise SemparseError(f'"{sentence}" is given twice')
        readings = _readings(grammar, sentence)
        if len(readings) > MAX_READINGS:
            notes.append(f'"{sentence}": only the best {MAX_READINGS} readings were evaluated')
        extensions = _extensions(sentence, readings[:MAX_READINGS], worlds)
        best, true = extensions[0]
        if any_reading:
            true = [name for name in worlds if any(name in other for _, other in extensions)]
        elif any(other != true for _, other in extensions):
            notes.append(f'"{sentence}" has readings that differ in these worlds, and was read as {best}')
        meanings[sentence] = true
    return meanings, notes


def _readings(grammar: Grammar, sentence: str) -> list[Reading]:
    try:
        parse = grammar.parse(sentence)
        readings = list(islice(parse.readings(), MAX_READINGS + 1))
    except SemparseError as error:
        error.args = (f'"{sentence}": {error}',)
        raise
    if not readings:
        raise SemparseError(f'"{sentence}": {parse.problem or parse.missing_meaning or "it has no meaning"}')
    return readings


def _extensions(sentence: str, readings: list[Reading], worlds: Mapping[str, World]) -> list[tuple[Reading, list[str]]]:
    """Each reading that all the worlds can judge, with those where it is true. A failed presupposition is not."""
    extensions, faults = [], []
    for reading in readings:
        try:
            extensions.append((reading, [name for name, world in worlds.items() if _holds(reading, name, world)]))
        except _UnusableReading as fault:
            faults.append(fault)
    if not extensions:
        raise SemparseError(f'"{sentence}": {faults[0]}')
    return extensions


def _holds(reading: Reading, name: str, world: World) -> bool:
    if reading.force not in (None, "statement"):
        raise _UnusableReading(f"this is a {reading.force}, and an utterance must be true or false")
    try:
        value = next(world.answers([reading])).verdict.value
    except SemparseError as error:
        if error.status == "limit":
            raise
        raise _UnusableReading(f"in the state '{name}', {error}") from None
    if value is not None and not isinstance(value, bool):
        raise _UnusableReading(f"it means {reading}, and an utterance must be true or false")
    return bool(value)


class _UnusableReading(SemparseError):
    """A reading that cannot serve as an utterance's meaning."""
