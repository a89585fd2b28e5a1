"""The entries of a conversation's common ground."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from semparse import Reading, Term
from semparse.inference.relevance import Belief
from semparse.logic import Const, conjuncts
from semparse.semantics.contribution import WitnessKey


@dataclass(frozen=True, eq=False)
class GroundEntry(Belief):
    turn: int
    said: str
    reading: Reading = field(repr=False)
    doubtful: bool = False  # the prover could not tell whether it fits the earlier ones

    @cached_property
    def conjuncts(self) -> frozenset[Term]:
        """What follows from it with no proof: its conjuncts, and the statement before it was Skolemised."""
        said = [self.reading.eventful] if self.witnesses else []
        return frozenset([self.formula, *said, *conjuncts(self.formula)])

    @property
    def witnesses(self) -> Mapping[WitnessKey, Const]:
        return self.reading.contribution.witnesses if self.reading.contribution else {}

    @property
    def shown(self) -> str:
        """The sentence; or what it took for granted, if that is all that it added."""
        if self.reading.is_statement:
            return f"{self.said}  {self.reading}"
        granted = [str(each.formula) for each in self.reading.presuppositions if each.outcome != "weak"]
        return f"{self.said}  presupposing {' and '.join(granted) or self.formula}"

    def __str__(self) -> str:
        said = self.said.removesuffix(".")
        cited = f'turn {self.turn} "{said}"'
        return cited if self.reading.is_statement else f"what {cited} took for granted"


Entries = Sequence[GroundEntry]


def has_used(ground: Iterable[GroundEntry], words: Container[str]) -> bool:
    return any(name in words for each in ground for name, _ in each.words.predicates)
