"""Picks the chart for each sentence. Both charts give the same results in the same order."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal

from semparse.chart.beam import Beam, BeamForest, BeamScorer
from semparse.chart.forest import Forest
from semparse.chart.general import GeneralForest, OverBudget
from semparse.chart.ground import GroundCombiner
from semparse.chart.guided import GuidedForest, RulesByLabel
from semparse.chart.steps import Combiner, LazyCombiner
from semparse.errors import SemparseError
from semparse.grammar import RuleSet
from semparse.grammar.features import Value
from semparse.grammar.rules import Match
from semparse.limits import WORDS, nesting_limit

if TYPE_CHECKING:
    from semparse.chart.kernel import RuleArrays
    from semparse.chart.scoring.constituents import SpanScorer
    from semparse.chart.scoring.scorer import SentenceScores

MAX_ENTRIES = 120_000  # that sentences have brought, before the parser is made anew

# The kernel takes about as long to start as the general chart takes for this many edges.
_BUDGET = 400_000
# A grammar of this many rules, words aside, is worth starting it for as soon as there are this many sentences.
_LARGE, _BATCH = 2_000, 4

Engine = Literal["auto", "general", "kernel"]


def check_length(words: int) -> None:
    WORDS.check(words, "the sentence has {:,} words")


class Parser:
    def __init__(self, grammar: RuleSet) -> None:
        self.grammar = grammar
        self._budget = _BUDGET if grammar.ground else math.inf
        self._sentences = 0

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
    def _tables(self) -> RuleArrays | None:
        if not isinstance(self.combiner, GroundCombiner) or any((r.weight or 0) > 1 for r in self.grammar.rules):
            return None
        from semparse.chart.kernel import RuleArrays

        tables = RuleArrays(self.combiner)
        return tables if tables.suitable else None

    @cached_property
    def _large(self) -> bool:
        return self.grammar.ground and sum(not rule.word for rule in self.grammar.rules) >= _LARGE

    @cached_property
    def scorer(self) -> Callable[[tuple[str, ...]], SentenceScores] | None:
        """The grammar's learnt one. The beam has no place for empty rules, so a grammar with any does without."""
        if not self.grammar.scorer or self.combiner.empty:
            return None
        from semparse.chart.scoring.model import learnt_scorer

        return learnt_scorer(self.grammar.scorer, self.combiner)

    @cached_property
    def _guide(self) -> tuple[SpanScorer, RulesByLabel]:
        if not isinstance(self.combiner, GroundCombiner) or self.combiner.empty:
            raise SemparseError("a scorer of spans needs a context-free grammar without features or empty rules")
        from semparse.chart.scoring.constituents import SpanScorer

        assert self.grammar.span_scorer
        return SpanScorer.read(self.grammar.span_scorer), RulesByLabel(self.combiner, self.grammar.labels)

    @property
    def full(self) -> bool:
        return isinstance(self.combiner, LazyCombiner) and self.combiner.entry_count > MAX_ENTRIES

    @nesting_limit("a category")
    def parse_matches(self, tokens: Sequence[str], matches: list[Match], root: Value) -> Forest:
        """For a grammar whose entries are made on demand."""
        assert isinstance(self.combiner, LazyCombiner)
        return GeneralForest(self.combiner, list(self.combiner.seeds_of(tokens, matches)), len(tokens), root)

    @nesting_limit("a category")
    def parse_in_beam(
        self,
        tokens: Sequence[str],
        matches: list[Match] | None,
        ends: Sequence[int],
        root: Value,
        beam: Beam,
        scores: BeamScorer,
    ) -> BeamForest:
        """`matches` are as for `parse_matches`, or None if the tokens are the grammar's terminals."""
        if matches is None or not isinstance(self.combiner, LazyCombiner):
            return BeamForest(self.combiner, self.combiner.seeds(tokens), ends, root, scores, beam)
        known = {each.start for each in matches if each.end == each.start + 1}
        bare = [Match(at, at + 1, ()) for at in range(len(tokens)) if at not in known]  # these can be set aside
        return BeamForest(self.combiner, list(self.combiner.seeds_of(tokens, matches + bare)), ends, root, scores, beam)

    @nesting_limit("the tree")
    def parse_guided(self, tokens: Sequence[str], terminals: Sequence[str], root: Value, engine: Engine) -> Forest:
        """Under the scorer of spans. More is proposed until there is a derivation, and at last the chart is exact."""
        check_length(len(tokens))
        (scorer, rules), seeds = self._guide, self.combiner.seeds(terminals)
        exact = partial(self.parse, terminals, root, engine)
        tags = {start: rules.tags[symbol] for symbol, start, end in seeds if end == start + 1}
        for proposals in scorer.proposals(tokens, tags):
            if (forest := GuidedForest(rules, seeds, len(tokens), root, proposals, exact)).root:
                return forest
        return exact()

    @nesting_limit("a category")
    def parse(self, tokens: Sequence[str], root: Value, engine: Engine = "auto") -> Forest:
        """`kernel` is a preference: a grammar with features, and a sentence of no words, take the general chart."""
        check_length(len(tokens))
        seeds = self.combiner.seeds(tokens)
        self._sentences += 1
        if self._sentences >= _BATCH and self._large:
            self._budget = 0
        if engine == "auto" and self._budget > 0:
            try:
                forest = GeneralForest(self.combiner, seeds, len(tokens), root, self._budget)
            except OverBudget:
                self._budget = 0
            else:
                self._budget -= forest.work
                return forest
        if tokens and engine != "general" and self._tables:
            from semparse.chart.kernel import KernelForest

            return KernelForest(self._tables, seeds, len(tokens), root)
        return GeneralForest(self.combiner, seeds, len(tokens), root)
