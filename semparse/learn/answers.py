"""A grammar's weights from questions and their answers, with the derivations latent (marginal likelihood).

The model is log-linear over a question's readings. Its features are the rules of a reading's derivation, so a fitted
parameter is the logarithm of a factor on a rule's weight, and the parser ranks as the model does. A fit maximises the
log probability of the readings that give the right answer, less a Gaussian prior centred on the written weights.

The sum over readings is cut to the best few. Each round adds those that are best under the last round's factors, so a
round costs one parse of each question, and one evaluation of each new formula.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from semparse.api import Grammar, World
from semparse.chart import Derivation
from semparse.errors import SemparseError
from semparse.grammar.factors import Factors, names
from semparse.grammar.normal_form import with_factors
from semparse.semantics import Layer, Reading

READINGS = 30  # of each question, in each round
STEPS = 150
NEGLIGIBLE = 0.005  # a factor so near to 1 is not kept


class Example(NamedTuple):
    sentence: str | Sequence[str]
    answer: object
    world: World


class FittedFactors(NamedTuple):
    """The factors after a round, and how the questions fare with them. `problems` go by the question's index."""

    factors: Factors
    grammar: Grammar
    right: int
    problems: dict[int, str]  # why a question teaches nothing


class _JudgedReading(NamedTuple):
    uses: Counter[str]
    written: float  # the log weight without any factor
    right: bool


def learn_answers(
    grammar: Grammar, examples: Sequence[Example], *, layers: Sequence[Layer] = (), rounds: int = 2, spread: float = 1.0
) -> Iterator[FittedFactors]:
    """The written weights, and then each round's. `spread` is the prior's standard deviation, for a log factor."""
    questions = [_Question(example, layers) for example in examples]
    factors: Factors = {}
    for number in range(rounds + 1):
        if number:
            factors = _fitted([list(each.candidates.values()) for each in questions if not each.problem], spread)
        rules = with_factors(grammar.rules, factors)
        unbounded = Grammar(replace(rules, odds=math.inf))  # a right reading may start out beyond the odds
        right = sum(each.ask(unbounded, rules.odds) for each in questions)
        problems = {index: each.problem for index, each in enumerate(questions) if each.problem}
        # A factor of 1 undoes one that the grammar imports.
        yield FittedFactors(dict.fromkeys(grammar.rules.factors, 1.0) | dict(factors), Grammar(rules), right, problems)


def same_answer(a: object, b: object) -> bool:
    """As sets, where one value is a set of one. Case is ignored, and so are a number's digits after the fifth."""
    return _as_set(a) == _as_set(b)


def factors_text(factors: Factors) -> str:
    """As a file that a grammar can import, with the greatest changes first."""
    order = sorted(factors, key=lambda name: (-abs(math.log(factors[name])), name))
    return "%factors\n" + "".join(f"  {factors[name]:<8.4g} {name}\n" for name in order)


class _Question:
    """An example, and all the readings of it that have been met."""

    def __init__(self, example: Example, layers: Sequence[Layer]) -> None:
        self.example, self.layers = example, layers
        self.candidates: dict[Hashable, _JudgedReading] = {}
        self._verdicts: dict[Hashable, bool | None] = {}
        self._fault = ""

    @property
    def problem(self) -> str:
        if any(each.right for each in self.candidates.values()):
            return ""
        return self._fault or f"none of its best {READINGS} readings gives that answer"

    def ask(self, grammar: Grammar, odds: float) -> bool:
        """Note the best readings, and say whether `ask` would give the right answer."""
        sentence, _, world = self.example
        try:
            parse = grammar.parse(sentence, world=world)
            readings = list(islice(parse.readings(self.layers, world), READINGS))
            if not readings:
                raise SemparseError(parse.problem or "the grammar gives this sentence no meaning")
        except SemparseError as error:
            self._fault = str(error)
            return False
        answers: dict[Derivation, bool | None] = {}
        for reading in readings:  # of a derivation's scopings, the first with a value is the one that can be given
            if reading.derivation and answers.get(reading.derivation) is None:
                answers[reading.derivation] = self._verdict(reading)
        for derivation, right in answers.items():
            # A reading with no value is passed over, unless it puts the others beyond the odds.
            self._note(derivation, grammar, bool(right), math.log(odds) if right is None else 0)
        least = next(iter(answers)).logweight - math.log(odds)
        return next((right for each, right in answers.items() if right is not None and each.logweight >= least), False)

    def _verdict(self, reading: Reading) -> bool | None:
        """Whether it gives the answer, or None if it uses what the world lacks."""
        key = reading.force, reading.eventful
        if key not in self._verdicts:
            try:
                value = next(self.example.world.answers([reading])).verdict.value
                self._verdicts[key] = same_answer(value, self.example.answer)
            except SemparseError:
                self._verdicts[key] = None
        return self._verdicts[key]

    def _note(self, derivation: Derivation, grammar: Grammar, right: bool, handicap: float) -> None:
        rules = [node.step.rule for node in derivation.nodes() if node.step.rule]
        uses = Counter(name for rule in rules for name in names(rule, grammar.rules.ccg))
        learnt = sum(times * math.log(grammar.rules.factors.get(name, 1.0)) for name, times in uses.items())
        if handicap < math.inf:
            key = frozenset(uses.items()), derivation.meaning, right
            self.candidates.setdefault(key, _JudgedReading(uses, derivation.logweight - learnt - handicap, right))


def _as_set(value: object) -> set[Hashable]:
    def plain(item: object) -> Hashable:
        if isinstance(item, list | tuple):
            return tuple(map(plain, item))
        if isinstance(item, int | float) and not isinstance(item, bool):
            return float(f"{item:.5g}")
        return item.casefold() if isinstance(item, str) else (repr(item),)

    return set(map(plain, value if isinstance(value, list) else [value]))


def _fitted(questions: list[list[_JudgedReading]], spread: float) -> Factors:
    """By Rprop (Riedmiller and Braun 1993), which needs no step size. Each question has some right candidate."""
    import numpy as np

    questions = [some for some in questions if not all(each.right for each in some)]
    flat = [each for some in questions for each in some]
    if not flat:
        return {}
    numbers: dict[str, int] = {}
    cells = [(i, numbers.setdefault(name, len(numbers)), n) for i, c in enumerate(flat) for name, n in c.uses.items()]
    row, column, times = np.array(cells).T
    written, right = np.array([each.written for each in flat]), np.array([each.right for each in flat])
    sizes = [len(some) for some in questions]
    starts = np.cumsum([0, *sizes[:-1]])

    def shares(scores: np.ndarray) -> np.ndarray:
        return np.asarray(np.exp(scores - np.repeat(np.logaddexp.reduceat(scores, starts), sizes)))

    logs, steps, last = np.zeros(len(numbers)), np.full(len(numbers), 0.05), np.zeros(len(numbers))
    for _ in range(STEPS):
        scores = written + np.bincount(row, times * logs[column], len(flat))
        wanted = shares(np.where(right, scores, -np.inf)) - shares(scores)
        slope = np.sign((np.bincount(column, times * wanted[row], len(numbers)) - logs / spread**2).round(9))
        turn = slope * last
        steps = np.minimum(steps * np.where(turn > 0, 1.2, np.where(turn < 0, 0.5, 1)), 1)
        last = np.where(turn < 0, 0, slope)
        logs += last * steps
    return {name: float(f"{math.exp(logs[i]):.4g}") for name, i in numbers.items() if abs(logs[i]) > NEGLIGIBLE}
