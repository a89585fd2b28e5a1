"""One problem: premises, questions and the axioms that bear on them, translated together to first-order logic."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from time import monotonic
from typing import NamedTuple

from semparse.errors import SemparseError
from semparse.inference import expressions as fol
from semparse.inference.axiom_selection import AxiomSelector
from semparse.inference.axioms import Axiom
from semparse.inference.countermodels import restricted, with_events, world_text
from semparse.inference.events import verbs
from semparse.inference.export import smtlib_problem, tptp_problem
from semparse.inference.model_finder import IncrementalModelFinder
from semparse.inference.search import Search, Strategy, run_searches
from semparse.inference.signature import PredicateKey, Signature, signature
from semparse.inference.structure import MAX_STEPS, Undecided
from semparse.inference.theories import comprehension
from semparse.inference.translation import TranslationMode, translate
from semparse.logic import App, Bind, Const, Op, Term, is_formula, is_number, subterms
from semparse.logic.mereology import atomic_names, lattice_laws
from semparse.logic.operators import CONSTANTS
from semparse.logic.partiality import Conditions
from semparse.logic.sorts import is_relation
from semparse.logic.steps import ATTITUDES

NOTATIONS = {"tptp": (tptp_problem, "%"), "smtlib": (smtlib_problem, ";")}

_MODALS = {word for word, each in CONSTANTS.items() if each.family == "modal"}
_INCOMPLETE = "Counts and aggregates have only some of their laws here: trust a proof, but not a model."
_FEW = 10  # formulas, among which the grounds are found as quickly without asking the solver which it used


class ClassicalFormula:
    """A formula's two-valued conditions, and the names of the definitions that were unfolded in it.

    If it has sums, `plural` is the formula with them still in it.
    """

    def __init__(self, conditions: Conditions, defined: tuple[str, ...], plural: Term | None) -> None:
        self.conditions, self.defined, self.plural = conditions, defined, plural
        self._last: tuple[TranslationMode, fol.Expression, fol.FormulaStats] | None = None

    @cached_property
    def words(self) -> Signature:
        return signature(self.conditions.true)

    @cached_property
    def verbs(self) -> set[PredicateKey]:
        return verbs(self.conditions.true)

    @cached_property
    def is_second_order(self) -> bool:
        return any(type(part) is Bind and is_relation(part.sort) for part in subterms(self.conditions.true))

    def translated(self, mode: TranslationMode) -> tuple[fol.Expression, fol.FormulaStats]:
        """The first-order formula that says that it is true. The last one is reused if the mode allows."""
        if not self._last or self._last[0] is not mode:
            if self._last and self._last[0].agrees(mode, self.words):
                self._last = mode, *self._last[1:]
            else:
                self._last = mode, (formula := translate(self.conditions.true, mode)), fol.stats(formula)
        return self._last[1:]


class Grounds(NamedTuple):
    """What a proof rests on. Premises are counted from 0."""

    premises: tuple[int, ...]
    axioms: tuple[Axiom, ...]


class Problem:
    """Premises are taken as true. The questions are the other formulas that searches will be about."""

    def __init__(
        self,
        selector: AxiomSelector,
        finder: IncrementalModelFinder,
        premises: Sequence[ClassicalFormula],
        questions: Sequence[ClassicalFormula],
        seconds: float,
        logic: str,
    ) -> None:
        self.selector, self.premises, self.questions = selector, premises, questions
        self.finder, self.seconds, self.deadline = finder, seconds, monotonic() + seconds
        stated = [each.conditions.true for each in premises]
        asked = [formula for each in questions for formula in each.conditions[:3]]
        words = [*[each.words for each in premises], *map(signature, asked)]
        self.axioms, used = selector.select(stated + asked, words)
        closed = frozenset(name for name, _ in used.predicates if name in selector.axioms.closed)
        for_sentences = selector.axioms.grammar_files is not None
        attitudes = frozenset() if for_sentences else _attitudes(used) - closed
        closed |= attitudes
        plural = [each.plural for each in (*premises, *questions) if each.plural]
        plural += [axiom.formula for _, axiom in self.axioms if axiom.formula in selector.plural]
        self.axioms += [(law, Axiom(law, (), "the laws of sums")) for law in (lattice_laws(plural) if plural else ())]
        named = atomic_names(plural) if for_sentences else ()
        self.axioms += [(law, Axiom(law, (), "that a name is of one thing")) for law in named]
        propositions = frozenset(name for name, arity in used.predicates if closed and not arity)
        mode = TranslationMode(False, closed, propositions, logic=logic, plural=bool(plural), rigid=for_sentences)
        mode = mode._replace(knowing="know" in attitudes)
        reports = any(map(mode.is_attitude, used.reports)) or bool(mode.propositions)
        shifts = any(word in _MODALS or word == ("^", 2) or word[0] == "ˇ" for word in used.predicates)
        self.mode = mode._replace(modal=reports or shifts)
        if used.equated and (opaque := frozenset(self._opaque(used.reports))):
            self.mode = self.mode._replace(opaque=opaque, equated=frozenset(used.equated))
        found = [each.translated(self.mode) for each in premises]
        over_sets = [each for each in (*premises, *questions) if each.is_second_order]
        instances = comprehension([*stated, *asked]) if over_sets else ()
        self.axioms += [(law, Axiom(law, (), "comprehension")) for law in instances]
        laws = [translate(formula, self.mode, everywhere=True) for formula, _ in self.axioms]
        self.given = [*[formula for formula, _ in found], *laws]
        self._stats = [*[stats for _, stats in found], *map(fol.stats, laws)]

    @cached_property
    def verbs(self) -> set[PredicateKey]:
        return set[PredicateKey]().union(*[each.verbs for each in (*self.premises, *self.questions)])

    def _opaque(self, reports: Iterable[App]) -> Iterator[PredicateKey]:
        """The predicates that are said of a formula and of someone who holds it."""
        for report in reports:
            assert type(report.function) is Const
            word, last = (report.function.name, len(report.args)), report.args[-1]
            verb = word in self.verbs
            stated = is_formula(last) or self.mode.is_attitude(report) or (verb and not is_number(last))
            if stated and len(report.args) > 1 + verb:
                yield word

    def case(self, at: int, value: bool) -> Term:
        """That a question is true, or else that it is not."""
        true = self.questions[at].conditions.true
        return true if value else Op("not", (true,))

    def search(self, *extra: Term) -> Search:
        """For a model of the premises, the axioms and some classical formulas."""
        asked = [translate(each, self.mode) for each in extra]
        return Search(asked, self.deadline, self.finder, self.given, self._stats)

    def true_in_a_model(self) -> list[bool]:
        """For each question, False if it fails in one model of the premises. All are True if none is found at once."""
        if not self.search().find_model():
            return [True] * len(self.questions)
        model = self.finder.chase.model
        model.steps = MAX_STEPS
        return [not model.holds([fol.negation(translate(each.conditions.true, self.mode))]) for each in self.questions]

    def countermodel(self, found: Search, words: Collection[PredicateKey] | None = None) -> str | None:
        """The text of a search's model, restricted to `words` if they are given. None if it is too large to write."""
        try:
            model, symbols = found.model(self.seconds), found.symbols
            if words is None:
                return world_text(*with_events(model, symbols, self.verbs))
            return world_text(*restricted(model, symbols, self.verbs, words), sparse=True)
        except Undecided:
            return None

    def nonempty_countermodel(self, found: Search) -> str | None:
        """A countermodel where each predicate is true of something, if there is one: an empty world explains little."""
        somewhere = [
            fol.quantified("exists", args := fol.variables("x", each.args), each(*args))
            for each in found.symbols
            if each.result == fol.BOOL and each.args and not each.kind
        ]
        run_searches(fuller := Search([*found.formulas, *somewhere], monotonic() + self.seconds))
        return self.countermodel(fuller if fuller.satisfiable else found)

    def grounds(self, refuted: Iterable[Search], *extra: Term) -> Grounds:
        """Premises and axioms that clash with the extra formulas. None can be spared, as far as could be shown.

        With no extra ones, the searches are those for a formula and for its negation.
        """
        fixed, deadline = [translate(each, self.mode) for each in extra], monotonic() + self.seconds
        parts = [each.part or (each, range(len(self.given))) for each in refuted]
        hardest = max((search for search, _ in parts), key=lambda search: (search.strategy.laws, search.effort))

        def suffice(some: list[int]) -> bool:
            return hardest.refutes([*[self.given[at] for at in some], *fixed], deadline)

        among = sorted({at for _, places in parts for at in places})
        if len(among) > _FEW:  # what the solver used may rest on laws that the rest brought
            used = sorted({places[at] for search, places in parts for at in search.unsat_core(deadline) or ()})
            among = used if suffice(used) else among
        kept = minimal_subset(among, suffice)
        premises = tuple(at for at in kept if at < len(self.premises))
        statements = [*[self.premises[at] for at in premises], *self.questions[: len(extra)]]
        axioms = [self.axioms[at - len(self.premises)][1] for at in kept[len(premises) :]]
        axioms = list({each if each.places else str(each): each for each in axioms}.values())  # a theory is named once
        for name in dict.fromkeys(name for each in statements for name in each.defined):
            axioms.append(self.selector.axioms.definitions[name]._replace(directive=f"%define {name}"))
        reports = [each for statement in statements for each in statement.words.reports]
        for name in sorted({str(each.function) for each in reports if self.mode.is_attitude(each)}):
            if place := self.selector.axioms.closed.get(name):
                axioms.append(Axiom(Const(name), (place,), f"%closed {name}"))
        return Grounds(premises, tuple(axioms))

    def export(self, notation: str) -> str:
        """Whether the first question follows, in `tptp` or `smtlib`."""
        if notation not in NOTATIONS:
            raise SemparseError(f"no notation '{notation}': there are {' and '.join(NOTATIONS)}")
        (write, comment), search = NOTATIONS[notation], self.search(self.case(0, True))
        formulas = search.encoded(Strategy(laws=3))
        names = [f"premise_{at + 1}" for at in range(len(self.premises))]
        names += [f"axiom_{at + 1}" for at in range(len(self.axioms))]
        hypothesis = formulas.pop(len(names))
        names += [f"law_{at + 1}" for at in range(len(formulas) - len(names))]
        lines = write(list(zip(names, formulas, strict=True)), hypothesis)
        if search.counts or not search.exact:
            lines.insert(0, f"{comment} {_INCOMPLETE}")
        return "\n".join(lines)


def _attitudes(used: Signature) -> frozenset[str]:
    """`believe` is one wherever it may be said of a formula. `know(ann, mother(bill))` must be shown to be."""

    def is_said_of_formula(report: App) -> bool:
        last = report.args[-1]
        return is_formula(last) or (type(last) is App and (str(last.function), len(last.args)) in used.stated)

    acquaintance = any(each.function == Const("know") and not is_said_of_formula(each) for each in used.reports)
    return frozenset(
        name for name in ATTITUDES if (name, 2) in used.predicates and not (name == "know" and acquaintance)
    )


def minimal_subset(items: Sequence[int], suffice: Callable[[list[int]], bool]) -> list[int]:
    """Drops runs of items, the last first, and halves each run that is needed (Zeller and Hildebrandt 2002)."""
    kept, runs = list(items), [items] if items else []
    while runs:
        run = runs.pop()
        if suffice(rest := [each for each in kept if each not in run]):
            kept = rest
        elif len(run) > 1:
            runs += [run[: len(run) // 2], run[len(run) // 2 :]]
    return kept
