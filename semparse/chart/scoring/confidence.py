"""How sure the best derivation of a sentence is: the arcs that it stands for, beside those that the network finds."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from semparse.chart.beam import FRAGMENT
from semparse.chart.forest import Forest
from semparse.chart.scoring.scorer import SentenceScores

CORE = ("nsubj", "obj", "iobj", "obl", "amod")  # the relations that confidence is about

Arc = tuple[int, int, str]  # dependent, head, and relation without its subtype


def core_arcs(scores: SentenceScores, forest: Forest) -> set[Arc]:
    """Those that the steps of the best derivation most likely stand for."""
    tables, found = scores.tables, dict[int, tuple[int, int]]()
    siblings: list[tuple[int, int]] = []
    for left, right, (start, split, end) in _joins(forest):
        pair = scores.heads[start][split], scores.heads[split][end]
        if (link := scores.link(*pair)) is not None:
            likeliest = int((link * tables.links[tables.join_rows[left][right]]).argmax())
            kind, relation = divmod(likeliest, len(tables.relations))
            if kind < 2:
                found[pair[kind]] = pair[1 - kind], relation
            elif kind == 2:
                siblings += [pair, pair[::-1]]
    for word, sibling in siblings:
        if word not in found and sibling in found:
            found[word] = (head := found[sibling][0]), int(scores.posteriors.relations[word, head].argmax())
    arcs = {(word, head, tables.relations[relation].partition(":")[0]) for word, (head, relation) in found.items()}
    return {arc for arc in arcs if arc[2] in CORE}


def evidence(scores: SentenceScores, forest: Forest) -> list[float]:
    """A constant; how many core arcs are likely wrong, and missed; the worst join and entry; the size; any fragment."""
    _, heads, relations = scores.posteriors
    kinds = np.array([each.partition(":")[0] for each in scores.tables.relations])
    arcs = core_arcs(scores, forest)
    right = sum(heads.item(word, head) * float(relations[word, head] @ (kinds == kind)) for word, head, kind in arcs)
    wrong, missed = len(arcs) - right, float(scores.relations[:, np.isin(kinds, CORE)].sum()) - right
    joins, changes = step_scores(scores, forest)
    errors = [math.log(0.02 + max(each, 0)) for each in (wrong, missed)]
    partial = any(step.combinator == FRAGMENT for _, (step, _) in forest.best_steps())
    return [1, *errors, min(joins, default=0), min(changes, default=0), math.log(len(heads)), partial]


def step_scores(scores: SentenceScores, forest: Forest) -> tuple[list[float], list[float]]:
    """Of the best derivation's joins, and of its entries and unary rules."""
    unary = [(node, below[0][0]) for node, (step, below) in forest.best_steps() if step.rule and len(below) == 1]
    return (
        [scores.combinations(*place)(left, right) for left, right, place in _joins(forest)],
        [scores.changes(start, end)(child, parent) for (parent, start, end), child in unary],
    )


def confidence(scores: SentenceScores, forest: Forest) -> float:
    """The probability that every subject, object and modifier is where the treebank would have it."""
    logit = float(np.dot(scores.tables.calibration, evidence(scores, forest)))
    return 1 / (1 + math.exp(min(-logit, 700)))


def _joins(forest: Forest) -> Iterator[tuple[int, int, tuple[int, int, int]]]:
    """The two symbols of each binary step that is the grammar's own, and its start, split and end."""
    for _, (step, children) in forest.best_steps():
        if len(children) == 2 and step.combinator != FRAGMENT:
            (left, start, split), (right, _, end) = children
            if start < split < end:
                yield left, right, (start, split, end)
