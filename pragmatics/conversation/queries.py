"""Turns that a world's tables settle: a question, a reply that refines the last one, or a claim to be checked."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from pragmatics.acts import conventions_of
from pragmatics.conversation.interpretation import is_nearly_as_likely
from semparse import Grammar, Parse, Reading, SemparseError, World
from semparse.api import Answer
from semparse.logic import Const, Term, substitute, subterms
from semparse.semantics import LogicalForm

_PREVIOUS = Const("previous")  # in a reply's meaning
_UNSAID = Const("unsaid")  # a missing subject: "products with a price above 100" is a phrase, and claims nothing


def refined(said: str, grammar: Grammar, world: World, last: Reading | None) -> Answer | None:
    """The last question's answer again, after "What about France?" or "only those after 2020"."""
    if last and last.question:
        with suppress(SemparseError):
            parse = _parse(said, grammar, world, "Reply")
            assert parse.question
            parse.question.wording.words.extend(last.question.wording.words)
            previous: dict[Term, Term] = {_PREVIOUS: last.formula}
            whole = (replace(each, form=LogicalForm(substitute(each.formula, previous))) for each in parse.readings())
            return next(world.answers(whole))
    return None


def queried(said: str, grammar: Grammar, world: World) -> tuple[Answer, bool]:
    """With whether it was a statement. An error says why the tables cannot settle it."""
    is_claim = not said.endswith("?") and bool(_statement(said, grammar)) and not is_also_phrase(said, grammar)
    parse = _parse(said, grammar, world, "Claim" if is_claim else None)
    if not parse:
        raise SemparseError(parse.problem)
    return next(world.answers(parse.readings())), is_claim


def is_also_phrase(said: str, grammar: Grammar) -> bool:
    """Whether a statement is about as likely to be a noun phrase, and so a request: "books sorted by rating"."""
    statement, category = _statement(said, grammar), conventions_of(grammar.rules).fragments
    phrase = _best_reading(said, grammar, category) if statement and category else None
    return bool(statement and phrase and is_nearly_as_likely(phrase, statement))


def _statement(said: str, grammar: Grammar) -> Reading | None:
    reading = _best_reading(said, grammar, None)
    return reading if reading and reading.is_statement and _UNSAID not in subterms(reading.formula) else None


def _best_reading(said: str, grammar: Grammar, root: str | None) -> Reading | None:
    with suppress(SemparseError):
        parse = grammar.parse(said, root=root)
        if parse and not parse.partial:
            return next(parse.readings(), None)
    return None


def _parse(said: str, grammar: Grammar, world: World, root: str | None) -> Parse:
    question = grammar.questions.question(said, world, root)
    return Parse(grammar.questions, question.parsed(), question)
