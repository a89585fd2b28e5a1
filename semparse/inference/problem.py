"""Some formulas with the axioms that bear on them, translated together; and what a refutation of them rests on."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, partial
from time import monotonic
from typing import NamedTuple

from semparse.errors import SemparseError
from semparse.inference import expressions as fol
from semparse.inference.axioms import Axiom
from semparse.inference.background import Background
from semparse.inference.events import verbs
from semparse.inference.keeper import Keeper
from semparse.inference.notation import smtlib_problem, tptp_problem
from semparse.inference.search import Given, Method, Search, settle
from semparse.inference.structure import MAX_STEPS
from semparse.inference.translation import Setting, translate
from semparse.inference.valuation import valuation
from semparse.inference.views import narrowed, with_events
from semparse.inference.vocabulary import Vocabulary, Word, vocabulary
from semparse.logic import App, Const, Term, is_formula, is_number
from semparse.logic.operators import CONSTANTS
from semparse.logic.partiality import Conditions

NOTATIONS = {"tptp": (tptp_problem, "%"), "smtlib": (smtlib_problem, ";")}

_MODALS = {word for word, each in CONSTANTS.items() if each.family == "modal"}
_FEW = 10  # formulas, among which the grounds are found as quickly without asking the solver which it used


class Statement:
    """A formula made classical, and the definitions that were spelt out in it. It keeps what is worked out of it."""

    def __init__(self, conditions: Conditions, defined: tuple[str, ...]) -> None:
        self.conditions, self.defined = conditions, defined
        self._last: tuple[Setting, fol.Expression, fol.Summary] | None = None

    @cached_property
    def words(self) -> Vocabulary:
        return vocabulary(self.conditions.true)

    @cached_property
    def verbs(self) -> set[Word]:
        return verbs(self.conditions.true)

    def translated(self, setting: Setting) -> tuple[fol.Expression, fol.Summary]:
        """That it is true."""
        if not self._last or self._last[0] is not setting:
            if self._last and self._last[0].agrees(setting, self.words):
                self._last = setting, *self._last[1:]
            else:
                self._last = setting, (formula := translate(self.conditions.true, setting)), fol.summary(formula)
        return self._last[1:]


class Grounds(NamedTuple):
    """What a proof rests on. Premises are counted from 0."""

    premises: tuple[int, ...]
    axioms: tuple[Axiom, ...]


class Problem:
    """Premises are taken as true. The questions are the other statements that searches will be about."""

    def __init__(
        self,
        background: Background,
        keeper: Keeper,
        premises: Sequence[Statement],
        questions: Sequence[Statement],
        seconds: float,
    ) -> None:
        self.background, self.premises, self.questions = background, premises, questions
        self.keeper, self.seconds, self.deadline = keeper, seconds, monotonic() + seconds
        stated = [each.conditions.true for each in premises]
        asked = [formula for each in questions for formula in each.conditions[:3]]
        words = [*[each.words for each in premises], *map(vocabulary, asked)]
        self.axioms, used = background.select(stated + asked, words)
        closed = frozenset(name for name, _ in used.predicates if name in background.axioms.closed)
        setting = Setting(False, closed, frozenset(name for name, arity in used.predicates if closed and not arity))
        reports = any(map(setting.is_attitude, used.reports)) or bool(setting.propositions)
        self.setting = setting._replace(modal=reports or not _MODALS.isdisjoint(used.predicates))
        if used.equated and (opaque := frozenset(self._opaque(used.reports))):
            self.setting = self.setting._replace(opaque=opaque, equated=frozenset(used.equated))
        found = [each.translated(self.setting) for each in premises]
        laws = [translate(formula, self.setting, everywhere=True) for formula, _ in self.axioms]
        self.given = [*[formula for formula, _ in found], *laws]
        self._shared = Given(self.given, fol.total([*[summary for _, summary in found], *map(fol.summary, laws)]))

    @cached_property
    def verbs(self) -> set[Word]:
        return set[Word]().union(*[each.verbs for each in (*self.premises, *self.questions)])

    def _opaque(self, reports: Iterable[App]) -> Iterator[Word]:
        """The predicates that are said of a formula and of someone who holds it."""
        for report in reports:
            assert type(report.function) is Const
            word, last = (report.function.name, len(report.args)), report.args[-1]
            verb = word in self.verbs
            stated = is_formula(last) or self.setting.is_attitude(report) or (verb and not is_number(last))
            if stated and len(report.args) > 1 + verb:
                yield word

    def search(self, *extra: Term) -> Search:
        """For a model of the premises, the axioms and some classical formulas."""
        return Search([translate(each, self.setting) for each in extra], self.deadline, self.keeper, self._shared)

    def unfounded(self, formulas: Sequence[Term]) -> list[bool]:
        """For each classical formula, whether it fails in one model of the premises, if one is found at once."""
        if not self.search().chase():
            return [False] * len(formulas)
        model = self.keeper.chase.model
        model.steps = MAX_STEPS
        return [model.holds([fol.negation(translate(each, self.setting))]) for each in formulas]

    def blamed(self) -> list[int]:
        """The premises and axioms that stood in the way of the last model."""
        blamed = set(map(id, self.keeper.blamed))
        return [at for at, each in enumerate(self.given) if id(each) in blamed]

    def refutation(self, failed: Search, extra: Term) -> Callable[[], Grounds] | None:
        """A quick one from what stood in the way, if the chase has just found a model of all but the extra formula."""
        if not failed.exact or self.keeper.blamed[0] is not failed.asked[0]:
            return None
        among = self.blamed()
        few = Search([*[self.given[at] for at in among], *failed.asked], monotonic() + self.seconds)
        return partial(self.grounds, few, extra, among=among) if few.hasten() else None

    def world(self, found: Search, words: Collection[Word] | None = None) -> str:
        """With `words`, only what it says of them."""
        model, symbols = found.model(monotonic() + self.seconds), found.symbols
        if words is None:
            return valuation(*with_events(model, symbols, self.verbs))
        return valuation(*narrowed(model, symbols, self.verbs, words), spare=True)

    def telling_world(self, found: Search) -> str:
        """One where each predicate is true of something, if there is one: an empty world explains little."""
        somewhere = [
            fol.quantified("exists", args := fol.variables("x", each.args), each(*args))
            for each in found.symbols
            if each.result == fol.BOOL and each.args and not each.kind
        ]
        settle(fuller := Search([*found.formulas, *somewhere], monotonic() + self.seconds))
        return self.world(fuller if fuller.satisfiable else found)

    def grounds(self, refuted: Search, *extra: Term, among: Sequence[int] | None = None) -> Grounds:
        """Premises and axioms that clash with the extra formulas. None can be spared, as far as could be shown."""
        fixed, deadline = [translate(each, self.setting) for each in extra], monotonic() + self.seconds

        def suffice(some: list[int]) -> bool:
            return refuted.refutes([*[self.given[at] for at in some], *fixed], deadline)

        if among is None:  # what the solver used may rest on laws that the rest brought
            used = refuted.used(deadline) if len(self.given) > _FEW else None
            among = used if used is not None and suffice(used) else range(len(self.given))
        kept = _least(among, suffice)
        premises = tuple(at for at in kept if at < len(self.premises))
        statements = [*[self.premises[at] for at in premises], *self.questions[: len(extra)]]
        axioms = [self.axioms[at - len(self.premises)][1] for at in kept[len(premises) :]]
        for name in dict.fromkeys(name for each in statements for name in each.defined):
            axioms.append(self.background.axioms.definitions[name]._replace(directive=f"%define {name}"))
        reports = [each for statement in statements for each in statement.words.reports]
        for name in sorted({str(each.function) for each in reports if self.setting.is_attitude(each)}):
            if place := self.background.axioms.closed.get(name):
                axioms.append(Axiom(Const(name), (place,), f"%closed {name}"))
        return Grounds(premises, tuple(axioms))

    def export(self, goal: Term, notation: str) -> str:
        if notation not in NOTATIONS:
            raise SemparseError(f"no notation '{notation}': there are {' and '.join(NOTATIONS)}")
        (write, comment), search = NOTATIONS[notation], self.search(goal)
        formulas = search.encoded(Method(laws=3))
        names = [f"premise_{at + 1}" for at in range(len(self.premises))]
        names += [f"axiom_{at + 1}" for at in range(len(self.axioms))]
        hypothesis = formulas.pop(len(names))
        names += [f"law_{at + 1}" for at in range(len(formulas) - len(names))]
        notes = [f"{comment} Counts and aggregates have only some of their laws here: trust a proof, but not a model."]
        lines = write(list(zip(names, formulas, strict=True)), hypothesis)
        return "\n".join(notes * (search.counts or not search.exact) + lines)


def _least(items: Sequence[int], suffice: Callable[[list[int]], bool]) -> list[int]:
    """Drops runs of items, the last first, and halves each run that is needed (Zeller and Hildebrandt 2002)."""
    kept, runs = list(items), [items] * bool(items)
    while runs:
        run = runs.pop()
        if suffice(rest := [each for each in kept if each not in run]):
            kept = rest
        elif len(run) > 1:
            runs += [run[: len(run) // 2], run[len(run) // 2 :]]
    return kept
