"""Wording about watches that the terminal and the page share."""

from datetime import datetime
from zoneinfo import ZoneInfo

from backend.domain import words
from backend.domain.insights import short
from backend.domain.local_times import localised
from backend.features.watches import Alert, Watch
from backend.features.watches.messages import wished


def condition(watch: Watch) -> str:
    where = f"to {watch.notify}" if watch.notify else "here only, with no address"
    said = f"Alerts {wished(watch.wish, watch.request.country)} · {where}"
    assumed = "; ".join(watch.request.assumptions)
    return f"{said} · assumed: {assumed}" if assumed else said


def total(watch: Watch) -> str:
    offer = watch.offer
    return offer.total.written(watch.request.country) if offer and offer.total else "No price"


def price(watch: Watch) -> str:
    offer = watch.offer
    last = f"{short(offer.title)}, {total(watch)} from {offer.seller}" if offer else total(watch)
    return last + (f" · lowest seen {watch.lowest.written(watch.request.country)}" if watch.lowest else "")


def schedule(watch: Watch, now: datetime, timezone: str) -> str:
    checked = f"Checked {words.ago(now - watch.checked_at)}" if watch.checked_at else "Not checked yet"
    if (due := watch.next_check_at) is None:
        return checked
    return f"{checked} · next check {'is due' if due <= now else moment(due, timezone, watch)}"


def delivery(alert: Alert) -> str:
    tries = words.count(alert.attempts, "try", "tries")
    return {
        "none": "Not sent: the watch has no address.",
        "sent": "Sent.",
        "unconfirmed": f"Sent, but not confirmed. {alert.problem}",
        "pending": f"Not delivered after {tries}, and will be tried again. {alert.problem}"
        if alert.attempts
        else "Being sent.",
        "failed": f"Given up after {tries}. {alert.problem}",
    }[alert.delivery]


def put_off(count: int) -> str:
    watches = words.count(count, "watch was", "watches were")
    return (
        f"{watches} checked without SerpApi, to stay within VOUCH_WATCH_PAID_CALLS. "
        "Going past that costs a call for each different search, and another to confirm a drop."
    )


def moment(at: datetime, timezone: str, watch: Watch) -> str:
    local = at.astimezone(ZoneInfo(timezone))
    return localised(f"{words.day(local.date())}, {local:%H:%M}", watch.request.country)
