"""The world's picture, with what a reading's value rests on marked in it."""

from __future__ import annotations

import re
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
    topics = set(map(str, constants(card.reading.formula))) if card and card.reading else set()
    if model.intensional:
        return _possible_worlds(model.intensional, facts, topics, question.whole)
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


def _possible_worlds(model: Model, facts: Sequence[Fact], topics: set[str], whole: bool) -> Json:
    """Unless `whole`: only the actual point and those where the value is decided, with the symbols that decide it."""
    part, deciding = frame(model), {str(each) for fact in facts for each in fact.arguments}
    actual = next(each.name for each in part.entities if each.marked)
    part = part._replace(entities=[each._replace(marked=each.name in deciding) for each in part.entities])
    if topics and not whole:
        topics = topics | {fact.relation for fact in facts}
        topics |= {str(it) for name in topics if name in model.definitions for it in constants(model.definitions[name])}
        part = _only(part, [at for at, each in enumerate(part.entities) if each.marked or each.name == actual])
        points = [it._replace(facts=[f for f in it.facts if _symbol(f) in topics]) for it in part.entities]
        part = part._replace(entities=points)
    is_marked = any(each.marked for each in part.entities)
    note = f"Sentences are evaluated at {actual}." + (" Yellow marks where the value is decided." if is_marked else "")
    return {"svg": graph_svg(model.name, part, in_full=True), "note": note, "focused": bool(topics)}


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
    kept = [at for at, each in enumerate(part.entities) if each.marked or at in linked]
    part = _only(part, sorted(kept, key=part.entities.__getitem__))
    entities = [it._replace(facts=sorted(it.facts, key=lambda f: _symbol(f) not in topics)) for it in part.entities]
    return part._replace(entities=entities)


def _only(part: Excerpt, kept: list[int]) -> Excerpt:
    links = {(kept.index(a), kept.index(b)): names for (a, b), names in part.links.items() if a in kept and b in kept}
    return part._replace(entities=[part.entities[at] for at in kept], links=dict(sorted(links.items())))


def _symbol(fact: str) -> str:
    """Of a line in a box, such as `age: 3`, `speaker = ann` or `¬rain`."""
    return re.split(r":| = ", fact)[0].removeprefix("¬")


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
