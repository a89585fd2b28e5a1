"""The one figure that the page shows of a sentence: trees, the chart, the world, β-steps or a DRS."""

from __future__ import annotations

from collections import defaultdict

from semparse.api import Parse, World
from semparse.authoring.processes import explained
from semparse.errors import SemparseError
from semparse.grammar.labels import plain_label
from semparse.logic import Op, subterms
from semparse.playground.requests import Json, PageRequest
from semparse.playground.views.readings import Card, SentenceReadings
from semparse.playground.views.steps import phrase_records
from semparse.render import draw
from semparse.render.boxes import draw_boxes
from semparse.render.triangle import triangle_svg
from semparse.semantics.figures import discourse_drs
from semparse.tree import Tree

MOST_WORDS, MOST_NODES = 30, 1_000  # of a chart, and of a tree


def figure_record(analysis: SentenceReadings | None, world: World | None, question: PageRequest) -> Json:
    """Where there is no tree, the `view` is the chart."""
    cards = analysis.cards if analysis else []
    card = cards[question.card if 0 <= question.card < len(cards) else 0] if cards else None
    try:
        if question.view == "world":
            from semparse.playground.views.graph import world_figure  # networkx is slow to load

            return world_figure(world, card, question) if world else {"note": "There is no world to draw."}
        if not analysis or analysis.parse is None:
            return {"note": "There is nothing to draw until the sentence can be read."} if analysis else {}
        if question.view == "chart" or not card:
            return _chart(analysis.parse, card, question) | {"view": "chart"}
        if question.view == "tree":
            rival = next((each for at, each in enumerate(cards) if at == question.rival), card)
            return _tree(card, question) | ({} if rival is card else {"beside": _tree(rival, question).get("svg")})
        if not card.reading:
            return {"note": "This tree has no meaning."}
        if question.view == "boxes":
            return {"svg": draw_boxes(discourse_drs([card.reading]), "svg")}
        phrases = phrase_records(card.reading, analysis.parse.grammar.rules, question.features)
        return {"phrases": phrases, "note": "" if phrases else "No phrase of this reading needs reducing."}
    except SemparseError as error:
        return {"note": explained(error)}


def _tree(card: Card, question: PageRequest) -> Json:
    """With features, as it was composed. Without, it shows where the reading's quantifiers take scope."""
    if (size := sum(1 for _ in card.tree.subtrees())) > MOST_NODES:
        return {"note": f"This tree has {size:,} nodes, and only {MOST_NODES:,} can be drawn here."}

    def pared(tree: Tree) -> Tree:
        return tree._replace(
            label=tree.label if question.features else plain_label(tree.label),
            meaning=tree.meaning if question.meanings else None,
            note=tree.note if question.meanings else "",
            children=tuple(child if isinstance(child, str) else pared(child) for child in tree.children),
        )

    tree = pared(card.reading.figure if card.reading and not question.features else card.tree)
    is_unscoped = tree.meaning and any(type(part) is Op and part.name == "scope" for part in subterms(tree.meaning))
    note = "scope(…) holds a quantifier in place. Each reading then gives it a scope, so readings may share a tree."
    return {"svg": draw(tree, "svg"), "note": note if is_unscoped else ""}


def _chart(parse: Parse, card: Card | None, question: PageRequest) -> Json:
    tokens, used = parse.tokens[:MOST_WORDS], defaultdict(set)
    if not tokens:
        return {}
    for node in card.tree.subtrees() if card else ():
        used[node.start, node.end].add(node.label)
    cells = {(start, end): found for start, end, found in parse.trace().chart if end <= MOST_WORDS}
    svg = triangle_svg(tokens, cells, dict(used), str if question.features else plain_label)
    notes = {
        f"Only the first {MOST_WORDS} of {len(parse.tokens):,} words are drawn.": tokens != parse.tokens,
        "Yellow spans are in the tree.": card,
        "Choose a cell, or step through them in CKY's order.": True,
    }
    return {"svg": svg, "note": " ".join(note for note in notes if notes[note])}
