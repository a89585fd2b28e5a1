"""A signalling game: what may be said, where it is true, and the agents who play it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from pragmatics.rsa import recursion
from pragmatics.rsa.agent import Agent
from pragmatics.rsa.meanings import meanings_in
from pragmatics.rsa.recursion import WeightTable
from semparse import Grammar, SemparseError, World
from semparse.errors import suggest
from semparse.limits import DEPTH

Number = Any  # an int, float or Fraction, a sympy expression, or the text of any of them
_LOGARITHM = re.compile(r"\s*(?:ln|log)\(([^()]*)\)\s*")
_VAST = re.compile(r"[eE][-+]?0*[\d_]{4}")  # as a fraction, 1e999999999 would fill the memory


class Game:
    """`meanings` lists the states in which each utterance is true.

    `prior` weighs every state, on any scale; `costs` default to zero, and one written "ln(2)" keeps the fractions
    exact. Any number may have variables, as "1 - p" does, and the probabilities are then sympy expressions.
    Without `literal_prior` the literal listener takes all states to be equally likely.
    """

    def __init__(
        self,
        meanings: Mapping[str, Collection[str]],
        *,
        states: Iterable[str] | None = None,
        prior: Mapping[str, Number] | None = None,
        costs: Mapping[str, Number] | None = None,
        rationality: Number = 1,
        literal_prior: bool = True,
    ) -> None:
        for utterance, true in meanings.items():
            if isinstance(true, str):
                raise SemparseError(f"the meaning of '{utterance}' should be a list of states")
        named = [state for true in meanings.values() for state in (sorted(true) if isinstance(true, set) else true)]
        self.utterances, self.states = tuple(meanings), tuple(dict.fromkeys(states or prior or named))
        if not self.utterances or not self.states:
            raise SemparseError("a game needs at least one utterance and one state")
        if states or not prior:
            _require_known(named, self.states, "state")
        self.meanings = {utterance: frozenset(true) for utterance, true in meanings.items()}
        self.notes: list[str] = []  # choices made among a sentence's readings
        _require_known(costs := costs or {}, self.utterances, "utterance")
        factors, rests = zip(*[_cost(costs.get(each, 0), f"the cost of '{each}'") for each in meanings], strict=True)
        weights, self._rationality = _prior(prior, self.states, named), _number(rationality, "the rationality")
        table = _table_type([*weights, *factors, *rests, self._rationality])
        self._prior, self._ease = table.of(weights), table.of([1 / factor for factor in factors])
        if len(set(rests)) > 1:  # a cost that all share cancels
            self._ease = self._ease.times(table.of_logs([-rest for rest in rests]))
        truth = table.of([[Fraction(state in true) for state in self.states] for true in self.meanings.values()])
        self._literal = (truth.times(self._prior) if literal_prior else truth).normalised()

    @classmethod
    def from_grammar(
        cls,
        grammar: Grammar,
        sentences: Sequence[str],
        worlds: Mapping[str, World],
        *,
        any_reading: bool = False,
        **options: Any,
    ) -> Game:
        """The utterances are sentences and the states are worlds. A sentence takes its best reading, or any."""
        meanings, notes = meanings_in(grammar, sentences, worlds, any_reading)
        game = cls(meanings, states=worlds, **options)
        game.notes = notes
        return game

    def listener(self, depth: int = 1) -> Agent:
        """For each utterance, the probability of each state. Depth 0 is the literal listener."""
        _check_depth(depth, 0, "listener")
        return _agent(f"L{depth}", self._listener(depth), self.utterances, self.states)

    def speaker(self, depth: int = 1) -> Agent:
        """For each state, the probability of each utterance, said to the listener one level down."""
        _check_depth(depth, 1, "speaker")
        return _agent(f"S{depth}", self._speaker(self._listener(depth - 1)), self.states, self.utterances)

    def _listener(self, depth: int) -> WeightTable:
        table = self._literal
        for _ in range(depth):
            table = recursion.listener(self._speaker(table), self._prior)
        return table

    def _speaker(self, listener: WeightTable) -> WeightTable:
        return recursion.speaker(listener, self._ease, self._rationality)


def _table_type(numbers: list[Any]) -> type[WeightTable]:
    if all(type(each) is Fraction for each in numbers):
        return WeightTable
    from pragmatics.rsa.symbolic import SymbolicTable

    return SymbolicTable


def _agent(name: str, table: WeightTable, givens: Sequence[str], outcomes: Sequence[str]) -> Agent:
    rows = [dict(zip(outcomes, row, strict=True)) if any(row) else {} for row in table.rows()]
    return Agent(name, dict(zip(givens, rows, strict=True)), table.exact)


def _check_depth(depth: int, least: int, who: str) -> None:
    if depth < least:
        raise SemparseError(f"a {who}'s depth is at least {least}")
    DEPTH.check(depth, "the depth is {:,}")


def _require_known(names: Iterable[str], known: Collection[str], kind: str) -> None:
    known = set(known)
    for name in names:
        if name not in known:
            raise SemparseError(f"no {kind} '{name}'{suggest(str(name), map(str, known))}")


def _number(given: Number, what: str, examples: str = "2, 0.5 or 1/3") -> Any:
    """A fraction, or a sympy expression. A float counts as the decimal that it prints as, so 0.1 is a tenth."""
    text = str(given).strip()
    with suppress(ValueError, ArithmeticError, SemparseError):
        if not _VAST.search(text):
            try:
                if float(number := Fraction(text)) >= 0:
                    return number
            except ValueError:
                from pragmatics.rsa.symbolic import expression

                return expression(given)
    raise SemparseError(f"{what} should be a number from 0 up, such as {examples}, or a variable, not '{text}'")


def _prior(prior: Mapping[str, Number] | None, states: Sequence[str], named: Sequence[str]) -> list[Any]:
    if not prior:
        return [Fraction(1)] * len(states)
    _require_known(prior, states, "state")
    for state in (*states, *named):
        if state not in prior:
            raise SemparseError(f"the prior should weigh every state, and it lacks '{state}'")
    weights = [_number(prior[state], f"the prior of '{state}'") for state in states]
    if not any(weights):
        raise SemparseError("the prior is 0 for every state")
    return weights


def _cost(cost: Number, what: str) -> tuple[Any, Any]:
    """As ln(factor) + rest, so that the factor can stay exact."""
    if not (logarithm := _LOGARITHM.fullmatch(str(cost))):
        return Fraction(1), _number(cost, what, "2, 0.5, 1/3 or ln(2)")
    if type(factor := _number(logarithm[1], what)) is Fraction and factor < 1:
        raise SemparseError(f"{what} should be from 0 up, and {cost} is not")
    return factor, Fraction(0)
