"""Learns a scorer for a grammar from a dependency treebank: the network, then the tables, then the calibration.

A twentieth of the treebank is held out of the first two, in runs of sentences, and calibrates the confidence.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from semparse.api import Grammar
from semparse.chart.scoring.confidence import CORE, core_arcs, evidence
from semparse.chart.scoring.encoder import pretrained
from semparse.chart.scoring.model import ScorerModel
from semparse.chart.scoring.network import Floats
from semparse.chart.scoring.scorer import ChartTables, SentenceScores
from semparse.chart.search import COVER
from semparse.errors import SemparseError, require_extra
from semparse.learn.dependencies import DependencyTree
from semparse.learn.tables import no_tables, parsed, reestimated

EPOCHS = 36
_RUN, _FOLDS, _HELD_OUT = 25, 20, 7
_ROUNDS = (4_000, 6_000)  # the sentences of each round of EM
_EVENNESS = 0.3  # of the last round
_LONGEST = 30  # words, of a sentence that the tables are learnt from


def learn_scorer(
    grammar: Grammar,
    trees: Sequence[DependencyTree],
    features: Sequence[str] = (),
    epochs: int = EPOCHS,
    network: ScorerModel | None = None,
    encoder: str = "",
    report: Callable[[str], None] = lambda _: None,
) -> ScorerModel:
    """Coarse categories keep these `features`. Of another scorer, the `network` may be kept.

    A new network also reads the features of the pretrained `encoder`, if one is named.
    """
    if not trees:
        raise SemparseError("the treebank has no sentences")
    grammar = grammar.loose
    held_out = [tree for at, tree in enumerate(trees) if at // _RUN % _FOLDS == _HELD_OUT]
    training = [tree for at, tree in enumerate(trees) if at // _RUN % _FOLDS != _HELD_OUT]
    model = network or _with_network(training, epochs, encoder, report)
    tables = no_tables(features, model.tables.supertags, model.tables.relations)
    short, random = [tree for tree in training if len(tree.words) <= _LONGEST], Random(0)
    for number, size in enumerate(_ROUNDS, 1):
        tables = reestimated(
            grammar, random.sample(short, min(size, len(short))), tables, 1 if number < len(_ROUNDS) else _EVENNESS
        )
        report(f"round {number}: {len(tables.changes):,} unary steps and {len(tables.joins):,} joins")
    model = model._replace(tables=tables)
    return model._replace(tables=tables._replace(calibration=calibration(grammar, model, held_out)))


def _with_network(
    trees: Sequence[DependencyTree], epochs: int, encoder: str, report: Callable[[str], None]
) -> ScorerModel:
    require_extra("training a scorer's network", "train", "torch")
    from semparse.learn.network import Inventory, train_network

    inventory = Inventory.of(trees)
    weights = train_network(trees, inventory, epochs, report, pretrained(encoder) if encoder else None)
    return ScorerModel(weights, inventory.features, no_tables((), *inventory[1:]), encoder)


def outcomes(grammar: Grammar, model: ScorerModel, trees: Sequence[DependencyTree]) -> list[tuple[list[float], bool]]:
    """For each sentence that parses, the evidence, and whether the core arcs of its derivation are the treebank's."""
    network, tables = model.network, ChartTables(model.tables, grammar.parser.combiner)
    found = []
    for tree in trees:
        scores = SentenceScores(tables, network(tree.words))
        gold = {(word, tree.heads[word], name.partition(":")[0]) for word, name in enumerate(tree.relations)}
        if forest := parsed(grammar, tree.words, scores, COVER):
            found.append((evidence(scores, forest), core_arcs(scores, forest) == {a for a in gold if a[2] in CORE}))
    return found


def calibration(grammar: Grammar, model: ScorerModel, trees: Sequence[DependencyTree]) -> Floats:
    """Logistic regression by Newton's method, drawn toward the model's own weights, which serve where data is scant."""
    weights = prior = model.tables.calibration.astype(float)
    if cases := outcomes(grammar, model, trees):
        evidence, right = (np.array(column, float) for column in zip(*cases, strict=True))
        for _ in range(20):
            predicted = 1 / (1 + np.exp(-evidence @ weights))
            curvature = evidence.T * (predicted * (1 - predicted)) @ evidence + np.eye(len(weights))
            weights = weights + np.linalg.solve(curvature, evidence.T @ (right - predicted) + prior - weights)
    return np.asarray(weights, np.float32)
