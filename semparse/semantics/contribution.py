"""What a reading adds to a discourse besides its formula: discourse referents, and what its anaphors assume."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from semparse.logic import Bind, Const, Op, Term, Var, instantiate, operator, rebuild, subterms
from semparse.logic.terms import Span

WitnessKey = tuple[Span, int]  # an existential's origin, and how many binders of that origin enclose it


class Resolution(NamedTuple):
    """A resolved anaphor, such as `it = a cat`, and how many sentences back its antecedent is."""

    anaphor: str
    antecedent: str
    back: int
    relation: str = "="  # or ≠, where it is taken for something else

    def __str__(self) -> str:
        return f"{self.anaphor} {self.relation} {self.antecedent}"


class Contribution(NamedTuple):
    witnesses: Mapping[WitnessKey, Const]  # Skolem constants for its indefinites
    assumed: tuple[Term, ...]  # what its pronouns take for granted, such as a gender
    defeasible: tuple[Term, ...]  # the descriptions whose uniqueness is only a default
    record: object  # the anaphora layer's record of the sentence

    def witnessed(self, formula: Term, wanted: Collection[Term] | None = None) -> Term:
        """A view of the reading with its outermost indefinites, or the wanted ones, Skolemised: `dog(dog_1_1)`."""
        names = {key: name for key, name in self.witnesses.items() if wanted is None or name in wanted}

        def name(term: Term, around: tuple[Span, ...]) -> Term:
            if type(term) is Bind and term.kind == "exists" and (origin := term.origin):
                if witness := names.pop((origin, around.count(origin)), None):
                    return name(instantiate(term.body, witness), (*around, origin))
                return term.over(name(term.body, (*around, origin)))
            if type(term) is Op and term.name == "presup":
                body = name(term.args[1], around)
                return Op("presup", (name(term.args[0], around), body), term.origin)
            return rebuild(term, lambda part: name(part, around)) if operator(term) == "and" else term

        return name(formula, ()) if names else formula


def without_uniqueness(formula: Term, descriptions: Sequence[Term], others: Sequence[Term]) -> Term:
    """With each of some descriptions as one thing that is meant, however many fit it: `ιx.(dog(x) ∧ x = iota_1)`.

    The names are new to `others`, the formulas of the whole argument.
    """
    inner = rebuild(formula, lambda part: without_uniqueness(part, descriptions, others))
    if type(inner) is not Bind or inner.kind != "iota" or formula not in descriptions:
        return inner
    meant = new_name(f"iota_{descriptions.index(formula) + 1}", lambda name: any(name in subterms(it) for it in others))
    return inner.over(Op("and", (inner.body, Op("=", (Var(0), meant)))))


def new_name(spelling: str, is_taken: Callable[[Const], bool]) -> Const:
    """A made-up name that users may see. It gains underscores until it is none of theirs."""
    return new_name(f"{spelling}_", is_taken) if is_taken(Const(spelling)) else Const(spelling)
