"""One check of one watch: claim it, look, confirm any news live, and keep what was learnt."""

import logging
from datetime import datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from backend.engine import Engine
from backend.lifecycle import GRACE_SECONDS
from backend.market.request import ProductRequest
from backend.market.watching import Look, News, is_over, news_in, remembered
from backend.settings import Settings
from backend.watches import allowance, messages, record
from backend.watches.delivery import default_address
from backend.watches.links import look_at_link
from backend.watches.searching import look_at_search
from backend.watches.values import Alert, Kept, Point

FAILURES_TO_TELL = 3
MOST_SECOND_LOOKS = 2
POINTS_KEPT = 240
PUT_OFF = "A paid source was left out: today's VOUCH_WATCH_PAID_CALLS are spent."
NOBODY_TO_ASK = "No platform can be asked for this on a timer. `vouch doctor` says what a key would add."
UNANSWERED = "So today's price is not known."
Verdict = Literal["checked", "unanswered", "busy"]
log = logging.getLogger(__name__)


async def check(engine: Engine, watch_id: str, *, scheduled: bool) -> tuple[Verdict, Alert | None]:
    settings = engine.environment.settings()
    seconds = (1 + MOST_SECOND_LOOKS) * settings.search_timeout_seconds + GRACE_SECONDS
    due_by = engine.clock.now() if scheduled else None
    if (claim := await engine.store.run(lambda db: record.claim(db, watch_id, seconds, due_by))) is None:
        return "busy", None
    kept, alert = claim.kept, None
    if is_over(kept.watch.request, engine.clock.now().astimezone(ZoneInfo(kept.buyer.timezone))):
        ended = kept.watch.but(status="ended", detail="Its date has passed.", next_check_at=None)
        kept = kept.but(watch=ended, failures=0)
    else:
        look = await _confirmed_look(engine, kept, settings, scheduled)
        kept, alert = concluded(kept, look, settings, engine.clock.now())
    if alert and (claim.has_address or default_address(kept, settings)):
        alert = alert.but(delivery="pending")
    if not await engine.store.run(lambda db: record.settle(db, claim.token, kept, alert)):
        return "busy", None
    return "unanswered" if kept.failures else "checked", alert


async def look_at(
    engine: Engine, kept: Kept, settings: Settings, *, scheduled: bool, again: str | None = None
) -> Look:
    """Only a scheduled check draws on the allowance. One that a person asks for is as any other search."""
    watch, cap, now = kept.watch, settings.vouch_watch_paid_calls, engine.clock.now()

    async def purse(wanted: int) -> int:
        if not scheduled:
            return wanted
        if again:  # of one platform, so it wants one call or none
            return 1 if wanted and await engine.store.run(lambda db: allowance.spend(db, cap, now)) else 0
        return await engine.store.run(lambda db: allowance.spend_on_look(db, watch.id, wanted, cap, now))

    settings = settings.but(vouch_on_timer=True)
    if kept.from_command_line:
        settings = settings.but(typed_urls=(*filter(None, (watch.url, *(page.url for page in kept.pages))),))
    if watch.url and isinstance(watch.request, ProductRequest):
        return await look_at_link(engine, watch.url, watch.request, settings)
    return (await look_at_search(engine, kept, settings, purse, again)).only(kept.thing, watch.request)


def noted(kept: Kept, look: Look, settings: Settings, now: datetime, *, alerted: bool = False) -> Kept:
    """The watch after a look, and with its next check set."""
    watch, offer = kept.watch, look.cheapest()
    failures = 0 if look.answered else kept.failures
    if not (look.answered or look.put_off):
        failures += 1
    memory = remembered(kept.memory, look, watch.wish, now, alerted=alerted)
    seen = (Point(at=now, total=offer.total),) if offer and offer.total else ()
    watch = watch.but(
        status="failing" if failures >= FAILURES_TO_TELL else "active",
        detail=settings.redact(_detail(look)),
        offer=offer if look.answered else watch.offer,
        lowest=memory.lowest,
        trail=(watch.trail + seen)[-POINTS_KEPT:],
        checked_at=now,
        next_check_at=now + timedelta(hours=settings.vouch_watch_hours),
    )
    return kept.but(watch=watch, memory=memory, failures=failures)


def concluded(kept: Kept, look: Look, settings: Settings, now: datetime) -> tuple[Kept, Alert | None]:
    offer = look.cheapest()
    kind = news_in(offer, kept.watch.wish, kept.memory) if offer else None
    after = noted(kept, look, settings, now, alerted=kind is not None)
    if kind and offer:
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


async def _confirmed_look(engine: Engine, kept: Kept, settings: Settings, scheduled: bool) -> Look:
    """A look whose cheapest offer, if it is news, has been seen twice."""
    try:
        look = await look_at(engine, kept, settings, scheduled=scheduled)
        asked_twice: set[str] = set()
        while (offer := look.cheapest()) and news_in(offer, kept.watch.wish, kept.memory):
            if offer.platform in asked_twice:
                break
            second = Look()
            if len(asked_twice) < MOST_SECOND_LOOKS:
                second = await look_at(engine, kept, settings, scheduled=scheduled, again=offer.platform)
            asked_twice.add(offer.platform)
            look = look.corrected(offer.platform, second)
    except Exception as error:  # counted as a failure, or the watch would be tried for ever and never say so
        log.debug("The check failed", exc_info=True)
        return Look(problems=(f"Vouch itself failed ({type(error).__name__}).",))
    return look


def _detail(look: Look) -> str:
    if not (look.answered or look.problems or look.put_off):
        return NOBODY_TO_ASK
    lacking = "Sold out." if look.sold_out else "Nothing on offer meets the request."
    parts = (
        lacking if look.answered and not look.offers else "",
        PUT_OFF if look.put_off else "",
        *look.problems,
        UNANSWERED if look.problems and not look.answered else "",
    )
    return " ".join(filter(None, parts))
