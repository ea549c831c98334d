"""What each site's robots.txt allows a scheduled run to fetch (RFC 9309)."""

import time
import zlib
from collections.abc import Awaitable, Callable
from copy import copy
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from backend.core.failure import SourceFailure
from backend.core.pace import Pace
from backend.core.threads import off_loop_if
from backend.domain.listing import Outcome

if TYPE_CHECKING:
    from protego import Protego

NAME = "Vouch"
LIFETIME_SECONDS = 3600
LARGEST = 512_000
QUICK_TO_PARSE = 10_000
LONGEST_DELAY_SECONDS = 10
GZIP = b"\x1f\x8b"


class Robots:
    def __init__(self, get: Callable[[str], Awaitable[tuple[int, bytes]]]) -> None:
        self._get = get
        self._known: dict[str, tuple[float, Protego]] = {}
        self._pace = Pace()

    def through(self, get: Callable[[str], Awaitable[tuple[int, bytes]]]) -> "Robots":
        """The same rules and turns, with another way to fetch those that are missing."""
        other = copy(self)
        other._get = get
        return other

    async def check(self, url: str) -> None:
        """Raises SourceFailure unless `url` may be fetched."""
        if not (await self._rules(url)).can_fetch(url, NAME):
            # Not a block: the shop is not rested, and a person's own search may still ask it.
            raise SourceFailure(Outcome.SKIPPED, "Its robots.txt does not allow checks on a timer.")

    async def wait_turn(self, url: str) -> None:
        """As `check`, and then keeps to the site's Crawl-delay."""
        await self.check(url)
        delay = (await self._rules(url)).crawl_delay(NAME) or 0
        async with self._pace.turn(_origin(url), min(delay, LONGEST_DELAY_SECONDS)):
            pass

    async def _rules(self, url: str) -> "Protego":
        origin, now = _origin(url), time.monotonic()
        for site in [site for site, known in self._known.items() if known[0] <= now]:
            del self._known[site]
        if known := self._known.get(origin):
            return known[1]
        status, body = await self._get(f"{origin}/robots.txt")
        if status >= 500 or status == 429:
            raise SourceFailure(Outcome.ERROR, f"Its robots.txt could not be read (HTTP {status}).")
        text = _text(body) if status < 300 else ""
        rules = await off_loop_if(len(text) > QUICK_TO_PARSE, lambda: _parsed(text))
        self._known[origin] = now + LIFETIME_SECONDS, rules
        return rules


def _origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def _text(body: bytes) -> str:
    try:
        plain = zlib.decompressobj(wbits=31).decompress(body, LARGEST) if body.startswith(GZIP) else body
    except zlib.error:
        raise SourceFailure(Outcome.ERROR, "Its robots.txt could not be read.") from None
    return plain[:LARGEST].decode("utf-8-sig", errors="replace")


def _parsed(text: str) -> "Protego":
    from protego import Protego

    return Protego.parse(text)
