"""Ellipsis by copying (Sag 1976; Dalrymple, Shieber and Pereira 1991): an earlier phrase's meaning fills the gap.

The copy is made before scope, so its quantifiers and indefinites are new ones. Its pronouns follow the original's:
one that was the subject is the new subject (sloppy) or still the old one (strict), and any other is what it was.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pragmatics.discourse.contrast import oblique
from pragmatics.discourse.declarations import Anaphor, Pattern
from pragmatics.discourse.memory import Memory
from pragmatics.discourse.mentions import Mention, covers, outermost, span_of
from pragmatics.discourse.variables import moved
from semparse.chart import Derivation
from semparse.logic import Bind, Const, Op, Term, Var, abstract, apply, operator, rebuild, subterms
from semparse.logic.operators import CONNECTIVES
from semparse.logic.terms import Span
from semparse.semantics import Resolution

STRIDE = 10_000  # a copy's words are numbered as if they came this far on, for each gap
MAX_SENTENCES, MAX_CANDIDATES = 4, 3


class Copy(NamedTuple):
    meaning: Term
    mentions: list[Mention]
    forced: dict[Span, Hashable]  # what each of its anaphors must pick up
    resolution: Resolution


class _Phrase(NamedTuple):
    node: Derivation
    pattern: Pattern
    back: int  # how many sentences ago
    memory: Memory


class Gap:
    """The last of the memories is of the gap's own sentence, with its gaps still open."""

    def __init__(self, site: Derivation, anaphor: Anaphor, number: int, memories: Sequence[Memory]) -> None:
        self.span, self.anaphor, self.number, self.memories = span_of(site), anaphor, number, memories
        self.takes, self.outline = anaphor.names["takes"], memories[-1].outline
        self.words = self.outline.words(self.span)

    def copies(self) -> list[Copy]:
        """Best first: the nearest phrase that has the gap's role in its own sentence, and of those the widest."""
        outside = len(self.memories) > 1 and ("copy", self.words.lower()) in self.memories[-2].unresolved
        phrases = [
            phrase
            for back, memory in enumerate(reversed(self.memories[-1 if outside else -MAX_SENTENCES :]))
            for phrase in self._phrases(memory.outline.derivation, back, memory, [])
        ]
        found: dict[Term, list[Copy]] = {}
        for phrase in sorted(phrases, key=self._rank):
            for left_out in self._left_out(phrase):
                if len(found) < MAX_CANDIDATES and (made := self._copied(phrase, left_out)):
                    found.setdefault(moved(made[0].meaning, lambda _: self.span), made)
        return [each for made in found.values() for each in made]

    def _phrases(self, node: Derivation, back: int, memory: Memory, above: list[Pattern]) -> Iterator[_Phrase]:
        """A phrase is taken with all its modifiers, unless it fits another line without them."""
        patterns = self._patterns(node) if node.meaning else []
        before = back or node.end <= self.span[0]
        if patterns and patterns != above and (before or ("object" in self.takes and covers(span_of(node), self.span))):
            yield _Phrase(node, patterns[0], back, memory)
        for child in node.children:
            if type(child) is Derivation:
                yield from self._phrases(child, back, memory, patterns if before else [])

    def _patterns(self, node: Derivation) -> list[Pattern]:
        own, first = self.anaphor.lines(node.category, "from", "else"), node.children[:1]
        if not own and first and type(first[0]) is Derivation and self.anaphor.lines(node.category, "whole"):
            return self._patterns(first[0])
        return own

    def _rank(self, phrase: _Phrase) -> tuple[int, ...]:
        span = span_of(phrase.node)
        unlike = phrase.memory.outline.in_subject(span) != self.outline.in_subject(self.span)
        theirs, own = phrase.memory.outline.subject_of(span), self.outline.subject_of(self.span)
        later = own is not None and (phrase.back > 0 or own.span[0] >= span[1])
        again = later and self._identity(theirs, phrase.back) == self._identity(own, 0)
        again = again and "subject" in self.takes  # she wanted to leave, and she did: the narrowest comes first
        return phrase.back, unlike, -span[1], phrase.pattern.line == "else", -span[0] if again else span[0]

    def _identity(self, mention: Mention | None, back: int) -> Hashable:
        if mention is None or type(mention.meaning) is Const:
            return mention and mention.meaning
        return self.memories[~back].identities.get(mention.span, (len(self.memories) - 1 - back, mention.span))

    def _left_out(self, phrase: _Phrase) -> Sequence[Mention | None]:
        """The noun phrases in whose place the gap may put its own."""
        own = outermost([each for each in phrase.memory.outline.phrases if covers(span_of(phrase.node), each.span)])
        if "object" in self.takes:
            holder = [each for each in own if not phrase.back and covers(each.span, self.span)]
            return holder if not phrase.back and phrase.node.end > self.span[0] else own[:1]
        if "indefinite" in self.takes:
            return [each for each in reversed(own) if operator(each.meaning) == "scope"]
        if "any" not in self.takes:
            return [None]
        like = next((type(each.meaning) for each in self.outline.phrases if each.span[0] >= self.span[0]), None)
        return sorted(own, key=lambda each: (type(each.meaning) is not like, -each.span[0]))

    def _shifted(self, span: Span) -> Span:
        return span[0] + self.number * STRIDE, span[1] + self.number * STRIDE

    def _copied(self, phrase: _Phrase, left_out: Mention | None) -> list[Copy]:
        """The sloppy copy, if there is one, and the strict one."""
        span, outline, identities = span_of(phrase.node), phrase.memory.outline, phrase.memory.identities
        meaning, mentions, turn = self._meaning(phrase), list(outline.within(span)), len(self.memories) - 1
        if left_out:
            meaning = Bind("lambda", abstract(meaning, left_out.meaning), "y")
            mentions = [each for each in mentions if not covers(left_out.span, each.span)]
        if self.anaphor.term in subterms(meaning):
            return []
        inner: dict[Hashable, Hashable] = {
            (turn - phrase.back, each.span): (turn, self._shifted(each.span)) for each in mentions
        }
        picked = {self._shifted(each.span): identities.get(each.span) for each in mentions}
        strict = Copy(
            moved(meaning, self._shifted),
            [
                each._replace(span=self._shifted(each.span), meaning=moved(each.meaning, self._shifted))
                for each in mentions
            ],
            {place: inner.get(identity, identity) for place, identity in picked.items()},
            Resolution(self.words, outline.words(span), phrase.back),
        )
        own = self._identity(outline.subject_of(span) if "subject" in self.takes else left_out, phrase.back)
        bound = {place for place, identity in picked.items() if own and identity == own}
        sloppy = strict._replace(
            meaning=_sloppy(strict.meaning, bound, -1 - ("subject" in self.takes and bool(left_out))),
            mentions=[each for each in strict.mentions if each.span not in bound],
            resolution=strict.resolution._replace(relation="≈"),
        )
        if any(each.reflexive and each.span in bound for each in strict.mentions):
            return [sloppy._replace(resolution=strict.resolution)]
        return [sloppy, strict] if bound else [strict]

    def _meaning(self, phrase: _Phrase) -> Term:
        meaning = phrase.node.meaning
        assert meaning
        for node in phrase.node.nodes():
            for pattern in self.anaphor.lines(node.category, "oblique"):
                if pattern.adapter and node.meaning:
                    meaning = oblique(meaning, node.meaning, pattern.adapter)
        meaning = apply(phrase.pattern.adapter, meaning) if phrase.pattern.adapter else meaning
        return _reset(meaning, self.anaphor.names["resets"])


def _sloppy(term: Term, pronouns: set[Span], index: int) -> Term:
    """A function with one of its own arguments in the place of some pronouns: the first if `index` is -1."""
    if type(term) is Bind and term.kind == "iota" and term.origin in pronouns:
        return Var(index)
    return rebuild(term, lambda part: _sloppy(part, pronouns, index + (type(term) is Bind)))


def _reset(term: Term, names: frozenset[str]) -> Term:
    """Without the outermost `let`s of these names, so that the gap's own tense holds."""
    match term:
        case Op("let", (Const(name), _, body)) if name in names:
            return _reset(body, names)
    if operator(term) in ("lambda", "let", "presup", "outscopes", "island", *CONNECTIVES):
        return rebuild(term, lambda part: _reset(part, names))
    return term


def returned(term: Term, gaps: Mapping[int, Span]) -> Term:
    """With each gap's own words as the origin of all that was copied into it."""
    return moved(term, lambda span: gaps.get(span[0] // STRIDE, span)) if gaps else term
