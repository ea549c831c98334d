"""One run's event stream: the messages between its agents, and each new result."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from backend.core.clock import Clock
from backend.domain.result import Result
from backend.domain.value import Value


class Message(Value):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    number: int
    at: datetime
    sender: str = Field(alias="from")
    to: str
    kind: str
    text: str
    payload: Any = None
    """Any JSON. It is not declared as such, since it would then be validated each time it was made, sent or stored."""


class Bus:
    """A run's event log. It is written on the event loop, and any number of readers follow it from its start."""

    def __init__(self, clock: Clock, redact: Callable[[str], str]) -> None:
        self.messages: list[Message] = []
        self.screens: dict[str, bytes] = {}
        """The latest JPEG from each platform's browser. Never stored."""
        self._events: list[Message | Result] = []
        self._clock, self._redact = clock, redact
        self._changed, self._urgent = asyncio.Event(), asyncio.Event()
        self._closed = False

    def say(self, sender: str, to: str, kind: str, text: str, payload: BaseModel | JsonValue = None) -> None:
        data = payload.model_dump(mode="json") if isinstance(payload, BaseModel) else payload
        number, at, text = len(self.messages) + 1, self._clock.now(), self._redact(text)
        self.repeat([Message(number=number, at=at, sender=sender, to=to, kind=kind, text=text, payload=data)])

    def repeat(self, said: Iterable[Message]) -> None:
        """Adds messages that are already numbered, such as those sent in another process."""
        for message in said:
            self.messages.append(message)
            self._publish(message)

    def show(self, platform: str, picture: bytes) -> None:
        """Sets a platform's latest screenshot. Unlike the other methods, it is safe from any thread."""
        self.screens[platform] = picture

    def verdict(self, result: Result) -> None:
        self._publish(result)
        self._urgent.set()

    def close(self) -> None:
        self._closed = True
        self._changed.set()
        self._urgent.set()

    async def follow(self) -> AsyncIterator[Message | Result]:
        async for batch in self.batches():
            for event in batch:
                yield event

    async def batches(self, gather_seconds: float = 0) -> AsyncIterator[list[Message | Result]]:
        """Yields the new events in batches. Messages may be held back to batch them; a result and the end are not."""
        seen = 0
        while seen < len(self._events) or not self._closed:
            if seen == len(self._events):
                self._changed.clear()
                self._urgent.clear()
                await self._changed.wait()
                with suppress(TimeoutError):
                    async with asyncio.timeout(gather_seconds):
                        await self._urgent.wait()
            if batch := self._events[seen:]:
                seen += len(batch)
                yield batch

    def _publish(self, event: Message | Result) -> None:
        self._events.append(event)
        self._changed.set()


class PartBus(Bus):
    """Passes on what is said in one part of a search, under that part's name."""

    def __init__(self, whole: Bus, label: str) -> None:
        super().__init__(whole._clock, whole._redact)
        self._whole, self._label, self.screens = whole, label, whole.screens

    def say(self, sender: str, to: str, kind: str, text: str, payload: BaseModel | JsonValue = None) -> None:
        self._whole.say(sender, to, kind, f"{self._label}: {text}", payload)
