"""Links "not", "only", "and", "or" and "versus", each of which may be about one row or several."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import datetime

from semparse.logic import App, Term
from semparse.query.algebra import (
    Cell,
    Constant,
    Expression,
    Row,
    call,
    nodes_of,
    parts,
    typed,
)
from semparse.query.columns import is_time
from semparse.query.frames import (
    QueryFrame,
    contradicted,
    has_figure,
    is_aggregated,
    is_call,
    kind_of,
    node_of,
)
from semparse.query.linking.conditions import is_tested, is_value, predicates
from semparse.query.linking.linker import LinkContext, Linker, head_of, operator, text_of
from semparse.query.linking.literals import in_year_of
from semparse.query.planning import among, closed, with_superlative_met

AS_GROUPS = "and_as_groups"  # "of men and women", which needs a figure to be given for each


@operator("no")
def denied(linker: Linker, context: LinkContext, modifier: Term) -> Iterator[QueryFrame]:
    assert context.subject
    subject, way = context.subject, head_of(modifier)
    if way == "related" and type(modifier) is App:
        way = context._replace(word=text_of(modifier.args[0])).word_class

    def of_row(frame: QueryFrame) -> QueryFrame:
        return frame.saying(call("not", closed(with_superlative_met(frame).conditions, node_of(subject))))

    def of_value(frame: QueryFrame) -> QueryFrame:
        return frame.saying(
            call("not", among((subject,), with_superlative_met(frame).conditions)), call("known", subject)
        )

    for frame in (each for each in predicates(linker, modifier, context) if not each.groups):
        if {*frame.conditions} <= {Row(node_of(subject))} and not frame.superlative:
            continue  # it would deny that the row is there
        is_repeated = isinstance(subject, Cell) and not is_tested(frame, subject) and not subject.attribute.unique
        features = ["no:row_for_value", f"no:row_for_value:{way}"] if is_repeated else []
        yield from (linker.scored(each, *features) for each in linker.attempt(of_row, frame))
        if is_repeated and kind_of(subject) not in ("number", "flag"):
            yield from (linker.scored(each, "no:value", f"no:value:{way}") for each in linker.attempt(of_value, frame))


@operator("only")
def only(linker: Linker, context: LinkContext, phrase: Term) -> Iterator[QueryFrame]:
    """To have only engineers is to have some, and no others."""
    assert context.subject
    home = node_of(context.subject)

    def exclusive(frame: QueryFrame) -> QueryFrame:
        node = node_of(frame.subject)
        other = call("not", closed(frame.conditions, node))
        return frame._replace(conditions=(*frame.conditions, call("not", closed([other], home))))

    for frame in linker.link(phrase, context):
        if isinstance(frame.subject, Row) and home.reaches_many(frame.subject.node) and not frame.superlative:
            yield from linker.attempt(exclusive, frame)


def pairs(linker: Linker, context: LinkContext, first: Term, second: Term) -> Iterable[tuple[QueryFrame, QueryFrame]]:
    first = in_year_of(first, second)
    return ((a, b) for a in predicates(linker, first, context) for b in predicates(linker, second, context))


def _tested(frame: QueryFrame) -> set[Expression]:
    return {part for part in parts(*frame.conditions) if isinstance(part, Cell)}


@operator("either")
def either(linker: Linker, context: LinkContext, first: Term, second: Term) -> Iterator[QueryFrame]:
    for left, right in pairs(linker, context, first, second):
        if not left.groups and not right.groups:
            parallel = "or:parallel" if _tested(left) == _tested(right) else "or:unlike"
            yield from (linker.scored(each, parallel) for each in linker.attempt(_either, context, left, right))


@operator("versus")
def versus(linker: Linker, context: LinkContext, first: Term, second: Term) -> Iterator[QueryFrame]:
    """ "Smokers versus non-smokers" are either, with a row for each."""
    for frame in either(linker, context, first, second):
        if group := contrast(frame.conditions[0]):
            yield frame._replace(groups=(group,))


def contrast(choice: Expression) -> Expression | None:
    """What tells the options of an "or" apart, if that is one column's value, or one date's year."""
    found = parts(choice)
    if len(columns := {each for each in found if isinstance(each, Cell)}) != 1:
        return None
    (cell,), values = columns, [each.value for each in found if isinstance(each, Constant)]
    if not any(is_call(each, relation) for each in found for relation in ("<", "<=", ">", ">=")):
        return next((each for each in found if is_call(each, "month_of_year")), cell)
    spans = list(zip(values[::2], values[1::2], strict=False))
    if spans and all(
        isinstance(a, datetime) and (a, b) == (datetime(a.year, 1, 1), a.replace(a.year + 1)) for a, b in spans
    ):
        return call("year", typed(cell))
    if spans and all(isinstance(a, datetime) and isinstance(b, datetime) and _is_month(a, b) for a, b in spans):
        return call("month", typed(cell))
    return None


def _is_month(start: datetime, end: datetime) -> bool:
    return start.day == end.day == 1 and 0 < (end - start).days <= 31


def _either(context: LinkContext, left: QueryFrame, right: QueryFrame) -> QueryFrame:
    def whole(frame: QueryFrame) -> Expression:
        conditions = with_superlative_met(frame).conditions
        if any(is_call(each, "each_of") for each in conditions) or any(map(has_figure, conditions)):
            assert context.subject
            return closed(conditions, node_of(context.subject))
        return call("and", *conditions)

    return left.merged(right).saying(call("or", whole(left), whole(right)))


def _denied_term(term: Term) -> Term:
    return term.args[0] if type(term) is App and head_of(term) == "no" else term


@operator("both")
def both(linker: Linker, context: LinkContext, first: Term, second: Term) -> Iterator[QueryFrame]:
    """The two may hold of one row, or each of its own."""
    assert context.subject
    home = node_of(context.subject)
    for left, right in pairs(linker, context, first, second):
        if left.superlative and right.superlative:
            continue
        merged, shared = left.merged(right), _tested(left) & _tested(right)
        if not (clash := contradicted(merged.conditions)):
            is_idle = "no:row_for_value" in right.features and is_value(first) and is_value(_denied_term(second))
            idle = ["and:idle_denial"] if is_idle else []  # a row that is in Leeds is anyway not in York
            yield linker.scored(merged, "and:one_cell" if shared else "and:cells", *idle)
        nodes = {*nodes_of(*left.conditions)} & {*nodes_of(*right.conditions)}
        plain = not (
            merged.superlative
            or merged.groups
            or any(has_figure(c) or is_aggregated(c) or is_call(c, "each_of") for c in merged.conditions)
        )
        if plain and (shared or any(map(home.reaches_many, nodes))):
            apart = call("each_of", call("and", *left.conditions), call("and", *right.conditions))
            yield linker.scored(
                merged.saying(apart), f"apart:{'clash' if clash else 'one_cell' if shared else 'cells'}"
            )
        if plain and clash:
            linker.faults.append(f"a row has only one {clash.attribute.header}: say 'or' for the rows with either")
            named = "name" if clash.attribute.unique or clash.attribute is clash.node.table.label else "other"
            if is_time(clash):
                yield linker.scored(_either(context, left, right), "and_as_or:time")
            if is_value(first) and is_value(second) and (named == "name" or context.word in ("of", "for")):
                yield linker.scored(_either(context, left, right), f"and_as_or:{named}")
            if (group := contrast((merged := _either(context, left, right)).conditions[0])) and named != "name":
                yield linker.scored(merged._replace(groups=(group,)), AS_GROUPS)
