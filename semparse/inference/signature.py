"""The signature of a formula: the predicates, names and scales that it uses."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache

from semparse.logic import FALSE, TRUE, App, Bind, Const, Num, Op, Term, builtin, eta_reduce
from semparse.logic.operators import CONNECTIVES
from semparse.logic.shapes import formula_operands
from semparse.logic.terms import INTENSION

PredicateKey = tuple[str, int]  # a name and its number of arguments


def scale_of(term: Term) -> str | None:
    """The predicate whose degree or standard a term is: `tall` for `degree(tall,x)`."""
    match term:
        case App(_, (Const(predicate), *_)) if builtin(term, "gradable"):
            return predicate
    return None


@dataclass
class Signature:
    """The words of some formulas, in order of first use. The dictionaries are ordered sets."""

    predicates: dict[PredicateKey, None] = field(default_factory=dict)  # and functions
    names: dict[str, None] = field(default_factory=dict)
    scales: dict[str, None] = field(default_factory=dict)  # the predicates whose degree or standard is mentioned
    reports: dict[App, None] = field(default_factory=dict)  # the atoms with an argument that may be a formula or lambda
    equated: dict[str, None] = field(default_factory=dict)  # the names that are said to be, or not to be, some thing
    stated: dict[PredicateKey, None] = field(default_factory=dict)  # the predicates that are sure to be no functions

    def update(self, other: Signature) -> None:
        self.predicates |= other.predicates
        self.names |= other.names
        self.scales |= other.scales
        self.reports |= other.reports
        self.equated |= other.equated
        self.stated |= other.stated

    def add(self, term: Term, stated: bool) -> None:
        """`stated` says that a formula is expected here."""
        if type(term) is Const and term not in (TRUE, FALSE):
            if stated:
                self.predicates[term.name, 0] = self.stated[term.name, 0] = None
            else:
                self.names[term.name] = None
        elif type(term) is Bind:
            self.add(term.body, True)
        elif type(term) is Op:
            if term.name == "=" and not any(type(each) is Num for each in term.args):
                self.equated |= {each.name: None for each in term.args if type(each) is Const}
            for operand in term.args:
                self.add(operand, term.name in CONNECTIVES)
        elif type(term) is App and type(term.function) is not Const:
            for each in term.args:
                self.add(each, False)
        elif type(term) is App and type(term.function) is Const:
            self.predicates[word := (term.function.name, len(term.args))] = None
            self.stated |= {word: None} if stated else {}
            args, fixed = term.args, builtin(term, "counting", "measuring", "modal", "intensional")
            formulas = term.args[:1] if stated and term.function == INTENSION else formula_operands(term)
            if scale := scale_of(term):
                self.scales[scale], args = None, args[1:]
            elif stated and not fixed and any(isinstance(each, App | Bind | Op) for each in args):
                self.reports[term] = None
            for each in args:
                self.add(each if fixed else eta_reduce(each), each in formulas)


@lru_cache(maxsize=1024)
def signature(formula: Term) -> Signature:
    """Shared, so not to be changed."""
    found = Signature()
    found.add(formula, True)
    return found
