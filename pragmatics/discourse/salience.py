"""Whether a referent suits an anaphor, and how well: a cost, in the manner of centering (Grosz et al. 1995).

Each sentence back costs more than not being a subject does, and a gender that must be guessed costs a little.
"""

from __future__ import annotations

from pragmatics.discourse.knowledge import Facts, Knowledge
from pragmatics.discourse.referents import Hole, Referent
from pragmatics.discourse.variables import kinds_of
from semparse.logic import Const, Term, subterms
from semparse.semantics.settling import displayed

TURN, NO_SUBJECT, OBLIQUE, GUESS, STRETCH = 2.0, 1.0, 0.25, 0.5, 10.0


def distance(referent: Referent, turn: int) -> float:
    role = 0 if referent.mention.subject else NO_SUBJECT + OBLIQUE * referent.mention.oblique
    return TURN * (turn - referent.turn) + role


def agreement(hole: Hole, referent: Referent, knowledge: Knowledge, facts: Facts) -> float | None:
    """The cost of a pronoun's picking up a referent, or None if it cannot."""
    assert hole.anaphor
    named, lines = type(referent.identity) is Const, hole.anaphor.names
    if hole.kind == "plural":
        if referent.is_set or referent.mention.plural:
            return GUESS * (not referent.mention.plural)
        if referent.universal:  # everyone loves their mother
            return GUESS
        return STRETCH if named and knowledge.kinds(referent, facts).isdisjoint(knowledge.declared.genders) else None
    if referent.mention.plural:
        return None
    kinds, own = knowledge.kinds(referent, facts), knowledge.nature(referent)
    if kinds & knowledge.declared.genders - hole.anaphor.gender or own & lines["never"]:
        return None
    if kinds & hole.anaphor.gender:
        return 0
    return GUESS if named or kinds & lines["prefers"] else STRETCH if lines["prefers"] else 0


def describes(description: Term, variable: Term, referent: Referent, knowledge: Knowledge, facts: Facts) -> bool:
    """Whether a description says nothing that is new of a referent."""
    nouns, known = set(kinds_of(variable, description)), {*referent.kinds, *facts.get(referent.term, ())}
    if not nouns or not nouns <= (knowledge.above(known) if knowledge.at_hand else known):
        return False
    rest = words(description) - nouns
    said = words(referent.description) if rest else rest
    return rest <= (knowledge.above(said) if knowledge.at_hand else said)


def words(formula: Term) -> set[str]:
    return {each.name for each in subterms(displayed(formula)) if type(each) is Const}
