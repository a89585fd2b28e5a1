"""Trial parses that share a fixed amount of chart work. Work is counted, not timed, so results never vary."""

from __future__ import annotations

from semparse.chart import Derivation, Ranking
from semparse.chart.general import GeneralForest, OverBudget
from semparse.chart.steps import Combiner
from semparse.diagnosis.edits import Edit, EditChart
from semparse.diagnosis.terminals import Terminals
from semparse.errors import SemparseError
from semparse.grammar.features import Value

WORK = 150_000  # edges, over all the trials of one search
_FAULTS = (OverBudget, SemparseError, RecursionError)  # a candidate may feed a rule that runs away


class Budget:
    def __init__(self) -> None:
        self.left = WORK

    def scores(self, terminals: Terminals, words: tuple[str, ...], edits: list[Edit], root: Value) -> dict[Edit, float]:
        """Of the edits that make a sentence. A trial that cannot be afforded finds none, and spends all."""
        try:
            chart = EditChart(terminals, words, edits, root, self.left)
            self.left = chart.left
            return chart.scores()
        except _FAULTS:
            self.left = 0
            return {}

    def best(self, combiner: Combiner, words: tuple[str, ...], root: Value) -> Derivation | None:
        try:
            forest = GeneralForest(combiner, combiner.seeds(words), len(words), root, self.left)
            self.left -= forest.work
            return next(iter(Ranking(forest)), None) if forest.root else None
        except _FAULTS:
            self.left = 0
            return None
