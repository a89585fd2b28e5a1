"""`Reasoner`: text is interpreted as an `Argument`, which the prover judges, with default assumptions if need be."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING

from semparse.api.axioms import Files, load_axioms
from semparse.api.grammar import Grammar, NoParseError, Parse
from semparse.api.world import World
from semparse.errors import SemparseError, SourceError
from semparse.logic import TRUE, Term, read_formula
from semparse.semantics import Context, Layer, Reading
from semparse.semantics.arguments import Argument, build_argument, formula_of, is_consistent, with_implicatures
from semparse.semantics.unclassified import Unclassified, constants, unclassified

if TYPE_CHECKING:
    from semparse.inference import Equivalence, Judgement

TIMEOUT = 10.0

Expression = str | Reading | Term
"""Text is a sentence if there is a grammar, and otherwise a formula."""


@dataclass(frozen=True)
class ParsedArgument(Argument):
    parses: list[Parse]  # of its sentences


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
        from semparse.inference import Prover

        self.grammar, self.layers, self.pragmatic = grammar, layers, pragmatic
        self.prover = Prover(load_axioms(grammar, axioms, grammar_axioms), timeout, modal=modal)

    def entail(self, premises: Iterable[Expression] | Expression, hypothesis: Expression) -> Judgement:
        """Entailment, contradiction, neutral or unknown. Inconsistent premises raise an error that names them."""
        premises = self.split_premises(premises)
        return self.judge(self.argument(premises, hypothesis), premises)

    def judge(self, argument: Argument, originals: Sequence[Expression]) -> Judgement:
        """`originals` are the premises as given, to quote in an error and to search for other readings."""
        from semparse.inference import Judgement
        from semparse.semantics.assumptions import judge

        def readings(at: int) -> Iterable[Reading]:
            return self.readings(text, None, argument.readings[:at]) if isinstance(text := originals[at], str) else ()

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

        one, other = (formula_of(self._strengthened(self._interpret(each))) for each in (first, second))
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
        """From text to formulas. Each sentence takes its best reading in the context of those before it."""
        parses: list[Parse] = []
        meanings: list[Reading | Term] = []
        for at, each in enumerate(self.split_premises(premises), 1):
            meanings.append(self._interpret(each, f"premise {at}, ", parses, meanings))
        conclusion = self._interpret(hypothesis, "the hypothesis, ", parses, meanings)
        meanings = with_implicatures(meanings, self.prover) if self.pragmatic else meanings
        return ParsedArgument(**vars(build_argument(meanings, self._strengthened(conclusion))), parses=parses)

    def _strengthened(self, meaning: Reading | Term) -> Reading | Term:
        """With its implicatures, if the reasoner is pragmatic."""
        return meaning.strengthened() if self.pragmatic and isinstance(meaning, Reading) else meaning

    def readings(
        self, sentence: str, parses: list[Parse] | None = None, earlier: Iterable[Expression] = ()
    ) -> Iterator[Reading]:
        """At least one, best first. The parse is added to `parses`."""
        if self.grammar is None:
            raise SemparseError("a sentence needs a grammar")
        if not (parse := _cached_parse(self.grammar, sentence)):
            raise NoParseError(parse)
        if parses is not None:
            parses.append(parse)
        before = tuple(each for each in earlier if isinstance(each, Reading))
        context = Context(prover=self.prover, earlier=before, annotates=self.pragmatic, implicates=self.pragmatic)
        readings = parse.readings(self.layers, context=context)
        for best in readings:
            return chain([best], readings)
        raise SemparseError(parse.missing_meaning or "the grammar gives this sentence no meaning")

    def _interpret(
        self, given: Expression, role: str = "", parses: list[Parse] | None = None, earlier: Iterable[Expression] = ()
    ) -> Reading | Term:
        from semparse.inference.normal_form import check_types

        try:
            if isinstance(given, str) and self.grammar:
                return next(self.readings(given, parses, earlier))
            if isinstance(meaning := read_formula(given) if isinstance(given, str) else given, Term):
                check_types(meaning)
            return meaning
        except SourceError as error:
            raise SemparseError(f"{role}{error}") from None
        except SemparseError as error:
            error.args = (f'{role}"{given}": {error}',)
            raise


@lru_cache(maxsize=16)  # a batch often asks several things of the same premises
def _cached_parse(grammar: Grammar, sentence: str) -> Parse:
    return grammar.parse(sentence)
