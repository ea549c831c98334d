"""One check of one watch: claim it, fetch prices, confirm any alert with a second fetch, and store the outcome."""

import logging
from datetime import datetime, timedelta
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from backend.core.settings import Settings
from backend.domain.offer import DOUBTFUL_PRICE, NOT_IN_STOCK
from backend.domain.request import ProductRequest
from backend.domain.watching import Look, News, is_over, news_in, remembered
from backend.engine.engine import Engine
from backend.features.watches import messages, record
from backend.features.watches.allowance import CallAllowance
from backend.features.watches.delivery import default_address
from backend.features.watches.links import look_at_link
from backend.features.watches.owners import is_shut_out
from backend.features.watches.searching import look_at_search
from backend.features.watches.values import Alert, Point, StoredWatch
from backend.runs.lifecycle import GRACE_SECONDS

FAILURES_TO_TELL = 3
MOST_SECOND_LOOKS = 2
PUT_OFF = "A paid source was left out, to stay within VOUCH_WATCH_PAID_CALLS."
NOBODY_TO_ASK = "No platform can be asked for this on a timer. `vouch doctor` says what a key would add."
UNANSWERED = "So today's price is not known."
Verdict = Literal["checked", "unanswered", "busy", "suspended"]
Looks = dict[str | None, Look]
"""The first look at a search under None, and each second look under its platform."""
log = logging.getLogger(__name__)


class Outcome(NamedTuple):
    verdict: Verdict
    alert: Alert | None = None
    put_off: bool = False


async def check(
    engine: Engine, watch_id: str, due_by: datetime | None, allowance: CallAllowance, looks: Looks
) -> Outcome:
    """With `due_by`, only if it is due by then. `looks` is shared by the watches of one search."""
    settings = engine.settings
    seconds = (1 + MOST_SECOND_LOOKS) * settings.search_timeout_seconds + GRACE_SECONDS
    if (claim := await engine.store.run(lambda db: record.claim(db, watch_id, seconds, due_by))) is None:
        return Outcome("busy")
    kept, alert, look = claim.kept, None, Look()
    is_suspended = is_shut_out(kept.owner, settings)
    if is_over(kept.watch.request, engine.clock.now().astimezone(ZoneInfo(kept.buyer.timezone))):
        ended = kept.watch.but(status="ended", detail="Its date has passed.", next_check_at=None)
        kept = kept.but(watch=ended, failures=0)
    elif is_suspended:
        await allowance.for_look(watch_id, 0)  # or it would hold its place in the queue for paid calls
        kept = kept.but(watch=kept.watch.but(next_check_at=_next_check(settings, engine.clock.now())))
    else:
        look = await _confirmed_look(engine, kept, settings, allowance, looks)
        kept, alert = concluded(kept, look, settings, engine.clock.now())
    if alert and (claim.has_address or default_address(kept, settings)):
        alert = alert.but(delivery="pending")
    if not await engine.store.run(lambda db: record.settle(db, claim.token, kept, alert)):
        return Outcome("busy")
    if is_suspended:
        return Outcome("suspended")
    return Outcome("unanswered" if kept.failures else "checked", alert, look.put_off)


async def look_at(
    engine: Engine, kept: StoredWatch, settings: Settings, allowance: CallAllowance, again: str | None = None
) -> Look:
    """Fetches all offers that meet the watch's request, even where only one thing is watched."""
    watch = kept.watch

    async def grant(wanted: int) -> int:
        if again:
            return sum([await allowance.for_second_look() for _ in range(wanted)])
        return await allowance.for_look(watch.id, wanted)

    settings = settings.but(vouch_on_timer=True)
    if kept.from_command_line:
        settings = settings.but(typed_urls=(*filter(None, (watch.url, *(page.url for page in kept.pages))),))
    if watch.url and isinstance(watch.request, ProductRequest):
        return await look_at_link(engine, watch.url, watch.request, settings)
    return await look_at_search(engine, kept, settings, grant, again)


def noted(
    kept: StoredWatch, look: Look, settings: Settings, now: datetime, *, alerted: bool = False
) -> StoredWatch:
    """The watch after a look, and with its next check set."""
    watch, offer = kept.watch, look.cheapest()
    failures = 0 if look.answered else kept.failures
    if not (look.answered or look.put_off):
        failures += 1
    watch = watch.but(wish=watch.wish.starting_at(offer.total if offer else None))
    memory = remembered(kept.memory, look, watch.wish, now, alerted=alerted)
    if offer and offer.total:
        is_level = len(watch.trail) > 1 and watch.trail[-2].total == watch.trail[-1].total == offer.total
        earlier = watch.trail[:-1] if is_level else watch.trail
        watch = watch.but(trail=(*earlier, Point(at=now, total=offer.total)))
    watch = watch.but(
        status="failing" if failures >= FAILURES_TO_TELL else "active",
        detail=settings.redact(_detail(look)),
        offer=offer if look.answered else watch.offer,
        lowest=memory.lowest,
        checked_at=watch.checked_at if look.put_off and not look.answered else now,
        next_check_at=_next_check(settings, now),
    )
    return kept.but(watch=watch, memory=memory, failures=failures)


def _next_check(settings: Settings, now: datetime) -> datetime:
    return now + timedelta(hours=settings.vouch_watch_hours)


def concluded(
    kept: StoredWatch, look: Look, settings: Settings, now: datetime
) -> tuple[StoredWatch, Alert | None]:
    news, offer = news_in(look, kept.watch.wish, kept.memory), look.cheapest()
    after = noted(kept, look, settings, now, alerted=news is not None and news.offer is offer)
    if not look.put_off:
        after = after.but(checked_in_full_at=now)
    if news:
        kind, offer = news
        title, text = messages.about_offer(kept.watch, kind, offer)
    elif kept.failures < after.failures == FAILURES_TO_TELL:
        kind = News.FAILING
        title, text = messages.about_failures(kept.watch, after.failures, after.watch.detail)
    else:
        return after, None
    number = kept.alerts_made + 1
    alert = Alert(
        watch_id=kept.watch.id, number=number, kind=kind, at=now, title=title, text=text, offer=offer
    )
    return after.but(alerts_made=number), alert


async def _confirmed_look(
    engine: Engine, kept: StoredWatch, settings: Settings, allowance: CallAllowance, looks: Looks
) -> Look:
    """Fetches prices, and fetches again to confirm anything that would raise an alert."""

    async def shared_look(again: str | None = None) -> Look:
        if again not in looks:
            looks[again] = await look_at(engine, kept, settings, allowance, again)
        elif again is None:
            await allowance.for_look(kept.watch.id, 0)  # another watch holds this search's place in the queue
        return looks[again].only(kept.thing, kept.watch.request)

    try:
        look = await shared_look()
        asked_twice: set[str] = set()
        while news := news_in(look, kept.watch.wish, kept.memory):
            if (platform := news.offer.platform) in asked_twice:
                break
            second = await shared_look(platform) if len(asked_twice) < MOST_SECOND_LOOKS else Look()
            asked_twice.add(platform)
            look = look.corrected(platform, second)
    except Exception as error:  # counted as a failure, or the watch would be tried for ever and never say so
        log.debug("The check failed", exc_info=True)
        return Look(problems=(f"Vouch itself failed ({type(error).__name__}).",))
    return look


def _detail(look: Look) -> str:
    if not (look.answered or look.problems or look.put_off):
        return NOBODY_TO_ASK
    lacking = "Sold out." if look.sold_out else "Nothing on offer meets the request."
    catches = cheapest.catches if (cheapest := look.cheapest()) else ()
    parts = (
        lacking if look.answered and not look.offers else "",
        *(caveat.text for caveat in catches if caveat.kind in (NOT_IN_STOCK, DOUBTFUL_PRICE)),
        PUT_OFF if look.put_off else "",
        *look.problems,
        UNANSWERED if look.problems and not look.answered else "",
    )
    return " ".join(filter(None, parts))
