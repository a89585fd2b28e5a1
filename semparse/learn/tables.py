"""Learns how a grammar's coarse categories go with a treebank's supertags and relations, by Viterbi EM.

Each sentence is parsed with its own tree for evidence, and the steps of the best derivation are counted. The first
round has only the tree's brackets and the grammar's written weights to go by.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from semparse.api import Grammar
from semparse.chart.beam import FRAGMENT, Beam, BeamForest
from semparse.chart.scoring.network import Floats, Posteriors
from semparse.chart.scoring.scorer import (
    LINK_KINDS,
    UNCALIBRATED,
    UNSEEN_CHANGE,
    UNSEEN_LINK,
    ChartTables,
    SentenceScores,
    Tables,
    bare,
)
from semparse.errors import SemparseError
from semparse.grammar.lexicon.vocabulary import OpenVocabulary, as_lattice
from semparse.learn.dependencies import DependencyTree

_BEAM = Beam(span=4.5, margin=9, size=40, fragments=True, link=4)
_WEIGHT = 0.5  # of what the last round found, against the written weights
_PARTS = slice(0), slice(1), slice(1, 2), slice(2, 3), slice(2), slice(3)  # of a supertag
_SWEEPS, _PENALTY = 30, 0.5
_PRIOR = 2.0  # how many cases a smoothed estimate is worth

_Counts = Mapping[str, Floats]


def certain(tree: DependencyTree, supertags: dict[str, int], relations: Sequence[str]) -> Posteriors:
    """The gold tree as one-hot posteriors."""
    length, words = len(tree.words), np.arange(len(tree.words))
    tags, heads = np.zeros((length, len(supertags)), np.float32), np.zeros((length, length + 1), np.float32)
    labels = np.zeros((length, length + 1, len(relations)), np.float32)
    tags[words, [supertags.get(each, supertags.get(each.split()[0], 0)) for each in tree.supertags]] = 1
    heads[words, tree.heads] = 1
    labels[words, :, [relations.index(each) if each in relations else 0 for each in tree.relations]] = 1
    return Posteriors(tags, heads, labels)


def no_tables(features: Sequence[str], supertags: Sequence[str], relations: Sequence[str]) -> Tables:
    rates, links = (np.zeros((0, width), np.float32) for width in (len(supertags), LINK_KINDS * len(relations)))
    return Tables(features, relations, supertags, [], rates, [], links, np.array(UNCALIBRATED, np.float32))


def parsed(grammar: Grammar, words: tuple[str, ...], scores: SentenceScores, beam: Beam) -> BeamForest | None:
    """None if it has no derivation, or is past a limit."""
    vocabulary = grammar.vocabulary
    with suppress(SemparseError):
        matches = vocabulary.matches(as_lattice(words), scores.tags) if isinstance(vocabulary, OpenVocabulary) else None
        forest = grammar.parser.parse_in_beam(words, matches, [len(words)], grammar.rules.start, beam, scores)
        return forest if forest.root else None
    return None


def reestimated(grammar: Grammar, trees: Sequence[DependencyTree], old: Tables, evenness: float) -> Tables:
    """With an `evenness` of 1, a rare step scores as well as a common one where it fits, and so cannot die out."""
    columns = {name: at for at, name in enumerate(old.supertags)}
    taken: dict[str, Floats] = defaultdict(lambda: np.zeros(len(columns), np.float32))
    offered: dict[str, Floats] = defaultdict(lambda: np.zeros(len(columns), np.float32))
    links: dict[str, Floats] = defaultdict(lambda: np.zeros(old.links.shape[1], np.float32))
    tables = ChartTables(old, grammar.parser.combiner)
    for tree in trees:
        scores = SentenceScores(tables, certain(tree, columns, old.relations), _WEIGHT, 1)
        if not (forest := parsed(grammar, tree.words, scores, _BEAM)):
            continue
        for (symbol, _, _), (step, children) in forest.best_steps():
            if step.combinator == FRAGMENT or symbol < 0:
                continue
            heads = [scores.heads[start][end] for _, start, end in children]
            for (child, _, _), head in zip(children, heads, strict=True):
                supertag = scores.posteriors.supertags[head]
                rivals = {tables.pair(child, parent) for parent, _ in forest.unary(child)}
                for rival in rivals:
                    offered[rival] += supertag
                if len(children) == 1 and (change := tables.pair(child, symbol)) in rivals:
                    taken[change] += supertag
            if len(children) == 2 and (link := scores.link(*heads)) is not None:
                links[tables.pair(children[0][0], children[1][0])] += link
    if not links or not offered:
        raise SemparseError("the grammar analyses nothing in the treebank's sentences")
    return _estimated(taken, offered, links, old, evenness)


def _estimated(taken: _Counts, offered: _Counts, links: _Counts, old: Tables, evenness: float) -> Tables:
    changes = sorted(offered)
    successes, trials = (np.array([table[each] for each in changes]) for table in (taken, offered))
    shares = _shares(links)
    rates = _rates(successes, trials, changes, old.supertags)
    usual = ((successes * rates).sum(1, keepdims=True) + UNSEEN_CHANGE) / (successes.sum(1, keepdims=True) + 1)
    rates, table = (rates / usual**evenness).clip(max=1), np.array(list(shares.values()))
    return old._replace(changes=changes, rates=rates, joins=list(shares), links=table)


def _shares(links: _Counts) -> dict[str, Floats]:
    """Each join's counts are drawn toward those of all joins with the same bare form."""

    def smoothed(counts: Floats, prior: Floats | float) -> Floats:
        return np.asarray((counts + _PRIOR * prior) / (counts.sum() + _PRIOR), np.float32)

    pooled = {name: sum(map(links.__getitem__, some)) for name, some in groupby(sorted(links, key=bare), bare)}
    shares = {name: smoothed(np.asarray(counts), UNSEEN_LINK) for name, counts in pooled.items()}
    return shares | {name: smoothed(links[name], shares[bare(name)]) for name in sorted(links) if name not in shares}


def _rates(successes: Floats, trials: Floats, changes: Sequence[str], supertags: Sequence[str]) -> Floats:
    """Logistic regression by backfitting, on what a step and a supertag have in common with others."""
    parts = [[*each.split(" ", 2), "", ""][:3] for each in supertags]  # tag, relation and valency
    by_change = [_numbered(list(map(bare, changes))), _numbered(changes)]
    by_supertag = [_numbered([" ".join(each[part]) for each in parts]) for part in _PARTS]
    rows, columns = trials.nonzero()
    successes, trials = successes[rows, columns], trials[rows, columns]
    groups = [(one, other, np.zeros((one.max() + 1, other.max() + 1))) for one in by_change for other in by_supertag]
    logits = np.full(len(rows), base := np.log(UNSEEN_CHANGE))
    for _ in range(_SWEEPS):
        for one, other, weights in groups:
            cells, rates = one[rows] * weights.shape[1] + other[columns], 1 / (1 + np.exp(-logits))
            slope = np.bincount(cells, successes - trials * rates, weights.size) - _PENALTY * weights.ravel()
            step = (slope / (np.bincount(cells, trials * rates * (1 - rates), weights.size) + _PENALTY)).clip(-1, 1)
            weights += step.reshape(weights.shape)
            logits += step[cells]
    return np.asarray(
        1 / (1 + np.exp(-base - sum(weights[one][:, other] for one, other, weights in groups))), np.float32
    )


def _numbered(keys: Sequence[str]) -> NDArray[np.intp]:
    return np.unique(keys, return_inverse=True)[1]
