"""What a tier may reach for during one run."""

from dataclasses import dataclass

from backend.core.bus import Bus
from backend.core.clock import Clock
from backend.core.http import Web
from backend.core.settings import Settings
from backend.models import Models
from backend.sources.browser.pool import Browsers
from backend.sources.fetcher import Fetcher
from backend.sources.source import Line, Service


@dataclass(frozen=True, kw_only=True)
class Reach:
    settings: Settings
    clock: Clock
    web: Web
    fetcher: Fetcher
    browsers: Browsers
    bus: Bus
    models: Models

    def line(self, service: Service) -> Line:
        return Line(service, self.settings, self.clock, self.web)
