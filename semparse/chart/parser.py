"""Picks the chart for each sentence. Both charts give the same results in the same order."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from semparse.chart.forest import Forest
from semparse.chart.general import GeneralForest
from semparse.chart.ground import GroundCombiner
from semparse.chart.steps import Combiner
from semparse.errors import LimitError, nesting_limit
from semparse.grammar import RuleSet
from semparse.grammar.features import Value

if TYPE_CHECKING:
    from semparse.chart.kernel import Tables

MAX_WORDS = 1_000

# In rules times words cubed: about what the general chart does in the time that the kernel takes to start.
_KERNEL_WORK = 10_000_000

Engine = Literal["auto", "general", "kernel"]


class Parser:
    def __init__(self, grammar: RuleSet) -> None:
        self.grammar = grammar
        self._work = 0

    @cached_property
    def combiner(self) -> Combiner:
        if self.grammar.ground:
            return GroundCombiner(self.grammar)
        if self.grammar.ccg:
            from semparse.chart.ccg import CcgCombiner

            return CcgCombiner(self.grammar)
        from semparse.chart.unification import FeatureCombiner

        return FeatureCombiner(self.grammar)

    @cached_property
    def _tables(self) -> Tables | None:
        if not isinstance(self.combiner, GroundCombiner) or any((r.weight or 0) > 1 for r in self.grammar.rules):
            return None
        from semparse.chart.kernel import Tables

        tables = Tables(self.combiner)
        return tables if tables.suitable else None

    @nesting_limit("a category")
    def parse(self, tokens: Sequence[str], root: Value, engine: Engine = "auto") -> Forest:
        """`kernel` is a preference: a grammar with features, and a sentence of no words, take the general chart."""
        if len(tokens) > MAX_WORDS:
            raise LimitError(f"the sentence has {len(tokens):,} words, and the limit is {MAX_WORDS:,}")
        seeds = self.combiner.seeds(tokens)
        self._work += len(self.grammar.rules) * len(tokens) ** 3
        if tokens and (engine == "kernel" or (engine == "auto" and self._work > _KERNEL_WORK)) and self._tables:
            from semparse.chart.kernel import KernelForest

            return KernelForest(self._tables, seeds, len(tokens), root)
        return GeneralForest(self.combiner, seeds, len(tokens), root)
