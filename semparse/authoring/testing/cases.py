"""A test, whichever kind of file it came from, and how it turned out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from semparse.api import Grammar, World
from semparse.authoring.testing.trial import Trial
from semparse.errors import SemparseError
from semparse.limits import nesting_limit
from semparse.semantics import Layer

Outcome = Literal["passed", "failed", "known failure", "unexpected pass"]


class Expectation(NamedTuple):
    what: str
    expected: list[str]
    differs: Callable[[Trial], list[str] | None]  # what was found instead, or None if all is as expected


class Mismatch(NamedTuple):
    what: str
    expected: list[str]
    actual: list[str]


class Case(NamedTuple):
    sentence: str
    file: str
    line: int
    expectations: list[Expectation]
    tokenised: bool = False
    root: str | None = None
    world: World | None = None
    known_failure: bool = False

    def trial(self, grammar: Grammar, layers: Sequence[Layer], world: World | None) -> Trial:
        sentence = self.sentence.split() if self.tokenised else self.sentence
        return Trial(grammar, sentence, self.root, layers, self.world or world)

    def mismatches(self, trial: Trial) -> Iterator[Mismatch]:
        for what, expected, differs in self.expectations:
            try:
                with nesting_limit("the sentence or its meaning"):
                    actual = differs(trial)
            except SemparseError as error:
                actual = [str(error)]
            if actual is not None:
                yield Mismatch(what, expected, actual)
                if trial.status != "ok":  # the rest would fail for the same reason
                    return


class CaseResult(NamedTuple):
    case: Case
    mismatches: list[Mismatch]

    @property
    def outcome(self) -> Outcome:
        if self.case.known_failure:
            return "known failure" if self.mismatches else "unexpected pass"
        return "failed" if self.mismatches else "passed"

    @property
    def ok(self) -> bool:
        return self.outcome in ("passed", "known failure")
