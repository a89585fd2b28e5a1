"""From tokens to a packed forest, and from a forest to its counts, scores and derivations."""

from semparse.chart.derivation import Derivation, best_derivation, resolved_categories, sample
from semparse.chart.forest import Forest
from semparse.chart.parser import Engine, Parser
from semparse.chart.ranking import Ranking
from semparse.chart.spans import Span, labelled_spans, recall_tree

__all__ = [
    "Derivation",
    "Engine",
    "Forest",
    "Parser",
    "Ranking",
    "Span",
    "best_derivation",
    "labelled_spans",
    "recall_tree",
    "resolved_categories",
    "sample",
]
