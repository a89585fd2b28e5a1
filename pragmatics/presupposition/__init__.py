"""What a reading presupposes: each description's uniqueness, and each `presup` condition. See docs/pragmatics.md."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from pragmatics.presupposition.local_contexts import ContextFormula, Position
from pragmatics.presupposition.projection import Presupposition, Projection, accommodated_locally
from semparse import Annotation, Context, Reading, Term
from semparse.logic import (
    TRUE,
    App,
    Bind,
    Const,
    Op,
    Var,
    builtin,
    connect,
    is_lambda,
    mentions,
    operator,
    parts,
    rebuild,
    shift,
    subterms,
)
from semparse.logic.partiality import answered
from semparse.semantics import LogicalForm, asserted, trigger_words
from semparse.semantics.form import eventful_view, plain_view


def presuppositions(reading: Reading, context: Context) -> Iterator[Reading]:
    """Fills `presuppositions`, `suspended` and `granted`, and writes what is accommodated in place into the formula."""
    projection = Projection(reading, context)
    presups = projection.presuppositions
    if local := [each for each in presups if each.is_rewritten]:
        reading = replace(reading, form=LogicalForm(accommodated_locally(projection.term, local)))
    stated = reading.is_statement
    needed = [each for each in presups if local or all(_can_fail(site.position, stated) for site in each.sites)]
    hoisted = [each.site.met for each in needed if each.outcome == "global"]
    if not stated or operator(projection.term) in ("implies", "or") or builtin(projection.term, "modal"):
        hoisted += [each.site.conditional for each in presups if each.outcome == "minimal" and each.site.is_universal]
    if hoisted:
        reading = replace(reading, granted=eventful_view(connect("and", TRUE, *hoisted)))
    if provisos := [eventful_view(each.site.met) for each in needed if _has_proviso(each)]:
        reading = replace(reading, unconditional=tuple(provisos))
    presups = [each for each in presups if not (each.site.position.in_detail and each.site.needed.loose)]
    if context.annotates and (presups or is_lambda(reading.formula)):
        projected = (*_annotations(reading, [each for each in presups if each.projects]), *answerability(reading))
        shown = {each.formula for each in projected}
        filtered = _annotations(reading, [each for each in presups if not each.projects])
        suspended = tuple(each for each in filtered if each.formula not in shown)
        reading = replace(reading, presuppositions=projected, suspended=suspended)
    yield reading


def _can_fail(position: Position, stated: bool) -> bool:
    """Whether the sentence could be true, or a question have an answer, though a condition here were not."""
    embedded = any(type(each) is not ContextFormula or each.said for each in position.frames)
    return embedded and not (stated and position.affirmed)


def _has_proviso(presup: Presupposition) -> bool:
    """Whether a global one may hold only if its local context does (Geurts 1996), as world knowledge would tell.

    "If Ann is a diver, she will bring her wetsuit" does not say that she has one, though "If Ann is tired" would.
    That needs the two to be about the same thing.
    """
    site = presup.site
    if presup.outcome != "global" or any(each.position.affirmed or not each.local for each in presup.sites):
        return False
    return not _individuals(site.needed).isdisjoint(_individuals(connect("and", *site.local)))


def _individuals(formula: Term) -> set[Term]:
    """The names and descriptions that are arguments in it."""
    arguments = (each for atom in subterms(plain_view(formula)) if type(atom) is App for each in atom.args)
    return {each for each in arguments if type(each) is Const or operator(each) == "iota"}


def _annotations(reading: Reading, presups: list[Presupposition]) -> list[Annotation]:
    found: dict[object, Annotation] = {}
    for presup in presups:
        site = presup.site
        formula = site.conditional if presup.outcome == "minimal" or site.needed.loose else site.condition
        shown = asserted(eventful_view(formula) if site.position.in_detail else plain_view(formula))
        words = trigger_words(reading, site.trigger.origin)
        key = (site.trigger.origin, presup.outcome) if site.needed.loose else shown  # a condition may copy its body
        found[key] = Annotation(shown, words, presup.outcome, presup.reason, presup.fault, full=formula)
    return list(found.values())


def answerability(reading: Reading) -> Iterator[Annotation]:
    """The weak presupposition of a wh-question, that something answers it. "Nobody" may still be the answer."""
    if reading.force == "question" and is_lambda(reading.formula):
        reason = "a question expects that something answers it, though the answer may be that nothing does"
        yield Annotation(asserted(answered(reading.formula)), trigger_words(reading, None), "weak", reason)


def topic(reading: Reading) -> Term | None:
    """What a wh-question presupposes even if the answer is "none": for "When did Ann leave?", that she left."""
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
