"""Ellipsis by copying (Sag 1976; Dalrymple, Shieber and Pereira 1991): an earlier phrase's meaning fills the gap.

The copy is made before scope, so its quantifiers and indefinites are new ones. Its pronouns follow the original's:
one that was the subject is the new subject (sloppy) or still the old one (strict), and any other is what it was.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pragmatics.discourse.declarations import Anaphor, CategoryPattern
from pragmatics.discourse.dynamic_binding import STRIDE, with_origins
from pragmatics.discourse.mentions import Mention, covers, outermost, span_of
from pragmatics.discourse.records import SentenceRecord
from semparse.chart import Derivation
from semparse.logic import abstract, apply, conjuncts, connect, instantiate, operator, parts, rebuild, subterms
from semparse.logic.operators import CONNECTIVES
from semparse.logic.terms import App, Bind, Const, Op, Span, Term, Var
from semparse.semantics import Resolution
from semparse.semantics.lets import displayed

MAX_SENTENCES, MAX_CANDIDATES = 4, 3


class Reconstruction(NamedTuple):
    meaning: Term
    mentions: list[Mention]
    forced: dict[Span, Hashable]  # what each of its anaphors must pick up
    resolution: Resolution


class _Antecedent(NamedTuple):
    node: Derivation
    pattern: CategoryPattern
    back: int  # how many sentences ago
    record: SentenceRecord


class EllipsisSite:
    """An ellipsis site. The last of the records is of its own sentence, with no ellipsis yet resolved."""

    def __init__(self, site: Derivation, anaphor: Anaphor, number: int, records: Sequence[SentenceRecord]) -> None:
        self.span, self.anaphor, self.number, self.records = span_of(site), anaphor, number, records
        self.takes, self.syntax = anaphor.names["takes"], records[-1].syntax
        self.words = self.syntax.words(self.span)

    def copies(self) -> list[Reconstruction]:
        """Best first: the nearest phrase that has the gap's role in its own sentence, and of those the widest."""
        outside = len(self.records) > 1 and ("copy", self.words.lower()) in self.records[-2].unresolved
        phrases = [
            phrase
            for back, record in enumerate(reversed(self.records[-1 if outside else -MAX_SENTENCES :]))
            for phrase in self._phrases(record.syntax.derivation, back, record, [])
        ]
        found: dict[Term, list[Reconstruction]] = {}
        for phrase in sorted(phrases, key=self._rank):
            for left_out in self._left_out(phrase):
                if len(found) < MAX_CANDIDATES and (made := self._copied(phrase, left_out)):
                    found.setdefault(with_origins(made[0].meaning, lambda _: self.span), made)
        return [each for made in found.values() for each in made]

    def _phrases(
        self, node: Derivation, back: int, record: SentenceRecord, above: list[CategoryPattern]
    ) -> Iterator[_Antecedent]:
        """The possible antecedents under a node, each with all its modifiers unless it fits another line bare."""
        patterns = self._patterns(node) if node.meaning else []
        before = back or node.end <= self.span[0]
        if patterns and patterns != above and (before or ("object" in self.takes and covers(span_of(node), self.span))):
            yield _Antecedent(node, patterns[0], back, record)
        for child in node.children:
            if type(child) is Derivation:
                yield from self._phrases(child, back, record, patterns if before else [])

    def _patterns(self, node: Derivation) -> list[CategoryPattern]:
        own, first = self.anaphor.lines(node.category, "from", "else"), node.children[:1]
        if not own and first and type(first[0]) is Derivation and self.anaphor.lines(node.category, "whole"):
            return self._patterns(first[0])
        return own

    def _rank(self, phrase: _Antecedent) -> tuple[int, ...]:
        span = span_of(phrase.node)
        unlike = phrase.record.syntax.in_subject(span) != self.syntax.in_subject(self.span)
        theirs, own = phrase.record.syntax.subject_of(span), self.syntax.subject_of(self.span)
        later = own is not None and (phrase.back > 0 or own.span[0] >= span[1])
        again = later and self._identity(theirs, phrase.back) == self._identity(own, 0)
        again = again and "subject" in self.takes  # she wanted to leave, and she did: the narrowest comes first
        return phrase.back, unlike, -span[1], phrase.pattern.line == "else", -span[0] if again else span[0]

    def _identity(self, mention: Mention | None, back: int) -> Hashable:
        if mention is None or type(mention.meaning) is Const:
            return mention and mention.meaning
        return self.records[~back].identities.get(mention.span, (len(self.records) - 1 - back, mention.span))

    def _left_out(self, phrase: _Antecedent) -> Sequence[Mention | None]:
        """The noun phrases in whose place the gap may put its own."""
        own = outermost([each for each in phrase.record.syntax.phrases if covers(span_of(phrase.node), each.span)])
        if "object" in self.takes:
            holder = [each for each in own if not phrase.back and covers(each.span, self.span)]
            return holder if not phrase.back and phrase.node.end > self.span[0] else own[:1]
        if "indefinite" in self.takes:
            return [each for each in reversed(own) if operator(each.meaning) == "scope"]
        if "any" not in self.takes:
            return [None]
        like = next((type(each.meaning) for each in self.syntax.phrases if each.span[0] >= self.span[0]), None)
        return sorted(own, key=lambda each: (type(each.meaning) is not like, -each.span[0]))

    def _shifted(self, span: Span) -> Span:
        return span[0] + self.number * STRIDE, span[1] + self.number * STRIDE

    def _copied(self, phrase: _Antecedent, left_out: Mention | None) -> list[Reconstruction]:
        """The sloppy copy, if there is one, and the strict one."""
        span, syntax, identities = span_of(phrase.node), phrase.record.syntax, phrase.record.identities
        meaning, mentions, turn = self._meaning(phrase), list(syntax.within(span)), len(self.records) - 1
        if left_out:
            meaning = Bind("lambda", abstract(meaning, left_out.meaning), "y")
            mentions = [each for each in mentions if not covers(left_out.span, each.span)]
        if self.anaphor.term in subterms(meaning):
            return []
        inner: dict[Hashable, Hashable] = {
            (turn - phrase.back, each.span): (turn, self._shifted(each.span)) for each in mentions
        }
        picked = {self._shifted(each.span): identities.get(each.span) for each in mentions}
        shifted = self._shifted
        strict = Reconstruction(
            with_origins(meaning, shifted),
            [each._replace(span=shifted(each.span), meaning=with_origins(each.meaning, shifted)) for each in mentions],
            {place: inner.get(identity, identity) for place, identity in picked.items()},
            Resolution(self.words, syntax.words(span), phrase.back),
        )
        own = self._identity(syntax.subject_of(span) if "subject" in self.takes else left_out, phrase.back)
        bound = {place for place, identity in picked.items() if own and identity == own}
        sloppy = strict._replace(
            meaning=_sloppy(strict.meaning, bound, -2 if "subject" in self.takes and left_out else -1),
            mentions=[each for each in strict.mentions if each.span not in bound],
            resolution=strict.resolution._replace(relation="≈"),
        )
        if any(each.reflexive and each.span in bound for each in strict.mentions):
            return [sloppy._replace(resolution=strict.resolution)]
        return [sloppy, strict] if bound else [strict]

    def _meaning(self, phrase: _Antecedent) -> Term:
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


def with_site_origins(term: Term, gaps: Mapping[int, Span]) -> Term:
    """With each gap's own words as the origin of all that was copied into it."""
    return with_origins(term, lambda span: gaps.get(span[0] // STRIDE, span)) if gaps else term


INSTEAD, OBLIQUE = Const("instead"), Const("%oblique")


def oblique(meaning: Term, argument: Term, preposition: Term) -> Term:
    """With an argument marked as said with a preposition, as `%oblique(to, rex)`, for `contrasted` to replace."""
    return instantiate(abstract(meaning, argument), App(OBLIQUE, (preposition, argument)))


def contrasted(term: Term) -> Term:
    """With each `instead(p)` in place of its parallel element: "to Paris" replaces "to Rome", not "by car"."""
    if _is(term, INSTEAD) or _is(term, OBLIQUE):
        return contrasted(parts(term)[-1])
    if type(term) is not Op or term.name != "and":
        return rebuild(term, contrasted)
    marks = [parts(each)[1] for each in term.args if _is(each, INSTEAD)]
    new = {atom.function: atom for mark in marks for atom in _shown(mark)}
    taken: list[Term] = []

    def argument(old: Term) -> Term:
        if _is(old, OBLIQUE) and (atom := new.get(parts(old)[1])):
            taken.append(atom)
            return atom.args[-1]
        return old

    old = [each for each in term.args if not (atoms := _shown(each)) or any(it.function not in new for it in atoms)]
    if len(old) == len(term.args):  # "today" has no like in "on Friday", but a `let` of one name marks both
        settings = {parts(each)[0] for mark in marks for each in conjuncts(mark) if operator(each) == "let"}
        old = [each for each in old if operator(each) != "let" or parts(each)[0] not in settings]
    kept = [rebuild(each, argument) for each in old]
    whole = Op("and", tuple(map(contrasted, kept)))
    return connect("and", *[each for each in whole.args if each not in taken], origin=term.origin)


def _shown(term: Term) -> list[App]:
    """The atoms of a conjunct, as its plain formula has them."""
    return [each for each in conjuncts(displayed(term)) if type(each) is App]


def _is(term: Term, mark: Term) -> bool:
    return type(term) is App and term.function == mark and len(term.args) == 1 + (mark == OBLIQUE)
