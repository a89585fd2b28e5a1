"""Learns how a grammar's coarse categories go with a treebank's supertags and relations, by Viterbi EM.

Each sentence is parsed with its own tree for evidence, and the steps of the best derivation are counted. The first
round has only the tree's brackets and the grammar's written weights to go by.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from semparse.api import Grammar
from semparse.chart.beam import FRAGMENT, Beam, BeamForest
from semparse.chart.scoring.network import Floats, Posteriors
from semparse.chart.scoring.scorer import LINK_KINDS, UNSEEN_ENTRY, UNSEEN_LINK, ChartTables, SentenceScores, Tables
from semparse.errors import SemparseError
from semparse.grammar import Word
from semparse.grammar.lexicon.vocabulary import OpenVocabulary
from semparse.learn.dependencies import DependencyTree

_BEAM = Beam(span=4.5, margin=7, size=20, fragments=True)
_WEIGHT = 0.4  # of what the last round found usual: with more, rare constructions would die out
_UNCALIBRATED = (-1, -0.5, -0.5, 0, 0, 0, -1)
_PRIOR = 2.0  # how many cases a smoothed estimate is worth


def certain(tree: DependencyTree, supertags: dict[str, int], relations: Sequence[str]) -> Posteriors:
    """The posteriors of one who knows the tree."""
    length, words = len(tree.words), np.arange(len(tree.words))
    tags, heads = np.zeros((length, len(supertags)), np.float32), np.zeros((length, length + 1), np.float32)
    labels = np.zeros((length, length + 1, len(relations)), np.float32)
    tags[words, [supertags.get(each, supertags.get(each.split()[0], 0)) for each in tree.supertags]] = 1
    heads[words, tree.heads] = 1
    labels[words, :, [relations.index(each) if each in relations else 0 for each in tree.relations]] = 1
    return Posteriors(tags, heads, labels)


def no_tables(features: Sequence[str], supertags: Sequence[str], relations: Sequence[str]) -> Tables:
    entries, links = (np.zeros((0, width), np.float32) for width in (len(supertags), LINK_KINDS * len(relations)))
    return Tables(features, relations, [], entries, [], links, np.array(_UNCALIBRATED, np.float32))


def parsed(grammar: Grammar, words: tuple[str, ...], scores: SentenceScores, beam: Beam) -> BeamForest | None:
    """None if it has no derivation, or is past a limit."""
    vocabulary = grammar.vocabulary
    with suppress(SemparseError):
        matches = vocabulary.lookup(words) if isinstance(vocabulary, OpenVocabulary) else None
        forest = grammar.parser.parse_in_beam(words, matches, [len(words)], grammar.rules.start, beam, scores)
        return forest if forest.root else None
    return None


def reestimated(grammar: Grammar, trees: Sequence[DependencyTree], supertags: Sequence[str], old: Tables) -> Tables:
    columns = {name: at for at, name in enumerate(supertags)}
    uses: dict[str, Floats] = defaultdict(lambda: np.zeros(len(supertags), np.float32))
    chances: dict[str, Floats] = defaultdict(lambda: np.zeros(len(supertags), np.float32))
    links: dict[str, Floats] = defaultdict(lambda: np.zeros(old.links.shape[1], np.float32))
    combiner = grammar.parser.combiner
    tables = ChartTables(old, combiner)
    for tree in trees:
        scores = SentenceScores(tables, certain(tree, columns, old.relations), _WEIGHT)
        forest = parsed(grammar, tree.words, scores, _BEAM)
        for (symbol, start, end), (step, children) in forest.best_steps() if forest else ():
            if step.combinator == FRAGMENT or not children or symbol < 0:
                continue
            if len(children) == 2:
                (left, _, split), (right, _, _) = children
                if (link := scores.link(scores.heads[start][split], scores.heads[split][end])) is not None:
                    links[tables.join(left, right)] += link
            elif forest and isinstance(combiner.categories[word := children[0][0]], Word):
                supertag = scores.posteriors.supertags[scores.heads[start][end]]
                uses[tables.coarse[symbol]] += supertag
                for rival in {tables.coarse[parent] for parent, _ in forest.unary(word)}:
                    chances[rival] += supertag
    if not links or not chances:
        raise SemparseError("the grammar analyses nothing in the treebank's sentences")
    categories, joins = sorted(chances), sorted(links)
    used, offered = (np.array([table[each] for each in categories]) for table in (uses, chances))
    counts = np.array([links[each] for each in joins])
    shares = (counts + _PRIOR * UNSEEN_LINK) / (counts.sum(1, keepdims=True) + _PRIOR)
    rates = (used.sum(1, keepdims=True) + 1) / (offered.sum(1, keepdims=True) + 1 / UNSEEN_ENTRY)
    entries = (rates * _lifts(used, offered, categories, supertags)).clip(max=1)
    return old._replace(categories=categories, entries=entries, joins=joins, links=shares)


def _lifts(used: Floats, offered: Floats, categories: Sequence[str], supertags: Sequence[str]) -> Floats:
    """How much more often than usual a category is taken, where it is offered to a word with each supertag.

    Each estimate is drawn toward a coarser one: that of the tag alone, and of all categories with the same result.
    """
    expected = offered * (used.sum(1, keepdims=True) + 0.5) / (offered.sum(1, keepdims=True) + 1)
    same_tag = _alike([each.split()[0] for each in supertags])
    same_result = _alike([re.split(r"[/\\)]", each.lstrip("("))[0] for each in categories])
    lifts = np.ones_like(used)
    for rows, columns in (
        (same_result, same_tag),
        (np.eye(len(used)), same_tag),
        (np.eye(len(used)), np.eye(len(same_tag))),
    ):
        lifts = (rows @ used @ columns + _PRIOR * lifts) / (rows @ expected @ columns + _PRIOR)
    return np.asarray(lifts, np.float32)


def _alike(keys: Sequence[str]) -> Floats:
    return np.asarray(np.array(keys)[:, None] == np.array(keys), np.float32)
