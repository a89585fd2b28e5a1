"""Type inference by unification (Hindley 1969), and the sorts that variables get from the places where they stand.

Invariant: a sort is a subtype of `e`, so knowing one never makes a clash with `e`.
Cost: near linear in the term, though a type written out can double with each variable.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from semparse.errors import SemparseError
from semparse.logic.operations import mentions, named, parts, rebuild
from semparse.logic.operators import BUILTINS, OPERATORS
from semparse.logic.printer import show
from semparse.logic.shapes import head_operator, is_formula
from semparse.logic.sorts import E, Function, Sort, T, Type, last_result, show_type, sorted_type, unsorted_type
from semparse.logic.terms import App, Bind, Const, Free, Num, Op, Term, Var


class TypeClash(SemparseError):
    """A term has no type."""


def infer_type(
    term: Term, signature: Mapping[str, Type] = BUILTINS, solution: Solution | None = None, overloaded: bool = False
) -> Type:
    """The most general type of a term. A name outside the signature has one type throughout, unless `overloaded`."""
    solution = solution or Solution()
    inference = Inference(term, solution, signature, overloaded)
    found = inference.infer(term)
    for joined, where in inference.joined:
        inference.unify(last_result(solution.resolve(joined)), T, where)
    return solution.resolve(found)


def infer_sorts(term: Term, places: Mapping[tuple[str, int], tuple[Type, ...]] = {}) -> Term:
    """With a sort for each binder whose variable stands where one is needed: `d` in `exists d.past(d)` is an event.

    `places` has the sorts of the first arguments of further predicates, by name and arity. There, `e` is no event.
    """

    def needed(part: Term, index: int) -> Iterator[Type]:
        if type(part) is App and type(part.function) is Const:
            known, given = head_operator(part), places.get((part.function.name, len(part.args)), ())
            for arg, sort in zip(part.args, given or (known.operands if known else ()), strict=False):
                if arg == Var(index) and (given or type(sort) is Sort):
                    yield sort
        for each in parts(part) if part.loose > index else ():
            yield from needed(each, index + (type(part) is Bind))

    term = rebuild(term, lambda part: infer_sorts(part, places))
    if type(term) is Bind and (sorts := list(needed(term.body, 0))):
        return Bind(term.kind, term.body, term.hint, term.origin, max(sorts, key=lambda sort: sort != E))
    return term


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
        if found == wanted or _is_sort(found, wanted) or _is_sort(wanted, found):
            return None
        if self.bind(found, wanted) or self.bind(wanted, found):
            return None
        return found, wanted

    def bind(self, variable: Type, value: Type) -> bool:
        if not isinstance(variable, int) or _occurs(variable, value):
            return False
        self.solved[variable] = value
        return True


class Inference:
    """The types within one term. If `overloaded`, each use of a name outside the signature may have its own."""

    def __init__(
        self, whole: Term, solution: Solution, signature: Mapping[str, Type] = BUILTINS, overloaded: bool = False
    ) -> None:
        self.whole, self.solution, self.fresh, self.overloaded = whole, solution, solution.fresh, overloaded
        self.names: dict[str, Type] = defaultdict(self.fresh, signature)
        self.joined: list[tuple[Type, Term]] = []  # what connectives join: any type that ends in t
        self.stated: list[Type] = []  # what the applications of constants give

    def infer(self, term: Term, bound: Sequence[tuple[str, Type]] = ()) -> Type:
        """`bound` has the spelling and type of each enclosing binder's variable, outermost first."""
        match term:
            case Var(index):
                return bound[~index][1]
            case Const(name) | Free(name):
                return self.fresh() if self.overloaded and name not in self.names else self.names[name]
            case Num():
                return E
            case App(function, args):
                result = self.infer(function, bound)
                for arg in args:
                    applied, result = result, self.fresh()
                    self.unify(applied, Function(self.infer(arg, bound), result), term, bound)
                if type(function) is Const:
                    self.stated.append(result)
                return result
            case Bind(kind, body, hint, _, sort):
                variable = sorted_type(sort) if sort else self.fresh() if kind == "lambda" else E
                found = self.infer(body, (*bound, (hint, variable)))
                if kind == "lambda":
                    return Function(variable, found)
                self.unify(found, T, term, bound)
                return variable if kind == "iota" else T
        assert type(term) is Op
        operator, variables = OPERATORS[term.name], defaultdict[int, Type](self.fresh)
        *wanted, result = [
            variables[each] if type(each) is int else unsorted_type(each)
            for each in (*operator.operands, operator.result)
        ]
        if operator.family == "connective":
            self.joined.append((result, term))
            wanted = [result] * len(term.args)
        for arg, each in zip(term.args, wanted, strict=False):
            if each == E and operator.family != "mark" and is_formula(arg):
                raise TypeClash(f"{self._shown(arg, bound)} is a formula, but {term.name} needs a number")
            self.unify(self.infer(arg, bound), each, term, bound)
        return result

    def _shown(self, part: Term, bound: Sequence[tuple[str, Type]]) -> str:
        return show(named(part, [Free(name) for name, _ in bound]) if part.loose <= len(bound) else self.whole)

    def unify(self, found: Type, wanted: Type, where: Term, bound: Sequence[tuple[str, Type]] = ()) -> None:
        """Raises a `TypeClash` that shows the part at fault, and the types of the bound variables in it."""
        if not (clash := self.solution.clash(found, wanted)):
            return
        shown = self._shown(where, bound)
        if any(isinstance(a, int) and _occurs(a, b) for a, b in (clash, clash[::-1])):
            raise TypeClash(f"{shown} has no type: something in it is applied to itself")
        used = [each for at, each in enumerate(bound, 1) if mentions(where, len(bound) - at)]
        types = [(name, show_type(self.solution.resolve(each))) for name, each in used]
        known = " and ".join(f"{name} is {each}" for name, each in types if each != "?")
        reason = f"{show_type(clash[0])} stands where {show_type(clash[1])} is needed"
        raise TypeClash(f"{shown} has no type: {reason}, as {known}" if known else f"{shown} has no type: {reason}")


def _is_sort(found: Type, wanted: Type) -> bool:
    return type(found) is Sort and wanted == E


def _occurs(variable: int, within: Type) -> bool:
    return any(_occurs(variable, part) for part in within) if isinstance(within, Function) else within == variable
