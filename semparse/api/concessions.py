"""What `entail` grants when the premises alone decide nothing. A verdict that rests on it says so."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from semparse.api.arguments import Argument, argued
from semparse.logic import TRUE, Bind, Op, Term, connect
from semparse.logic.partiality import accommodated, conceding
from semparse.semantics import Reading
from semparse.semantics.form import eventful_view

if TYPE_CHECKING:
    from semparse.inference import Prover

_EXIST = "that there are such things as the hypothesis quantifies over"
_RIVALS = 8  # how many of a premise's readings are searched for a strict one

Rivals = Callable[[int], Iterable[Reading]]
"""The readings of a premise, by its place."""


class Concession(NamedTuple):
    """An argument that may stand for another, if it gets this verdict."""

    premises: list[Term]
    hypothesis: Term
    verdict: str
    granted: str

    def holds(self, prover: Prover) -> bool:
        wanted = self.hypothesis if self.verdict == "entailment" else Op("not", (self.hypothesis,))
        return bool(prover.entails(self.premises, wanted))


def concessions(argument: Argument, prover: Prover, rivals: Rivals) -> Iterator[Concession]:
    """Those that grant least come first."""
    for easier, verdict, granted in _easier(argument):
        yield Concession(argument.premises, easier, verdict, granted)
    yield from _presumed(argument, prover)
    yield from _strict(argument, prover, rivals)


def _easier(argument: Argument) -> Iterator[tuple[Term, str, str]]:
    """What else may stand for the hypothesis."""
    hypothesis = argument.hypothesis
    if rest := conceding(hypothesis):
        yield rest, "entailment", _EXIST
    if argument.asked is None:
        return
    match hypothesis:
        case Bind("all", Op("implies", (restrictor, _))):  # "dogs bark" and "dogs don't bark" are contraries
            yield connect("and", Bind("exists", restrictor), hypothesis), "contradiction", _EXIST
    # A scalar word that only repeats a premise's was not chosen over others, so what it suggests need not be proved.
    earlier = {each.trigger.casefold() for reading in argument.readings[:-1] for each in reading.implicatures}
    implicatures = argument.asked.implicatures
    new = [each.eventful or TRUE for each in implicatures if each.trigger.casefold() not in earlier]
    if argument.asked.form.pragmatic and len(new) < len(implicatures):
        least = connect("and", eventful_view(argument.asked.form.full), *new)
        yield conceding(least) or least, "entailment", "what the words that it repeats suggest"


def _presumed(argument: Argument, prover: Prover) -> Iterator[Concession]:
    """With each of the grammar's defaults that the premises allow, less those that the verdict can do without."""
    from semparse.inference.presumptions import presuming, presumptions, stipulations

    everything = (*argument.premises, argument.hypothesis)
    names = dict.fromkeys(name for each in everything for name in presumptions(each))
    facts = [fact for each in everything for fact in stipulations(each)]
    easiest = (conceding(argument.hypothesis) if names else None) or argument.hypothesis

    def premises(granted: list[str]) -> list[Term]:
        # A default under a negation would only weaken its premise, so the premise stays beside it.
        return [
            connect("and", *dict.fromkeys([presuming(each), presuming(each, granted)])) for each in argument.premises
        ]

    def conceded(granted: list[str], verdict: str) -> Concession:
        known = connect("and", TRUE, *dict.fromkeys(facts))
        asked = (
            connect("implies", known, easiest)
            if verdict == "entailment"
            else connect("and", known, argument.hypothesis)
        )
        words = " and ".join(name.replace("_", " ") for name in granted) or "what goes without saying"
        return Concession(premises(granted), asked, verdict, words)

    for allowed in _extensions(list(names), lambda granted: bool(prover.consistent([*premises(granted), *facts]))):
        for verdict in "entailment", "contradiction":
            if conceded(allowed, verdict).holds(prover):
                for name in allowed[:]:
                    fewer = [each for each in allowed if each != name]
                    allowed = fewer if conceded(fewer, verdict).holds(prover) else allowed
                yield conceded(allowed, verdict)


def _extensions(names: list[str], consistent: Callable[[list[str]], bool]) -> Iterator[list[str]]:
    """Largest consistent choices of names, until each name that can be in one has been."""
    seen: set[str] = set()
    for first in names:
        if first not in seen and consistent(chosen := [first]):
            for name in names:
                chosen += [name] * (name != first and consistent([*chosen, name]))
            seen.update(chosen)
            yield chosen


def _strict(argument: Argument, prover: Prover, rivals: Rivals) -> Iterator[Concession]:
    """With a premise's gap read so that a pronoun in it keeps its old antecedent, which is as good a reading."""
    if len(argument.readings) <= len(argument.premises):  # some were formulas
        return
    *given, asked = argument.readings
    for at, best in enumerate(given):
        if not (gaps := _sloppy_gaps(best)):
            continue
        if twin := next((each for each in islice(rivals(at), _RIVALS) if _is_strict_twin(each, best)), None):
            premises = argued([*given[:at], twin, *given[at + 1 :]], asked, []).premises
            if prover.consistent(premises):
                easiest = conceding(argument.hypothesis) or argument.hypothesis
                yield Concession(premises, easiest, "entailment", f'the strict reading of "{gaps[0]}"')


def _sloppy_gaps(reading: Reading) -> list[str]:
    """The words of the gaps whose copies have a new subject in the place of a pronoun."""
    return [each.anaphor for each in reading.resolutions if each.relation == "≈"]


def _is_strict_twin(other: Reading, best: Reading) -> bool:
    """Whether it takes all the same antecedents, and copies them as they are."""
    pairs = zip(other.resolutions, best.resolutions, strict=False)
    return not _sloppy_gaps(other) and all(one[:3] == two[:3] for one, two in pairs)


def grant_of(formula: Term) -> Term | None:
    """That it does not lack a value just for a condition written `presup(accommodated(p), …)`."""
    sides = formula, Op("not", (formula,))
    if not (conceded := tuple(filter(None, map(conceding, sides)))):
        return None
    return Op("implies", tuple(accommodated(Op("or", each)) for each in (conceded, sides)))
