"""A grammar with its tests: gathers them, runs them, and remembers which rules they used."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from pathlib import Path

from semparse.api import Grammar, World, load_grammar
from semparse.authoring.testing.cases import Case, CaseResult
from semparse.authoring.testing.comparison import Contrast, contrasts
from semparse.authoring.testing.directives import read_directive
from semparse.authoring.testing.files import read_suite, suites_beside
from semparse.authoring.testing.worlds import Worlds
from semparse.files import find
from semparse.grammar import Rule, spelt_out
from semparse.grammar.loader import SUFFIXES
from semparse.grammar.rules import is_helper
from semparse.semantics import Layer
from semparse.source import Source


class Suite:
    """The tests in a grammar's own files, and those of `files`, or else of the suites beside it.

    Its own files are itself and those in the folder of its name. What else it imports it may have overridden,
    so those files count only with `imports`. `world` serves the tests that name none.
    """

    def __init__(
        self,
        grammar: str | Path,
        files: Sequence[str | Path] = (),
        *,
        world: World | None = None,
        layers: Sequence[Layer] = (),
        imports: bool = False,
    ) -> None:
        path, worlds = find(grammar, "grammar", SUFFIXES), Worlds()

        @cache
        def counts(source: Source) -> bool:
            file = Path(source.name).resolve()
            return imports or file == path.resolve() or path.with_suffix("").resolve() in file.parents

        self.grammar, self.world, self.layers = load_grammar(path), world, layers
        rules = spelt_out(self.grammar.rules, most=0).rules
        self.rules = [rule for rule in rules if counts(rule.place.source) and not is_helper(rule.lhs)]
        tests = self.grammar.loose.rules.tests
        self.cases = [read_directive(each, worlds) for each in tests if counts(each.line.source)]
        for file in files or suites_beside(path):
            self.cases += read_suite(Path(file), worlds)
        self._used: set[Hashable] = set()

    def run(self, case: Case) -> CaseResult:
        trial = case.trial(self.grammar, self.layers, self.world)
        result = CaseResult(case, list(case.mismatches(trial)))
        if trial.status == "ok":
            for parse in [trial.parse, *trial.hypotheses]:
                self._used.update(map(self._identity, parse.rules_used() if parse.grammar is self.grammar else ()))
        return result

    def results(self) -> Iterator[CaseResult]:
        return map(self.run, self.cases)

    def unused(self) -> list[Rule]:
        """The rules and entries that are in no derivation of a test that has been run."""
        return [rule for rule in self.rules if self._identity(rule) not in self._used]

    def _identity(self, rule: Rule) -> Hashable:
        """Where entries are made on demand, their weight depends on the sentence, and a family's words count as one."""
        if not self.grammar.rules.lexicon:
            return rule
        return (rule.template, rule.lhs) if rule.template else rule._replace(weight=None)

    def compare(self, other: Grammar) -> Iterator[tuple[Case, list[Contrast]]]:
        """The tests whose sentence another grammar treats differently, whatever they expect."""
        for case in self.cases:
            trials = (case.trial(grammar, self.layers, self.world) for grammar in (self.grammar, other))
            if found := list(contrasts(*trials)):
                yield case, found
