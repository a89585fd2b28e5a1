"""Links counts, sums and extremes."""

from __future__ import annotations

from collections.abc import Iterator

from semparse.logic import App, Const, Num, Term, subterms
from semparse.query.algebra import Aggregate, Cell, Constant, Expression, Lookup, Row, SortKey, call, parts
from semparse.query.catalog import Attribute
from semparse.query.columns import attribute_of, has_amounts, is_additive, is_category, is_period, is_time, names_people
from semparse.query.frames import QueryFrame, Superlative, domain_of, is_aggregated, kind_of, node_of
from semparse.query.linking.comparisons import RELATIONS, is_timely, scales
from semparse.query.linking.conditions import (
    per,
    per_features,
    sum_features,
    unsummed_features,
)
from semparse.query.linking.linker import LinkContext, Linker, applied, head_of, operator, text_of
from semparse.query.planning import block, with_superlative_met
from semparse.query.spelling import header_words
from semparse.world.tables.headers import WORDS

_FUNCTIONS = {"mean": "average", "total": "sum", "max": "maximum", "min": "minimum"}


def with_items(frame: QueryFrame, *items: Expression) -> QueryFrame:
    """A modifier may be said of the rows that a figure is taken over, or of the figure."""
    return frame._replace(items=items, foci=tuple(dict.fromkeys([Row(node_of(frame.subject)), *frame.foci, items[-1]])))


def picked_out(linker: Linker, phrase: Term, context: LinkContext) -> Iterator[QueryFrame]:
    """A phrase that a figure is taken over: "the 3 oldest" are first picked out."""
    for frame in linker.link(phrase, context):
        if frame.superlative or frame.limit is None:
            yield from linker.attempt(with_superlative_met, frame)


def function_names(term: Term) -> Iterator[str]:
    match term:
        case App(Const("list"), args):
            yield from (name for each in args for name in function_names(each))
        case App(Const(way), (Const(adjective),)):
            scale = next((each for each in WORDS["scales"] if adjective in (*each["more"], *each["less"])), None)
            upward = (not scale or adjective in scale["more"]) == (way == "more")
            yield "maximum" if upward else "minimum"
        case Const(name):
            yield _FUNCTIONS.get(name, name)


@operator("figure")
def figure(linker: Linker, context: LinkContext, functions: Term, phrase: Term | None = None) -> Iterator[QueryFrame]:
    """Without a phrase, it is of the focus: "above average"."""
    names = list(function_names(functions))
    has_no_value = context.focus is None or isinstance(context.focus, Row)
    if phrase is None and has_no_value and type(functions) is Const:  # a column that is itself called "total"
        for frame in linker.link(applied("figure", functions, applied("name", functions)), context):
            yield linker.scored(frame, "figure:own_column:object" if context.focus else "figure:own_column")
    if type(phrase) is App and head_of(phrase) == "periodic" and names != ["sum"]:  # the average monthly sales
        totals = applied("figure", functions, applied("figure", Const("total"), phrase.args[0]))
        for frame in periodic(linker, context, totals, phrase.args[1]):
            if (attribute := attribute_of(frame.items[0])) and is_additive(attribute):
                yield linker.scored(frame, "figure:of_periods")
    is_name = phrase and head_of(phrase) in ("name", "compound", "vague", "list")
    context = context._replace(numeric=bool(is_name) and not {*names} <= {"sum", "minimum", "maximum"})
    for frame in picked_out(linker, phrase or applied("thing", Const(WORDS["pro_forms"][0])), context):
        item = frame.items[0]
        if len(frame.items) > 1:
            if all(kind_of(each) == "number" for each in frame.items):
                figures = [Aggregate(name, (each,)) for each in frame.items for name in names]
                yield linker.scored(with_items(frame, *figures), "figure:several")
        elif isinstance(item, Row):
            if (
                names == ["sum"]
                and phrase
                and "word:inflected" not in frame.features
                and not has_amounts(item.node.table)
            ):
                yield linker.scored(with_items(frame, Aggregate("count", (item,))), "total:rows")
        elif isinstance(item, Aggregate):
            if item.function == "count" and names == ["sum"]:
                yield linker.scored(frame, "total:count")
            elif item.function in ("count", "sum") or names in (["maximum"], ["minimum"]):
                inner = item.args[0] if item.function == "sum" and "count:sum" in frame.features else item
                outer = with_items(frame, *[Aggregate(name, (inner,)) for name in names])
                yield linker.scored(outer, "figure:nested") if inner is item else outer
        elif domain_of(item) == "number" or kind_of(item) == "flag" or {*names} <= {"minimum", "maximum"}:
            figures = [Aggregate(name, (item,), frame.distinct) for name in names]
            yield linker.scored(with_items(frame._replace(distinct=False), *figures), f"figure:{kind_of(item)}")
        elif attribute := attribute_of(item):
            linker.faults.append(f"{attribute} has no {names[0]}: {attribute.doubt or 'it is not a column of numbers'}")


@operator("periodic")
def periodic(linker: Linker, context: LinkContext, phrase: Term, period: Term) -> Iterator[QueryFrame]:
    """ "Monthly sales" are the sales for each month."""
    return linker.link(applied("where", phrase, applied("related", Const(WORDS["per"]), period)), context)


@operator("percentile")
def percentile(linker: Linker, context: LinkContext, hundredths: Term, phrase: Term) -> Iterator[QueryFrame]:
    """It lies between the two nearest values, as a median does."""
    assert type(hundredths) is Num
    for frame in figure(linker, context, Const("median"), phrase) if 0 <= hundredths.value <= 100 else ():
        if len(frame.items) == 1 and isinstance(median := frame.items[0], Aggregate):
            share = Constant(float(hundredths.value) / 100)
            yield with_items(frame._replace(foci=frame.foci[:-1]), Aggregate("percentile", (*median.args, share)))


@operator("rate")
def rate(linker: Linker, context: LinkContext, phrase: Term) -> Iterator[QueryFrame]:
    """The share of yes in a column of yes and no."""
    return (
        with_items(each, Aggregate("average", each.items))
        for each in linker.link(phrase, context)
        if kind_of(each.items[0]) == "flag"
    )


@operator("typical")
def typical(linker: Linker, context: LinkContext, degree: Term) -> Iterator[QueryFrame]:
    """The mean on an adjective's scale: "heaviest on average"."""
    focus = context.focus and Row(node_of(context.focus))
    for frame, _ in scales(linker, context._replace(focus=focus), degree):
        yield with_items(frame, Aggregate("average", frame.items))


def _quantities(frame: QueryFrame, row: Row) -> list[Cell]:
    """ "How many chairs" are not the rows whose product is a chair, if each row says how many it is for."""

    def has(attribute: Attribute, kind: str) -> bool:
        return not {*header_words(attribute.header)}.isdisjoint(WORDS[kind])

    if "value:as_counted" not in frame.features:
        return []
    tested = [each.attribute for each in parts(*frame.conditions) if isinstance(each, Cell) and each.node is row.node]
    if not any(has(each, "goods") for each in tested):
        return []
    return [Cell(row.node, e) for e in row.node.table.columns if e.domain == "number" and has(e, "quantities")]


def _counts(linker: Linker, frame: QueryFrame, use: str, subject: Expression | None = None) -> Iterator[QueryFrame]:
    """How many of a column there are may be its number of values, or its numbers themselves."""
    item, plain = frame.items[0], frame._replace(distinct=False)
    if isinstance(item, Row):
        for units in _quantities(frame, item):
            total = with_items(plain, Aggregate("sum", (units,)))
            yield linker.scored(total, "count:quantity").noting(f"took the total of {units.attribute}")
        rival = [f"{use}:row:has_amounts"] if has_amounts(item.node.table) else []
        yield linker.scored(with_items(plain, Aggregate("count", (item,))), f"{use}:row", *rival)
    elif isinstance(item, Cell):
        kind, said = kind_of(item), "distinct" if frame.distinct else "plain"
        if kind == "flag" and not frame.distinct:
            yield linker.scored(with_items(plain, Aggregate("sum", (item,))), "count:flag")
        if kind == "date" and "unsaid:date" in frame.features:  # "hires" are not the days of `hire_date`
            yield linker.scored(with_items(plain, Aggregate("count", (item,))), f"{use}:events")
            return
        tested = ["count:tested"] if kind == "number" and item in parts(*frame.conditions) else []  # bills over $30
        if names_people(item.attribute, "number") and not is_additive(item.attribute):
            kind = "key"  # the numbers of advisors
        values = with_items(plain, Aggregate("count", (item,), True))
        yield linker.scored(values, f"{use}:values:{kind}:{said}", *() if frame.distinct else tested)
        if not frame.distinct:
            repeats = ["count:cells:repeated"] if is_category(item) else []
            yield linker.scored(with_items(plain, Aggregate("count", (item,))), f"{use}:cells:{kind}", *repeats)
        if kind == "number" and not frame.distinct:
            partly = ["count:sum:partly"] if "unsaid:amount" in frame.features else []
            features = ["count:sum", *sum_features(use, item), *tested, *partly]
            total = linker.scored(with_items(plain, Aggregate("sum", (item,))), *features)
            yield total if is_additive(item.attribute) else total.noting(f"took the total of {item.attribute}")
            unsummed = unsummed_features(subject, item)
            yield linker.scored(plain, f"{use}:itself", *sum_features(f"{use}_itself", item), *unsummed)


@operator("number")
def number(linker: Linker, context: LinkContext, phrase: Term) -> Iterator[QueryFrame]:
    for frame in picked_out(linker, phrase, context._replace(role="counted")):
        if len(frame.items) == 1:
            use = "count" if context.role in ("item", "next") else "tally"
            yield from _counts(linker, frame, use, context.subject if context.role == "object" else None)


@operator("counted_up")
def counted_up(linker: Linker, context: LinkContext, phrase: Term) -> Iterator[QueryFrame]:
    """ "How many" is asked of a whole phrase, with its conditions."""
    for frame in picked_out(linker, phrase, context._replace(role="counted")):
        first, rest = frame._replace(items=frame.items[:1], form="number"), frame.items[1:]
        if is_aggregated(frame.items[0]) and "scale:any" in frame.features:
            continue
        found = [first] if is_aggregated(frame.items[0]) else _counts(linker, first, "count")
        for each in found:
            yield linker.scored(each._replace(items=each.items + rest), "count:with_more") if rest else each


@operator("counted")
def counted(linker: Linker, context: LinkContext, bound: Term, phrase: Term) -> Iterator[QueryFrame]:
    """ "More than 2 books"."""
    is_bare = type(bound) is App and bound.args[0] == Const("equal")
    setting = f"counted:{'bare' if is_bare else 'bounded'}", f"counted:{is_bare}:{context.word_class}"
    if is_bare and any(type(each) is App and head_of(each) == "extreme" for each in subterms(phrase)):
        return  # "3 books with the highest price" are picked out, and not counted
    for frame in linker.link(applied("number", phrase), context):
        item = frame.items[0]
        for said in linker.link(bound, LinkContext(item, context.subject, "object", "be")):
            yield linker.scored(frame.merged(said), f"counted:{kind_of(item)}", *setting)


@operator("outnumbering")
def outnumbering(
    linker: Linker, context: LinkContext, relation: Term, phrase: Term, rival: Term
) -> Iterator[QueryFrame]:
    """ "More books than Orbit"."""

    def compared(frame: QueryFrame, other: QueryFrame) -> QueryFrame:
        theirs = frame.saying(*frame.conditions, *other.conditions)._replace(items=frame.items, foci=frame.foci)
        test = call(RELATIONS[text_of(relation)], frame.items[0], Lookup((), block(theirs, frame.items)))
        return frame.merged(other.saying(test))

    for frame in linker.link(applied("number", phrase), context):
        for other in linker.link(rival, LinkContext(context.subject, None, "operand")):
            is_like = context.subject and node_of(other.subject) is node_of(context.subject)
            if is_like and is_aggregated(frame.items[0]):
                yield from linker.attempt(compared, frame, other)


@operator("extreme")
def extreme(linker: Linker, context: LinkContext, degree: Term, phrase: Term) -> Iterator[QueryFrame]:
    """ "The highest price" is a figure, and "the oldest book" is a book."""
    assert type(degree) is App
    adjective, upward = text_of(degree.args[0]), head_of(degree) == "more"
    if adjective == WORDS["many"]:
        for frame in linker.link(applied("number", phrase), context._replace(role="object")):
            yield linker.scored(_with_extreme(frame, upward), f"most:{context.role}")
    for frame in linker.link(phrase, context):
        item = frame.items[0]
        if len(frame.items) > 1 or frame.superlative or kind_of(item) == "flag":
            continue
        if adjective in WORDS["frequent"]:
            yield from _commonest(linker, frame, upward)
            continue
        if adjective == WORDS["many"]:
            if is_aggregated(item):
                yield _with_extreme(frame, upward)
            continue
        is_of_row = (
            kind_of(item) in ("text", "key") or is_period(item) or (kind_of(item) == "number" and is_timely(adjective))
        )
        rows = [Row(node_of(item))] if is_of_row and not (is_time(item) and is_timely(adjective)) else []
        for focus in dict.fromkeys([item, *rows]):
            for scale, higher in scales(linker, LinkContext(focus, None, "object"), degree):
                merged, key = frame.merged(scale), scale.items[0]
                if key == item:
                    yield linker.scored(_with_extreme(merged, higher), f"extreme:{context.role}")
                else:
                    yield linker.scored(
                        merged._replace(superlative=Superlative(SortKey(key, higher))),
                        f"extreme:by_scale:{kind_of(item)}",
                    )
                    if isinstance(key, Cell) and kind_of(key) == "number" and is_category(item) and not is_time(key):
                        way = "sum" if is_additive(key.attribute) else "average"
                        best = Superlative(SortKey(per(item, Aggregate(way, (key,))), higher))
                        merged = merged.noting(f"took the {way} of {key.attribute}")._replace(superlative=best)
                        yield linker.scored(merged, f"extreme:by_{way}")


def _with_extreme(frame: QueryFrame, upward: bool) -> QueryFrame:
    return with_items(frame, Aggregate("maximum" if upward else "minimum", frame.items))


def _commonest(linker: Linker, frame: QueryFrame, upward: bool) -> Iterator[QueryFrame]:
    """By the number of its own table's rows, or of those that refer to it."""

    def ranked(rows: QueryFrame) -> QueryFrame:
        key = per(item, Aggregate("count", rows.items))
        known = (call("known", item),) if isinstance(item, Cell) else ()
        merged = frame.merged(rows.saying(*known))._replace(superlative=Superlative(SortKey(key, upward)))
        return linker.scored(merged, *per_features(item, rows.subject))

    if not is_aggregated(item := frame.items[0]):
        for rows in linker.link(applied("thing", Const("row")), LinkContext(item, item, "counted")):
            yield from linker.attempt(ranked, rows)


def _unfolded(frame: QueryFrame) -> QueryFrame | None:
    """A phrase with a superlative. "The highest price" is then the price that is highest."""
    match frame.items:
        case (Aggregate("maximum" | "minimum" as function, (value,)),) if not frame.superlative:
            best = Superlative(SortKey(value, function == "maximum"))
            return frame._replace(superlative=best, items=frame.items if is_aggregated(value) else (value,))
    return frame if frame.superlative else None


@operator("ranked")
def ranked(linker: Linker, context: LinkContext, rank: Term, phrase: Term) -> Iterator[QueryFrame]:
    assert type(rank) is Num
    for frame in linker.link(phrase, context):
        if (found := _unfolded(frame)) and found.superlative and rank.value == int(rank.value) > 0:
            best = found.superlative._replace(rank=int(rank.value))
            yield found._replace(superlative=best, items=frame.items if context.role == "object" else found.items)


@operator("top")
def top(linker: Linker, context: LinkContext, number: Term, phrase: Term) -> Iterator[QueryFrame]:
    """The top values of a column of texts are its commonest, unless something else ranks them."""
    yield from first(linker, context, number, phrase)
    if head_of(phrase) == "name":
        common = applied("extreme", applied("more", Const(WORDS["frequent"][0])), phrase)
        for frame in first(linker, context, number, common):
            if isinstance(item := frame.items[0], Cell) and kind_of(item) == "text":
                yield linker.scored(frame, "top:commonest").noting(f"took the top {item.attribute} to be the commonest")


@operator("first")
def first(linker: Linker, context: LinkContext, number: Term, phrase: Term) -> Iterator[QueryFrame]:
    """ "The three cities", which something must then rank."""
    role = "owner" if context.word == WORDS["belonging"] else context.role
    assert type(number) is Num
    for frame in linker.link(phrase, context) if 0 < number.value == int(number.value) < 10**9 else ():
        frame = _unfolded(frame) or frame
        if frame.limit is None:
            yield linker.scored(frame._replace(limit=int(number.value)), f"first:{role}:{bool(frame.superlative)}")


@operator("range")
def spread(linker: Linker, context: LinkContext, phrase: Term) -> Iterator[QueryFrame]:
    return linker.link(applied("figure", applied("list", Const("min"), Const("max")), phrase), context)
