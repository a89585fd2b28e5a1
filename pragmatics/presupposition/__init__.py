"""What a reading presupposes: each description's uniqueness, and each `presup` condition. See docs/pragmatics.md."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from pragmatics.presupposition.questions import expected
from pragmatics.presupposition.repairs import Need, Repairs, repaired
from pragmatics.presupposition.sites import Given, Place
from semparse import Annotation, Context, Reading
from semparse.logic import TRUE, connect, is_lambda, operator
from semparse.semantics import LogicalForm, asserted, trigger_words
from semparse.semantics.form import eventful_view, plain_view


def presuppositions(reading: Reading, context: Context) -> Iterator[Reading]:
    """Fills `presuppositions`, `suspended` and `granted`, and writes what is accommodated in place into the formula."""
    repairs = Repairs(reading, context)
    needs = repairs.needs
    if local := [
        each for each in needs if each.outcome == "local" and not (each.fixed and each.site.place.within == "set")
    ]:
        reading = replace(reading, form=LogicalForm(repaired(repairs.term, local)))
    stated = reading.force in (None, "statement")
    needed = [each for each in needs if local or all(_can_fail(site.place, stated) for site in each.sites)]
    hoisted = [each.site.met for each in needed if each.outcome == "global"]
    if not stated or operator(repairs.term) in ("implies", "or"):
        hoisted += [each.site.conditional for each in needs if each.outcome == "minimal" and each.site.is_universal]
    if hoisted:
        reading = replace(reading, granted=eventful_view(connect("and", TRUE, *hoisted)))
    if context.annotates and (needs or is_lambda(reading.formula)):
        projected = (*_annotations(reading, [each for each in needs if each.projects]), *expected(reading))
        shown = {each.formula for each in projected}
        suspended = _annotations(reading, [each for each in needs if not each.projects])
        reading = replace(
            reading, presuppositions=projected, suspended=tuple(each for each in suspended if each.formula not in shown)
        )
    yield reading


def _can_fail(place: Place, stated: bool) -> bool:
    """Whether the sentence could be true, or a question have an answer, though a condition here were not."""
    return not (stated and place.affirmed) and any(type(each) is not Given or each.said for each in place.frames)


def _annotations(reading: Reading, needs: list[Need]) -> list[Annotation]:
    found: dict[object, Annotation] = {}
    for need in needs:
        site = need.site
        formula = site.conditional if need.outcome == "minimal" or site.needed.loose else site.condition
        shown = asserted(eventful_view(formula) if site.place.in_detail else plain_view(formula))
        words = trigger_words(reading, site.trigger.origin)
        key = (site.trigger.origin, need.outcome) if site.needed.loose else shown  # a condition may copy its body
        found[key] = Annotation(shown, words, need.outcome, need.reason, need.fault)
    return list(found.values())
