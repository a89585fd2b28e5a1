"""A listener or a speaker: a table of probabilities that draws itself as bars."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from pragmatics.rsa import bars
from semparse.errors import SemparseError, suggest

FORMATS = ("text", "svg")
Distribution = Mapping[str, Any]


class Agent(Mapping[str, Distribution]):
    """`listener[utterance][state]`, or `speaker[state][utterance]`: floats, unless `exact` (or symbolic).

    A row is empty if the utterance is true in no possible state, or the state has nothing that a speaker could say.
    """

    def __init__(self, name: str, rows: Mapping[str, Distribution], exact: bool) -> None:
        self.name, self._rows, self.exact = name, rows, exact

    def __getitem__(self, given: str) -> Distribution:
        return self._rows[given]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return self.draw()

    def _repr_svg_(self) -> str:
        return self.draw("svg")

    def draw(self, format: str = "text", *, colour: bool = False, width: int | None = None) -> str:
        """As `text` or `svg`. `colour` and `width` (in columns) are for text."""
        if format not in FORMATS:
            raise SemparseError(f"unknown format '{format}'{suggest(format, FORMATS)}; use {', '.join(FORMATS)}")
        charts = [bars.chart(f"{self.name} | {given}", row) for given, row in self.items()]
        return bars.text(charts, colour, width) if format == "text" else bars.svg(charts, self.name)
