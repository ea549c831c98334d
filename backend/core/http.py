"""The one HTTP client for suppliers' APIs, whose addresses are ours or the operator's."""

import itertools
import json
import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any

import httpx

from backend import __version__
from backend.core.failure import network_failures, refusal, unreadable
from backend.core.network import tls
from backend.core.pace import Pace, Turns

USER_AGENT = f"Vouch/{__version__} (personal price comparison)"
LARGEST_REPLY = 10_000_000
CONNECT_SECONDS = 5
# A title cut off in the middle of an emoji ends in half a character, which nothing can store or send.
ESCAPES = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)

# At INFO httpx logs each URL, and SerpApi's holds the key.
logging.getLogger("httpx").setLevel(logging.WARNING)


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    text: str

    def json(self) -> Any:
        return parse_json(self.text)

    def data(self) -> Any:
        """Its JSON. Raises the failure that its status means, unless that is 200."""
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
        raise unreadable(
            "a web page, not data" if text.lstrip().startswith("<") else "it is not JSON"
        ) from None


def no_cookies() -> CookieJar:
    """One client serves every user, so it must carry nothing from one search to the next."""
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
        self.sessions: dict[str, Mapping[str, str]] = {}
        """The headers that continue an MCP session, by server."""
        self.call_ids = itertools.count(1)
        self.pace = Pace(turns)

    async def send(self, method: str, url: str, **options: Any) -> Reply:
        body = bytearray()
        with network_failures(url):
            async with self._client.stream(method, url, **options) as response:
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > LARGEST_REPLY:
                        raise unreadable("it is over 10 MB")
        return Reply(response.status_code, response.headers, body.decode("utf-8-sig", errors="replace"))

    async def aclose(self) -> None:
        await self._client.aclose()
