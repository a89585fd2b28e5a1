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

THRESHOLDS = 700_000, 50, 100  # as the command line has them
gc.set_threshold(*THRESHOLDS)
for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):  # idle threads would spin on the other worker's core
    os.environ.setdefault(variable, "1")

# Without bytecode, each of the many processes that the tests start would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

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


def pytest_collection_modifyitems(items):
    """The longest test goes first, so that no worker is left idle while it ends."""
    items.sort(key=lambda item: not item.name.startswith("test_english_passes_its_tests"))
    gc.freeze()  # the modules and their grammars last to the end


def pytest_runtest_teardown():
    gc.set_threshold(*THRESHOLDS)  # `talk` lowers them for the rest of its process


def pytest_sessionfinish():
    gc.freeze()  # or pytest would search all that is left for cycles, several times over


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("SEMPARSE_CORPORA")
    if not folder:
        pytest.skip("SEMPARSE_CORPORA is not set")
    return Path(folder).resolve()
