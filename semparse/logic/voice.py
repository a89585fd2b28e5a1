"""How a message puts a formula: as a sentence, while some grammar lends its voice and has the words."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from semparse.logic.operations import free_variables, subterms
from semparse.logic.terms import Op, Term, Var

Voice = Callable[[Term], str | None]

_voice: ContextVar[Voice | None] = ContextVar("voice", default=None)


@contextmanager
def speaking(voice: Voice | None) -> Iterator[None]:
    token = _voice.set(voice)
    try:
        yield
    finally:
        _voice.reset(token)


def spoken(formula: Term) -> str | None:
    """A sentence in quotation marks, if there is a voice and it can say this."""
    if not (voice := _voice.get()):
        return None
    with speaking(None):  # it parses what it says, and that has messages too
        sentence = voice(formula)
    return sentence and f'"{sentence.removesuffix(".")}"'


def said(formula: Term, full: Term | None = None) -> str:
    """The `full` formula has the tense that a sentence needs."""
    return spoken(full or formula) or str(formula)


def is_sayable(formula: Term) -> bool:
    """Whether it is worth a search: it is closed, and equates no variables, as the uniqueness of "the" does."""
    equations = (each.args for each in subterms(formula) if type(each) is Op and each.name == "=")
    return not free_variables(formula) and not any(all(type(each) is Var for each in sides) for sides in equations)
