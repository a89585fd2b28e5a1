"""Gives a world the sums that a plural formula needs, and the relation `member` between atoms and them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import chain, combinations

from semparse.errors import SemparseError
from semparse.limits import SUMS
from semparse.logic import Const, Op, Term, bind, free_variables, substitute
from semparse.logic.mereology import (
    ATOM,
    EVERYTHING,
    MEMBER,
    among,
    by_membership,
    is_fusion,
    presupposing,
    sums_needed,
)
from semparse.logic.operations import bind_all, new_variable, opening
from semparse.world.evaluator import as_term
from semparse.world.model import Entry, Model, Relation, listed, sort_entries
from semparse.world.names import Entity, Point, Sum, Tagged, atoms_of, sum_of

ATOMS = Tagged("atom")  # of the sums that a world's facts mention

Valuer = Callable[[Model, Term], object]


def summed_atoms(entries: Mapping[str, Entry]) -> Entry:
    names, facts, _, _ = sort_entries(entries)
    entities = chain(names.values(), *chain(*facts.values()))
    return [(atom,) for each in entities if type(each) is Sum for atom in sorted(each.tag, key=str)]


def with_sums(model: Model, term: Term, value: Valuer) -> tuple[Model, Term]:
    """The result has no `ATOMS`, as it needs no more sums. A world's own `member` or `atom` keeps its meaning."""
    if model.schema:
        raise SemparseError(f"'{model.name}' has tables or dates, so its entities have no sums")
    own = {each: listed(each.name) for each in (MEMBER, ATOM) if each.name in model.relations}
    model = replace(model, relations={own.get(Const(name), name): it for name, it in model.relations.items()})
    term = substitute(term, {old: Const(new) for old, new in own.items()})
    plural = model.extended({ATOMS: Relation([])})

    def atoms(predicate: Term) -> frozenset[Entity]:
        things = value(plural, predicate) if predicate != EVERYTHING else [it for it in model.codes if type(it) is str]
        return frozenset[Entity]().union(*map(atoms_of, things)) if isinstance(things, list) else frozenset()

    def named(part: Term) -> Term:
        """With each sum that depends on no variable worked out, however large it is."""
        if is_fusion(part) and all(model.knows(each.name) for each in free_variables(part)):
            atom = new_variable("x")
            if found := atoms(bind("lambda", atom, presupposing([part], among(atom, part)))):
                return as_term(sum_of(found))
        return opening(part, named)

    term = named(term)
    if is_fusion(term):
        term = bind("iota", whole := new_variable("x"), Op("=", (whole, term)))
    sums = [each.name for each in free_variables(term) if type(each.name) is Sum]
    unknown = [each for each in free_variables(term) if not model.knows(each.name) and each.name not in sums]
    things: list[Entity] = [*[each for each in model.codes if type(each) is not Point], *sums]
    for predicate in sorted(sums_needed(bind_all("lambda", unknown, term)), key=str):
        pool = sorted(atoms(predicate), key=str)
        fault = f"a variable ranges over the sums of {len(pool):,} atoms: restrict it, as with *dog(x)"
        SUMS.check(2 ** len(pool), fault)
        things += [sum_of(each) for size in range(2, len(pool) + 1) for each in combinations(pool, size)]
    members = [(atom, each) for each in dict.fromkeys(things) for atom in atoms_of(each)]
    model = replace(model, relations={name: it for name, it in model.relations.items() if name != ATOMS})
    return model.with_facts({MEMBER.name: members}), by_membership(term)
