"""Sentences in order, each read in the context of those before it, and so that they agree with each other."""

from __future__ import annotations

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
from semparse.semantics.agreement import Analysis, agreeing

if TYPE_CHECKING:
    from semparse.inference import Prover

Expression = str | Reading | Term
"""Text is a sentence if there is a grammar, and otherwise a formula."""

_RIVALS, _PRIMED = 8, 3  # readings of a sentence that are searched for a generic one, and that are compared
_KEPT = 512  # sentences whose readings are kept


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
    def analysis(self) -> Analysis:
        assert isinstance(self.meaning, Reading)
        return Analysis(self.meaning)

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


_Known = dict[tuple[str, Utterance | None, bool], _Rivals]


class Interpreter:
    def __init__(self, grammar: Grammar | None, layers: Sequence[Layer], prover: Prover, pragmatic: bool) -> None:
        self.grammar, self.layers, self.prover, self.pragmatic = grammar, layers, prover, pragmatic
        self._parsed, self._kept = lru_cache(_KEPT)(self._parse), lru_cache(_KEPT)(self._rivals)
        self._primed = lru_cache(_KEPT)(self._prime)
        self._latest: tuple[_Known, _Known] = {}, {}  # all of this discourse and of the last, however long they are

    def __reduce__(self) -> tuple[type[Interpreter], tuple[object, ...]]:
        return Interpreter, (self.grammar, self.layers, self.prover, self.pragmatic)

    def discourse(self, expressions: Sequence[Expression], roles: Sequence[str], spare: int = 0) -> list[Utterance]:
        """An error names an expression by its role. Any of the first `spare` that has no parse is left aside.

        So is one with an anaphor that looks back past such a one, which may have had the antecedent.
        """
        self._latest, found = ({}, self._latest[0]), list[_Rivals]()
        unread: tuple[int, SemparseError] | None = None
        names = {name for each in expressions if isinstance(each, str) for name in inner_names(each)}
        for at, (given, role) in enumerate(zip(expressions, roles, strict=True)):
            before = found[-1].best if found else None
            try:
                rivals = self.rivals(given, before, role, self._hides_name(given, names))
                if unread and isinstance(it := rivals.best.meaning, Reading) and it.reaches_past(at - unread[0] - 1):
                    raise unread[1]
                found.append(rivals)
            except (NoParseError, UnknownWordError) as fault:
                if at >= spare:
                    raise next((each.best.fault for each in found if each.best.fault), fault) from None
                unread = at, fault
                found.append(_Rivals(iter([Utterance(given, TRUE, before, fault=fault)])))
        read = [each for each in found if each.best.parse]
        best = [each.best.analysis for each in read]
        agreed = agreeing(best, lambda at, primes: self._primed(read[at].best, primes))
        chosen = {each: it for each, it in zip(read, agreed, strict=True) if it is not each.best.analysis}
        return self.linked(
            [replace(it.best, meaning=chosen[it].reading) if it in chosen else it.best for it in found], roles
        )

    def _hides_name(self, given: Expression, names: Container[str]) -> bool:
        """Whether a sentence opens with one of the names, though by itself it is not read so."""
        from semparse.inference.signature import signature

        if not self.grammar or not isinstance(given, str) or not (name := opening_name(given)) or name not in names:
            return False
        with suppress(SemparseError):
            for reading in self._parsed(given, False).readings():
                return "_".join(name.lower().split()) not in signature(reading.formula).names
        return True

    def _prime(self, utterance: Utterance, primes: tuple[Prime, ...]) -> list[Analysis]:
        """Its first few readings under some primes. A fault in these takes nothing from its best."""
        assert utterance.parse
        earlier = [each.meaning for each in utterance.discourse[:-1]]
        with suppress(SemparseError):
            return list(map(Analysis, islice(self._readings(utterance.parse.primed(primes), earlier), _PRIMED)))
        return []

    def linked(self, utterances: Sequence[Utterance], roles: Sequence[str]) -> list[Utterance]:
        """Each is read again, with the same links, if one before it has changed: its anaphors may pick up others."""
        found: list[Utterance] = []
        for each, role in zip(utterances, roles, strict=True):
            if each.before is not (before := found[-1] if found else None) and each.parse:
                wanted, each = each.analysis, self.rivals(each.given, before, role, each.opens_with_name).best
                if each.meaning != wanted.reading and not each.analysis.is_like(wanted):
                    same = filter(wanted.is_like, self._primed(each, (wanted.prime(),)))
                    each = next((replace(each, meaning=it.reading) for it in same), each)
            elif each.before is not before:
                each = Utterance(each.given, each.meaning, before, None, each.fault)
            found.append(each)
        return found

    def rivals(
        self, given: Expression, before: Utterance | None = None, role: str = "", named: bool = False
    ) -> _Rivals:
        """A sentence is `named` if the text shows that it opens with a name: "Clay sings", beside "Ann met Clay"."""
        try:
            if not isinstance(given, str):
                return self._rivals(given, before, False)
            key, (this, last) = (given, before, named), self._latest
            return this.setdefault(key, this.get(key) or last.get(key) or self._kept(*key))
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
