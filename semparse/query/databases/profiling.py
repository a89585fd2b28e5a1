"""Makes a catalog from what a database declares, and from the first rows of each table. Its cost ignores their size."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from uuid import UUID

from semparse.query.algebra import Call, Node, cells
from semparse.query.catalog import Attribute, BaseTable, Catalog, Domain, Join
from semparse.query.columns import is_additive
from semparse.query.databases.declaration import SAMPLE, Record, TableDeclaration
from semparse.world.names import ISO_DATE
from semparse.world.tables.headers import WORDS, ends_in, singulars, stem, symbol
from semparse.world.tables.readers.databases import date_encoding

_NUMERAL = re.compile(r"-?(?:0|[1-9]\d{0,14})?(?:\.\d+)?")
_DATE = re.compile(ISO_DATE)
_FLOAT_TYPE = re.compile(r"float\d*|double( precision)?|real", re.IGNORECASE)
_NUMERIC_TYPE = re.compile(
    r"(?i)(?:\w* ?(?<!po)int(?:eger|\d*)|real|float\d*|double[a-z ]*|num(?:eric|ber)?|dec(?:imal)?) ?(?:\([\d, ]*\))?"
)
_DATE_TYPE = re.compile(r"(?i)date(?:time)?|timestamp[\w ]*")
_LEAST_EVIDENCE, _SPARSE = 5, 20  # distinct values; how many numbers there are in the range of the keys, for each key


def profiled(name: str, dialect: str, samples: Sequence[tuple[TableDeclaration, list[Record]]]) -> Catalog:
    described = {sampled(declaration, rows, dialect): declaration for declaration, rows in samples}
    for table in described:
        table.key = table.key or _likely_key(table)
    keys = [key for table, declaration in described.items() for key in declared_keys(table, declaration, [*described])]
    referring = {attribute for key in keys for attribute in key.source if attribute.table is not key.target[0].table}
    likely = (key for table in described for key in _likely_keys(table, [*described]))
    keys += [key for key in likely if key.source[0] not in referring and key not in keys]
    referring = {attribute for key in keys for attribute in key.source}
    for table in described:
        table.label = table.label or _label(table, referring)
    return Catalog(name, list(described), keys)


def sampled(declaration: TableDeclaration, rows: list[Record], dialect: str) -> BaseTable:
    table = BaseTable(declaration.name, declaration.namespace, large=len(rows) > SAMPLE)
    for at, (header, declared) in enumerate(declaration.types.items()):
        values = [row[at] for row in rows if isinstance(row[at], str | int | float | Decimal | date | UUID)]
        has_nan, values = any(each != each for each in values), [each for each in values if each == each]
        attribute = _described(table, header, values, len(rows))
        attribute.truths = () if attribute.sample == [1] and is_additive(attribute) else _truths(attribute.sample)
        attribute.domain, attribute.conversion = _domain(attribute, declared, dialect == "sqlite")
        if dialect != "sqlite" and (has_nan or (table.large and _FLOAT_TYPE.fullmatch(declared))):
            attribute.conversion = "from_float"  # NaN is an empty cell, and SQL takes it for the largest number
        table.columns.append(attribute)
    table.key = tuple(filter(None, map(table.column, declaration.key)))
    table.label = _full_name(table, rows)
    return table


def _described(table: BaseTable, header: str, values: Sequence[object], rows: int) -> Attribute:
    counts = Counter(values)
    repeated = {value for value, count in counts.items() if count > 1}
    unique, has_gaps = bool(values) and not repeated, len(values) < rows
    return Attribute(table, header, sample=list(counts), unique=unique, repeated=repeated, has_gaps=has_gaps)


def _truths(values: Sequence[object]) -> tuple[object, ...]:
    if values and all(type(value) is bool for value in values):
        return (True,)
    yes, no = {*WORDS["yes"], "1", "1.0"}, {*WORDS["no"], "0", "0.0", ""}
    if not values or not all(str(value).lower() in yes or str(value).lower() in no for value in values):
        return ()
    return tuple(value for value in values if str(value).lower() in yes) or (() if type(values[0]) is str else (1,))


def _domain(attribute: Attribute, declared: str, untyped: bool) -> tuple[Domain, str]:
    """With the conversion that it needs. SQLite is `untyped`: it keeps dates, and often numbers, as something else."""
    if not untyped:
        is_number = _NUMERIC_TYPE.fullmatch(declared)
        return "date" if _DATE_TYPE.fullmatch(declared) else "number" if is_number else "text", ""
    texts = [value for value in attribute.sample if isinstance(value, str)]
    numbers = [value for value in attribute.sample if isinstance(value, int | float)]
    present = [text for text in texts if text.strip() and text.lower() not in WORDS["missing"]]
    if numbers and not texts and (encoding := date_encoding(declared, min(numbers), max(numbers))):
        return "date", f"from_{encoding}"
    if present and not numbers and all(map(_DATE.fullmatch, present)):
        return "date", "from_iso_text"
    if not present and not numbers:
        return ("date", "from_iso_text") if _DATE_TYPE.fullmatch(declared) else _domain(attribute, declared, False)
    if all(map(_NUMERAL.fullmatch, present)) and len(set(map(float, present))) == len(present):
        return "number", "from_text" if texts else ""
    if 2 * (len(numbers) + len(list(filter(_NUMERAL.fullmatch, present)))) > len(attribute.sample):
        attribute.doubt = "its values are not all numbers"
    return "text", ""


def declared_keys(table: BaseTable, declaration: TableDeclaration, tables: Sequence[BaseTable]) -> Iterator[Join]:
    for key in declaration.foreign_keys:
        for other in (each for each in tables if each.name.lower() == key.table.lower()):
            source = tuple(filter(None, map(table.column, key.columns)))
            target = tuple(filter(None, map(other.column, key.targets))) or other.key
            if source and len(source) == len(target) and source != target:
                yield Join(source, target)


def _own(table: BaseTable, words: Sequence[str]) -> list[Attribute]:
    """The columns called by one of some words, alone or after part of the table's name, in the words' order."""
    name = symbol(table.name).replace("_", "")

    def is_called(attribute: Attribute, word: str) -> bool:
        header, word = symbol(attribute.header).replace("_", ""), word.replace("_", "")
        letters = iter(name + "y")  # as a plural ends in "ies"
        return header.endswith(word) and all(letter in letters for letter in header.removesuffix(word))

    return [attribute for word in words for attribute in table.columns if is_called(attribute, word)]


def _likely_key(table: BaseTable) -> tuple[Attribute, ...]:
    return next(((attribute,) for attribute in _own(table, WORDS["key"]) if attribute.unique), ())


def _likely_keys(table: BaseTable, tables: Sequence[BaseTable]) -> Iterator[Join]:
    """A column refers to the key that its header names if half its values are there, or else to one that has all."""
    for attribute in table.columns:
        name = symbol(attribute.header)
        for other in (each for each in tables if len(each.key) == 1 and each.key[0] is not attribute):
            key, nouns = other.key[0], singulars(symbol(other.name))
            if other is table:
                named = stem(name) in WORDS["same_table"]
            else:
                same = name == symbol(key.header) and name not in WORDS["key"] and table.key != (attribute,)
                named = same or ends_in(stem(name), nouns if stem(name) != name else nouns[1:] or nouns)
            if named and attribute.domain == key.domain and (other.large or _has_half(key, attribute)):
                yield Join((attribute,), (key,))
                break
        else:
            holders = [other.key for other in tables if other is not table and _holds_all(other, attribute)]
            yield from [Join((attribute,), holders[0])] if len(holders) == 1 and (attribute,) != table.key else []


def _has_half(key: Attribute, attribute: Attribute) -> bool:
    return 2 * len({*attribute.sample} & {*key.sample}) >= len(attribute.sample)


def _holds_all(table: BaseTable, attribute: Attribute) -> bool:
    """Whether a table's keys have all of a column's values, where that cannot be chance, as it can for 1, 2, 3."""
    if len(table.key) != 1 or len(attribute.sample) < _LEAST_EVIDENCE or table.large:
        return False
    keys = table.key[0].sample
    if type(keys[0] if keys else None) is not type(attribute.sample[0]) or not {*attribute.sample} <= {*keys}:
        return False
    numbers = [each for each in keys if isinstance(each, int | float)]
    return not numbers or max(numbers) - min(numbers) > _SPARSE * len(numbers)


def _full_name(table: BaseTable, rows: list[Record]) -> Attribute | None:
    """Gives the table a first name with a last name as one attribute, if it has those and no plain name."""
    for words in WORDS["label_parts"] if not table.column(WORDS["label"][0]) else ():
        if len(names := [name for word in words for name in _own(table, [word])[:1]]) == len(words):
            places = [table.columns.index(name) for name in names]
            values = [" ".join(str(row[at] or "") for at in places).strip() for row in rows]
            table.computed.append(name := _described(table, WORDS["label"][0], values, len(rows)))
            name.definition = Call("spaced", cells(Node(table), names))
            return name
    return None


def _label(table: BaseTable, referring: set[Attribute]) -> Attribute | None:
    texts = [each for each in table.columns if each.domain == "text" and each not in referring]
    called = [each for each in texts if symbol(each.header) in singulars(symbol(table.name))]
    ending = [each for each in texts if each.header.lower().endswith(tuple(WORDS["label"]))]
    others = [each for each in table.columns if each not in table.key and each not in referring]
    first = [each for each in others[:1] if each in texts and each.unique and table.key[:1] != tuple(texts[:1])]
    first = [each for each in first if not ends_in(symbol(each.header), WORDS["dates"])]
    return next((each for each in (*_own(table, WORDS["label"]), *called, *ending, *first) if each in texts), None)
