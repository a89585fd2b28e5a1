"""Trial parses that share a fixed amount of chart work. Work is counted, not timed, so results never vary."""

from __future__ import annotations

from semparse.chart import Derivation, Forest, Ranking
from semparse.chart.general import GeneralForest, OverBudget
from semparse.chart.steps import Combiner, Seed
from semparse.errors import LimitError
from semparse.grammar.features import Value

WORK = 150_000  # edges and splits, over all the trials for one sentence


class Budget:
    def __init__(self) -> None:
        self.left = WORK

    def parse(self, combiner: Combiner, seeds: list[Seed], length: int, root: Value) -> Forest | None:
        """The forest, if it has a derivation and can be afforded. A trial that cannot be spends all that is left."""
        if self.left <= 0:
            return None
        try:
            forest = GeneralForest(combiner, seeds, length, root, self.left)
        except (OverBudget, LimitError, RecursionError):
            self.left = 0
            return None
        self.left -= forest.work
        return forest if forest.root else None

    def best(self, combiner: Combiner, words: tuple[str, ...], root: Value) -> Derivation | None:
        forest = self.parse(combiner, combiner.seeds(words), len(words), root)
        return next(iter(Ranking(forest))) if forest else None
