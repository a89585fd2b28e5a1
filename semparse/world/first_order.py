"""Rewrites generics, intensions and plurals in terms of relations between entities."""

from __future__ import annotations

from semparse.errors import UnknownNameError
from semparse.logic import App, Bind, Const, E, Op, Term, Var, builtin, subterms
from semparse.logic.higher_order import is_higher_order, second_order
from semparse.logic.operators import CONNECTIVES, TABLE
from semparse.world.generics import without_generics
from semparse.world.intensions import ends_in_worlds, extensional, is_intensional
from semparse.world.model import Model
from semparse.world.plurals import ATOMS, Valuer, with_sums
from semparse.world.signature import head

_GEN = Const("GEN")
_RESERVED = {each.name for each in TABLE}


def attitude_verbs(model: Model) -> set[str]:
    whole = model.intensional
    listed = [name for name in model.relations if ends_in_worlds(whole, name)] if whole else []
    return {*listed, *[each.verb for each in model.attitudes]}


def is_plain_sentence(model: Model, term: Term) -> bool:
    """Whether it has only quantifiers, connectives and a world's relations, so that it needs no rewriting or check."""
    is_plain_world = not (model.schema or model.sorts or model.intensional or model.points or model.attitudes)
    return (
        is_plain_world and not term.holds and not term.loose and ATOMS not in model.relations and _is_plain(model, term)
    )


def _is_plain(model: Model, term: Term) -> bool:
    if type(term) is Bind:
        return term.sort in (None, E) and _is_plain(model, term.body)
    if type(term) is Op:
        return term.name in CONNECTIVES and all(_is_plain(model, each) for each in term.args)
    if type(term) is not App or type(term.function) is not Const:
        return False
    name = term.function.name
    if name in _RESERVED or model.arities(name) != [len(term.args)]:
        return False
    return all(type(each) is Var or _is_name(model, each) for each in term.args)


def _is_name(model: Model, term: Term) -> bool:
    return type(term) is Const and term.name not in model.definitions and model.denotation(term.name) is not None


def first_order(model: Model, term: Term, value: Valuer) -> tuple[Model, Term]:
    """Of a reduced term. Quantifiers over sets, and beliefs that are stated, are left to `second_order`."""
    used = {head(part)[0]: part for part in subterms(term) if part == _GEN or (part.size > 1 and builtin(part))}
    if is_higher_order(term):
        term = second_order(term)
    if "GEN" in used:
        term = without_generics(model, term)
    if (whole := model.intensional) and is_intensional(whole, term):
        model, term = whole, extensional(whole, term)
    for name, part in used.items() if not model.points else ():
        if builtin(part, "modal", "intensional") and not model.knows(name) and not model.attitudes:
            lack = "times, which %times lists" if name in ("PAST", "FUT") else "possible worlds, which %worlds lists"
            raise UnknownNameError(f"'{model.name}' has no {lack}, so it cannot evaluate '{name}'")
    if ATOMS in model.relations or any(builtin(part, "plural") for part in used.values()):
        return with_sums(model, term, value)
    return model, term
