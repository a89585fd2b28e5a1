"""Default assumptions: what `entail` grants when the premises alone decide nothing, and says that it has granted.

In order: that the hypothesis's quantifiers have something to range over (von Fintel 1999), the grammar's defaults
(Reiter 1980), the `presumptions`, and the strict reading of an ellipsis. Cost: a proof or two for each that applies.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from semparse.errors import SemparseError
from semparse.inference import Equivalence, Judgement, Prover
from semparse.inference.defaults import default_names, stipulations, with_defaults
from semparse.logic import TRUE, App, Bind, Const, Op, Term, connect, is_lambda
from semparse.logic.partiality import accommodated, conceding
from semparse.semantics.arguments import Argument, build_argument, is_consistent, joined_notes
from semparse.semantics.form import eventful_view
from semparse.semantics.presumptions import PRESUMPTIONS
from semparse.semantics.reading import Reading

_EXISTENTIAL_IMPORT = "that there are such things as the hypothesis quantifies over"
_REPEATED_IMPLICATURES = "what the words that it repeats suggest"
_UNIQUENESS = "that only one thing fits each description"
_UNCONDITIONAL = "that what is presupposed under a condition holds in any case"
_MAX_READINGS = 8  # of a premise, that are searched for a strict one

PremiseReadings = Callable[[int], Iterable[Reading]]
"""The readings of a premise, by its index."""


class DefaultAssumption(NamedTuple):
    """The argument under an assumption, which `granted` describes. It is used only if it proves `verdict`."""

    premises: list[Term]
    hypothesis: Term
    verdict: str
    granted: str

    def proves_verdict(self, prover: Prover) -> bool:
        wanted = self.hypothesis if self.verdict == "entailment" else Op("not", (self.hypothesis,))
        return bool(prover.entails(self.premises, wanted))


def judge(argument: Argument, prover: Prover, originals: Sequence[object], readings: PremiseReadings) -> Judgement:
    """The verdict on an argument. One that needs a consequent's presupposition to hold outright says so."""
    if not (conditional := argument.with_provisos()):
        return _judge_defeasibly(argument, prover, originals, readings)
    cautious = _judge_defeasibly(conditional, prover, originals, readings)
    if cautious.verdict in ("entailment", "contradiction") or is_consistent(argument, prover) is False:
        return cautious
    judgement = _judge_defeasibly(argument, prover, originals, readings)
    if judgement.verdict not in ("entailment", "contradiction"):
        return judgement
    note = joined_notes(judgement.note, f"granting {_UNCONDITIONAL}")
    return replace(judgement, note=note, defeasible=True)


def _judge_defeasibly(
    argument: Argument, prover: Prover, originals: Sequence[object], readings: PremiseReadings
) -> Judgement:
    """No contradiction or inconsistency rests on an argument's defeasible parts."""
    try:
        judgement = _judge_with_defaults(argument, prover, originals, readings)
        if judgement.verdict == "entailment" and _needs_uniqueness(argument, judgement, prover):
            return replace(judgement, note=joined_notes(judgement.note, f"granting {_UNIQUENESS}"), defeasible=True)
        if judgement.verdict != "contradiction" or argument.without_defeasible(prover) == argument:
            return judgement
    except SemparseError:
        if argument.without_defeasible(prover) == argument:
            raise
    return _judge_with_defaults(argument.without_defeasible(prover), prover, originals, readings)


def _needs_uniqueness(argument: Argument, judgement: Judgement, prover: Prover) -> bool:
    assert judgement.proved
    premises, hypothesis = judgement.proved
    proved = replace(argument, premises=list(premises), hypothesis=hypothesis)
    weaker = proved.without_uniqueness(argument.definites)
    return weaker.premises != proved.premises and prover.entails(weaker.premises, weaker.hypothesis) is False


def entails(argument: Argument, prover: Prover) -> bool | None:
    """With no default assumptions. The defeasible parts go if they make the premises inconsistent."""
    if (weakened := argument.without_defeasible(prover)) != argument and prover.consistent(argument.premises) is False:
        argument = weakened
    return prover.entails(argument.premises, argument.hypothesis)


def compare(first: Term, second: Term, premises: list[Term], prover: Prover) -> Equivalence:
    """Whether two formulas are equivalent, if need be granting that their quantifiers range over something."""
    found = prover.compare(first, second, premises)
    grants = [grant for each in (first, second) if not is_lambda(each) and (grant := _existential_import(each))]
    if found.verdict == "equivalent" or not grants or not prover.consistent([*premises, *grants]):
        return found
    assuming = prover.compare(first, second, [*premises, *grants])
    granting = "granting that there are such things as they quantify over"
    return replace(assuming, note=granting) if assuming.verdict == "equivalent" else assuming


def _judge_with_defaults(
    argument: Argument, prover: Prover, originals: Sequence[object], readings: PremiseReadings
) -> Judgement:
    judgement = prover.judge(argument.premises, argument.hypothesis, originals)
    if judgement.verdict not in ("neutral", "unknown"):
        return judgement
    defaults, ellipses = _grammar_defaults(argument, prover), _strict_ellipses(argument, prover, readings)
    for each in chain(_hypothesis_assumptions(argument), defaults, _presumptions(argument, prover), ellipses):
        if each.proves_verdict(prover):
            assuming = prover.judge(each.premises, each.hypothesis, originals)
            if assuming.verdict == each.verdict:
                note = joined_notes(f"granting {each.granted}", assuming.note)
                return replace(assuming, note=note, defeasible=each.premises != argument.premises)
    prover.require_sorts([*argument.premises, argument.hypothesis])
    return judgement


def _hypothesis_assumptions(argument: Argument) -> Iterator[DefaultAssumption]:
    """Existential import, and the implicatures of scalar words that the hypothesis repeats from a premise."""
    premises, hypothesis = argument.premises, argument.hypothesis
    if rest := conceding(hypothesis):
        yield DefaultAssumption(premises, rest, "entailment", _EXISTENTIAL_IMPORT)
    if (reading := argument.hypothesis_reading) is None:
        return
    match hypothesis:  # "dogs bark" and "dogs don't bark" are contraries
        case Bind("all", Op("implies", (restrictor, _))) | App(Const("GEN"), (Bind(_, restrictor), _)):
            nonempty = connect("and", Bind("exists", restrictor), hypothesis)
            yield DefaultAssumption(premises, nonempty, "contradiction", _EXISTENTIAL_IMPORT)
    # A repeated scalar word was not chosen over its alternatives, so its implicature need not be proved.
    earlier = {each.trigger.casefold() for premise in argument.readings[:-1] for each in premise.implicatures}
    implicatures = reading.implicatures
    new = [each.eventful or TRUE for each in implicatures if each.trigger.casefold() not in earlier]
    if reading.form.pragmatic and len(new) < len(implicatures):
        literal = connect("and", eventful_view(reading.form.full), *new)
        yield DefaultAssumption(premises, conceding(literal) or literal, "entailment", _REPEATED_IMPLICATURES)


def _grammar_defaults(argument: Argument, prover: Prover) -> Iterator[DefaultAssumption]:
    """For each extension of the grammar's defaults that proves a verdict, a minimal subset that still does."""
    formulas = (*argument.premises, argument.hypothesis)
    names = dict.fromkeys(name for each in formulas for name in default_names(each))
    facts = [fact for each in formulas for fact in stipulations(each)]
    strawson = (conceding(argument.hypothesis) if names else None) or argument.hypothesis

    def premises(granted: list[str]) -> list[Term]:
        # A default under a negation would only weaken its premise, so the premise stays beside it.
        return [
            connect("and", *dict.fromkeys([with_defaults(each), with_defaults(each, granted)]))
            for each in argument.premises
        ]

    def assumed(granted: list[str], verdict: str) -> DefaultAssumption:
        known = connect("and", TRUE, *dict.fromkeys(facts))
        if verdict == "entailment":
            goal = connect("implies", known, strawson)
        else:
            goal = connect("and", known, argument.hypothesis)
        words = " and ".join(name.replace("_", " ") for name in granted) or "what goes without saying"
        return DefaultAssumption(premises(granted), goal, verdict, words)

    for allowed in _extensions(list(names), lambda granted: bool(prover.consistent([*premises(granted), *facts]))):
        for verdict in "entailment", "contradiction":
            if assumed(allowed, verdict).proves_verdict(prover):
                for name in allowed[:]:
                    fewer = [each for each in allowed if each != name]
                    allowed = fewer if assumed(fewer, verdict).proves_verdict(prover) else allowed
                yield assumed(allowed, verdict)


def _extensions(names: list[str], consistent: Callable[[list[str]], bool]) -> Iterator[list[str]]:
    """Maximal consistent sets of defaults, enough to cover each default that is consistent by itself."""
    seen: set[str] = set()
    for first in names:
        if first not in seen and consistent(chosen := [first]):
            for name in names:
                if name != first and consistent([*chosen, name]):
                    chosen.append(name)
            seen.update(chosen)
            yield chosen


def _presumptions(argument: Argument, prover: Prover) -> Iterator[DefaultAssumption]:
    """Each adds to those before it, and is kept only if the premises allow it."""
    premises, hypothesis, granted = argument.premises, argument.hypothesis, list[str]()
    for presumption in PRESUMPTIONS:
        if not premises or not (found := dict(presumption(premises, hypothesis, prover))):
            continue
        if prover.consistent(stronger := [connect("and", premises[0], *found), *premises[1:]]):
            premises, granted = stronger, [*granted, *found.values()]
            words = " and ".join(dict.fromkeys(granted))
            yield DefaultAssumption(premises, conceding(hypothesis) or hypothesis, "entailment", words)
            yield DefaultAssumption(premises, hypothesis, "contradiction", words)


def _strict_ellipses(argument: Argument, prover: Prover, readings: PremiseReadings) -> Iterator[DefaultAssumption]:
    """With a premise's ellipsis read strictly: in "John fed his dog and Bill did too", Bill fed John's."""
    if not argument.all_sentences:
        return
    *earlier, last = argument.readings
    for at, best in enumerate(earlier):
        if not (ellipses := _sloppy_ellipses(best)):
            continue
        candidates = islice(readings(at), _MAX_READINGS)
        if strict := next((each for each in candidates if _is_strict_variant(each, best)), None):
            premises = build_argument([*earlier[:at], strict, *earlier[at + 1 :]], last).premises
            if prover.consistent(premises):
                strawson = conceding(argument.hypothesis) or argument.hypothesis
                yield DefaultAssumption(premises, strawson, "entailment", f'the strict reading of "{ellipses[0]}"')


def _sloppy_ellipses(reading: Reading) -> list[str]:
    """The words of each ellipsis that is read sloppily, with a pronoun rebound to the new subject."""
    return [each.anaphor for each in reading.resolutions if each.relation == "≈"]


def _is_strict_variant(other: Reading, best: Reading) -> bool:
    """Whether it has the same antecedents as `best`, and no sloppy ellipsis."""
    pairs = zip(other.resolutions, best.resolutions, strict=False)
    return not _sloppy_ellipses(other) and all(one[:3] == two[:3] for one, two in pairs)


def _existential_import(formula: Term) -> Term | None:
    """That its quantifiers' domains are not empty: each `presup(accommodated(p), …)` holds if its value needs it."""
    sides = formula, Op("not", (formula,))
    if not (assumed := tuple(filter(None, map(conceding, sides)))):
        return None
    return Op("implies", tuple(accommodated(Op("or", each)) for each in (assumed, sides)))
