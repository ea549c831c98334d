"""One platform's cascade: walks its tiers until one gives quotes."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from backend.agents import monitor
from backend.agents.state import Action, Order
from backend.market import words
from backend.market.compare import compare
from backend.market.listing import Listing, Outcome, Report, Standing, Tier
from backend.market.request import BaseRequest
from backend.market.totals import aggregate
from backend.memory.track_record import Attempt
from backend.runtime import Context
from backend.sources.failure import SourceFailure
from backend.sources.source import Found, Query
from backend.sources.tiers import WAYS
from backend.sources.tiers.api import source_of

REFUSALS = (Outcome.BLOCKED, Outcome.CAPTCHA, Outcome.RATE_LIMITED)
log = logging.getLogger(__name__)


class Cascade:
    def __init__(self, order: Order, request: BaseRequest, context: Context, seconds: float) -> None:
        self.attempts: list[Attempt] = []
        self._order, self._context, self._seconds = order, context, seconds
        self._ends = asyncio.get_running_loop().time() + seconds
        platform = context.platforms[order.platform]
        self._query: Query[Any] = Query(
            request,
            platform,
            reworded=order.action is Action.REWORD,
            fresh=order.action is Action.RECHECK,
            hint=order.hint,
        )
        standing = Standing(
            id=platform.id,
            name=platform.name,
            outcome=Outcome.SKIPPED,
            url=platform.link(request),
            credit=platform.credit,
        )
        self._report = Report(standing=standing, storable=not platform.api or source_of(platform).storable)

    async def walk(self) -> Report:
        for tier in self._order.tiers:
            if tier is Tier.CACHE:
                if hit := await self._cached():
                    return hit
                continue
            standing = self._report.standing
            if tier is Tier.BROWSER and standing.outcome in REFUSALS and standing.tier is Tier.PAGE:
                continue  # a block is reported, never got round
            await self._try(tier, partial(WAYS[tier].ask, self._query, self._context))
            if self._report.has_quotes or asyncio.get_running_loop().time() >= self._ends:
                break
        return self._report

    async def open(self, listing: Listing) -> Report:
        source = source_of(self._query.platform)
        if (follow := source.open) is not None:
            await self._try(
                Tier.API, lambda: follow(self._query, listing, self._context.line(source.service))
            )
        return self._report

    async def _cached(self) -> Report | None:
        request, context = self._query.request, self._context
        hit = await context.cache.find(request, self._order.platform)
        if hit is None:
            return None
        # Found under other wording, it must also have something for this one.
        if (
            not hit.exact
            and not compare(request, aggregate(request, [hit.report]), context.clock.now()).offers
        ):
            return None
        return hit.report

    async def _try(self, tier: Tier, ask: Callable[[], Awaitable[Found]]) -> None:
        context, party = self._context, WAYS[tier].party(self._query)
        if resting := await monitor.check_rest(party, context, by_request=self._order.action is Action.RETRY):
            self._failed(tier, resting)
            return
        started = time.monotonic()
        try:
            outcome = self._answered(tier, await self._within_deadline(ask))
        except SourceFailure as failure:
            outcome = failure.outcome
            self._failed(tier, failure)
            await monitor.note_failure(party, failure, context)
        if self._order.action is not Action.OPEN:
            seconds = time.monotonic() - started
            self.attempts.append(
                Attempt(
                    platform=self._order.platform,
                    tier=tier,
                    outcome=outcome,
                    seconds=seconds,
                    at=context.clock.now(),
                )
            )

    async def _within_deadline(self, ask: Callable[[], Awaitable[Found]]) -> Found:
        try:
            async with asyncio.timeout_at(self._ends):
                return await ask()
        except TimeoutError:
            raise SourceFailure(Outcome.TIMEOUT, f"No answer within {self._seconds:.0f} s.") from None
        except SourceFailure:
            raise
        except Exception as error:  # a reply that no adapter foresaw must not cost the other platforms
            log.debug("%s failed", self._order.platform, exc_info=True)
            raise SourceFailure(
                Outcome.ERROR, f"Its reply could not be read ({type(error).__name__})."
            ) from None

    def _answered(self, tier: Tier, found: Found) -> Outcome:
        now, report = self._context.clock.now(), self._report
        listings = tuple(listing.but(tier=found.tier or tier, fetched_at=now) for listing in found.listings)
        quotes = sum(listing.is_quote for listing in listings)
        outcome = Outcome.OK if quotes else Outcome.EMPTY
        counted = [
            words.count(n, kind) for n, kind in ((quotes, "listing"), (len(listings) - quotes, "lead")) if n
        ]
        detail = f"{words.listed(counted) or 'Nothing found'}. {found.detail}".strip()
        self._report = report.but(listings=report.listings + listings, usual=found.usual)
        # A web search that finds no quote says nothing of what the platform itself has.
        if quotes or tier is not Tier.TAVILY or report.standing.outcome is Outcome.SKIPPED:
            self._stand(
                outcome, found.tier or tier, detail, url=found.url or report.standing.url, fetched_at=now
            )
        return outcome

    def _failed(self, tier: Tier, failure: SourceFailure) -> None:
        detail = self._context.settings.redact(failure.detail)
        if tier is not Tier.TAVILY or self._report.standing.outcome is Outcome.SKIPPED:
            self._stand(failure.outcome, tier, detail)
        else:
            self._context.bus.say(self._order.platform, "monitor", "warning", f"Tavily: {detail}")

    def _stand(self, outcome: Outcome, tier: Tier, detail: str, **more: object) -> None:
        standing = self._report.standing.but(outcome=outcome, tier=tier, detail=detail, **more)
        self._report = self._report.but(standing=standing)
