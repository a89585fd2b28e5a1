"""The value of a term in a world, and the verdict that carries it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

from semparse.errors import LimitError, SemparseError
from semparse.limits import nesting_limit
from semparse.logic import Term
from semparse.world import explanation
from semparse.world.checking import check
from semparse.world.evaluator import Evaluator, Values, binders, filled
from semparse.world.explanation import Witness
from semparse.world.failure import Failure, blame
from semparse.world.model import Model
from semparse.world.names import Entity

Value = bool | float | Entity | list[Entity] | list[Values] | None

_LONGEST_REASON = 300


@dataclass(frozen=True)
class Verdict:
    """A term's value. `witness` and `reason` are worked out when first read."""

    value: Value
    failure: Failure | None = None
    _witness: Callable[[], Witness | None] = field(default=lambda: None, repr=False, compare=False)
    _reason: Callable[[], str] = field(default=str, repr=False, compare=False)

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
                return str(self.failure) if self.failure else _shortened(self._reason())
        except LimitError as error:
            return f"no reason given: {error}"


@nesting_limit("the formula")
def evaluate(model: Model, term: Term) -> Verdict:
    """A truth value for a formula, an entity for an entity term, and a list in no order if variables are open."""
    term, is_entity = check(model, term)
    evaluator = Evaluator(model)
    names, body = binders(term, "lambda")
    if not names and not is_entity:
        if (truth := evaluator.truth(term)) is not None:
            witness = partial(explanation.witness, evaluator, term, truth)
            return Verdict(truth, None, witness, partial(explanation.reason, evaluator, term, truth))
    elif is_entity and (entity := evaluator.entity(term)) is not None:
        witness = partial(explanation.measure_witness, evaluator, term)
        return Verdict(entity, None, witness, partial(explanation.coverage, evaluator, term))
    elif evaluator.defined(term):
        if not is_entity:
            return Verdict(_listing(evaluator, body, len(names)))
        raise SemparseError(f"{filled(term, ())} calculates with something that is not a number")
    return Verdict(None, blame(evaluator, term))


def _shortened(line: str) -> str:
    return line if len(line) <= _LONGEST_REASON else line[: _LONGEST_REASON - 1] + "…"


def _listing(evaluator: Evaluator, body: Term, width: int) -> list[Entity] | list[Values]:
    rows = evaluator.rows(body, width)
    return rows if width > 1 else [entity for (entity,) in rows]
