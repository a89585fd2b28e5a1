"""One cell of the chart: each category's score, and the ways in which it was built."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from semparse.api import Parse
from semparse.chart import Forest
from semparse.chart.diagnosis.pieces import categories
from semparse.chart.steps import Step
from semparse.chart.sums import Node, best_scores, components, counts, totals
from semparse.grammar import Word, show_category
from semparse.grammar.labels import plain_label
from semparse.playground.requests import Json, PageRequest
from semparse.playground.views.wording import number_of, weight

MOST_CATEGORIES, MOST_WAYS = 12, 8
_TRIED = 500  # ways of one category, for the best


class _Way(NamedTuple):
    score: float
    parts: tuple[Node, ...]


def cell_record(parse: Parse | None, question: PageRequest) -> Json:
    """With weights, a category has its Viterbi and inside scores. Each way has the best score that goes through it."""
    if parse is None or len(question.span) != 2 or not 0 <= question.span[0] < question.span[1] <= len(parse.tokens):
        return {"categories": []}
    forest, (start, end), weighted = parse.chart, question.span, parse.grammar.rules.weighted
    nodes = [(symbol, start, end) for symbol in categories(forest, start, end)]
    below = components(forest.edges, nodes)
    best, derivations = best_scores(below), counts(below)
    inside = totals(below, best) if weighted else {}
    pare: Callable[[str], str] = str if question.features else plain_label

    def label(node: Node) -> str:
        category = forest.combiner.categories[node[0]]
        assert category is not None
        return f"'{category.text}'" if isinstance(category, Word) else pare(show_category(category))

    def way_record(step: Step, way: _Way) -> Json:
        parts = [{"label": label(each), "span": each[1:]} for each in way.parts]
        return {"by": step.combinator or "", "parts": parts, "score": weight(way.score) if weighted else ""}

    def record(node: Node) -> Json:
        ways = sorted(islice(_ways(forest, node, best), _TRIED), key=lambda each: -each[1].score)
        scores = [f"best {weight(best[node])}"] if weighted else []
        if weighted and derivations[node] > 1 and math.isfinite(inside[node]):
            scores.append(f"inside {weight(inside[node])}")
        return {
            "label": label(node),
            "scores": [*scores, number_of(derivations[node], "derivation")],
            "ways": [way_record(*each) for each in ways[:MOST_WAYS]],
            "more": len(ways) > MOST_WAYS,
        }

    nodes.sort(key=lambda node: -best[node])
    words, rest = " ".join(parse.tokens[start:end]), max(0, len(nodes) - MOST_CATEGORIES)
    return {
        "span": [start, end],
        "words": words,
        "categories": list(map(record, nodes[:MOST_CATEGORIES])),
        "rest": rest,
    }


def _ways(forest: Forest, node: Node, best: Mapping[Node, float]) -> Iterator[tuple[Step, _Way]]:
    """In the grammar's own rules: the symbols by which the chart makes them binary are spelt out."""

    def spelt_out(children: tuple[Node, ...]) -> Iterator[_Way]:
        if not children:
            yield _Way(0.0, ())
            return
        first = children[0]
        is_hidden = forest.combiner.categories[first[0]] is None
        for head in (way for _, way in _ways(forest, first, best)) if is_hidden else [_Way(best[first], (first,))]:
            yield from (_Way(head.score + it.score, head.parts + it.parts) for it in spelt_out(children[1:]))

    for step, children in forest.edges(node):
        yield from ((step, way._replace(score=way.score + step.score)) for way in spelt_out(children))
