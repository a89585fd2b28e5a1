"""What generics say of particular things by default: Tweety flies, if birds do and nothing tells against it.

Where generics conflict, the more specific wins, by the ranks of System Z (Pearl 1990). Those of one rank that conflict
give nothing. Cost: one consistency check if none conflict, and otherwise a few for each generic and thing.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from semparse.logic import App, Bind, Const, Op, Term, Var, apply, connect, is_lambda, parts, shift, subterms
from semparse.logic.partiality import accommodated

if TYPE_CHECKING:
    from semparse.inference.prover import Prover

NORMALITY = "that what is not known to be an exception is none"


@lru_cache(maxsize=4096)  # a conversation asks of its whole common ground
def has_generic(formula: Term) -> bool:
    return any(_generics(formula))


def normal_cases(premises: Sequence[Term], hypothesis: Term, prover: Prover) -> list[Term]:
    """The instances of the premises' generics that can be granted, for each name and description."""
    from semparse.inference.signature import signature

    if not (generics := list(dict.fromkeys(each for premise in premises for each in _generics(premise)))):
        return []
    whole = connect("and", *premises, hypothesis)
    described = [each for each in subterms(whole) if type(each) is Bind and each.kind == "iota" and not each.loose]
    things = list(dict.fromkeys([*map(Const, signature(whole).names), *described]))
    granted = [_case(each, thing) for each in generics for thing in things]
    if prover.consistent([*premises, *granted]):
        return granted
    granted = []
    for rank in reversed(list(_ranks(generics, premises, prover))):
        for thing in things:
            cases = [_case(each, thing) for each in rank]
            alone = [each for each in cases if prover.consistent([*premises, *granted, each])]
            granted += alone if len(alone) < 2 or prover.consistent([*premises, *granted, *alone]) else []
    return granted


def _generics(premise: Term) -> Iterator[Term]:
    for part in subterms(premise):
        if type(part) is App and part.function == Const("GEN") and not part.loose and all(map(is_lambda, part.args)):
            yield part


def _case(generic: Term, thing: Term) -> Term:
    """That the generic, if it is true, holds of this thing."""
    _, kind, habit = parts(generic)
    return Op("implies", (accommodated(connect("and", generic, apply(kind, thing))), accommodated(apply(habit, thing))))


def _ranks(generics: list[Term], premises: Sequence[Term], prover: Prover) -> Iterator[list[Term]]:
    """The most general first: those that something can verify while it falsifies none that is left."""
    while generics:
        normal = [_case(each, Var(0)) for each in generics]
        witnesses = [
            Bind("exists", connect("and", apply(shift(parts(each)[1], 1), Var(0)), *normal)) for each in generics
        ]
        tolerated = [each for each, it in zip(generics, witnesses, strict=True) if prover.consistent([*premises, it])]
        yield tolerated or generics
        generics = [each for each in generics if tolerated and each not in tolerated]
