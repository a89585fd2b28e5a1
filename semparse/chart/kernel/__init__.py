"""The array chart for large grammars without features. Importing it imports numba."""

from semparse.chart.kernel.forest import KernelForest
from semparse.chart.kernel.tables import RuleArrays

__all__ = ["KernelForest", "RuleArrays"]
