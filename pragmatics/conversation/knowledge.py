"""What the world and the common ground say of a formula.

The world's evaluator answers alone where it can. Most other formulas are left open, which one model of the whole
ground shows: it is kept from turn to turn. A proof is sought first from the formulas that stood in the way of
such a model, then with the nearest too, and last from all.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from operator import attrgetter
from typing import NamedTuple

from pragmatics.acts.patterns import marks_in
from pragmatics.conversation.cases import Case, Poser
from pragmatics.conversation.facts import MAX_ROWS, Facts
from pragmatics.conversation.ground import Entry, Linker, Links, nearest, reached, steps
from semparse import Term, UnknownNameError, World
from semparse.inference import Axioms, Grounds, InconsistentError, Judgement, Prover
from semparse.inference.vocabulary import vocabulary
from semparse.world import Verdict

WORLD = "the world"
FEW = 16

_STAGES = (FEW // 3, FEW, 3 * FEW)
_TRUTH = {"entailment": True, "contradiction": False}


class Finding(NamedTuple):
    """A value, or None if it is not known. The basis is worked out only when it is asked for."""

    value: object = None
    basis: Callable[[], Sequence[str]] = tuple
    undecided: bool = False  # the prover gave up


class Knowledge:
    """`notes` collects what may have kept an answer back. Formulas come with their descriptions `meant`."""

    def __init__(self, axioms: Axioms, timeout: float, world: World | None, unlisted: Collection[str]) -> None:
        if world:  # it has the last word on its own names
            axioms = replace(axioms, named={k: v for k, v in axioms.named.items() if world.model.denotation(k) is None})
        self.prover, self.world, self.unlisted = Prover(axioms, timeout), world, unlisted
        self.linker = Linker(axioms)
        self.poser = Poser(self.linker, Facts(world, self.linker.details, unlisted) if world else None)
        self.notes: list[str] = []

    @cached_property
    def _running(self) -> Prover:
        """For cases that have the whole ground."""
        return Prover(self.prover.axioms, self.prover.timeout, running=True)

    @cached_property
    def without_world(self) -> Knowledge:
        """What the talk alone has established."""
        view = copy(self)
        view.world, view.poser = None, self.poser.without_world()
        vars(view).pop("_running", None)
        return view

    def in_world(self, ground: Sequence[Entry], plain: Term, eventful: Term) -> Verdict | None:
        """The world's own verdict, if it has all the words and the talk has said nothing of strangers that matters."""
        if not self.world or not marks_in(eventful).isdisjoint(self.unlisted):
            return None
        if self.poser.unsealed(reached(ground, self.linker.either(eventful))) & words_of(plain):
            return None
        try:
            named = self.poser.made_up.isdisjoint(vocabulary(plain).names)
            return self.world.explain(plain if named else self.poser.aliased(plain))
        except UnknownNameError:
            return None

    def near(self, ground: Sequence[Entry], formula: Term, most: int = FEW) -> list[Entry]:
        """All that could bear on it, or the nearest if there are many."""
        links = self.linker.either(formula)
        if (entries := _at_most(most, ground, links)) is None:
            entries = list(islice(nearest(ground, links, vocabulary(formula)), most))
        return sorted(entries, key=attrgetter("turn"))

    def whole(self, ground: Sequence[Entry], formula: Term) -> Sequence[Entry]:
        """All that could bear on it. If that is much, the rest too, since the case is then nearly the last one."""
        entries = _at_most(FEW, ground, self.linker.either(formula))
        if entries and self.world:  # a world's rows both affirm and deny
            entries = _at_most(FEW, ground, self.linker.either(formula, *[each.formula for each in entries]))
        return self._trusted(ground, formula) if entries is None else sorted(entries, key=attrgetter("turn"))

    def _trusted(self, ground: Sequence[Entry], formula: Term) -> Sequence[Entry]:
        """An entry that could not be shown to fit the rest would make every long case run out of time."""
        if not (doubtful := {each for each in ground if each.doubtful}):
            return ground
        doubtful.difference_update(self.near(ground, formula, _STAGES[0]))
        self.notes += [f"{each} was left aside, as it could not be checked" for each in ground if each in doubtful]
        return [each for each in ground if each not in doubtful]

    def case(self, entries: Sequence[Entry], *formulas: Term, loose: bool = True, among: Sequence[Entry] = ()) -> Case:
        case = self.poser.case(entries, *formulas, loose=loose, among=among)
        self.notes += [
            f"the prover was not given the world's '{name}', which has over {MAX_ROWS} rows" for name in case.omitted
        ]
        return case

    def hopeful(self, case: Case, formulas: Sequence[Term]) -> list[bool]:
        """For each formula, False if it is sure not to follow."""
        return self._prover(case).hopeful(case.premises, list(map(self.poser.posed, formulas)))

    def _prover(self, case: Case) -> Prover:
        return self._running if len(case.entries) > FEW else self.prover

    def truth(self, ground: Sequence[Entry], plain: Term, eventful: Term) -> Finding:
        if (verdict := self.in_world(ground, plain, eventful)) and verdict.value is not None:
            return from_world(verdict)
        return self.proved(ground, self.poser.meant(eventful))

    def proved(self, ground: Sequence[Entry], formula: Term, sought: Collection[bool] = (True, False)) -> Finding:
        """A value that is not `sought` may go unfound."""
        if found := _said(ground, formula):
            return found
        entries = self.whole(ground, formula)
        whole = self.case(entries, formula)
        if len(entries) > _STAGES[0]:
            if not (found := self._glanced(whole, [formula], sought)[0]).undecided:
                return found
            posed, first = self.poser.posed(formula), len(whole.premises) - len(entries)
            if (blamed := self._prover(whole).obstacles(whole.premises, posed, [not each for each in sought])) is None:
                return Finding()
            for some in self._stages(entries, formula, [entries[at - first] for at in blamed if at >= first]):
                found = self.judged(self.case(some, formula, among=entries), formula, self.prover)
                if found.value is not None:
                    return found
                if found.undecided:  # each longer one would run out of time too
                    break
            return self.judged(whole, formula)
        if (
            (found := self.judged(whole, formula)).value is None
            and self.world
            and self.poser.is_vague(entries, formula)
        ):
            return self.judged(self.case(entries, formula, loose=False), formula)
        return found

    def each_proved(self, ground: Sequence[Entry], entries: Sequence[Entry], formulas: Sequence[Term]) -> list[Finding]:
        """Whether each follows. They share one case, of some entries that have all that could bear on them."""
        found = {each: _said(ground, each) for each in formulas}
        if len(entries) > _STAGES[0] and (rest := [each for each in found if not found[each]]):
            glanced = zip(rest, self._glanced(self.case(entries, *rest), rest, [True]), strict=True)
            found |= {each: finding for each, finding in glanced if finding.value}
        return [found[each] or self.proved(ground, each, [True]) for each in formulas]

    def leaves_open(self, ground: Sequence[Entry], formula: Term) -> bool:
        """Whether the kept model shows that at once. It is quicker to mend than a model of a few entries to build."""
        if any(each.doubtful for each in ground) or len(entries := self.whole(ground, formula)) <= FEW:
            return False
        (found,) = self._glanced(self.case(entries, formula), [formula], (True, False))
        return found.value is None and not found.undecided

    def _glanced(self, case: Case, formulas: Sequence[Term], sought: Collection[bool]) -> list[Finding]:
        verdicts = [verdict for verdict, value in _TRUTH.items() if value in sought]
        judgements = self._prover(case).glance(case.premises, list(map(self.poser.posed, formulas)), verdicts)
        return [_finding(case, each) for each in judgements]

    def _stages(self, entries: Sequence[Entry], formula: Term, blamed: list[Entry]) -> Iterator[list[Entry]]:
        """A proof from few entries is much quicker than one from many."""
        yield blamed
        tried = len(blamed)
        for most in _STAGES:
            if len(entries) > 2 * most and len(some := {*blamed, *self.near(entries, formula, most)}) > tried:
                yield [each for each in entries if each in some]
                tried = len(some)

    def judged(self, case: Case, formula: Term, prover: Prover | None = None) -> Finding:
        try:
            judgement = (prover or self._prover(case)).judge(case.premises, self.poser.posed(formula))
        except InconsistentError as error:
            clash = _cited(case, error.grounds) + [
                str(each) for each in (error.grounds.axioms if error.grounds else ())
            ]
            self.notes.append(f"nothing is drawn from these, which cannot all be true: {'; '.join(clash)}")
            return Finding()
        self.notes += filter(None, [judgement.note])
        return _finding(case, judgement)


def _said(ground: Sequence[Entry], formula: Term) -> Finding | None:
    return next((Finding(True, [str(each)].copy) for each in ground if formula in each.conjuncts), None)


def _finding(case: Case, judgement: Judgement) -> Finding:
    verdict = judgement.verdict
    return Finding(_TRUTH.get(verdict), lambda: _cited(case, judgement.grounds), verdict == "unknown")


def _at_most(most: int, ground: Sequence[Entry], links: Links) -> list[Entry] | None:
    """The entries that some links reach, if they are so few."""
    found = list(islice(chain.from_iterable(steps(ground, links)), most + 1))
    return found if len(found) <= most else None


def _cited(case: Case, grounds: Grounds | None) -> list[str]:
    used, first = grounds.premises if grounds else (), len(case.premises) - len(case.entries)
    worldly = any(first - case.worldly <= at < first for at in used)
    return [str(case.entries[at - first]) for at in used if at >= first] + [WORLD] * worldly


def words_of(formula: Term) -> set[str]:
    return {name for name, _ in vocabulary(formula).predicates}


def from_world(verdict: Verdict) -> Finding:
    return Finding(verdict.value, lambda: [f"{WORLD}: {verdict.reason}" if verdict.reason else WORLD])
