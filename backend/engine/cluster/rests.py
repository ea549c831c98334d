"""Shares, between the processes on one database, which models and services have asked for a pause."""

import asyncio
from contextlib import suppress
from datetime import datetime

from backend.core.clock import Clock
from backend.domain.value import Value
from backend.llm import Rest, Router
from backend.memory.controls import merge_control
from backend.memory.store import Store, StoreError

CONTROL = "rests"
SHARE_SECONDS = 1


class Rests(Value):
    models: dict[str, Rest] = {}  # noqa: RUF012
    services: dict[str, datetime] = {}  # noqa: RUF012


async def keep_sharing(store: Store, clock: Clock, router: Router, services: dict[str, datetime]) -> None:
    while True:
        with suppress(StoreError):
            await share_once(store, clock, router, services)
        await asyncio.sleep(SHARE_SECONDS)


async def share_once(store: Store, clock: Clock, router: Router, services: dict[str, datetime]) -> None:
    own, now = Rests(models=router.rests(), services=dict(services)), clock.now()

    def merged(stored: str) -> str:
        theirs = Rests.model_validate_json(stored or "{}")
        models = sorted((*theirs.models.items(), *own.models.items()), key=lambda pair: pair[1].until)
        pauses = sorted((*theirs.services.items(), *own.services.items()), key=lambda pair: pair[1])
        return Rests(
            models={name: rest for name, rest in models if rest.until > now},
            services={name: until for name, until in pauses if until > now},
        ).model_dump_json()

    everyone = Rests.model_validate_json(await merge_control(store, CONTROL, merged))
    router.adopt(everyone.models)
    services.update(
        {name: max(until, services.get(name, until)) for name, until in everyone.services.items()}
    )
