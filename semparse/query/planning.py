"""From a frame to relational algebra.

Only the tables that are shown, grouped or sorted by are joined. A condition on any other becomes a semi-join, so no row
is counted twice. A figure `per` a row is worked out apart and looked up, so a row with nothing to count has 0.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from semparse.errors import SemparseError
from semparse.query.algebra import (
    Aggregate,
    Call,
    Cell,
    Constant,
    Expression,
    Lookup,
    Node,
    Row,
    Select,
    SemiJoin,
    SortKey,
    call,
    cells,
    conjuncts,
    expanded,
    holds,
    nodes_of,
    parts,
    rewrite,
    spanning,
    typed,
)
from semparse.query.frames import EVERY_ROW, QueryFrame, Superlative, has_figure, is_aggregated, is_call, node_of

Expressions = tuple[Expression, ...]


class PlanningError(SemparseError):
    """A frame that says nothing definite."""


def identity(subject: Expression) -> Expressions:
    """What tells one row, or one value, from another."""
    if not isinstance(subject, Row):
        return (subject,)
    return cells(subject.node, subject.node.table.key or subject.node.table.columns)


def displayed(item: Expression) -> Expressions:
    """A row is shown by its label, or else by its key, or else whole."""
    if isinstance(item, Row):
        return (Cell(item.node, label),) if (label := item.node.table.label) else identity(item)
    return (typed(item) if isinstance(item, Cell) and item.attribute.conversion not in _READABLE else item,)


_READABLE = ("from_text", "from_iso_text")


def shown(frame: QueryFrame) -> Expressions:
    """The items, after any groups that they do not already name."""

    def is_named(group: Expression) -> bool:
        if not isinstance(group, Row):
            return group in frame.items
        table = group.node.table
        return any(each in frame.items for each in (group, *cells(group.node, filter(None, [table.label, *table.key]))))

    items = sorted(frame.items, key=is_aggregated) if frame.groups else frame.items
    return tuple(dict.fromkeys([*[each for each in frame.groups if not is_named(each)], *items]))


def output_columns(frame: QueryFrame) -> Expressions:
    return tuple(dict.fromkeys(each for item in shown(frame) for each in displayed(item)))


def _for_each_row(frame: QueryFrame) -> QueryFrame:
    """ "The number of books of each publisher" has the publishers with none too. Each figure is worked out apart."""
    if len(frame.groups) != 1 or not isinstance(row := frame.groups[0], Row):
        return frame
    said = (*frame.items, *frame.conditions, *[key.value for key in frame.order])
    figures = [part for part in parts(*filter(is_aggregated, said)) if isinstance(part, Aggregate)]
    plain = nodes_of(*[each for each in frame.items if not is_aggregated(each)])
    if (
        frame.superlative
        or any(map(row.node.reaches_many, plain))
        or not any(each.function == "count" for each in figures)
    ):
        return frame
    if not all(row.node.reaches_many(node_of(each)) for each in figures):
        return frame

    def taken(expression: Expression) -> Expression:
        if not is_aggregated(expression):
            return expression
        return rewrite(expression, per_row)

    def per_row(part: Expression) -> Expression | None:
        return call("per", row, part) if isinstance(part, Aggregate) else part if is_call(part, "per") else None

    order = tuple(SortKey(taken(value), descending) for value, descending in frame.order)
    return frame._replace(
        items=tuple(map(taken, frame.items)), conditions=tuple(map(taken, frame.conditions)), order=order
    )


def _first_of_each_group(frame: QueryFrame) -> QueryFrame:
    """ "The top 3 products by sales in each region" are three for each, and their sales are those in it."""
    ranked = [each for each in frame.items if not is_aggregated(each) and not has_figure(each)]
    if not (frame.limit and frame.order and frame.groups) or frame.superlative or {*ranked} <= {*frame.groups}:
        return frame
    if is_aggregated(frame.order[0].value):
        return frame
    items = tuple(rewrite(each, _without_per) for each in frame.items)
    within = [key._replace(value=rewrite(key.value, _without_per)) for key in frame.order]
    order = (*[SortKey(each) for group in frame.groups for each in displayed(group)], *within)
    return frame._replace(items=items, superlative=Superlative(frame.order[0]), order=order)


def plan(frame: QueryFrame) -> Select:
    frame = _for_each_row(_first_of_each_group(frame))
    return runnable(block(frame, output_columns(frame)))


def block(frame: QueryFrame, outputs: Expressions) -> Select:
    """The query that gives some expressions for each row, or each group, that a frame describes."""
    items = shown(frame)
    frame = _ranked(frame._replace(conditions=tuple(separated(frame, items))), items)
    keys = [
        each for each in (*frame.groups, *items) if not is_aggregated(each) and not has_figure(each) and nodes_of(each)
    ]
    aggregated = any(map(is_aggregated, (*items, *frame.conditions, *[key.value for key in frame.order])))
    said = (*outputs, *frame.conditions, *[key.value for key in frame.order])
    subjects = {part.args[0] for part in parts(*said) if isinstance(part, Call) and part.operator == "per"}
    if len(subjects) == 1 and subjects == {*keys} and not isinstance(keys[0], Row):  # they are the groups themselves
        said, aggregated = tuple(rewrite(each, _without_per) for each in said), True
    conditions = said[len(outputs) : len(outputs) + len(frame.conditions)]
    outputs, sorts = said[: len(outputs)], said[len(outputs) + len(conditions) :]
    having = tuple(filter(is_aggregated, conditions))
    figures = _Figures([each for each in conditions if not is_aggregated(each)], nodes_of(*keys))
    outputs, sorts, having = (tuple(map(figures.resolved, some)) for some in (outputs, sorts, having))
    conditions = figures.conditions()
    groups = (
        tuple(dict.fromkeys(each for key in keys for each in (*identity(key), *displayed(key)))) if aggregated else ()
    )
    if frame.distinct and not aggregated:
        groups = outputs
    if groups:
        ways = ["maximum" if key.descending else "minimum" for key in frame.order]
        sorts = tuple(_one_for_each(groups, each, way) for each, way in zip(sorts, ways, strict=True))
        outputs = tuple(_one_for_each(groups, each, "maximum") for each in outputs)
    nodes = spanning(nodes_of(*outputs, *groups, *sorts, *having) or [node_of(frame.subject)])
    nodes = spanning([*nodes, *[node for each in conditions for node in _compared_across(each, nodes)]])
    outputs, sorts, having = (
        tuple(_counted(each, nodes, groups) for each in some) for some in (outputs, sorts, having)
    )
    keys_looked_up = [part for part in parts(*outputs, *sorts, *having, *conditions) if isinstance(part, Lookup)]
    if any(isinstance(part, Aggregate) for part in parts(*groups, *conditions, *keys_looked_up)):
        raise PlanningError("a figure cannot be taken for each value of another figure")
    order = tuple(SortKey(typed(each), key.descending) for each, key in zip(sorts, frame.order, strict=True))
    return Select(nodes, outputs, tuple(_quantified(conditions, nodes)), groups, having, order, frame.limit)


def _without_per(part: Expression) -> Expression | None:
    return part.args[1] if isinstance(part, Call) and part.operator == "per" else None


def _one_for_each(groups: Expressions, value: Expression, function: str) -> Expression:
    return value if value in groups or is_aggregated(value) or not nodes_of(value) else Aggregate(function, (value,))


def separated(frame: QueryFrame, items: Expressions) -> Iterator[Expression]:
    """ "The farms with a harvest in 2020 and in 2021" are the values that rows of either kind have."""
    plain = tuple(each for each in frame.conditions if not is_call(each, "each_of"))
    yield from plain
    for condition in frame.conditions:
        if isinstance(condition, Call) and condition.operator == "each_of":
            values = [each.args[0] if isinstance(each, Aggregate) and each.distinct else each for each in items]
            node = node_of(values[0])
            if all(any(map(node.reaches_many, nodes_of(each))) for each in condition.args):
                yield from (closed((*[c for c in plain if not has_figure(c)], each), node) for each in condition.args)
            elif all(isinstance(each, Cell) and not each.attribute.unique for each in values):
                yield from (among(tuple(values), (*plain, each)) for each in condition.args)
            else:
                raise PlanningError("no row can meet both conditions")


def among(values: Expressions, conditions: Iterable[Expression]) -> SemiJoin:
    """Whether some values are those of any row that meets the conditions."""
    known = [call("known", each) for each in values]
    return SemiJoin(values, block(QueryFrame(values, values, (*conditions, *known)), values))


def _ranked(frame: QueryFrame, items: Expressions) -> QueryFrame:
    """With its superlative as an order, if it has a limit, and otherwise as a condition."""
    if not (best := frame.superlative):
        return frame
    if frame.limit is not None and not frame.order and not any(map(is_aggregated, items)) and not frame.groups:
        known = () if has_figure(best.key.value) else (call("known", typed(best.key.value)),)
        return frame._replace(superlative=None, order=(best.key,), conditions=(*frame.conditions, *known))
    return with_superlative_met(frame)


def with_superlative_met(frame: QueryFrame) -> QueryFrame:
    """With a condition in place of its superlative and its limit."""
    if not frame.superlative:
        return frame
    (value, descending), rank = frame.superlative
    value = typed(value)
    rivals = QueryFrame(
        foci=frame.foci, conditions=(*[c for c in frame.conditions if not is_aggregated(c)], call("known", value))
    )
    if frame.groups and (rank > 1 or frame.limit or has_figure(value)):
        met = _ranked_in_group(frame, rivals)
        frame = frame._replace(distinct=frame.distinct or has_figure(value) or frame.items == (value,))
    elif frame.groups:
        keys = tuple(each for group in frame.groups for each in identity(group))
        best = Aggregate("maximum" if descending else "minimum", (value,))
        met = call("=", value, Lookup(keys, block(rivals._replace(items=(*keys, best)), (*keys, best))))
    else:
        subject = next(
            (part.args[0] for part in parts(value) if isinstance(part, Call) and is_call(part, "per")), value
        )
        ranking = rivals._replace(items=(subject,), order=(SortKey(value, descending),), distinct=rank > 1)
        query = replace(block(ranking._replace(items=(value,)) if rank > 1 else ranking, (value,)), offset=rank - 1)
        if frame.limit is None:
            met = call("=", value, Lookup((), replace(query, limit=1)))
        else:
            met = SemiJoin((value,), replace(query, limit=frame.limit))
    return frame._replace(superlative=None, limit=None, conditions=(*frame.conditions, met))


def _ranked_in_group(frame: QueryFrame, rivals: QueryFrame) -> Expression:
    """That a value, or the subject of a figure, is among the first of its group. Ties are kept."""
    assert frame.superlative
    (value, descending), rank = frame.superlative
    groups = tuple(each for group in frame.groups for each in identity(group))
    subject = measure = typed(value)
    if isinstance(value, Call) and value.operator == "per":
        subject, measure = value.args
        named = [call("known", each) for each in identity(subject)]
        rivals = rivals._replace(conditions=tuple(dict.fromkeys([*rivals.conditions[:-1], *named])))
    if {*identity(subject)} <= {*groups} or has_figure(measure) or any(map(has_figure, rivals.conditions)):
        raise PlanningError("this figure cannot be ranked within each group")
    ties = Constant(None) if is_aggregated(measure) else Aggregate("count", (Row(node_of(measure)),))
    way = "rank" if frame.limit else "dense_rank"
    keys, place = (*groups, *identity(subject)), call(way, Constant(descending), ties, measure, *groups)
    known = (call("known", measure),) if isinstance(measure, Aggregate) and measure.function != "count" else ()
    places = rivals._replace(items=(*keys, place), conditions=(*rivals.conditions, *known))
    return call("<=" if frame.limit else "=", Lookup(keys, block(places, places.items)), Constant(frame.limit or rank))


def closed(conditions: Sequence[Expression], node: Node) -> Expression:
    """Some conditions as one about a node's row alone, whatever else is said of the rows that go with it."""
    if any(is_call(each, "each_of") or is_aggregated(each) for each in conditions):
        raise PlanningError("these conditions cannot be denied or combined")
    found = tuple(_quantified(_Figures(conditions, [node]).conditions(), [node]))
    if not found:
        raise PlanningError("this says nothing of the rows")
    return call("and", *found)


class _Figures:
    """Works out each `per`. The conditions on the rows that it counts go with it."""

    def __init__(self, conditions: Sequence[Expression], shown: Sequence[Node]) -> None:
        self._given, self._shown = conditions, shown
        self._plain = [each for each in conditions if not has_figure(each)]
        self._used: set[Expression] = set()

    def conditions(self) -> Expressions:
        resolved = [self.resolved(each) for each in self._given]
        return tuple(each for each in resolved if each not in self._used)

    def resolved(self, expression: Expression) -> Expression:
        return rewrite(
            expression,
            lambda part: self._looked_up(*part.args) if isinstance(part, Call) and part.operator == "per" else None,
        )

    def _looked_up(self, subject: Expression, figure: Expression) -> Expression:
        outer, inner, conditions = identity(subject), identity(subject), self._plain
        if subject == EVERY_ROW:
            return Lookup((), block(QueryFrame((figure,), (figure,), tuple(conditions)), (figure,)))
        if isinstance(subject, Row):
            home, gate = subject.node.path(node_of(figure))[:2]

            def is_beyond(node: Node) -> bool:
                return gate in home.path(node)

            join = home.join_to(gate)
            outer, inner = cells(home, join.source), cells(gate, join.target)
            conditions = [each for each in conditions if nodes_of(each) and all(map(is_beyond, nodes_of(each)))]
            self._used.update(() if any(map(is_beyond, self._shown)) else conditions)
        found = Lookup(outer, block(QueryFrame((*inner, figure), inner, tuple(conditions)), (*inner, figure)))
        counts = isinstance(figure, Aggregate) and figure.function == "count"
        return call("coalesce", found, Constant(0)) if counts else found


def _gate(node: Node, joined: Collection[Node]) -> tuple[Node, Node] | None:
    """The join by which a node is reached from those that are joined already."""
    path = next(iter(joined)).path(node)
    return next(((here, there) for here, there in pairwise(path) if there not in joined), None)


def _compared_across(condition: Expression, joined: Collection[Node]) -> list[Node]:
    """The nodes of a comparison that no one semi-join can hold."""
    if isinstance(condition, Call) and condition.operator in ("and", "or"):
        return [node for each in condition.args for node in _compared_across(each, joined)]
    nodes = nodes_of(condition)
    return nodes if len({_gate(node, joined) for node in nodes}) > 1 else []


def _quantified(conditions: Iterable[Expression], joined: Collection[Node]) -> Iterator[Expression]:
    """The conditions on the nodes beyond one join are met by the same rows."""
    beyond: dict[tuple[Node, Node], list[Expression]] = defaultdict(list)
    for condition in (each for some in conditions for each in conjuncts(some)):
        gates = {_gate(node, joined) for node in nodes_of(condition)} or {None}
        if len(gates) == 1 and (gate := gates.pop()):
            beyond[gate].append(condition)
        elif isinstance(condition, Call) and condition.operator == "or":
            options = [tuple(_quantified([each], joined)) for each in condition.args]
            if all(options):
                yield call("or", *[call("and", *each) for each in options])
        elif gates - {None}:
            raise PlanningError("this comparison of two tables cannot be denied or combined")
        elif not isinstance(condition, Row):
            yield condition
    for (here, there), some in beyond.items():
        join = here.join_to(there)
        yield SemiJoin(cells(here, join.source), among(cells(there, join.target), some).query)


def _counted(expression: Expression, nodes: Sequence[Node], groups: Expressions) -> Expression:
    """With aggregates that take each row once, though a join repeats it."""

    def once(part: Expression) -> Expression | None:
        if not isinstance(part, Aggregate):
            return None
        if any(map(is_aggregated, part.args)):
            raise PlanningError("a figure of figures needs to say what the inner one is for")
        own = nodes_of(part)
        repeating = [node for node in nodes if own and all(each.reaches_many(node) for each in own)]
        match part:
            case Aggregate("count", (Row(node),)) if repeating and len(node.table.key) == 1:
                return Aggregate("count", cells(node, node.table.key), True)
            case Aggregate("count", (Row(),)) | Aggregate(
                "sum" | "average" | "median" | "percentile" | "deviation" | "variance", _, False
            ):
                grouped = spanning([*own, *nodes_of(*groups)])
                if any(node not in grouped for node in repeating):
                    raise PlanningError(f"the rows of {own[0].table.name} would be counted twice: ask for one figure")
        return part if part.function == "count" else replace(part, args=tuple(map(_as_number, part.args)))

    return rewrite(expression, once)


def _as_number(value: Expression) -> Expression:
    """Yes is 1. SQLite's dates are in order as they are."""
    if isinstance(value, Cell) and value.attribute.truths and value.attribute.domain != "number":
        return call("indicator", holds(value))
    return value if isinstance(value, Cell) and value.attribute.conversion == "from_iso_text" else typed(value)


def runnable(query: Select) -> Select:
    """With the definitions of computed attributes written out."""

    def written(expression: Expression) -> Expression:
        return rewrite(expression, part_written)

    def part_written(part: Expression) -> Expression | None:
        if isinstance(part, SemiJoin | Lookup):
            return type(part)(tuple(map(written, part.args)), runnable(part.query))
        return expanded(part) if isinstance(part, Cell) else None

    lists = query.outputs, query.where, query.groups, query.having
    outputs, where, groups, having = (tuple(map(written, some)) for some in lists)
    order = tuple(SortKey(written(value), descending) for value, descending in query.order)
    return Select(query.nodes, outputs, where, groups, having, order, query.limit, query.offset)
