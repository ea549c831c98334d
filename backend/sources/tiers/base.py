"""What a tier is, and what it may reach for."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from backend.bus import Bus
from backend.clock import Clock
from backend.models import Models
from backend.settings import Settings
from backend.sources.browser.pool import Browsers
from backend.sources.fetcher import Fetcher
from backend.sources.source import Found, Line, Query, Service
from backend.sources.web import Web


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


class Way(ABC):
    """One way of getting a platform's prices."""

    @abstractmethod
    def obstacle(self, query: Query[Any], reach: Reach) -> str | None:
        """Why this tier does not apply, if it does not. It costs nothing to ask."""

    @abstractmethod
    async def ask(self, query: Query[Any], reach: Reach) -> Found:
        """Raises SourceFailure where the platform could not be asked."""

    def party(self, query: Query[Any]) -> str:
        """Who is really being asked, and so who is rested after a block or a limit."""
        return query.platform.id
