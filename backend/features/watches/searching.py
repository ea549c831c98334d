"""Checks the prices of a watched search. It runs one round with fixed orders, so its paid calls are known beforehand."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from backend.agents.state import MOST_ROUNDS, Action, Order, SearchState, numbered
from backend.core.failure import SourceFailure
from backend.core.settings import Settings
from backend.domain.listing import Tier
from backend.domain.request import Request
from backend.domain.result import Result
from backend.domain.several import is_combined, searches_in
from backend.domain.watching import Look
from backend.engine.engine import Engine
from backend.engine.jobs import SearchJob
from backend.engine.services import catalogue
from backend.features.watches.values import StoredWatch
from backend.runs.lifecycle import new_id
from backend.sources.catalogue import Platform, platforms_for
from backend.sources.tiers.api import source_of

Grant = Callable[[int], Awaitable[int]]
"""Given how many paid calls are wanted, says how many may be made."""
ROBOTS_SECONDS = 5


class Approach(NamedTuple):
    """How a scheduled check can ask one platform. With no tiers, `obstacle` may say why it cannot."""

    platform: Platform
    tiers: tuple[Tier, ...]
    is_paid: bool = False
    obstacle: str | None = None


async def look_at_search(
    engine: Engine, kept: StoredWatch, settings: Settings, grant: Grant, again: str | None = None
) -> Look:
    """`again` names the one platform to ask a second time, past its supplier's own cache."""
    watch = kept.watch
    # An offer that is made of several may rest on any platform, so all are asked the second time too.
    only = None if is_combined(watch.request) else again
    each_search = [
        await _approaches(engine, request, watch.demo, settings, only)
        for request in searches_in(watch.request)
    ]
    approaches = list({each.platform.id: each for found in each_search for each in found}.values())
    most_paid = 1 if is_combined(watch.request) else settings.max_platforms_per_search
    calls = [each for found in each_search for each in _within_limits(found, most_paid, settings)]
    usable = list({each.platform.id: each for each in calls}.values())
    paid = [each for each in calls if each.is_paid and not watch.demo]
    unpaid = paid[(granted := await grant(len(paid))) :]
    settings = settings.but(
        max_paid_calls_per_search=max(granted, settings.max_paid_calls_per_search)
    )  # its own allowance rules
    action = Action.RECHECK if again else Action.SEARCH
    asked = [each for each in usable if each not in unpaid]
    orders = [Order(platform=each.platform.id, action=action, tiers=each.tiers) for each in asked]
    handed = {name: page for name, page in numbered(kept.pages).items() if only in (None, name)}
    orders += [Order(platform=name, action=Action.READ, tiers=(Tier.PAGE,)) for name in handed]
    obstacles = tuple(f"{each.platform.name}: {each.obstacle}" for each in approaches if each.obstacle)
    if not orders:
        return Look(problems=obstacles, put_off=bool(unpaid))

    seed = Result(run_id=new_id(), query=watch.query, request=watch.request, demo=watch.demo)
    state = SearchState(
        seed, refresh=True, round=MOST_ROUNDS - 1, orders=tuple(orders), buyer=kept.buyer, handed=handed
    )
    job = SearchJob(owner=kept.owner, state=state)
    # No remediation has been over these answers, so they are not fit for the cache.
    result = await engine.search_internally(job, settings.but(search_cache_enabled=False))
    if result.injected:
        return Look(put_off=bool(unpaid), problems=("A fault was injected into this check.",))
    look = Look.of(result)
    return look.but(problems=look.problems + obstacles, put_off=bool(unpaid))


def _within_limits(approaches: list[Approach], most_paid: int, settings: Settings) -> list[Approach]:
    usable = [each for each in approaches if each.tiers][: settings.max_platforms_per_search]
    spare = [each for each in usable if each.is_paid][most_paid:]
    return [each for each in usable if each not in spare]


async def _approaches(
    engine: Engine, request: Request, is_demo: bool, settings: Settings, only: str | None
) -> list[Approach]:
    """The user's own platforms first, and then APIs before pages."""
    platforms = catalogue(settings)
    if is_demo:
        settings, platforms, _ = engine.demo.world(settings, request)
    fitting = [p for p in platforms_for(request, platforms) if only in (None, p.id) and not p.opt_in]
    robots = engine.fetcher(settings).robots

    async def approach_to(platform: Platform) -> Approach:
        # A source that forbids storing cannot be watched: a watch is a stored price.
        if platform.api and not (source := source_of(platform)).storable:
            return Approach(platform, ())
        if platform.api and not (source.declines(request) or source.service.obstacle(settings)):
            return Approach(platform, (Tier.API,), source.service.metered)
        link = platform.link(request)
        if Tier.PAGE not in platform.tiers or not link or not settings.may_contact(link):
            return Approach(platform, ())
        try:
            # The fetcher would refuse it too, but that would count against the shop's track record.
            await asyncio.wait_for(robots.check(link), ROBOTS_SECONDS)
        except (SourceFailure, TimeoutError) as failure:
            return Approach(platform, (), obstacle=str(failure) or "Its robots.txt did not come in time.")
        return Approach(platform, (Tier.PAGE,))

    approaches = await asyncio.gather(*map(approach_to, fitting))
    return sorted(approaches, key=lambda each: (not each.platform.is_own, Tier.API not in each.tiers))
