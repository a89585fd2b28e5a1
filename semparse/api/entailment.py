"""`Reasoner`: text is interpreted as an `Argument`, which the prover judges, with default assumptions if need be."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from semparse.api.axioms import Files, load_axioms
from semparse.api.grammar import Grammar
from semparse.api.interpretation import DiscourseInterpreter, Expression, Utterance
from semparse.api.world import World
from semparse.errors import SemparseError
from semparse.logic import TRUE, Term, constants
from semparse.semantics import Layer, Reading
from semparse.semantics.arguments import (
    Argument,
    build_argument,
    formula_of,
    is_consistent,
    joined_notes,
    with_implicatures,
)
from semparse.semantics.unclassified import Unclassified, unclassified

if TYPE_CHECKING:
    from semparse.inference import Equivalence, Judgement
    from semparse.semantics.explanation import Explanation

TIMEOUT = 10.0


@dataclass(frozen=True)
class ParsedArgument(Argument):
    utterances: list[Utterance]  # the premises, and then the hypothesis


class Reasoner:
    """A grammar's own axiom files are read before `axioms`, if `grammar_axioms`. Each question gets `timeout` seconds.

    If `pragmatic`, each sentence is taken with the implicatures that the layers find. `modal` names the logic of
    necessity: K, D, T, B, S4 or S5.
    """

    def __init__(
        self,
        grammar: Grammar | None = None,
        axioms: Files = (),
        timeout: float = TIMEOUT,
        layers: Sequence[Layer] = (),
        pragmatic: bool = False,
        grammar_axioms: bool = True,
        modal: str = "D",
    ) -> None:
        from semparse.inference import BeliefBase

        self.grammar, self.layers, self.pragmatic = grammar, layers, pragmatic
        self.prover = BeliefBase(load_axioms(grammar, axioms, grammar_axioms), timeout, modal=modal)
        self.interpreter = DiscourseInterpreter(grammar, layers, self.prover, pragmatic)

    def persistent(self) -> Reasoner:
        """One like it for premises that change little from question to question, which keeps a model of them."""
        from semparse.inference import BeliefBase

        other, own = copy(self), self.prover
        other.prover = BeliefBase(own.axioms, own.timeout, own.modal, persistent=True)
        other.interpreter = DiscourseInterpreter(self.grammar, self.layers, other.prover, self.pragmatic)
        return other

    def entail(self, premises: Iterable[Expression] | Expression, hypothesis: Expression) -> Judgement:
        """Entailment, contradiction, neutral or unknown. Inconsistent premises raise an error that names them."""
        return self.decide(self.split_premises(premises), hypothesis)[1]

    def decide(self, premises: Sequence[Expression], hypothesis: Expression) -> tuple[ParsedArgument, Judgement]:
        """The argument as it was read, and its verdict. Each premise is one sentence."""
        return self.decide_read(self.read(premises, hypothesis))

    def decide_read(self, given: list[Utterance]) -> tuple[ParsedArgument, Judgement]:
        """A premise with a fault is left aside. More premises undo no proof, so one that needs no default stands."""
        argument, judgement = self._charitably(given)
        unread = {at: each.fault for at, each in enumerate(argument.utterances) if each.fault}
        proved = judgement.verdict in ("entailment", "contradiction")
        if unread and (not proved or judgement.defeasible):
            raise next(iter(unread.values()))
        doubtful = [at for at, each in enumerate(argument.utterances) if each.is_doubtful]
        if doubtful and (grounds := judgement.grounds):
            doubtful = [at for at in doubtful if at in (*grounds.premises, len(given) - 1)]
        notes = [f"premise {at + 1} could not be read, and was left aside" for at in unread]
        notes += [f"the reading of {_roles(given)[at].strip(', ')} is doubtful" for at in doubtful]
        if not notes:
            return argument, judgement
        return argument, replace(judgement, note=joined_notes(*notes, judgement.note), partial=True)

    def read(self, premises: Sequence[Expression], hypothesis: Expression, gaps: Sequence[int] = ()) -> list[Utterance]:
        """A premise that has no parse gets a `fault`. Something was left out before each position in `gaps`."""
        return self.interpreter.discourse(given := [*premises, hypothesis], _roles(given), len(premises), gaps)

    def explain(self, argument: ParsedArgument, judgement: Judgement) -> Explanation:
        from semparse.semantics.explanation import explanation

        return explanation(argument, judgement, [(it.given, it.meaning) for it in argument.utterances], self.prover)

    def _charitably(self, utterances: list[Utterance]) -> tuple[ParsedArgument, Judgement]:
        """Definitions that clash with the other premises are read as generics: "Quakers are pacifists"."""
        from semparse.inference import InconsistentError

        try:
            return (argument := self._argument(utterances)), self.judge(argument)
        except InconsistentError as error:
            weaker, roles = list(utterances), _roles(utterances)
            for at in error.grounds.premises if error.grounds else ():
                if (each := utterances[at]).parse and not _is_generic(each):
                    weaker[at] = next(
                        filter(
                            _is_generic,
                            self.interpreter.rivals(each.given, each.before, named=each.opens_with_name).all,
                        ),
                        each,
                    )
            if weaker == utterances:
                raise
        argument, judgement = self._charitably(self.interpreter.linked(weaker, roles))
        note = "definitions that would clash were read as generics"
        return argument, replace(judgement, note=joined_notes(note, judgement.note))

    def judge(self, argument: ParsedArgument) -> Judgement:
        from semparse.inference import Judgement
        from semparse.semantics.assumptions import judge

        originals = [each.given for each in argument.utterances[:-1]]

        def readings(at: int) -> Iterable[Reading]:
            text = originals[at]
            return self.interpreter.readings(text, argument.readings[:at]) if isinstance(text, str) else ()

        judgement = judge(argument, self.prover, originals, readings)
        for word in self._unclassified(argument) if judgement.verdict in ("entailment", "contradiction") else ():
            weaker = replace(argument, premises=list(map(word.weakened, argument.premises)))
            if weaker != argument and judge(weaker, self.prover, originals, readings).verdict != judgement.verdict:
                return Judgement("unknown", word.doubt)
        return judgement

    def _unclassified(self, argument: Argument) -> list[Unclassified]:
        """The words that may be intensional, which one premise has and no other formula or axiom."""
        if not self.grammar or not (lexicon := self.grammar.rules.lexicon):
            return []
        words = [word for each in argument.readings for word in unclassified(each, lexicon)]
        uses = Counter(name for each in (*argument.premises, argument.hypothesis) for name in constants(each))
        return [word for word in words if uses[word.lemma] == 1 and not self.prover.has_axioms_for(word.lemma)]

    def entails(self, premises: Iterable[Expression] | Expression, hypothesis: Expression) -> bool | None:
        """None if it is not known in time. Anything follows from inconsistent premises."""
        from semparse.semantics.assumptions import entails

        return entails(self.argument(premises, hypothesis), self.prover)

    def consistent(self, premises: Iterable[Expression] | Expression) -> bool | None:
        return is_consistent(self.argument(premises, TRUE), self.prover)

    def compare(
        self, first: Expression, second: Expression, premises: Iterable[Expression] | Expression = ()
    ) -> Equivalence:
        """Whether the two are equivalent given the premises, or else a world that tells them apart."""
        from semparse.semantics.assumptions import compare

        one, other = (
            formula_of(self._strengthened(self.interpreter.discourse([each], [""])[0].meaning))
            for each in (first, second)
        )
        return compare(one, other, self.argument(premises, TRUE).premises, self.prover)

    def plain_countermodels(self, argument: Argument, judgement: Judgement) -> dict[str, str]:
        """The countermodels, each restricted to the predicates of the plain formulas if it is still one of those."""
        from semparse.inference.signature import signature

        worlds, formulas = dict(judgement.countermodels), [each.formula for each in argument.readings]
        predicates = {key for each in formulas for key in signature(each).predicates}
        for verdict in worlds if argument.all_sentences else ():
            with suppress(SemparseError):  # no world can evaluate them, or a predicate is used in two ways
                if (text := judgement.restricted_countermodel(verdict, predicates)) is None:
                    continue
                *premises, hypothesis = map(World.from_text(text).evaluate, formulas)
                if all(each is True for each in premises) and (hypothesis is True) == (verdict == "contradiction"):
                    worlds[verdict] = text
        return worlds

    def export(self, premises: Iterable[Expression] | Expression, hypothesis: Expression, notation: str) -> str:
        """The question whether the hypothesis follows, in `tptp` or `smtlib`."""
        argument = self.argument(premises, hypothesis)
        return self.prover.export(argument.premises, argument.hypothesis, notation)

    def split_premises(self, premises: Iterable[Expression] | Expression) -> list[Expression]:
        """A premise that the strict rules do not parse whole is split into its sentences."""
        found: list[Expression] = []
        for each in [premises] if isinstance(premises, str | Reading | Term) else premises:
            pieces: Sequence[Expression] = [each]
            if self.grammar and isinstance(each, str) and len(several := self.grammar.sentences(each)) > 1:
                pieces = several
                with suppress(SemparseError):
                    whole = self.grammar.parse(each)
                    pieces = [each] if whole and whole.grammar is self.grammar else several
            found += pieces
        return found

    def argument(self, premises: Iterable[Expression] | Expression, hypothesis: Expression) -> ParsedArgument:
        """From text to formulas. Each sentence is read in the context of the earlier ones, to agree with the rest."""
        given = [*self.split_premises(premises), hypothesis]
        return self._argument(self.interpreter.discourse(given, _roles(given)))

    def _argument(self, utterances: list[Utterance]) -> ParsedArgument:
        *meanings, conclusion = (each.meaning for each in utterances)
        meanings = with_implicatures(meanings, self.prover) if self.pragmatic else meanings
        return ParsedArgument(**vars(build_argument(meanings, self._strengthened(conclusion))), utterances=utterances)

    def _strengthened(self, meaning: Reading | Term) -> Reading | Term:
        """With its implicatures, if the reasoner is pragmatic."""
        return meaning.strengthened() if self.pragmatic and isinstance(meaning, Reading) else meaning

    def readings(self, sentence: str) -> Iterator[Reading]:
        """At least one, best first."""
        return self.interpreter.readings(sentence)


def _roles(given: Sequence[object]) -> list[str]:
    return [*[f"premise {at}, " for at in range(1, len(given))], "the hypothesis, "]


def _is_generic(utterance: Utterance) -> bool:
    from semparse.inference.normality import has_generic

    return has_generic(formula_of(utterance.meaning))
