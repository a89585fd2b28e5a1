"""The one picture that the page shows at a time: a tree, the chart, or the world."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from semparse.api import Parse, World
from semparse.errors import SemparseError
from semparse.logic import Const, subterms
from semparse.playground.analysis import Card, Json
from semparse.playground.questions import Question
from semparse.render import draw
from semparse.render.excerpt import MOST_ENTITIES, excerpt
from semparse.render.graph import graph_svg
from semparse.render.triangle import triangle_svg
from semparse.tree import Tree

MOST_WORDS, MOST_NODES = 30, 1_000  # of a chart, and of a tree
_MOST_TRACED = 20_000  # rows. Past that, listing all that a value rests on is too slow, and only those it names count
_FEATURES = re.compile(r"\[[^\[\]]*\]")


def tree_figure(card: Card, question: Question) -> Json:
    if (size := sum(1 for _ in card.tree.subtrees())) > MOST_NODES:
        return {"note": f"This tree has {size:,} nodes, and only {MOST_NODES:,} can be drawn here."}

    def pared(tree: Tree) -> Tree:
        return tree._replace(
            label=tree.label if question.features else _bare(tree.label),
            meaning=tree.meaning if question.meanings else None,
            children=tuple(child if isinstance(child, str) else pared(child) for child in tree.children),
        )

    return {"svg": draw(pared(card.tree), "svg")}


def chart_figure(parse: Parse, card: Card | None, question: Question) -> Json:
    tokens, used = parse.tokens[:MOST_WORDS], defaultdict(set)
    if not tokens:
        return {}
    for node in card.tree.subtrees() if card else ():
        used[node.start, node.end].add(node.label)
    cells = {(start, end): found for start, end, found in parse.trace().chart if end <= MOST_WORDS}
    svg = triangle_svg(tokens, cells, dict(used), str if question.features else _bare)
    cut = f"Only the first {MOST_WORDS} of {len(parse.tokens):,} words are drawn. " * (tokens != parse.tokens)
    return {"svg": svg, "note": cut + "Yellow spans are in the tree. " * bool(card) + "A cell lists all when chosen."}


def world_figure(world: World, card: Card | None, question: Question) -> Json:
    formula = card.reading.formula if card and card.reading else None
    topics = {str(part.name) for part in subterms(formula) if type(part) is Const} if formula else set()
    marked = list(islice(_marked(world, card), MOST_ENTITIES)) if card else []
    part = excerpt(world.model, question.relations, topics, marked)
    if not part.entities:
        return {"note": "This world has no entities to draw."}
    notes = ["Yellow marks answers and witnesses."] * bool(marked)
    notes += [f"Not drawn: {'; '.join(part.omitted)}."] * bool(part.omitted)
    return {"svg": graph_svg(world.model.name, part), "note": " ".join(notes), "relations": [*part.relations.items()]}


def _marked(world: World, card: Card) -> Iterator[int]:
    """The codes of the entities, or of the rows of tables, that a value rests on."""
    if not card.answer:
        return
    model, verdict = world.model, card.answer.verdict
    names, schema = islice(_names([verdict.value, verdict.witness]), 2 * MOST_ENTITIES), model.schema
    if not schema or not schema.tables:
        yield from filter(None, map(model.codes.get, names))
    elif sum(table.size for table in schema.tables.values()) > _MOST_TRACED:
        yield from (row.tag for name in names for mention in schema.lookup(name) for row in mention.rows)
    else:
        with suppress(SemparseError):
            for table, number, _ in world.support(card.answer.reading.formula):
                if schema.tables[table].role != "link":
                    yield int(schema.tables[table].rows[number - 1])


def _names(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _names(each)


def _bare(label: str) -> str:
    """Without its features, however they nest, unless it has nothing else."""
    bare = label
    while (shorter := _FEATURES.sub("", bare)) != bare:
        bare = shorter
    return bare or label
