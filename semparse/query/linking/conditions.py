"""Links what is said of a phrase: relations to other phrases, and verbs."""

from __future__ import annotations

from collections.abc import Iterator

from semparse.logic import App, Const, Term, subterms
from semparse.query.algebra import (
    Aggregate,
    Call,
    Cell,
    Constant,
    Expression,
    Lookup,
    Row,
    SortKey,
    call,
    holds,
    is_among,
    nodes_of,
    parts,
    rewrite,
    typed,
)
from semparse.query.catalog import Attribute
from semparse.query.columns import attribute_of, is_additive, is_category, is_period, names_people
from semparse.query.frames import (
    QueryFrame,
    Superlative,
    has_figure,
    is_aggregated,
    is_call,
    is_row,
    kind_of,
    node_of,
)
from semparse.query.linking.linker import LinkContext, Linker, applied, head_of, is_plural, nucleus, operator, text_of
from semparse.query.planning import PlanningError, block, with_superlative_met
from semparse.query.spelling import header_words
from semparse.world.tables.headers import WORDS

LIGHT_VERB = "light:"  # begins the feature that names one
_CONNECTIVES = ("both", "either", "no", "versus")


@operator("where")
def restricted(linker: Linker, context: LinkContext, phrase: Term, modifier: Term) -> Iterator[QueryFrame]:
    for frame in linker.link(phrase, context):
        yield from modified(linker, frame, modifier, context.role != "object")
    match modifier:  # "the names of actors and films" are two columns
        case App(Const("related"), (Const("of") as word, App(Const("both"), owners))) if head_of(phrase) == "name":
            each = [applied("where", phrase, applied("related", word, owner)) for owner in owners]
            yield from (linker.scored(frame, "distributed") for frame in linker.link(applied("list", *each), context))


@operator("light")
def light(linker: Linker, context: LinkContext, verb: Term, rest: Term) -> Iterator[QueryFrame]:
    """A light verb beside a phrase or a condition adds nothing to it."""
    for frame in linker.link(rest, context):
        yield _with_light_verb(linker, frame, text_of(verb))


def _with_light_verb(linker: Linker, frame: QueryFrame, verb: str) -> QueryFrame:
    ways = set(linker.index.headers.related(verb).values()) - {"initial"}
    valued = ["light_verb:also_a_value"] if linker.index.values.matches(verb) else []
    return linker.scored(
        frame, "light_verb", f"{LIGHT_VERB}{verb}", *[f"light_verb:header:{how}" for how in ways], *valued
    )


def is_grouping(modifier: Term) -> bool:
    """With no verb before it, "by department" is no condition: the grammar also gives it as a group."""
    match modifier:
        case App(Const("related"), (Const(word), phrase)) if word == WORDS["grouping"]:
            said = [each.name for each in subterms(phrase) if type(each) is Const]
            is_named = not {*WORDS["naming"], *WORDS["having"]}.isdisjoint(said)  # by the author Mara Quill
            is_named = is_named and "no" not in said  # but not "by author except Mara Quill"
            return head_of(noun := nucleus(phrase)) in ("name", "compound", "vague") and not (
                is_plural(noun) or is_named
            )
    return False


def _groups_after_verb(frame: QueryFrame, modifier: Term) -> bool:
    """Said of a number, "sold by customer" makes groups, and has no agent."""
    is_number = any(kind_of(each) == "number" or (attribute_of(each) and is_aggregated(each)) for each in frame.items)
    return is_number and type(modifier) is App and head_of(modifier) == "light" and is_grouping(modifier.args[1])


def _attachment(frame: QueryFrame, modifier: Term) -> Iterator[str]:
    """ "For different cities" makes groups if it is said of a figure."""
    match modifier:
        case App(Const("related"), (Const(word), phrase)) if frame.items and word in WORDS["joins"]:
            kind = "figure" if any(map(is_aggregated, frame.items)) else "plain"
            yield f"modifies:{kind}:{word}:{head_of(nucleus(phrase))}"


def modified(linker: Linker, frame: QueryFrame, modifier: Term, is_shown: bool = True) -> Iterator[QueryFrame]:
    if is_grouping(modifier) or _groups_after_verb(frame, modifier):
        return
    is_owner = type(modifier) is App and modifier.args[0] == Const(WORDS["belonging"])
    for at, focus in enumerate(frame.foci):
        if is_owner and at == 0 and [kind_of(each) for each in frame.foci] == ["row", "row"] and len(frame.items) == 1:
            continue  # "the manager of Ann" is said of the row that refers to the manager
        context = LinkContext(focus, Row(node_of(focus)) if is_aggregated(focus) else focus, "object", "be")
        features = [f"focus:{min(at, 2)}:{kind_of(focus)}", *_attachment(frame, modifier)]
        if isinstance(focus, Aggregate) and focus.function == "count" and is_shown:  # the number of people under 40
            features.append(f"focus:count:{head_of(modifier)}")
        owned = frame
        if is_owner and type(modifier) is App:
            owned = _owned(linker, frame, context._replace(word=WORDS["belonging"]), modifier.args[1])
        for said in filter(frame.agrees_with, predicates(linker, modifier, context)):
            if "superlative:apart" in said.features and "value:label" in frame.features:
                continue  # "Ann's last order" is not the last of all
            if _is_borrowed_place(frame, said, modifier):
                said = linker.objected(said, f"no column says where {attribute_of(frame.subject)} is")
            yield linker.scored(owned.merged(said), *features, *_row_for_value(frame.subject, focus, said))


def _row_for_value(subject: Expression, focus: Expression, said: QueryFrame) -> list[str]:
    """ "The country with the most sales" is hardly the country of the row with the most."""
    if not isinstance(subject, Cell) or subject.attribute.unique or not isinstance(focus, Row):
        return []
    key = said.superlative.key.value if said.superlative else None
    kind = "text" if is_period(subject) and is_category(subject) else kind_of(subject)
    if any(map(has_figure, (*said.conditions, *filter(None, [key])))):
        return [f"row_for_value:figure:{kind}"]
    is_amount = "sum:tally_itself:additive" in said.features or (is_period(subject) and _amounts(said))
    if is_amount and not key:
        return [f"row_for_value:counted:{kind}"] if is_category(subject) else []
    is_sum = isinstance(key, Cell) and (is_additive(key.attribute) or "most:object" in said.features)
    return [f"row_for_value:{'additive' if is_sum else 'other'}:{kind}"] if key else []


def _amounts(frame: QueryFrame) -> list[Cell]:
    """The numbers that it compares, of those that add up."""
    found = [each for each in parts(*frame.conditions) if isinstance(each, Cell) and kind_of(each) == "number"]
    return [each for each in found if is_additive(each.attribute)]


def predicates(linker: Linker, term: Term, context: LinkContext) -> Iterator[QueryFrame]:
    """A phrase that stands alone, such as "in print", is said of the focus as an object is."""
    is_phrase = head_of(term) in ("name", "value", "numeral")
    return linker.link(applied("related", Const(context.word), term) if is_phrase else term, context)


@operator("related")
def related(linker: Linker, context: LinkContext, word: Term, phrase: Term) -> Iterator[QueryFrame]:
    context, head = context._replace(role="object", word=text_of(word), numeric=False), head_of(phrase)
    if head in _CONNECTIVES and type(phrase) is App:
        yield from linker.link(applied(head, *[applied("related", word, each) for each in phrase.args]), context)
        return
    is_verb = context.word not in WORDS["joins"]
    for frame in linker.link(phrase, context):
        if is_verb:
            frame = _with_light_verb(linker, frame, context.word)
        if frame.items and context.focus:
            tested = "tested" if is_tested(frame, frame.items[0]) else "untested"
            features = [f"related:{context.word_class}:{kind_of(frame.items[0])}:{tested}"]
            if (determiner := head_of(nucleus(phrase))) in ("distinct", "every"):
                features.append(f"related:{determiner}:{context.word_class}:{kind_of(context.focus)}")
            frame = linker.scored(frame, *features)
        if context.word == WORDS["naming"][0] and _is_another(context.focus, frame, phrase):
            frame = linker.scored(frame, "be:another_row")
        divides = head_of(nucleus(phrase)) == "every" and (is_verb or context.word in WORDS["dividing"])
        if divides and kind_of(frame.subject) == kind_of(context.subject) == "row":
            singular = type(noun := nucleus(phrase)) is App and not is_plural(noun.args[0])  # "every", and not "all"
            yield from linker.attempt(_divided, linker, context, linker.scored(frame, f"division:every:{singular}"))
        else:
            yield from _as_predicate(linker, context, frame)


def _is_another(focus: Expression | None, frame: QueryFrame, phrase: Term) -> bool:
    """Whether "x is a y" would make x and y two things."""
    if not focus or head_of(nucleus(phrase)) != "name" or not isinstance(row := frame.items[0], Row):
        return False
    return node_of(focus).table is row.node.table and node_of(focus) is not row.node


def _owned(linker: Linker, frame: QueryFrame, context: LinkContext, phrase: Term) -> QueryFrame:
    """A number must be its owner's own: "the budget of Ann" would be that of her whole department."""
    item = frame.items[0]
    owner = next(iter([each for each in linker.link(phrase, context) if each.foci and each.items]), None)
    if not owner or not (attribute := attribute_of(item)):
        return frame
    if attribute is attribute.table.label and kind_of(owner.items[0]) == "text" and not _is_fixed(owner):
        return linker.scored(frame, "of:text_owner")  # the names of directors are not the titles of their films
    here, there = node_of(item), node_of(owner.subject)
    last = header_words(attribute.header)[-1:]
    if here.table is not there.table and any(header_words(c.header)[-1:] == last for c in there.table.columns):
        frame = linker.scored(frame, "of:owner_has_one")  # the ids of students are not those of their courses
    if attribute.domain != "number" or kind_of(item) == "key" or not here.reaches_many(there):
        return frame
    is_shared = not there.reaches_many(here)
    is_one = head_of(phrase) == "value" or "test:by_key" in owner.features
    if is_one or (is_shared and isinstance(item, Aggregate) and item.function == "sum"):
        return linker.objected(frame, f"{attribute} is a column of {here.table}, not {there.table}")
    return linker.scored(frame, "of:shared_number") if is_shared else frame


def _is_fixed(frame: QueryFrame) -> bool:
    return any(isinstance(each, Call) and frame.items[0] in each.args for each in frame.conditions)


def is_value(term: Term) -> bool:
    return head_of(term) == "value" or (type(term) is App and head_of(term) == "related" and is_value(term.args[1]))


def _is_borrowed_place(frame: QueryFrame, said: QueryFrame, modifier: Term) -> bool:
    """Whether "authors in London" would be those whose books' publishers are there."""
    is_person = isinstance(frame.subject, Cell) and names_people(frame.subject.attribute)
    is_place = is_value(modifier) and "word:prefer" in said.features
    return is_person and is_place and node_of(frame.subject) not in nodes_of(*said.conditions)


def _divided(linker: Linker, context: LinkContext, frame: QueryFrame) -> QueryFrame:
    """To have every one is to have as many as there are."""
    assert context.subject
    number = Aggregate("count", (frame.subject,))
    there_are = Lookup((), block(frame._replace(items=(number,), groups=()), (number,)))
    several = node_of(context.subject).reaches_many(node_of(frame.subject))
    if node_of(context.subject) is node_of(frame.subject):
        raise PlanningError("a row is not related to every row of its own table")
    has_all = call("=", per(context.subject, number) if several else Constant(1), there_are)
    return linker.scored(
        frame.saying(*frame.conditions, has_all), "division", f"division:{several}:{context.word_class}"
    )


def _is_key(attribute: Attribute) -> bool:
    table = attribute.table
    return table.key == (attribute,) or (attribute is table.label and attribute.unique and not table.large)


def per(subject: Expression, figure: Expression) -> Expression:
    """With each aggregate taken over what goes with one row or value."""

    def taken(part: Expression) -> Expression | None:
        if not isinstance(part, Aggregate):
            return part if is_call(part, "per") else None
        unique = isinstance(subject, Row) or (isinstance(subject, Cell) and _is_key(subject.attribute))
        if unique and not node_of(subject).reaches_many(node_of(part)):
            raise PlanningError(f"each row of {node_of(subject).table.name} has just one of {node_of(part).table.name}")
        if part.args[0] == subject:
            raise PlanningError("a value cannot be counted for itself")
        return call("per", subject, part)

    return rewrite(figure, taken)


def _as_predicate(linker: Linker, context: LinkContext, frame: QueryFrame) -> Iterator[QueryFrame]:
    """What it says of the subject to be related to a phrase."""
    assert context.subject and context.focus
    subject, item = context.subject, frame.items[0] if frame.items else None
    if len(frame.items) > 1 and not frame.groups:
        return
    if isinstance(item, Aggregate) and item.function in ("maximum", "minimum") and not is_tested(frame, item):
        if not frame.superlative or frame.superlative.key.value == item.args[0]:
            yield from _ranked_by(linker, subject, frame, item)
    elif item and frame.superlative and frame.limit and frame.superlative.key.value == item:  # the 3 highest prices
        yield frame._replace(items=(), foci=())
    elif item and is_aggregated(item):
        if is_tested(frame, item):
            for each in linker.attempt(_with_figures, subject, frame):
                yield linker.scored(each, *per_features(subject, item))
    elif frame.limit is None or frame.superlative:
        if isinstance(item, Cell) and not is_tested(frame, item) and not frame.groups:
            if context.word == WORDS["grouping"]:
                return
            frame = _with_value(linker, context, frame, item)
            if is_call(frame.conditions[-1], "known") and not item.attribute.has_gaps:
                is_rows = (
                    "form:object:plural:cell" in frame.features
                )  # "has players who…" speaks of the rows that name them
                is_modified = not is_rows and not all(map(is_row, frame.conditions[:-1]))
                if is_modified or (kind_of(item) == "number" and context.word not in WORDS["having"]):
                    return  # every row has a value, so the column's name would be passed over
                frame = linker.scored(frame, "bare:vacuous", f"bare:vacuous:{kind_of(item)}")
        if isinstance(item, Cell) and item in _amounts(frame) and is_period(subject) and is_category(subject):
            totals: dict[Expression, Expression] = {item: call("per", subject, Aggregate("sum", (item,)))}
            summed = frame._replace(items=(), foci=()).rewritten(totals.get)  # the months with revenue above 80,000
            yield linker.scored(summed, "sum:period").noting(f"took the total of {item.attribute}")
        if frame.superlative and node_of(frame.subject) is not node_of(context.focus):
            yield from (linker.scored(each, "superlative:apart") for each in _chosen_among_all(linker, frame))
        else:
            yield frame._replace(items=(), foci=())


def _chosen_among_all(linker: Linker, frame: QueryFrame) -> Iterator[QueryFrame]:
    """ "The books of the oldest publisher": the publisher is chosen among all. A group is not part of that choice."""
    for each in linker.attempt(with_superlative_met, frame):
        yield each._replace(items=(), foci=())


def is_tested(frame: QueryFrame, item: Expression) -> bool:
    said = (*frame.conditions, frame.superlative.key.value) if frame.superlative else frame.conditions
    return item in parts(*said)


def _with_figures(subject: Expression, frame: QueryFrame) -> QueryFrame:
    return frame._replace(items=(), foci=(), conditions=tuple(per(subject, each) for each in frame.conditions))


def per_features(subject: Expression, figure: Expression) -> tuple[str, ...]:
    named = isinstance(subject, Cell) and subject.attribute is subject.node.table.label
    kind = (
        "label" if named else "unique" if isinstance(subject, Cell) and subject.attribute.unique else kind_of(subject)
    )
    distance = "here" if node_of(subject) is node_of(figure) else "away"
    return f"per:{kind}", f"per:{kind}:{distance}", f"per:any:{kind_of(subject)}"


def _ranked_by(linker: Linker, subject: Expression, frame: QueryFrame, extreme: Aggregate) -> Iterator[QueryFrame]:
    def ranked(key: Expression) -> QueryFrame:
        rank = frame.superlative.rank if frame.superlative else 1
        best = Superlative(SortKey(per(subject, key), extreme.function == "maximum"), rank)
        return frame._replace(items=(), foci=(), superlative=best)

    key = extreme.args[0]
    for each in linker.attempt(ranked, key):
        yield linker.scored(each, *(per_features if is_aggregated(key) else unsummed_features)(subject, key))
    if is_summable(subject, key):
        for each in linker.attempt(ranked, Aggregate("sum", (key,))):
            assert isinstance(key, Cell)
            yield linker.scored(each, *sum_features("rank", key)).noting(f"took the total of {key.attribute}")


def is_summable(subject: Expression, value: Expression) -> bool:
    """Whether a subject has several numbers of a column, so that their total may be meant."""
    if kind_of(value) != "number" or value == subject:
        return False
    repeats = isinstance(subject, Cell) and not subject.attribute.unique
    return repeats or node_of(subject).reaches_many(node_of(value))


def sum_features(use: str, cell: Cell) -> tuple[str, ...]:
    return (f"sum:{use}:{'additive' if is_additive(cell.attribute) else 'other'}",)


def unsummed_features(subject: Expression | None, value: Expression) -> tuple[str, ...]:
    """Of taking one row's number, where a subject has several that add up: "the product with the most units"."""
    adds_up = subject and isinstance(value, Cell) and is_summable(subject, value) and is_additive(value.attribute)
    if not subject or not adds_up:
        return ()
    return ("unsummed:additive", "unsummed:period") if is_period(subject) else ("unsummed:additive",)


def _may_be_none(attribute: Attribute) -> bool:
    """Whether 0 of it is to lack it."""
    is_number = all(isinstance(each, int | float) for each in attribute.sample)
    return is_additive(attribute) or (is_number and min(attribute.sample, default=1) == 0)


def _with_value(linker: Linker, context: LinkContext, frame: QueryFrame, cell: Cell) -> QueryFrame:
    """To have a column is to have a value in it: yes, if it is of yes and no, and more than 0, if it counts."""
    noes = [each for each in cell.attribute.sample[:50] if str(each).lower() in WORDS["no"] and len(str(each)) > 1]
    if cell.attribute.truths:
        condition = holds(cell)
    elif noes:
        condition = call("not", is_among(cell, noes))
    elif kind_of(cell) == "number" and _may_be_none(cell.attribute) and context.word in (*WORDS["having"], "in"):
        condition = call(">", typed(cell), Constant(0))
        if context.word in WORDS["having"] and cell.attribute.has_gaps:  # with an empty cell, a row has none
            condition = call(">", call("coalesce", typed(cell), Constant(0)), Constant(0))
    else:
        condition = call("known", typed(cell))
    kind = "flag" if cell.attribute.truths else "count" if is_call(condition, ">") else "cell"
    frame = linker.scored(frame, "bare:gaps") if kind == "cell" and cell.attribute.has_gaps else frame
    return linker.scored(
        frame._replace(conditions=(*frame.conditions, condition)), f"bare:{kind}", f"bare:{kind}:{context.word_class}"
    )


@operator("did")
def did(linker: Linker, context: LinkContext, verb: Term, rest: Term | None = None) -> Iterator[QueryFrame]:
    """A verb that names a table or a column. What follows it is said of that."""
    for frame in linker.link(verb, context._replace(role="verb", word="")):
        item = frame.items[0]
        if item == context.subject:
            continue
        is_flag = isinstance(item, Cell) and bool(item.attribute.truths)
        is_noun = kind_of(item) == "number" and "form:verb:inflected:cell" not in frame.features
        if is_noun and rest is None:
            continue
        if isinstance(item, Cell) and (is_flag or rest is None):
            frame = _with_value(linker, context._replace(word="did"), frame, item)
        if rest is None:
            yield linker.scored(frame._replace(items=(), foci=()), f"verb:alone:{kind_of(item)}")
            continue
        for focus in frame.foci[1:] if is_flag else frame.foci:
            for said in predicates(linker, rest, LinkContext(focus, context.subject, "object", "be")):
                merged = said.merged(frame)
                used = not isinstance(item, Cell) or is_flag or is_tested(merged, item)
                if isinstance(item, Row) and len(frame.foci) > 1:  # "report to Ann" is said of the manager
                    used = focus == item
                if used or not is_noun:
                    yield linker.scored(merged, "verb:used" if used else "verb:unused")
