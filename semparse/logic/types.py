"""Type inference by unification (Hindley 1969), and the sorts that variables get from the places where they stand.

Invariant: a sort is a subtype of `e`, so knowing one never makes a clash with `e`.
Cost: near linear in the term, though a type written out can double with each variable.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from semparse.errors import SemparseError
from semparse.logic.operations import mentions, named, operator, parts, rebuild
from semparse.logic.operators import BUILTINS, OPERATORS, SIGNED
from semparse.logic.printer import show
from semparse.logic.shapes import head_operator, is_formula, is_lambda
from semparse.logic.sorts import (
    DEGREE,
    WORLD,
    E,
    Function,
    Sort,
    T,
    Type,
    is_relation,
    last_result,
    show_type,
    sorted_type,
    unsorted_type,
)
from semparse.logic.terms import INTENSION, App, Bind, Const, Free, Num, Op, Term, Var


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
    for each in inference.quantified:
        solution.bind(solution.resolve(each), E)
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

    def __init__(self, strict: bool = False) -> None:
        """If `strict`, events, times and worlds are no entities."""
        self.strict, self.fresh = strict, count(1).__next__
        self.solved: dict[int, Type] = {}

    def resolve(self, found: Type) -> Type:
        if isinstance(found, Function):
            return Function(self.resolve(found.argument), self.resolve(found.result))
        return self.resolve(self.solved[found]) if isinstance(found, int) and found in self.solved else found

    def renamed(self, scheme: Type, variables: dict[int, int] | None = None) -> Type:
        """With new type variables. `variables` has those that are already renamed."""
        variables = {} if variables is None else variables
        if isinstance(scheme, Function):
            return Function(*[self.renamed(part, variables) for part in scheme])
        return variables.setdefault(scheme, self.fresh()) if isinstance(scheme, int) else scheme

    def defaulted(self, found: Type) -> Type:
        """With `e` for each variable that is still open, from now on."""
        found = self.resolve(found)
        if isinstance(found, Function):
            return Function(*map(self.defaulted, found))
        return E if self.bind(found, E) else found

    def clash(self, found: Type, wanted: Type) -> tuple[Type, Type] | None:
        """Make two types one, or else give the parts of them that differ."""
        found, wanted = self.resolve(found), self.resolve(wanted)
        if isinstance(found, Function) and isinstance(wanted, Function):
            return self.clash(found.argument, wanted.argument) or self.clash(found.result, wanted.result)
        fits = _is_sort(found, wanted) or _is_sort(wanted, found)
        if found == wanted or (fits and (not self.strict or DEGREE in (found, wanted))):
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
        self.constants: list[Type] = []  # of each use of a name
        self.quantified: list[Type] = []  # of the variables that are entities unless they are used otherwise
        self.variables: list[Type] = []  # of each binder, in the order of `subterms`

    def infer(self, term: Term, bound: Sequence[tuple[str, Type]] = ()) -> Type:
        """`bound` has the spelling and type of each enclosing binder's variable, outermost first."""
        match term:
            case Var(index):
                return bound[~index][1]
            case Const(name, False) if name in SIGNED:
                return self.solution.renamed(SIGNED[name].type)
            case Const(name) | Free(name):
                self.constants.append(self.fresh() if self.overloaded and name not in self.names else self.names[name])
                return self.constants[-1]
            case Num():
                return E
            case App(function, args):
                result = self.infer(function, bound)
                for arg in args:
                    applied, result, given = result, self.fresh(), self.infer(arg, bound)
                    if type(known := self.solution.resolve(applied)) is Function:  # then the argument is at fault
                        self.unify(given, known[0], term, bound)
                    self.unify(applied, Function(given, result), term, bound)
                if type(function) is Const:
                    self.stated.append(result)
                return result
            case Bind(kind, body, hint, _, sort):
                variable = sorted_type(sort) if sort else self.fresh()
                self.variables.append(variable)
                self.quantified += [] if kind == "lambda" else [variable]
                found = self.infer(body, (*bound, (hint, variable)))
                if kind == "lambda":
                    return Function(variable, found)
                self.unify(found, T, term, bound)
                return variable if kind == "iota" else T
        assert type(term) is Op
        row, variables = OPERATORS[term.name], defaultdict[int, Type](self.fresh)
        *wanted, result = [
            variables[each] if type(each) is int else unsorted_type(each) for each in (*row.operands, row.result)
        ]
        if row.family == "connective":
            self.joined.append((result, term))
            wanted = [result] * len(term.args)
        for arg, each in zip(term.args, wanted, strict=False):
            if each == E and row.family != "mark" and is_formula(arg):
                raise TypeClash(f"{self._shown(arg, bound)} is a formula, but {term.name} needs a number")
            self.unify(self.infer(arg, bound), each, term, bound)
        return result

    def settled(self, normal: Term, ends_in_t: bool = False, expected: Type | None = None) -> Type:
        """The type of the whole, as its writer most likely meant it: `<e,t>` for `λx.dog(x)`, and `e` for `john`.

        What is not about a constant stays open, so `λp q.(p ∧ q)` joins any two things of one type.
        `normal` is the whole's normal form.
        """
        solution, found, body = self.solution, self.infer(self.whole), normal
        if expected is not None:
            self.unify(found, expected, self.whole)
        while is_lambda(body) or operator(body) == "presup" or parts(body)[:-1] == (INTENSION,):
            body = parts(body)[-1]
        if (type(body) is App and self.constants) or ends_in_t:
            solution.bind(last_result(solution.resolve(found)), T)
        for joined, where in self.joined:
            if not isinstance(result := last_result(solution.resolve(joined)), int) or self.constants:
                self.unify(result, T, where)
        for each in (*self.constants, *self.quantified):
            solution.defaulted(each)
        return solution.resolve(found)

    def declared(self) -> Term:
        """The whole, once it is inferred, with a type declared for each binder that `is_higher`."""
        found = iter(self.variables)

        def declared(part: Term) -> Term:
            if type(part) is not Bind:
                return rebuild(part, declared)
            inferred = self.solution.defaulted(next(found))
            sort = inferred if is_relation(inferred) or inferred == WORLD else part.sort
            return Bind(part.kind, declared(part.body), part.hint, part.origin, sort)

        return declared(self.whole)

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
