"""A grammar's tests: those in its files, and suites beside it. `docs/authoring.md` describes them."""

from semparse.authoring.testing.cases import Case, CaseResult, Mismatch
from semparse.authoring.testing.suite import Suite

__all__ = ["Case", "CaseResult", "Mismatch", "Suite"]
