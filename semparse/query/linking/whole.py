"""Links the whole of a question: drops what is incomplete, adds what is implied, and scores the shape."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime

from semparse.logic import App, Const, Term, subterms
from semparse.query.algebra import (
    Aggregate,
    Call,
    Cell,
    Constant,
    Expression,
    Row,
    call,
    nodes_of,
    parts,
)
from semparse.query.catalog import Attribute
from semparse.query.columns import attribute_of, has_amounts, is_additive, is_continuous, is_period, is_time, periods_of
from semparse.query.frames import QueryFrame, has_figure, is_aggregated, is_call, kind_of, node_of
from semparse.query.linking.conditions import is_summable, per, sum_features
from semparse.query.linking.connectives import AS_GROUPS
from semparse.query.linking.linker import LinkContext, Linker, head_of, operator
from semparse.query.linking.verbs import light_verbs, suits, unrecorded_verbs, wrong_agent
from semparse.query.planning import PlanningError, displayed
from semparse.query.spelling import header_words, nouns
from semparse.world.tables.headers import WORDS

_MONTH = 31  # days


def _case_folded(linker: Linker, frame: QueryFrame) -> QueryFrame:
    """ "red" and "Red" are one group, and are counted once."""
    said = (*frame.items, *frame.conditions, *frame.keys)
    if not any(isinstance(part, Aggregate) for part in parts(*said)):
        return frame
    keys = [
        each.args[0] if isinstance(each, Aggregate) and each.distinct else each
        for each in (*frame.items, *frame.groups)
    ]
    for key in keys:
        if isinstance(key, Cell) and (alike := linker.index.values.lookalikes(key.attribute)):
            frame = frame.noting(f"kept '{alike[0]}' and '{alike[1]}' apart, in {key.attribute}")
    pairs = [(key, linker.index.values.folded(key.attribute)) for key in keys if isinstance(key, Cell)]
    if not (folded := {key: Cell(key.node, lower) for key, lower in pairs if lower}):
        return frame

    def change(part: Expression) -> Expression | None:
        if isinstance(part, Call) and part.operator in ("=", "in") and part.args[0] in folded:
            return part
        return folded.get(part) if isinstance(part, Cell) else None

    columns = ", ".join(str(key.attribute) for key in folded)
    return frame.rewritten(change).noting(f"took texts that differ only in case as one, in {columns}")


def _row_features(linker: Linker, row: Row, items: list[Expression]) -> Iterator[str]:
    table = row.node.table
    if not table.label:
        links = sum(each in linker.catalog.references for each in table.columns) > 1 and len(table.key) != 1
        yield "shown:link" if links else "shown:unlabelled"
    elif Cell(row.node, table.label) in items:
        yield "shown:twice"


def _label_of(row: Row) -> Cell | None:
    return Cell(row.node, label) if (label := row.node.table.label) else None


def _fixed(frame: QueryFrame) -> list[Expression]:
    """The values that the question itself gives."""
    equations = [each.args for each in frame.conditions if isinstance(each, Call) and each.operator == "="]
    return [value for value, given in equations if isinstance(given, Constant)]


def _checked(linker: Linker, frame: QueryFrame, query: Term) -> QueryFrame:
    """With an objection if it would only repeat the question, or passes over a verb that picks out some rows."""
    fixed = _fixed(frame)
    if all(each in fixed or (isinstance(each, Row) and _label_of(each) in fixed) for each in frame.items):
        reason = "this would only repeat the question: name the column to show" if "thing" in frame.features else None
        return linker.objected(linker.scored(frame, "shown:fixed"), reason)
    rows = [each.args[0] if isinstance(each, Aggregate) else each for each in frame.items]
    for table in (each.node.table for each in frame.groups if isinstance(each, Row)):
        if not (table.key or table.label) and any(map(is_aggregated, frame.items)):
            return linker.objected(frame, f"no column names the rows of {table}: say which column to group by")
    if reason := next(_sums_over_time(frame), None) or wrong_agent(linker, frame, query):
        return linker.objected(frame, reason)
    is_all = len({*rows, *frame.conditions}) == 1 and not frame.superlative and not frame.groups
    for verb in light_verbs(frame):
        if not suits(verb, frame, linker.said - linker.index.headers.related(verb).keys()):
            return linker.objected(frame, f"no column says where things {verb}")
        if is_all and isinstance(rows[0], Row) and verb not in WORDS["existing"]:
            return linker.objected(frame, f"no column of {rows[0].node.table} says which rows '{verb}' is true of")
    return frame.noting(*unrecorded_verbs(linker, frame))


def _sums_over_time(frame: QueryFrame) -> Iterator[str]:
    """The population of Europe is not the sum of that of each year."""
    said = parts(*frame.expressions)
    sums = [attribute_of(each) for each in said if isinstance(each, Aggregate) and each.function == "sum"]
    for level in filter(None, sums):
        if (periods := periods_of(level)) and not any(_is_one(period, frame, said) for period in periods):
            yield f"{level} would be added up over every {periods[0].header}: say which is meant"


def _is_one(period: Attribute, frame: QueryFrame, said: list[Expression]) -> bool:
    """Whether a question takes the values of a column of times one by one, or picks a year or a month of them."""
    if period.domain != "date":
        return any(attribute_of(each) is period for each in said)
    bounds = [each.value for each in said if isinstance(each, Constant) and isinstance(each.value, datetime)]
    if len(bounds) == 2 and (max(bounds) - min(bounds)).days <= _MONTH:
        return True
    kept = [
        *frame.items,
        *frame.groups,
        *[each.args[0] for each in said if isinstance(each, Call) and is_call(each, "per")],
    ]
    return any(isinstance(e, Cell) and (e.attribute is period or e.attribute.header == WORDS["month"]) for e in kept)


def _is_preview(query: Term) -> bool:
    """ "The first 5 rows" need nothing to rank them."""
    return type(query) is App and head_of(query) == "first" and head_of(query.args[1]) == "thing"


def _with_figure_implied(linker: Linker, frame: QueryFrame, query: Term) -> Iterator[QueryFrame]:
    """ "Sales by region" are totals, and "flights per month" are counts."""
    last = frame.items[-1]
    if frame.superlative or any(map(is_aggregated, frame.items)) or last in frame.groups:
        return
    if not frame.groups:  # the revenue in 2025
        is_dated = any(map(is_time, parts(*frame.conditions))) and not frame.order and not frame.distinct
        is_mass = "form:item:plural:cell" not in frame.features or _is_plural(last)
        if is_dated and is_mass and frame.items == (last,) and kind_of(last) == "number" and _adds_up(last):
            total = frame._replace(items=(Aggregate("sum", (last,)),))
            yield linker.scored(total, "sum:period").noting(f"took the total of {attribute_of(last)}")
    elif isinstance(last, Call) and _adds_up(last):  # revenue minus expenses
        total = frame._replace(items=(*frame.items[:-1], Aggregate("sum", (last,))), order=())
        yield from () if frame.order else [linker.scored(total, "sum:group:additive").noting("took the totals")]
    elif isinstance(last, Cell) and is_summable(frame.groups[0], last):
        if (len(frame.items) > 1 and not is_additive(last.attribute)) or Row(last.node) in frame.items:
            return
        figure = Aggregate("sum", (last,))
        order = tuple(key._replace(value=figure) if key.value == last else key for key in frame.order)
        total = frame._replace(items=(*frame.items[:-1], figure), order=order)
        yield linker.scored(total, *sum_features("group", last)).noting(f"took the total of {last.attribute}")
    elif isinstance(last, Row) and len(frame.items) == 1 and Const(WORDS["per"]) in subterms(query):
        if has_amounts(last.node.table):
            return
        number = frame._replace(items=(Aggregate("count", (last,)),))
        yield linker.scored(number, f"group:counted:{bool(last.node.table.label)}")


def _adds_up(value: Expression) -> bool:
    if isinstance(value, Call):
        own = list(map(_adds_up, value.args))
        return any(own) if value.operator == "*" else all(own) and value.operator.startswith(("+", "-", "from_"))
    return isinstance(value, Cell) and is_additive(value.attribute)


def _is_plural(value: Expression) -> bool:
    """Whether its header is, as `sales` is. "The amounts" of `amount` are a list."""
    return isinstance(value, Cell) and len(nouns(header_words(value.attribute.header)[-1])) > 1


def _with_groups_summed_up(linker: Linker, frame: QueryFrame, query: Term) -> Iterator[QueryFrame]:
    """ "The average number of orders per customer" is one figure, of each customer's count."""
    if len(frame.groups) != 1 or frame.superlative:
        return
    (group,) = frame.groups
    is_own = all(isinstance(e, Aggregate) and e.function == "average" and Row(node_of(e)) == group for e in frame.items)
    is_per = Const(WORDS["per"]) in subterms(query)
    if is_own and is_per and not any(each.startswith("unsaid:table_") for each in frame.features):
        yield linker.scored(frame._replace(groups=()), "group:own_rows")  # the average price per book
    if not all(map(_is_nested, frame.items)):
        return

    def summed_up(item: Expression) -> Expression:
        assert isinstance(item, Aggregate)
        inner = item.args[0]
        if (
            isinstance(inner, Aggregate)
            and inner.function == "sum"
            and is_period(group)
            and not _adds_up(inner.args[0])
        ):
            raise PlanningError(f"{attribute_of(inner)} does not add up")
        if isinstance(group, Row) or item.function in ("minimum", "maximum"):
            return Aggregate(item.function, (per(group, item.args[0]),))
        if item.function != "average" or any(isinstance(each, Aggregate) and each.distinct for each in parts(item)):
            raise PlanningError(f"the {item.function} of a figure for each value cannot be taken")
        return call("/", item.args[0], Aggregate("count", (group,), True))

    def made() -> QueryFrame:
        known = () if isinstance(group, Row) else (call("known", group),)
        items = tuple(map(summed_up, frame.items))
        return frame._replace(items=items, groups=(), conditions=(*frame.conditions, *known))

    yield from (linker.scored(each, "group:summed_up") for each in linker.attempt(made))


def _is_nested(item: Expression) -> bool:
    return isinstance(item, Aggregate) and isinstance(item.args[0], Aggregate)


def _shape_features(linker: Linker, frame: QueryFrame) -> Iterator[str]:
    figures = [each for each in frame.items if is_aggregated(each)]
    plain = [each for each in frame.items if each not in figures and not has_figure(each)]
    shape = "mixed" if figures and plain else "figures" if figures else "plain"
    yield f"shape:{shape}:{'grouped' if frame.groups else 'whole'}:{'best' if frame.superlative else 'all'}"
    yield from (f"shown:{kind_of(each)}:{shape}" for each in plain)
    yield from (name for each in plain if isinstance(each, Row) for name in _row_features(linker, each, plain))
    headers = [
        each.attribute.header.lower() for item in frame.items for each in displayed(item) if isinstance(each, Cell)
    ]
    if len({*headers}) < len(headers):
        yield "shown:same_header"
    fixed = _fixed(frame)
    denied = [each.args[0] for each in frame.conditions if isinstance(each, Call) and each.operator == "not"]
    yield from ("denial:idle" for each in denied if isinstance(each, Call) and each.args[0] in fixed)
    if frame.groups and not figures and "superlative:apart" in frame.features:
        yield "group:after_superlative"
    yield from ("figure:of_fixed" for each in figures if isinstance(each, Aggregate) and each.args[0] in fixed)
    for key in (*frame.groups, *plain) if figures else ():
        yield from ("figure:of_its_group" for each in figures if isinstance(each, Aggregate) and each.args[0] == key)
        if isinstance(key, Row):
            yield from ("figure:of_one_row" for each in figures if not key.node.reaches_many(node_of(each)))
        elif isinstance(key, Cell) and is_continuous(key.attribute):
            yield "group:continuous"


def _table_features(linker: Linker, frame: QueryFrame) -> Iterator[str]:
    nodes = nodes_of(*frame.expressions)
    used = {step.table for node in nodes for step in nodes[0].path(node)}
    for table in linker.catalog.tables:
        if table in used:
            yield f"table:{linker.mention(table)}"
        elif linker.mention(table) == "said":
            yield "table:said_unused"


def _is_complete(frame: QueryFrame, query: Term) -> bool:
    if frame.limit is not None and not frame.superlative and not frame.order:
        return _is_preview(query)
    if AS_GROUPS in frame.features and not any(map(is_aggregated, frame.items)):
        return False
    is_one_row = all(map(is_aggregated, frame.items)) and not frame.groups
    return bool(frame.items) and not (is_one_row and frame.order)


@operator("question")
def question(linker: Linker, context: LinkContext, query: Term) -> Iterator[QueryFrame]:
    for said in (each for each in linker.link(query, context) if _is_complete(each, query)):
        for frame in said, *_with_figure_implied(linker, said, query), *_with_groups_summed_up(linker, said, query):
            frame = _checked(linker, _case_folded(linker, frame), query)
            yield linker.scored(frame, "question", *_shape_features(linker, frame), *_table_features(linker, frame))
