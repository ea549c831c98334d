"""A request's budget as a supplier's price filter."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from backend.core.failure import SourceFailure
from backend.domain.request import BaseRequest
from backend.domain.totals import ceiling
from backend.sources.source import ServiceClient
from backend.sources.suppliers.frankfurter import FRANKFURTER, fetch_rate

RATE_SECONDS = 2
# The rate that converts the offers back is rounded, and may be another day's.
RATE_MARGIN = Decimal("1.02")


async def highest_total(request: BaseRequest, client: ServiceClient) -> Decimal | None:
    """The budget for the whole party and stay, in the currency asked for. None without a budget or a rate."""
    if (limit := ceiling(request)) is None or limit.currency == request.currency:
        return limit.amount if limit else None
    if FRANKFURTER.obstacle(client.settings) is None:
        with suppress(SourceFailure, TimeoutError):
            async with asyncio.timeout(RATE_SECONDS):
                rate = await fetch_rate(
                    replace(client, service=FRANKFURTER), limit.currency, request.currency
                )
            return rate.convert(limit).amount * RATE_MARGIN
    return None
