"""Links whole questions: their order, yes and no, and what a later sentence adds to an earlier one."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime, timedelta

from semparse.logic import App, Const, Num, Term, subterms
from semparse.query.algebra import (
    Aggregate,
    Call,
    Cell,
    Constant,
    Expression,
    Row,
    SortKey,
    call,
    parts,
)
from semparse.query.columns import attribute_of, has_amounts, is_people, names_people
from semparse.query.frames import QueryFrame, Superlative, is_aggregated, is_call, kind_of, node_of
from semparse.query.linking.comparisons import scales, times
from semparse.query.linking.conditions import (
    is_summable,
    modified,
    per,
    per_features,
    predicates,
    sum_features,
)
from semparse.query.linking.connectives import contrast
from semparse.query.linking.linker import LinkContext, Linker, applied, head_of, is_plural, nucleus, operator
from semparse.query.linking.literals import LITERALS, Period, literal, within
from semparse.query.planning import PlanningError, closed, displayed, shown, with_superlative_met
from semparse.world.tables.headers import WORDS


@operator("sorted")
def ordered(
    linker: Linker, context: LinkContext, query: Term, order: Term, afresh: bool = False
) -> Iterator[QueryFrame]:
    """Where the way is not said, the top ones are the highest, and other lists ascend."""
    is_top = any(type(each) is App and head_of(each) == "top" for each in subterms(query))
    for frame in linker.link(query, context):
        if frame.limit and frame.order and not frame.superlative:  # the first order picked the rows
            frame = frame._replace(superlative=Superlative(frame.order[0]), order=())
        for each in _sorted(linker, frame._replace(order=()) if afresh else frame, order, is_top):
            yield each.revising(frame) if afresh else each


@operator("resorted")
def reordered(linker: Linker, context: LinkContext, query: Term, order: Term) -> Iterator[QueryFrame]:
    """A reply's order takes the place of the question's."""
    return ordered(linker, context, query, order, afresh=True)


def _sorted(linker: Linker, frame: QueryFrame, order: Term, is_top: bool) -> Iterator[QueryFrame]:
    assert type(order) is App
    if head_of(order) == "orders":
        for once in _sorted(linker, frame, order.args[0], is_top):
            yield from _sorted(linker, once, order.args[1], is_top)
        return
    way, *phrase = order.args
    for keys in _keys(linker, frame, *phrase):
        if type(way) is Const:
            descending = is_top if way.name == "unsaid" else way.name == "descending"
            yield _with_order(frame.merged(keys), keys.items, descending)
            continue
        assert type(way) is App  # from the oldest to the youngest
        for scale, upward in scales(linker, LinkContext(keys.items[0], None, "object"), way.args[0]):
            if scale.items == keys.items[:1] or not any(map(is_aggregated, frame.items)):
                yield _with_order(frame.merged(keys).merged(scale), scale.items, upward)


def _with_order(frame: QueryFrame, keys: tuple[Expression, ...], descending: bool) -> QueryFrame:
    return frame._replace(order=(*frame.order, *[SortKey(each, descending) for key in keys for each in displayed(key)]))


def _keys(linker: Linker, frame: QueryFrame, phrase: Term | None = None) -> Iterator[QueryFrame]:
    """Frames whose items are what to sort by. Where that is not said, it is something that is shown."""
    items = shown(frame)
    if phrase is None:
        for at, item in enumerate(items):
            place = "only" if len(items) == 1 else "first" if at == 0 else "last" if at == len(items) - 1 else "middle"
            place = place if item in frame.items else "group"
            kind = "label" if isinstance(item, Cell) and item.attribute is item.node.table.label else kind_of(item)
            yield linker.scored(QueryFrame((item,)), f"key:unsaid:{place}", f"key:unsaid:{kind}")
        return
    figures = [each for each in items if is_aggregated(each)]
    subjects = [each for each in frame.foci[:2] if not is_aggregated(each)]
    if frame.groups and (figures or not _is_within_groups(frame)):
        subjects = [frame.groups[0]]
    for subject in subjects:
        for keys in linker.link(phrase, LinkContext(subject, subject, "key")):
            key = keys.items[0]
            if keys.superlative or keys.limit or keys.groups or (isinstance(key, Row) and has_amounts(key.node.table)):
                continue
            if isinstance(key, Row) and is_plural(phrase):  # "by orders" is by their number
                keys = linker.scored(keys._replace(items=(key := Aggregate("count", (key,)),)), "key:counted")
            keys = linker.scored(keys, "key:shown" if key in items else "key:unshown")
            if is_aggregated(key) and not figures:
                for each in linker.attempt(_taken_per, subject, keys, key):
                    yield linker.scored(each, *per_features(subject, key))
            elif not figures or key in items or is_aggregated(key):
                yield keys
            for figure in figures:  # "the total sales of each, by sales"
                if key in parts(figure) and key != figure:
                    yield linker.scored(keys._replace(items=(figure,)), "key:figure")
            if not figures and isinstance(key, Cell) and is_summable(subject, key):
                for each in linker.attempt(_taken_per, subject, keys, Aggregate("sum", (key,))):
                    yield linker.scored(each, *sum_features("order", key)).noting(f"took the total of {key.attribute}")


def _is_within_groups(frame: QueryFrame) -> bool:
    """Whether each group has several of what is shown: "the agents in each team"."""
    group, subject = frame.groups[0], frame.subject
    is_same_row = isinstance(group, Row) and not group.node.reaches_many(node_of(subject))
    return subject not in frame.groups and not is_same_row


def _taken_per(subject: Expression, keys: QueryFrame, figure: Expression) -> QueryFrame:
    return keys._replace(items=(per(subject, figure),))


@operator("leading")
def leading(linker: Linker, context: LinkContext, number: Term, phrase: Term, order: Term) -> Iterator[QueryFrame]:
    """ "The top 5 customers by sales" are shown with their sales."""
    assert type(number) is Num
    for frame in ordered(linker, context, phrase, order) if 0 < number.value == int(number.value) < 10**9 else ():
        if any(isinstance(each, Aggregate) for each in frame.items) or frame.limit is not None:
            continue
        key = frame.order[0].value
        several = isinstance(key, Cell) and is_summable(frame.subject, key)
        frame = frame._replace(items=tuple(dict.fromkeys([*frame.items, key])), limit=int(number.value))
        yield linker.scored(frame, "leading", "leading:repeats") if several else linker.scored(frame, "leading")


@operator("given")
def given(linker: Linker, context: LinkContext, topic: Term, query: Term) -> Iterator[QueryFrame]:
    """ "For each city, …"."""
    for frame in linker.link(topic, context._replace(role="topic")) if head_of(nucleus(query)) != "value" else ():
        for asked in linker.link(query, LinkContext(frame.subject, None, "next")):
            if frame.agrees_with(asked):
                yield linker.scored(asked.merged(frame), f"given:{bool(frame.groups)}")


@operator("then")
def then(linker: Linker, context: LinkContext, first: Term, second: Term) -> Iterator[QueryFrame]:
    """ "Which book is the cheapest? Give its title and price." The second says what to show."""
    for frame, more in _continuations(linker, context, first, second):
        figures = tuple(each for each in frame.items if is_aggregated(each) and each not in more.items)
        said = frame.merged(more)._replace(items=more.items + figures, form=more.form)
        yield linker.scored(said, f"then:{kind_of(frame.items[0])}:{kind_of(more.items[0])}")


@operator("also")
def also(linker: Linker, context: LinkContext, first: Term, second: Term) -> Iterator[QueryFrame]:
    for frame, more in _continuations(linker, context, first, second):
        said = frame.merged(more)._replace(items=tuple(dict.fromkeys(frame.items + more.items)))
        yield linker.scored(said, f"also:{kind_of(frame.items[0])}:{kind_of(more.items[0])}")


def _continuations(
    linker: Linker, context: LinkContext, first: Term, second: Term
) -> Iterator[tuple[QueryFrame, QueryFrame]]:
    for frame in linker.link(first, context):
        for more in linker.link(second, LinkContext(frame.subject, None, "next")):
            if frame.agrees_with(more):
                yield frame, more


@operator("refined")
def refined(linker: Linker, context: LinkContext, query: Term, change: Term) -> Iterator[QueryFrame]:
    """`narrowed(m)` adds a condition. `instead(m)` drops those on the same columns, and `regrouped(m)` the groups."""
    assert type(change) is App
    match change:  # after "heavier than 10 kg", "What about 2 kg?" means heavier than 2 kg
        case App(Const("instead"), (App(Const("related"), (Const(word), amount)),)) if head_of(amount) in LITERALS:
            if word in WORDS["having"] and (again := list(_with_new_bound(query, amount, linker.now))):
                for each in again:
                    yield from (linker.scored(frame, "refined:replaces") for frame in linker.link(each, context))
                return
    for frame in linker.link(query, context):
        groups = () if head_of(change) == "regrouped" else frame.groups
        for said in modified(linker, frame._replace(conditions=(), groups=groups), change.args[0]):
            columns = _columns(*said.conditions) if head_of(change) == "instead" else set()
            kept = [each for each in frame.conditions if not _columns(each) & columns]
            replaces = ["refined:replaces"] if len(kept) < len(frame.conditions) else []
            if any(is_call(each, "month_of_year") for each in parts(*said.conditions)):
                kept += filter(None, map(_whole_years, (each for each in frame.conditions if each not in kept)))
            yield linker.scored(said._replace(conditions=(*kept, *said.conditions)).revising(frame), *replaces)


def _with_new_bound(term: Term, amount: Term, now: datetime) -> Iterator[Term]:
    """A question with an amount in place of a bound of its kind, a time or not, in the last turn that has one."""

    def is_time(each: Term) -> bool | None:
        value = literal(each, now)
        return value and (isinstance(value, Period) or bool(value.year))

    match term:
        case App(Const("compared" | "dated" | "exceeds" | "reaches" as name), (relation, old)):
            if is_time(old) == is_time(amount):
                yield applied(name, relation, amount)
        case App(Const("instead"), (App(Const("related"), (word, old)),)) if is_time(old) == is_time(amount):
            yield applied("instead", applied("related", word, amount))
        case App(function, args):
            for at in reversed(range(len(args))):
                found = list(_with_new_bound(args[at], amount, now))
                yield from (App(function, (*args[:at], each, *args[at + 1 :])) for each in found)
                if found and head_of(term) == "refined":
                    return


def _whole_years(period: Expression) -> Expression | None:
    """ "What about April?" keeps the year of "in March 2025"."""
    match period:
        case Call(
            "and", (Call(">=", (date, Constant(datetime() as start))), Call("<", (_, Constant(datetime() as end))))
        ):
            last = (end - timedelta(seconds=1)).year
            return within(date, "=", datetime(start.year, 1, 1), datetime(last + 1, 1, 1))
    return None


@operator("swapped")
def swapped(linker: Linker, context: LinkContext, query: Term, noun: Term) -> Iterator[QueryFrame]:
    """ "What about expenses?" asks the same of another column: in place of the number, or of the group."""
    for frame in linker.link(query, context):
        columns = _columns(*frame.items, *frame.groups, *frame.keys)
        for other in linker.link(noun, LinkContext(Row(node_of(frame.subject)), None, "next")):
            new = other.items[0]
            alike = [each for each in columns if kind_of(each) == kind_of(new)]
            if isinstance(new, Cell) and len(alike) == 1 and new not in columns:
                change: dict[Expression, Expression] = {alike[0]: new}
                asked = frame.rewritten(change.get).revising(frame)
                notes = tuple(_said_of(note, alike[0], new) for note in asked.notes)
                yield linker.scored(asked._replace(notes=notes).merged(other), "swapped")


def _said_of(note: str, old: Expression, new: Cell) -> str:
    """ "Took the total of sales" holds of the column that takes the place of sales."""
    ending = f" {attribute_of(old)}"
    return f"{note.removesuffix(ending)} {new.attribute}" if type(note) is str and note.endswith(ending) else note


def _columns(*conditions: Expression) -> set[Expression]:
    return {part for part in parts(*conditions) if isinstance(part, Cell)}


@operator("contrasted")
def contrasted(linker: Linker, context: LinkContext, query: Term) -> Iterator[QueryFrame]:
    """ "Compare the sales of Italy and Spain" has a row for each."""
    for frame in linker.link(query, context):
        groups = [contrast(each) for each in frame.conditions if is_call(each, "or")]
        if frame.groups or not groups or groups[0]:
            yield frame._replace(groups=frame.groups or tuple(filter(None, groups[:1])))


@operator("which")
def which(linker: Linker, context: LinkContext, phrase: Term) -> Iterator[QueryFrame]:
    """ "Which books cost least?" asks for books, and not for their costs."""
    for frame in linker.link(phrase, context):
        kind = kind_of(frame.items[0])
        yield linker.scored(frame, f"which:{kind}", f"which:{kind}:{head_of(nucleus(phrase))}")


@operator("cell")
def cell(linker: Linker, context: LinkContext, phrase: Term) -> Iterator[QueryFrame]:
    """ "What does Dune cost?" asks for a column that the verb names."""
    return (each for each in linker.link(phrase, context) if isinstance(each.items[0], Cell))


@operator("who")
def who(linker: Linker, context: LinkContext, phrase: Term, deed: Term | None = None) -> Iterator[QueryFrame]:
    """With a deed, it asks for the column that is called after that: "Who published Dune?"."""
    if deed:
        phrase, context = (
            applied("where", deed, applied("related", Const(WORDS["belonging"]), phrase)),
            context._replace(role="agent"),
        )
    for frame in linker.link(phrase, context):
        item = frame.items[0]
        is_named = head_of(nucleus(phrase)) == "name" and len(frame.foci) == 1
        is_numbered = isinstance(item, Cell) and names_people(item.attribute, "number")
        if is_named and not deed and isinstance(item, Row) and not is_people(item.node.table):
            yield linker.scored(frame, "who:thing")
        elif kind_of(item) in ("text", "key", "row") or is_numbered:
            yield frame


@operator("when")
def when(linker: Linker, context: LinkContext, phrase: Term) -> Iterator[QueryFrame]:
    for frame in linker.link(phrase, context):
        for time in times(linker, LinkContext(frame.items[0], None, "next")):
            yield frame.merged(time)._replace(items=time.items)


@operator("so_many")
def so_many(linker: Linker, context: LinkContext, bound: Term, phrase: Term) -> Iterator[QueryFrame]:
    """Whether a phrase's count, or its share, is within a bound."""
    for frame in linker.link(applied("counted_up", phrase), context):
        if len(frame.items) == 1 and is_aggregated(figure := frame.items[0]) and not frame.groups:
            for said in linker.link(bound, LinkContext(figure, None, "object", "be")):
                yield frame.merged(said.saying())._replace(items=(call("and", *said.conditions),), form="truth")


@operator("whether")
def whether(linker: Linker, context: LinkContext, phrase: Term, predicate: Term | None = None) -> Iterator[QueryFrame]:
    """Whether some row is so, or with "all", "each" or a plural, whether there are rows and every one is."""
    universal = head_of(nucleus(phrase)) in ("every", "each") or is_plural(nucleus(phrase))
    match predicate:  # the subject of "Are the books of Orbit in print?" does not end at "books"
        case App(Const("related"), (_, App(Const("where"), (App(Const("value")), _)))):
            return
        case App(Const("related"), (Const("of"), _)) if universal:
            return

    def tested(frame: QueryFrame, said: QueryFrame) -> QueryFrame:
        frame, node = with_superlative_met(frame), node_of(frame.subject)
        conditions = with_superlative_met(said._replace(foci=frame.foci)).conditions
        rows = Aggregate("count", (Row(node),))
        if is_aggregated(frame.items[0]):
            if not (bounds := [each for each in conditions if is_aggregated(each)]):
                raise PlanningError("this says nothing of the rows")
            truth = call("and", *bounds)
        elif predicate:
            met = call("coalesce", call("indicator", closed(conditions, node)), Constant(0))
            truth = call(
                "=",
                call("coalesce", Aggregate("minimum" if universal else "maximum", (met,)), Constant(0)),
                Constant(1),
            )
        else:
            truth = call(">", rows, Constant(0))
        return frame.merged(said.saying())._replace(items=(truth,), groups=(), form="truth")

    for frame in linker.link(phrase, context._replace(role="subject")):
        if frame.limit is not None or len(frame.items) > 1:
            continue
        if predicate is None:
            yield from linker.attempt(tested, frame, QueryFrame())
            continue
        for focus in frame.items if is_aggregated(frame.items[0]) else frame.foci:
            subject = Row(node_of(focus)) if is_aggregated(focus) else focus
            for said in predicates(linker, predicate, LinkContext(focus, subject, "object", "be")):
                if not said.groups:
                    yield from linker.attempt(tested, frame, said)
