"""Links comparisons: with numbers, dates and other phrases, along an adjective's scale, and with parts of texts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from semparse.logic import App, Const, Num, Term
from semparse.query.algebra import (
    Aggregate,
    Cell,
    Constant,
    Expression,
    Lookup,
    Row,
    call,
    cells,
    nodes_of,
    parts,
    typed,
)
from semparse.query.catalog import Attribute
from semparse.query.columns import attribute_of, is_months, is_people, is_time, is_years, names_a_time
from semparse.query.frames import (
    EVERY_ROW,
    Objection,
    Paraphrase,
    QueryFrame,
    domain_of,
    is_aggregated,
    is_call,
    kind_of,
    node_of,
)
from semparse.query.linking.linker import LinkContext, Linker, applied, head_of, operator, text_of
from semparse.query.linking.literals import LITERALS, Amount, Period, factor, in_year_of, literal, unit_of
from semparse.query.linking.nouns import cell_frame, is_literal
from semparse.query.planning import among, block, identity, with_superlative_met
from semparse.query.spelling import header_words, relation, table_words
from semparse.query.sql import ESCAPE
from semparse.world.tables.headers import WORDS

_OLDEST = 120
RELATIONS = {"above": ">", "below": "<", "at_least": ">=", "at_most": "<=", "equal": "="}


def _equal_to(name: str) -> None:
    @operator(name)
    def equal(linker: Linker, context: LinkContext, *args: Term) -> Iterator[QueryFrame]:
        """A number or a date that stands alone is said to be some column's value."""
        return _comparisons(linker, context, "=", args[0] if name == "numeral" else applied(name, *args))


for _name in LITERALS:
    _equal_to(_name)


@operator("compared")
def compared(linker: Linker, context: LinkContext, relation: Term, operand: Term) -> Iterator[QueryFrame]:
    return _comparisons(linker, context, RELATIONS[text_of(relation)], operand)


@operator("dated")
def dated(linker: Linker, context: LinkContext, relation: Term, operand: Term) -> Iterator[QueryFrame]:
    for frame in times(linker, context):
        yield from _against(linker, frame, RELATIONS[text_of(relation)], operand)
    if kind_of(context.focus) in ("number", "text"):
        yield from (linker.scored(each, "time:any") for each in compared(linker, context, relation, operand))


@operator("between")
def between(linker: Linker, context: LinkContext, low: Term, high: Term) -> Iterator[QueryFrame]:
    if type(low) is Num and type(high) is Num and low.value > high.value:
        low, high = high, low
    low = in_year_of(low, high)
    for frame in _columns(linker, context, "between", high):
        for lower in _against(linker, frame, ">=", low):
            yield from _against(linker, lower._replace(items=frame.items), "<=", high)


@operator("exceeds")
def exceeds(
    linker: Linker, context: LinkContext, degree: Term, operand: Term, strict: str = ""
) -> Iterator[QueryFrame]:
    is_age = isinstance(number := literal(operand, linker.now), Amount) and number.value < _OLDEST
    for frame, upward in scales(linker, context, degree):
        if is_age and is_time(frame.items[0]):
            linker.faults.append(f"no column has ages, and {attribute_of(frame.items[0])} has times: give a date")
        else:
            yield from _against(linker, frame, (">" if upward else "<") + strict, operand)


@operator("reaches")
def reaches(linker: Linker, context: LinkContext, degree: Term, operand: Term) -> Iterator[QueryFrame]:
    return exceeds(linker, context, degree, operand, "=")


@operator("measures")
def measures(linker: Linker, context: LinkContext, adjective: Term, test: Term) -> Iterator[QueryFrame]:
    """ "35 years old"."""
    assert type(test) is App
    for frame in degree(linker, context, adjective):
        yield from _against(linker, frame, RELATIONS[text_of(test.args[0])], test.args[1])


@operator("degree")
def degree(linker: Linker, context: LinkContext, adjective: Term) -> Iterator[QueryFrame]:
    found = (
        frame
        for frame, _ in scales(linker, context, adjective if type(adjective) is App else applied("more", adjective))
    )
    return (frame for frame in found if not is_time(frame.items[0]))


def _comparisons(linker: Linker, context: LinkContext, relation: str, operand: Term) -> Iterator[QueryFrame]:
    for column in _columns(linker, context, relation, operand):
        for frame in _against(linker, column, relation, operand):
            if context.word == WORDS["within"] and _is_no_time(linker, column.items[0], operand):
                frame = linker.scored(frame, "number:year_elsewhere")
            is_year = context.word == WORDS["within"] and "number:year_absent" in frame.features
            yield linker.objected(frame, "no column of dates or years says when a row is" if is_year else None)


def _is_no_time(linker: Linker, value: Expression, operand: Term) -> bool:
    """Whether a year is compared with another kind of number: "the sales in 2014"."""
    amount = literal(operand, linker.now)
    return isinstance(amount, Amount) and bool(amount.year) and not is_time(value) and not names_a_time(value)


def _columns(linker: Linker, context: LinkContext, relation: str, operand: Term) -> Iterator[QueryFrame]:
    """What may be compared: the focus, or the column of its row that a date, a unit or a key suggests."""
    if (focus := context.focus) is None:
        return
    value, word = literal(operand, linker.now), context.word_class
    if not isinstance(focus, Row):
        yield linker.scored(QueryFrame((focus,)), f"test:{kind_of(focus)}", f"test:{word}:{relation == '='}")
        return
    if isinstance(value, Period) or (value and value.year):
        found = times(linker, context, head_of(operand) == "month")
        yield from (linker.scored(each, f"time:implied:{word}") for each in found)
    if isinstance(value, Amount):
        table = focus.node.table
        for attribute in (each for each in table.attributes if each.domain == "number"):
            if value.unit and factor(value.unit, unit_of(attribute, value.unit)):
                yield linker.scored(QueryFrame((Cell(focus.node, attribute),)), "test:by_unit")
            elif not value.unit and relation == "=" and table.key == (attribute,) and context.word in WORDS["naming"]:
                yield linker.scored(QueryFrame((Cell(focus.node, attribute),)), "test:by_key", f"test:by_key:{word}")
        if is_people(table) and relation != "=" and not value.unit and value.value < _OLDEST:  # passengers under 18
            for frame in degree(linker, context, Const(WORDS["aged"])):
                note = Paraphrase(f"took the number to be {attribute_of(frame.items[0])}", frame.items[0])
                yield linker.scored(frame, "test:by_age").noting(note)
        if value.unit in [each[0] for each in WORDS["currencies"]]:
            yield from degree(linker, context, Const(WORDS["costly"]))
        linker.faults.append(f"the rows of {table.name} are not numbers: say which column is compared")


def times(linker: Linker, context: LinkContext, months: bool = False) -> Iterator[QueryFrame]:
    """The focus, if it is a date or a year, and otherwise those of its row and of the rows beside it."""

    def is_wanted(attribute: Attribute) -> bool:
        return attribute.domain == "date" or (is_months if months else is_years)(attribute)

    if (focus := context.focus) and not isinstance(focus, Row):
        yield from [QueryFrame((focus,))] if is_time(focus) else []
        return
    home = node_of(focus).table if focus else None
    tables = [home] if home else linker.catalog.tables
    tables = [*tables, *[join.target[0].table for each in tables for join in linker.catalog.joins[each]]]
    has_own = home and any(map(is_wanted, home.columns))
    for table in dict.fromkeys(tables):
        far = ["time:far"] if has_own and table is not tables[0] else []
        for attribute in filter(is_wanted, table.columns):
            words = set(header_words(attribute.header))
            own = words - {*WORDS["dates"], *WORDS["date_parts"], *table_words(table.name), *WORDS["function_words"]}
            said = "plain" if not own else "said" if own & linker.said else "unsaid"
            said = "creation" if said == "unsaid" and own <= {*WORDS["creation"]} else said
            for node, features in linker.places(table, context):
                frame = linker.scored(cell_frame(Cell(node, attribute)), *features, f"time:{said}", *far)
                note = Paraphrase(f"took the time to be {attribute}", frame.items[0])
                yield frame.noting(note) if said in ("unsaid", "creation") else frame


def _on_scale(
    linker: Linker, value: Expression, scale: dict[str, Any], upward: bool
) -> Iterator[tuple[QueryFrame, bool]]:
    """An adjective that is said of a column itself: "the longest duration", but not "the widest length"."""
    frame, attribute = QueryFrame((value,), (value,)), attribute_of(value)
    words = set(header_words(attribute.header) if attribute else ())
    if "dated" in scale and (is_time(value) or (domain_of(value) == "text" and names_a_time(value))):
        yield (
            linker.scored(frame, "scale:text") if domain_of(value) == "text" else frame,
            upward == (scale["dated"] > 0),
        )
    elif domain_of(value) == "number" and kind_of(value) != "key":
        if scale.get("judges"):
            upward = upward == words.isdisjoint(WORDS["undesirable"])
            if words & {*WORDS["undesirable"]}:
                frame = frame.noting(Paraphrase(f"took less {attribute} to be better", value))
        is_other = words.isdisjoint(scale["columns"]) and not words.isdisjoint(WORDS["dimensions"])
        features = ["scale:any"] if "dated" in scale else []
        if scale.get("dated") == 1 and attribute and any(map(is_time, cells(node_of(value), attribute.table.columns))):
            features.append("scale:not_a_time")  # "the latest price" is not the highest
        if not scale.get("general") and not any(relation(a, b) for a in scale["columns"] for b in words):
            features.append("scale:other" if is_other else "scale:unlisted")
        yield linker.scored(frame, *features), upward
    elif scale.get("general") and attribute and (attribute.domain != "text" or _has_codes(attribute)):
        yield linker.scored(frame, "scale:text"), upward


def is_timely(adjective: str) -> bool:
    """Whether it is about when a row is: "latest", but not "oldest"."""
    return any(adjective in (*each["more"], *each["less"]) for each in WORDS["scales"] if each.get("dated") == 1)


def _has_codes(attribute: Attribute) -> bool:
    """Whether the alphabet may order its texts by size, as it does A3 and A4."""
    return bool(attribute.sample) and all(re.search(r"\d|^.?$", str(each)) for each in attribute.sample[:20])


def scales(linker: Linker, context: LinkContext, degree: Term) -> Iterator[tuple[QueryFrame, bool]]:
    """The values that "more" or "less" of an adjective may be about, each with whether that means higher ones."""
    assert type(degree) is App
    adjective, focus, found = text_of(degree.args[0]), context.focus, False
    listed = [each for each in WORDS["scales"] if adjective in (*each["more"], *each["less"])]
    for scale in listed or [{"more": [adjective], "less": [], "columns": [adjective]}]:
        upward = (adjective in scale["more"]) == (head_of(degree) == "more")
        if focus and not isinstance(focus, Row):
            yield from _on_scale(linker, focus, scale, upward)
            continue
        for rank, word in enumerate(scale["columns"] if adjective != WORDS["many"] else ()):
            for frame in linker.link(
                applied("name", Const(word)), context._replace(role="scale", word="", numeric=True)
            ):
                if kind_of(frame.items[0]) == "number" and is_literal(frame) and "name:date_part" not in frame.features:
                    found = True
                    if rank:
                        item = frame.items[0]
                        frame = frame.noting(Paraphrase(f'took "{adjective}" to be about {attribute_of(item)}', item))
                    features = f"scale:column:{adjective}", *["scale:later"] * min(rank, 3), *_bound(frame, upward)
                    yield linker.scored(frame, *features), upward
        for frame in times(linker, context) if "dated" in scale else ():
            cell = frame.items[0]
            assert isinstance(cell, Cell)
            is_birth = not set(header_words(cell.attribute.header)).isdisjoint(WORDS["births"])
            if is_birth or scale["dated"] > 0 or adjective in WORDS["of_things"] or not is_people(cell.node.table):
                found = True
                yield (
                    linker.scored(frame, f"scale:{'birth' if is_birth and scale['dated'] < 0 else 'time'}"),
                    upward == (scale["dated"] > 0),
                )
    if isinstance(focus, Row) and not found and adjective != WORDS["many"]:
        linker.faults.append(f"no column of {focus.node.table.name} says how {adjective} a row is")


def _bound(frame: QueryFrame, upward: bool) -> list[str]:
    """The hottest day goes by `temp_max`, and the coldest by `temp_min`."""
    attribute = attribute_of(frame.items[0])
    return ["scale:other_bound"] if attribute and WORDS["bounds"][not upward] in header_words(attribute.header) else []


def _against(linker: Linker, frame: QueryFrame, relation: str, operand: Term) -> Iterator[QueryFrame]:
    """The frame's item, compared with an operand."""
    target = frame.items[0]
    if value := literal(operand, linker.now):
        for condition, features, notes in value.conditions(target, relation, linker.faults):
            remarks = [each if isinstance(each, Objection) else Paraphrase(each, condition) for each in notes]
            yield linker.scored(frame.saying(*frame.conditions, condition), *features).noting(*remarks)
        return
    if (attribute := attribute_of(target)) and attribute.doubt:
        linker.faults.append(f"{attribute} cannot be compared: {attribute.doubt}")
        return
    for other, bound in _operands(linker, target, relation, operand):
        yield frame.saying(*frame.conditions, call(relation, typed(target), bound)).merged(other)


def _operands(
    linker: Linker, target: Expression, relation: str, operand: Term
) -> Iterator[tuple[QueryFrame, Expression]]:
    """To be above several things is to be above them all, unless "any" is said."""
    function = "maximum" if relation[0] == ">" else "minimum"
    match operand:
        case App(Const("times"), (Num(multiple), phrase)):
            for frame, bound in _operands(linker, target, relation, phrase):
                yield frame, call("*", Constant(float(multiple)), bound)
            return
        case App(Const("figure"), (_,)):  # "above average" is among the rows that are otherwise meant
            for frame in linker.link(operand, LinkContext(target, None, "operand")):
                if isinstance(target, Cell) and attribute_of(frame.items[0]) is target.attribute:
                    yield linker.scored(frame.saying(), "operand:alike:figure"), call("per", EVERY_ROW, frame.items[0])
            return
        case App(Const("where"), (App(Const("figure")) as mean, App(Const("related"), (_, group)))):
            yield from _of_own_group(linker, target, mean, group)
        case App(Const("any"), (phrase,)):
            operand, function = phrase, "minimum" if function == "maximum" else "maximum"
    for frame in linker.link(operand, LinkContext(target, None, "operand")):
        if len(frame.items) > 1 or frame.groups or not (value := _counterpart(target, frame.items[0])):
            continue
        if domain_of(target) == "text" or any(is_call(each, "=") and value in parts(each) for each in frame.conditions):
            continue
        alike = attribute_of(value) is attribute_of(target)
        frame = linker.scored(frame, f"operand:{'alike' if alike else 'unlike'}:{kind_of(frame.items[0])}")
        if is_aggregated(value) or frame.superlative or not all(isinstance(each, Row) for each in frame.conditions):
            figure = value if is_aggregated(value) else Aggregate(function, (value,))
            for each in linker.attempt(with_superlative_met, frame):
                for found in linker.attempt(_looked_up, each, figure):
                    yield found._replace(items=()), found.items[0]
        elif value != target and not (isinstance(value, Cell) and value.attribute not in value.node.table.attributes):
            yield linker.scored(frame.saying(), "operand:same_row"), typed(value)


def _of_own_group(
    linker: Linker, target: Expression, figure: Term, group: Term
) -> Iterator[tuple[QueryFrame, Expression]]:
    """ "Above the average salary of their department" has another bound for each department."""
    if not isinstance(target, Cell) or head_of(group) != "name":
        return
    for frame in linker.link(figure, LinkContext(target, None, "operand")):
        for keys in linker.link(group, LinkContext(Row(target.node), None, "group")):
            item, key = frame.items[0], keys.items[0]
            is_shared = node_of(key) is not target.node or (isinstance(key, Cell) and not key.attribute.unique)
            if is_shared and parts(item)[1:] == [target] and not target.node.reaches_many(node_of(key)):
                row = (*identity(key), item)
                bound = Lookup(identity(key), block(QueryFrame(row, row), row))
                yield linker.scored(frame.merged(keys).saying(), "operand:own_group"), bound


def _looked_up(frame: QueryFrame, figure: Expression) -> QueryFrame:
    if isinstance(figure, Aggregate) and isinstance(value := figure.args[0], Cell):
        figure = Aggregate(figure.function, (typed(value),), figure.distinct)
    return frame.saying()._replace(items=(Lookup((), block(frame._replace(items=(figure,)), (figure,))),))


def _counterpart(target: Expression, item: Expression) -> Expression | None:
    """What of an operand is compared: "cheaper than Dune" is about its price."""
    if not isinstance(item, Row):
        return item if domain_of(item) == domain_of(target) else None
    if isinstance(target, Cell) and target.node.table is item.node.table:
        return Cell(item.node, target.attribute)
    return None


@operator("same")
def same(linker: Linker, context: LinkContext, operand: Term) -> Iterator[QueryFrame]:
    """ "The same publisher as Dune", which is not said of Dune itself."""
    if not isinstance(focus := context.focus, Cell | Row):
        return
    for frame in linker.link(operand, LinkContext(Row(focus.node), None, "operand")):
        for met in linker.attempt(with_superlative_met, frame):
            naming = [each for each in met.conditions if not isinstance(each, Row)]
            row = frame.items[0]
            is_named = isinstance(row, Row) and row != focus and nodes_of(*naming) == [row.node]
            if is_named and node_of(row) in focus.node.lineage:
                yield met.saying(among(identity(focus), naming), call("not", call("and", *naming)))


@operator("missing")
def missing(linker: Linker, context: LinkContext) -> Iterator[QueryFrame]:
    if isinstance(context.focus, Cell):
        yield QueryFrame(conditions=(call("not", call("known", typed(context.focus))),))


@operator("matches")
def matches(linker: Linker, context: LinkContext, way: Term, text: Term) -> Iterator[QueryFrame]:
    """Whatever the case."""
    if type(text) is App and head_of(text) == "either":
        yield from linker.link(applied("either", *[applied("matches", way, each) for each in text.args]), context)
        return
    piece = str(text.value) if type(text) is Num else text_of(text.args[0]) if type(text) is App else ""
    focus, escaped = context.focus, re.sub(f"([%_{ESCAPE}])", ESCAPE + r"\1", piece)
    cell = Cell(focus.node, label) if isinstance(focus, Row) and (label := focus.node.table.label) else focus
    if isinstance(cell, Cell):
        pattern = ("" if text_of(way) == "start" else "%") + escaped + ("" if text_of(way) == "end" else "%")
        texts = [str(each).lower() for each in cell.attribute.sample]
        found = (
            "whole" if piece.lower() in texts else "part" if any(piece.lower() in each for each in texts) else "none"
        )
        if text_of(way) == "within" and found == "none" and len(piece) > 1 and not cell.attribute.table.large:
            return  # "has" and "in" are weak evidence that a part of a text is meant
        frame = QueryFrame(conditions=(call("like", cell, Constant(pattern)),))
        yield linker.scored(frame, f"like:{kind_of(focus)}", f"like:{text_of(way)}:{found}")
