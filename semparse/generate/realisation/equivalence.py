"""Whether two formulas differ only as word order can make them: in the order of conjuncts and of like quantifiers."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from semparse.logic import App, Bind, Free, Op, Term, eta_reduce, operator, parts, unbind

_Pairing = Mapping[Term, Term]


class _Box(NamedTuple):
    """As in a DRS: a run of like quantifiers binds `variables`, and `unordered` has their conditions."""

    head: Hashable
    variables: tuple[Free, ...]
    unordered: tuple[_Box, ...]
    ordered: tuple[_Box, ...]
    shape: int  # a hash of it all, but for which variable is which


def is_variant(a: Term, b: Term) -> bool:
    return a == b or any(True for _ in _pairings(_box(eta_reduce(a)), _box(eta_reduce(b)), {}, {}))


def _made(head: Hashable, variables: list[Free], unordered: list[_Box], ordered: list[_Box]) -> _Box:
    own = None if type(head) is Free and head.binder else head
    shape = hash((own, len(variables), sum(each.shape for each in unordered), *[each.shape for each in ordered]))
    return _Box(head, tuple(variables), tuple(unordered), tuple(ordered), shape)


def _box(term: Term) -> _Box:
    variables: list[Free] = []
    if operator(term) in ("and", "exists"):
        return _made("exists", variables, _conditions(term, variables), [])
    if operator(term) in ("all", "implies"):
        conditions: list[_Box] = []
        while True:
            if type(term) is Bind and term.kind == "all":
                variable, term = unbind(term)
                variables.append(variable)
            elif type(term) is Op and term.name == "implies":
                conditions += _conditions(term.args[0], variables)
                term = term.args[1]
            else:
                return _made("all", variables, conditions, [_box(term)])
    if type(term) is Bind:
        variable, body = unbind(term)
        return _made(term.kind, [variable], [], [_box(body)])
    below = [_box(each) for each in parts(term)]
    if operator(term) in ("or", "iff", "="):
        return _made(operator(term), [], below, [])
    return _made(App if type(term) is App else operator(term) or term, [], [], below)


def _conditions(term: Term, variables: list[Free]) -> list[_Box]:
    """Its conjuncts. The variables of the ∃s among them are added to `variables`."""
    if type(term) is Bind and term.kind == "exists":
        variable, body = unbind(term)
        variables.append(variable)
        return _conditions(body, variables)
    if type(term) is Op and term.name == "and":
        return [condition for each in term.args for condition in _conditions(each, variables)]
    return [_box(term)]


def _pairings(a: _Box, b: _Box, paired: _Pairing, rivals: Mapping[Term, tuple[Free, ...]]) -> Iterator[_Pairing]:
    """Each way to pair their variables that makes them equal. `rivals` has those that each may be paired with."""
    if a.shape != b.shape:
        return
    if type(a.head) is Free and type(b.head) is Free and a.head in rivals:
        if paired.get(a.head) == b.head:
            yield paired
        elif a.head not in paired and b.head in rivals[a.head] and b.head not in paired.values():
            yield {**paired, a.head: b.head}
    elif a.head == b.head and (len(a.ordered), len(a.unordered)) == (len(b.ordered), len(b.unordered)):
        rivals = {**rivals, **dict.fromkeys(a.variables, b.variables)}
        for found in _each(a.ordered, b.ordered, paired, rivals, in_order=True):
            yield from _each(a.unordered, b.unordered, found, rivals, in_order=False)


def _each(
    these: tuple[_Box, ...],
    those: tuple[_Box, ...],
    paired: _Pairing,
    rivals: Mapping[Term, tuple[Free, ...]],
    in_order: bool,
) -> Iterator[_Pairing]:
    if not these:
        yield paired
    for at, other in enumerate(those[:1] if in_order else those):
        if other not in those[:at]:
            for found in _pairings(these[0], other, paired, rivals):
                yield from _each(these[1:], those[:at] + those[at + 1 :], found, rivals, in_order)
