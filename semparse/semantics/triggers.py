"""Which words of a sentence a part of its meaning comes from."""

from __future__ import annotations

from collections.abc import Iterator

from semparse.chart import Derivation
from semparse.logic import Bind, Op, Term, Var, mentions, operator, parts
from semparse.logic.terms import TRIGGER, Span
from semparse.semantics.reading import Reading
from semparse.tree import Tree

Phrase = Derivation | Tree


def phrases(reading: Reading) -> Iterator[Phrase]:
    """The nodes of a reading's derivation, parents first; or of its tree, where meanings are features."""
    derivation = reading.derivation
    return derivation.nodes() if derivation and derivation.meaning else reading.tree.subtrees()


def _around(reading: Reading, origin: Span) -> list[Phrase]:
    """The phrases that cover a span, smallest first."""
    return [each for each in phrases(reading) if each.start <= origin[0] and origin[1] <= each.end][::-1]


def trigger_words(reading: Reading, origin: Span | None) -> str:
    """The smallest phrase round a trigger that says what is presupposed: "the king", not "the"."""
    around = _around(reading, origin) if origin else []
    complete = (each for each in around if origin and each.meaning and _is_complete(each.meaning, origin))
    phrase = next(complete, None)
    return phrase_words(reading, phrase) if phrase else " ".join(reading.tokens)


def phrase_words(reading: Reading, phrase: Phrase | None) -> str:
    return " ".join(reading.tokens[phrase.start : phrase.end]) if phrase else ""


def quantifier_phrase(reading: Reading, origin: Span) -> Phrase | None:
    """The noun phrase that introduced a quantifier: "every dog", which lacks only its nuclear scope."""
    for phrase in _around(reading, origin):
        meaning = phrase.meaning
        if operator(meaning or Var(0)) == "scope":
            return phrase
        if type(meaning) is Bind and meaning.kind == "lambda" and _quantifies(meaning.body, origin):
            return phrase
    return None


def _quantifies(term: Term, origin: Span) -> bool:
    if operator(term) in ("not", "presup"):
        return _quantifies(parts(term)[-1], origin)
    return type(term) is Bind and term.kind in ("all", "exists") and term.origin == origin


def _is_complete(term: Term, origin: Span, lambdas: tuple[bool, ...] = ()) -> bool:
    """Whether a meaning holds the trigger, and its condition lacks no argument. `lambdas` marks the binders above."""
    if not term.holds & TRIGGER:
        return False
    if isinstance(term, (Bind, Op)) and term.origin == origin and operator(term) in ("iota", "presup"):
        condition = term.args[0] if type(term) is Op else term
        return not any(is_lambda and mentions(condition, at) for at, is_lambda in enumerate(reversed(lambdas)))
    inner = (*lambdas, term.kind == "lambda") if type(term) is Bind else lambdas
    return any(_is_complete(part, origin, inner) for part in parts(term))
