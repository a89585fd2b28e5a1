"""What a reading adds to a discourse besides its formula."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from semparse.logic import Bind, Const, Op, Term, Var, instantiate, rebuild
from semparse.logic.terms import Span


class Resolution(NamedTuple):
    """An anaphor's words, those of what it was taken for, and how many sentences back they are."""

    anaphor: str
    antecedent: str
    back: int
    relation: str = "="  # or ≠, where it is taken for something else

    def __str__(self) -> str:
        return f"{self.anaphor} {self.relation} {self.antecedent}"


class Contribution(NamedTuple):
    witnesses: Mapping[tuple[Span, str], Const]  # by origin and hint, what later readings call its indefinites
    assumed: tuple[Term, ...]  # what its pronouns take for granted, such as a gender
    defeasible: tuple[Term, ...]  # the descriptions whose uniqueness is only a default
    memory: object  # the layer's own

    def witnessed(self, formula: Term, wanted: Collection[Term] | None = None) -> Term:
        """One of the reading's formulas, with names for its outermost indefinites, or for those that are wanted."""
        names = {key: name for key, name in self.witnesses.items() if wanted is None or name in wanted}

        def name(term: Term) -> Term:
            if type(term) is Bind and term.kind == "exists" and term.origin:
                if witness := names.pop((term.origin, term.hint), None):
                    return name(instantiate(term.body, witness))
                return rebuild(term, name)
            if type(term) is Op and term.name == "presup":
                body = name(term.args[1])
                return Op("presup", (name(term.args[0]), body), term.origin)
            return rebuild(term, name) if type(term) is Op and term.name == "and" else term

        return name(formula) if names else formula


def without_uniqueness(formula: Term, descriptions: Sequence[Term]) -> Term:
    """With each of some descriptions being of one thing that is meant, however many others fit it."""
    inner = rebuild(formula, lambda part: without_uniqueness(part, descriptions))
    if type(inner) is not Bind or inner.kind != "iota" or formula not in descriptions:
        return inner
    meant = Op("=", (Var(0), Const(f"iota_{descriptions.index(formula) + 1}")))
    return inner.over(Op("and", (inner.body, meant)))
