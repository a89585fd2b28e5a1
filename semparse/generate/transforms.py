"""Small transforms of a plain CFG without weights, each of which keeps its sentences and returns a new grammar.

A grammar maps each symbol to its right sides. A symbol that it does not map is a word. The start is TOP, and is on no
right side.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator

from semparse.chart.graph import derivable, strong_components
from semparse.generate.binary import TOP, BinaryGrammar
from semparse.limits import EXPORT

Symbols = tuple[Hashable, ...]
Productions = dict[Hashable, list[Symbols]]


def productions(rules: Iterable[tuple[Hashable, Symbols]]) -> Productions:
    """Those of some rules that TOP reaches, each once, in the order in which it does."""
    every: dict[Hashable, dict[Symbols, None]] = defaultdict(dict)
    for parent, children in rules:
        every[parent][children] = None
    kept: Productions = {}
    agenda: list[Hashable] = [TOP]
    for symbol in agenda:
        if symbol in every and symbol not in kept:
            kept[symbol] = list(every[symbol])
            agenda += [child for children in kept[symbol] for child in children]
    return kept


def each_rule(grammar: Productions) -> Iterator[tuple[Hashable, Symbols]]:
    return ((parent, children) for parent, some in grammar.items() for children in some)


def without_empty_rules(grammar: BinaryGrammar) -> Productions:
    """Only TOP keeps one."""
    rules: list[tuple[Hashable, Symbols]] = []
    for way in grammar.ways:
        rules += [(way.parent, way.children)] if len(way.children) == 2 else []
        rules += [(way.parent, (child,)) for child in grammar.unit_children(way)]
    live = derivable(rules, grammar.words)
    return productions(
        [each for each in rules if live.issuperset(each[1])] + ([(TOP, ())] if TOP in grammar.nullable else [])
    )


def without_unit_cycles(grammar: Productions) -> Productions:
    """The symbols of a cycle have the same phrases, and become one."""
    cycles = strong_components(grammar, lambda symbol: [rhs[0] for rhs in grammar.get(symbol, ()) if len(rhs) == 1])
    one = {symbol: cycle[0] for cycle in cycles for symbol in cycle}
    merged = ((one[parent], tuple([one.get(each, each) for each in rhs])) for parent, rhs in each_rule(grammar))
    return productions((parent, rhs) for parent, rhs in merged if rhs != (parent,))


def inlined(grammar: Productions, kept: Container[Hashable]) -> Productions:
    """A symbol with one right side gives way to it, unless it is `kept`. That undoes binarising."""

    def spelt(symbols: Symbols) -> Iterator[Hashable]:
        stack = list(reversed(symbols))
        while stack:
            if (symbol := stack.pop()) not in kept and len(grammar.get(symbol, ())) == 1:
                stack += reversed(grammar[symbol][0])
            else:
                yield symbol

    return productions((parent, tuple(spelt(rhs))) for parent, rhs in each_rule(grammar))


def separated(grammar: Productions, separator: Hashable) -> Productions:
    """With a word between each two others. The grammar must have no empty rules below TOP."""
    return productions((parent, sum(((separator, each) for each in rhs), ())[1:]) for parent, rhs in each_rule(grammar))


def without_left_recursion(grammar: Productions) -> Productions:
    """The left-corner transform (Moore 2000) of each set of symbols that can begin with one another.

    `(A, "base")` is an A that begins with none of them, `(A, "rest", B)` is what follows B in a rule of A, and
    `(A, "after", B)` is all that follows a B that begins an A. The grammar must have no empty rules or unit cycles.
    """
    rules: list[tuple[Hashable, Symbols]] = []
    for cycle in strong_components(grammar, lambda symbol: [rhs[0] for rhs in grammar.get(symbol, ()) if rhs]):
        inside = set(cycle)
        own = [(parent, rhs) for parent in cycle for rhs in grammar.get(parent, ())]
        recursive = [(parent, rhs) for parent, rhs in own if inside.intersection(rhs[:1])]
        if not recursive:
            rules += own
            continue
        bases = [(parent, rhs) for parent, rhs in own if rhs[0] not in inside]
        rules += [((parent, "base"), rhs) for parent, rhs in bases]
        rules += [((parent, "rest", rhs[0]), rhs[1:]) for parent, rhs in recursive]
        firsts = dict.fromkeys(parent for parent, _ in bases)
        steps = dict.fromkeys((parent, rhs[0]) for parent, rhs in recursive)
        EXPORT.check(len(rules) + len(cycle) * len(steps), "removing left recursion needs over {:,} rules")
        for goal in cycle:
            rules += [(goal, ((first, "base"), (goal, "after", first))) for first in firsts]
            rules += [((goal, "after", left), ((up, "rest", left), (goal, "after", up))) for up, left in steps]
            rules.append(((goal, "after", goal), ()))
    return productions(rules)
