"""Trains a linear-chain CRF with CRFsuite, and keeps nothing of it but the weights."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semparse.errors import SemparseError
from semparse.tagging.linear_chain import Matrix

Weights = tuple[Matrix, Matrix, Matrix]  # of features, bias, transitions


class Sequences(NamedTuple):
    """Labelled sequences of items, whose features are the rows of a sparse matrix (CSR)."""

    names: list[str]  # of the features
    columns: NDArray[np.int_]
    starts: NDArray[np.int_]  # where each item begins in `columns`, and where the last ends
    bounds: Sequence[int]  # where each sequence begins among the items, and where the last ends
    targets: list[int]
    labels: int


def encode(sequences: Iterable[Iterable[list[str]]], targets: list[int], least: int) -> Sequences:
    """Numbers the features of each item, and drops those that occur under `least` times."""
    numbers: dict[str, int] = {}
    found, starts, bounds = array("i"), [0], [0]
    for items in sequences:
        for names in items:
            found.extend([numbers.setdefault(name, len(numbers)) for name in names])
            starts.append(len(found))
        bounds.append(len(starts) - 1)
    columns = np.array(found)
    common = np.bincount(columns) >= least
    kept = common[columns]
    names = [name for name, wanted in zip(numbers, common, strict=True) if wanted]
    renumbered, before = common.cumsum(dtype=np.int32) - 1, np.append(0, kept.cumsum())
    return Sequences(names, renumbered[columns[kept]], before[starts], bounds, targets, max(targets) + 1)


def fit_crf(examples: Sequences, penalty: float, iterations: int) -> Weights:
    """By L-BFGS, with a `penalty` on the squared weights. Only a feature and label that occur together get one."""
    import pycrfsuite

    # Features and labels go by number, because CRFsuite gives its weights back as text that a name could confuse.
    count, size = len(examples.targets), len(examples.names)
    names = [b"%d" % number for number in range(size + 1)]  # the last is always on, and its weights are the bias
    # With common features scaled down, the optimiser needs half as many steps.
    scales = (1 + np.append(np.bincount(examples.columns), count) / max(count / 100, 100)) ** -0.5
    values = scales.tolist()
    settings = {"c2": penalty, "max_iterations": iterations, "num_memories": 12}
    trainer = pycrfsuite.Trainer("lbfgs", settings, verbose=False)
    for start, end in pairwise(examples.bounds):
        rows = [examples.columns[a:b].tolist() for a, b in pairwise(examples.starts[start : end + 1])]
        items = [{names[at]: values[at] for at in (*row, size)} for row in rows]
        trainer.append(items, list(map(str, examples.targets[start:end])))
    try:
        with TemporaryDirectory() as folder:
            trainer.train(path := str(Path(folder, "model")))
            if not _is_whole(Path(path).read_bytes()):
                raise OSError("it was cut short")
            tagger = pycrfsuite.Tagger()
            with tagger.open(path):
                learnt = tagger.info()
    except OSError as error:
        raise SemparseError(f"CRFsuite cannot write its temporary file (TMPDIR says where): {error}") from None
    weights, transitions = np.zeros((size + 1, examples.labels)), np.zeros((examples.labels,) * 2)
    for table, entries in (weights, learnt.state_features), (transitions, learnt.transitions):
        for (row, column), weight in entries.items():
            table[int(row), int(column)] = weight
    weights *= scales[:, None]
    return weights[:-1], weights[-1], transitions


def _is_whole(model: bytes) -> bool:
    """CRFsuite does not report a failed write, and crashes on what is left. The last chunk must end the file."""
    last = int.from_bytes(model[44:48], "little")  # its offset, in the header
    return model[last : last + 8] == b"AFRF" + max(len(model) - last, 0).to_bytes(4, "little")
