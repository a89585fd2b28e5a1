"""The one picture that the page shows at a time: a tree, the chart, or the world."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from semparse.api import Parse, World
from semparse.errors import SemparseError
from semparse.logic import Const, Op, subterms
from semparse.playground.analysis import Card, Json
from semparse.playground.requests import PageRequest
from semparse.render import draw
from semparse.render.excerpt import MOST_ENTITIES, excerpt
from semparse.render.graph import graph_svg
from semparse.render.triangle import triangle_svg
from semparse.tree import Tree
from semparse.world.answering import found_in

MOST_WORDS, MOST_NODES = 30, 1_000  # of a chart, and of a tree
_MOST_TRACED = 20_000  # rows. Past that, listing all that a value rests on is too slow, and only those it names count
_FEATURES = re.compile(r"\[[^\[\]]*\]")


def tree_figure(card: Card, question: PageRequest) -> Json:
    if (size := sum(1 for _ in card.tree.subtrees())) > MOST_NODES:
        return {"note": f"This tree has {size:,} nodes, and only {MOST_NODES:,} can be drawn here."}

    def pared(tree: Tree) -> Tree:
        return tree._replace(
            label=tree.label if question.features else _bare(tree.label),
            meaning=tree.meaning if question.meanings else None,
            children=tuple(child if isinstance(child, str) else pared(child) for child in tree.children),
        )

    meaning = card.tree.meaning if question.meanings else None
    waits = meaning and any(type(part) is Op and part.name == "scope" for part in subterms(meaning))
    note = "scope(…) holds a quantifier in place. Each reading then gives it a scope, so readings may share a tree."
    return {"svg": draw(pared(card.tree), "svg"), "note": note if waits else ""}


def chart_figure(parse: Parse, card: Card | None, question: PageRequest) -> Json:
    tokens, used = parse.tokens[:MOST_WORDS], defaultdict(set)
    if not tokens:
        return {}
    for node in card.tree.subtrees() if card else ():
        used[node.start, node.end].add(node.label)
    cells = {(start, end): found for start, end, found in parse.trace().chart if end <= MOST_WORDS}
    svg = triangle_svg(tokens, cells, dict(used), str if question.features else _bare)
    cut = f"Only the first {MOST_WORDS} of {len(parse.tokens):,} words are drawn. " * (tokens != parse.tokens)
    return {"svg": svg, "note": cut + "Yellow spans are in the tree. " * bool(card) + "Choose a cell to list it."}


def world_figure(world: World, card: Card | None, question: PageRequest) -> Json:
    formula = card.reading.formula if card and card.reading else None
    topics = {str(part.name) for part in subterms(formula) if type(part) is Const} if formula else set()
    marked = list(islice(_marked(world, card), MOST_ENTITIES)) if card else []
    part = excerpt(world.model, question.relations, topics, marked)
    if not part.entities:
        return {"note": "This world has no entities to draw."}
    notes = ["Yellow marks answers and witnesses."] if marked else []
    if part.omitted:
        notes.append(f"Not drawn: {'; '.join(part.omitted)}.")
    return {"svg": graph_svg(world.model.name, part), "note": " ".join(notes), "relations": [*part.relations.items()]}


def _marked(world: World, card: Card) -> Iterator[int]:
    """The codes of the entities, or of the rows of tables, that a value rests on."""
    if not card.answer:
        return
    model, verdict = world.model, card.answer.verdict
    names, schema = list(islice(found_in([verdict.value, verdict.witness], str), 2 * MOST_ENTITIES)), model.schema
    mentions = {name: schema.lookup(name) if schema else [] for name in names}
    yield from filter(None, (model.codes.get(name) for name in names if not mentions[name]))
    records = []
    if schema and 0 < sum(table.size for table in schema.tables.values()) <= _MOST_TRACED:
        with suppress(SemparseError):
            records = world.support(card.answer)
        for table, number, _ in records:
            if schema.tables[table].role != "link":
                yield int(schema.tables[table].rows[number - 1])
    if not records:
        yield from (row.tag for some in mentions.values() for mention in some for row in mention.rows)


def _bare(label: str) -> str:
    """Without its features, however they nest, unless it has nothing else."""
    bare = label
    while (shorter := _FEATURES.sub("", bare)) != bare:
        bare = shorter
    return bare or label
