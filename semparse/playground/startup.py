"""Starts and ends the playground: its port, its workers and its web server."""

from __future__ import annotations

import errno
import socket
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from semparse.authoring.processes import Allowance
from semparse.errors import SemparseError, require_extra
from semparse.playground.examples import examples
from semparse.playground.handler import WORKERS, RequestHandler
from semparse.playground.views.conversation import Converse
from semparse.playground.workers import Worker
from semparse.semantics import Layer

PORT, SECONDS, MEGABYTES = 8642, 30, 4_096
_HOST, _PORTS_TRIED = "127.0.0.1", 20


class Playground:
    """Takes a port at once, and answers on it while `run` runs. Port 0 is any that is free.

    `converse` makes a conversation, as `pragmatics.Conversation` does. It and the layers go to other processes, so
    they must come from a module that those can import.
    """

    def __init__(
        self,
        grammar: str | Path | None = None,
        world: str | Path | None = None,
        layers: Sequence[Layer] = (),
        *,
        port: int | None = None,
        converse: Converse | None = None,
        seconds: float = SECONDS,
        megabytes: int = MEGABYTES,
    ) -> None:
        require_extra("the playground", "serve", "platformdirs", "rocher", "starlette", "uvicorn")
        if any(getattr(layer, "__module__", "") == "__main__" for layer in (*layers, converse)):
            raise SemparseError("the playground's workers cannot import a layer from a script: put it in a module")
        from semparse.playground.guard import Keys

        self._examples, self._handler = examples(grammar, world), partial(RequestHandler, layers, converse)
        self._allowance, self._keys, self._socket = Allowance(seconds, megabytes), Keys(), _listen(port)
        self.port: int = self._socket.getsockname()[1]
        self.address = f"http://{_HOST}:{self.port}/#{self._keys.secret}"
        self.address_for_once = f"http://{_HOST}:{self.port}/#{self._keys.ticket}"

    def run(self) -> None:
        """Until the process is interrupted."""
        import uvicorn

        from semparse.playground.guard import Guard
        from semparse.playground.server import Routes

        with self._socket, ExitStack() as stack:
            workers = {}
            for name in dict.fromkeys(WORKERS.values()):
                allowance = replace(self._allowance, niceness=0 if name == WORKERS["read"] else 5)
                workers[name] = stack.enter_context(closing(Worker(self._handler, allowance)))
            app = Guard(Routes(self._examples, workers, self._keys.secret).app(), self.port, self._keys)
            config = uvicorn.Config(
                app, ws="none", lifespan="off", log_level="critical", proxy_headers=False, timeout_graceful_shutdown=0
            )
            uvicorn.Server(config).run([self._socket])


def _listen(port: int | None) -> socket.socket:
    """A browser keeps its settings under the port's number, and links name it, so the usual one is tried first."""
    for each in range(PORT, PORT + _PORTS_TRIED) if port is None else [port]:
        try:
            listener = socket.create_server((_HOST, each))
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise SemparseError(f"cannot listen on port {each}: {error.strerror}") from None
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for an ACK
            return listener
    which = f"ports {PORT} to {each} are" if port is None else f"port {port} is"
    raise SemparseError(f"{which} in use: give another with --port, or --port 0 for any that is free")
