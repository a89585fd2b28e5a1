"""Fills a sentence's holes, in the order of the words, each with the referents that suit it, best first.

A pronoun cannot pick up another argument of its own predicate or event (condition B). A singular one that picks up
what depended on a quantifier puts its sentence under that quantifier again (Roberts 1989).
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pragmatics.discourse.knowledge import Facts, Knowledge
from pragmatics.discourse.mentions import Mention, covers, is_list, outermost
from pragmatics.discourse.referents import Hole, Reach, Referent, Walk
from pragmatics.discourse.salience import AHEAD, BRIDGE, Suitability, distance, words
from pragmatics.discourse.sets import fellow, membership, valued
from pragmatics.discourse.variables import binder, closed, free, kinds_of, moved, replaced
from semparse.logic import App, Const, Op, Term, connect, operator, parts
from semparse.logic.terms import Span
from semparse.semantics import Resolution

MAX_CANDIDATES = 4

Forced = Mapping[Span, Hashable]  # the identity that an anaphor must pick up, or None if it must stay as it is


class Binding(NamedTuple):
    """The choices so far. It is never changed."""

    values: Mapping[Term, Term]  # of the holes
    facts: Facts
    chosen: Mapping[Span, Referent]
    frame: Mapping[Term, Term]  # the variables that the sentence is to be under, and their conditions
    ranges: tuple[tuple[Term, Term], ...] = ()  # a set's variable, and that of a plural which runs over it
    unresolved: frozenset[tuple[str, str]] = frozenset()
    assumed: tuple[Term, ...] = ()
    resolutions: tuple[Resolution, ...] = ()


class _Candidate(NamedTuple):
    cost: float
    referent: Referent
    link: Term | None = None  # the relation by which the anaphor is only a part of it


class Binder:
    def __init__(
        self,
        walk: Walk,
        mentions: Sequence[Mention],
        earlier: Sequence[Referent],
        knowledge: Knowledge,
        forced: Forced,
        unresolved: Collection[tuple[str, str]],
    ) -> None:
        self.walk, self.mentions, self.earlier, self.knowledge, self.forced = walk, mentions, earlier, knowledge, forced
        self.unresolved = unresolved  # words that pointed outside the text in the last sentence, and so still do
        groups: dict[tuple[int, int, bool], list[Hole]] = {}
        for hole in walk.holes:
            start, end = hole.mention.span
            groups.setdefault((end, -start, hole.kind.startswith("definite")), []).append(hole)
        self._groups = [groups[key] for key in sorted(groups)]  # a phrase comes after those inside it
        self._others = {hole.mention.span for hole in walk.holes if hole.kind == "other"}
        self._spans = {variable: mention.span for variable, mention in walk.owners.items()}
        self._spans |= {each.term: each.mention.span for each in walk.constants if each.identity != each.term}

    def bindings(self, so_far: Binding, done: int = 0) -> Iterator[Binding]:
        if done == len(self._groups):
            yield so_far
            return
        holes = self._groups[done]
        kept = {hole.variable: replaced(hole.unresolved, so_far.values) for hole in holes}
        left = so_far._replace(values={**so_far.values, **kept}, unresolved=so_far.unresolved | {_key(holes[0])})
        for binding in self._choices(holes, so_far) or [left]:
            yield from self.bindings(binding, done + 1)

    def _choices(self, holes: list[Hole], so_far: Binding) -> list[Binding]:
        if holes[0].kind == "reciprocal":
            return self._reciprocal(holes, so_far)
        found: dict[Hashable, Binding] = {}
        for _, referent, link in sorted(self._candidates(holes[0], so_far), key=lambda each: each.cost):
            if len(found) < MAX_CANDIDATES and referent.identity not in found:
                binding = self._part(holes, referent, link, so_far) if link else self._bound(holes, referent, so_far)
                found |= {referent.identity: binding} if binding else {}
        return list(found.values())

    def _candidates(self, hole: Hole, so_far: Binding) -> list[_Candidate]:
        span, turn = hole.mention.span, self.walk.turn
        before = [each for each in self.mentions if each.span[0] < span[0]]
        local = [own for each in before if (own := self.referent(each, hole.reach, so_far))]
        outside = _key(hole) in self.unresolved and span not in self.forced
        behind, ahead = [*reversed(local), *(() if outside else self.earlier)], self._ahead(hole, so_far)
        if span in self.forced and hole.kind != "other":
            same = [each for each in (*behind, *ahead) if each.identity == self.forced[span]]
            return [_Candidate(distance(each, turn), each) for each in same]
        barred = self._barred(hole, so_far)
        behind, ahead = ([each for each in some if each.identity not in barred] for some in (behind, ahead))
        description = replaced(hole.unresolved, so_far.values)
        suits = Suitability(hole, description, span in self._others, turn, self.knowledge, so_far.facts)
        found = [_Candidate(cost + distance(each, turn), each) for each in behind if (cost := suits(each)) is not None]
        # A gender is not guessed in order to look ahead: "it" in "When it was dark, Rex barked" is not Rex.
        found += [_Candidate(AHEAD + distance(each, turn), each) for each in ahead if suits(each) == 0]
        latest = max((each.referent.turn for each in found), default=-1)  # a part may have been named since its whole
        return found + _bridges([each for each in behind if each.turn > latest and span not in self.forced], suits)

    def _barred(self, hole: Hole, so_far: Binding) -> set[Hashable]:
        beside = [each for each in hole.beside if self._spans.get(each) != hole.mention.span and hole.kind != "other"]
        found = {self._identity(each, so_far) for each in beside}
        groups = [each for each in so_far.chosen.values() if each.identity in found]
        return found | {member.identity for each in groups for member in each.members}

    def _ahead(self, hole: Hole, so_far: Binding) -> list[Referent]:
        """The names that a pronoun in a preposed clause can look ahead to."""
        clause = hole.mention.preposed if hole.kind == "pronoun" else None
        names = [each for each in self.mentions if clause and each.span[0] >= clause[1] and type(each.meaning) is Const]
        return [own for each in names if (own := self.referent(each, hole.reach, so_far))]

    def _part(self, holes: list[Hole], whole: Referent, relation: Term, so_far: Binding) -> Binding | None:
        """With a description kept to what stands in a relation to a referent (Clark 1975)."""
        values, mention = dict(so_far.values), holes[0].mention
        thing = whole.term if whole.turn == self.walk.turn else _at(whole.term, mention)
        for hole in holes:
            variable, body = parts(replaced(hole.unresolved, so_far.values))
            if not _within(thing, hole.reach, so_far):
                return None
            values[hole.variable] = binder(
                "iota", variable, connect("and", body, App(relation, (thing, variable))), mention.span
            )
        said = Resolution(mention.words, whole.mention.words, self.walk.turn - whole.turn, "⊂")
        return so_far._replace(values=values, resolutions=(*so_far.resolutions, said))

    def _identity(self, term: Term, so_far: Binding) -> Hashable:
        if (span := self._spans.get(term)) is None:
            return term
        return so_far.chosen[span].identity if span in so_far.chosen else (self.walk.turn, span)

    def referent(self, mention: Mention, reach: Reach, so_far: Binding) -> Referent | None:
        """What a phrase of this sentence stands for, at some place."""
        found = reach.referents.get(mention.span)
        for constant in () if found else self.walk.constants:
            if constant.mention is mention and _within(replaced(constant.term, so_far.values), reach, so_far):
                found = constant
                break
        if found is None:
            return self._list(mention, reach, so_far) if is_list(mention) else None
        found = valued(found, so_far.values)._replace(other=mention.span in self._others)
        if picked := so_far.chosen.get(mention.span):
            return found._replace(kinds=picked.kinds, description=picked.description, identity=picked.identity)
        anaphor = self.walk.declared.anaphors.get(mention.meaning)
        return found._replace(kinds=tuple(anaphor.gender), identity=anaphor.term) if anaphor else found

    def _list(self, mention: Mention, reach: Reach, so_far: Binding) -> Referent | None:
        inner = [each for each in self.mentions if covers(mention.span, each.span) and each is not mention]
        items = outermost(inner)
        members = tuple(found for each in items if (found := self.referent(each, reach, so_far)))
        if not members or len(members) < len(items):
            return None
        turn = self.walk.turn
        return Referent(mention, mention.meaning, members=members, identity=(turn, mention.span), turn=turn)

    def _bound(self, holes: list[Hole], referent: Referent, so_far: Binding) -> Binding | None:
        """None if some copy of the anaphor cannot reach it."""
        first, turn = holes[0], self.walk.turn
        if first.kind in ("pronoun", "definite") and referent.frame and not self._is_counted(referent):
            asked = operator(self.walk.opened) == "%lambda"
            if asked or referent.turn != turn - 1 or (referent.universal and referent.term not in so_far.frame):
                return None
            frame = {variable: _at(condition, first.mention) for variable, condition in referent.frame}
            so_far = so_far._replace(frame={**frame, **so_far.frame, **frame})
        values = dict(so_far.values)
        for hole in holes:
            here = self.referent(referent.mention, hole.reach, so_far) if referent.turn == turn else referent
            value = here and self._value(hole, here, so_far)
            if not value or not _within(value, hole.reach, so_far, hole.member):
                return None
            values[hole.variable] = value
        said = Resolution(
            first.mention.words, referent.mention.words, turn - referent.turn, "≠" if first.kind == "other" else "="
        )
        so_far = so_far._replace(values=values, resolutions=(*so_far.resolutions, said))
        if first.kind == "other":
            return so_far
        ranges = tuple((referent.term, hole.member) for hole in holes if referent.frame and hole.kind == "plural")
        so_far = so_far._replace(chosen={**so_far.chosen, first.mention.span: referent}, ranges=so_far.ranges + ranges)
        if first.kind != "pronoun" or not first.anaphor or first.mention.span in self.forced:
            return so_far
        thing, known = referent.term, so_far.facts.get(referent.term, frozenset())
        new = sorted(first.anaphor.names["implies"] - known) if type(thing) is Const else ()
        facts = {**so_far.facts, thing: known | first.anaphor.gender}
        return so_far._replace(facts=facts, assumed=so_far.assumed + tuple(App(Const(each), (thing,)) for each in new))

    def _is_counted(self, referent: Referent) -> bool:
        """Whether this sentence has brought it in with a number, so that it is the one that fits (Evans 1980)."""
        return referent.turn == self.walk.turn and len(referent.frame) == 1 and not referent.universal

    def _value(self, hole: Hole, referent: Referent, so_far: Binding) -> Term:
        def here(term: Term) -> Term:
            return term if referent.turn == self.walk.turn else _at(term, hole.mention)

        if hole.kind in ("pronoun", "definite") and self._is_counted(referent):
            return binder("iota", *referent.frame[0], hole.mention.span)
        if hole.kind == "pronoun":
            return here(referent.term)
        if hole.kind != "definite":
            among = here(membership(referent, hole.member, _standing(hole.reach, so_far)))
            return Op("not", (among,)) if hole.kind == "other" else among
        description, thing = replaced(hole.unresolved, so_far.values), here(referent.term)
        variable, body = parts(description)
        if words(body) <= set(kinds_of(variable, body)) or closed(description) == closed(thing):
            return thing
        return Op("presup", (replaced(body, {variable: thing}), thing), hole.mention.span)

    def _reciprocal(self, holes: list[Hole], so_far: Binding) -> list[Binding]:
        start = holes[0].mention.span[0]
        for mention in reversed([each for each in self.mentions if each.plural and each.span[1] <= start]):
            values: dict[Term, Term] = {}
            for hole in holes:
                group = self.referent(mention, hole.reach, so_far)
                value = group and fellow(group, hole, self.walk.limits, so_far.values)
                if value and _within(value, hole.reach, so_far, hole.member):
                    values[hole.variable] = value
            if len(values) == len(holes):
                said = Resolution(holes[0].mention.words, mention.words, 0)
                return [so_far._replace(values={**so_far.values, **values}, resolutions=(*so_far.resolutions, said))]
        return []


def _bridges(referents: list[Referent], suits: Suitability) -> list[_Candidate]:
    """To the whole that a description is a part of. Of two in one sentence, only the world could say which."""
    wholes = [(each, link) for each in referents if (link := suits.bridge(each))]
    rivals = {each.identity for each, _ in wholes if each.turn == wholes[0][0].turn}
    return [_Candidate(BRIDGE + distance(each, suits.turn), each, link) for each, link in wholes if len(rivals) == 1]


def _key(hole: Hole) -> tuple[str, str]:
    return hole.kind, hole.mention.words.lower()


def _standing(reach: Reach, so_far: Binding) -> dict[Term, Term]:
    return {each: each for each in so_far.frame} | {old: new for old, new in so_far.ranges if new in reach.variables}


def _within(term: Term, reach: Reach, so_far: Binding, *own: Term) -> bool:
    return free(term) <= reach.variables.union(so_far.frame, own)


def _at(term: Term, mention: Mention) -> Term:
    """What comes from another sentence has, in this one, the anaphor's words for its origin."""
    return moved(term, lambda _: mention.span)
