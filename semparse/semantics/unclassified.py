"""Words that no list classes. Such a verb may be like "seek", and such an adjective like "alleged".

An entailment is withheld if it rests only on there being such a verb's object, or on the noun after such an adjective.
Cost: one more judgement, where a premise has such a word and nothing else speaks of it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from semparse.logic import (
    EVENT,
    TRUE,
    App,
    Bind,
    Const,
    Op,
    Term,
    Var,
    builtin,
    connect,
    constants,
    mentions,
    parts,
    rebuild,
    subterms,
)

if TYPE_CHECKING:
    from semparse.grammar.lexicon.listed import Lexicon
    from semparse.semantics.reading import Reading


class Unclassified(NamedTuple):
    lemma: str
    kind: str  # verb or adjective

    @property
    def doubt(self) -> str:
        if self.kind == "verb":
            return f'"{self.lemma}" is in no list of verbs, and may be like "seek", whose object need not exist'
        return f'"{self.lemma}" is an unknown adjective, and may be like "alleged", whose noun need not hold'

    def weakened(self, term: Term) -> Term:
        """The term without what it says only if this word is extensional."""
        term = rebuild(term, self.weakened)
        match term:
            case Op("and", conjuncts) if self.kind == "adjective":
                before = list(takewhile(lambda each: not self._heads(each), conjuncts))
                if after := conjuncts[len(before) :]:
                    nouns = [each for each in after[1:] if type(each) is App and each.args == parts(after[0])[1:]]
                    return connect("and", *before, *[each for each in after if each not in nouns])
            case Bind("exists", Op("and", conjuncts) as body) if self._alone_takes(body):
                return term.over(
                    connect("and", *[each for each in conjuncts if _has_event(each) or not mentions(each)])
                )
            case App(head, (*number, Bind() as noun, Bind(_, body) as scope)) if builtin(term, "counting"):
                return App(head, (*number, noun.over(TRUE), scope)) if self._alone_takes(body) else term
        return term

    def _heads(self, term: Term) -> bool:
        return type(term) is App and term.function == Const(self.lemma)

    def _alone_takes(self, body: Term) -> bool:
        """Whether the bound variable takes part in no event except as this verb's object."""
        roles = set(_roles(body, 0, ()))
        return self.kind == "verb" and bool(roles) and all(verb == Const(self.lemma) and at > 1 for verb, at in roles)


def unclassified(reading: Reading, lexicon: Lexicon) -> Iterator[Unclassified]:
    """Its verbs that only `%open` covers, and its adjectives that were guessed from their shape."""
    opened = {each.place for each in lexicon.open.get("verb", ())}
    for node in reading.derivation.nodes() if reading.derivation else ():
        if not (rule := node.step.rule) or not rule.word or not rule.meaning:
            continue
        kind, _, lemma = rule.guess.partition(" ")
        if kind == "adjective":
            yield Unclassified(lemma, kind)
        elif rule.place in opened:
            lemmas = {lemma, *lexicon.stems(reading.tokens[node.start].lower())} & constants(rule.meaning)
            yield from (Unclassified(each, "verb") for each in sorted(lemmas) if not _is_classed(each, lexicon))


def _is_classed(verb: str, lexicon: Lexicon) -> bool:
    return any("verb" in listing.family.kinds for listing, _ in lexicon.uses(verb).get(verb, ()))


def _has_event(term: Term) -> bool:
    return any(type(each) is Bind and each.sort == EVENT for each in subterms(term))


def _roles(term: Term, index: int, events: Collection[int]) -> Iterator[tuple[Term, int]]:
    """Each predicate of an event that takes the variable, with the variable's place."""
    if type(term) is Bind:
        outer = [each + 1 for each in events]
        yield from _roles(term.body, index + 1, [*outer, 0] if term.sort == EVENT else outer)
        return
    if type(term) is App and type(first := term.args[0]) is Var and first.index in events:
        yield from ((term.function, at) for at, each in enumerate(term.args) if each == Var(index))
    for part in parts(term):
        yield from _roles(part, index, events)
