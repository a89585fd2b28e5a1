"""The queries that a sentence's readings may be, each with its probability under a log-linear model.

That probability is multiplied by its trust, a logistic function of the same features. So a lone candidate is not a
sure one if it strains the sentence, and a rare construction costs nothing where it has no rival.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import NamedTuple, Protocol

from semparse.logic import Term
from semparse.query.algebra import Select
from semparse.query.features import SentenceFeatures
from semparse.query.frames import QueryFrame
from semparse.query.index import SchemaIndex
from semparse.query.lattice import Wording
from semparse.query.linking import LinkContext, Linker
from semparse.query.linking.linker import MARGIN, applied
from semparse.query.planning import PlanningError, plan
from semparse.query.weights import Weights

READINGS, _MOST_READINGS = 24, 120  # that are linked; and that are tried while none fits
SYNTAX = "syntax"  # the feature whose value is the logarithm of a derivation's weight
_SYNTAX_REGRET = 0.4  # a reading that is behind in syntax often makes that up in linking
TRUST_BIAS, TRUST_IN_SCORE = 3.0, 0.2
_CANDIDATES, _MARGIN = 12, 7.0


class Parsed(Protocol):
    """One reading of a question."""

    @property
    def formula(self) -> Term: ...

    @property
    def logprob(self) -> float | None: ...


class Candidate(NamedTuple):
    reading: Parsed
    frame: QueryFrame
    query: Select
    syntax: float
    score: float
    trust: float = 1.0


def candidates(
    readings: Iterable[Parsed], wording: Wording, index: SchemaIndex, weights: Weights
) -> tuple[list[Candidate], list[str]]:
    """Best first, from readings that come best first. Also the reasons why others were dropped."""
    linker = Linker(index, weights, wording.words, datetime.now())
    found: dict[Select, Candidate] = {}
    seen, best = set(), -math.inf
    for score, reading, frame in sorted(_linked(readings, linker), key=lambda each: -each[0]):
        if len(found) == _CANDIDATES or score < best - _MARGIN:
            break
        if (content := frame._replace(foci=()).content) not in seen:
            seen.add(content)
            try:
                query = plan(frame)
            except PlanningError as error:
                linker.faults.append(str(error))
            else:
                found.setdefault(query, Candidate(reading, frame, query, reading.logprob or 0.0, score))
                best = max(best, score)
    features, ranked = SentenceFeatures(wording, index), []
    for each in found.values():
        frame = linker.scored(each.frame, *features(each.reading.formula, each.frame, each.query))
        score = each.score + frame.score - each.frame.score
        odds = TRUST_BIAS + TRUST_IN_SCORE * score + weights.trust.get(SYNTAX, 0.0) * each.syntax
        odds += sum(weights.trust.get(name, 0.0) for name in frame.features)
        ranked.append(each._replace(frame=frame, score=score, trust=(1 + math.tanh(odds / 2)) / 2))
    return sorted(ranked, key=lambda each: -each.score), linker.faults


def _linked(readings: Iterable[Parsed], linker: Linker) -> Iterator[tuple[float, Parsed, QueryFrame]]:
    first, tried = 0.0, 0  # the score of the first reading that links, and how many have been tried since
    for reading in islice(readings, _MOST_READINGS):
        syntax = linker.weights.get(SYNTAX, 1.0) * (reading.logprob or 0.0)
        first = first if tried else syntax
        linker.regret = (first - syntax) * _SYNTAX_REGRET
        if linker.regret >= MARGIN or tried == READINGS:
            return
        frames = list(linker.link(applied("question", reading.formula), LinkContext()))
        yield from ((each.score + syntax, reading, each) for each in frames)
        tried += bool(tried or frames)


def probabilities(found: list[Candidate]) -> list[float]:
    odds = [math.exp(each.score - found[0].score) for each in found]
    return [each.trust * own / sum(odds) for each, own in zip(found, odds, strict=True)]
