"""What every request must pass before any route sees it: its Host and Origin, the token, and its size."""

import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from backend.core.settings import is_loopback

LARGEST_BODY = 1024 * 1024
# Everything else is the page, which has a gate of its own.
PROGRAM_ROUTES = ("/api", "/chat", "/plan", "/mcp", "/openapi.json")


def is_token(given: str, token: str) -> bool:
    return secrets.compare_digest(given.strip().encode(errors="replace"), token.encode())


def refusal(status: int, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": message}, status, headers)


class Guard:
    def __init__(
        self, app: ASGIApp, token: str | None, loopback: bool, public_url: str | None = None
    ) -> None:
        self._app, self._token, self._loopback = app, token, loopback
        # A proxy on this machine may bring the world to a loopback port, but only to one that has a token.
        self._public_host = urlsplit(public_url).hostname if public_url and token else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        for_programs = any(f"{scope['path']}/".startswith(f"{route}/") for route in PROGRAM_ROUTES)
        refused = self._refusal(Headers(scope=scope), for_programs)
        if refused and scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        if not refused and for_programs and scope["type"] == "http":
            if (body := await _body(receive)) is not None:
                return await self._app(scope, _replaying(body, receive), send)
            refused = refusal(413, "The body is over 1 MB.")
        return await (refused or self._app)(scope, receive, send)

    def _refusal(self, headers: Headers, for_programs: bool) -> JSONResponse | None:
        # A web page can aim the user's own browser at a loopback port, by its address or by a name of its own.
        if self._loopback and not self._is_ours(f"//{headers.get('host', '')}"):
            return refusal(403, "This server listens on loopback, and refuses a foreign Host.")
        if self._loopback and "origin" in headers and not self._is_ours(headers["origin"]):
            return refusal(403, "This server listens on loopback, and refuses a foreign Origin.")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if self._token and for_programs and not (scheme.lower() == "bearer" and is_token(given, self._token)):
            return refusal(401, "Send VOUCH_API_TOKEN as a bearer token.", {"WWW-Authenticate": "Bearer"})
        return None

    def _is_ours(self, address: str) -> bool:
        try:
            host = urlsplit(address).hostname or ""
        except ValueError:
            return False
        return is_loopback(host) or host == self._public_host


async def _body(receive: Receive) -> bytes | None:
    """Reads the body, or None if it is too large. Some excess is read too, since a client that is cut off sees no reply."""
    body, size, more = b"", 0, True
    while more and size < 16 * LARGEST_BODY:
        message = await receive()
        chunk, more = message.get("body", b""), message.get("more_body", False)
        size += len(chunk)
        body += chunk if size <= LARGEST_BODY else b""
    return body if size <= LARGEST_BODY else None


def _replaying(body: bytes, receive: Receive) -> Receive:
    pending: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return pending.pop() if pending else await receive()

    return replay
