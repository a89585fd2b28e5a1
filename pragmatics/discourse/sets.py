"""Formulas for being one of a plural referent. A set is all that met what was said of it (Kamp and Reyle 1993)."""

from __future__ import annotations

from collections.abc import Mapping

from pragmatics.discourse.referents import Hole, Referent
from pragmatics.discourse.variables import binder, listed, replaced
from semparse.logic import TRUE, Op, Term, connect, operator


def membership(referent: Referent, member: Term, standing: Mapping[Term, Term]) -> Term:
    """That something is the referent, or one of them. `standing` has what some variables of its frame now are."""
    if referent.members:
        return connect("or", *[membership(each, member, standing) for each in referent.members])
    own = referent.term in dict(referent.frame) and referent.term not in standing
    formula = TRUE if own else listed(member, referent.term)
    for variable, condition in reversed(referent.frame):
        if variable not in standing:
            formula = connect("and", condition, formula)
            formula = formula if own and variable == referent.term else binder("exists", variable, formula)
    return replaced(formula, {**standing, referent.term: member} if own else standing)


def valued(referent: Referent, values: Mapping[Term, Term]) -> Referent:
    if not values:
        return referent
    own = {variable for variable, _ in referent.frame}
    values = {variable: value for variable, value in values.items() if variable not in own}
    return referent._replace(
        term=replaced(referent.term, values),
        description=replaced(referent.description, values),
        frame=tuple((variable, replaced(condition, values)) for variable, condition in referent.frame),
        members=tuple(valued(each, values) for each in referent.members),
    )


def fellow(group: Referent, hole: Hole, limits: Mapping[Term, Term], values: Mapping[Term, Term]) -> Term | None:
    """That a reciprocal's variable is another member of a plural, if it stands beside that plural."""
    beside = [replaced(each, values) for each in hole.beside]
    if not any(each.term in beside for each in group.members or [group]):
        return None
    if group.members:
        rest = tuple(each for each in group.members if each.term not in beside)
        return membership(group._replace(members=rest), hole.member, {}) if rest else None
    limit = replaced(replaced(limits.get(group.term, TRUE), values), {group.term: hole.member})
    different = Op("not", (Op("=", (hole.member, group.term)),))
    return None if operator(limit) == "=" else connect("and", limit, different)
