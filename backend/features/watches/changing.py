"""What pausing, resuming and changing do to a watch."""

from datetime import datetime
from zoneinfo import ZoneInfo

from backend.domain.watching import Look, is_over, news_in
from backend.features.watches.checking import FAILURES_TO_TELL
from backend.features.watches.drafting import wish_of
from backend.features.watches.values import StoredWatch, WatchChange
from backend.runs.commands import Refused


def changed(kept: StoredWatch, change: WatchChange, now: datetime) -> StoredWatch:
    """Its prices and alerts stay. The address is not this function's concern."""
    watch = kept.watch
    if watch.status == "ended" or is_over(watch.request, now.astimezone(ZoneInfo(kept.buyer.timezone))):
        raise Refused("Its date has passed, so that watch can only be removed.")
    kept = _with_conditions(kept, change, now)
    if "paused" not in change.model_fields_set or change.paused == (watch.status == "paused"):
        return kept
    if change.paused:
        return kept.but(watch=kept.watch.but(status="paused", next_check_at=None))
    status = "failing" if kept.failures >= FAILURES_TO_TELL else "active"
    return kept.but(watch=kept.watch.but(status=status, next_check_at=now))


def _with_conditions(kept: StoredWatch, change: WatchChange, now: datetime) -> StoredWatch:
    watch, old, offer = kept.watch, kept.watch.wish, kept.watch.offer
    wish = wish_of(change, watch.request, old).starting_at(offer.total if offer else None)
    if (wish.below, wish.drop) == (old.below, old.drop):
        return kept.but(watch=watch.but(wish=wish))
    memory = kept.memory.but(told=None)  # nothing has been said about the new target
    is_met = offer and watch.next_check_at and news_in(Look(offers=(offer,)), wish, memory)
    due = now if is_met else watch.next_check_at
    return kept.but(watch=watch.but(wish=wish, next_check_at=due), memory=memory)
