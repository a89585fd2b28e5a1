import numpy as np
import pytest

from semparse.world.bindings import ROW, Bindings
from semparse.world.index import RowIndex, group_rows
from semparse.world.model import Relation

SHAPES = pytest.mark.parametrize(
    ("width", "largest"), [(1, 50), (2, 9), (2, 10**6), (7, 10**7)], ids=["one", "dense", "sparse", "overflow"]
)


def rows(width, largest, values, seed):
    pool = np.random.default_rng(0).integers(1, largest, 4)[:values]
    return np.random.default_rng(seed).choice(pool, (300, width))


@SHAPES
def test_an_index_finds_exactly_the_equal_rows(width, largest):
    held = rows(width, largest, 2, 1)
    sought = np.vstack([held[:50], rows(width, largest, 4, 2), held[:5] + largest])
    index = RowIndex(list(held.T))
    starts, counts = index.find(list(sought.T))
    for row, start, count, present in zip(sought, starts, counts, index.contains(list(sought.T)), strict=True):
        equal = (held == row).all(axis=1).nonzero()[0].tolist()
        assert index.order[start : start + count].tolist() == equal and present == bool(equal)


@SHAPES
def test_counts_and_uniqueness(width, largest):
    held = rows(width, largest, 2, 1)
    distinct, counts = np.unique(held, axis=0, return_counts=True)
    index = RowIndex(list(held.T))
    assert np.array_equal(index.count(list(distinct.T)), counts) and not index.count(list(distinct.T + largest)).any()
    assert RowIndex(list(distinct.T)).unique and not index.unique


def test_signatures_rule_out_only_rows_that_share_nothing():
    random = np.random.default_rng(0)
    one, other = (Relation.distinct(list(random.integers(1, [[60], [2000]], (2, 600)))) for _ in range(2))
    pairs = Bindings(dict(enumerate(random.integers(1, 70, (2, 9000)))), 9000)
    kept = pairs.may_meet((one, [0, 2]), (other, [1, 2]))
    joined = pairs.numbered({0, 1}).join(one, [0, 2]).join(other, [1, 2])
    assert joined.size > 100 and kept[joined.columns[ROW]].all() and kept.mean() < 0.5


@SHAPES
def test_grouping(width, largest):
    held = rows(width, largest, 2, 1)
    chosen, groups = group_rows(list(held.T))
    assert np.array_equal(held[chosen], np.unique(held, axis=0))
    assert np.array_equal(held[chosen][groups], held)
