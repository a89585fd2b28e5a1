import shutil

import pytest

from tests.playground.browser import FILES, Server, launched, new_page, write


@pytest.fixture(scope="module")
def browser():
    """Not for longer, since no other event loop can run beside Playwright's."""
    with launched() as found:
        yield found


@pytest.fixture(scope="session")
def running(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("project"), FILES | {"signal.py": "raise SystemExit('not the module')"})
    with Server(folder, tmp_path_factory.mktemp("state")) as found:
        yield found


@pytest.fixture
def server(browser, running):
    """With its files as they first were, and no drafts."""
    write(running.folder, FILES)
    for drafts in list(running.state.rglob("drafts")):
        shutil.rmtree(drafts)
    return running


@pytest.fixture
def page(browser):
    with new_page(browser) as found:
        yield found
