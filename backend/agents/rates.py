"""Finds the exchange rates that a platform's report needs."""

import asyncio
from datetime import timedelta
from functools import partial

from backend.agents.context import Context
from backend.core import tracing
from backend.core.failure import SourceFailure
from backend.domain.listing import Report
from backend.domain.money import Rate
from backend.sources.suppliers.frankfurter import FRANKFURTER, fetch_rate

RATE_LIFETIME = timedelta(hours=6)
RATE_SECONDS = 3


async def with_rates(report: Report, currency: str, context: Context) -> Report:
    """A rate that cannot be had is left out, and its offers stay in their own currency."""
    foreign = {listing.price.currency for listing in report.listings if listing.price and listing.is_quote}
    missing = sorted(foreign - {currency} - {rate.base for rate in report.rates})
    rates = await asyncio.gather(*(_rate(base, currency, context) for base in missing))
    return report.but(rates=(*report.rates, *filter(None, rates)))


async def _rate(base: str, quote: str, context: Context) -> Rate | None:
    if known := await context.memos.recall(Rate, (base, quote)):
        return known
    if (problem := FRANKFURTER.obstacle(context.settings)) is None:
        try:
            with tracing.tool_span("convert_currency"):
                async with asyncio.timeout(min(RATE_SECONDS, context.deadline.left())):
                    rate = await context.hooks.rate(
                        partial(fetch_rate, context.client(FRANKFURTER), base, quote)
                    )
        except (SourceFailure, TimeoutError) as failure:
            tracing.caught("no_rate")
            problem = str(failure) or "It did not answer in time."
        else:
            context.bus.say(
                "frankfurter", "aggregate", "rate", f"1 {base} = {rate.rate:f} {quote} on {rate.date}", rate
            )
            await context.memos.keep(rate, (base, quote), RATE_LIFETIME)
            return rate
    context.bus.say("monitor", "you", "warning", f"No rate from {base} to {quote}. {problem}")
    return None
