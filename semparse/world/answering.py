"""The entry points `evaluate` and `support`. They check sorts, and rewrite a formula for the evaluator."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar, cast

from semparse.errors import LimitError, SemparseError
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
from semparse.logic.steps import ATTITUDES, de_re
from semparse.world import explanation
from semparse.world.checking import check
from semparse.world.evaluator import Evaluator, Values, binders, filled
from semparse.world.evidence import Fact, answer_evidence, evidence
from semparse.world.explanation import Witness
from semparse.world.failure import Failure, blame
from semparse.world.first_order import attitude_verbs, first_order, is_plain_sentence
from semparse.world.model import Model
from semparse.world.names import DAY, Entity, RowEntity, date_at, shown
from semparse.world.schema import TableRecord
from semparse.world.second_order import set_verdict, without_sets
from semparse.world.selection import SelectionChecker
from semparse.world.signature import fixed_type, head
from semparse.world.times import without_dates

if TYPE_CHECKING:
    from semparse.world.tables import Grounding

Item = TypeVar("Item")
Value = bool | float | Entity | list[Entity] | list[Values] | None

_LONGEST_REASON, _MOST_FACTS = 300, 100


@dataclass(frozen=True)
class Verdict:
    """A term's value. `witness`, `reason` and `evidence` are worked out when first read."""

    value: Value
    failure: Failure | None = None
    _witness: Callable[[], Witness | None] = field(default=lambda: None, repr=False, compare=False)
    _reason: Callable[[], str] = field(default=str, repr=False, compare=False)
    _evidence: Callable[[], Iterable[Fact]] = field(default=tuple, repr=False, compare=False)

    @cached_property
    def witness(self) -> Witness | None:
        """`examples` or `counterexamples`, a list of assignments; and `more`, whether it was cut short."""
        try:
            with nesting_limit("the formula"):
                return self._witness()
        except LimitError as error:
            return {"omitted": str(error)}

    @cached_property
    def reason(self) -> str:
        """One line for people, or "" where the value speaks for itself."""
        try:
            with nesting_limit("the formula"):
                line = str(self.failure or self._reason())
        except LimitError as error:
            return f"no reason given: {error}"
        return line if self.failure or len(line) <= _LONGEST_REASON else line[: _LONGEST_REASON - 1] + "…"

    @cached_property
    def evidence(self) -> list[Fact]:
        """The first few atomic facts that the value rests on, through nested quantifiers too."""
        try:
            with nesting_limit("the formula"):
                return list(islice(self._evidence(), _MOST_FACTS))
        except LimitError:
            return []


@nesting_limit("the formula")
def evaluate(model: Model, term: Term) -> Verdict:
    """A truth value for a formula, an entity for an entity term, and a list if variables are open."""
    if is_plain_sentence(model, term):
        return _plain_verdict(model, term)
    reduced = reduce(de_re(term, {*ATTITUDES, *attitude_verbs(model)}))
    checker = SelectionChecker(model, lambda part: _evaluate(model, part).value) if model.sorts else None
    if checker and (failure := checker.violation(reduced)):
        return Verdict(None, failure)
    verdict = _evaluate(model, reduced)
    if reduced != term:
        _check_unreduced(model, term)
    if isinstance(verdict.value, list):
        _sort(verdict.value)
    return verdict


def _plain_verdict(model: Model, sentence: Term) -> Verdict:
    """Rewriting and checking would take longer than an early witness does, so they wait for an explanation."""
    evaluator = Evaluator(model)
    truth = bool(evaluator.truth(sentence))

    def explained() -> Verdict:
        return _truth_verdict(evaluator, check(model, reduce(sentence))[0], truth)

    return Verdict(
        truth,
        None,
        lambda: cast(Witness | None, shown(explained().witness)),
        lambda: explained().reason,
        lambda: explained().evidence,
    )


def _truth_verdict(evaluator: Evaluator, formula: Term, truth: bool) -> Verdict:
    witness = partial(explanation.witness, evaluator, formula, truth)
    reason = partial(explanation.reason, evaluator, formula, truth)
    return Verdict(truth, None, witness, reason, partial(evidence, evaluator, formula, truth))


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


def _evaluate(model: Model, term: Term) -> Verdict:
    model, term = first_order(model, _spelt_out(model, term), _value)
    if found := set_verdict(model, term, _value):
        return Verdict(found.value, None, lambda: found.witness, lambda: found.reason)
    model, term, grounding = _grounded(*without_sets(model, term, _value))
    verdict = _verdict(model, term)
    dated = [sort.dated() and sort.computed() for sort in grounding.outputs] if grounding else []
    value = cast(Value, shown(_with_dates(verdict.value, dated)))
    return replace(verdict, value=value, _witness=lambda: cast(Witness | None, shown(verdict.witness)))


def _verdict(model: Model, term: Term) -> Verdict:
    """Of a prepared term. A list is in no order."""
    term, is_entity = check(model, term)
    evaluator = Evaluator(model)
    names, body = binders(term, "lambda")
    if not names and not is_entity:
        if (truth := evaluator.truth(term)) is not None:
            return _truth_verdict(evaluator, term, truth)
    elif is_entity and (entity := evaluator.entity(term)) is not None:
        witness = partial(explanation.measure_witness, evaluator, term)
        return Verdict(entity, None, witness, partial(explanation.coverage, evaluator, term))
    elif evaluator.defined(term):
        if not is_entity:
            rows = evaluator.rows(body, len(names))
            value = rows if len(names) > 1 else [entity for (entity,) in rows]
            return Verdict(value, _evidence=partial(answer_evidence, evaluator, term))
        raise SemparseError(f"{filled(term, ())} calculates with something that is not a number")
    return Verdict(None, blame(evaluator, term))


def _prepared(model: Model, term: Term) -> tuple[Model, Term, Grounding | None]:
    """The same question in first-order terms, without dates, definitions or tables: all that the evaluator knows."""
    return _grounded(*without_sets(*first_order(model, _spelt_out(model, term), _value), _value))


def _value(model: Model, term: Term) -> object:
    """Of a part of a formula, which has no dates or definitions left."""
    return _verdict(*_grounded(*without_sets(*first_order(model, term, _value), _value))[:2]).value


def _spelt_out(model: Model, term: Term) -> Term:
    term = without_dates(model, term)
    return substitute(term, model.expansions) if model.definitions else term


def _grounded(model: Model, term: Term) -> tuple[Model, Term, Grounding | None]:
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
def support(model: Model, term: Term) -> list[TableRecord]:
    """The rows that a formula names, lists, counts, adds up or describes, and those of its witness."""
    if model.schema is None:
        return []
    view, term, grounding = _prepared(model, reduce(term))
    assert grounding
    verdict = _verdict(view, term)
    found: list[object] = [verdict.value, verdict.witness, [model.entities[code - 1] for code in grounding.named]]
    found += [_verdict(view, members).value for members in _sets(view, term)]
    return model.schema.records(list(found_in(found, RowEntity)))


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
