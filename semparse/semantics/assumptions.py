"""Default assumptions: what `entail` grants when the premises alone decide nothing, and says that it has granted.

In order: that the hypothesis's quantifiers have something to range over (von Fintel 1999), the grammar's defaults
(Reiter 1980), and the strict reading of an ellipsis. Cost: a proof or two for each that applies.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from semparse.errors import SemparseError
from semparse.inference import Equivalence, Judgement, Prover
from semparse.inference.defaults import default_names, stipulations, with_defaults
from semparse.logic import TRUE, Bind, Op, Term, connect, is_lambda
from semparse.logic.partiality import accommodated, conceding
from semparse.semantics.arguments import Argument, build_argument
from semparse.semantics.form import eventful_view
from semparse.semantics.reading import Reading

_EXIST = "that there are such things as the hypothesis quantifies over"
_REPEATED = "what the words that it repeats suggest"
_MAX_READINGS = 8  # of a premise, that are searched for a strict one

PremiseReadings = Callable[[int], Iterable[Reading]]
"""The readings of a premise, by its index."""


class DefaultAssumption(NamedTuple):
    """An argument with something `granted`. It stands for the original if it gets this verdict."""

    premises: list[Term]
    hypothesis: Term
    verdict: str
    granted: str

    def holds(self, prover: Prover) -> bool:
        wanted = self.hypothesis if self.verdict == "entailment" else Op("not", (self.hypothesis,))
        return bool(prover.entails(self.premises, wanted))


def judge(argument: Argument, prover: Prover, quoted: Sequence[object], readings: PremiseReadings) -> Judgement:
    """The verdict on an argument. No contradiction or inconsistency rests on its defeasible parts."""
    try:
        judgement = _judge_assuming(argument, prover, quoted, readings)
        if judgement.verdict != "contradiction" or argument.weakened(prover) == argument:
            return judgement
    except SemparseError:
        if argument.weakened(prover) == argument:
            raise
    return _judge_assuming(argument.weakened(prover), prover, quoted, readings)


def entails(argument: Argument, prover: Prover) -> bool | None:
    """With no default assumptions. The defeasible parts go if they make the premises inconsistent."""
    if (weakened := argument.weakened(prover)) != argument and prover.consistent(argument.premises) is False:
        argument = weakened
    return prover.entails(argument.premises, argument.hypothesis)


def compare(first: Term, second: Term, premises: list[Term], prover: Prover) -> Equivalence:
    """Whether two formulas are equivalent, if need be granting that their quantifiers range over something."""
    found = prover.compare(first, second, premises)
    grants = [grant for each in (first, second) if not is_lambda(each) and (grant := _existential_import(each))]
    if found.verdict == "equivalent" or not grants or not prover.consistent([*premises, *grants]):
        return found
    weaker = prover.compare(first, second, [*premises, *grants])
    granting = "granting that there are such things as they quantify over"
    return replace(weaker, note=granting) if weaker.verdict == "equivalent" else weaker


def _judge_assuming(
    argument: Argument, prover: Prover, quoted: Sequence[object], readings: PremiseReadings
) -> Judgement:
    judgement = prover.judge(argument.premises, argument.hypothesis, quoted)
    if judgement.verdict not in ("neutral", "unknown"):
        return judgement
    for each in chain(_of_hypothesis(argument), _defaults(argument, prover), _strict(argument, prover, readings)):
        if each.holds(prover):
            weaker = prover.judge(each.premises, each.hypothesis, quoted)
            if weaker.verdict == each.verdict:
                return replace(weaker, note="; ".join(filter(None, [f"granting {each.granted}", weaker.note])))
    prover.require_sorts([*argument.premises, argument.hypothesis])
    return judgement


def _of_hypothesis(argument: Argument) -> Iterator[DefaultAssumption]:
    """Those that change only the hypothesis."""
    premises, hypothesis = argument.premises, argument.hypothesis
    if rest := conceding(hypothesis):
        yield DefaultAssumption(premises, rest, "entailment", _EXIST)
    if argument.asked is None:
        return
    match hypothesis:
        case Bind("all", Op("implies", (restrictor, _))):  # "dogs bark" and "dogs don't bark" are contraries
            nonempty = connect("and", Bind("exists", restrictor), hypothesis)
            yield DefaultAssumption(premises, nonempty, "contradiction", _EXIST)
    # A scalar word that only repeats a premise's was not chosen over others, so what it suggests need not be proved.
    earlier = {each.trigger.casefold() for reading in argument.readings[:-1] for each in reading.implicatures}
    implicatures = argument.asked.implicatures
    new = [each.eventful or TRUE for each in implicatures if each.trigger.casefold() not in earlier]
    if argument.asked.form.pragmatic and len(new) < len(implicatures):
        least = connect("and", eventful_view(argument.asked.form.full), *new)
        yield DefaultAssumption(premises, conceding(least) or least, "entailment", _REPEATED)


def _defaults(argument: Argument, prover: Prover) -> Iterator[DefaultAssumption]:
    """With each of the grammar's defaults that the premises allow, less those that the verdict can do without."""
    everything = (*argument.premises, argument.hypothesis)
    names = dict.fromkeys(name for each in everything for name in default_names(each))
    facts = [fact for each in everything for fact in stipulations(each)]
    easiest = (conceding(argument.hypothesis) if names else None) or argument.hypothesis

    def premises(granted: list[str]) -> list[Term]:
        # A default under a negation would only weaken its premise, so the premise stays beside it.
        return [
            connect("and", *dict.fromkeys([with_defaults(each), with_defaults(each, granted)]))
            for each in argument.premises
        ]

    def assumed(granted: list[str], verdict: str) -> DefaultAssumption:
        known = connect("and", TRUE, *dict.fromkeys(facts))
        if verdict == "entailment":
            asked = connect("implies", known, easiest)
        else:
            asked = connect("and", known, argument.hypothesis)
        words = " and ".join(name.replace("_", " ") for name in granted) or "what goes without saying"
        return DefaultAssumption(premises(granted), asked, verdict, words)

    for allowed in _extensions(list(names), lambda granted: bool(prover.consistent([*premises(granted), *facts]))):
        for verdict in "entailment", "contradiction":
            if assumed(allowed, verdict).holds(prover):
                for name in allowed[:]:
                    fewer = [each for each in allowed if each != name]
                    allowed = fewer if assumed(fewer, verdict).holds(prover) else allowed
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


def _strict(argument: Argument, prover: Prover, readings: PremiseReadings) -> Iterator[DefaultAssumption]:
    """With a premise's ellipsis read strictly: in "John fed his dog and Bill did too", Bill fed John's."""
    if len(argument.readings) <= len(argument.premises):  # some were formulas
        return
    *given, asked = argument.readings
    for at, best in enumerate(given):
        if not (gaps := _sloppy_gaps(best)):
            continue
        if twin := next((each for each in islice(readings(at), _MAX_READINGS) if _is_strict_twin(each, best)), None):
            premises = build_argument([*given[:at], twin, *given[at + 1 :]], asked).premises
            if prover.consistent(premises):
                easiest = conceding(argument.hypothesis) or argument.hypothesis
                yield DefaultAssumption(premises, easiest, "entailment", f'the strict reading of "{gaps[0]}"')


def _sloppy_gaps(reading: Reading) -> list[str]:
    """The words of the gaps whose copies have a new subject in the place of a pronoun."""
    return [each.anaphor for each in reading.resolutions if each.relation == "≈"]


def _is_strict_twin(other: Reading, best: Reading) -> bool:
    """Whether it takes all the same antecedents, and copies them as they are."""
    pairs = zip(other.resolutions, best.resolutions, strict=False)
    return not _sloppy_gaps(other) and all(one[:3] == two[:3] for one, two in pairs)


def _existential_import(formula: Term) -> Term | None:
    """That it does not lack a value just for a condition written `presup(accommodated(p), …)`."""
    sides = formula, Op("not", (formula,))
    if not (assumed := tuple(filter(None, map(conceding, sides)))):
        return None
    return Op("implies", tuple(accommodated(Op("or", each)) for each in (assumed, sides)))
