"""What each site's robots.txt allows a scheduled run, or a call to a shop's search route, to fetch (RFC 9309)."""

import time
from collections.abc import Awaitable, Callable
from copy import copy
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from backend.core.failure import SourceFailure
from backend.core.http import text_of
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


class Disallowed(SourceFailure):
    def __init__(self) -> None:
        # Not a block: the shop is not rested, and a person's own search may still ask it.
        super().__init__(Outcome.SKIPPED, "Its robots.txt does not allow checks on a timer.")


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
            raise Disallowed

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
        text = text_of(body, LARGEST, "robots.txt") if status < 300 else ""
        rules = await off_loop_if(len(text) > QUICK_TO_PARSE, lambda: _parsed(text))
        self._known[origin] = now + LIFETIME_SECONDS, rules
        return rules


def _origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def _parsed(text: str) -> "Protego":
    from protego import Protego

    return Protego.parse(text)
