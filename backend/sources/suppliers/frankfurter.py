"""Daily reference exchange rates from Frankfurter, which needs no key."""

from backend.market.money import Rate
from backend.sources.failure import unreadable
from backend.sources.source import Line, Service

FRANKFURTER = Service("frankfurter", "https://api.frankfurter.dev")


async def fetch_rate(line: Line, base: str, quote: str) -> Rate:
    """One pair a call, since one unknown currency fails a call for several."""
    reply = await line.send("GET", f"/v2/rate/{base}/{quote}")
    try:
        rate = Rate.model_validate(reply.data())
    except ValueError:
        raise unreadable("it is not a rate") from None
    if (rate.base, rate.quote) != (base, quote) or rate.rate <= 0:
        raise unreadable(f"it is not a rate from {base} to {quote}")
    return rate
