"""Finds the marks and macros in a grammar's meaning, as the last step of reading it."""

from __future__ import annotations

import re

from semparse.logic.operations import apply, connect, parts, rebuild
from semparse.logic.sorts import SORTS, E
from semparse.logic.terms import FALSE, TRUE, App, Bind, Const, Free, Op, Term, Var

_NOT_AN_ENTITY = re.compile(r"[a-df-t][0-9]*|[A-Z].*")  # the convention for a variable that declares no type


def marked(term: Term, binders: tuple[Bind, ...] = ()) -> Term:
    """With each mark as an operator, as in `island(p)`. Said of an entity, as in `island(hawaii)`, it is a word."""
    if type(term) not in (App, Bind, Op):
        return term
    inner = (*binders, term) if type(term) is Bind else binders
    term = rebuild(term, lambda part: marked(part, inner))
    if type(term) is not App or type(term.function) is not Const or term.function.quoted:
        return term
    name, args = term.function.name, term.args
    match name, args:
        case ("speech_act", (Const(), _)) | ("let", (Const(), _, _)):
            return Op(name, args)
        case ("event", (Bind("lambda"),)) | ("outscopes", (_, _)):
            return Op(name, args)
        case "scope" | "island" | "detail" | "implicature", (arg,) if not _is_entity(arg, binders):
            return Op(name, args)
        case "scope" | "detail", (arg, _) if parts(arg):
            return Op(name, args)
        case "joined", (first, second, *rest):
            return apply(connect(name, first, second), *rest)
        case "computed", (sum_,):
            return connect(name, sum_)
    return term


def binds_entity(binder: Bind) -> bool:
    return binder.sort in (E, *SORTS) if binder.sort else not _NOT_AN_ENTITY.match(binder.hint)


def _is_entity(term: Term, binders: tuple[Bind, ...]) -> bool:
    if type(term) is Var:
        return binds_entity(binders[~term.index])
    return (type(term) is Const and term not in (TRUE, FALSE)) or (type(term) is Free and term.name[0] not in "$?")
