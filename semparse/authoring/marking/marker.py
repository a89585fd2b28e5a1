"""Compares an answer with the model answers, and says what is wrong with it."""

from __future__ import annotations

import warnings
from functools import cache
from typing import NamedTuple

from semparse.api import Reasoner
from semparse.authoring.marking.exercises import Exercises
from semparse.errors import SemparseError, SourceError, series, suggest
from semparse.logic import BUILTINS, Bind, Const, Term, TypeClash, free_variables, read_formula, reduce, subterms
from semparse.logic.shapes import leading_lambdas
from semparse.logic.sorts import lettered_type
from semparse.logic.types import Inference, Solution


class Mark(NamedTuple):
    verdict: str  # equivalent, different, unknown, blank, syntax error, free variable or type error
    note: str = ""
    world: str | None = None  # one in which a different answer and the model answer have different values


class Marker:
    def __init__(self, exercises: Exercises, timeout: float) -> None:
        self.exercises = exercises
        self.reasoner = Reasoner(None, exercises.axioms, timeout, modal=exercises.modal)
        self.mark = cache(self._mark)  # many students write the same

    def _mark(self, label: str, text: str) -> Mark:
        models = self.exercises.answers[label]
        if not text:
            return Mark("blank")
        try:
            with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
                answer = read_formula(text)
            if free := [f"'{each}'" for each in _unbound(answer, models)]:
                return Mark("free variable", f"nothing binds {series(free)}")
            marks = [self._compared(answer, model) for model in models]
        except SourceError as fault:
            return Mark("syntax error", f"at character {fault.column}, {fault.reason}")
        except SemparseError as fault:
            return Mark("unknown", str(fault))
        best = min(marks, key=lambda each: ("equivalent", "unknown", "different", "type error").index(each.verdict))
        if best.verdict != "different":
            return best
        known = {name for model in models for name in _constants(model)}
        new = [
            f"'{each}' is in no model answer{suggest(each, known)}" for each in _constants(answer) if each not in known
        ]
        return best._replace(note="; ".join([*new, best.note]))

    def _compared(self, answer: Term, model: Term) -> Mark:
        if fault := _type_fault(answer, model):
            return Mark("type error", fault)
        found = self.reasoner.compare(answer, model)
        if found.verdict != "different":
            return Mark(found.verdict, found.note)
        note = "in this world " + found.note.replace("the first", "it").replace("the second", "the model answer")
        if arity := max(leading_lambdas(reduce(each)) for each in (answer, model)):
            arguments = ", then ".join(f"argument{at + 1}" for at in range(arity))
            return Mark("different", f"applied to {arguments}, {note}", found.world)
        stronger, weaker = self.reasoner.entails(answer, model), self.reasoner.entails(model, answer)
        if stronger and weaker:
            note = f"it is true in the same worlds, but one presupposes what the other asserts: {note}"
        elif stronger or weaker:
            note = f"it says {'more' if stronger else 'less'} than the model answer: {note}"
        return Mark("different", note, found.world)


def _unbound(answer: Term, models: list[Term]) -> list[Term]:
    """Its free letters that are meant as variables: `u` to `z`, or any that is also bound. `a` is a constant."""
    bound = {part.hint for each in (answer, *models) for part in subterms(each) if type(part) is Bind}
    allowed = [each for model in models for each in free_variables(model)]
    return [it for it in free_variables(answer) if it not in allowed and (it.name in bound or it.name[0] in "uvwxyz")]


def _constants(term: Term) -> list[str]:
    return list(dict.fromkeys(it.name for it in subterms(term) if type(it) is Const and it.name not in BUILTINS))


def _type_fault(answer: Term, model: Term) -> str:
    """Each name has the type that the model answer gives it, if it gives it just one."""
    solution = Solution()
    try:
        wanted = (inference := Inference(model, solution)).settled(reduce(model), True)
        own = Inference(answer, solution, inference.names)
    except TypeClash:
        wanted = Inference(model, solution, overloaded=True).settled(reduce(model), True)
        own = Inference(answer, solution, overloaded=True)
    try:
        found = own.settled(answer, True)
    except TypeClash as clash:
        return str(clash)
    if solution.clash(found, wanted):
        return f"it has the type {lettered_type(found)}, where {lettered_type(wanted)} is needed"
    return ""
