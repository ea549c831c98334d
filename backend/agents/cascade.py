"""One platform's cascade: tries its tiers in order until one gives quotes."""

import asyncio
import logging
import time
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from backend.agents import monitor
from backend.agents.context import Context
from backend.agents.hooks import AskPlatform
from backend.agents.state import Action, Order
from backend.core import span_names, tracing
from backend.core.failure import SourceFailure
from backend.core.handed_page import HandedPage
from backend.core.span_names import Step
from backend.domain import words
from backend.domain.categories import rules_for
from backend.domain.critic import has_match
from backend.domain.listing import Listing, Outcome, PlatformStatus, Report, Tier
from backend.domain.request import BaseRequest
from backend.memory.track_record import Attempt
from backend.sources.source import Found, Query
from backend.sources.tiers import TIERS
from backend.sources.tiers.api import open_listing, source_of
from backend.sources.tiers.page import follow, look_closer, read_handed, worth_following

REFUSALS = (Outcome.BLOCKED, Outcome.CAPTCHA, Outcome.RATE_LIMITED)
ON_SITE = (Tier.PAGE, Tier.BROWSER)
LEADS_FOLLOWED = 2
log = logging.getLogger(__name__)


class Cascade:
    def __init__(self, order: Order, request: BaseRequest, context: Context, seconds: float) -> None:
        self.attempts: list[Attempt] = []
        self._followed: set[str] = set()
        self._has_tried = False
        self._order, self._context, self._seconds = order, context, seconds
        self._ends = asyncio.get_running_loop().time() + seconds
        platform = context.platforms(request)[order.platform]
        self._query: Query[Any] = Query(
            request,
            platform,
            reworded=order.action is Action.REWORD,
            fresh=order.action is Action.RECHECK,
            hint=order.hint,
        )
        status = PlatformStatus(
            id=platform.id,
            name=platform.name,
            outcome=Outcome.SKIPPED,
            url=platform.link(request) or platform.home,
            credit=platform.credit,
            commission=platform.disclosure,
        )
        self._report = Report(status=status)
        if platform.api:
            source = source_of(platform)
            self._report = self._report.but(storable=source.storable, lifetime=source.lifetime)

    async def walk(self) -> Report:
        for tier in self._order.tiers:
            if tier is Tier.CACHE:
                if hit := await self._cached():
                    return hit
            elif self._may_try(tier):
                await self._try(tier, partial(self._ask_once, tier))
                await self._follow_leads()
        return self._report

    async def read(self, page: HandedPage) -> Report:
        await self._try(Tier.PAGE, lambda query: read_handed(page, query, self._context))
        status = self._report.status  # one that failed keeps its address, to be tried again
        return self._report.but(handed=True, status=status.but(url=status.url or page.url))

    async def open(self, listing: Listing) -> Report:
        if listing.doubt:
            await self._try(Tier.PAGE, lambda query: look_closer(listing, query, self._context))
        else:
            await self._try(Tier.API, lambda query: open_listing(query, listing, self._context))
        return self._report

    def _may_try(self, tier: Tier) -> bool:
        report = self._report
        # However late, one tier is tried, so that the platform is said to have timed out, and not to be skipped.
        if report.has_quotes or (self._has_tried and asyncio.get_running_loop().time() >= self._ends):
            return False
        # A shop that has blocked us is not tried by another tier: a block is reported, never bypassed.
        refused = report.status.outcome in REFUSALS and report.status.tier in ON_SITE
        return not (tier in ON_SITE and refused) and not (tier is Tier.BROWSER and report.searched)

    async def _follow_leads(self) -> None:
        if Tier.PAGE not in self._order.tiers:
            return
        leads = [listing for listing in self._report.listings if listing.lead]
        for url in worth_following(leads, self._query):
            if (
                url not in self._followed
                and len(self._followed) < LEADS_FOLLOWED
                and self._may_try(Tier.PAGE)
            ):
                self._followed.add(url)
                await self._try(Tier.PAGE, partial(follow, url, context=self._context))

    async def _cached(self) -> Report | None:
        request, context = self._query.request, self._context
        with self._span(Tier.CACHE):
            hit = await context.cache.find(request, self._order.platform)
            # A cached answer found under other wording must also have a match for this wording.
            if hit and not (hit.exact or has_match(request, hit.report.listings, context.clock.now())):
                hit = None
            tracing.note({span_names.CACHE_HIT: hit is not None})
        return hit.report if hit else None

    async def _ask_once(self, tier: Tier, query: Query[Any]) -> Found:
        """Asks a tier, sharing the call with any concurrent search that asks this platform the same thing."""
        context = self._context
        ask = partial(TIERS[tier].ask, query, context)
        if tier is Tier.BROWSER:  # its screenshots and messages go to one run's feed
            return await ask()
        may_be_old = Tier.CACHE in self._order.tiers
        identity = rules_for(query.request).identity(query.request)
        question = query.platform.id, tier, identity, query.reworded, query.fresh, may_be_old
        tracing.note({span_names.SHARED: context.calls.has(question)})
        return await context.calls.join(question, ask, hold=may_be_old)

    async def _try(self, tier: Tier, ask: AskPlatform) -> None:
        with self._span(tier):
            tracing.note({span_names.TOOL_FALLBACK: self._has_tried})
            self._has_tried = True
            await self._attempt(tier, ask)

    def _span(self, tier: Tier) -> AbstractContextManager[object]:
        platform = self._order.platform
        attributes = {span_names.TIER: tier.value, span_names.ACTION: self._order.action.value}
        return tracing.span(f"{tier} {platform}", Step.TIER, platform, attributes)

    async def _attempt(self, tier: Tier, ask: AskPlatform) -> None:
        context, action, party = self._context, self._order.action, TIERS[tier].party(self._query)
        is_handed = action is Action.READ  # it says nothing of how the platform treats us
        resting = (
            None if is_handed else await monitor.check_rest(party, context, by_request=action is Action.RETRY)
        )
        if resting:
            self._failed(tier, resting)
            return
        if self._is_paid(tier) and not context.paid_calls.take(party):
            why = "Not asked: this search has made its share of paid calls (MAX_PAID_CALLS_PER_SEARCH)."
            self._failed(tier, SourceFailure(Outcome.SKIPPED, why))
            return
        started = time.monotonic()
        try:
            outcome = self._answered(tier, await self._within_deadline(tier, ask))
        except SourceFailure as failure:
            outcome = failure.outcome
            self._failed(tier, failure)
            if not is_handed:
                await monitor.note_failure(party, failure, context)
        if action not in (Action.OPEN, Action.READ) and outcome is not Outcome.SKIPPED:
            seconds, now = time.monotonic() - started, context.clock.now()
            self.attempts.append(
                Attempt(platform=self._order.platform, tier=tier, outcome=outcome, seconds=seconds, at=now)
            )

    def _is_paid(self, tier: Tier) -> bool:
        """A plain search asks the web search once a shop, which MAX_PLATFORMS_PER_SEARCH already limits."""
        if tier is Tier.TAVILY:
            return self._context.is_part
        return tier is Tier.API and source_of(self._query.platform).service.metered

    async def _within_deadline(self, tier: Tier, ask: AskPlatform) -> Found:
        try:
            async with asyncio.timeout_at(self._ends):
                return await self._context.hooks.platform(tier, self._query, ask)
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
        listings = tuple(
            listing.but(tier=tier, fetched_at=listing.fetched_at or now) for listing in found.listings
        )
        quotes = sum(listing.is_quote for listing in listings)
        outcome = Outcome.OK if quotes else Outcome.EMPTY
        tracing.note({span_names.OUTCOME: outcome.value, span_names.LISTINGS: len(listings)})
        if not listings:
            tracing.caught("empty")
        counted = [
            words.count(n, kind) for n, kind in ((quotes, "listing"), (len(listings) - quotes, "lead")) if n
        ]
        detail = f"{words.listed(counted) or 'Nothing found'}. {found.detail}".strip()
        self._report = report.but(
            listings=report.listings + listings,
            usual=found.usual,
            past=found.past,
            searched=report.searched or found.searched,
        )
        # A web search that finds no quote says nothing of what the platform itself has.
        if quotes or tier is not Tier.TAVILY or report.status.outcome is Outcome.SKIPPED:
            self._set_status(outcome, tier, detail, url=found.url or report.status.url, fetched_at=now)
        return Outcome.OK if listings and tier is Tier.TAVILY else outcome  # leads are all that it can give

    def _failed(self, tier: Tier, failure: SourceFailure) -> None:
        detail = self._context.settings.redact(failure.detail)
        tracing.note({span_names.OUTCOME: failure.outcome.value})
        if failure.outcome.failed:
            tracing.failed(failure.outcome.value, detail)
            tracing.caught("deadline" if failure.outcome is Outcome.TIMEOUT else "source_failed")
        if tier is not Tier.TAVILY or self._report.status.outcome is Outcome.SKIPPED:
            self._set_status(failure.outcome, tier, detail)
        else:
            self._context.bus.say(self._order.platform, "monitor", "warning", f"Tavily: {detail}")

    def _set_status(self, outcome: Outcome, tier: Tier, detail: str, **more: object) -> None:
        status = self._report.status.but(outcome=outcome, tier=tier, detail=detail, **more)
        self._report = self._report.but(status=status)
