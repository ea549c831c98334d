"""Delivers the alerts that are waiting, and tries a failed one again later."""

from datetime import datetime, timedelta

from backend.core.settings import Settings, revealed
from backend.engine.engine import Engine
from backend.features.watches import record
from backend.features.watches.addresses import Unanswered, send, vetted
from backend.features.watches.owners import acts_as_operator, is_shut_out
from backend.features.watches.values import Alert, Delivery, StoredWatch
from backend.runs.commands import Refused

FIRST_WAIT = timedelta(minutes=1)
LONGEST_WAIT = timedelta(hours=6)
GIVE_UP_AFTER = timedelta(days=3)
FEWEST_ATTEMPTS = 5
CLAIM_SECONDS = 120


def default_address(kept: StoredWatch, settings: Settings) -> str | None:
    return revealed(settings.vouch_notify_url) if acts_as_operator(kept, settings) else None


async def deliver(engine: Engine, watch_id: str, number: int, due_by: datetime | None) -> Alert | None:
    """Delivers an alert and returns its new state. None if another process has claimed it, or has delivered it."""
    claimed = await engine.store.run(
        lambda db: record.claim_alert(db, watch_id, number, CLAIM_SECONDS, due_by)
    )
    if claimed is None:
        return None
    delivery, problem = await _attempt(claimed, engine.settings)
    alert, now = claimed.alert.but(attempts=claimed.alert.attempts + 1, problem=problem), engine.clock.now()
    again_at = None
    if delivery != "pending":
        alert = alert.but(delivery=delivery)
    elif now - alert.at > GIVE_UP_AFTER and alert.attempts >= FEWEST_ATTEMPTS:
        alert = alert.but(delivery="failed")
    else:
        again_at = now + min(FIRST_WAIT * 2 ** min(alert.attempts - 1, 16), LONGEST_WAIT)
    await engine.store.run(lambda db: record.settle_alert(db, claimed.token, alert, again_at))
    return alert


async def _attempt(claimed: record.ClaimedAlert, settings: Settings) -> tuple[Delivery, str | None]:
    """Tries one delivery. Returns the alert's new delivery state, and the problem if there was one."""
    if is_shut_out(claimed.kept.owner, settings):
        return "failed", "Its owner was no longer let in."
    if (address := claimed.address or default_address(claimed.kept, settings)) is None:
        return "pending", "VOUCH_NOTIFY_URL is no longer set, or its owner is no longer an operator."
    try:
        # Vetted again: a name that was public when the watch was made may point inwards now.
        sender = await vetted(address, settings, by_operator=acts_as_operator(claimed.kept, settings))
        if await send(sender, claimed.alert.title, claimed.alert.text):
            return "sent", None
    except Refused as refusal:
        return "pending", str(refusal) if claimed.address else f"VOUCH_NOTIFY_URL: {refusal}"
    except Unanswered:
        return "unconfirmed", "The service did not answer. It may have the alert, so it is not sent again."
    return "pending", "The service could not be reached, or did not accept it."
