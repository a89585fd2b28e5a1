"""A learnt scorer as a file: plain arrays in numpy's `.npz`, which are read without pickle."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from semparse.chart.scoring.encoder import pretrained
from semparse.chart.scoring.network import Network, Weights
from semparse.chart.scoring.scorer import ChartTables, SentenceScores, Tables
from semparse.chart.steps import Combiner
from semparse.errors import SemparseError
from semparse.files import reading

VERSION = 1
_NAMES = ("inputs", "supertags", "features", "relations", "changes", "joins")


class ScorerModel(NamedTuple):
    weights: Weights
    inputs: Sequence[str]  # the network's features of words
    tables: Tables
    encoder: str = ""  # the name or folder of a pretrained model that gives the network more features

    @property
    def network(self) -> Network:
        return Network(self.weights, self.inputs, pretrained(self.encoder) if self.encoder else None)

    def to_bytes(self) -> bytes:
        fields = self._asdict() | self.tables._asdict()
        arrays = {name: np.asarray(fields[name], np.float16) for name in ("rates", "links", "calibration")}
        return packed(self.weights, {name: fields[name] for name in _NAMES}, encoder=self.encoder, **arrays)


def packed(weights: Weights, lists: Mapping[str, Sequence[str]], **others: Any) -> bytes:
    """A scorer's file. Each matrix of the network is in bytes, with a scale for each row."""
    arrays: dict[str, Any] = {
        name: np.frombuffer("\n".join(each).encode(), np.uint8) for name, each in lists.items()
    } | others
    for name, values in weights.items():
        scales = np.abs(values).max(-1, keepdims=True).clip(1e-9) / 127
        arrays[f"weights/{name}"], arrays[f"scales/{name}"] = np.rint(values / scales).astype(np.int8), scales
    np.savez(file := io.BytesIO(), version=VERSION, **arrays)
    return file.getvalue()


@contextmanager
def unpacked(path: Path, lists: Sequence[str], command: str) -> Iterator[tuple[Weights, dict[str, Any], Any]]:
    """The weights, the lists and all the arrays of a file that a `command` wrote."""
    try:
        with reading(path), np.load(path, allow_pickle=False) as file:
            if file["version"] != VERSION:
                raise SemparseError(f"{path} is a scorer of version {file['version']}, and this reads {VERSION}")
            names: dict[str, Any] = {
                name: file[name].tobytes().decode().split("\n") if file[name].size else [] for name in lists
            }
            matrices = [name.removeprefix("weights/") for name in file.files if name.startswith("weights/")]
            yield {name: file[f"weights/{name}"] * file[f"scales/{name}"] for name in matrices}, names, file
    except (KeyError, ValueError, TypeError, EOFError, BadZipFile):
        raise SemparseError(f"{path} is not a scorer, as `semparse {command}` writes one") from None


@lru_cache(maxsize=2)
def read_scorer(path: Path) -> ScorerModel:
    with unpacked(path, _NAMES, "learn scorer") as (weights, names, file):
        tables = Tables(*[names[name] if name in names else file[name] for name in Tables._fields])
        return ScorerModel(weights, names["inputs"], tables, str(file.get("encoder", "")))


def learnt_scorer(path: Path, combiner: Combiner) -> Callable[[tuple[str, ...]], SentenceScores]:
    """It keeps the scores of its latest sentences, since a beam that fails is widened."""
    model = read_scorer(path)
    network, tables = model.network, ChartTables(model.tables, combiner)
    return lru_cache(maxsize=8)(lambda tokens: SentenceScores(tables, network(_as_one_sentence(tokens))))


def _as_one_sentence(tokens: Sequence[str]) -> Sequence[str]:
    """A quotation may hold a full stop. A treebank's sentences never do, but a semicolon joins clauses as it would."""
    last = max((at for at, token in enumerate(tokens) if token.isalnum()), default=0)
    return tuple(";" if token == "." and at < last else token for at, token in enumerate(tokens))
