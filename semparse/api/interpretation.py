"""Sentences in order, each read in the context of those before it, and so that they agree with each other."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING

from semparse.api.grammar import Grammar, NoParseError, Parse
from semparse.chart.priming import Prime
from semparse.errors import SemparseError, SourceError, UnknownWordError
from semparse.grammar.sentences import inner_names, opening_name
from semparse.logic import TRUE, Term, read_formula
from semparse.semantics import Context, Layer, Reading
from semparse.semantics.agreement import ComparedReading, agreeing
from semparse.semantics.arguments import formula_of

if TYPE_CHECKING:
    from semparse.inference import BeliefBase

Expression = str | Reading | Term
"""Text is a sentence if there is a grammar, and otherwise a formula."""

ADRIFT = "it may refer to a sentence that was left out"

_RIVALS, _PRIMED = 8, 3  # readings of a sentence that are searched for a generic one, and that are compared
_KEPT = 512  # sentences whose readings are kept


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
    opens_with_name: bool = False  # as the rest of the text shows

    @cached_property
    def analysis(self) -> ComparedReading:
        assert isinstance(self.meaning, Reading)
        return ComparedReading(self.meaning)

    @property
    def is_doubtful(self) -> bool:
        """Whether `parse` would call it partial."""
        return bool(self.parse and (self.parse.partial or (type(self.meaning) is Reading and self.meaning.objections)))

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
        self._parsed, self._primed = lru_cache(_KEPT)(self._parse), lru_cache(_KEPT)(self._prime)
        self._read: OrderedDict[tuple[str, Utterance | None, bool], _Rivals] = OrderedDict()  # the latest come last

    def __reduce__(self) -> tuple[type[DiscourseInterpreter], tuple[object, ...]]:
        return DiscourseInterpreter, (self.grammar, self.layers, self.prover, self.pragmatic)

    def discourse(
        self, expressions: Sequence[Expression], roles: Sequence[str], spare: int = 0, gaps: Sequence[int] = ()
    ) -> list[Utterance]:
        """An error names an expression by its role. Any of the first `spare` that has no parse is left aside.

        So is one that `is_adrift` after such a one, or after one of the `gaps`.
        """
        while len(self._read) > _KEPT + 3 * len(expressions):  # however long a discourse is, it is read once
            self._read.popitem(last=False)
        found, gaps, before = list[_Rivals](), list(gaps), None
        names = {name for each in expressions if isinstance(each, str) for name in inner_names(each)}
        for at, (given, role) in enumerate(zip(expressions, roles, strict=True)):
            try:
                rivals = self.rivals(given, before, role, self._hides_name(given, before, names))
                if is_adrift(rivals.best.meaning, at, gaps):
                    raise AdriftError(f'{role}"{given}": {ADRIFT}')
                found.append(rivals)
                before = rivals.best
            except (NoParseError, UnknownWordError, AdriftError) as fault:
                if at >= spare:
                    raise next((each.best.fault for each in found if each.best.fault), fault) from None
                gaps.append(at + 1)
                found.append(_Rivals(iter([Utterance(given, TRUE, None, fault=fault)])))
        read = [each.best for each in found if each.best.parse]
        utterances = {id(each.analysis): each for each in read}

        def primed(at: int, primes: tuple[Prime, ...]) -> list[ComparedReading]:
            utterances.update({id(each.analysis): each for each in self._primed(read[at], primes)})
            return [each.analysis for each in self._primed(read[at], primes)]

        agreed = agreeing([each.analysis for each in read], primed)
        chosen = {each: utterances[id(it)] for each, it in zip(read, agreed, strict=True)}
        return self.linked([chosen.get(each.best, each.best) for each in found], roles)

    def _hides_name(self, given: Expression, before: Utterance | None, names: Container[str]) -> bool:
        """Whether a sentence opens with one of the names, though by itself it is not read so."""
        from semparse.inference.signature import signature

        if not self.grammar or not isinstance(given, str) or not (name := opening_name(given)) or name not in names:
            return False
        with suppress(SemparseError):
            return (
                "_".join(name.lower().split())
                not in signature(formula_of(self.rivals(given, before).best.meaning)).names
            )
        return True

    def _prime(self, utterance: Utterance, primes: tuple[Prime, ...]) -> list[Utterance]:
        """Its first few readings under some primes. A fault in these takes nothing from its best."""
        assert utterance.parse
        earlier = [each.meaning for each in utterance.discourse[:-1]]
        with suppress(SemparseError):
            readings = islice(self._readings(utterance.parse.primed(primes), earlier), _PRIMED)
            return [replace(utterance, meaning=each) for each in readings]
        return []

    def linked(self, utterances: Sequence[Utterance], roles: Sequence[str]) -> list[Utterance]:
        """Each is read again, with the same links, if one before it has changed: its anaphors may pick up others."""
        found, before = list[Utterance](), None
        for each, role in zip(utterances, roles, strict=True):
            if each.before is not before and each.parse:
                wanted, each = each.analysis, self.rivals(each.given, before, role, each.opens_with_name).best
                if each.meaning != wanted.reading and not each.analysis.is_like(wanted):
                    each = next(
                        (it for it in self._primed(each, (wanted.prime(),)) if wanted.is_like(it.analysis)), each
                    )
            elif each.before is not before and not each.fault:
                each = Utterance(each.given, each.meaning, before)
            found.append(each)
            before = before if each.fault else each
        return found

    def rivals(
        self, given: Expression, before: Utterance | None = None, role: str = "", named: bool = False
    ) -> _Rivals:
        """A sentence is `named` if the text shows that it opens with a name: "Clay sings", beside "Ann met Clay"."""
        try:
            if not isinstance(given, str):
                return self._rivals(given, before, False)
            key = given, before, named
            self._read[key] = found = self._read.pop(key, None) or self._rivals(*key)
            return found
        except SourceError as error:
            raise SemparseError(f"{role}{error}") from None
        except SemparseError as error:
            error.args = (f'{role}"{given}": {error}',)
            raise

    def _rivals(self, given: Expression, before: Utterance | None, named: bool) -> _Rivals:
        from semparse.inference.normal_form import check_types

        if isinstance(given, str) and self.grammar:
            parse = self._parsed(given, named)
            readings = self._readings(parse, [each.meaning for each in before.discourse] if before else ())
            return _Rivals(Utterance(given, each, before, parse, None, named) for each in readings)
        if isinstance(meaning := read_formula(given) if isinstance(given, str) else given, Term):
            check_types(meaning)
        return _Rivals(iter([Utterance(given, meaning, before)]))

    def readings(self, sentence: str, earlier: Iterable[Expression] = ()) -> Iterator[Reading]:
        """At least one, best first."""
        return self._readings(self._parsed(sentence, False), earlier)

    def _readings(self, parse: Parse, earlier: Iterable[Expression]) -> Iterator[Reading]:
        if not parse:
            raise NoParseError(parse)
        before = tuple(each for each in earlier if isinstance(each, Reading))
        context = Context(prover=self.prover, earlier=before, annotates=self.pragmatic, implicates=self.pragmatic)
        readings = parse.readings(self.layers, context=context)
        for best in readings:
            return chain([best], readings)
        raise SemparseError(parse.missing_meaning or "the grammar gives this sentence no meaning")

    def _parse(self, sentence: str, named: bool) -> Parse:
        """A doubtful parse will do if there is no other, but not one with fragments: any word may be a "not"."""
        if self.grammar is None:
            raise SemparseError("a sentence needs a grammar")
        read = partial(self.grammar.parse_as_prose, opens_with_name=True) if named else self.grammar.parse
        if not (parse := read(sentence)) and self.grammar.rules.scorer:
            loose = read(sentence, partial=True)
            return loose if loose and not loose.fragments else parse
        return parse
