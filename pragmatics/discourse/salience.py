"""Agreement and salience: the cost of a referent as an antecedent, in the manner of centering (Grosz et al. 1995).

Each sentence back costs more than not being a subject does, and a gender that must be guessed costs a little.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from pragmatics.discourse.declarations import Declarations
from pragmatics.discourse.dynamic_binding import free, kinds_of
from pragmatics.discourse.referents import Referent, UnresolvedAnaphor
from semparse.logic import TRUE, Const, Free, Term, connect, constants, operator, parts
from semparse.semantics.lets import displayed

if TYPE_CHECKING:
    from semparse.inference import Axioms

TURN, NO_SUBJECT, OBLIQUE, GUESS, STRETCH = 2.0, 1.0, 0.25, 0.5, 10.0
AHEAD, BRIDGE = 3.5, 0.5  # for an antecedent that is yet to come, and for being only a part of one
RECENT = 3  # for how many sentences a name of which nothing is known may be guessed to suit a pronoun


def distance(referent: Referent, turn: int) -> float:
    mention = referent.mention
    role = 0 if mention.subject else NO_SUBJECT + OBLIQUE if mention.oblique else NO_SUBJECT
    return TURN * (turn - referent.turn) + role


StatedKinds = Mapping[Term, frozenset[str]]  # the one-place predicates that have been stated of each thing


class KindLookup:
    """The kinds of a referent that need no proof: its nouns, their hypernyms, and the gender of its name."""

    def __init__(self, declared: Declarations, axioms: Axioms | None) -> None:
        self.declared, self._axioms = declared, axioms
        self.has_axioms = axioms is not None  # reading the axioms costs more than a parse, so only a pronoun does it

    @cached_property
    def axioms(self) -> Axioms:
        return self._axioms or self.declared.axioms

    def above(self, words: Iterable[str]) -> set[str]:
        from semparse.inference.taxonomy import reach

        return {each for word in words for each in reach(word, self.axioms.implied)}

    def pronouns(self, words: set[str]) -> list[tuple[Term, bool]]:
        """For something with this name or these nouns: each that may do, and whether it is the one."""
        declared, names = self.declared, {word.partition("_")[0] for word in words}
        singular = [each for each in declared.anaphors.values() if each.kind == "pronoun"]
        if not singular or words & declared.phrases.names["never"]:
            return []
        kinds = self.above(words)
        fitting = [each for each in singular if each.gender & kinds or each.names["names"] & names]
        possible = fitting or [each for each in singular if kinds.isdisjoint(each.names["never"])]
        return [(each.term, len(possible) == 1) for each in possible]

    def inherent_kinds(self, referent: Referent) -> set[str]:
        """What its own nouns say that it is, or the axioms say of its name."""
        kinds = set(referent.kinds)
        if type(name := referent.identity) is Const:
            kinds.update(link.word for link in self.axioms.named.get(name.name, ()))
            kinds.update(kind for axiom in self.axioms.formulas for kind in kinds_of(name, axiom.formula))
        return self.above(kinds)

    def kinds(self, referent: Referent, facts: StatedKinds) -> set[str]:
        """With what has been said of it since; and, if nothing else gives a gender, the usual one for its name."""
        kinds, name = self.inherent_kinds(referent) | self.above(facts.get(referent.term, ())), referent.identity
        if type(name) is Const and kinds.isdisjoint(self.declared.genders):
            first = name.name.partition("_")[0]
            kinds.update(*[each.gender for each in self.declared.anaphors.values() if first in each.names["names"]])
        return kinds


class Suitability(NamedTuple):
    anaphor: UnresolvedAnaphor
    description: Term  # what stands there if nothing is picked up
    other: bool  # whether the phrase is said to be another one
    turn: int
    lookup: KindLookup
    facts: StatedKinds

    def __call__(self, referent: Referent) -> float | None:
        """The cost of picking up a referent, or None if it does not suit."""
        if self.anaphor.kind == "pronoun":
            return self._singular(referent)
        if self.anaphor.kind == "plural":
            return self._plural(referent)
        return 0 if (self._is_like if self.anaphor.kind == "other" else self._is_described)(referent) else None

    def bridge(self, referent: Referent) -> Term | None:
        """The relation by which a bare description can be of a part of the referent."""
        if self.anaphor.kind != "definite" or self.other or referent.is_set or referent.mention.plural:
            return None
        variable, body = parts(self.description)
        nouns = kinds_of(variable, body)
        for each in self.lookup.declared.bridges if nouns and words(body) <= set(nouns) else ():
            if nouns[-1] in each.names["parts"] and self.lookup.above(referent.kinds) & each.names["wholes"]:
                return each.term
        return None

    def _singular(self, referent: Referent) -> float | None:
        assert self.anaphor.declaration
        lines, gender, lookup = self.anaphor.declaration.names, self.anaphor.declaration.gender, self.lookup
        if referent.mention.plural:
            return None
        kinds = lookup.kinds(referent, self.facts)
        if kinds & lookup.declared.genders - gender or lookup.inherent_kinds(referent) & lines["never"]:
            return None
        if kinds & gender:
            return 0
        if kinds & lines["prefers"]:
            return GUESS
        if type(referent.identity) is Const:
            guess = GUESS if lines["prefers"] else NO_SUBJECT + GUESS  # a name is more often a person's than a thing's
            return guess if self.turn - referent.turn <= RECENT else None
        if not lines["prefers"]:
            return 0
        if referent.mention.subject and referent.mention.preposed and type(referent.term) is Free:
            return NO_SUBJECT + GUESS  # "If a superhero is tired, he rests"
        return None if referent.mention.oblique else STRETCH  # "By this time her skin itched"

    def _plural(self, referent: Referent) -> float | None:
        if referent.mention.plural:
            return 0
        if referent.is_set or referent.universal:  # everyone loves their mother
            return GUESS
        if type(referent.identity) is not Const:  # if a student fails, they repeat
            is_earlier = referent.turn == self.turn and referent.mention.span[1] <= self.anaphor.mention.span[0]
            if not (is_earlier and referent.mention.subject and type(referent.term) is Free):
                return None
            preferred = self.anaphor.declaration.names["prefers"] if self.anaphor.declaration else frozenset()
            return GUESS if preferred.intersection(referent.kinds) else NO_SUBJECT + GUESS
        return None if self.lookup.kinds(referent, self.facts) & self.lookup.declared.genders else STRETCH

    def _is_like(self, referent: Referent) -> bool:
        """Whether it is one thing with the same noun. Of a set it is not known which members were meant."""
        own = self.anaphor.accessible.referents[self.anaphor.mention.span].kinds
        nouns = [each for each in own if Const(each) not in self.lookup.declared.anaphors]
        if not nouns or referent.other or referent.is_set:
            return False
        return nouns[-1] in self._known(referent) or self._may_be(referent, nouns[-1])

    def _may_be(self, referent: Referent, noun: str) -> bool:
        """Whether it is this sentence's subject, and a name that suits the noun: "John beat every other boy"."""
        if referent.turn != self.turn or not referent.mention.subject or type(referent.identity) is not Const:
            return False
        own, theirs = self.lookup.above(self.lookup.kinds(referent, self.facts)), self.lookup.above([noun])
        genders = self.lookup.declared.genders
        return bool(own & theirs - genders) and theirs & genders <= own

    def _is_described(self, referent: Referent) -> bool:
        """Whether a description says nothing that is new of it."""
        plural = self.anaphor.kind == "definites"
        variable, body = (self.anaphor.member, self.description) if plural else parts(self.description)
        if self.other:
            body = connect("and", *[each for each in parts(body) if operator(each) != "not"], TRUE)
        pointing = self.lookup.declared.phrases.names["pointing"]
        if pointing.intersection(referent.kinds) - words(body) and words(body) & pointing:
            return False  # this dog is not that dog
        nouns = set(kinds_of(variable, body)) - pointing
        if not nouns or not nouns <= self._known(referent) or referent.mention.plural != plural:
            return False
        if (self.other and not referent.other) or free(body) - {variable}:
            return False
        rest, said = words(body) - nouns - pointing, words(referent.description)
        if plural and (rest or referent.universal):
            return False  # a plural that can stand alone is about all that fit it
        if referent.turn == self.turn and said <= set(referent.kinds):
            return False  # that there is one singles none out, and is left to filter the presupposition
        return rest <= self._above(said)

    def _known(self, referent: Referent) -> set[str]:
        return self._above({*referent.kinds, *self.facts.get(referent.term, ())})

    def _above(self, kinds: set[str]) -> set[str]:
        return self.lookup.above(kinds) if self.lookup.has_axioms else kinds


def words(formula: Term) -> set[str]:
    return constants(displayed(formula))
