"""What a column's header and values say of it: that it is of years, or has numbers that add up."""

from __future__ import annotations

import re

from semparse.query.algebra import Aggregate, Cell, Expression
from semparse.query.catalog import Attribute, BaseTable
from semparse.query.spelling import header_words, lemmas, nouns, table_words
from semparse.world.tables.headers import WORDS

_FEW = 24
_YEAR = re.compile(r"(1[5-9]|20|21)\d\d(\.0)?|0|")


def attribute_of(expression: Expression) -> Attribute | None:
    """The one that a value, or a figure of it, comes from."""
    while isinstance(expression, Aggregate) and expression.function != "count":
        expression = expression.args[0]
    return expression.attribute if isinstance(expression, Cell) else None


def is_years(attribute: Attribute) -> bool:
    words = header_words(attribute.header)
    named = any(word in WORDS["years"] or word.endswith(tuple(WORDS["years_ending"])) for word in words)
    return named and attribute.domain == "number" and all(_YEAR.fullmatch(str(each)) for each in attribute.sample[:20])


def is_months(attribute: Attribute) -> bool:
    return WORDS["month"] in header_words(attribute.header) and {*attribute.sample} <= {*range(1, 13)}


def is_time(value: Expression) -> bool:
    attribute = attribute_of(value)
    return bool(attribute and (attribute.domain == "date" or is_years(attribute)))


def names_a_time(value: Expression) -> bool:
    """Whether its header is that of a time, whatever its cells are."""
    attribute = attribute_of(value)
    return bool(attribute and {*header_words(attribute.header)} & {*WORDS["vague"]["time"][:4], *WORDS["births"]})


def is_additive(attribute: Attribute) -> bool:
    words = header_words(attribute.header)
    is_plural = any(word.endswith("s") and not word.endswith("ss") and len(word) > 3 for word in words[-1:])
    counts = words[:1] != words[-1:] and words[0] in WORDS["tallies"]  # `num_parts`, but not `part_num`
    return counts or (is_plural and words[-1] not in WORDS["grades"]) or not set(words).isdisjoint(WORDS["additive"])


def is_continuous(attribute: Attribute) -> bool:
    """Whether it is of measurements, which are seldom grouped by."""
    is_key = attribute in attribute.table.key or header_words(attribute.header)[-1] in WORDS["key"]
    return attribute.domain == "number" and len(attribute.sample) > _FEW and not is_key and not is_years(attribute)


def is_namesake(attribute: Attribute) -> bool:
    """Whether it is a column of numbers that is called as its table is."""
    is_called = not nouns(attribute.header.lower()).isdisjoint(nouns(attribute.table.name.lower()))
    return is_called and attribute.domain == "number" and not attribute.truths


def has_amounts(table: BaseTable) -> bool:
    """Whether its name, as in "total sales", means a column's numbers rather than its rows."""
    return any(is_namesake(each) and is_additive(each) for each in table.columns)


def is_category(value: Expression) -> bool:
    """Whether it is of texts or periods, most of which are those of several rows."""
    attribute = attribute_of(value)
    if not attribute or not (attribute.domain == "text" or is_period(value)):
        return False
    return attribute.mostly_repeats or (is_period(value) and not attribute.sample)


def is_period(value: Expression) -> bool:
    """Whether it is a year or a month, or a part of a date that has several days."""
    attribute = attribute_of(value)
    if attribute and attribute.definition and not attribute.sample:
        return attribute.header in WORDS["date_parts"] and WORDS["date_parts"][attribute.header] != "day"
    if attribute and attribute.domain == "date":
        return attribute.header.lower() in WORDS["date_parts"]
    return bool(attribute and (is_years(attribute) or is_months(attribute)))


def names_people(attribute: Attribute, domain: str = "text") -> bool:
    return attribute.domain == domain and not attribute.truths and header_words(attribute.header)[-1] in WORDS["people"]


def is_people(table: BaseTable) -> bool:
    words = {lemma for word in table_words(table.name) for lemma in lemmas(word)}
    own = [header_words(each.header) for each in table.columns]
    headers = {word for some in own if {*some}.isdisjoint(WORDS["bounds"]) for word in some}  # not `min_salary`
    return not words.isdisjoint(WORDS["people"]) or not headers.isdisjoint(WORDS["personal"])


def periods_of(level: Attribute) -> list[Attribute]:
    """The years or dates at each of which a column such as a population is taken anew."""
    table = level.table
    words = header_words(level.header)
    if {*words, "".join(words)}.isdisjoint(WORDS["levels"]) or (table.label and table.label.unique):
        return []
    times = [each for each in table.columns if each.domain == "date" or is_years(each)]
    return [each for each in times if len(each.sample) > 1 and each.mostly_repeats]
