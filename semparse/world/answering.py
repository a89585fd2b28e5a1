"""The steps around the evaluator: sorts, attitudes, and the passage to and from a world's tables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

from semparse.errors import SemparseError
from semparse.limits import nesting_limit
from semparse.logic import App, Bind, Const, Term, Var, free_variables, parts, substitute
from semparse.logic.numbers import Number
from semparse.world import evaluation
from semparse.world.attitudes import without_attitudes
from semparse.world.evaluation import Value, Verdict
from semparse.world.explanation import Witness
from semparse.world.model import Model
from semparse.world.names import DAY, Row, date_at, shown
from semparse.world.schema import Record
from semparse.world.sorts import SortChecker
from semparse.world.times import without_dates

if TYPE_CHECKING:
    from semparse.world.tables import Grounding

Item = TypeVar("Item")


@nesting_limit("the formula")
def evaluate(model: Model, term: Term) -> Verdict:
    """A truth value for a formula, an entity for an entity term, and a list if variables are open."""
    if model.sorts and (failure := SortChecker(model, partial(_value, model)).violation(substitute(term, {}))):
        return Verdict(None, failure)
    verdict = _evaluate(model, term)
    if isinstance(verdict.value, list):
        _sort(verdict.value)
    return verdict


def _sort(items: list[Any]) -> None:
    try:
        items.sort()
    except TypeError:  # numbers and names in one column
        items.sort(key=lambda item: [(isinstance(e, str), e) for e in (item if isinstance(item, tuple) else [item])])


def _value(model: Model, term: Term) -> Value:
    return _evaluate(model, term).value


def _evaluate(model: Model, term: Term) -> Verdict:
    term = without_dates(model, term)
    if model.schema is None:
        verdict, dated = evaluation.evaluate(*_plain(model, term)), []
    else:
        grounding = _ground(model, term)
        verdict = evaluation.evaluate(grounding.model, grounding.term)
        dated = [slot.dated() and slot.computed() for slot in grounding.outputs]
    value = cast(Value, shown(_with_dates(verdict.value, dated)))
    return replace(verdict, value=value, _witness=lambda: cast(Witness | None, shown(verdict.witness)))


def _plain(model: Model, term: Term) -> tuple[Model, Term]:
    """Without definitions or attitudes, either of which may be inside the other."""
    if model.attitudes:
        model, term = without_attitudes(model, substitute(term, {}))
    term = substitute(term, model.expansions)
    return without_attitudes(model, term) if model.attitudes else (model, term)


def _ground(model: Model, term: Term) -> Grounding:
    from semparse.world.tables import Grounding, TableModel

    model, term = _plain(model, term)
    assert isinstance(model, TableModel)
    return Grounding(model, term)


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
    grounding = _ground(model, term)
    verdict = evaluation.evaluate(grounding.model, grounding.term)
    found: list[object] = [verdict.value, verdict.witness, [model.entities[code - 1] for code in grounding.named]]
    found += [evaluation.evaluate(grounding.model, members).value for members in _sets(grounding.model, grounding.term)]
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
