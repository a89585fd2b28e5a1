import gc
import os
import sys
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import semparse
from semparse.files import BUNDLED, find
from semparse.grammar.loader import SUFFIXES
from semparse.limits import changed

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")
gc.set_threshold(700_000, 50, 100)  # as the command line has it

load_afresh = semparse.load_grammar
load_once = cache(load_afresh)


def load_shared(name="english"):
    """A bundled grammar takes a second to load and warm up, so all tests under the default limits share one.

    No test may change it.
    """
    path = find(name, "grammar", SUFFIXES)
    return load_once(path) if path.is_relative_to(BUNDLED) and not changed.get() else load_afresh(name)


for module in list(sys.modules.values()):
    if vars(module).get("load_grammar") is load_afresh:
        module.load_grammar = load_shared


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("SEMPARSE_CORPORA")
    if not folder:
        pytest.skip("SEMPARSE_CORPORA is not set")
    return Path(folder).resolve()
