"""One platform's search over flexible dates, within its allowance of calls and the round's deadline."""

import asyncio
import time
from collections.abc import Callable
from zoneinfo import ZoneInfo

from backend.agents.cascade import Cascade
from backend.agents.context import Context
from backend.agents.rates import with_rates
from backend.agents.state import Order
from backend.domain.calendar import ranges, spread
from backend.domain.compare import compare
from backend.domain.details import Flight
from backend.domain.listing import Listing, Outcome, PlatformStatus, Report, Tier
from backend.domain.money import Rate
from backend.domain.request import BaseRequest, Dates, Flexible
from backend.domain.slots import filed
from backend.domain.totals import aggregate
from backend.memory.track_record import Attempt
from backend.sources.tiers.api import source_of

# A browser is too slow to send for each date, and a web search gives no quotes.
FOR_EACH_DATE = (Tier.CACHE, Tier.API, Tier.PAGE)
MOST_FREE_CALLS = 18
MOST_CALLS_WITH_RANGES = 12
"""Ranges already cover every date, so further calls only fill in the calendar."""
MOST_PAGES = 3
AT_ONCE = 6
SHORTEST_CALL_SECONDS = 0.3
POST_EVERY_SECONDS = 1
# A range's reply of this many may have been cut off, so a date that is missing from it is not known to be empty.
FULL_REPLY = 10


class Sweep:
    def __init__(
        self,
        order: Order,
        request: BaseRequest,
        context: Context,
        post: Callable[[list[Report]], None],
    ) -> None:
        """`post` is given the reports so far, now and then."""
        self.attempts: list[Attempt] = []
        self._request, self._context, self._post = request, context, post
        self._order = order.but(tiers=tuple(t for t in order.tiers if t in FOR_EACH_DATE))
        self._platform = context.platforms(request)[order.platform]
        self._source = source_of(self._platform) if Tier.API in order.tiers else None
        self._found: dict[Dates, Report] = {}
        self._fetched: list[tuple[BaseRequest, Report]] = []
        self._rates: dict[str, Rate | None] = {}
        self._slots = asyncio.Semaphore((self._source and self._source.at_once) or AT_ONCE)
        self._rating = asyncio.Lock()
        self._ends = self._posted = 0.0

    async def run(self, flexible: Flexible, seconds: float) -> list[Report]:
        """Returns a report for every combination of dates, if only to say why it was not tried."""
        context, self._ends = self._context, time.monotonic() + seconds
        combinations = flexible.combinations()
        today = context.clock.now().astimezone(ZoneInfo(context.settings.vouch_timezone)).date()
        wanted = spread([dates for dates in combinations if dates.start_date >= today], self._request.dates)
        cached = await self._from_cache(wanted)
        calls, limit = self._allowance()
        runs = ranges(wanted, flexible, self._source.longest_range if self._source else 1)[:calls]
        if runs:
            calls = min(calls, MOST_CALLS_WITH_RANGES)
            limit = "It listed better fares for the days around, and nothing that fits for this one."
        settled = await asyncio.gather(
            *(self._ask_range(run, flexible) for run in runs if not cached >= set(run))
        )
        # The choice of dates does not depend on the cache, so that a repeat calls nothing.
        singles = [dates for dates in wanted if not any(dates in each for each in settled)][
            : max(calls - len(runs), 0)
        ]
        await asyncio.gather(
            *(self._ask_one(dates, n < MOST_PAGES) for n, dates in enumerate(singles) if dates not in cached)
        )
        await self._keep()
        for dates in combinations:
            if dates not in self._found:
                self._skip(dates, limit if dates in wanted else "That date has passed.")
        return list(self._found.values())

    def _allowance(self) -> tuple[int, str]:
        """How many calls it may make, and what to say of the dates beyond them."""
        if self._source and self._source.service.metered:
            whole = self._context.settings.max_paid_calls_per_search
            return (
                self._context.paid_calls.most,
                f"Its calls are paid for, and MAX_PAID_CALLS_PER_SEARCH is {whole}.",
            )
        if self._source:
            most = (
                min(limit.calls, MOST_FREE_CALLS) if (limit := self._platform.rate_limit) else MOST_FREE_CALLS
            )
            return most, f"It is asked at most {most} times in one search."
        if Tier.PAGE in self._order.tiers:
            return MOST_PAGES, f"At most {MOST_PAGES} of its pages are read in one search."
        return 0, "It needs a browser or a web search, which is not sent for each date. Choose a date."

    async def _from_cache(self, wanted: list[Dates]) -> set[Dates]:
        for dates in wanted if Tier.CACHE in self._order.tiers else ():
            if hit := await self._context.cache.find(self._request.on(dates), self._platform.id):
                await self._file(dates, hit.report)
        return set(self._found)

    async def _ask_one(self, dates: Dates, may_read_page: bool) -> None:
        tiers = tuple(tier for tier in self._order.tiers if may_read_page or tier is not Tier.PAGE)
        if report := await self._ask(self._request.on(dates), tiers, [dates]):
            await self._file(dates, report)

    async def _ask_range(self, run: list[Dates], flexible: Flexible) -> list[Dates]:
        """Asks for a range of dates in one call. Returns the dates that then need no call of their own."""
        nights = None if flexible.returns else flexible.nights
        span = Flexible(
            earliest=run[0].start_date, latest=run[-1].start_date, weekdays=flexible.weekdays, nights=nights
        )
        tiers = tuple(tier for tier in self._order.tiers if tier is not Tier.PAGE)
        if (report := await self._ask(self._request.on(run[0]).but(flexible=span), tiers, run)) is None:
            return run
        shares = {dates: list[Listing]() for dates in run}
        for listing in report.listings:  # a fare for a day outside the range is checked against the first
            flight = listing.details
            day = flight.outbound.first.departs.date() if isinstance(flight, Flight) else None
            shares[next((dates for dates in run if dates.start_date == day), run[0])].append(listing)
        may_be_partial = len(report.listings) >= FULL_REPLY or 0 < len(shares[run[0]]) == len(report.listings)
        # A source may count a stay's nights in its own way, so a date that it leaves out is not known to be empty.
        may_be_partial |= nights is not None and report.status.outcome.answered
        settled = [
            dates for dates in run if not may_be_partial or self._has_fit(dates, report, shares[dates])
        ]
        for dates in settled:
            status = report.status.but(url=self._link(dates))
            if status.outcome.answered:
                status = status.but(outcome=Outcome.OK if shares[dates] else Outcome.EMPTY)
            if dates not in self._found:  # the answer for that day alone is fuller
                await self._file(dates, report.but(status=status, listings=tuple(shares[dates])))
        return settled

    def _has_fit(self, dates: Dates, report: Report, listings: list[Listing]) -> bool:
        request = self._request.on(dates)
        offers = aggregate(request, [report.but(listings=tuple(listings))])
        return compare(request, offers, self._context.clock.now()).pick is not None

    async def _ask(self, request: BaseRequest, tiers: tuple[Tier, ...], about: list[Dates]) -> Report | None:
        async with self._slots:
            if (seconds := self._ends - time.monotonic()) < SHORTEST_CALL_SECONDS:
                for dates in about:
                    if dates not in self._found:
                        self._skip(dates, "Time ran out. Search again, or raise SEARCH_TIMEOUT_SECONDS.")
                return None
            cascade = Cascade(self._order.but(tiers=tiers), request, self._context, seconds)
            report = await cascade.walk()
        self.attempts += cascade.attempts
        self._fetched.append((request, report))
        return report

    async def _file(self, dates: Dates, report: Report) -> None:
        async with self._rating:  # each rate is asked for once, even if that fails
            new = tuple(row for row in report.listings if row.price and row.price.currency not in self._rates)
            rated = await with_rates(
                report.but(listings=new, rates=()), self._request.currency, self._context
            )
            self._rates |= {row.price.currency: None for row in new if row.price and row.is_quote}
            self._rates |= {rate.base: rate for rate in rated.rates}
        self._found[dates] = filed(report.but(rates=tuple(filter(None, self._rates.values()))), dates)
        if report.has_quotes and time.monotonic() - self._posted >= POST_EVERY_SECONDS:
            self._posted = time.monotonic()
            self._post(list(self._found.values()))

    async def _keep(self) -> None:
        """Caches the reports, unless no date has a quote: the user's next try should then ask the source again."""
        if self._context.settings.search_cache_enabled and any(r.has_quotes for r in self._found.values()):
            for request, report in self._fetched:
                await self._context.cache.keep(request, [report])

    def _skip(self, dates: Dates, why: str) -> None:
        platform = self._platform
        status = PlatformStatus(
            id=platform.id, name=platform.name, outcome=Outcome.SKIPPED, detail=why, url=self._link(dates)
        )
        self._found[dates] = filed(Report(status=status), dates)

    def _link(self, dates: Dates) -> str | None:
        return self._platform.link(self._request.on(dates)) or self._platform.home
