"""Learns the schema linker's weights from questions and their answers, with no queries given (Liang et al. 2011).

It maximises the probability of the candidates whose answers are right, or of trusting none where there is no such
candidate. A feature is learnt only if it occurs over several databases, so that no weight is about one schema.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from semparse.api import Grammar, Parse, World
from semparse.errors import SemparseError
from semparse.query.answering import rows_of
from semparse.query.databases.declaration import Record
from semparse.query.ranking import SYNTAX, TRUST_BIAS, TRUST_IN_SCORE

_LEAST_DATABASES, _LEAST_WEIGHT = 4, 0.02
_STEPS, _RATE = 300, 0.7
# The priors' standard deviations, for ranking and for trust, by a feature's kind. Cross-validation chose them.
# Those of `root` stay as written: they steer the search, which the features of a whole query come too late for.
_SPREADS = {"": (0.45, 0.08), "does": (0.4, 0.05), "cue": (0.25, 0.01), "root": (0.01, 0.01)}


class Judged(NamedTuple):
    """The candidates for one question: the features of each, and whether its answer is right."""

    database: str
    candidates: list[tuple[Mapping[str, float], bool]]


def judged(grammar: Grammar, sentence: str, world: World, is_right: Callable[[list[Record]], bool]) -> Judged:
    """`grammar` is one of questions."""
    found: list[tuple[Mapping[str, float], bool]] = []
    try:
        question = grammar.question(sentence, world)
        parse = Parse(grammar, question.parsed(), question)
        for each in question.candidates(parse.readings())[0]:
            features = {**Counter(each.frame.features), SYNTAX: each.syntax}
            found.append((features, not each.frame.objection and is_right(rows_of(each, world.index.database))))
    except SemparseError:
        found.clear()
    return Judged(world.name, found)


def learnt_weights(questions: Iterable[Judged], written: Mapping[str, float]) -> dict[str, dict[str, float]]:
    """What to add to the written `weights`, and the weights of `trust`, under a Gaussian prior. By AdaGrad."""
    questions = [each for each in questions if each.candidates]
    names = _general_features(questions)
    numbers = {name: at for at, name in enumerate(names)}
    candidates = [(at, *each) for at, question in enumerate(questions) for each in question.candidates]
    owner, right = np.array([each[0] for each in candidates]), np.array([each[2] for each in candidates])
    base = np.array([sum(written.get(name, 0.0) * value for name, value in each[1].items()) for each in candidates])
    uses = [
        (at, numbers[n], value) for at, each in enumerate(candidates) for n, value in each[1].items() if n in numbers
    ]
    (rows, columns), values = np.array([use[:2] for use in uses]).T, np.array([use[2] for use in uses])
    spreads = np.array([_SPREADS.get(name.partition(":")[0], _SPREADS[""]) for name in names]).T
    answerable = (np.bincount(owner, right) > 0)[owner]
    weights, squares = np.zeros_like(spreads), np.full_like(spreads, 1e-8)
    for _ in range(_STEPS):
        score, odds = (np.bincount(rows, values * each[columns], len(base)) for each in weights)
        score += base
        trust = (1 + np.tanh((TRUST_BIAS + TRUST_IN_SCORE * score + odds) / 2)) / 2
        chance = np.exp(score) / np.bincount(owner, np.exp(score))[owner]
        likelihood = chance * np.where(answerable, right * trust, 1 - trust) + 1e-30
        posterior = likelihood / np.bincount(owner, likelihood)[owner]
        overtrust = posterior * (trust - answerable)
        excesses = chance - posterior + TRUST_IN_SCORE * overtrust, overtrust
        gradient = [np.bincount(columns, values * each[rows], len(names)) for each in excesses] + weights / spreads**2
        squares += gradient**2
        weights -= _RATE * spreads * gradient / np.sqrt(squares)
    return {
        model: {name: round(weight, 2) for name, weight in zip(names, some, strict=True) if abs(weight) > _LEAST_WEIGHT}
        for model, some in zip(("weights", "trust"), weights.tolist(), strict=True)
    }


def _general_features(questions: Sequence[Judged]) -> list[str]:
    databases: dict[str, set[str]] = defaultdict(set)
    for question in questions:
        for features, _ in question.candidates:
            for name in features:
                databases[name].add(question.database)
    least = min(_LEAST_DATABASES, len({each.database for each in questions}))
    return sorted(name for name, some in databases.items() if len(some) >= least)
