"""The weights of the linker's two log-linear models. They are in two files beside the grammar of questions.

`NAME.toml` has those that were written. `NAME.json`, if it is there, has what was learnt, and is added to them.
"""

from __future__ import annotations

import json
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import repeat
from pathlib import Path
from types import MappingProxyType

from semparse.files import read_text


class Weights(dict[str, float]):
    """They rank a question's candidates. `trust` has those that say whether even the best is meant."""

    trust: Mapping[str, float] = MappingProxyType({})

    def score(self, features: Iterable[str]) -> float:
        return sum(map(self.get, features, repeat(0.0)))


def written_weights(grammar: Path) -> Weights:
    path = grammar.with_suffix(".toml")
    return Weights(tomllib.loads(read_text(path)) if path.exists() else {})


@cache
def load_weights(grammar: Path) -> Weights:
    weights, path = written_weights(grammar), grammar.with_suffix(".json")
    if path.exists():
        learnt = json.loads(read_text(path))
        weights.update({name: weights.get(name, 0.0) + weight for name, weight in learnt["weights"].items()})
        weights.trust = learnt["trust"]
    return weights
