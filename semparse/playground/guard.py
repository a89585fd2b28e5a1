"""Lets in only the playground's own page, in the browser of the user who started it.

- The `Host` must be this server's, which defeats a foreign name that resolves to loopback (DNS rebinding).
- An `Origin` must be this server's, and questions need a header that no form or simple request can send (CSRF).
- That header holds a secret, since every local user can reach a loopback port. A cookie would not do: browsers send
  cookies to all ports of a host.
"""

from __future__ import annotations

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES = 16 << 20
KEY = "x-semparse-key"

_HEADERS = {
    # The editor writes style sheets, has its icons as data, and starts its worker from a blob.
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src 'self' data:; font-src data:; worker-src blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


class Keys:
    """The secret, and a ticket that buys it once: a browser is started with that, as others can see its arguments."""

    def __init__(self) -> None:
        self.secret, self.ticket = secrets.token_urlsafe(18), secrets.token_urlsafe(18)

    def admit(self, key: str) -> bool:
        if secrets.compare_digest(key.encode(), self.ticket.encode()):
            self.ticket = secrets.token_urlsafe(18)
            return True
        return secrets.compare_digest(key.encode(), self.secret.encode())


class Guard:
    def __init__(self, app: ASGIApp, port: int, keys: Keys) -> None:
        self._app, self._keys = app, keys
        self._hosts = {name if port == 80 else f"{name}:{port}" for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._refusal(scope) or self._app)(scope, receive, sending)

    def _refusal(self, scope: Scope) -> ASGIApp | None:
        headers = Headers(scope=scope)
        host, length = headers.get("host"), headers.get("content-length", "0")
        if host not in self._hosts:
            return PlainTextResponse("this server answers only under its own address", 421)
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("this server answers only its own page", 403)
        if scope["method"] in ("GET", "HEAD"):  # only the page's own code is to be had that way
            return None
        if not self._keys.admit(headers.get(KEY, "")):
            return PlainTextResponse("open the address that `semparse serve` printed, with its key", 401)
        if "transfer-encoding" in headers:
            return PlainTextResponse("a request must give its length", 411)
        if int(length) > MOST_BYTES:
            return PlainTextResponse(f"the edits and the sentence are over {MOST_BYTES >> 20} MB", 413)
        return None
