"""One named shop during one search. Its address came from a user, so each call passes the guard and robots.txt."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from backend.core.failure import refusal
from backend.core.http import LARGEST_REPLY, parse_json, text_of
from backend.domain.listing import Listing
from backend.domain.matching.judging import judge
from backend.domain.request import ProductRequest
from backend.pages.prices import Market
from backend.sources.goods import delivered
from backend.sources.source import ServiceClient

MOST_OPENED = 3
"""How many products' variants one search fetches, at a page a second."""
ABSENT = (400, 401, 404, 405, 410)


class NoSuchRoute(Exception):
    """The shop runs on other software, or has turned the route off."""


@dataclass(frozen=True)
class Shop:
    host: str
    request: ProductRequest
    client: ServiceClient

    async def text(self, path: str, params: Mapping[str, object] | None = None) -> str:
        origin = self.client.settings.address_of(self.client.service.name, f"https://{self.host}")
        url = origin + path + (f"?{urlencode(params, quote_via=quote, errors='replace')}" if params else "")
        await self.client.fetcher.robots.check(url)  # before the wait, which a refusal does not need
        async with self.client.web.pace.turn(self.host):
            fetched = await self.client.fetcher.fetch(url, obey_robots=True)
        if fetched.status in ABSENT:
            raise NoSuchRoute
        if fetched.status != 200:
            raise refusal(fetched.status, fetched.headers)
        return text_of(fetched.body, LARGEST_REPLY, "reply")

    async def json(self, path: str, params: Mapping[str, object] | None = None) -> Any:
        text = await self.text(path, params)
        if not text.lstrip().startswith(("{", "[")):  # many sites answer any path with a page
            raise NoSuchRoute
        return parse_json(text)

    def needs_variants(self, title: str, *, price_varies: bool) -> bool:
        """Whether it may be the thing wanted, and its price or a stated size or colour depends on the variant."""
        judgement = judge(self.request.product, title)
        return judgement.exclusion is None and (price_varies or bool(judgement.unconfirmed))

    def sold_here(self, listing: Listing) -> Listing:
        return delivered(listing, "", Market(country=self.request.country))
