"""Simple types, and their inference by unification (Hindley 1969)."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

from semparse.errors import SemparseError
from semparse.logic.printer import show
from semparse.logic.terms import ARITHMETIC, CONNECTIVES, App, Bind, Const, Free, Num, Op, Term, Var
from semparse.source import Cursor, Source


class Function(NamedTuple):
    argument: Type
    result: Type

    def __str__(self) -> str:
        return "<" + ",".join(f"?{part}" if type(part) is int else str(part) for part in self) + ">"


Type = str | int | Function  # a basic type, a type that nothing has fixed, or a function

E, T = "e", "t"  # numbers and events are entities
_SET = Function(E, T)
_DETERMINER = Function(_SET, Function(_SET, T))
_MEASURE = Function(E, E)

BUILTINS: Mapping[str, Type] = {
    "true": T,
    "false": T,
    "count": Function(_SET, E),
    "most": _DETERMINER,
    "atleast": Function(E, _DETERMINER),
    "atmost": Function(E, _DETERMINER),
    "exactly": Function(E, _DETERMINER),
    **dict.fromkeys(("sum", "average", "maximum", "minimum"), Function(_SET, Function(_MEASURE, E))),
    **dict.fromkeys(("argmax", "argmin"), Function(_SET, Function(_MEASURE, _SET))),
    **dict.fromkeys(("possibly", "necessarily", "accommodated"), Function(T, T)),
    "holds": Function(E, Function(T, T)),
}
"""The constants with fixed meanings."""

_BASIC = re.compile(r"[a-z]")


class TypeClash(SemparseError):
    """A term has no type."""


def read_type(text: str | Cursor) -> Type:
    """`e`, `t`, another letter, or `<a,b>`. The comma may be left out, as in `<et,t>`."""
    cursor = Cursor(Source(text, "type")) if isinstance(text, str) else text
    found: Type
    if cursor.take("<"):
        argument = read_type(cursor)
        cursor.take(",")
        found = Function(argument, read_type(cursor))
        cursor.require(">")
    else:
        found = cursor.expect(_BASIC, "a type, such as e, t or <e,t>")[0]
    if isinstance(text, str):
        cursor.finish()
    return found


def infer_type(term: Term, signature: Mapping[str, Type] = BUILTINS, solution: Solution | None = None) -> Type:
    """The most general type of a term. A name outside the signature has one type throughout it."""
    solution = solution or Solution()
    inference = Inference(term, solution, signature)
    found = inference.infer(term, [])
    for joined, where in inference.joined:
        inference.unify(last_result(solution.resolve(joined)), T, where)
    return solution.resolve(found)


def last_result(found: Type) -> Type:
    """What a function gives once it has all its arguments."""
    while isinstance(found, Function):
        found = found.result
    return found


class Solution:
    """What is known of some type variables. Several terms may share one."""

    def __init__(self) -> None:
        self.fresh = count(1).__next__
        self.solved: dict[int, Type] = {}

    def resolve(self, found: Type) -> Type:
        if isinstance(found, Function):
            return Function(self.resolve(found.argument), self.resolve(found.result))
        return self.resolve(self.solved[found]) if isinstance(found, int) and found in self.solved else found

    def clash(self, found: Type, wanted: Type) -> tuple[Type, Type] | None:
        """Make two types one, or else give the parts of them that differ."""
        found, wanted = self.resolve(found), self.resolve(wanted)
        if isinstance(found, Function) and isinstance(wanted, Function):
            return self.clash(found.argument, wanted.argument) or self.clash(found.result, wanted.result)
        if found == wanted or self.bind(found, wanted) or self.bind(wanted, found):
            return None
        return found, wanted

    def bind(self, variable: Type, value: Type) -> bool:
        if not isinstance(variable, int) or _occurs(variable, value):
            return False
        self.solved[variable] = value
        return True


class Inference:
    """The types within one term."""

    def __init__(self, whole: Term, solution: Solution, signature: Mapping[str, Type] = BUILTINS) -> None:
        self.whole, self.solution, self.fresh = whole, solution, solution.fresh
        self.names: dict[str, Type] = defaultdict(self.fresh, signature)
        self.joined: list[tuple[Type, Term]] = []  # what connectives join: any type that ends in t
        self.stated: list[Type] = []  # what the applications of constants give

    def unify(self, found: Type, wanted: Type, where: Term) -> None:
        if parts := self.solution.clash(found, wanted):
            found, wanted = parts
            shown = show(self.whole if where.loose else where)
            if any(isinstance(a, int) and _occurs(a, b) for a, b in (parts, parts[::-1])):
                raise TypeClash(f"{shown} has no type: something in it is applied to itself")
            raise TypeClash(f"{shown} has no type: {show_type(found)} stands where {show_type(wanted)} is needed")

    def infer(self, term: Term, bound: list[Type]) -> Type:
        match term:
            case Var(index):
                return bound[~index]
            case Const(name) | Free(name):
                return self.names[name]
            case Num():
                return E
            case App(function, args):
                result = self.infer(function, bound)
                for arg in args:
                    applied, result = result, self.fresh()
                    self.unify(applied, Function(self.infer(arg, bound), result), term)
                self.stated += [result] if type(function) is Const else []
                return result
            case Bind("lambda", body):
                variable = self.fresh()
                return Function(variable, self.infer(body, [*bound, variable]))
            case Bind(kind, body):
                self.unify(self.infer(body, [*bound, E]), T, term)
                return E if kind == "iota" else T
        assert type(term) is Op
        wanted, result = self.operator(term)
        for arg, each in zip(term.args, wanted, strict=False):
            self.unify(self.infer(arg, bound), each, term)
        return result

    def operator(self, term: Op) -> tuple[list[Type], Type]:
        """The types of an operator's operands and of its result."""
        same = self.fresh()
        if term.name in CONNECTIVES:
            self.joined.append((same, term))
            return [same] * len(term.args), same
        if term.name in ARITHMETIC:
            return [E, E], E
        others: dict[str, tuple[list[Type], Type]] = {
            "=": ([same, same], T),
            "presup": ([T, same], same),
            "island": ([same], same),
            "speech_act": ([self.fresh(), same], T),
            "scope": ([Function(_SET, T)], E),
            "event": ([_SET], T),
            "detail": ([T, T], T),
            "let": ([value := self.fresh(), value, same], same),
            "outscopes": ([E, T], T),
            "joined": ([self.fresh(), self.fresh()], same),
            "computed": ([E], E),
        }
        return others.get(term.name, ([E, E], T))


def _occurs(variable: int, within: Type) -> bool:
    return any(_occurs(variable, part) for part in within) if isinstance(within, Function) else within == variable


def show_type(found: Type) -> str:
    """With `?` for whatever is not fixed."""
    return re.sub(r"\??[0-9]+", "?", str(found))
