"""The base class of the tiers."""

from abc import ABC, abstractmethod
from typing import Any

from backend.sources.context import SourceContext
from backend.sources.source import Found, Query


class TierRunner(ABC):
    """One way of getting a platform's prices."""

    @abstractmethod
    def obstacle(self, query: Query[Any], context: SourceContext) -> str | None:
        """Why this tier does not apply, if it does not. It costs nothing to ask."""

    @abstractmethod
    async def ask(self, query: Query[Any], context: SourceContext) -> Found:
        """Raises SourceFailure where the platform could not be asked."""

    def party(self, query: Query[Any]) -> str:
        """The service or site that is really called, and so the one that is paused after a block or a rate limit."""
        return query.platform.id
