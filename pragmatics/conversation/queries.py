"""Turns that a world's tables settle: a question, a reply that refines the last one, or a claim to be checked."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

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
    is_claim = not said.endswith("?") and _is_statement(said, grammar)
    parse = _parse(said, grammar, world, "Claim" if is_claim else None)
    if not parse:
        raise SemparseError(parse.problem)
    return next(world.answers(parse.readings())), is_claim


def _is_statement(said: str, grammar: Grammar) -> bool:
    with suppress(SemparseError):
        parse = grammar.parse(said)
        if parse and not parse.partial:
            reading = next(parse.readings())
            return reading.is_statement and _UNSAID not in subterms(reading.formula)
    return False


def _parse(said: str, grammar: Grammar, world: World, root: str | None) -> Parse:
    question = grammar.questions.question(said, world, root)
    return Parse(grammar.questions, question.parsed(), question)
