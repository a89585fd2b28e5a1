"""Terms in named form: each bound variable has a name of its own, so a part can be moved without shifting."""

from __future__ import annotations

from itertools import count

from semparse.logic import App, Bind, Const, Free, Op, Term, rebuild
from semparse.logic.operations import abstract, instantiate
from semparse.logic.shapes import is_lambda
from semparse.world.names import Tagged

_numbers = count()


def fresh(hint: str = "x") -> Free:
    return Free(Tagged(hint, next(_numbers)))


def binder(kind: str, variable: Term, body: Term) -> Term:
    """A binder is kept as an application of it to its variable."""
    assert type(variable) is Free
    return App(Bind(kind, body, str(variable.name)), (variable,))


def opened(bound: Term, variable: Term) -> Term:
    """A binder's body, said of another variable."""

    def renamed(term: Term) -> Term:
        return variable if term == variable_of(bound) else rebuild(term, renamed)

    assert type(bound) is App and type(bound.function) is Bind
    return renamed(bound.function.body)


def with_names(term: Term) -> Term:
    if type(term) is not Bind:
        return rebuild(term, with_names)
    variable = fresh(term.hint)
    return App(Bind(term.kind, with_names(instantiate(term.body, variable)), term.hint, term.origin), (variable,))


def without_names(term: Term) -> Term:
    match term:
        case App(Bind(kind, body, hint, origin), (variable,)):
            return Bind(kind, abstract(without_names(body), variable), hint, origin)
    return rebuild(term, without_names)


def is_set(term: Term) -> bool:
    return type(term) is App and is_lambda(term.function)


def variable_of(term: Term) -> Term:
    assert type(term) is App
    return term.args[0]


def atom(name: str, *args: Term) -> Term:
    return App(Const(name), args)


def conjuncts_of(term: Term) -> list[Term]:
    return list(term.args) if type(term) is Op and term.name == "and" else [term]
