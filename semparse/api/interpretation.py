"""Sentences in order, each read in the context of those before it, and so that they agree with each other."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import TYPE_CHECKING

from semparse.api.grammar import Grammar, NoParseError, Parse
from semparse.errors import SemparseError, SourceError, UnknownWordError
from semparse.logic import TRUE, Term, read_formula
from semparse.semantics import Context, Layer, Reading
from semparse.semantics.agreement import Analysis, agreeing

if TYPE_CHECKING:
    from semparse.inference import BeliefBase

Expression = str | Reading | Term
"""Text is a sentence if there is a grammar, and otherwise a formula."""

ADRIFT = "it may refer to a sentence that was left out"

_RIVALS, _KEPT = 8, 512  # readings of a sentence that are compared; sentences whose readings are kept


class AdriftError(SemparseError):
    """A sentence `is_adrift`."""


@dataclass(frozen=True, eq=False)
class Utterance:
    """One meaning of an expression, after those `before` it. One that could not be read has its `fault`."""

    given: Expression
    meaning: Reading | Term
    before: Utterance | None
    parse: Parse | None = None
    fault: SemparseError | None = None

    @cached_property
    def analysis(self) -> Analysis:
        assert isinstance(self.meaning, Reading)
        return Analysis.of(self.meaning)

    @property
    def discourse(self) -> list[Utterance]:
        """All up to this one."""
        found = [last := self]
        while last.before:
            found.append(last := last.before)
        return found[::-1]


class _Rivals:
    """The best meaning of an expression, and on demand the next few."""

    def __init__(self, found: Iterator[Utterance]) -> None:
        self.best, self._rest = next(found), found

    @cached_property
    def all(self) -> list[Utterance]:
        found = [self.best]
        with suppress(SemparseError):  # a worse reading's fault takes nothing from the best
            found += islice(self._rest, _RIVALS - 1)
        return found


def is_adrift(meaning: Reading | Term | None, at: int, gaps: Iterable[int]) -> bool:
    """Whether an anaphor of sentence `at` looks back past one that was left out, which may have had the antecedent.

    Such a gap is numbered as the sentence after it.
    """
    return isinstance(meaning, Reading) and any(meaning.reaches_past(at - gap) for gap in gaps if gap <= at)


class DiscourseInterpreter:
    def __init__(self, grammar: Grammar | None, layers: Sequence[Layer], prover: BeliefBase, pragmatic: bool) -> None:
        self.grammar, self.layers, self.prover, self.pragmatic = grammar, layers, prover, pragmatic
        self._parsed = lru_cache(_KEPT)(self._parse)
        self._read: OrderedDict[tuple[str, Utterance | None], _Rivals] = OrderedDict()  # the latest used come last

    def __reduce__(self) -> tuple[type[DiscourseInterpreter], tuple[object, ...]]:
        return DiscourseInterpreter, (self.grammar, self.layers, self.prover, self.pragmatic)

    def discourse(
        self, expressions: Sequence[Expression], roles: Sequence[str], spare: int = 0, gaps: Sequence[int] = ()
    ) -> list[Utterance]:
        """An error names an expression by its role. Any of the first `spare` that has no parse is left aside.

        So is one that `is_adrift` after such a one, or after one of the `gaps`.
        """
        while len(self._read) > _KEPT + 2 * len(expressions):  # however long a discourse is, it is read once
            self._read.popitem(last=False)
        found, gaps, before = list[_Rivals](), list(gaps), None
        for at, (given, role) in enumerate(zip(expressions, roles, strict=True)):
            try:
                rivals = self.rivals(given, before, role)
                if is_adrift(rivals.best.meaning, at, gaps):
                    raise AdriftError(f'{role}"{given}": {ADRIFT}')
                found.append(rivals)
                before = rivals.best
            except (NoParseError, UnknownWordError, AdriftError) as fault:
                if at >= spare:
                    raise next((each.best.fault for each in found if each.best.fault), fault) from None
                gaps.append(at + 1)
                found.append(_Rivals(iter([Utterance(given, TRUE, None, fault=fault)])))
        read = [each for each in found if each.best.parse]
        ranks = agreeing([it.best.analysis for it in read], lambda at: [it.analysis for it in read[at].all])
        chosen = {each: each.all[rank] for each, rank in zip(read, ranks, strict=True) if rank}
        return self.linked([chosen.get(each, each.best) for each in found], roles)

    def linked(self, utterances: Sequence[Utterance], roles: Sequence[str]) -> list[Utterance]:
        """Each is read again, with the same links, if one before it has changed: its anaphors may pick up others."""
        found, before = list[Utterance](), None
        for each, role in zip(utterances, roles, strict=True):
            if each.before is not before and each.parse:
                rivals, wanted = self.rivals(each.given, before, role), each.analysis.shape
                same = [rivals.best] if rivals.best.analysis.shape == wanted else rivals.all
                each = next((it for it in same if it.analysis.shape == wanted), rivals.best)
            elif each.before is not before and not each.fault:
                each = Utterance(each.given, each.meaning, before)
            found.append(each)
            before = before if each.fault else each
        return found

    def rivals(self, given: Expression, before: Utterance | None = None, role: str = "") -> _Rivals:
        try:
            if not isinstance(given, str):
                return self._rivals(given, before)
            self._read[key] = found = self._read.pop(key := (given, before), None) or self._rivals(given, before)
            return found
        except SourceError as error:
            raise SemparseError(f"{role}{error}") from None
        except SemparseError as error:
            error.args = (f'{role}"{given}": {error}',)
            raise

    def _rivals(self, given: Expression, before: Utterance | None) -> _Rivals:
        from semparse.inference.normal_form import check_types

        if isinstance(given, str) and self.grammar:
            readings = self.readings(given, [each.meaning for each in before.discourse] if before else ())
            return _Rivals(Utterance(given, each, before, self._parsed(given)) for each in readings)
        if isinstance(meaning := read_formula(given) if isinstance(given, str) else given, Term):
            check_types(meaning)
        return _Rivals(iter([Utterance(given, meaning, before)]))

    def readings(self, sentence: str, earlier: Iterable[Expression] = ()) -> Iterator[Reading]:
        """At least one, best first."""
        if not (parse := self._parsed(sentence)):
            raise NoParseError(parse)
        before = tuple(each for each in earlier if isinstance(each, Reading))
        context = Context(prover=self.prover, earlier=before, annotates=self.pragmatic, implicates=self.pragmatic)
        readings = parse.readings(self.layers, context=context)
        for best in readings:
            return chain([best], readings)
        raise SemparseError(parse.missing_meaning or "the grammar gives this sentence no meaning")

    def _parse(self, sentence: str) -> Parse:
        """A doubtful parse will do if there is no other, but not one with fragments: any word may be a "not"."""
        if self.grammar is None:
            raise SemparseError("a sentence needs a grammar")
        if not (parse := self.grammar.parse(sentence)) and self.grammar.rules.scorer:
            loose = self.grammar.parse(sentence, partial=True)
            return loose if loose and not loose.fragments else parse
        return parse
