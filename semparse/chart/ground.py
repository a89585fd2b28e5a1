"""A CFG without features, binarised through a trie: rules that begin alike share their first steps."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping

from semparse.chart.steps import HIDDEN, Combiner, Results, Seed, Step, rule_steps
from semparse.grammar import RuleSet
from semparse.grammar.features import Value


class GroundCombiner(Combiner):
    def __init__(self, grammar: RuleSet) -> None:
        super().__init__()
        self.unaries: dict[int, list[tuple[int, Step]]] = defaultdict(list)
        self.binaries: dict[int, dict[int, list[tuple[int, Step]]]] = defaultdict(dict)
        symbols = self.symbols
        for rule, step in rule_steps(grammar):
            parent, rhs = self.symbol(rule.lhs, rule.lhs), list(map(self.symbol, rule.rhs, rule.rhs))
            if len(rhs) < 2:
                (self.unaries[rhs[0]] if rhs else self.empty).append((parent, step))
                continue
            left = rhs[0]
            for right in rhs[1:-1]:
                if (left, right) not in symbols:
                    self.binaries[left].setdefault(right, []).append((self.symbol((left, right), None), HIDDEN))
                left = symbols[left, right]
            self.binaries[left].setdefault(rhs[-1], []).append((parent, step))

    def unary(self, seeds: list[Seed]) -> Callable[[int], Results]:
        return lambda symbol: self.unaries.get(symbol, ())

    def pairs(self, lefts: Collection[int], rights: Mapping[int, object]) -> Iterator[tuple[int, int, Results]]:
        keys = rights.keys()
        for left in lefts:
            if row := self.binaries.get(left):
                for right in row.keys() & keys:
                    yield left, right, row[right]

    def is_root(self, symbol: int, root: Value) -> bool:
        return self.categories[symbol] == root
