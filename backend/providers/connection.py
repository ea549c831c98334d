"""The router's connection to one provider: its client, built on first use, and its health."""

import asyncio
import copy
import importlib
import re
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from typing import Protocol, cast

from backend.core.clock import Clock
from backend.core.settings import Settings
from backend.core.threads import in_background
from backend.providers.catalogue import Provider, model_title
from backend.providers.chain import Chains
from backend.providers.failures import Failure, ProviderError
from backend.providers.health import Health
from backend.providers.wire import Adapter

LIST_LASTS = timedelta(minutes=5)
LISTED_MODELS_TRIED = 2
NOTE_LENGTH = 240
ACCOUNT = re.compile(r"\borg[_-]\w+|\barn:aws\S+")


class Lister(Protocol):
    async def models(self) -> list[str]:
        """The chat models served, best first. Needed of an adapter whose row names none."""


class Connection:
    def __init__(self, provider: Provider, chains: Chains, settings: Settings, clock: Clock) -> None:
        self.provider = provider
        self.health = Health(provider, clock)
        self.listed: list[str] = []
        self.refused_wordings: dict[tuple[str, str], int] = {}
        """How many of a question's wordings a model has turned down, by model and question."""
        self._chains = chains
        self._settings = settings
        self._clock = clock
        self._adapter: Future[Adapter] | None = None
        self._make: Callable[[], Adapter] = self._build
        self._listed_at: datetime | None = None

    async def adapter(self) -> Adapter:
        return await asyncio.wrap_future(self._building())

    def through(self, wrap: Callable[[Adapter], Adapter]) -> "Connection":
        """A copy that wraps this one's adapter, and keeps its own health record."""
        other = copy.copy(self)
        other.health, other.refused_wordings = self.health.copy(), dict(self.refused_wordings)
        other._adapter, other._make = None, lambda: wrap(self._building().result())
        return other

    async def list_models(self) -> list[str]:
        if self._listed_at is None or self._clock.now() - self._listed_at > LIST_LASTS:
            lister = cast(Lister, await self.adapter())
            self.listed = (await lister.models())[:LISTED_MODELS_TRIED]
            self._listed_at = self._clock.now()
        return self.listed

    def describe(self, error: ProviderError, model: str | None) -> str:
        """The failure in a sentence that holds no key and names no account."""
        note = f"check {self.provider.setting}" if error.failure is Failure.BAD_KEY else ""
        note = ACCOUNT.sub("[account]", self._settings.redact(error.note or note))
        note = " ".join(note.split())[:NOTE_LENGTH]
        return f"{self.title(model)} {error}" + (f": {note}" if note else "")

    def title(self, model: str | None) -> str:
        return f"{self.provider.label} ({model_title(model)})" if model else self.provider.label

    async def aclose(self) -> None:
        built, self._adapter = self._adapter, None
        if built and built.done() and not built.exception():
            await built.result().aclose()

    def _building(self) -> Future[Adapter]:
        if self._adapter is None or (self._adapter.done() and self._adapter.exception()):
            self._adapter = in_background(self._make)
        return self._adapter

    def _build(self) -> Adapter:
        module, _, name = self.provider.adapter.partition(":")
        build = getattr(importlib.import_module(f"backend.providers.{module}"), name)
        # httpx would import this during its first request, on the event loop.
        importlib.import_module("anyio._backends._asyncio")
        return cast(Adapter, build(self._settings, self._chains.address(self.provider)))


@asynccontextmanager
async def within(seconds: float) -> AsyncIterator[None]:
    """Applies a time limit, and turns any error or timeout inside into a `ProviderError`."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except ProviderError:
        raise
    except TimeoutError:
        raise ProviderError(Failure.TIMEOUT, f"it had {seconds:.1f} s") from None
    except Exception as error:
        # SDKs raise anything at all on a malformed reply, and their messages may quote it.
        raise ProviderError(Failure.UNREADABLE, type(error).__name__) from None
