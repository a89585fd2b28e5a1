"""Ellipsis by copying (Sag 1976; Dalrymple, Shieber and Pereira 1991): an earlier phrase's meaning fills the gap.

The copy is made before scope, so its quantifiers and indefinites are new ones. Its pronouns follow the original's:
one that was the subject is the new subject (sloppy) or still the old one (strict), and any other is what it was.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pragmatics.discourse.declarations import Anaphor, Pattern
from pragmatics.discourse.memory import Memory
from pragmatics.discourse.mentions import Mention, Outline, covers, span_of
from pragmatics.discourse.variables import moved
from semparse.chart import Derivation
from semparse.logic import App, Bind, Const, Op, Term, Var, abstract, apply, connect, parts, rebuild, subterms
from semparse.logic.terms import CONNECTIVES, Span
from semparse.semantics import Resolution

STRIDE = 10_000  # a copy's words are numbered as if they came this far on, for each gap
MAX_SENTENCES, MAX_CANDIDATES = 4, 3
INSTEAD = Const("instead")


class Copy(NamedTuple):
    meaning: Term
    mentions: list[Mention]
    forced: dict[Span, Hashable]
    resolution: Resolution


class _Phrase(NamedTuple):
    node: Derivation
    pattern: Pattern
    back: int  # how many sentences ago


def copies(site: Derivation, anaphor: Anaphor, offset: int, memories: Sequence[Memory]) -> list[Copy]:
    """Best first. The last of the memories is of the sentence itself, with its gaps still open."""
    here, span = memories[-1].outline, span_of(site)
    phrases = [
        phrase
        for back, memory in enumerate(reversed(memories[-MAX_SENTENCES:]))
        for phrase in _phrases(memory.outline.derivation, anaphor, back, False)
        if back or phrase.node.end <= site.start or ("object" in anaphor.names["takes"] and _holder(phrase, here, span))
    ]

    def rank(phrase: _Phrase) -> tuple[int, ...]:
        node, outline = phrase.node, memories[~phrase.back].outline
        unlike = outline.in_subject(span_of(node)) != here.in_subject(span) and not covers(span_of(node), span)
        return phrase.back, unlike, -node.end, phrase.pattern.line == "else", node.start

    found: dict[Term, list[Copy]] = {}
    for phrase in sorted(phrases, key=rank):
        if len(found) < MAX_CANDIDATES and (made := list(_copied(phrase, site, anaphor, offset, memories))):
            found.setdefault(made[0].meaning, made)
    return [each for made in found.values() for each in made]


def _phrases(node: Derivation, anaphor: Anaphor, back: int, headed: bool) -> Iterator[_Phrase]:
    """A phrase is taken with all its modifiers, unless it fits another line without them."""
    patterns = anaphor.matching[node.category] if node.meaning else []
    if patterns and not headed:
        yield _Phrase(node, patterns[0], back)
    for child in node.children:
        if type(child) is Derivation:
            yield from _phrases(child, anaphor, back, bool(patterns) and patterns == anaphor.matching[child.category])


def _holder(phrase: _Phrase, outline: Outline, span: Span) -> Mention | None:
    """The noun phrase of a verb phrase that has the gap inside it."""
    return next((each for each in outline.within(span_of(phrase.node)) if covers(each.span, span)), None)


def _copied(
    phrase: _Phrase, site: Derivation, anaphor: Anaphor, offset: int, memories: Sequence[Memory]
) -> Iterator[Copy]:
    node, memory, turn = phrase.node, memories[~phrase.back], len(memories) - 1 - phrase.back
    meaning, span, outline = node.meaning, span_of(node), memory.outline
    assert meaning
    meaning = apply(phrase.pattern.adapter, meaning) if phrase.pattern.adapter else meaning
    meaning, mentions = _reset(meaning, anaphor.names["resets"]), list(outline.within(span))
    if "object" in anaphor.names["takes"]:
        holder = None if phrase.back else _holder(phrase, outline, span_of(site))
        if not (left_out := holder or next(iter(mentions), None)):
            return
        meaning = Bind("lambda", abstract(meaning, left_out.meaning), "y")
        mentions = [each for each in mentions if not covers(left_out.span, each.span)]
    if anaphor.term in subterms(meaning):
        return

    def shifted(old: Span) -> Span:
        return old[0] + offset, old[1] + offset

    def followed(identity: Hashable) -> Hashable:
        own = next((each.span for each in mentions if identity == (turn, each.span)), None)
        return (len(memories) - 1, shifted(own)) if own else identity

    forced = {shifted(each.span): followed(memory.identities.get(each.span)) for each in mentions}
    copied = [each._replace(span=shifted(each.span), meaning=moved(each.meaning, shifted)) for each in mentions]
    gap = memories[-1].outline.words(span_of(site))
    strict = Copy(moved(meaning, shifted), copied, forced, Resolution(gap, outline.words(span), phrase.back))
    subject = outline.subject_of(span)
    if subject and subject.span[1] <= span[0] and "subject" in anaphor.names["takes"]:
        own: Hashable = subject.meaning if type(subject.meaning) is Const else (turn, subject.span)
        own = memory.identities.get(subject.span, own)
        if bound := {shifted(each.span) for each in mentions if memory.identities.get(each.span) == own}:
            rest = [each for each in copied if each.span not in bound]
            yield strict._replace(
                meaning=_sloppy(strict.meaning, bound, "object" in anaphor.names["takes"]), mentions=rest
            )
    yield strict


def _sloppy(meaning: Term, pronouns: set[Span], skip: bool) -> Term:
    """A predicate with its own subject in the place of some pronouns."""

    def bind(term: Term, index: int) -> Term:
        if type(term) is Bind and term.kind == "iota" and term.origin in pronouns:
            return Var(index)
        return rebuild(term, lambda part: bind(part, index + (type(term) is Bind)))

    return bind(meaning, -1 - skip)


def _reset(term: Term, names: frozenset[str]) -> Term:
    """Without the outermost `let`s of these names, so that the gap's own tense holds."""
    match term:
        case Op("let", (Const(name), _, body)) if name in names:
            return _reset(body, names)
        case Bind("lambda") | Op("let" | "presup" | "outscopes" | "island"):
            return rebuild(term, lambda part: _reset(part, names))
        case Op(name) if name in CONNECTIVES:
            return rebuild(term, lambda part: _reset(part, names))
    return term


def contrasted(term: Term) -> Term:
    """`instead(p)` is `p`, and displaces the conjuncts beside it that have one of its predicates."""
    term = rebuild(term, _inside)
    if type(term) is App and term.function == INSTEAD:
        return term.args[0]
    return term


def _inside(term: Term) -> Term:
    if type(term) is not Op or term.name != "and":
        return contrasted(term)
    new = [each.args[0] for each in term.args if type(each) is App and each.function == INSTEAD]
    heads = {atom.function for atom in parts(Op("and", tuple(new))) if type(atom) is App}
    kept = [each for each in term.args if not (type(each) is App and each.function in heads)]
    return connect("and", *map(contrasted, kept), origin=term.origin)


def returned(term: Term, sites: Mapping[int, Span]) -> Term:
    """With the gap's own words as the origin of all that was copied into it."""
    return moved(term, lambda span: sites.get(span[0] // STRIDE, span)) if sites else term
