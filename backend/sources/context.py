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
class SourceContext:
    settings: Settings
    clock: Clock
    web: Web
    fetcher: Fetcher
    browsers: Browsers
    bus: Bus
    models: Models

    def client(self, service: Service) -> ServiceClient:
        return ServiceClient(service, self.settings, self.clock, self.web)
