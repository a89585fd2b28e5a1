"""Whether a referent suits an anaphor, and how well: a cost, in the manner of centering (Grosz et al. 1995).

Each sentence back costs more than not being a subject does, and a gender that must be guessed costs a little.
"""

from __future__ import annotations

from typing import NamedTuple

from pragmatics.discourse.knowledge import Facts, Knowledge
from pragmatics.discourse.referents import Hole, Referent
from pragmatics.discourse.variables import free, kinds_of
from semparse.logic import TRUE, Const, Term, connect, operator, parts, subterms
from semparse.semantics.settling import displayed

TURN, NO_SUBJECT, OBLIQUE, GUESS, STRETCH = 2.0, 1.0, 0.25, 0.5, 10.0
AHEAD, BRIDGE = 3.5, 0.5  # for an antecedent that is yet to come, and for being only a part of one
RECENT = 3  # for how many sentences a name of which nothing is known may be guessed to suit a pronoun


def distance(referent: Referent, turn: int) -> float:
    role = 0 if referent.mention.subject else NO_SUBJECT + OBLIQUE * referent.mention.oblique
    return TURN * (turn - referent.turn) + role


class Suitability(NamedTuple):
    hole: Hole
    description: Term  # what stands there if nothing is picked up
    other: bool  # whether the phrase is said to be another one
    turn: int
    knowledge: Knowledge
    facts: Facts

    def __call__(self, referent: Referent) -> float | None:
        """The cost of picking up a referent, or None if it does not suit."""
        if self.hole.kind == "pronoun":
            return self._singular(referent)
        if self.hole.kind == "plural":
            return self._plural(referent)
        return 0 if (self._is_like if self.hole.kind == "other" else self._is_described)(referent) else None

    def bridge(self, referent: Referent) -> Term | None:
        """The relation by which a bare description can be of a part of the referent."""
        if self.hole.kind != "definite" or self.other or referent.is_set or referent.mention.plural:
            return None
        variable, body = parts(self.description)
        nouns = kinds_of(variable, body)
        for each in self.knowledge.declared.bridges if nouns and words(body) <= set(nouns) else ():
            if nouns[-1] in each.names["parts"] and self.knowledge.above(referent.kinds) & each.names["wholes"]:
                return each.term
        return None

    def _singular(self, referent: Referent) -> float | None:
        assert self.hole.anaphor
        lines, gender, knowledge = self.hole.anaphor.names, self.hole.anaphor.gender, self.knowledge
        if referent.mention.plural:
            return None
        kinds = knowledge.kinds(referent, self.facts)
        if kinds & knowledge.declared.genders - gender or knowledge.nature(referent) & lines["never"]:
            return None
        if kinds & gender:
            return 0
        if kinds & lines["prefers"]:
            return GUESS
        if type(referent.identity) is Const:
            return GUESS if self.turn - referent.turn <= RECENT else None
        return STRETCH * bool(lines["prefers"])

    def _plural(self, referent: Referent) -> float | None:
        if referent.mention.plural:
            return 0
        if referent.is_set or referent.universal:  # everyone loves their mother
            return GUESS
        if type(referent.identity) is not Const:
            return None
        return None if self.knowledge.kinds(referent, self.facts) & self.knowledge.declared.genders else STRETCH

    def _is_like(self, referent: Referent) -> bool:
        """Whether it is one thing with the same noun. Of a set it is not known which members were meant."""
        own = self.hole.reach.referents[self.hole.mention.span].kinds
        nouns = [each for each in own if Const(each) not in self.knowledge.declared.anaphors]
        return bool(nouns) and not referent.other and not referent.is_set and nouns[-1] in self._known(referent)

    def _is_described(self, referent: Referent) -> bool:
        """Whether a description says nothing that is new of it."""
        plural = self.hole.kind == "definites"
        variable, body = (self.hole.member, self.description) if plural else parts(self.description)
        if self.other:
            body = connect("and", *[each for each in parts(body) if operator(each) != "not"], TRUE)
        nouns = set(kinds_of(variable, body))
        if not nouns or not nouns <= self._known(referent) or referent.mention.plural != plural:
            return False
        if (self.other and not referent.other) or free(body) - {variable}:
            return False
        rest, said = words(body) - nouns, words(referent.description)
        if plural and (rest or referent.universal):
            return False  # a plural that can stand alone is about all that fit it
        if referent.turn == self.turn and said <= set(referent.kinds):
            return False  # that there is one singles none out, and is left to filter the presupposition
        return rest <= self._above(said)

    def _known(self, referent: Referent) -> set[str]:
        return self._above({*referent.kinds, *self.facts.get(referent.term, ())})

    def _above(self, kinds: set[str]) -> set[str]:
        return self.knowledge.above(kinds) if self.knowledge.at_hand else kinds


def words(formula: Term) -> set[str]:
    return {each.name for each in subterms(displayed(formula)) if type(each) is Const}
