"""Anaphora resolution: each anaphor in turn takes the accessible referents that suit it, most salient first.

A pronoun cannot pick up another argument of its own predicate or event (condition B). A singular one that picks up
what depended on a quantifier puts its sentence under that quantifier again (subordination: Roberts 1989).
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pragmatics.discourse.dynamic_binding import binder, closed, free, kinds_of, replaced, with_origins
from pragmatics.discourse.mentions import Mention, covers, is_list, outermost
from pragmatics.discourse.referents import (
    Accessibility,
    Referent,
    Universe,
    UnresolvedAnaphor,
    membership,
    other_member,
    with_values,
)
from pragmatics.discourse.salience import AHEAD, BRIDGE, KindLookup, StatedKinds, Suitability, distance, words
from semparse.logic import App, Const, Op, Term, connect, operator, parts
from semparse.logic.terms import Span
from semparse.semantics import Resolution

MAX_CANDIDATES = 4

Forced = Mapping[Span, Hashable]  # the identity that an anaphor must pick up, or None if it must stay as it is


class Assignment(NamedTuple):
    """The antecedents chosen so far. It is never changed."""

    values: Mapping[Term, Term]  # of the anaphors' variables
    facts: StatedKinds
    chosen: Mapping[Span, Referent]
    frame: Mapping[Term, Term]  # the variables that the sentence is to be under, and their conditions
    ranges: tuple[tuple[Term, Term], ...] = ()  # a set's variable, and that of a plural which runs over it
    unresolved: frozenset[tuple[str, str]] = frozenset()
    assumed: tuple[Term, ...] = ()
    resolutions: tuple[Resolution, ...] = ()


class _RankedReferent(NamedTuple):
    cost: float
    referent: Referent
    link: Term | None = None  # the relation by which the anaphor is only a part of it


@dataclass
class AnaphorResolver:
    sentence: Accessibility
    mentions: Sequence[Mention]
    earlier: Sequence[Referent]  # of the sentences before, the latest first
    lookup: KindLookup
    forced: Forced
    unresolved: Collection[tuple[str, str]]  # words that pointed outside the text in the last sentence, and still do

    def __post_init__(self) -> None:
        sentence = self.sentence
        groups: dict[tuple[int, int, bool], list[UnresolvedAnaphor]] = {}
        for anaphor in sentence.anaphors:
            start, end = anaphor.mention.span
            groups.setdefault((end, -start, anaphor.kind.startswith("definite")), []).append(anaphor)
        self._groups = [groups[key] for key in sorted(groups)]  # a phrase comes after those inside it
        self._others = {each.mention.span for each in sentence.anaphors if each.kind == "other"}
        self._spans = {variable: mention.span for variable, mention in sentence.owners.items()}
        self._spans |= {each.term: each.mention.span for each in sentence.constants if each.identity != each.term}

    def assignments(self, so_far: Assignment, done: int = 0) -> Iterator[Assignment]:
        if done == len(self._groups):
            yield so_far
            return
        copies = self._groups[done]
        kept = {anaphor.variable: replaced(anaphor.fallback, so_far.values) for anaphor in copies}
        left = so_far._replace(values={**so_far.values, **kept}, unresolved=so_far.unresolved | {_key(copies[0])})
        for assignment in self._choices(copies, so_far) or [left]:
            yield from self.assignments(assignment, done + 1)

    def _choices(self, copies: list[UnresolvedAnaphor], so_far: Assignment) -> list[Assignment]:
        if copies[0].kind == "reciprocal":
            return self._reciprocal(copies, so_far)
        found: dict[Hashable, Assignment] = {}
        for _, referent, link in sorted(self._candidates(copies[0], so_far), key=lambda each: each.cost):
            if len(found) == MAX_CANDIDATES or referent.identity in found:
                continue
            new = self._bridged(copies, referent, link, so_far) if link else self._resolved(copies, referent, so_far)
            if new:
                found[referent.identity] = new
        return list(found.values())

    def _candidates(self, anaphor: UnresolvedAnaphor, so_far: Assignment) -> list[_RankedReferent]:
        span, turn = anaphor.mention.span, self.sentence.turn
        before = [each for each in self.mentions if each.span[0] < span[0]]
        local = [own for each in before if (own := self.referent(each, anaphor.accessible, so_far))]
        outside = _key(anaphor) in self.unresolved and span not in self.forced
        behind, ahead = [*reversed(local), *(() if outside else self.earlier)], self._cataphoric(anaphor, so_far)
        if span in self.forced and anaphor.kind != "other":
            same = [each for each in (*behind, *ahead) if each.identity == self.forced[span]]
            return [_RankedReferent(distance(each, turn), each) for each in same]
        barred = self._condition_b(anaphor, so_far)
        behind, ahead = ([each for each in some if each.identity not in barred] for some in (behind, ahead))
        description = replaced(anaphor.fallback, so_far.values)
        suits = Suitability(anaphor, description, span in self._others, turn, self.lookup, so_far.facts)
        found = [
            _RankedReferent(cost + distance(each, turn), each) for each in behind if (cost := suits(each)) is not None
        ]
        # A gender is not guessed in order to look ahead: "it" in "When it was dark, Rex barked" is not Rex.
        found += [_RankedReferent(AHEAD + distance(each, turn), each) for each in ahead if suits(each) == 0]
        latest = max((each.referent.turn for each in found), default=-1)  # a part may have been named since its whole
        return found + _bridges([each for each in behind if each.turn > latest and span not in self.forced], suits)

    def _condition_b(self, anaphor: UnresolvedAnaphor, so_far: Assignment) -> set[Hashable]:
        """What an anaphor cannot pick up: its co-arguments, and their members."""
        coarguments = () if anaphor.kind == "other" else anaphor.coarguments
        found = {self._identity(each, so_far) for each in coarguments if self._spans.get(each) != anaphor.mention.span}
        groups = [each for each in so_far.chosen.values() if each.identity in found]
        return found | {member.identity for each in groups for member in each.members}

    def _cataphoric(self, anaphor: UnresolvedAnaphor, so_far: Assignment) -> list[Referent]:
        """Cataphora: the later names that a pronoun in a preposed clause can pick up."""
        clause = anaphor.mention.preposed if anaphor.kind == "pronoun" else None
        names = [each for each in self.mentions if clause and each.span[0] >= clause[1] and type(each.meaning) is Const]
        return [own for each in names if (own := self.referent(each, anaphor.accessible, so_far))]

    def _bridged(
        self, copies: list[UnresolvedAnaphor], whole: Referent, relation: Term, so_far: Assignment
    ) -> Assignment | None:
        """Bridging (Clark 1975): a description narrowed to what stands in a relation to a referent."""
        values, mention = dict(so_far.values), copies[0].mention
        thing = whole.term if whole.turn == self.sentence.turn else _at(whole.term, mention)
        for anaphor in copies:
            variable, body = parts(replaced(anaphor.fallback, so_far.values))
            if not _is_accessible(thing, anaphor.accessible, so_far):
                return None
            narrowed = connect("and", body, App(relation, (thing, variable)))
            values[anaphor.variable] = binder("iota", variable, narrowed, mention.span)
        said = Resolution(mention.words, whole.mention.words, self.sentence.turn - whole.turn, "⊂")
        return so_far._replace(values=values, resolutions=(*so_far.resolutions, said))

    def _identity(self, term: Term, so_far: Assignment) -> Hashable:
        if (span := self._spans.get(term)) is None:
            return term
        return so_far.chosen[span].identity if span in so_far.chosen else (self.sentence.turn, span)

    def referent(self, mention: Mention, accessible: Universe, so_far: Assignment) -> Referent | None:
        """The referent of a phrase of this sentence, if it is accessible."""
        own = (each for each in self.sentence.constants if each.mention is mention)
        constants = (each for each in own if _is_accessible(replaced(each.term, so_far.values), accessible, so_far))
        found = accessible.referents.get(mention.span) or next(constants, None)
        if found is None:
            return self._list(mention, accessible, so_far) if is_list(mention) else None
        found = with_values(found, so_far.values)._replace(other=mention.span in self._others)
        if picked := so_far.chosen.get(mention.span):
            return found._replace(kinds=picked.kinds, description=picked.description, identity=picked.identity)
        declaration = self.sentence.declared.anaphors.get(mention.meaning)
        return found._replace(kinds=tuple(declaration.gender), identity=declaration.term) if declaration else found

    def _list(self, mention: Mention, accessible: Universe, so_far: Assignment) -> Referent | None:
        inner = [each for each in self.mentions if covers(mention.span, each.span) and each is not mention]
        items = outermost(inner)
        members = tuple(found for each in items if (found := self.referent(each, accessible, so_far)))
        if not members or len(members) < len(items):
            return None
        turn = self.sentence.turn
        return Referent(mention, mention.meaning, members=members, identity=(turn, mention.span), turn=turn)

    def _resolved(self, copies: list[UnresolvedAnaphor], referent: Referent, so_far: Assignment) -> Assignment | None:
        """With an anaphor resolved to a referent. None if that is not accessible from each of its copies."""
        first, turn = copies[0], self.sentence.turn
        if first.kind in ("pronoun", "definite") and referent.frame and not self._is_counted(referent):
            asked = operator(self.sentence.opened) == "%lambda"
            if asked or referent.turn != turn - 1 or (referent.universal and referent.term not in so_far.frame):
                return None
            frame = {variable: _at(condition, first.mention) for variable, condition in referent.frame}
            so_far = so_far._replace(frame={**frame, **so_far.frame, **frame})
        values = dict(so_far.values)
        for anaphor in copies:
            here = self.referent(referent.mention, anaphor.accessible, so_far) if referent.turn == turn else referent
            value = here and self._value(anaphor, here, so_far)
            if not value or not _is_accessible(value, anaphor.accessible, so_far, anaphor.member):
                return None
            values[anaphor.variable] = value
        relation = "≠" if first.kind == "other" else "="
        said = Resolution(first.mention.words, referent.mention.words, turn - referent.turn, relation)
        so_far = so_far._replace(values=values, resolutions=(*so_far.resolutions, said))
        if first.kind == "other":
            return so_far
        ranges = tuple((referent.term, each.member) for each in copies if referent.frame and each.kind == "plural")
        so_far = so_far._replace(chosen={**so_far.chosen, first.mention.span: referent}, ranges=so_far.ranges + ranges)
        if first.kind != "pronoun" or not first.declaration or first.mention.span in self.forced:
            return so_far
        thing, known = referent.term, so_far.facts.get(referent.term, frozenset())
        new = sorted(first.declaration.names["implies"] - known) if type(thing) is Const else ()
        facts = {**so_far.facts, thing: known | first.declaration.gender}
        return so_far._replace(facts=facts, assumed=so_far.assumed + tuple(App(Const(each), (thing,)) for each in new))

    def _is_counted(self, referent: Referent) -> bool:
        """Whether a numeral of this sentence introduced it, so that a pronoun is E-type (Evans 1980)."""
        return referent.turn == self.sentence.turn and len(referent.frame) == 1 and not referent.universal

    def _value(self, anaphor: UnresolvedAnaphor, referent: Referent, so_far: Assignment) -> Term:
        def here(term: Term) -> Term:
            return term if referent.turn == self.sentence.turn else _at(term, anaphor.mention)

        if anaphor.kind in ("pronoun", "definite") and self._is_counted(referent):
            return binder("iota", *referent.frame[0], anaphor.mention.span)
        if anaphor.kind == "pronoun":
            return here(referent.term)
        if anaphor.kind != "definite":
            among = here(membership(referent, anaphor.member, _standing(anaphor.accessible, so_far)))
            return Op("not", (among,)) if anaphor.kind == "other" else among
        description, thing = replaced(anaphor.fallback, so_far.values), here(referent.term)
        variable, body = parts(description)
        if words(body) <= set(kinds_of(variable, body)) or closed(description) == closed(thing):
            return thing
        return Op("presup", (replaced(body, {variable: thing}), thing), anaphor.mention.span)

    def _reciprocal(self, copies: list[UnresolvedAnaphor], so_far: Assignment) -> list[Assignment]:
        start = copies[0].mention.span[0]
        for mention in reversed([each for each in self.mentions if each.plural and each.span[1] <= start]):
            values: dict[Term, Term] = {}
            for anaphor in copies:
                group = self.referent(mention, anaphor.accessible, so_far)
                value = group and other_member(group, anaphor, self.sentence.restrictors, so_far.values)
                if value and _is_accessible(value, anaphor.accessible, so_far, anaphor.member):
                    values[anaphor.variable] = value
            if len(values) == len(copies):
                said = Resolution(copies[0].mention.words, mention.words, 0)
                return [so_far._replace(values={**so_far.values, **values}, resolutions=(*so_far.resolutions, said))]
        return []


def _bridges(referents: list[Referent], suits: Suitability) -> list[_RankedReferent]:
    """The wholes that a description may be a part of. Between two in one sentence, no choice is made."""
    wholes = [(each, link) for each in referents if (link := suits.bridge(each))]
    rivals = {each.identity for each, _ in wholes if each.turn == wholes[0][0].turn}
    return [
        _RankedReferent(BRIDGE + distance(each, suits.turn), each, link) for each, link in wholes if len(rivals) == 1
    ]


def _key(anaphor: UnresolvedAnaphor) -> tuple[str, str]:
    return anaphor.kind, anaphor.mention.words.lower()


def _standing(accessible: Universe, so_far: Assignment) -> dict[Term, Term]:
    ranging = {old: new for old, new in so_far.ranges if new in accessible.variables}
    return {each: each for each in so_far.frame} | ranging


def _is_accessible(term: Term, accessible: Universe, so_far: Assignment, *own: Term) -> bool:
    return free(term) <= accessible.variables.union(so_far.frame, own)


def _at(term: Term, mention: Mention) -> Term:
    """A term from another sentence, with the anaphor's words as its origin in this one."""
    return with_origins(term, lambda _: mention.span)
