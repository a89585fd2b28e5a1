import asyncio
import socket
import sys
from contextlib import closing
from functools import partial

import pytest
from starlette.responses import PlainTextResponse

from semparse import SemparseError
from semparse.authoring.processes import Allowance
from semparse.playground import Playground, startup, workers
from semparse.playground.examples import examples
from semparse.playground.guard import KEY, MOST_BYTES, Guard, Keys
from semparse.playground.handler import RequestHandler
from semparse.playground.requests import PageRequest
from tests.playground.hog import hog


def status(keys, method="POST", **changes):
    headers = {"host": "127.0.0.1:8000", "origin": "http://127.0.0.1:8000", KEY: keys.secret} | changes
    raw = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items() if value is not None]
    sent = []

    async def send(message):
        sent.append(message)

    asyncio.run(
        Guard(PlainTextResponse(""), 8000, keys)({"type": "http", "method": method, "headers": raw}, None, send)
    )
    assert b"default-src 'none'" in dict(sent[0]["headers"])[b"content-security-policy"]
    return sent[0]["status"]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, 200),
        ({"host": "localhost:8000", "origin": None}, 200),
        ({"method": "GET", KEY: None}, 200),
        ({"method": "GET", "host": "other.test:8000", "origin": None}, 421),
        ({"host": None}, 421),
        ({"origin": "http://127.0.0.1:8001"}, 403),
        ({"origin": "null"}, 403),
        ({KEY: None}, 401),
        ({KEY: "é"}, 401),
        ({"method": "OPTIONS", KEY: None}, 401),
        ({"transfer_encoding": "chunked"}, 411),
        ({"content_length": str(MOST_BYTES + 1)}, 413),
    ],
)
def test_the_guard(changes, expected):
    assert status(Keys(), **changes) == expected


def test_the_browsers_ticket_works_once():
    keys = Keys()
    ticket = {KEY: keys.ticket}
    assert [status(keys, **ticket), status(keys, **ticket), status(keys)] == [200, 401, 200]


def test_a_port_in_use(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(startup, "PORT", port := taken.getsockname()[1])
        with pytest.raises(SemparseError, match=f"port {port} is in use"):
            Playground(port=port)
        with startup._listen(None) as other:
            assert other.getsockname()[0] == "127.0.0.1" and other.getsockname()[1] > port


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(SemparseError, match=r'pip install "\.\[serve\]"'):
        Playground()


def test_a_layer_that_no_worker_could_import_is_refused(monkeypatch):
    monkeypatch.setattr(hog, "__module__", "__main__")
    with pytest.raises(SemparseError, match="put it in a module"):
        Playground(layers=[hog])


def test_a_worker_outlasts_a_withdrawn_question_and_a_lack_of_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_GRACE", 0)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    (grammar := tmp_path / "g.fcfg").write_text("S[f=[l=?a, r=?b]] -> S[f=?a] S[f=?b]\nS[f=x] -> 'a' | 'b' {p}")
    example = examples(grammar, None)[0]

    async def run(worker):
        async def ask(text, *given_up):
            async def is_given_up():
                return next(looks, False)

            looks = iter(given_up)
            return await worker.answer("read", PageRequest(example, text=text), is_given_up)

        assert "withdrawn" in (await ask("a " * 40, False, True))["stopped"]
        if sys.platform == "linux":
            assert "--memory MB allows more" in str(await ask("b"))
        assert (await ask("a a a"))["analysis"]["derivations"] == "2 derivations"

    with closing(workers.Worker(partial(RequestHandler, [hog]), Allowance(300, 1_500))) as worker:
        asyncio.run(run(worker))
