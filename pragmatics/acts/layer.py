"""The act that a sentence performs, its content, and whether it is in order.

The literal force comes from the derivation. An indirect act is a convention of usage (Morgan 1978): it hangs on
the words and on the meaning alike. Classes and felicity conditions are Searle's (1969, 1975).

Cost: one regular expression for each convention of the sentence's force, and a match for each that is heard in it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pragmatics.acts.conventions import CONTENT, RESULT, Convention, Conventions, Rewrite, conventions_of
from pragmatics.acts.patterns import filled
from semparse import Context, Reading, Term, UnknownNameError
from semparse.grammar.punctuation import STOPS
from semparse.logic import App, Const, operator
from semparse.semantics import LogicalForm
from semparse.semantics.reading import Felicity, Illocution

if TYPE_CHECKING:
    from semparse.world import Model


def speech_act(reading: Reading, context: Context) -> Iterator[Reading]:
    """Fills `act` and `illocution`, by the first convention that fits, or else by the literal force."""
    declared = conventions_of(context.grammar) if context.grammar else Conventions()
    force = reading.force or ("question" if operator(reading.assertion) == "lambda" else "statement")
    act, content, words = force, reading.form, spoken(reading.tokens)
    for convention in declared.by_force.get(force, ()):
        if convention.heard_in(words) and (found := _content(convention, content, declared, context)):
            act, content = convention.outcome, found
            break
    felicity = tuple(_felicity(act, content, declared, context.world))
    yield replace(reading, act=act, illocution=Illocution(force, declared.classes.get(act), content, felicity))


def spoken(tokens: Sequence[str]) -> str:
    """The words as a convention hears them: in lower case, without commas or a final stop."""
    return " ".join([token for token in tokens if token != ","]).lower().rstrip(STOPS + " ")


def value_in(world: Model | None, formula: Term) -> bool | None:
    """None if the world does not have the formula's words, or gives it no truth value."""
    if world is None:
        return None
    match formula:
        case App(Const(name)) if not world.knows(name):  # the usual case, which needs no evaluator
            return None
    from semparse.world import evaluate

    try:
        value = evaluate(world, formula).value
    except UnknownNameError:
        return None
    return value if isinstance(value, bool) else None


def rewritten(form: LogicalForm, patterns: Sequence[Rewrite], declared: Conventions) -> LogicalForm | None:
    """A meaning as the first pattern that matches rewrites it: "you can leave" as "you leave"."""
    for each in patterns:
        if full := declared.strict.rewritten(form.eventful, each.formula, each.template):
            return LogicalForm.of(declared.lenient.rewritten(form.plain, each.formula, each.template) or full, full)
    return None


def _content(convention: Convention, form: LogicalForm, declared: Conventions, context: Context) -> LogicalForm | None:
    """The content of the indirect act, if the convention's conditions are met."""
    means, prover, ground = convention.patterns["means"], context.prover, context.ground
    found = rewritten(form, means, declared) if means else form
    if not found or not convention.suits(found.eventful, declared.strict):
        return None
    for given in convention.patterns["given"]:
        plain, eventful = (filled(given.formula, {CONTENT: each}) for each in (found.plain, found.eventful))
        if not (value_in(context.world, plain) or (prover and ground and prover.entails(ground, eventful))):
            return None
    return found


def _felicity(act: str, content: LogicalForm, declared: Conventions, world: Model | None) -> Iterator[Felicity]:
    requirements, known = declared.felicity.get(act, ()), {CONTENT: content}
    if any(RESULT in each.holes for each in requirements) and (found := rewritten(content, declared.results, declared)):
        known[RESULT] = found
    for each in requirements:
        if all(hole in known for hole in each.holes):
            shown, proved = each.pattern.formula, each.pattern.template or each.pattern.formula
            plain = filled(shown, {hole: known[hole].plain for hole in each.holes})
            eventful = filled(proved, {hole: known[hole].eventful for hole in each.holes})
            yield Felicity(each.kind, each.gloss, LogicalForm.of(plain, eventful), value_in(world, plain))
