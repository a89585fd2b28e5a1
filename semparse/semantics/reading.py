"""A reading of a sentence, and what a pragmatic layer is."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, repeat
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from semparse.chart import Derivation
from semparse.logic import TRUE, App, Const, Op, Term, connect, is_lambda, rebuild, show
from semparse.logic.partiality import definedness, is_partial, projected
from semparse.logic.voice import said
from semparse.semantics.contribution import Contribution, Resolution
from semparse.semantics.form import LogicalForm
from semparse.tree import Tree

if TYPE_CHECKING:
    from semparse.grammar import RuleSet
    from semparse.inference import BeliefBase
    from semparse.query.question import Question
    from semparse.world import Model


class Annotation(NamedTuple):
    """A presupposition or an implicature, and the words that trigger it."""

    formula: Term
    trigger: str
    outcome: str = "global"  # docs/pragmatics.md lists them
    reason: str = ""
    fault: str = ""  # of one that is rejected: `failure` or `redundancy`
    eventful: Term | None = None  # an implicature as the prover takes it
    full: Term | None = None  # with the tense that a sentence needs

    @property
    def said(self) -> str:
        return said(asserted(self.formula), self.full)

    @property
    def form(self) -> LogicalForm:
        return LogicalForm.of(self.formula, self.eventful or self.formula)


class Felicity(NamedTuple):
    """A felicity condition of a speech act. `holds` is None where the world does not say."""

    kind: str  # content, preparatory, sincerity or essential
    gloss: str
    form: LogicalForm
    holds: bool | None

    @property
    def formula(self) -> Term:
        return self.form.plain


class Illocution(NamedTuple):
    """The illocutionary act that a reading performs: its literal force, class, content and felicity conditions."""

    literal: str  # the force that the sentence has by its form
    kind: str | None  # Searle's class
    form: LogicalForm  # what is stated, asked for or promised
    felicity: tuple[Felicity, ...]

    @property
    def content(self) -> Term:
        return self.form.plain


class Provenance(NamedTuple):
    """Where a reading comes from, for a layer that rewrites a meaning before it takes scope."""

    derivation: Derivation  # each node has its full meaning
    first: bool  # whether no earlier reading has this derivation
    compose: Callable[[Derivation], Term | None]
    scopings: Callable[[Term, Derivation], Iterator[Term]]  # of a whole meaning, each as `LogicalForm.full` is

    def recomposed(self, meanings: Mapping[Derivation, Term]) -> Derivation:
        """A copy of the derivation in which some nodes mean something else."""

        def copy(node: Derivation) -> Derivation:
            children = tuple(copy(child) if type(child) is Derivation else child for child in node.children)
            if node not in meanings and children == node.children:
                return node
            new = Derivation(node.category, node.step, children, node.start, node.end)
            new.meaning, new.composed = meanings.get(node), node in meanings
            return new

        self.compose(root := copy(self.derivation))
        return root


@dataclass(frozen=True)
class Reading:
    """One meaning of a sentence. The fields from `act` on are for layers to fill."""

    form: LogicalForm
    force: str | None  # what the grammar's `speech_act(…)` mark says
    logprob: float | None
    tokens: tuple[str, ...]
    get_tree: Callable[[], Tree] = field(repr=False, compare=False)
    derivation: Derivation | None = field(default=None, repr=False, compare=False)
    provenance: Provenance | None = field(default=None, repr=False, compare=False)
    get_figure: Callable[[], Tree] | None = field(default=None, repr=False, compare=False)
    act: str | None = None
    presuppositions: tuple[Annotation, ...] = ()
    implicatures: tuple[Annotation, ...] = ()
    suspended: tuple[Annotation, ...] = ()  # presuppositions that do not project, and cancelled implicatures
    granted: Term = TRUE  # what is accommodated beyond what `eventful` needs to have a value
    unconditional: tuple[Term, ...] = ()  # those conjuncts of `granted` that may be meant only under a condition
    illocution: Illocution | None = None
    objections: tuple[str, ...] = ()  # what is ungrammatical, though there is a derivation
    resolutions: tuple[Resolution, ...] = ()
    contribution: Contribution | None = field(default=None, repr=False, compare=False)
    question: Question | None = field(default=None, repr=False, compare=False)  # if it is a query, yet to be linked

    @cached_property
    def tree(self) -> Tree:
        """The best derivation that has this meaning."""
        return self.get_tree()

    @cached_property
    def figure(self) -> Tree:
        """Its derivation for a handout: plain categories, readable meanings, and itself at the root."""
        return (self.get_figure or self.get_tree)()._replace(meaning=self.assertion)

    @property
    def formula(self) -> Term:
        """The plain view. It has its presuppositions inside it, so that a world can find it neither true nor false."""
        return self.form.plain

    @property
    def eventful(self) -> Term:
        """The prover's view, with every event and detail."""
        return self.form.eventful

    @property
    def is_statement(self) -> bool:
        """Whether it is declarative, as a sentence with no marked force is taken to be."""
        return self.force in (None, "statement")

    def reaches_past(self, sentences: int) -> bool:
        """Whether an anaphor has its antecedent further back than so many sentences."""
        return any(each.back > sentences for each in self.resolutions)

    def shown_as(self, plain: Term) -> Reading:
        """With another plain view, such as one in a world's own words."""
        return replace(self, form=LogicalForm.of(plain, self.form.full))

    def strengthened(self) -> Reading:
        """With its implicatures counted as said."""
        return replace(self, form=LogicalForm(self.form.full, pragmatic=True)) if self.implicatures else self

    @property
    def assertion(self) -> Term:
        """The formula without its presupposed conditions."""
        return asserted(self.formula)

    @property
    def commitment(self) -> Term:
        """What the common ground gains: all of a statement, and of anything else only what it presupposes."""
        formula = self.eventful
        if not self.is_statement:
            formula = connect("and", TRUE, *map(definedness, projected(formula) if is_lambda(formula) else [formula]))
        return connect("and", self.granted, formula)

    def __str__(self) -> str:
        return str(self.assertion)

    def _repr_latex_(self) -> str:
        return f"${show(self.assertion, 'latex')}$"


def asserted(term: Term) -> Term:
    """Without presupposed conditions: `stop(a)` for `presup(smoked(a), stop(a))`."""
    match term:
        case Op("presup", (_, body)) | App(Const("accommodated"), (body,)):
            return asserted(body)
    return rebuild(term, asserted) if is_partial(term) else term


class Context(NamedTuple):
    """What a layer may know besides the reading."""

    world: Model | None = None
    grammar: RuleSet | None = None
    prover: BeliefBase | None = None  # where the caller has one, with its axioms
    ground: tuple[Term, ...] = ()  # the common ground
    questions: tuple[Term, ...] = ()  # those that are open
    earlier: tuple[Reading, ...] = ()  # the discourse so far
    annotates: bool = True  # or else only the formulas are wanted
    implicates: bool = True


Layer = Callable[[Reading, Context], Iterable[Reading]]
"""Maps a reading to readings: most layers annotate it, but one may rewrite, multiply or drop it."""


@runtime_checkable
class ResolvingLayer(Protocol):
    """A layer that resolves pronouns, and so can say which to use in realising a formula."""

    def __call__(self, reading: Reading, context: Context, /) -> Iterable[Reading]: ...

    def pronouns(self, words: set[str], context: Context) -> Iterable[tuple[Term, bool]]:
        """Their meanings, for an entity with this name or these nouns, each with whether it surely fits."""


def through(layers: Iterable[Layer], readings: Iterator[Reading], context: Context) -> Iterator[Reading]:
    """Lazily, through each layer in turn."""
    for layer in layers:
        readings = chain.from_iterable(map(layer, readings, repeat(context)))
    return readings
