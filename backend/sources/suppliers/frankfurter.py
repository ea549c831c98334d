"""Daily reference exchange rates from Frankfurter, which needs no key."""

from decimal import Context, Decimal

from backend.core.failure import unreadable
from backend.domain.money import Rate
from backend.sources.source import Service, ServiceClient

FRANKFURTER = Service("frankfurter", "https://api.frankfurter.dev")
# It rounds to five decimals, which leaves a smaller rate with too few digits.
SMALLEST_EXACT = Decimal("0.01")
SIX_DIGITS = Context(prec=6)


async def fetch_rate(client: ServiceClient, base: str, quote: str) -> Rate:
    """One pair a call, since one unknown currency fails a call for several."""
    rate = await _published(client, base, quote)
    if rate.rate < SMALLEST_EXACT:
        reverse = await _published(client, quote, base)
        inverse = SIX_DIGITS.divide(1, reverse.rate) if reverse.rate else reverse.rate
        rate = rate.but(rate=inverse, date=reverse.date)
    if not rate.rate:
        raise unreadable(f"it is not a rate from {base} to {quote}")
    return rate


async def _published(client: ServiceClient, base: str, quote: str) -> Rate:
    reply = await client.send("GET", f"/v2/rate/{base}/{quote}")
    try:
        rate = Rate.model_validate(reply.data())
    except ValueError:
        raise unreadable("it is not a rate") from None
    if (rate.base, rate.quote) != (base, quote) or rate.rate < 0:
        raise unreadable(f"it is not a rate from {base} to {quote}")
    return rate
