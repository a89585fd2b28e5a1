"""Inference between sentences or formulas, as users hold it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING

from semparse.api.axioms import Files, load_axioms
from semparse.api.grammar import Grammar, NoParseError, Parse
from semparse.api.world import World
from semparse.errors import SemparseError, SourceError
from semparse.logic import TRUE, Term, read_formula
from semparse.semantics import Context, Layer, Reading
from semparse.semantics.arguments import Argument, build_argument, formula_of, with_implicatures

if TYPE_CHECKING:
    from semparse.inference import Equivalence, Judgement

TIMEOUT = 10.0

Said = str | Reading | Term
"""Text is a sentence if there is a grammar, and otherwise a formula."""


@dataclass(frozen=True)
class ParsedArgument(Argument):
    parses: list[Parse]  # of its sentences


class Reasoner:
    """A grammar's own axiom files are read before `axioms`, if `grammar_axioms`. Each question gets `timeout` seconds.

    If `pragmatic`, each sentence is taken with the implicatures that the layers find.
    """

    def __init__(
        self,
        grammar: Grammar | None = None,
        axioms: Files = (),
        timeout: float = TIMEOUT,
        layers: Sequence[Layer] = (),
        pragmatic: bool = False,
        grammar_axioms: bool = True,
    ) -> None:
        from semparse.inference import Prover

        self.grammar, self.layers, self.pragmatic = grammar, layers, pragmatic
        self.prover = Prover(load_axioms(grammar, axioms, grammar_axioms), timeout)

    def entail(self, premises: Iterable[Said] | Said, hypothesis: Said) -> Judgement:
        """Entailment, contradiction, neutral or unknown. Inconsistent premises raise an error that names them."""
        said = self.split(premises)
        return self.judge(self.argument(said, hypothesis), said)

    def judge(self, argument: Argument, said: Sequence[Said]) -> Judgement:
        """`said` has the premises as they were given, for an error to quote."""
        from semparse.semantics.assumptions import judge

        def readings(at: int) -> Iterable[Reading]:
            return self.readings(text, None, argument.readings[:at]) if isinstance(text := said[at], str) else ()

        return judge(argument, self.prover, said, readings)

    def entails(self, premises: Iterable[Said] | Said, hypothesis: Said) -> bool | None:
        """None if it is not known in time. Anything follows from inconsistent premises."""
        from semparse.semantics.assumptions import entails

        return entails(self.argument(premises, hypothesis), self.prover)

    def consistent(self, premises: Iterable[Said] | Said) -> bool | None:
        return self.prover.consistent(self.argument(premises, TRUE).weakened(self.prover).premises)

    def compare(self, first: Said, second: Said, premises: Iterable[Said] | Said = ()) -> Equivalence:
        """Whether two things have one value wherever the premises are true, or else a world that tells them apart."""
        from semparse.semantics.assumptions import compare

        one, other = (formula_of(self._meant(self._meaning(each))) for each in (first, second))
        return compare(one, other, self.argument(premises, TRUE).premises, self.prover)

    def plain_countermodels(self, argument: Argument, judgement: Judgement) -> dict[str, str]:
        """In only the words of the formulas that `parse` shows, wherever a world is still a countermodel of those."""
        from semparse.inference.signature import signature

        found, shown = dict(judgement.countermodels), [each.formula for each in argument.readings]
        words = {word for each in shown for word in signature(each).predicates}
        for against in found if len(shown) > len(argument.premises) else ():
            with suppress(SemparseError):  # they say what no world can, or use a word in two ways
                if (text := judgement.restricted_countermodel(against, words)) is None:
                    continue
                *given, asked = map(World.from_text(text).evaluate, shown)
                if all(each is True for each in given) and (asked is True) == (against == "contradiction"):
                    found[against] = text
        return found

    def export(self, premises: Iterable[Said] | Said, hypothesis: Said, notation: str) -> str:
        """The question whether the hypothesis follows, in `tptp` or `smtlib`."""
        argument = self.argument(premises, hypothesis)
        return self.prover.export(argument.premises, argument.hypothesis, notation)

    def split(self, premises: Iterable[Said] | Said) -> list[Said]:
        """A premise that is not one sentence may be several."""
        found: list[Said] = []
        for each in [premises] if isinstance(premises, str | Reading | Term) else premises:
            pieces: Sequence[Said] = [each]
            if self.grammar and isinstance(each, str) and len(several := self.grammar.sentences(each)) > 1:
                pieces = several
                with suppress(SemparseError):
                    pieces = [each] if self.grammar.parse(each) else several
            found += pieces
        return found

    def argument(self, premises: Iterable[Said] | Said, hypothesis: Said) -> ParsedArgument:
        """From what was said to formulas. Each sentence takes its best reading after those before it."""
        parses: list[Parse] = []
        given: list[Reading | Term] = []
        for at, each in enumerate(self.split(premises), 1):
            given.append(self._meaning(each, f"premise {at}, ", parses, given))
        asked = self._meaning(hypothesis, "the hypothesis, ", parses, given)
        given = with_implicatures(given, self.prover) if self.pragmatic else given
        return ParsedArgument(**vars(build_argument(given, self._meant(asked))), parses=parses)

    def _meant(self, said: Reading | Term) -> Reading | Term:
        """With its implicatures, if they count."""
        return said.strengthened() if self.pragmatic and isinstance(said, Reading) else said

    def readings(
        self, sentence: str, parses: list[Parse] | None = None, earlier: Iterable[Said] = ()
    ) -> Iterator[Reading]:
        """At least one, best first. The parse is added to `parses`."""
        if self.grammar is None:
            raise SemparseError("a sentence needs a grammar")
        if not (parse := _parsed(self.grammar, sentence)):
            raise NoParseError(parse)
        if parses is not None:
            parses.append(parse)
        before = tuple(each for each in earlier if isinstance(each, Reading))
        context = Context(prover=self.prover, earlier=before, annotates=self.pragmatic, implicates=self.pragmatic)
        readings = parse.readings(self.layers, context=context)
        for best in readings:
            return chain([best], readings)
        raise SemparseError(parse.missing_meaning or "the grammar gives this sentence no meaning")

    def _meaning(
        self, said: Said, role: str = "", parses: list[Parse] | None = None, earlier: Iterable[Said] = ()
    ) -> Reading | Term:
        from semparse.inference.normal_form import check_types

        try:
            if isinstance(said, str) and self.grammar:
                return next(self.readings(said, parses, earlier))
            if isinstance(meaning := read_formula(said) if isinstance(said, str) else said, Term):
                check_types(meaning)
            return meaning
        except SourceError as error:
            raise SemparseError(f"{role}{error}") from None
        except SemparseError as error:
            error.args = (f'{role}"{said}": {error}',)
            raise


@lru_cache(maxsize=16)  # a batch often asks several things of the same premises
def _parsed(grammar: Grammar, sentence: str) -> Parse:
    return grammar.parse(sentence)
