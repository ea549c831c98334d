"""Points one run at the demo market, in place of every real source."""

import re
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from pydantic import SecretStr

from backend.core.clock import Clock
from backend.core.settings import Settings
from backend.demo.routes import ROUTES
from backend.demo.server import MarketServer
from backend.demo.wire import Trading
from backend.domain.request import BaseRequest, SeveralRequest
from backend.domain.totals import ceiling
from backend.sources.catalogue import Platform, read_platforms
from backend.sources.suppliers import SUPPLIERS
from backend.trip.itinerary.plan import Plan
from backend.trip.itinerary.research import Credit

PLATFORMS = Path(__file__).with_name("platforms.yaml")
PLACEHOLDER_ADDRESS = "http://demo"
_ADDRESS = re.compile(r"http://127\.0\.0\.1:\d+(?=/[A-Z]{2}-[A-Z]{3}-)")
DEMO_KEY = SecretStr("demo-market-key")


class World(NamedTuple):
    settings: Settings
    platforms: Sequence[Platform]
    scope: str
    """Keeps its cache and memos apart from those of any other demo set-up."""


class DemoMarket:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._server: MarketServer | None = None

    @property
    def trading(self) -> Trading:
        return self._server.trading if self._server else Trading()

    def move(self, *, level: float = 1, sold_out: bool = False) -> None:
        """Sets every price to `level` times the usual, and empties or fills the shops, in this process."""
        self._server = self._server or MarketServer(self._clock)
        self._server.trading = Trading(level, sold_out)

    def world(self, settings: Settings, request: BaseRequest) -> World:
        self._server = self._server or MarketServer(self._clock)
        budget = ceiling(request)
        if budget and (count := _things_paid_for(request)) > 1:
            budget = (budget * (1 / Decimal(count))).rounded()
        address = self._server.address_for(request.country, request.currency, budget)
        demo_settings = settings.but(
            base_urls={handler: f"{address}/{handler}" for handler in ROUTES},
            vouch_offline=True,  # so that a source which the market does not simulate is never the real one
            serpapi_key=DEMO_KEY,
            tavily_api_key=DEMO_KEY,
            ticketmaster_api_key=DEMO_KEY,
            transitous_contact=DEMO_KEY,
        )
        platforms = [
            platform.but(
                search_url=platform.search_url
                and platform.search_url.replace(PLACEHOLDER_ADDRESS, address, 1),
                country=request.country,
                currency=request.currency,
            )
            for platform in read_platforms(PLATFORMS, SUPPLIERS)
        ]
        return World(demo_settings, platforms, f"demo {budget} {self.trading}")

    def for_tools(self, settings: Settings) -> tuple[Settings, Credit]:
        """The settings that point the trip tools at the market, and whom to credit with what they find."""
        request = BaseRequest(
            category="trip", country=settings.vouch_country, currency=settings.vouch_currency
        )
        settings = self.world(settings, request).settings
        urls = settings.base_urls | {"tavily": settings.base_urls["travel_search"]}
        credit = Credit(name="Vouch's demo market (all invented)", url=urls["about"])
        return settings.but(base_urls=urls, reddit_client_id=DEMO_KEY, reddit_client_secret=DEMO_KEY), credit

    def relinked(self, plan: Plan) -> Plan:
        """A stored plan, with its links and pictures pointed at where the market is now."""
        if not plan.demo:
            return plan
        self._server = self._server or MarketServer(self._clock)
        here = f"http://127.0.0.1:{self._server.server_address[1]}"
        return Plan.model_validate_json(_ADDRESS.sub(here, plan.model_dump_json()))

    def close(self) -> None:
        if self._server:
            self._server.shutdown()
            self._server.server_close()


def _things_paid_for(request: BaseRequest) -> int:
    """The market prices each thing around its share of the budget."""
    if isinstance(request, SeveralRequest):
        each = [2 if part.category == "trip" else _things_paid_for(part) for part in request.parts]
        return sum(each) if request.category == "basket" else each[0]
    return len(getattr(request, "legs", ())) or getattr(request, "quantity", 1)
