"""A binary grammar's weights as arrays, and their sums over infinitely many derivations.

Total weights are the least solution of a polynomial system, which Newton's method finds (Etessami and Yannakakis
2009). Chains of unit rules or of left corners are summed by one sparse LU factorisation (Stolcke 1995).
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, eye_array
from scipy.sparse.linalg import splu

from semparse.errors import SemparseError
from semparse.generate.binary import BinaryGrammar

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
_STEPS = 200  # each gains at least a bit


class NoFiniteSum(SemparseError):
    """The weights of infinitely many derivations sum to infinity."""


class Closure:
    """Sums the paths of a weighted graph, whose edges go from `tails` to `heads`."""

    def __init__(self, tails: Ints, heads: Ints, weights: Floats, size: int) -> None:
        matrix = eye_array(size, format="csc") - csc_array((weights, (tails, heads)), shape=(size, size))
        matrix.eliminate_zeros()
        try:  # with pivots on the diagonal nothing cancels, so where there is no path the sum is exactly 0
            self._factors = splu(matrix, "COLAMD", diag_pivot_thresh=0)
        except RuntimeError:
            raise NoFiniteSum("a cycle of rules has an infinite total weight") from None
        if not (self.into(np.ones(size)) > 0).all():
            raise NoFiniteSum("a cycle of rules has an infinite total weight")

    def into(self, ends: Floats) -> Floats:
        """For each vertex, the weight of the paths from it, each times the value of its end."""
        return np.asarray(self._factors.solve(ends))

    def out_of(self, starts: Floats) -> Floats:
        """For each vertex, the weight of the paths to it, each times the value of its start."""
        return np.asarray(self._factors.solve(starts, "T"))


class RuleWeights:
    """Each rule has two children, once it is padded with the symbol `blank`, which has no words and weighs 1."""

    def __init__(self, grammar: BinaryGrammar) -> None:
        self.grammar, self.blank, self.size = grammar, grammar.size, grammar.size + 1
        table = np.array([(way.parent, *way.children, self.blank, self.blank)[:3] for way in grammar.ways], np.intp)
        self.parents, self.lefts, self.rights = table.reshape(-1, 3).T
        self.weights = np.exp([way.logweight for way in grammar.ways])

    def totals(self, per_word: float = 1.0) -> Floats:
        """The weight of all the derivations of each symbol. With `per_word` 0, of those that have no words."""
        given = np.zeros(self.size)
        given[list(self.grammar.words)], given[self.blank] = per_word, 1
        live = np.isin(self.parents, list(self.grammar.nullable)) | (per_word > 0)
        parents, lefts, rights, weights = self.parents[live], self.lefts[live], self.rights[live], self.weights[live]
        totals = given
        for _ in range(_STEPS + self.size):
            values = given + np.bincount(parents, weights * totals[lefts] * totals[rights], self.size)
            if np.allclose(values, totals, rtol=1e-14, atol=0):
                return values
            slopes = np.concatenate([weights * totals[rights], weights * totals[lefts]])
            closure = Closure(np.tile(parents, 2), np.concatenate([lefts, rights]), slopes, self.size)
            totals = totals + closure.into(values - totals)
        raise NoFiniteSum("a cycle of rules has an infinite total weight")

    def normalise(self, totals: Floats) -> None:
        """Makes a PCFG of it, in which a derivation has its share of its root's total (Abney et al. 1999)."""
        self.weights = self.weights * totals[self.lefts] * totals[self.rights] / totals[self.parents]

    def units(self, empty: Floats) -> Closure:
        """The chains from a symbol down to one that has all its words. `empty` is `totals(0)`."""
        return self._chains(empty[self.rights], empty[self.lefts])

    def left_corners(self, empty: Floats) -> Closure:
        """In a PCFG, the chains from a symbol down to one that has its first word."""
        return self._chains(np.ones(len(self.weights)), empty[self.lefts])

    def _chains(self, to_left: Floats, to_right: Floats) -> Closure:
        children, weights = np.concatenate([self.lefts, self.rights]), np.concatenate([to_left, to_right])
        return Closure(np.tile(self.parents, 2), children, np.tile(self.weights, 2) * weights, self.size)
