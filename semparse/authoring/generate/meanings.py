"""What generated sentences mean, and which of them are true or false in a world."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from semparse.api import Grammar, World
from semparse.errors import LimitError, SemparseError
from semparse.semantics import Layer, Reading

MAX_MISSES = 5_000
MAX_READINGS = 100


def with_value(
    grammar: Grammar,
    candidates: Iterable[tuple[str, ...]],
    world: World,
    value: bool,
    root: str | None = None,
    layers: Sequence[Layer] = (),
) -> Iterator[Reading]:
    """The best reading that the world can value, of each candidate that is a statement with this value."""
    misses, fault, valued = 0, "", False
    for words in candidates:
        misses += 1
        try:
            readings = grammar.parse(words, root=root).readings(layers, world)
            answer = next(world.answers(islice(readings, MAX_READINGS)))
        except SemparseError as error:
            fault = f'; none had a value (of "{" ".join(words)}": {error})'
        else:
            valued = True
            if answer.verdict.value is value and answer.reading.force != "question":
                misses = 0
                yield answer.reading
        if misses >= MAX_MISSES:
            reason = "" if valued else fault
            raise LimitError(f"gave up after {misses:,} sentences in a row that are not {str(value).lower()}{reason}")
