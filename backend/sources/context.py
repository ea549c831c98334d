"""The context that a tier works with during one run."""

from dataclasses import dataclass

from backend.core.bus import Bus
from backend.core.clock import Clock
from backend.core.http import Web
from backend.core.settings import Settings
from backend.llm import Models
from backend.sources.browser.pool import Browsers
from backend.sources.fetcher import Fetcher
from backend.sources.source import Service, ServiceClient


@dataclass(frozen=True, kw_only=True)
class FetchContext:
    """What calling a service or fetching a page needs. The tiers and the trip tools each add to it."""

    settings: Settings
    clock: Clock
    web: Web
    fetcher: Fetcher

    def client(self, service: Service) -> ServiceClient:
        return ServiceClient(service, self.settings, self.clock, self.web, self.fetcher)


@dataclass(frozen=True, kw_only=True)
class SourceContext(FetchContext):
    browsers: Browsers
    bus: Bus
    models: Models
