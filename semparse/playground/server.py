"""The routes: the page's files, and its questions. This process loads no grammar, so none can hold it up."""

from __future__ import annotations

import json
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from semparse.errors import SemparseError
from semparse.files import last_change, read_text, real
from semparse.playground.analysis import Json
from semparse.playground.handler import WORKERS, listed
from semparse.playground.requests import Preset, read_request
from semparse.playground.workers import Worker
from semparse.source import UNDECODED
from semparse.world import WORLD_SUFFIXES

MOST_EDITED = 1 << 20  # bytes of a file

_STATIC = Path(__file__).parent / "static"
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class Routes:
    def __init__(self, examples: Sequence[Preset], workers: Mapping[str, Worker], secret: str) -> None:
        self._examples, self._workers, self._secret = {each.key: each for each in examples}, workers, secret
        self._static = {path.name: path for path in _STATIC.iterdir() if path.suffix in _TYPES}
        self._known = {str(real(path)) for each in examples for path in (each.grammar, each.world)}

    def app(self) -> Starlette:
        routes = [
            Route("/api/start", self.start, methods=["POST"]),
            Route("/api/file", self.file, methods=["POST"]),
            *[Route(f"/api/{method}", self.call, methods=["POST"]) for method in WORKERS],
            *[Route(f"/{name}", self.static) for name in ("", *self._static)],
        ]
        handlers = {SemparseError: _refused, ClientDisconnect: _refused, Exception: _failed}
        return Starlette(routes=routes, exception_handlers=handlers)

    async def static(self, request: Request) -> Response:
        path = self._static[request.url.path[1:] or "index.html"]
        return Response(path.read_bytes(), media_type=_TYPES[path.suffix])

    async def start(self, _: Request) -> Response:
        """Each example has its main files, so that they can be edited even if loading them never ends."""
        examples = [
            {
                "key": key,
                "title": each.title,
                "sentences": each.sentences or (),
                "files": {
                    side: listed({path: last_change(path)})
                    for side, path in (("grammar", each.grammar), ("world", each.world))
                },
            }
            for key, each in self._examples.items()
        ]
        return _json({"secret": self._secret, "examples": examples})

    async def call(self, request: Request) -> Response:
        method, question = request.url.path.rpartition("/")[2], read_request(await request.body(), self._examples)
        answer = await self._workers[WORKERS[method]].answer(method, question, request.is_disconnected)
        self._known.update(each["path"] for side in answer.get("files", {}).values() for each in side)
        return _json(answer)

    async def file(self, request: Request) -> Response:
        """The text of a file that an example has been seen to use, or why it cannot be edited."""
        name = read_request(await request.body(), self._examples).text
        if name not in self._known:
            raise SemparseError("this is no file of the playground")
        path = Path(name)
        if _is_tables(path):
            return _json({"fixed": "Tables are shown, not edited."})
        if path.stat().st_size > MOST_EDITED:
            return _json({"fixed": f"This file is over {MOST_EDITED >> 20} MB, so it is not edited here."})
        text = read_text(path)
        if "\0" in text:
            return _json({"fixed": "This file is not UTF-8 text, so it is not edited here."})
        return _json({"text": UNDECODED.sub("\ufffd", text)})


def _is_tables(path: Path) -> bool:
    return not path.is_file() or path.suffix.lower() in set(WORLD_SUFFIXES) - {".val", ".json"}


def _json(content: Json) -> Response:
    """In ASCII, since a stray byte of a user's file could not be encoded otherwise."""
    return Response(json.dumps(content), media_type="application/json")


def _failed(_: Request, error: Exception) -> Response:
    """Uvicorn's own log is off, since it reports each Ctrl-C that finds a question open."""
    traceback.print_exception(error)
    return PlainTextResponse("semparse has a bug, and the terminal shows where", 500)


def _refused(_: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error).encode(errors="replace"), 400)
