"""Presupposition projection: each is satisfied, accommodated (globally, minimally or locally), or rejected.

After Heim (1983) and van der Sandt (1992). A condition that its local context entails is satisfied. The rest take the
first acceptable repair: one that keeps the common ground consistent, makes no clause trivial where it stands, and
settles no open question.

Cost: no proof at all for a condition that shares no word with the rest. The search over the others is exponential, so
it stops after `MAX_TRIES` and leaves them as if nothing bore on them.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from pragmatics.formulas import Path, changed, negated
from pragmatics.presupposition.local_contexts import ContextBinder, TriggerSite, local_context, trigger_sites
from pragmatics.relevance import CommonGround
from semparse import Context, Reading, Term
from semparse.logic import Bind, Const, Op, connect, is_lambda, operator, subterms
from semparse.logic.operators import CONNECTIVES
from semparse.logic.partiality import accommodated, definedness
from semparse.logic.polarity import Polarities, asserted_and_presupposed, polarities, united
from semparse.semantics import asserted, quantifier_phrase
from semparse.semantics.form import eventful_view, plain_view

MAX_TRIES = 81


@dataclass
class Presupposition:
    """A presupposed condition, the triggers that have it, and its outcome."""

    sites: list[TriggerSite]
    outcome: str
    reason: str
    fault: str = ""
    projects: bool = True
    fixed: bool = False  # no other accommodation is sought

    @property
    def site(self) -> TriggerSite:
        return self.sites[0]

    @property
    def is_rewritten(self) -> bool:
        """Whether it is accommodated in the formula. A set by itself leaves out whatever fails a condition."""
        return self.outcome == "local" and not (self.fixed and self.site.position.within == "set")

    def occurs_in(self, clause: Path) -> bool:
        return any(each.position.path[: len(clause)] == clause for each in self.sites)


class Clause(NamedTuple):
    path: Path
    formula: Term
    local: tuple[Term, ...]


def clauses(term: Term, path: Path = (), local: tuple[Term, ...] = ()) -> Iterator[Clause]:
    """The operands of the outermost connectives, each with its local context."""
    if type(term) is Op and term.name in CONNECTIVES:
        for index, part in enumerate(term.args):
            yield from clauses(part, (*path, index), (*local, *local_context(term, index)))
    else:
        yield Clause(path, term, local)


def accommodated_locally(term: Term, local: Iterable[Presupposition]) -> Term:
    """With these presuppositions accommodated locally."""
    return changed(term, {site.position.home: accommodated for presup in local for site in presup.sites})


def _unique_names(site: TriggerSite) -> list[Term]:
    """The unique-name assumptions for a trigger such as "too", which needs someone other than the named one."""
    from semparse.inference.signature import signature

    own, before = signature(eventful_view(site.needed)), signature(eventful_view(connect("and", *site.local)))
    others = [name for name in before.names if name not in before.equated]
    return [negated(Op("=", (Const(one), Const(other)))) for one in own.equated for other in others if one != other]


def _quoted(formula: Term) -> str:
    return str(asserted(plain_view(formula)))


class Projection:
    """Decides the outcome of each of a reading's `presuppositions` in a context."""

    def __init__(self, reading: Reading, context: Context) -> None:
        self.reading, self.term, self.ground = reading, reading.form.full, CommonGround(context)
        self.presuppositions: list[Presupposition] = []
        known: dict[tuple[Term, object], Presupposition] = {}
        for site in trigger_sites(self.term):
            within = site.position.within
            key = (site.conditional, within) if site.needed.loose else (site.condition, within == "plug")
            if key in known and known[key].outcome != "satisfied":
                known[key].sites.append(site)
            else:
                self.presuppositions.append(presup := self.default_outcome(site))
                known[key] = presup
        self.clauses = list(clauses(self.term))
        self.questions = [each for each in context.questions if not is_lambda(each)]
        if contested := [each for each in self.presuppositions if not each.fixed and self.is_contested(each)]:
            self.search(contested)

    def default_outcome(self, site: TriggerSite) -> Presupposition:
        """The outcome that stands unless the condition is contested."""
        settled = partial(Presupposition, [site], projects=False, fixed=True)
        if site.position.within == "plug":
            return settled("plug", "it is inside a report, which commits no one else")
        if where := self.satisfier(site):
            how = "has one, and is taken to have only one" if type(site.trigger) is Bind else "entails it"
            return settled("satisfied", f"the {where} {how}", projects=where == "common ground")
        if not site.needed.loose:
            return Presupposition([site], "global", "nothing filters it")
        if site.position.within or self.in_restrictor(site):
            return settled("local", "it narrows what the phrase ranges over")
        return Presupposition([site], "minimal", "it depends on a bound variable")

    def satisfier(self, site: TriggerSite) -> str | None:
        ground, local = self.ground, site.local
        if site.needed in local:
            return "local context"
        if not local and not ground.formulas:
            return None
        lacking = polarities(negated(site.needed))
        grounded = ground.may_clash(ground.polarities, lacking)
        if grounded and not site.needed.loose and ground.entails([], site.needed):
            return "common ground"
        possible = local and (grounded or ground.may_clash(polarities(*local), lacking))
        follows = possible and ground.entails(_unique_names(site), site.in_local_context(site.needed))
        return "local context" if follows else None

    def in_restrictor(self, site: TriggerSite) -> bool:
        """An existential's restrictor and scope are one conjunction, so the words must tell them apart."""
        origins = filter(None, (each.binder.origin for each in site.position.frames if type(each) is ContextBinder))
        phrases = filter(None, (quantifier_phrase(self.reading, each) for each in origins))
        start, end = site.trigger.origin or (0, 0)
        return any(each.start < start and end <= each.end for each in phrases)

    def bears_on_ground(self, presup: Presupposition) -> bool:
        """Whether the common ground could deny the condition, or draw anything from it."""
        ground, own = self.ground, polarities(presup.site.condition)
        if not ground.formulas:
            return False
        return ground.may_clash(own, ground.polarities) or ground.may_exclude(own.positive, ground.polarities.positive)

    def is_contested(self, presup: Presupposition) -> bool:
        """Whether it bears on what another clause says or needs, on an open question, or on the common ground."""
        if len(self.clauses) == 1 and not self.questions:
            return self.bears_on_ground(presup)
        own = [each.path for each in self.clauses if presup.occurs_in(each.path)]
        said = [asserted_and_presupposed(each.formula)[0] for each in self.clauses if each.path not in own]
        unsatisfied = [each for each in self.presuppositions if each.outcome != "satisfied"]
        rivals = [each for each in unsatisfied if not any(map(each.occurs_in, own))]
        at_issue = united([*said, polarities(*self.questions)]).words  # these may be affirmed or denied
        rest = Polarities(at_issue, at_issue), polarities(*[each.site.condition for each in rivals])
        return self.ground.may_clash(polarities(presup.site.condition), united(rest)) or self.bears_on_ground(presup)

    def options(self, presup: Presupposition) -> Iterator[str]:
        """The kinds of accommodation, preferred first. A bare question has no local place for one."""
        yield presup.outcome
        if presup.site.local and presup.outcome == "global":
            yield "minimal"
        if self.reading.is_statement or operator(self.term) in ("and", "or", "implies", "iff"):
            yield "local"

    def search(self, contested: list[Presupposition]) -> None:
        first, tries = "", product(*map(self.options, contested))
        for outcomes in islice(tries, MAX_TRIES):
            objection = self.objection(list(zip(contested, outcomes, strict=True)))
            first = first or objection
            if not objection:
                for presup, outcome in zip(contested, outcomes, strict=True):
                    if outcome != presup.outcome:
                        presup.outcome, presup.projects = outcome, outcome != "local"
                        presup.reason = f"taking it as given {first}"
                return
        if not self.reject(contested, exhausted := next(tries, None) is None) and not exhausted:
            for presup in contested:
                presup.reason = f"it was not tested: there are over {MAX_TRIES} ways to repair the sentence"

    def objection(self, choice: Sequence[tuple[Presupposition, str]]) -> str:
        """Which acceptability constraint a choice of accommodations breaks, if any."""
        ground, local = self.ground, [presup for presup, outcome in choice if outcome == "local"]
        term = accommodated_locally(self.term, local)
        added = [presup.site.condition for presup, outcome in choice if outcome == "global"]
        added += [each.site.conditional for each, outcome in choice if outcome == "minimal" and each.site.is_universal]
        added.append(definedness(eventful_view(term)))
        if not ground.consistent(added):
            return "would contradict what is known" if ground.formulas else "would contradict another"
        for path, formula, before in clauses(term):
            given = [each for each in before if each not in subterms(formula)]  # it may follow from a reason it cites
            tested = any(outcome == "local" or not each.occurs_in(path) for each, outcome in choice)
            if tested and any(ground.entails([*added, *given], each) for each in (formula, negated(formula))):
                return f"would settle {_quoted(formula)}, which the sentence treats as open"
        for question in self.questions:
            if self.makes_follow(added, question) or self.makes_follow(added, negated(question)):
                return "would settle an open question"
        return ""

    def makes_follow(self, added: Sequence[Term], formula: Term) -> bool:
        return self.ground.entails(added, formula) and not self.ground.entails([], formula)

    def reject(self, contested: list[Presupposition], exhausted: bool) -> bool:
        """Finds the conditions that are to blame for there being no repair. The fault may lie with none of them."""
        ground, stated = self.ground, self.reading.is_statement
        for presup in contested:
            site, fault = presup.site, None
            if ground.entails([], site.in_local_context(negated(accommodated(site.condition)))):
                idle = stated and ground.entails([], accommodated_locally(self.term, [presup]))
                known = "it is known to be false"
                fault = ("redundancy", f"{known}, so the denial says nothing new") if idle else ("failure", known)
            elif exhausted and not site.needed.loose:
                fault = next(self.conflicts(presup), None)
            if fault:
                presup.outcome, (presup.fault, presup.reason) = "rejected", fault
        return any(each.fault for each in contested)

    def conflicts(self, presup: Presupposition) -> Iterator[tuple[str, str]]:
        """The other clauses that a condition would make redundant or false, each as a fault and a reason."""
        for clause in [each.formula for each in self.clauses if not presup.occurs_in(each.path)]:
            if self.makes_follow([presup.site.condition], clause):
                yield "redundancy", f"it makes the clause {_quoted(clause)} redundant"
            elif self.makes_follow([presup.site.condition], negated(clause)):
                yield "failure", f"it makes the clause {_quoted(clause)} false"
