"""Links calculations: arithmetic, shares, contrasts between sets of rows, and changes of unit."""

from __future__ import annotations

from collections.abc import Iterator

from semparse.logic import App, Const, Num, Term
from semparse.query.algebra import Aggregate, Cell, Constant, Expression, Row, call, parts, typed
from semparse.query.columns import attribute_of, is_additive, is_continuous
from semparse.query.frames import EVERY_ROW, QueryFrame, domain_of, is_aggregated, is_row, kind_of, node_of
from semparse.query.linking.conditions import (
    is_grouping,
    predicates,
)
from semparse.query.linking.connectives import pairs
from semparse.query.linking.figures import function_names, picked_out, with_items
from semparse.query.linking.linker import LinkContext, Linker, applied, head_of, operator, text_of
from semparse.query.linking.literals import factor, is_measure, unit_named, unit_of
from semparse.query.planning import closed
from semparse.world.tables.headers import WORDS

_ARITHMETIC = {"addition": "+", "subtraction": "-", "product": "*", "ratio": "/", "difference": "-", "growth": "-"}


@operator("calculated")
def calculated(linker: Linker, context: LinkContext, operation: Term, pair: Term) -> Iterator[QueryFrame]:
    name = text_of(operation)
    for frame in linker.link(pair, context):
        domains, args = [domain_of(each) for each in frame.items], tuple(map(typed, frame.items))
        if len(set(map(is_aggregated, frame.items))) > 1:
            continue
        if domains == ["date", "date"] and name in ("difference", "subtraction"):
            value = call("days", *args)
        elif domains == ["number", "number"]:
            value = call(_ARITHMETIC[name], *args) if name in _ARITHMETIC else Aggregate(name, frame.items)
        else:
            continue
        yield linker.scored(with_items(frame, call("abs", value) if name == "difference" else value), "calculated")


@operator("contrast")
def compared_figures(
    linker: Linker, context: LinkContext, operation: Term, phrase: Term, first: Term, second: Term
) -> Iterator[QueryFrame]:
    """ "The difference in average salary between men and women". One row's number needs no figure.

    The operation may be a degree, for "how much cheaper", or `growth`, for a change in hundredths of the second.
    """
    if type(operation) is App:
        first, second = (second, first) if "minimum" in function_names(operation) else (first, second)
    name = "subtraction" if type(operation) is App else text_of(operation)

    def side(item: Expression, said: QueryFrame) -> Expression:
        met = closed(said.conditions, node_of(item))
        match item:
            case Aggregate("count", (Row(),)):
                return Aggregate("count", (call("when", met, Constant(1)),))
            case Aggregate(function, (value,), distinct):
                return Aggregate(function, (call("when", met, typed(value)),), distinct)
        return Aggregate(
            "sum" if isinstance(item, Cell) and is_additive(item.attribute) else "average",
            (call("when", met, typed(item)),),
        )

    def whole(frame: QueryFrame, left: QueryFrame, right: QueryFrame) -> QueryFrame:
        item = frame.items[0]
        figures = side(item, left), side(item, right)
        value = call(_ARITHMETIC[name], *figures)
        value = _out_of(100, call("/", value, call("abs", figures[1]))) if name == "growth" else value
        frame = with_items(
            frame.merged(left.saying()).merged(right.saying()), call("abs", value) if name == "difference" else value
        )
        is_one = all(
            each.attribute.unique for each in parts(*left.conditions, *right.conditions) if isinstance(each, Cell)
        )
        assert isinstance(figures[0], Aggregate)
        return (
            frame
            if is_aggregated(item) or is_one
            else frame.noting(f"took the {figures[0].function} of {attribute_of(item)}")
        )

    for frame in picked_out(linker, phrase, context):
        if len(frame.items) == 1 and domain_of(frame.items[0]) == "number" and name in _ARITHMETIC:
            row = Row(node_of(frame.subject))
            for left, right in pairs(linker, LinkContext(row, row, "object", "be"), first, second):
                if not (left.groups or right.groups or left.superlative or right.superlative):
                    yield from linker.attempt(whole, frame, left, right)


def _is_prepositional(modifier: Term) -> bool:
    """ "The share of women in class 1" may be a share of either."""
    word = text_of(modifier.args[0]) if type(modifier) is App and head_of(modifier) == "related" else ""
    return word in WORDS["joins"] and word not in (*WORDS["naming"], *WORDS["dividing"])


@operator("per_unit")
def per_unit(linker: Linker, context: LinkContext, top: Term, bottom: Term) -> Iterator[QueryFrame]:
    """ "Deaths per case" is the ratio of two totals, and "price per sqft" is each row's own."""
    for frame in linker.link(applied("calculated", Const("ratio"), applied("list", top, bottom)), context):
        if isinstance(divisor := parts(frame.items[0])[-1], Cell) and is_continuous(divisor.attribute):
            yield from () if is_additive(divisor.attribute) else [frame]
    totals = applied("list", *[applied("figure", Const("total"), each) for each in (top, bottom)])
    for frame in linker.link(applied("calculated", Const("ratio"), totals), context):
        attributes = [attribute_of(each) for each in parts(frame.items[0]) if isinstance(each, Aggregate)]
        if all(attributes) and attributes[-1] and is_additive(attributes[-1]):
            yield frame.noting(f"divided the total of {attributes[0]} by that of {attributes[-1]}")


@operator("part")
def in_parts(linker: Linker, context: LinkContext, whole: Term, ratio: Term) -> Iterator[QueryFrame]:
    """ "The tip as a percentage of the bill"."""
    assert type(whole) is Num
    return (with_items(each, _out_of(whole.value, each.items[0])) for each in linker.link(ratio, context))


def _out_of(whole: object, fraction: Expression) -> Expression:
    return fraction if whole == 1 else call("*", Constant(whole), fraction)


@operator("share")
def share(linker: Linker, context: LinkContext, whole: Term, phrase: Term, modifier: Term) -> Iterator[QueryFrame]:
    """Of all the phrase's rows, or of its total, the part that is known to meet the condition."""
    assert type(whole) is Num

    def part(frame: QueryFrame, said: QueryFrame) -> QueryFrame:
        met = call("coalesce", call("indicator", closed(said.conditions, node_of(frame.subject))), Constant(0))
        mean = _out_of(whole.value, Aggregate("average", (met,)))
        return with_items(frame.merged(said.saying()), mean)._replace(form="number")

    def portion(frame: QueryFrame, said: QueryFrame, total: Aggregate) -> QueryFrame:
        met = call("when", closed(said.conditions, node_of(total)), typed(total.args[0]))
        fraction = call("/", call("coalesce", Aggregate("sum", (met,)), Constant(0)), total)
        return with_items(frame.merged(said.saying()), _out_of(whole.value, fraction))._replace(form="number")

    for frame in picked_out(linker, phrase, context._replace(role="counted")):
        row, item = Row(node_of(frame.subject)), frame.items[0]
        total = (
            item if isinstance(item, Aggregate) else Aggregate("sum" if kind_of(item) == "number" else "count", (item,))
        )
        if total.function not in ("sum", "count") or kind_of(item) == "flag" or len(frame.items) > 1:
            continue
        for said in (
            () if is_grouping(modifier) else predicates(linker, modifier, LinkContext(row, row, "object", "be"))
        ):
            said = linker.scored(said, "share:place" if _is_prepositional(modifier) else "share:predicate")
            if said.groups and all(map(is_row, said.conditions)):
                restricted = [] if all(map(is_row, frame.conditions)) else ["share:of_groups:restricted"]
                fraction = _out_of(whole.value, call("/", total, call("per", EVERY_ROW, total)))
                yield linker.scored(with_items(frame.merged(said), fraction), "share:of_groups", *restricted)
            elif said.groups or said.superlative:
                continue
            elif total.function == "count":
                yield from linker.attempt(part, frame, said)
            elif is_aggregated(item) or (isinstance(item, Cell) and is_additive(item.attribute)):
                yield from linker.attempt(portion, frame, said, total)


@operator("converted")
def converted(linker: Linker, context: LinkContext, phrase: Term, unit: Term) -> Iterator[QueryFrame]:
    """ "The total runtime in hours"."""
    for frame in linker.link(phrase, context):
        item, wanted = frame.items[-1], unit_named(text_of(unit))
        if not (attribute := attribute_of(item)) or domain_of(item) != "number":
            continue
        if not (own := unit_of(attribute, wanted)) and not is_measure(wanted):
            yield linker.scored(frame.noting(f"took the unit of {attribute} to be the {wanted}"), "converted:unstated")
        elif not (size := factor(own, wanted)):
            yield linker.objected(
                frame, f"{attribute} does not say that it is in {wanted}, or in what can be converted"
            )
        elif size == 1:
            yield linker.scored(frame, "converted")
        elif not any(isinstance(each, Aggregate) and each.function == "variance" for each in parts(item)):
            value = call("*", typed(item), Constant(float(size)))
            yield linker.scored(frame._replace(items=(*frame.items[:-1], value)), "converted")
