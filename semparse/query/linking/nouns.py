"""Links names, values and the phrases that are made of them."""

from __future__ import annotations

from collections.abc import Iterator

from semparse.errors import series
from semparse.logic import Const, Term
from semparse.query.algebra import Aggregate, Cell, Expression, Node, Row, call, cells, is_among
from semparse.query.catalog import Attribute, BaseTable, Join
from semparse.query.columns import attribute_of, is_additive, is_namesake, is_people, is_time, names_people
from semparse.query.frames import Objection, Paraphrase, QueryFrame, domain_of, is_aggregated, is_row, kind_of, node_of
from semparse.query.headers import HeaderMatch
from semparse.query.linking.linker import (
    LinkContext,
    Linker,
    applied,
    head_of,
    is_plural,
    operator,
    preference,
    text_of,
)
from semparse.query.planning import PlanningError, with_superlative_met
from semparse.query.spelling import graded, header_words, is_word, lemmas, nouns, relation, table_words
from semparse.query.values import ValueMatch
from semparse.world.tables.headers import WORDS

_PLAIN = ("exact", "case", "plural", "marks")  # ways in which a value may differ from what was typed, with no note
_STRAINED = ("word:synonym", "word:implied", "word:misspelt", "name:by_key", "name:by_table")


def is_literal(frame: QueryFrame) -> bool:
    """Whether its words are those of the headers, and no synonyms."""
    return {*frame.features}.isdisjoint(_STRAINED)


def row_frame(node: Node) -> QueryFrame:
    return QueryFrame((row := Row(node),), (row,), (row,))


def cell_frame(cell: Cell) -> QueryFrame:
    return QueryFrame((cell,), (cell, row := Row(cell.node)), (row,))


def _setting(context: LinkContext, item: Expression) -> tuple[str, ...]:
    """The features of a mention in its context."""
    kind, focus = kind_of(item), context.focus
    if focus is None:
        return (f"{context.role}:{kind}",)
    distance = "here" if node_of(focus) is node_of(item) else "away"
    word = context.word_class
    shape = "row" if kind == "row" else "cell"
    same = [f"{context.role}:same_{shape}"] if item == focus else []
    return (
        f"{context.role}:{kind}",
        f"{context.role}:{distance}",
        f"{context.role}:{word}:{kind_of(focus)}:{shape}:{distance}",
        *same,
    )


@operator("name")
def named(linker: Linker, context: LinkContext, words: Term) -> Iterator[QueryFrame]:
    found = linker.index.headers.matches(tuple(text_of(words).split()))
    for match in found:
        outdone = [] if context.numeric or context.role == "agent" else list(_rivalry(linker, match, found))
        if context.focus and match.table is not (own := node_of(context.focus).table):
            is_near = any(each.table is own and not each.unmet for each in found)
            if is_near and linker.mention(match.table) == "unsaid":
                outdone.append("name:own_rival")
        unmet = ["unsaid:but_elsewhere" for word in match.unmet if word in linker.said]
        length = ["name:word"] * len(text_of(words).split())
        for frame in _mentions(linker, context, match):
            item = frame.items[0]
            if context.numeric and domain_of(item) != "number" and kind_of(item) != "flag":
                if (attribute := attribute_of(item)) and not match.features:
                    linker.faults.append(
                        f"{attribute} is not a column of numbers{attribute.doubt and ': '}{attribute.doubt}"
                    )
                continue
            if "name:by_table" in match.features and not context.numeric and context.role != "object":
                continue
            if context.role == "agent" and not _is_agent(match, item):
                continue
            form = _word_features(text_of(words), context, match, item)
            frame = linker.scored(frame, *match.features, *outdone, *unmet, *length, *form, *_setting(context, item))
            strained = any(each in (*_STRAINED, "unsaid:last") for each in match.features)
            yield frame.noting(Paraphrase(f'read "{text_of(words)}" as {match.target}', item)) if strained else frame
    if found and context.focus:
        table = found[0].table
        if not linker.places(table, context):
            linker.faults.append(f"no key joins {table.name} to {node_of(context.focus).table.name}")


def _is_agent(match: HeaderMatch, item: Expression) -> bool:
    """Whether a verb may name it as the one who acts: `publishers` or `directed_by`, but not `orders`."""
    is_derived = not {"word:derived", "word:implied"}.isdisjoint(match.features)
    if isinstance(match.target, BaseTable):
        return is_derived
    last = header_words(match.target.header)[-1]  # `reports_to` has the one who is reported to
    return kind_of(item) in ("text", "row") and (last == WORDS["grouping"] or last not in WORDS["joins"])


def _is_whole(match: HeaderMatch, table: BaseTable) -> bool:
    return match.target in table.attributes and not match.unmet and {*match.features}.isdisjoint(_STRAINED)


def _rivalry(linker: Linker, match: HeaderMatch, found: list[HeaderMatch]) -> Iterator[str]:
    """Whether the same words meet another header better."""
    plain = [each for each in found if not each.features]
    if plain and any(each.startswith("word:") for each in match.features):
        is_far = plain[0].table is not match.table and linker.mention(plain[0].table) == "unsaid"
        yield "name:outdone:elsewhere" if is_far else "name:outdone"
    elif match.unmet and isinstance(match.target, Attribute) and any(_is_whole(each, match.table) for each in found):
        yield "name:incomplete"  # "population" is `pop_total` rather than `pop_density`
    elif any(len(each.features) <= len(match.features) and len(each.unmet) < len(match.unmet) for each in found):
        yield "name:less_complete"


def _word_features(words: str, context: LinkContext, match: HeaderMatch, item: Expression) -> Iterator[str]:
    last = words.split()[-1]
    form = "plural" if len(nouns(last)) > 1 else "inflected" if lemmas(last) != nouns(last) else "base"
    yield f"form:{context.role}:{form}:{'row' if isinstance(match.target, BaseTable) else 'cell'}"
    if "name:by_table" in match.features and not context.numeric:
        yield "name:by_table:any"
    if context.role == "item" and graded(words.split()[0]) and "word:synonym" in match.features:
        yield "name:superlative"  # "the highest temperature" is one number, and not the column `temp_max`
    if isinstance(item, Cell) and is_namesake(item.attribute) and not is_additive(item.attribute):
        yield "name:numbers_its_rows"  # `flight`, in a table of flights


def _mentions(linker: Linker, context: LinkContext, match: HeaderMatch) -> Iterator[QueryFrame]:
    target = match.target
    for node, features in linker.places(match.table, context):
        if isinstance(target, BaseTable):
            yield linker.scored(row_frame(node), *features)
            continue
        key = linker.catalog.references.get(target)
        if key and _is_called_after(target, key.target[0].table, match):
            continue  # the table's own name is the better match
        said = [word for word in header_words(target.header) if f"unsaid:{word}" not in match.features]
        is_tables_word = "unsaid:light" in match.features and all(
            any(relation(word, own) for own in table_words(target.table.name)) for word in said
        )
        features += ("name:tables_word",) if is_tables_word and context.role != "verb" else ()
        if not _names_the_row(match, target, key) and not (
            is_tables_word and target.domain == "date" and context.role != "verb"
        ):
            yield linker.scored(cell_frame(Cell(node, target)), *features, f"cell:{_sort(linker, target)}")
        asks_for_key = context.role in ("item", "next", "head") and said[-1:] == WORDS["key"][:1] and not match.unmet
        if key and not asks_for_key:  # "the manager" is a row, and "of Ann" is said of the row that refers to it
            sources = [(node, features)]
            if (
                key.target[0].table is node.table
                and context.word in (WORDS["belonging"], WORDS["naming"][0])
                and context.focus
                and node is node_of(context.focus)
            ):
                sources.append((node.child(key.reverse), (*features, "reference:inverse")))
            for source, joins in sources:
                row = Row(source.child(key))
                yield linker.scored(QueryFrame((row,), (row, Row(source)), (row, Row(source))), *joins, "reference:row")


def _names_the_row(match: HeaderMatch, attribute: Attribute, key: Join | None) -> bool:
    """ "Customers" are rows, and not the values of `customer_id` or `customer_name`."""
    if f"unsaid:{WORDS['key'][0]}" in match.features:
        return bool(key) or attribute.table.key == (attribute,)
    is_label = attribute is attribute.table.label and not attribute.mostly_repeats
    names_rows = is_label or attribute.table.key == (attribute,)
    return (
        names_rows and len(header_words(attribute.header)) > 1 and _is_called_after(attribute, attribute.table, match)
    )


def _is_called_after(attribute: Attribute, table: BaseTable, match: HeaderMatch) -> bool:
    """Whether the words of a header that were said are just a table's name."""
    own = [word for word in header_words(attribute.header) if f"unsaid:{word}" not in match.features]
    return len(own) == len(words := table_words(table.name)) and all(map(relation, own, words))


@operator("value")
def valued(linker: Linker, context: LinkContext, text: Term) -> Iterator[QueryFrame]:
    typed = text_of(text)
    found = _value_matches(linker, typed, context.focus)
    found += list(_lacking(found, context))
    for match in found:
        attribute, features = match.attribute, tuple(_value_features(linker, context, typed, match, found))
        is_determiner = attribute.truths and typed.islower() and context.word == WORDS["attributive"]  # no price
        if "word:never" in features or context.numeric or is_determiner:
            continue
        for node, joins in linker.places(attribute.table, context):
            if "path:reports" in joins and context.word != WORDS["belonging"]:
                continue  # who reports to Ann is not who reports to the manager of Ann
            cell, row = Cell(node, attribute), Row(node)
            frame = QueryFrame((row,), (row,), (test := is_among(cell, match.texts),))
            frame = linker.scored(frame, *joins, *features, *_value_setting(linker, context, cell))
            is_far = context.focus and node is not node_of(context.focus) and attribute is not node.table.label
            if match.how == "lacking":
                frame = frame.noting(Paraphrase(f"no row has '{typed}' as its {attribute.header}", test))
            elif match.how not in _PLAIN or len(match.texts) > 1 or (is_far and "value:column_said" not in features):
                frame = frame.noting(Paraphrase(f'read "{typed}" as {_some(match.texts)} in {attribute}', test))
            yield frame


def _some(texts: tuple[str, ...]) -> str:
    return " or ".join(map(repr, texts[:3])) + (f" or {len(texts) - 3} more" if len(texts) > 3 else "")


def _lacking(found: list[ValueMatch], context: LinkContext) -> Iterator[ValueMatch]:
    """A row's own column is meant though it lacks the value, if a like column has it: no customer is in Berlin."""
    for own in context.focus.node.table.columns if isinstance(context.focus, Row) else ():
        if own.domain == "text" and own is not own.table.label and all(each.attribute is not own for each in found):
            preferred = "word:prefer" in preference(context.word, own)
            for other, texts, _ in found:
                opposite = preferred and other.table is own.table and "word:never" in preference(context.word, other)
                if opposite or (preferred and other.header.lower() == own.header.lower()):
                    yield ValueMatch(own, texts, "lacking")


def _sort(linker: Linker, attribute: Attribute) -> str:
    return (
        "reference"
        if attribute in linker.catalog.references
        else "label"
        if attribute is attribute.table.label
        else "plain"
    )


def _value_features(
    linker: Linker, context: LinkContext, typed: str, match: ValueMatch, found: list[ValueMatch]
) -> Iterator[str]:
    attribute, sort = match.attribute, _sort(linker, match.attribute)
    yield from (f"value:{match.how}", f"value:{sort}", f"value:as_{context.role}")
    if not context.focus or attribute_of(context.focus) is not attribute:
        yield from preference(context.word, attribute)
    if context.role == "item" and typed.islower() and attribute.repeated and sort == "plain":
        yield "value:as_kind"  # the best comedy
    yield from ["value:word"] * len(typed.split())
    if not any(map(str.isalpha, typed)):
        yield "value:digits"
    if typed.islower() and is_word(typed) and (attribute.unique or sort == "label"):
        yield "value:word_for_name"
    if linker.said.issuperset(header_words(attribute.header)):
        yield "value:column_said"
    elif not isinstance(context.focus, Cell) or context.focus.attribute is not attribute:
        labels = [each.attribute for each in found if each.how == "exact" and _sort(linker, each.attribute) == "label"]
        if labels and sort != "label":
            is_copy = 2 * len({*attribute.sample} & {*labels[0].sample}) > len(attribute.sample)
            if "word:prefer" in preference(context.word, attribute):
                yield from () if is_copy else ["value:also_a_label:preferred"]
            elif sort == "plain":
                yield "value:copy_of_a_label" if is_copy else "value:also_a_label"
        is_own_name = isinstance(context.focus, Row) and attribute is context.focus.node.table.label
        if is_own_name and len(labels) > 1 and context.word not in (*WORDS["naming"], WORDS["attributive"]):
            yield "value:own_name"  # the albums of Queen are not the album Queen
        yield from ["value:yes_or_no"] if attribute.truths else []
    if match.how != "lacking" and any(each.how == "lacking" for each in found):
        yield "value:namesake_column"


def _value_setting(linker: Linker, context: LinkContext, cell: Cell) -> tuple[str, ...]:
    focus, word = context.focus, context.word_class
    place = "own" if cell == focus else "elsewhere" if isinstance(focus, Cell) else kind_of(focus)
    distance = "here" if focus and cell.node is node_of(focus) else "away"
    return f"value:{place}", f"value:{word}:{place}:{_sort(linker, cell.attribute)}:{distance}"


def _value_matches(linker: Linker, text: str, focus: Expression | None) -> list[ValueMatch]:
    values, tables = linker.index.values, linker.catalog.tables
    found = values.matches(text)
    if isinstance(focus, Cell) and all(each.attribute is not focus.attribute for each in found):
        values.search(text, [focus.attribute])
    if not found or any(each.attribute is each.attribute.table.label for each in found):
        values.search(text, [each.label for each in tables if each.label and linker.mention(each) == "said"])
    near = [each for each in tables if focus is None or linker.catalog.routes(node_of(focus).table, each)]
    for table in sorted(near, key=lambda each: linker.mention(each) != "said"):
        values.search(text, [] if values.matches(text) else table.attributes)
    own = focus.attribute if isinstance(focus, Cell) else focus.node.table.label if isinstance(focus, Row) else None
    if own and not own.sample and not own.definition and not text.islower():  # an empty column says nothing against it
        return [ValueMatch(own, (text,), "exact")]
    if not (found := values.matches(text) or values.near(text)):
        linker.faults.append(f"'{linker.catalog.name}' has no table, column or value '{text}'{values.suggestion(text)}")
    return list(found)


@operator("thing")
def thing(linker: Linker, context: LinkContext, word: Term) -> Iterator[QueryFrame]:
    """The rows of a table that is not named: "records", "people", "times"."""
    focus, noun = context.focus, text_of(word)
    if focus and not isinstance(focus, Row) and noun in WORDS["pro_forms"]:
        yield linker.scored(QueryFrame((focus,), (focus, Row(node_of(focus)))), "thing:same")
    for table in linker.catalog.tables if focus is None and noun in WORDS["people"] else ():
        for attribute in (
            each for each in table.columns if names_people(each) and each not in linker.catalog.references
        ):
            yield linker.scored(cell_frame(Cell(linker.index.roots[table], attribute)), "thing", "thing:column")
    tables = linker.catalog.tables if focus is None else [node_of(focus).table]
    tables = tables if focus is None else [*tables, *[join.target[0].table for join in linker.catalog.joins[tables[0]]]]
    linked = [join.target[0].table for join in linker.catalog.joins[tables[0]] if join.to_many and focus]
    for table in dict.fromkeys(tables):
        may_stand_in = context.role == "item" and not any(map(is_people, tables))
        if noun not in WORDS["people"] or is_people(table) or may_stand_in:
            personal = [f"thing:people:{is_people(table)}"] if noun in WORDS["people"] else []
            for node, features in linker.places(table, context):
                frame = row_frame(node)
                if context.role == "object" and frame.subject == focus and noun in WORDS["vague"]["time"]:
                    continue  # "over time" would say nothing
                if context.word_class == "verb" and context.role == "object" and len(linked) > 1:
                    options = series(list(dict.fromkeys(each.name for each in linked)), " or ")
                    frame = frame.noting(Objection(f"'{context.word}' may be about {options}: name the table"))
                yield linker.scored(
                    frame, "thing", f"thing:{noun}", *personal, *features, *_setting(context, frame.subject)
                )


@operator("place")
def place(linker: Linker, context: LinkContext) -> Iterator[QueryFrame]:
    for word in WORDS["joins"]["in"]["prefer"]:
        for frame in named(linker, context, Const(word)):
            if is_literal(frame):
                yield frame


@operator("everything")
def everything(linker: Linker, context: LinkContext, owner: Term | None = None) -> Iterator[QueryFrame]:
    for frame in linker.link(owner or applied("thing", Const("row")), context):
        if isinstance(row := frame.items[0], Row) and context.role == "item":
            rivals = [each.target for each in linker.index.headers.matches((WORDS["details"],))]
            has_own = any(each in rivals for each in row.node.table.columns) and WORDS["details"] in linker.said
            frame = frame._replace(items=cells(row.node, row.node.table.columns))
            yield linker.scored(frame, "everything", *["everything:has_details"] if has_own else [])


@operator("compound")
def compound(linker: Linker, context: LinkContext, first: Term, second: Term) -> Iterator[QueryFrame]:
    """ "Customer names" are the names of customers."""
    for owner in linker.link(first, context._replace(role="owner", numeric=False)):
        for head in linker.link(second, LinkContext(owner.subject, owner.subject, "head", numeric=context.numeric)):
            item, here = head.items[0], node_of(owner.subject)
            if item == owner.subject == Row(here) and first != second:  # two names of one table
                yield linker.scored(head.merged(owner), "compound:same", f"{context.role}:row")
            elif kind_of(owner.subject) == "flag" and isinstance(item, Row):
                continue  # "remote employees" are not all employees
            elif item != owner.subject and (isinstance(owner.subject, Row) or node_of(item) is here):
                features: tuple[str, ...] = f"compound:{kind_of(owner.subject)}", f"{context.role}:{kind_of(item)}"
                features += ("compound:plural",) if is_plural(first) else ()
                yield linker.scored(head.merged(owner), *features)


@operator("vague")
def vague(linker: Linker, context: LinkContext, noun: Term, word: Term) -> Iterator[QueryFrame]:
    for frame in linker.link(noun, context):
        item = frame.items[0]
        named = [each.target for each in linker.index.headers.matches((text_of(word),)) if not each.unmet]
        others = [each for each in named if each in node_of(item).table.attributes and each is not attribute_of(item)]
        if others and not (is_row(item) and node_of(item).table.label in others):
            frame = linker.scored(frame, "vague:also_a_column")
        if text_of(word) in WORDS["vague"]["share"] and isinstance(item, Cell) and kind_of(item) == "number":
            if not is_additive(item.attribute):
                note = Paraphrase(f"took {item.attribute} to be a {text_of(word)}", item)
                yield linker.scored(frame, "vague:share").noting(note)
        elif text_of(word) in WORDS["vague"].get("time" if is_time(item) else kind_of(item), ()):
            kind = "row" if is_row(item) else "cell"
            yield linker.scored(frame, f"vague:{kind}", f"vague:{text_of(word)}:{kind}")


@operator("distinct")
def distinct(linker: Linker, context: LinkContext, noun: Term) -> Iterator[QueryFrame]:
    for frame in linker.link(noun, context):
        yield linker.scored(frame._replace(distinct=True), f"distinct:{kind_of(frame.items[0])}")


@operator("every")
def every(linker: Linker, context: LinkContext, noun: Term) -> Iterator[QueryFrame]:
    """ "All" matters only after a verb, and in a question of yes or no."""
    return linker.link(noun, context)


@operator("each")
def each(linker: Linker, context: LinkContext, noun: Term) -> Iterator[QueryFrame]:
    for frame in linker.link(noun, context._replace(role="group")):
        if not any(map(is_aggregated, frame.items)) and not frame.superlative:
            yield linker.scored(frame._replace(groups=(*frame.groups, *frame.items)), f"each:plural:{is_plural(noun)}")


@operator("apiece")
def apiece(linker: Linker, context: LinkContext) -> Iterator[QueryFrame]:
    """ "Each of them" adds nothing, as a figure is anyway taken for each of what is shown beside it."""
    yield QueryFrame()


@operator("list")
def listed(linker: Linker, context: LinkContext, first: Term, rest: Term) -> Iterator[QueryFrame]:
    is_phrase = head_of(rest) != "value"
    for left in linker.link(first, context):
        role = "next" if context.role == "item" else context.role
        beside = left.foci[-1] if isinstance(left.subject, Cell) else left.subject
        for right in linker.link(rest, LinkContext(beside, None, role, numeric=context.numeric)):
            if left.items == right.items:
                if isinstance(left.items[0], Cell | Row) and context.role in ("item", "next", "counted") and is_phrase:
                    yield from (linker.scored(each, "list:united") for each in linker.attempt(_united, left, right))
            elif not {*left.items} & {*right.items} and left.agrees_with(right):
                foci = tuple(dict.fromkeys([*left.foci, *right.foci]))
                frame = left.merged(right)._replace(items=left.items + right.items, foci=foci)
                yield linker.scored(
                    frame._replace(distinct=left.distinct or right.distinct), *_list_features(left, right)
                )


def _list_features(left: QueryFrame, right: QueryFrame) -> Iterator[str]:
    def sort(frame: QueryFrame) -> str:
        return kind_of(frame.items[0]) if isinstance(frame.items[0], Row | Aggregate) else "cell"

    yield f"list:{sort(left)}:{sort(right)}"
    if left.groups and not right.groups and kind_of(right.items[0]) == "text":
        yield "list:after_group"
    if sort(left) == "figure" and kind_of(right.items[0]) == "number":
        yield "list:number_after_figure"  # the average price and weight
    if any(not isinstance(each, Row) for each in left.conditions):
        yield "list:restricted"


def _united(left: QueryFrame, right: QueryFrame) -> QueryFrame:
    """ "The price of Dune and the price of Emma" are one column, for the rows of either."""
    options = [call("and", *with_superlative_met(each).conditions) for each in (left, right)]
    if options[0] == options[1] or any(
        all(map(is_row, each.conditions)) and not each.superlative for each in (left, right)
    ):
        raise PlanningError("the question names one column twice")
    return left.merged(right)._replace(conditions=(call("or", *options),), superlative=None, limit=None)
