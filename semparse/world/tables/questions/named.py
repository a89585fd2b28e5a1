"""Terms with every binder opened, so that a part can be moved without shifting. `∃x.p` is kept as `(∃.p)(x)`."""

from __future__ import annotations

from semparse.logic import (
    TRUE,
    App,
    Bind,
    Const,
    Free,
    Term,
    abstract,
    free_variables,
    fresh,
    rebuild,
    substitute,
    unbind,
)
from semparse.logic.shapes import is_lambda


def new_variable(hint: str) -> Free:
    return fresh(Bind("exists", TRUE, hint))


def binder(kind: str, variable: Term, body: Term) -> Term:
    assert type(variable) is Free and variable.binder
    return App(variable.binder.recast(kind, body), (variable,))


def opened(bound: Term, variable: Term) -> Term:
    """A binder's body, said of another variable."""

    def renamed(term: Term) -> Term:
        return variable if term == variable_of(bound) else rebuild(term, renamed)

    assert type(bound) is App and type(bound.function) is Bind
    return renamed(bound.function.body)


def with_names(term: Term) -> Term:
    if type(term) is not Bind:
        return rebuild(term, with_names)
    variable, body = unbind(term)
    return App(term.over(with_names(body)), (variable,))


def without_names(term: Term) -> Term:
    match term:
        case App(Bind() as bound, (variable,)):
            return bound.over(abstract(without_names(bound.body), variable))
    return rebuild(term, without_names)


def spelt(term: Term) -> str:
    """For a message, with the variables of outer binders spelt as those are."""
    term = without_names(term)
    return str(substitute(term, {free: Free(free.binder.hint) for free in free_variables(term) if free.binder}))


def is_set(term: Term) -> bool:
    return type(term) is App and is_lambda(term.function)


def variable_of(term: Term) -> Term:
    assert type(term) is App
    return term.args[0]


def atom(name: str, *args: Term) -> Term:
    return App(Const(name), args)
