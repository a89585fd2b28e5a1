"""The world's picture, with what a reading's value rests on marked in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from semparse.api import Answer, World
from semparse.errors import SemparseError
from semparse.logic import constants
from semparse.playground.requests import Json, PageRequest
from semparse.playground.views.readings import Card
from semparse.render.excerpt import MOST_ENTITIES, Excerpt, excerpt
from semparse.render.graph import graph_svg
from semparse.render.kripke import frame
from semparse.world import Model
from semparse.world.answering import found_in
from semparse.world.evidence import Fact

_MOST_TRACED = 20_000  # rows. Past that, listing all that a value rests on is too slow, and only those it names count


def world_figure(world: World, card: Card | None, question: PageRequest) -> Json:
    model, answer = world.model, card.answer if card else None
    facts = answer.verdict.evidence if answer else []
    if model.intensional:
        return _possible_worlds(model.intensional, facts)
    topics = set(map(str, constants(card.reading.formula))) if card and card.reading else set()
    marked = list(islice(dict.fromkeys(_marked(world, answer)), MOST_ENTITIES)) if answer else []
    part = excerpt(model, question.relations, topics, marked)
    if not part.entities:
        return {"note": "This world has no entities to draw."}
    part = _with_evidence(part if question.whole or not marked else _focused(part, topics), facts)
    notes = ["Yellow marks what the value rests on."] if marked else []
    if False in part.evidence.values():
        notes.append("A dashed arrow is a fact that is missing.")
    if part.omitted:
        notes.append(f"Not drawn: {'; '.join(part.omitted)}.")
    record = {"svg": graph_svg(model.name, part), "note": " ".join(notes), "relations": [*part.relations.items()]}
    return record | {"focused": bool(marked)}


def _possible_worlds(model: Model, facts: Sequence[Fact]) -> Json:
    part, visited = frame(model), {str(each) for fact in facts for each in fact.arguments}
    actual = next(each.name for each in part.entities if each.marked)
    points = [each._replace(marked=each.name in visited) for each in part.entities]
    is_used = any(each.marked for each in points)
    note = f"Sentences are evaluated at {actual}." + (" Yellow marks where the value is decided." if is_used else "")
    return {"svg": graph_svg(model.name, part._replace(entities=points) if is_used else part, True), "note": note}


def _marked(world: World, answer: Answer) -> Iterator[int]:
    """The codes of the entities, or of the rows of tables, that a value rests on."""
    model, verdict = world.model, answer.verdict
    grounds = [verdict.value, verdict.witness, [fact.arguments for fact in verdict.evidence]]
    names, schema = list(islice(dict.fromkeys(found_in(grounds, str)), 2 * MOST_ENTITIES)), model.schema
    mentions = {name: schema.lookup(name) if schema else [] for name in names}
    yield from filter(None, (model.codes.get(name) for name in names if not mentions[name]))
    records = []
    if schema and 0 < sum(table.size for table in schema.tables.values()) <= _MOST_TRACED:
        with suppress(SemparseError):
            records = world.support(answer)
        for table, number, _ in records:
            if schema.tables[table].role != "link":
                yield int(schema.tables[table].rows[number - 1])
    if not records:
        yield from (row.tag for some in mentions.values() for mention in some for row in mention.rows)


def _focused(part: Excerpt, topics: set[str]) -> Excerpt:
    """Only the entities that are marked or have arrows, in an order that no reading changes, with the topics first."""
    linked = {end for pair in part.links for end in pair}
    kept = sorted(
        (at for at, it in enumerate(part.entities) if it.marked or at in linked), key=part.entities.__getitem__
    )
    entities = [
        it._replace(facts=sorted(it.facts, key=lambda fact: fact.partition(":")[0] not in topics))
        for it in map(part.entities.__getitem__, kept)
    ]
    links = {(kept.index(a), kept.index(b)): names for (a, b), names in part.links.items()}
    return part._replace(entities=entities, links=dict(sorted(links.items())))


def _with_evidence(part: Excerpt, facts: Sequence[Fact]) -> Excerpt:
    """The facts that are missing are drawn too, negated."""
    places = {each.name: at for at, each in enumerate(part.entities)}
    entities, links, evidence = list(part.entities), dict(part.links), dict[tuple[int, int], bool]()
    for relation, arguments, holds in dict.fromkeys(fact[:3] for fact in facts):
        match [places.get(str(each)) for each in arguments]:
            case [int(at)] if not holds:
                entities[at] = entities[at]._replace(facts=[f"¬{relation}", *entities[at].facts])
            case [int(a), int(b)] if holds and relation in links.get((a, b), ()):
                evidence.setdefault((a, b), True)
            case [int(a), int(b)] if not holds and part.relations.get(relation, True):
                links[a, b], evidence[a, b] = [f"¬{relation}", *links.get((a, b), ())], False
    return part._replace(entities=entities, links=links, evidence=evidence)
