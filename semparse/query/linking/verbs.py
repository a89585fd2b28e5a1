"""Checks a question's verbs against the tables that its query uses.

A light verb stands for whatever joins two things. That is a guess unless a header names the verb, so it gets a note,
and it is refused where the tables are known to say something else.
"""

from __future__ import annotations

from collections.abc import Iterator

from semparse.logic import App, Const, Term, subterms
from semparse.query.algebra import Cell, Row, parts
from semparse.query.columns import is_people
from semparse.query.frames import QueryFrame
from semparse.query.linking.conditions import LIGHT_VERB
from semparse.query.linking.linker import Linker
from semparse.query.spelling import header_words, lemmas, nouns, table_words
from semparse.world.tables.headers import WORDS


def light_verbs(frame: QueryFrame) -> list[str]:
    return [each.removeprefix(LIGHT_VERB) for each in frame.features if each.startswith(LIGHT_VERB)]


def _mentions(frame: QueryFrame) -> list[Cell | Row]:
    return [part for part in parts(*frame.expressions) if isinstance(part, Cell | Row)]


def _schema_words(frame: QueryFrame) -> set[str]:
    """The words of the tables, columns and foreign keys that a frame uses."""
    used = _mentions(frame)
    names = [node.table.name for part in used for node in part.node.lineage]
    names += [part.attribute.header for part in used if isinstance(part, Cell)]
    names += [part.node.join.referring[0].header for part in used if part.node.join]
    return {word for name in names for word in header_words(name)}


def suits(verb: str, frame: QueryFrame, said: set[str]) -> bool:
    """Whether a verb that goes only with some tables and columns has one: no one "lives" in a department."""
    wanted = tuple(WORDS["selects"].get(verb, ()))
    return not wanted or any(word.startswith(wanted) for word in said | _schema_words(frame))


def unrecorded_verbs(linker: Linker, frame: QueryFrame) -> Iterator[str]:
    """A note for each light verb that may say more than the tables do, as "design" does of a customer's chair."""
    for verb in light_verbs(frame):
        if verb not in WORDS["linking_verbs"] and verb not in WORDS["selects"]:
            named = {word for word, how in linker.index.headers.related(verb).items() if how != "initial"}
            if named.isdisjoint(_schema_words(frame)):
                yield f'the tables do not say "{verb}": took it to mean any link between the things named'


def wrong_agent(linker: Linker, frame: QueryFrame, query: Term) -> str | None:
    """Why a verb cannot be meant, if only those who are on its other side could be its agent: customers do not sell."""
    if frame.groups or WORDS["recipient"] in linker.words:
        return None
    for verb in *light_verbs(frame), *_naming_verbs(query):
        if excluded := WORDS["excluded_agents"].get(verb):
            agents = {role for each in _mentions(frame) for role in _roles(each, excluded)}
            if agents and agents <= {*excluded}:
                return f"no table or column says what {min(agents)}s {verb}"
    return None


def _naming_verbs(query: Term) -> Iterator[str]:
    """Those that name a header, as "sold" does `sales`."""
    for each in subterms(query):
        match each:
            case App(Const("did"), (App(Const("name"), (Const(verb),)), *_)):
                yield from lemmas(verb)


def _roles(mention: Cell | Row, excluded: list[str]) -> set[str]:
    """What a row or a name is called, if it is of someone who could act: `customer`, for `orders.customer_id`."""
    table = mention.node.table
    is_row = isinstance(mention, Row) or mention.attribute is table.label
    words = (
        header_words(mention.attribute.header) if isinstance(mention, Cell) and not is_row else table_words(table.name)
    )
    forms = {form for word in words for form in nouns(word)}
    if found := forms.intersection(excluded):
        return found
    if is_row and is_people(table):
        return {table.name}
    return forms.intersection([*WORDS["people"], *WORDS["businesses"]])
