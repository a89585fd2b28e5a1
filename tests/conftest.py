import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("SEMPARSE_CORPORA")
    if not folder:
        pytest.skip("SEMPARSE_CORPORA is not set")
    return Path(folder).resolve()
