"""A grammar's tests as pytest tests. Nothing else imports this module, so semparse does not need pytest."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import pytest

from semparse.authoring.testing.cases import Case
from semparse.authoring.testing.report import show_result
from semparse.authoring.testing.suite import Suite
from semparse.errors import SemparseError


def as_test(suite: Suite) -> Callable[[Case], None]:
    """A test function with a parameter for each case. Give it a name that begins with `test_`."""
    if not suite.cases:
        raise SemparseError("the grammar has no tests")

    @pytest.mark.parametrize("case", suite.cases, ids=lambda case: f"{Path(case.file).name}: {case.sentence}")
    def test(case: Case) -> None:
        result = suite.run(case)
        if not result.ok:
            pytest.fail(show_result(result), pytrace=False)
        if result.mismatches:
            pytest.xfail("known failure")

    return test
