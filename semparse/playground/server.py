"""The routes: the page's code, its files and drafts, and its questions.

This process loads no grammar, so none can hold it up.
"""

from __future__ import annotations

import json
import os
import traceback
from collections.abc import Awaitable, Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import rocher
from platformdirs import user_state_path
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from semparse.errors import SemparseError
from semparse.files import real
from semparse.playground import links
from semparse.playground.documents import Documents
from semparse.playground.drafts import Drafts, FileDraft
from semparse.playground.examples import EMPTY_WORLD, Preset, is_virtual
from semparse.playground.handler import WORKERS, listed
from semparse.playground.requests import Json, example_of, read_fields, read_request
from semparse.playground.workers import Worker

_STATIC = Path(__file__).parent / "static"


class Routes:
    def __init__(self, examples: Sequence[Preset], workers: Mapping[str, Worker], secret: str) -> None:
        self._listed, self._workers, self._secret = examples, workers, secret
        self._examples = {each.key: each for each in examples}  # and later those of links
        self._documents = {each.key: Documents(each) for each in examples}
        self._drafts = Drafts(user_state_path("semparse", appauthor=False) / "drafts")

    def app(self) -> Starlette:
        own = self.start, self.status, self.file, self.save, self.keep, self.link, self.follow
        routes = [
            *[Route(f"/api/{method.__name__}", _endpoint(method), methods=["POST"]) for method in own],
            *[Route(f"/api/{method}", self.call, methods=["POST"]) for method in WORKERS],
            Mount("/vs", _Files(directory=rocher.path())),
            Mount("/", _Files(directory=_STATIC, html=True)),
        ]
        handlers = {SemparseError: _refused, ClientDisconnect: _refused, Exception: _failed}
        return Starlette(routes=routes, exception_handlers=handlers)

    async def call(self, request: Request) -> Response:
        method, question = request.url.path.rpartition("/")[2], read_request(await request.body(), self._examples)
        answer = await self._workers[WORKERS[method]].answer(method, question, request.is_disconnected)
        self._documents[question.example.key].add(
            each["path"] for side in answer.get("files", {}).values() for each in side
        )
        return _json(answer)

    def start(self, _: bytes) -> Json:
        return {"secret": self._secret, "examples": list(map(_record, self._listed)), "blank": str(real(EMPTY_WORLD))}

    def status(self, body: bytes) -> Json:
        """What may have changed outside the page: an example's files, and the drafts."""
        stamps = self._documents[read_request(body, self._examples).example.key].stamps()
        return {"stamps": stamps, "drafts": [it._asdict() | {"revision": it.revision} for it in self._drafts.all()]}

    def file(self, body: bytes) -> Json:
        question = read_request(body, self._examples)
        return self._documents[question.example.key].read(question.path)

    def save(self, body: bytes) -> Json:
        shapes = dict.fromkeys(["example", "path", "text", "base"], str)
        fields = read_fields(body, shapes, *shapes)
        documents = self._documents[example_of(fields["example"], self._examples).key]
        return documents.save(fields["path"], fields["text"], fields["base"])

    def keep(self, body: bytes) -> Json:
        """Without a text, discards."""
        fields = read_fields(body, dict.fromkeys([*FileDraft._fields, "revision"], str), "name")
        draft = FileDraft(fields["name"], fields["text"], fields.get("base", "")) if "text" in fields else None
        self._drafts.replace(fields["name"], draft, fields.get("revision"))
        return {"revision": draft and draft.revision}

    def link(self, body: bytes) -> Json:
        question = read_request(body, self._examples)
        return links.link_to(question, self._documents[question.example.key])

    def follow(self, body: bytes) -> Json:
        example = links.linked_example(read_fields(body, links.SHAPES, *links.SHAPES), self._listed)
        self._examples[example.key] = example
        self._documents.setdefault(example.key, Documents(example))
        return _record(example)


class _Files(StaticFiles):
    def file_response(self, full_path: str | os.PathLike[str], *args: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *args, **options)
        if Path(full_path).suffix == ".js":  # Windows may list another type, and a browser would then not run it
            response.headers["content-type"] = "text/javascript; charset=utf-8"
        return response


def _record(example: Preset) -> Json:
    """With its main files, so that they can be edited even if loading them never ends."""
    files = {"grammar": listed([example.grammar]), "world": listed([example.world])}
    fields = {name: getattr(example, name) for name in ("key", "title", "scope", "inputs")}
    return fields | {"sentences": example.sentences or (), "files": files, "virtual": is_virtual(example.world)}


def _endpoint(method: Callable[[bytes], Json]) -> Callable[[Request], Awaitable[Response]]:
    """These run one at a time, so no request comes between the check of a stamp and the writing."""

    async def respond(request: Request) -> Response:
        return _json(method(await request.body()))

    return respond


def _json(content: Json) -> Response:
    """In ASCII, since a stray byte of a user's file could not be encoded otherwise."""
    return Response(json.dumps(content), media_type="application/json")


def _failed(_: Request, error: Exception) -> Response:
    """Uvicorn's own log is off, since it reports each Ctrl-C that finds a question open."""
    traceback.print_exception(error)
    return PlainTextResponse("semparse has a bug, and the terminal shows where", 500)


def _refused(_: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error).encode(errors="replace"), 400)
