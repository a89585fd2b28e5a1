"""A learnt scorer as a file: plain arrays in numpy's `.npz`, which are read without pickle."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

import numpy as np
from numpy.lib.format import read_array

from semparse.chart.scoring.encoder import pretrained
from semparse.chart.scoring.network import Network, Weights
from semparse.chart.scoring.scorer import LINK_KINDS, UNCALIBRATED, ChartTables, SentenceScores, Tables
from semparse.chart.steps import Combiner
from semparse.errors import LimitError, SemparseError
from semparse.files import last_change, reading
from semparse.limits import MEGABYTE, MODEL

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
    """The weights, the lists and all the arrays of a file that a `command` wrote.

    The block should try them out: a `ValueError` there says that they do not fit together.
    """
    try:
        arrays = _arrays(path)
        if arrays["version"] != VERSION:
            raise SemparseError(f"{path} is a scorer of version {arrays['version']}, and this reads {VERSION}")
        names: dict[str, Any] = {
            name: arrays[name].tobytes().decode().split("\n") if arrays[name].size else [] for name in lists
        }
        matrices = [name.removeprefix("weights/") for name in arrays if name.startswith("weights/")]
        weights = {name: arrays[f"weights/{name}"] * arrays[f"scales/{name}"] for name in matrices}
        if len(weights["embedding"]) < len(names["inputs"]):
            raise ValueError("it has fewer embeddings than features")
        yield weights, names, arrays
    except (LookupError, ValueError, TypeError) as error:
        cause = f"it has no array {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0]
        raise SemparseError(f"{path} is not a scorer, as `semparse {command}` writes one: {cause}") from None


def _arrays(path: Path) -> dict[str, Any]:
    with reading(path), path.open("rb") as file:
        try:
            with ZipFile(file) as archive:
                size = sum(member.file_size for member in archive.infolist())
                MODEL.check(size // MEGABYTE, "the scorer's arrays take {:,} megabytes")
                arrays = {name.removesuffix(".npy"): read_array(archive.open(name)) for name in archive.namelist()}
        except LimitError:
            raise
        except Exception:  # zipfile, each decompressor and numpy's reader of headers have errors of their own
            raise ValueError("it is not a whole .npz file of plain arrays") from None
    for name, values in arrays.items():
        if values.dtype.kind == "f" and not np.isfinite(values).all():
            raise ValueError(f"the array '{name}' has a number that is not finite")
    return arrays


def read_scorer(path: Path) -> ScorerModel:
    return _read_scorer(path, last_change(path))


@lru_cache(maxsize=2)
def _read_scorer(path: Path, changed: int | None) -> ScorerModel:
    with unpacked(path, _NAMES, "learn scorer") as (weights, names, arrays):
        tables = Tables(*[names[name] if name in names else arrays[name] for name in Tables._fields])
        model = ScorerModel(weights, names["inputs"], tables, str(arrays.get("encoder", "")))
        supertags, _, relations = model.network(["."])
        _check_tables(tables, supertags.shape[-1], relations.shape[-1])
        return model


@lru_cache(maxsize=2)
def _network(path: Path, changed: int | None) -> Network:
    """One for all the grammars that name the file, so that they share what it remembers."""
    return _read_scorer(path, changed).network


def _check_tables(tables: Tables, supertags: int, relations: int) -> None:
    """Against the numbers of labels that the network has."""
    named = all(map(str.strip, tables.supertags))
    if not named or (len(tables.supertags), len(tables.relations)) != (supertags, relations):
        raise ValueError("its labels are not those of its network")
    shapes = (len(tables.changes), supertags), (len(tables.joins), LINK_KINDS * relations), (len(UNCALIBRATED),)
    if (tables.rates.shape, tables.links.shape, tables.calibration.shape) != shapes:
        raise ValueError("its tables do not fit its labels")
    if (tables.rates < 0).any() or (tables.links < 0).any():
        raise ValueError("its tables have a negative probability")


def learnt_scorer(path: Path, combiner: Combiner) -> Callable[[tuple[str, ...]], SentenceScores]:
    """It keeps the scores of its latest sentences, since a beam that fails is widened."""
    network, tables = _network(path, last_change(path)), ChartTables(read_scorer(path).tables, combiner)
    return lru_cache(maxsize=8)(lambda tokens: SentenceScores(tables, network(_as_one_sentence(tokens))))


def _as_one_sentence(tokens: Sequence[str]) -> Sequence[str]:
    """A quotation may hold a full stop. A treebank's sentences never do, but a semicolon joins clauses as it would."""
    last = max((at for at, token in enumerate(tokens) if token.isalnum()), default=0)
    return tuple(";" if token == "." and at < last else token for at, token in enumerate(tokens))
