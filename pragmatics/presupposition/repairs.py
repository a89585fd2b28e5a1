"""What becomes of each presupposition: satisfied, accommodated at one of three strengths, or rejected.

After Heim (1983) and van der Sandt (1992). A condition that its local context entails is satisfied. The rest take the
first acceptable repair: one that keeps the common ground consistent, makes no clause trivial where it stands, and
settles no open question.

Cost: no proof at all for a condition that shares no word with the rest. The search over the others is exponential, so
it stops after `MAX_TRIES` and leaves them as if nothing bore on them.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import NamedTuple

from pragmatics.paths import Path, changed
from pragmatics.presupposition.sites import Binder, Site, local_context, sites
from pragmatics.relevance import Oracle
from pragmatics.signs import sides, signs, united
from semparse import Context, Reading, Term
from semparse.logic import Bind, Const, Op, connect, is_lambda, operator, subterms
from semparse.logic.operators import CONNECTIVES
from semparse.logic.partiality import accommodated, definedness
from semparse.semantics import asserted, quantifier_phrase
from semparse.semantics.form import eventful_view, plain_view

MAX_TRIES = 81


@dataclass
class Need:
    """A condition, the triggers that have it, and what is to be done about it."""

    sites: list[Site]
    outcome: str
    reason: str
    fault: str = ""
    projects: bool = True
    fixed: bool = False  # no repair is sought

    @property
    def site(self) -> Site:
        return self.sites[0]

    def owns(self, clause: Path) -> bool:
        return any(each.place.path[: len(clause)] == clause for each in self.sites)


class Clause(NamedTuple):
    path: Path
    formula: Term
    local: tuple[Term, ...]


def clauses(term: Term, path: Path = (), local: tuple[Term, ...] = ()) -> Iterator[Clause]:
    """What the outermost connectives join. Presupposed material is none of it."""
    if type(term) is Op and term.name in CONNECTIVES:
        for index, part in enumerate(term.args):
            yield from clauses(part, (*path, index), (*local, *local_context(term, index)))
    else:
        yield Clause(path, term, local)


def repaired(term: Term, local: Iterable[Need]) -> Term:
    """With these needs met in place."""
    return changed(term, {site.place.home: accommodated for need in local for site in need.sites})


def _denied(formula: Term) -> Term:
    return Op("not", (formula,))


def _apart(site: Site) -> list[Term]:
    """Where something other than a named thing is needed, that what comes before names other things."""
    from semparse.inference.vocabulary import vocabulary

    own, before = vocabulary(eventful_view(site.needed)), vocabulary(eventful_view(connect("and", *site.local)))
    others = [name for name in before.names if name not in before.equated]
    return [_denied(Op("=", (Const(one), Const(other)))) for one in own.equated for other in others if one != other]


def _quoted(formula: Term) -> str:
    return str(asserted(plain_view(formula)))


class Repairs:
    """Works out the `needs` of a reading in a context."""

    def __init__(self, reading: Reading, context: Context) -> None:
        self.reading, self.term, self.oracle = reading, reading.form.full, Oracle(context)
        self.needs: list[Need] = []
        known: dict[tuple[Term, str], Need] = {}
        for site in sites(self.term):
            within = site.place.within
            key = (site.conditional, within) if site.needed.loose else (site.condition, within * (within == "plug"))
            if key in known and known[key].outcome != "satisfied":
                known[key].sites.append(site)
            else:
                self.needs.append(need := self.need(site))
                known[key] = need
        self.clauses = list(clauses(self.term))
        self.questions = [each for each in context.questions if not is_lambda(each)]
        if contested := [each for each in self.needs if not each.fixed and self.is_contested(each)]:
            self.search(contested)

    def need(self, site: Site) -> Need:
        """What becomes of a condition if nothing speaks against it."""
        if site.place.within == "plug":
            return Need([site], "plug", "it is inside a report, which commits no one else", projects=False, fixed=True)
        if where := self.satisfier(site):
            one = ", and is taken to have only one" * (type(site.trigger) is Bind)
            reason = f"the {where} {'has one' if one else 'entails it'}{one}"
            return Need([site], "satisfied", reason, projects=where == "common ground", fixed=True)
        if not site.needed.loose:
            return Need([site], "global", "nothing filters it")
        if site.place.within or self.in_restrictor(site):
            return Need([site], "local", "it narrows what the phrase ranges over", projects=False, fixed=True)
        return Need([site], "minimal", "it depends on a bound variable")

    def satisfier(self, site: Site) -> str | None:
        oracle, local = self.oracle, site.local
        if site.needed in local:
            return "local context"
        if not local and not oracle.context.ground:
            return None
        lacking = signs(_denied(site.needed))
        grounded = oracle.may_clash(oracle.ground, lacking)
        if grounded and not site.needed.loose and oracle.entails([], site.needed):
            return "common ground"
        possible = local and (grounded or oracle.may_clash(signs(*local), lacking))
        return "local context" if possible and oracle.entails(_apart(site), site.wherever(site.needed)) else None

    def in_restrictor(self, site: Site) -> bool:
        """An existential's restrictor and scope are one conjunction, so the words must tell them apart."""
        origins = filter(None, (each.binder.origin for each in site.place.frames if type(each) is Binder))
        phrases = filter(None, (quantifier_phrase(self.reading, each) for each in origins))
        start, end = site.trigger.origin or (0, 0)
        return any(each.start < start and end <= each.end for each in phrases)

    def is_grounded(self, need: Need) -> bool:
        """Whether the common ground could deny the condition, or draw anything from it."""
        oracle, own = self.oracle, signs(need.site.condition)
        if not oracle.context.ground:
            return False
        return oracle.may_clash(own, oracle.ground) or oracle.may_exclude(own.positive, oracle.ground.positive)

    def is_contested(self, need: Need) -> bool:
        """Whether it bears on what another clause says or needs, on an open question, or on the common ground."""
        if len(self.clauses) == 1 and not self.questions:
            return self.is_grounded(need)
        own = [each.path for each in self.clauses if need.owns(each.path)]
        said = [sides(each.formula).said for each in self.clauses if each.path not in own]
        rivals = [each for each in self.needs if each.outcome != "satisfied" and not any(map(each.owns, own))]
        rest = united([*said, signs(*self.questions)]).either(), signs(*[each.site.condition for each in rivals])
        return self.oracle.may_clash(signs(need.site.condition), united(rest)) or self.is_grounded(need)

    def options(self, need: Need) -> list[str]:
        """Without a local context the first two are one. A bare question has no place below the speaker."""
        site, stated = need.site, self.reading.force in (None, "statement")
        weaker = ["minimal"] * bool(site.local and need.outcome == "global")
        return [need.outcome, *weaker] + ["local"] * (stated or operator(self.term) in CONNECTIVES[1:])

    def search(self, contested: list[Need]) -> None:
        first, tries = "", product(*map(self.options, contested))
        for outcomes in islice(tries, MAX_TRIES):
            objection = self.objection(list(zip(contested, outcomes, strict=True)))
            first = first or objection
            if not objection:
                for need, outcome in zip(contested, outcomes, strict=True):
                    if outcome != need.outcome:
                        need.outcome, need.reason, need.projects = (
                            outcome,
                            f"taking it as given {first}",
                            outcome != "local",
                        )
                return
        if not self.reject(contested, exhausted := next(tries, None) is None) and not exhausted:
            for need in contested:
                need.reason = f"it was not tested: there are over {MAX_TRIES} ways to repair the sentence"

    def objection(self, choice: Sequence[tuple[Need, str]]) -> str:
        """What is wrong with a repair, if anything is."""
        oracle, local = self.oracle, [need for need, outcome in choice if outcome == "local"]
        term = repaired(self.term, local)
        added = [need.site.condition for need, outcome in choice if outcome == "global"]
        added += [need.site.conditional for need, outcome in choice if outcome == "minimal" and need.site.is_universal]
        added.append(definedness(eventful_view(term)))
        if not oracle.consistent(added):
            return "would contradict what is known" if oracle.context.ground else "would contradict another"
        for path, formula, before in clauses(term):
            given = [each for each in before if each not in subterms(formula)]  # it may follow from a reason it cites
            tested = any(need.owns(path) for need in local) or not all(need.owns(path) for need, _ in choice)
            if tested and any(oracle.entails([*added, *given], each) for each in (formula, _denied(formula))):
                return f"would settle {_quoted(formula)}, which the sentence treats as open"
        for question in self.questions:
            if any(
                oracle.entails(added, each) and not oracle.entails([], each) for each in (question, _denied(question))
            ):
                return "would settle an open question"
        return ""

    def reject(self, contested: list[Need], exhausted: bool) -> bool:
        """Finds the conditions that are to blame for there being no repair. The fault may lie with none of them."""
        oracle, stated = self.oracle, self.reading.force in (None, "statement")
        for need in contested:
            site, fault = need.site, None
            if oracle.entails([], site.wherever(_denied(accommodated(site.condition)))):
                idle = stated and oracle.entails([], repaired(self.term, [need]))
                known = "it is known to be false"
                fault = ("redundancy", f"{known}, so the denial says nothing new") if idle else ("failure", known)
            elif exhausted and not site.needed.loose:
                fault = next(filter(None, (self.conflict(need, each) for each in self.clauses)), None)
            if fault:
                need.outcome, (need.fault, need.reason) = "rejected", fault
        return any(each.fault for each in contested)

    def conflict(self, need: Need, clause: Clause) -> tuple[str, str] | None:
        cases = {"redundancy": (clause.formula, "redundant"), "failure": (_denied(clause.formula), "false")}
        for fault, (formula, word) in {}.items() if need.owns(clause.path) else cases.items():
            if self.oracle.entails([need.site.condition], formula) and not self.oracle.entails([], formula):
                return fault, f"it makes the clause {_quoted(clause.formula)} {word}"
        return None
