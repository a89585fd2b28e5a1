"""A formula for a world, which does not know the names that a discourse has given to its indefinites."""

from __future__ import annotations

from collections.abc import Sequence

from semparse import Reading
from semparse.logic import App, Bind, Term, abstract, builtin, connect, is_lambda, rebuild, shift, subterms


def standalone(formula: Term, earlier: Sequence[Reading]) -> Term:
    """With each such name as something of which all is true that the earlier statements say of it."""
    told = [(each.contribution, each) for each in earlier if each.contribution and each.force in (None, "statement")]
    names = {name: None for added, _ in told for name in added.witnesses.values()}
    wanted, facts = names.keys() & subterms(formula), list[Term]()
    said = [added.witnessed(each.formula) for added, each in told] if wanted else []
    known = -1
    while known < len(wanted):  # what is said of one may bring in others
        known, facts = len(wanted), [each for each in said if not wanted.isdisjoint(subterms(each))]
        wanted |= names.keys() & {part for each in facts for part in subterms(each)}

    def close(term: Term) -> Term:
        if is_lambda(term):
            return rebuild(term, close)
        if type(term) is App and builtin(term) == "count":
            return App(term.function, (close(term.args[0]),))
        term = connect("and", *facts, term)
        for name in reversed([each for each in names if each in wanted]):
            term = Bind("exists", abstract(shift(term, 1), name))
        return term

    return close(formula) if wanted else formula
