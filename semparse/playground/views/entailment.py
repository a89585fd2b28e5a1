"""An argument's verdict, with its proof or its countermodels."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from semparse.api import Reasoner, World
from semparse.errors import SemparseError
from semparse.playground.requests import Json
from semparse.playground.views.wording import spelt
from semparse.semantics.explanation import ProofStep

_IN_COUNTERMODEL = {"entailment": "not true", "contradiction": "true"}  # the hypothesis, by refuted verdict


def entailment_record(reasoner: Reasoner, premises: Sequence[str], hypothesis: str) -> Json:
    argument, judgement = reasoner.decide(reasoner.split_premises(premises), hypothesis)
    explanation, grounds = reasoner.explain(argument, judgement), judgement.grounds
    *given, goal = [
        {
            "said": str(each.given) if each.parse or each.fault else "",
            "formula": "" if each.fault else spelt(each.meaning),
        }
        for each in argument.utterances
    ]
    notes = [*[each.parse.corrections for each in argument.utterances if each.parse], judgement.note]
    notes += [f"resolves: {each}" for reading in argument.readings for each in reading.resolutions]
    worlds = reasoner.plain_countermodels(argument, judgement)
    if judgement.verdict == "neutral" and len(worlds) < len(_IN_COUNTERMODEL):
        notes.append("a countermodel is too large to show")
    return {
        "verdict": judgement.verdict,
        "partial": judgement.partial,
        "premises": [each | {"used": not grounds or at in grounds.premises} for at, each in enumerate(given)],
        "hypothesis": goal,
        "axioms": list(map(spelt, grounds.axioms if grounds else ())),
        "steps": [_step(each, reasoner) for each in explanation.steps],
        "missing": explanation.missing,
        "countermodels": [_countermodel(verdict, valuation) for verdict, valuation in worlds.items()],
        "notes": list(filter(None, dict.fromkeys(notes))),
    }


def _step(step: ProofStep, reasoner: Reasoner) -> Json:
    said = reasoner.grammar.say(step.full, reasoner.layers) if reasoner.grammar and step.full else None
    return {"said": said, "formula": step.formula and spelt(step.formula), "by": step.by}


def _countermodel(verdict: str, valuation: str) -> Json:
    record = {
        "title": f"The premises are true here, and the hypothesis is {_IN_COUNTERMODEL[verdict]}",
        "text": valuation,
    }
    with suppress(SemparseError):  # it has too many worlds for a picture
        record["svg"] = World.from_text(valuation).draw()
    return record
