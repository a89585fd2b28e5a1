"""Meanings with their types, and the rules that combine two of them (Heim and Kratzer 1998)."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from semparse.logic import BUILTINS, App, Bind, E, Function, Op, T, Term, Type, Var, free_variables, is_lambda, reduce
from semparse.logic.operations import bind_all, operator
from semparse.logic.operators import CONNECTIVES
from semparse.logic.sorts import WORLD, last_result, lettered_type
from semparse.logic.steps import de_re
from semparse.logic.terms import INTENSION
from semparse.logic.types import Inference, Solution

QUANTIFIER = Function(Function(E, T), T)


class Denotation(NamedTuple):
    term: Term
    type: Type  # its variables are its own
    rule: str = ""  # FA, IFA, PM, PA, or a type shift's name

    def __str__(self) -> str:
        return f"{lettered_type(self.type)} by {self.rule}" if self.rule else lettered_type(self.type)


class CompositionRules:
    def __init__(self, names: Sequence[str], shifts: Mapping[str, Term]) -> None:
        self.names, self._solution = names, Solution(strict=True)
        self._shifts = {name: self.typed(term, {}) for name, term in shifts.items()}

    def typed(self, term: Term, given: Mapping[str, Denotation], expected: Type | None = None) -> Denotation:
        """Of a written meaning, with these for its `$1`, `$2`… Raises a `TypeClash` if they do not fit."""
        variables = free_variables(term)
        used = [each for each in variables if each.name in given]
        types = {each.name: self._solution.renamed(given[each.name].type) if each in used else E for each in variables}
        normal = _applied(bind_all("lambda", used, term), *[given[each.name].term for each in used])
        return Denotation(
            normal, Inference(term, self._solution, {**BUILTINS, **types}).settled(normal, False, expected)
        )

    def fits(self, denotation: Denotation, wanted: Type) -> bool:
        return not self._solution.clash(self._solution.renamed(denotation.type), wanted)

    def combined(self, left: Denotation, right: Denotation) -> Iterator[Denotation]:
        for function, argument in (left, right), (right, left):
            if "application" in self.names:
                yield from self._application(function, argument, "FA")
            wanted = function.type.argument if isinstance(function.type, Function) else None
            if "intension" in self.names and isinstance(wanted, Function):
                intension = Denotation(App(INTENSION, (argument.term,)), Function(WORLD, argument.type))
                yield from self._application(function, intension, "IFA")
        member = self._solution.fresh()
        if "modification" in self.names and all(self.fits(each, Function(member, T)) for each in (left, right)):
            both = Bind("lambda", Op("and", tuple([App(each.term, (Var(0),)) for each in (left, right)])))
            if not isinstance(sort := self._solution.resolve(member), Function):
                yield Denotation(reduce(both), Function(sort, T), "PM")

    def shifted(self, denotation: Denotation) -> Iterator[Denotation]:
        for name, shift in self._shifts.items():
            yield from self._application(shift, denotation, name)

    def _application(self, function: Denotation, argument: Denotation, rule: str) -> Iterator[Denotation]:
        solution, result = self._solution, self._solution.fresh()
        if isinstance(function.type, Function) and self.fits(
            function, Function(solution.renamed(argument.type), result)
        ):
            found = Denotation(_applied(function.term, argument.term), solution.resolve(result), rule)
            yield from filter(_is_conjoinable, [found])


def _applied(function: Term, *args: Term) -> Term:
    return reduce(de_re(App(function, args))) if args else function


def _is_conjoinable(denotation: Denotation) -> bool:
    """A connective joins only what ends in `t`: `john & mary` is no entity."""
    body, result = denotation.term, last_result(denotation.type)
    while is_lambda(body):
        body = body.body
    return operator(body) not in CONNECTIVES or result == T or isinstance(result, int)
