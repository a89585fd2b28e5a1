"""The atomic facts that a value rests on: the leaves of a winning strategy in the semantic game (Hintikka 1973).

For "every dog chased a cat" they are each dog, one cat that it chased, and the chasing. Of each quantifier, only the
first `MAX_WITNESSES` cases are played.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, cast

from semparse.logic import App, Bind, Const, Op, Term, builtin, connect, is_formula, is_lambda
from semparse.logic.operators import CONNECTIVES
from semparse.world.evaluator import Evaluator, Values, binders
from semparse.world.explanation import MAX_WITNESSES, deciding_operands, signed_as
from semparse.world.names import Entity, shown


class Fact(NamedTuple):
    relation: str
    arguments: Values
    holds: bool
    assignment: tuple[tuple[str, Entity], ...]  # to the variables in whose scope it is, outermost first

    def __str__(self) -> str:
        return f"{'' if self.holds else '¬'}{self.relation}({','.join(map(str, self.arguments))})"


def evidence(
    evaluator: Evaluator, formula: Term, value: bool, names: tuple[str, ...] = (), values: Values = ()
) -> Iterator[Fact]:
    """Of a formula in core form that has this value, where its loose variables have these names and values."""

    def cases(bound: list[str], restrictor: Term, scope: Term | None, most: int = MAX_WITNESSES) -> Iterator[Fact]:
        for case in islice(evaluator.examples(restrictor, len(bound), values), most):
            inner = (*names, *bound), values + case
            yield from evidence(evaluator, restrictor, True, *inner)
            if scope and (truth := evaluator.truth(scope, inner[1])) is not None:
                yield from evidence(evaluator, scope, truth, *inner)

    match formula:
        case Op("not", (body,)):
            yield from evidence(evaluator, body, not value, names, values)
        case Op("presup", (_, body)) | App(Const("accommodated"), (body,)):
            if evaluator.truth(body, values) is value:
                yield from evidence(evaluator, body, value, names, values)
        case Op(name) if name in CONNECTIVES:
            for operand, truth in deciding_operands(evaluator, formula, value, values):
                yield from evidence(evaluator, operand, truth, names, values)
        case Bind("all" | "exists" as kind):
            bound, body = binders(formula, kind)
            if value == (kind == "exists"):  # one case decides it
                yield from cases(bound, signed_as(body, value), None, 1 if values else MAX_WITNESSES)
            elif type(body) is Op and body.name == ("implies" if value else "and"):
                yield from cases(bound, connect("and", *body.args[:-1]), body.args[-1])
            elif value:
                yield from cases(bound, body, None)
        case App(_, (*_, Bind("lambda", restrictor, name), Bind("lambda", scope))):
            yield from cases([name], restrictor, scope)
        case App(Const(name), args) if not builtin(formula) and not any(is_lambda(a) or is_formula(a) for a in args):
            entities = tuple(evaluator.entity(each, values) for each in args)
            if None not in entities:
                assignment = tuple(zip(names, cast(Values, shown(values)), strict=True))
                yield Fact(str(name), cast(Values, shown(entities)), value, assignment)


def answer_evidence(evaluator: Evaluator, question: Term) -> Iterator[Fact]:
    """Of the first few answers to a question, which is a lambda."""
    names, body = binders(question, "lambda")
    for answer in islice(evaluator.examples(body, len(names)), MAX_WITNESSES):
        yield from evidence(evaluator, body, True, tuple(names), answer)
