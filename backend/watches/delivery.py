"""Delivers the alerts that are waiting, and tries a failed one again later."""

import asyncio
from datetime import datetime, timedelta

from backend.ask import Refused
from backend.engine import Engine
from backend.settings import Settings
from backend.watches import record
from backend.watches.addresses import send, vetted
from backend.watches.values import Alert, Kept

FIRST_WAIT = timedelta(minutes=1)
LONGEST_WAIT = timedelta(hours=6)
GIVE_UP_AFTER = timedelta(days=3)
FEWEST_ATTEMPTS = 5
SEND_SECONDS = 60
CLAIM_SECONDS = 2 * SEND_SECONDS


def default_address(kept: Kept, settings: Settings) -> str | None:
    secret = settings.vouch_notify_url
    return secret.get_secret_value() if secret and kept.by_operator else None


async def deliver(engine: Engine, watch_id: str, number: int, due_by: datetime | None) -> Alert | None:
    """The alert as it then stands. None if another process has it, or has delivered it."""
    parcel = await engine.store.run(
        lambda db: record.claim_alert(db, watch_id, number, CLAIM_SECONDS, due_by)
    )
    if parcel is None:
        return None
    problem = await _attempt(parcel, engine.environment.settings())
    alert, now = parcel.alert.but(attempts=parcel.alert.attempts + 1, problem=problem), engine.clock.now()
    again_at = None
    if problem is None:
        alert = alert.but(delivery="sent")
    elif now - alert.at > GIVE_UP_AFTER and alert.attempts >= FEWEST_ATTEMPTS:
        alert = alert.but(delivery="failed")
    else:
        again_at = now + min(FIRST_WAIT * 2 ** min(alert.attempts - 1, 16), LONGEST_WAIT)
    await engine.store.run(lambda db: record.settle_alert(db, parcel.token, alert, again_at))
    return alert


async def _attempt(parcel: record.Parcel, settings: Settings) -> str | None:
    """What went wrong, if anything did."""
    if (address := parcel.address or default_address(parcel.kept, settings)) is None:
        return "VOUCH_NOTIFY_URL is no longer set."
    try:
        async with asyncio.timeout(SEND_SECONDS):
            # Vetted again: a name that was public when the watch was made may point inwards now.
            sender = await vetted(address, settings, by_operator=parcel.kept.by_operator)
            if await send(sender, parcel.alert.title, parcel.alert.text):
                return None
    except Refused as refusal:
        return str(refusal) if parcel.address else f"VOUCH_NOTIFY_URL: {refusal}"
    except TimeoutError:
        return "The service did not answer in time."
    return "The service could not be reached, or did not accept it."
