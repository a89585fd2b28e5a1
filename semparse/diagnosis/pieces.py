"""Says how far a sentence with no derivation got."""

from __future__ import annotations

from collections.abc import Sequence

from semparse.chart.forest import Forest
from semparse.grammar import Word, show_category
from semparse.grammar.features import Value

_MOST_PIECES = 8


def describe_failure(forest: Forest, tokens: Sequence[str], root: Value) -> str:
    if not tokens:
        return "no parse: the sentence has no words"

    def labels(start: int, end: int) -> list[str]:
        categories = [forest.combiner.categories[symbol] for symbol in forest.symbols(start, end)]
        shown = {show_category(c) for c in categories if c is not None and not isinstance(c, Word)}
        return sorted(shown, key=lambda label: (len(label), label))

    if whole := labels(0, len(tokens)):
        return f"no parse: the words make {' or '.join(whole[:3])}, but {show_category(root)} is needed"
    pieces: list[str] = []
    start = 0
    while start < len(tokens) and len(pieces) < _MOST_PIECES:
        found = ((end, some[0]) for end in range(len(tokens), start, -1) if (some := labels(start, end)))
        end, label = next(found, (start + 1, ""))
        pieces.append(f'"{" ".join(tokens[start:end])}"' + (f" ({label})" if label else ""))
        start = end
    return f"no parse: these pieces do not join: {', '.join(pieces)}{', …' * (start < len(tokens))}"
