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

BUILTINS: Mapping[str, Type] = {
    "true": T,
    "false": T,
    "count": Function(_SET, E),
    "most": _DETERMINER,
    "atleast": Function(E, _DETERMINER),
    "atmost": Function(E, _DETERMINER),
    "exactly": Function(E, _DETERMINER),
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


def infer_type(term: Term, signature: Mapping[str, Type] = BUILTINS) -> Type:
    """The most general type of a term. A name outside the signature has one type throughout it."""
    inference = _Inference(term, signature)
    found = inference.infer(term, [])
    for joined, where in inference.joined:
        while isinstance(joined := inference.resolve(joined), Function):
            joined = joined.result
        inference.unify(joined, T, where)
    return inference.resolve(found)


class _Inference:
    def __init__(self, whole: Term, signature: Mapping[str, Type]) -> None:
        self.whole = whole
        self.fresh = count(1).__next__
        self.names: dict[str, Type] = defaultdict(self.fresh, signature)
        self.solved: dict[int, Type] = {}
        self.joined: list[tuple[Type, Term]] = []  # what connectives join: any type that ends in t

    def resolve(self, found: Type) -> Type:
        if isinstance(found, Function):
            return Function(self.resolve(found.argument), self.resolve(found.result))
        return self.resolve(self.solved[found]) if isinstance(found, int) and found in self.solved else found

    def unify(self, found: Type, wanted: Type, where: Term) -> None:
        found, wanted = self.resolve(found), self.resolve(wanted)
        if isinstance(found, Function) and isinstance(wanted, Function):
            self.unify(found.argument, wanted.argument, where)
            self.unify(found.result, wanted.result, where)
        elif isinstance(found, int) and not _occurs(found, wanted):
            self.solved[found] = wanted
        elif isinstance(wanted, int) and not _occurs(wanted, found):
            self.solved[wanted] = found
        elif found != wanted:
            shown = show(self.whole if where.loose else where)
            if isinstance(found, int) or isinstance(wanted, int):
                raise TypeClash(f"{shown} has no type: something in it is applied to itself")
            raise TypeClash(f"{shown} has no type: {found} stands where {wanted} is needed")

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
            "speech_act": ([self.fresh(), same], same),
            "scope": ([Function(_SET, T)], E),
            "event": ([_SET], T),
        }
        return others.get(term.name, ([E, E], T))


def _occurs(variable: int, within: Type) -> bool:
    return any(_occurs(variable, part) for part in within) if isinstance(within, Function) else within == variable
