"""Numbers among tables, in named form: columns that count, the rows that hold an amount, and amounts with a unit."""

from __future__ import annotations

import re
from functools import partial

from semparse.errors import SemparseError
from semparse.logic import App, Bind, Const, Free, Num, Op, Term, conjuncts, connect, rebuild, subterms
from semparse.world.schema import TableColumn
from semparse.world.tables.headers import WORDS
from semparse.world.tables.questions.joins import JoinGraph, LinkingError, Sorts, is_amount
from semparse.world.tables.questions.named import atom, binder, opened
from semparse.world.tables.questions.scales import is_count
from semparse.world.tables.questions.sort_inference import SortInference


def are_counts(sorts: Sorts) -> bool:
    return bool(sorts) and all(isinstance(sort, TableColumn) and is_count(sort) for sort in sorts)


def holders(joins: JoinGraph, body: Term, amount: Term) -> tuple[Term, Term, Term] | None:
    """Where a formula says that an amount is some row's: that row, what else is said of it, and its amount."""
    match body:
        case App(Bind("exists", said), (row,)) if (key := _amount_of(joins, said, row)) and key[1] == amount:
            rest = connect("and", *[each for each in conjuncts(said) if each != atom(key[0], row, amount)])
            if amount not in subterms(rest):
                return row, rest, atom(key[0], row)
    return None


def conjoined(joins: JoinGraph, *operands: Term) -> Term:
    """A conjunction with one row for each amount: "Ann's grade in Optics" is from one row, with both Ann and Optics."""
    kept: list[Term] = []
    rows: dict[tuple[str, Term], int] = {}
    for conjunct in conjuncts(connect("and", *operands)):
        match conjunct:
            case App(Bind("exists", said), (row,)) if key := _amount_of(joins, said, row):
                if (at := rows.setdefault(key, len(kept))) < len(kept):
                    both = connect("and", opened(kept[at], row), said)
                    kept[at] = binder("exists", row, without_repeats(both))
                    continue
        kept.append(conjunct)
    return without_repeats(connect("and", *kept))


def _amount_of(joins: JoinGraph, said: Term, row: Term) -> tuple[str, Term] | None:
    for conjunct in conjuncts(said):
        match conjunct:
            case App(Const(name), (owner, Free() as value)) if owner == row and name in joins.by_relation:
                if all(is_amount(edge.target) for edge in joins.by_relation[name]):
                    return name, value
    return None


def _says(term: Term, column: Term, value: Term) -> bool:
    """Whether a formula is true only if the value is in the column."""
    match term:
        case App(Bind("exists", body)) | Op("presup", (_, body)):
            return _says(body, column, value)
        case Op("and", operands):
            return any(_says(each, column, value) for each in operands)
    return type(term) is App and term.function == column and term.args[1:] == (value,)


def without_repeats(term: Term) -> Term:
    """Drops repeated conjuncts, and `exists x.price(x, y)` beside `price(a, y)`, which implies it."""
    kept = list(dict.fromkeys(conjuncts(term)))
    for conjunct in list(kept):
        match conjunct:
            case App(Bind("exists", App(column, (owner, value))), (variable,)) if owner == variable:
                if any(other is not conjunct and _says(other, column, value) for other in kept):
                    kept.remove(conjunct)
    return connect("and", *kept)


def over(name: str, row: Term, members: Term, measure: Term) -> Term:
    return atom(name, binder("lambda", row, members), binder("lambda", row, measure))


def not_zero(joins: JoinGraph, some: Term) -> Term:
    """To have stock is to have more than 0 of it, and not just a number in that column."""
    match some:
        case App(Bind("exists", App(Const(name), (_, value)) as body), (amount,)) if value == amount:
            if are_counts(frozenset(edge.target for edge in joins.by_relation.get(name, ()))):
                return binder("exists", amount, connect("and", body, Op(">", (amount, Num(0)))))
    return some


def is_measured(term: Term) -> bool:
    """Whether it is a number with a unit."""
    return type(term) is App and term.function == Const("amount") and [*map(type, term.args)] == [Num, Const]


def without_units(inference: SortInference, term: Term) -> Term:
    """Nothing is converted, so the column that an amount meets must have its unit."""
    match term:
        case Op(name, (other, amount)) if is_measured(amount):
            return Op(name, (without_units(inference, other), _number(amount, inference.sorts(other))))
        case App(Const(name), (owner, amount)) if is_measured(amount):
            return atom(name, without_units(inference, owner), _number(amount, inference.sorts(atom(name, owner))))
    return _number(term, frozenset()) if is_measured(term) else rebuild(term, partial(without_units, inference))


def _number(amount: Term, sorts: Sorts) -> Term:
    assert type(amount) is App
    number, unit = amount.args
    columns = [sort for sort in sorts if isinstance(sort, TableColumn) and sort.header and sort.kind == "number"]
    if not columns:
        raise LinkingError(f"cannot ground '{unit}': no column of numbers is compared with it; give the number alone")
    for column in columns:
        _require_unit(column, str(unit))
    return number


def _require_unit(column: TableColumn, unit: str) -> None:
    """Money may go unmarked, as a table of prices seldom says which. A weight or a time must say."""
    words = {*re.findall(r"[^\W_]+|[^\w\s]", f"{column.header} {column.name} {column.unit}".lower())}
    money = {word for spellings in WORDS["currencies"] for word in spellings}
    own = next((each for each in (*WORDS["currencies"], *WORDS["units"]) if unit in each), [unit, f"{unit}s"])
    unmarked = own in WORDS["currencies"] and not column.unit and not words & {*money, "(", "["}
    if words.isdisjoint(own) and not unmarked:
        has = f"is in {column.unit}" if column.unit else "does not say that it has this unit"
        raise SemparseError(f"cannot ground '{unit}': the column '{column.header}' {has}; give the number alone")
