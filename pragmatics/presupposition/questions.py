"""What a wh-question expects: that something answers it, and more firmly that there is something to ask about."""

from __future__ import annotations

from collections.abc import Iterator

from semparse import Annotation, Reading, Term
from semparse.logic import App, Bind, Op, Var, connect, is_lambda, mentions, operator, parts, rebuild, shift
from semparse.logic.partiality import answered
from semparse.semantics import asserted, trigger_words


def expected(reading: Reading) -> Iterator[Annotation]:
    """It is weak: "nobody" is an answer, so the formula does not hold it and nothing is granted."""
    if reading.force == "question" and is_lambda(reading.formula):
        reason = "a question expects that something answers it, though the answer may be that nothing does"
        yield Annotation(asserted(answered(reading.formula)), trigger_words(reading, None), "weak", reason)


def topic(reading: Reading) -> Term | None:
    """What must hold for "none" to be an answer: the event asked about, or that there are such things. It has marks."""
    question = reading.form.full
    question = parts(question)[0] if operator(question) == "detail" else question
    if not is_lambda(question) or is_lambda(question.body):
        return None
    if not mentions(rest := _without_adjunct(question.body, 0)):
        return shift(rest, -1)
    if operator(question.body) == "and" and type(noun := parts(question.body)[0]) is App and noun.args == (Var(0),):
        return question.recast("exists", noun)
    return None


def _without_adjunct(term: Term, asked: int) -> Term:
    """Without what only relates an event to the variable, in the places that the formula affirms."""
    match term:
        case Op("event", (Bind("lambda", Op("and", (head, *marks))) as event,), origin):
            relating = (Var(0), Var(asked + 1))
            kept = [each for each in marks if not (type(each) is App and each.args == relating)]
            return Op("event", (event.over(connect("and", head, *kept)),), origin)
        case Op("and" | "presup") | Bind("exists"):
            return rebuild(term, lambda part: _without_adjunct(part, asked + (type(term) is Bind)))
    return term
