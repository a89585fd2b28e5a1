"""The entry points `evaluate` and `support`. They check sorts, and rewrite attitudes and tables for the evaluator."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

from semparse.errors import SemparseError
from semparse.limits import nesting_limit
from semparse.logic import (
    FALSE,
    TRUE,
    App,
    Bind,
    Const,
    Op,
    Term,
    Var,
    free_variables,
    infer_type,
    parts,
    reduce,
    substitute,
    subterms,
)
from semparse.logic.numbers import Number
from semparse.world import verdicts
from semparse.world.attitudes import without_attitudes
from semparse.world.checking import check
from semparse.world.explanation import Witness
from semparse.world.model import Model
from semparse.world.names import DAY, Row, date_at, shown
from semparse.world.schema import Record
from semparse.world.selection import SelectionChecker
from semparse.world.signature import fixed_type, head
from semparse.world.times import without_dates
from semparse.world.verdicts import Value, Verdict

if TYPE_CHECKING:
    from semparse.world.tables import Grounding

Item = TypeVar("Item")


@nesting_limit("the formula")
def evaluate(model: Model, term: Term) -> Verdict:
    """A truth value for a formula, an entity for an entity term, and a list if variables are open."""
    reduced = reduce(term)
    if model.sorts and (failure := SelectionChecker(model, partial(_value, model)).violation(reduced)):
        return Verdict(None, failure)
    verdict = _evaluate(model, reduced)
    if reduced != term:
        _check_unreduced(model, term)
    if isinstance(verdict.value, list):
        _sort(verdict.value)
    return verdict


def _check_unreduced(model: Model, term: Term) -> None:
    """Reduction would hide a fault: it makes `rex` of `true -> rex`, and drops an unused argument."""
    check(*_prepared(model, substitute(term, {TRUE: Op("not", (FALSE,))}))[:2])
    types = {name: fixed_type(model, name) for part in subterms(term) if (name := head(part)[0])}
    infer_type(term, {name: found for name, found in types.items() if found}, overloaded=True)


def _sort(items: list[Any]) -> None:
    try:
        items.sort()
    except TypeError:  # numbers and names in one column
        items.sort(key=lambda item: [(isinstance(e, str), e) for e in (item if isinstance(item, tuple) else [item])])


def _value(model: Model, term: Term) -> Value:
    return _evaluate(model, term).value


def _evaluate(model: Model, term: Term) -> Verdict:
    model, term, grounding = _prepared(model, term)
    verdict = verdicts.evaluate(model, term)
    dated = [sort.dated() and sort.computed() for sort in grounding.outputs] if grounding else []
    value = cast(Value, shown(_with_dates(verdict.value, dated)))
    return replace(verdict, value=value, _witness=lambda: cast(Witness | None, shown(verdict.witness)))


def _prepared(model: Model, term: Term) -> tuple[Model, Term, Grounding | None]:
    """The same question without dates, attitudes, definitions or tables, which the evaluator does not know."""
    term = without_dates(model, term)
    if model.attitudes:
        model, term = without_attitudes(model, term)
    if model.definitions:
        term = substitute(term, model.expansions)
    if model.attitudes:  # a definition may hold one
        model, term = without_attitudes(model, term)
    if model.schema is None:
        return model, term, None
    from semparse.world.tables import Grounding, TableModel

    assert isinstance(model, TableModel)
    grounding = Grounding(model, term)
    return grounding.model, grounding.term, grounding


def _with_dates(value: object, dated: list[bool]) -> object:
    """A date that was computed comes back as a number of days."""
    if not any(dated) or isinstance(value, str | bool | None):
        return value
    if isinstance(value, list):
        return [_with_dates(item, dated) for item in value]
    if isinstance(value, tuple):
        return tuple(_with_dates(item, [each]) for item, each in zip(value, dated, strict=False))
    try:
        return date_at(cast(Number, value) * DAY)
    except OverflowError:
        raise SemparseError("the date is outside the years 1 to 9999") from None


@nesting_limit("the formula")
def support(model: Model, term: Term) -> list[Record]:
    """The rows that a formula names, lists, counts, adds up or describes, and those of its witness."""
    if model.schema is None:
        return []
    view, term, grounding = _prepared(model, reduce(term))
    assert grounding
    verdict = verdicts.evaluate(view, term)
    found: list[object] = [verdict.value, verdict.witness, [model.entities[code - 1] for code in grounding.named]]
    found += [verdicts.evaluate(view, members).value for members in _sets(view, term)]
    return model.schema.records(list(found_in(found, Row)))


def _sets(model: Model, term: Term) -> Iterator[Term]:
    """What is counted, added up or described, wherever that depends on no variable."""
    if not term.loose and not free_variables(term):
        match term:
            case Bind("iota", body, hint):
                yield Bind("lambda", body, hint)
            case App(Const("count" | "sum" | "average"), (members, *_)):
                yield members
            case App(Const("maximum" | "minimum" as name), args):
                yield Bind("lambda", App(Const("arg" + name[:3]), (*args, Var(0))))
            case App(Const(name), args) if name in model.relations and model.relations[name].arity == len(args) + 1:
                yield Bind("lambda", App(term, (Var(0),)))
    for part in parts(term):
        yield from _sets(model, part)


def found_in(value: object, kind: type[Item]) -> Iterator[Item]:
    """The things of a kind in a value or a witness, however they are nested."""
    if isinstance(value, kind):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from found_in(item, kind)
