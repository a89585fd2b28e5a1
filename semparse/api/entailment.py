"""Inference between sentences or formulas, as users hold it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from semparse.api.grammar import Grammar, Parse
from semparse.errors import SemparseError, SourceError
from semparse.logic import TRUE, Bind, Op, Term, connect, parts, read_formula, subterms
from semparse.logic.partiality import answered, conceding, is_lambda
from semparse.semantics import Context, Layer, Reading
from semparse.semantics.contribution import without_uniqueness
from semparse.semantics.events import with_events

if TYPE_CHECKING:
    from semparse.inference import Comparison, Judgement

TIMEOUT = 10.0

Said = str | Reading | Term
"""Text is a sentence if there is a grammar, and otherwise a formula."""


class NoParseError(SemparseError):
    status = "no-parse"


class Argument(NamedTuple):
    """Premises and a hypothesis as formulas, with the parses of those that were sentences."""

    premises: list[Term]
    hypothesis: Term
    parses: list[Parse]
    readings: Sequence[Reading] = ()  # of those that were sentences
    asked: Reading | None = None  # that of the hypothesis

    @property
    def cautious(self) -> Argument:
        """Without taking any plain description to fit only one thing."""
        found = [each for reading in self.readings if reading.contribution for each in reading.contribution.defeasible]
        *premises, hypothesis = [without_uniqueness(each, found) for each in (*self.premises, self.hypothesis)]
        return self._replace(premises=premises, hypothesis=hypothesis)


class Reasoner:
    """A grammar's own axiom files are read before `axioms`. Each question gets `timeout` seconds.

    If `pragmatic`, each sentence is taken with the implicatures that the layers find.
    """

    def __init__(
        self,
        grammar: Grammar | None = None,
        axioms: Iterable[str | Path] | str | Path = (),
        timeout: float = TIMEOUT,
        layers: Sequence[Layer] = (),
        pragmatic: bool = False,
    ) -> None:
        from semparse.inference import Prover, read_axioms

        files = [*(grammar.rules.axioms if grammar else ()), *([axioms] if isinstance(axioms, str | Path) else axioms)]
        self.grammar, self.layers, self.prover = grammar, layers, Prover(read_axioms(files), timeout)
        self.pragmatic = pragmatic

    def entail(self, premises: Iterable[Said] | Said, hypothesis: Said) -> Judgement:
        """Entailment, contradiction, neutral or unknown. Inconsistent premises raise an error that names them."""
        said = _listed(premises)
        return self.judge(self.argument(said, hypothesis), said)

    def judge(self, argument: Argument, said: Sequence[Said]) -> Judgement:
        """`said` is how an error is to quote the premises. No clash rests on a description's default uniqueness."""
        try:
            if (judgement := self._judged(argument, said)).verdict != "contradiction" or argument.cautious == argument:
                return judgement
        except SemparseError:
            if argument.cautious == argument:
                raise
        return self._judged(argument.cautious, said)

    def _judged(self, argument: Argument, said: Sequence[Said]) -> Judgement:
        premises, hypothesis = argument.premises, argument.hypothesis
        judgement = self.prover.judge(premises, hypothesis, quoted=said)
        for easier, verdict, granted in _concessions(argument) if judgement.verdict in ("neutral", "unknown") else ():
            if self.prover.entails(premises, easier if verdict == "entailment" else Op("not", (easier,))):
                weaker = self.prover.judge(premises, easier, quoted=said)
                if weaker.verdict == verdict:
                    return replace(weaker, note="; ".join(filter(None, [f"granting {granted}", weaker.note])))
        return judgement

    def entails(self, premises: Iterable[Said] | Said, hypothesis: Said) -> bool | None:
        """None if it is not known in time. Anything follows from inconsistent premises."""
        argument = self.argument(premises, hypothesis)
        if argument.cautious != argument and self.prover.consistent(argument.premises) is False:
            argument = argument.cautious
        return self.prover.entails(argument.premises, argument.hypothesis)

    def consistent(self, premises: Iterable[Said] | Said) -> bool | None:
        return self.prover.consistent(self.argument(premises, TRUE).cautious.premises)

    def compare(self, first: Said, second: Said, premises: Iterable[Said] | Said = ()) -> Comparison:
        """Whether two things have one value wherever the premises are true, or else a world that tells them apart."""
        one, other = (_formula(self._meaning(each)) for each in (first, second))
        return self.prover.compare(one, other, self.argument(premises, TRUE).premises)

    def export(self, premises: Iterable[Said] | Said, hypothesis: Said, notation: str) -> str:
        """The question whether the hypothesis follows, in `tptp` or `smtlib`."""
        return self.prover.export(*self.argument(premises, hypothesis)[:2], notation)

    def argument(self, premises: Iterable[Said] | Said, hypothesis: Said) -> Argument:
        """From what was said to formulas. Each sentence takes its best reading after those before it."""
        parses: list[Parse] = []
        given: list[Reading | Term] = []
        for at, each in enumerate(_listed(premises), 1):
            given.append(self._meaning(each, f"premise {at}, ", parses, given))
        asked = self._meaning(hypothesis, "the hypothesis, ", parses, given)
        force = asked.force if isinstance(asked, Reading) else None
        if is_lambda(_formula(asked)) or force not in (None, "statement", "question"):
            raise SemparseError(f"the hypothesis is a {force or 'lambda'}, which is neither true nor false")
        readings = [each for each in (*given, asked) if isinstance(each, Reading)]
        last = asked if isinstance(asked, Reading) else None
        used = {part for each in readings if each.resolutions for part in subterms(each.eventful)}
        used.update(
            part for each in readings if each.contribution for fact in each.contribution.assumed for part in parts(fact)
        )
        return Argument([_told(each, used) for each in given], _formula(asked), parses, readings, last)

    def readings(
        self, sentence: str, parses: list[Parse] | None = None, earlier: Iterable[Said] = ()
    ) -> Iterator[Reading]:
        """At least one, best first. The parse is added to `parses`."""
        if self.grammar is None:
            raise SemparseError("a sentence needs a grammar")
        if not (parse := self.grammar.parse(sentence)):
            raise NoParseError(parse.problem)
        if parses is not None:
            parses.append(parse)
        before = tuple(each for each in earlier if isinstance(each, Reading))
        context = Context(prover=self.prover, earlier=before, annotates=self.pragmatic, implicates=self.pragmatic)
        found = parse.readings(self.layers, context=context)
        readings = (replace(each, eventful=each.strengthened) if each.strengthened else each for each in found)
        for best in readings:
            return chain([best], readings)
        raise SemparseError(parse.missing_meaning or "the grammar gives this sentence no meaning")

    def _meaning(
        self, said: Said, role: str = "", parses: list[Parse] | None = None, earlier: Iterable[Said] = ()
    ) -> Reading | Term:
        if not isinstance(said, str):
            return said
        try:
            return next(self.readings(said, parses, earlier)) if self.grammar else read_formula(said)
        except SourceError as error:
            raise SemparseError(f"{role}{error}") from None
        except SemparseError as error:
            error.args = (f'{role}"{said}": {error}',)
            raise


def _concessions(argument: Argument) -> Iterator[tuple[Term, str, str]]:
    """What else may stand for an undecided hypothesis: for which verdict, and what is then granted."""
    hypothesis, exist = argument.hypothesis, "that there are such things as the hypothesis quantifies over"
    if rest := conceding(hypothesis):
        yield rest, "entailment", exist
    if argument.asked is None:
        return
    match hypothesis:
        case Bind("all", Op("implies", (restrictor, _))):  # "dogs bark" and "dogs don't bark" are contraries
            yield connect("and", Bind("exists", restrictor), hypothesis), "contradiction", exist
    # A scalar word that only repeats a premise's was not chosen over others, so what it suggests need not be proved.
    earlier = {each.trigger.casefold() for reading in argument.readings[:-1] for each in reading.implicatures}
    implicatures = argument.asked.implicatures
    new = [each.eventful or TRUE for each in implicatures if each.trigger.casefold() not in earlier]
    if argument.asked.eventful == argument.asked.strengthened and len(new) < len(implicatures):
        least = connect("and", with_events(argument.asked.marked or TRUE), *new)
        yield conceding(least) or least, "entailment", "what the words that it repeats suggest"


def _listed(premises: Iterable[Said] | Said) -> list[Said]:
    return [premises] if isinstance(premises, str | Reading | Term) else list(premises)


def _formula(meaning: Reading | Term) -> Term:
    return meaning.eventful if isinstance(meaning, Reading) else meaning


def _told(meaning: Reading | Term, used: set[Term]) -> Term:
    """A premise with what its pronouns assume, and with names for those of its indefinites that are picked up."""
    if not isinstance(meaning, Reading) or not (added := meaning.contribution):
        return _granted(meaning)
    formula = added.witnessed(_granted(meaning), used)
    used.difference_update(added.witnesses.values())  # readings that were made apart may have the same names
    return connect("and", *added.assumed, formula)


def _granted(meaning: Reading | Term) -> Term:
    """What a premise contributes. Whoever asks a wh-question takes it that something answers it."""
    if not isinstance(meaning, Reading):
        return meaning
    if meaning.force == "question" and is_lambda(meaning.eventful):
        return connect("and", meaning.commitment, answered(meaning.eventful))
    if meaning.force in (None, "statement") or is_lambda(formula := meaning.eventful):
        return meaning.commitment
    return connect("and", meaning.granted, Op("or", (formula, Op("not", (formula,)))))  # it keeps its descriptions
