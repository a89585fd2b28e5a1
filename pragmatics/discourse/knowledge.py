"""What is known of a referent without proof: its nouns, what the taxonomy puts above them, and its name's gender."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from pragmatics.discourse.declarations import Declarations
from pragmatics.discourse.referents import Referent
from pragmatics.discourse.variables import kinds_of
from semparse.logic import Const, Term

if TYPE_CHECKING:
    from semparse.inference import Axioms

Facts = Mapping[Term, frozenset[str]]  # the one-place predicates that have been stated of each thing


class Knowledge:
    def __init__(self, declared: Declarations, axioms: Axioms | None) -> None:
        self.declared, self._axioms = declared, axioms
        self.at_hand = axioms is not None  # reading the axioms costs more than a parse, so only a pronoun does it

    @cached_property
    def axioms(self) -> Axioms:
        return self._axioms or self.declared.axioms

    def above(self, words: Iterable[str]) -> set[str]:
        from semparse.inference.taxonomy import reach

        return {each for word in words for each in reach(word, self.axioms.implied)}

    def nature(self, referent: Referent) -> set[str]:
        """What its own nouns say that it is, or the axioms say of its name."""
        kinds = set(referent.kinds)
        if type(name := referent.identity) is Const:
            kinds.update(link.word for link in self.axioms.named.get(name.name, ()))
            kinds.update(kind for axiom in self.axioms.formulas for kind in kinds_of(name, axiom.formula))
        return self.above(kinds)

    def kinds(self, referent: Referent, facts: Facts) -> set[str]:
        """With what has been said of it since; and, if nothing else gives a gender, the usual one for its name."""
        kinds, name = self.nature(referent) | self.above(facts.get(referent.term, ())), referent.identity
        if type(name) is Const and kinds.isdisjoint(self.declared.genders):
            first = name.name.partition("_")[0]
            kinds.update(*[each.gender for each in self.declared.anaphors.values() if first in each.names["names"]])
        return kinds
