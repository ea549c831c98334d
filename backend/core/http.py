"""The one HTTP client for suppliers' APIs, whose addresses are ours or the operator's."""

import asyncio
import json
import logging
import re
import zlib
from collections.abc import Coroutine, Mapping
from contextvars import Context
from dataclasses import dataclass
from decimal import Decimal
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any

import httpx

from backend import __version__
from backend.core.failure import SourceFailure, network_failures, refusal, unreadable
from backend.core.network import tls
from backend.core.pace import Pace, Turns
from backend.domain.listing import Outcome

USER_AGENT = f"Vouch/{__version__} (personal price comparison)"
LARGEST_REPLY = 10_000_000
CONNECT_SECONDS = 5
GZIP = b"\x1f\x8b"
# A title cut off in the middle of an emoji ends in half a character, which nothing can store or send.
ESCAPES = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)

# At INFO httpx logs each URL, and some hold a key.
logging.getLogger("httpx").setLevel(logging.WARNING)


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    text: str

    @classmethod
    def of(cls, status: int, headers: Mapping[str, str], body: bytearray) -> "Reply":
        return cls(status, headers, body.decode("utf-8-sig", errors="replace"))

    def json(self) -> Any:
        return parse_json(self.text)

    def data(self) -> Any:
        """The reply's JSON. Any status but 200 raises the matching failure."""
        if self.status != 200:
            raise refusal(self.status, self.headers)
        return self.json()


def parse_json(text: str) -> Any:
    """Fractions become decimals, so that no price is ever a float."""
    if "\\u" in text:
        text = ESCAPES.sub(lambda found: found[1] or "?", text)
    try:
        return json.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError):
        what = "a web page, not data" if text.lstrip().startswith("<") else "it is not JSON"
        raise unreadable(what) from None


def check_size(body: bytearray) -> None:
    if len(body) > LARGEST_REPLY:
        raise unreadable("it is over 10 MB")


def text_of(body: bytes, most: int, what: str) -> str:
    """Up to `most` bytes of a body that may be gzipped, as text."""
    try:
        plain = zlib.decompressobj(wbits=31).decompress(body, most) if body.startswith(GZIP) else body
    except zlib.error:
        raise SourceFailure(Outcome.ERROR, f"Its {what} could not be read.") from None
    return plain[:most].decode("utf-8-sig", errors="replace")


def sdk_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """The headers of an SDK's request that `Web` passes on. It writes the rest itself."""
    own = ("host", "user-agent", "accept-encoding", "connection", "content-length")
    return {name: value for name, value in headers.items() if name.lower() not in own}


def no_cookies() -> CookieJar:
    """A jar that keeps no cookies. One client serves every user, so it must carry nothing between searches."""
    return CookieJar(DefaultCookiePolicy(allowed_domains=[]))


class Web:
    def __init__(self, turns: Turns | None = None) -> None:
        self._client = httpx.AsyncClient(
            headers={"User-Agent": USER_AGENT},
            cookies=no_cookies(),
            verify=tls(),
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),  # the run's deadline does the rest
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=20),
            mounts={"all://127.0.0.1": None, "all://localhost": None},  # never through a proxy
        )
        self.connections: dict[str, Any] = {}
        """The open connection to each MCP server, by address."""
        self._held: set[asyncio.Task[None]] = set()
        self.pace = Pace(turns)

    async def send(self, method: str, url: str, **options: Any) -> Reply:
        body = bytearray()
        with network_failures(url):
            async with self._client.stream(method, url, **options) as response:
                async for chunk in response.aiter_bytes():
                    body += chunk
                    check_size(body)
        reply = Reply.of(response.status_code, response.headers, body)
        self.record(method, url, options, reply)
        return reply

    def record(self, method: str, url: str, options: Mapping[str, Any], reply: Reply) -> None:
        """Called with every reply, for a subclass that saves them."""

    def hold(self, connection: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Runs a task outside any one search, until it ends or this client is closed."""
        task = asyncio.create_task(connection, context=Context())
        self._held.add(task)
        task.add_done_callback(self._held.discard)
        return task

    async def aclose(self) -> None:
        for task in self._held:
            task.cancel()
        await asyncio.gather(*self._held, return_exceptions=True)
        await self._client.aclose()
