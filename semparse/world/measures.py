"""Sums, averages and extremes of numbers in groups.

Invariant: a result does not depend on the order of the rows, and sums of short decimals are exact: 0.1 + 0.2 is 0.3.
Cost: linear in the rows, but for one sort where the numbers are not short decimals.
"""

from __future__ import annotations

import numpy as np

from semparse.world.index import Column, Mask, Numbers

_SCALES = (1, 10**2, 10**4, 10**6)


def summarise(name: str, values: Numbers, groups: Column, size: int) -> tuple[Numbers, Mask]:
    """The result for each group, leaving out NaNs; and which groups have no number, and so the result NaN."""
    if not (known := ~np.isnan(values)).all():
        values, groups = values[known], groups[known]
    counts = np.bincount(groups, minlength=size)
    with np.errstate(all="ignore"):
        if name in ("sum", "average"):
            totals, scale = _totals(values, groups, size)
            found = totals / (scale * counts if name == "average" else scale)
        else:
            found = np.full(size, -np.inf if name == "maximum" else np.inf)
            (np.maximum if name == "maximum" else np.minimum).at(found, groups, values)
    return np.where(np.isfinite(found) & (counts > 0), found, np.nan), counts == 0


def _totals(values: Numbers, groups: Column, size: int) -> tuple[Numbers, int]:
    """The sums times a scale, and that scale."""
    for scale in _SCALES:
        whole = np.rint(values * scale)
        if (whole / scale == values).all() and np.abs(whole).sum() < 2**53:
            return np.asarray(np.bincount(groups, whole, size), float), scale
    order = values.argsort()
    return np.asarray(np.bincount(groups[order], values[order], size), float), 1
