"""Puts a formula in the prover's normal form, and says which words it uses."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from semparse.inference.axioms import Axiom
from semparse.logic import (
    FALSE,
    TRUE,
    App,
    Bind,
    Const,
    Free,
    Num,
    Op,
    Term,
    Var,
    apply,
    builtin,
    connect,
    eta_reduce,
    is_formula,
    is_lambda,
    parts,
    shift,
)
from semparse.logic.operators import CONNECTIVES, CONSTANTS
from semparse.logic.shapes import leading_lambdas
from semparse.logic.sorts import DEGREE, Function, T, Type

Word = tuple[str, int]  # a name and its number of arguments


def graded(term: Term) -> str | None:
    """The predicate whose degree or standard a term is: `tall` for `degree(tall,x)`."""
    match term:
        case App(_, (Const(predicate), *_)) if builtin(term, "gradable"):
            return predicate
    return None


class Unfolding:
    """Reduces terms, makes free names constants, and spells out definitions, which it lists in `used`."""

    def __init__(self, definitions: Mapping[str, Axiom]) -> None:
        self.definitions = definitions
        self.used: dict[str, None] = {}
        self._within: list[str] = []

    def __call__(self, term: Term) -> Term:
        if isinstance(term, Const | Free):
            return self.applied(term.name, [])
        if type(term) is Bind:
            return term.over(self(term.body))
        if type(term) is Op:
            operands = [self(each) for each in term.args]
            if term.name == "island":
                return operands[0]
            if term.name not in CONNECTIVES:
                operands = [_of_some(self.with_sets(each, DEGREE)) for each in operands]
            if term.name == "/":
                from semparse.world.checking import quotient

                return quotient(*operands)
            name = "iff" if term.name == "=" and any(map(is_formula, operands)) else term.name
            return connect(name, *operands, origin=term.origin)
        if type(term) is App:
            args = [_of_some(self(each)) for each in term.args]
            if isinstance(term.function, Const | Free):
                return self.with_sets(self.applied(term.function.name, args), T)
            return (
                self(apply(self(term.function), *args))
                if type(term.function) is not Var
                else App(term.function, (*args,))
            )
        return term

    def applied(self, name: str, args: list[Term]) -> Term:
        definition = self.definitions.get(name)
        if definition is None or leading_lambdas(definition.formula) != len(args):
            return apply(Const(name), *args)
        if name in self._within:
            raise definition.places[0].error(f"'{name}' is defined in terms of itself")
        self.used[name] = None
        self._within.append(name)
        body = self(definition.formula)
        self._within.pop()
        return self(apply(body, *args))

    def with_sets(self, term: Term, result: Type) -> Term:
        """A built-in's sets may be written `dog` or `chase(rex)`, as in a world. They become lambdas."""
        match term:
            case App(Const(name) as function, args) if found := CONSTANTS.get((name, len(args))):
                sets = [at for at, wanted in enumerate(found.operands) if type(wanted) is Function]
                fits = found.family in ("counting", "measuring") and found.result == result
                if fits and not any(isinstance(args[at], Var | Num) for at in sets):
                    return App(function, tuple([self.opened(e) if at in sets else e for at, e in enumerate(args)]))
        return term

    def opened(self, predicate: Term) -> Term:
        return predicate if is_lambda(predicate) else Bind("lambda", self(apply(shift(predicate, 1), Var(0))))


def _of_some(term: Term) -> Term:
    """An average or an extreme presupposes a member that has a number."""
    if builtin(term, "measuring") not in ("average", "maximum", "minimum"):
        return term
    member, number = (apply(shift(each, 1), Var(0)) for each in parts(term)[1:])
    measured = Bind("exists", number.body) if is_lambda(number) else Op("<=", (number, number))
    return Op("presup", (Bind("exists", Op("and", (member, measured))), term))


@dataclass
class Vocabulary:
    """The words of some formulas, in order of first use. The dictionaries are ordered sets."""

    predicates: dict[Word, None] = field(default_factory=dict)  # and functions
    names: dict[str, None] = field(default_factory=dict)
    scales: dict[str, None] = field(default_factory=dict)  # the predicates whose degree or standard is mentioned
    reports: dict[App, None] = field(default_factory=dict)  # the atoms with an argument that may be a formula or lambda
    equated: dict[str, None] = field(default_factory=dict)  # the names that are said to be, or not to be, some thing

    def update(self, other: Vocabulary) -> None:
        self.predicates |= other.predicates
        self.names |= other.names
        self.scales |= other.scales
        self.reports |= other.reports
        self.equated |= other.equated

    def add(self, term: Term, stated: bool) -> None:
        """`stated` says that a formula is expected here."""
        if type(term) is Const and term not in (TRUE, FALSE):
            if stated:
                self.predicates[term.name, 0] = None
            else:
                self.names[term.name] = None
        elif type(term) is Bind:
            self.add(term.body, True)
        elif type(term) is Op:
            if term.name == "=" and not any(type(each) is Num for each in term.args):
                self.equated |= {each.name: None for each in term.args if type(each) is Const}
            for operand in term.args:
                self.add(operand, term.name in CONNECTIVES)
        elif type(term) is App and type(term.function) is Const:
            self.predicates[term.function.name, len(term.args)] = None
            args, fixed = term.args, builtin(term, "counting", "measuring", "modal")
            if scale := graded(term):
                self.scales[scale], args = None, args[1:]
            elif stated and not fixed and any(isinstance(each, App | Bind | Op) for each in args):
                self.reports[term] = None
            for at, each in enumerate(args, 1):
                self.add(each if fixed else eta_reduce(each), at == len(args) and bool(builtin(term, "modal")))


@lru_cache(maxsize=1024)
def vocabulary(formula: Term) -> Vocabulary:
    """Shared, so not to be changed."""
    found = Vocabulary()
    found.add(formula, True)
    return found
