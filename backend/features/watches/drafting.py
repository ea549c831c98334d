"""Builds a watch with its first price from the user's command, or refuses it before anything has changed."""

import re
from decimal import Decimal
from secrets import token_hex
from typing import NamedTuple
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from backend.agents.carry_over import SAVED_NOTE
from backend.agents.scope import within_scope
from backend.agents.state import SearchState
from backend.core.handed_page import HandedPage
from backend.core.settings import Settings
from backend.core.threads import off_loop
from backend.domain.address import with_schemes
from backend.domain.answer import Status
from backend.domain.categories import RULES
from backend.domain.money import Money
from backend.domain.offer import Offer
from backend.domain.request import BaseRequest
from backend.domain.result import Result
from backend.domain.totals import LEAST, MOST, ceiling
from backend.domain.watching import Look, Wish, is_over, news_in, thing_watched
from backend.engine.engine import Engine
from backend.engine.jobs import SearchJob
from backend.features.watches.allowance import CallAllowance
from backend.features.watches.checking import look_at, noted
from backend.features.watches.links import first_look
from backend.features.watches.values import StoredWatch, Watch, WatchChange, WatchCommand
from backend.language.reader import read_request
from backend.memory.runs import Saved
from backend.pages.prices import NUMBER, Market, currency_named, read_number
from backend.runs.commands import LINK, Refused, SearchCommand
from backend.runs.lifecycle import new_id

SCALES = {"k": 1000, "lakh": 100_000, "lakhs": 100_000}
SCALE = re.compile(rf"\s*({'|'.join(SCALES)})\b", re.IGNORECASE)
NOT_AN_AMOUNT = "The price to wait for must be an amount above zero, such as 499.99 or 65k."
INSTEAD = "Watch the search, or the product's own link."
TRIP = "A whole trip cannot be watched. Watch its flight or its hotel."


class Target(NamedTuple):
    query: str
    request: BaseRequest
    demo: bool
    url: str | None = None
    pages: tuple[HandedPage, ...] = ()
    pick: Offer | None = None
    look: Look | None = None
    """Its prices now, where they are already in hand."""


async def drafted(
    engine: Engine, command: WatchCommand, owner: str, by_operator: bool, from_command_line: bool
) -> tuple[StoredWatch, Look | None]:
    """The watch with no price yet, and its prices if they are already in hand."""
    settings, now = await engine.settings_of(owner), engine.clock.now()
    if command.query is None:
        target = await _of_run(engine, command.run_id or "", owner)
    elif LINK.match(query := with_schemes(command.query)) and len(query.split()) == 1:
        target = await _of_link(engine, query, settings, from_command_line)
    else:
        target = await _of_sentence(engine, query, command.demo, settings)
    if target.request.flexible:
        target = await _on_best_dates(engine, target, owner, settings)
    request, only = target.request, target.pick if command.pick else None
    if command.pick and only is None:
        raise Refused("That search has no pick to watch.")
    if only and only.is_in_doubt:
        raise Refused(
            f"The pick is not known to meet your request, so a check would never find it. {INSTEAD}"
        )
    if only and any(SAVED_NOTE in note for note in only.notes):
        raise Refused(f"The pick is from a page that you saved, which cannot be checked again. {INSTEAD}")
    if request.category == "restaurant":
        raise Refused("No source quotes a restaurant's prices, so there is nothing to watch.")
    if is_over(request, now.astimezone(ZoneInfo(settings.vouch_timezone))):
        raise Refused("Its date has passed, so there is nothing to watch.")
    watch = Watch(
        id=token_hex(6),
        query=settings.redact(target.query),
        url=target.url,
        request=request,
        only=only.title if only else None,
        wish=wish_of(command.as_change, request, Wish()),
        demo=target.demo,
        created_at=now,
    )
    kept = StoredWatch(
        watch=watch,
        owner=owner,
        buyer=settings.buyer.but(country=request.country, currency=request.currency),
        by_operator=by_operator,
        thing=thing_watched(request, only) if only else None,
        pages=target.pages,
        from_command_line=from_command_line,
    )
    return kept, target.look


async def first_priced(engine: Engine, kept: StoredWatch, look: Look | None) -> StoredWatch:
    settings, watch, now = engine.settings, kept.watch, kept.watch.created_at
    look = look or await look_at(engine, kept, settings, CallAllowance())
    look = look.only(kept.thing, watch.request)
    kept = noted(kept, look, settings, now).but(failures=0)
    if news_in(look, watch.wish, kept.memory):
        detail = "It is below your price already. The next check will confirm that, and alert you."
        return kept.but(watch=kept.watch.but(detail=detail, next_check_at=now))
    return kept


def amount_in(text: str, request: BaseRequest) -> Money:
    """Such as 499.99, $1,299, 1 299 kr or 65k. Nothing but a currency may stand beside the number."""
    currency = request.currency
    if (number := NUMBER.search(text)) is None:
        raise Refused(NOT_AN_AMOUNT)
    amount = read_number(number[0], currency) or Decimal(0)
    before, after = text[: number.start()], text[number.end() :]
    if scale := SCALE.match(after):
        amount, after = amount * SCALES[scale[1].lower()], after[scale.end() :]
    signs = filter(None, (before.strip(), after.strip().removesuffix("/-")))
    named = [_currency(sign, Market(country=request.country, currency=currency)) for sign in signs]
    if None in named or not LEAST <= amount < MOST:
        raise Refused(NOT_AN_AMOUNT)
    if other := next((name for name in named if name != currency), None):
        raise Refused(
            f"This watch compares totals in {currency}, so give the price in {currency}, not {other}."
        )
    # In its shortest form, so that 500 and 500.00 make the same watch.
    return Money(amount=Decimal(f"{amount.normalize():f}"), currency=currency)


def _currency(sign: str, market: Market) -> str | None:
    spellings = (sign.upper(), sign.title(), sign.lower())
    return next(filter(None, (currency_named(spelling, market) for spelling in spellings)), None)


def wish_of(change: WatchChange, request: BaseRequest, old: Wish) -> Wish:
    """`old` with the conditions that were given. Those that only stood in for none give way to a real one."""
    given = change.model_dump(include={"drop", "new_low", "in_stock"}, exclude_unset=True)
    if "below" in change.model_fields_set:
        given["below"] = None if change.below is None else amount_in(change.below, request)
    wish = (Wish() if old.is_any_news and any(given.values()) else old).but(**given)
    if not (wish.below or wish.drop or wish.new_low or wish.in_stock):
        wish = wish.but(new_low=True, in_stock=True)
    limit = ceiling(request)
    return wish.but(budget=limit if limit and limit.currency == request.currency else None)


async def _on_best_dates(engine: Engine, target: Target, owner: str, settings: Settings) -> Target:
    """Fixes flexible dates to the pick's, since checking every combination each time would soon spend any allowance."""
    pick = target.pick
    if pick is None:
        result = Result(run_id=new_id(), query=target.query, request=target.request, demo=target.demo)
        job = SearchJob(owner=owner, state=SearchState(result, settings.buyer))
        pick = (await engine.search_internally(job, settings.but(browser_use_concurrency=0))).pick
    request = target.request.on((pick and pick.dates) or target.request.dates)
    chosen = "the best of your flexible dates" if pick else "one choice of your flexible dates"
    return target._replace(request=request.but(assumptions=(*request.assumptions, chosen)), look=None)


async def _of_sentence(engine: Engine, text: str, demo: bool, settings: Settings) -> Target:
    ask = SearchCommand.model_construct(query=text).with_links_as_pages()
    query = settings.redact(ask.query)
    reading = await off_loop(lambda: read_request(query, settings.buyer, engine.clock.now()))
    if reading.request.category == "trip":
        raise Refused(TRIP)
    if questions := within_scope(reading.request, reading.dialogue).questions:
        raise Refused(f"That is not enough to watch. {questions[0].text}")
    return Target(query, reading.request, demo, pages=ask.pages)


async def _of_link(engine: Engine, url: str, settings: Settings, from_command_line: bool) -> Target:
    try:
        HandedPage(url=url)
    except ValidationError:
        raise Refused("That is not a usable web address.") from None
    if from_command_line:
        settings = settings.but(typed_urls=(url,))
    request, look = await first_look(engine, url, settings.buyer, settings.but(vouch_on_timer=True))
    return Target(request.product, request, demo=False, url=url, look=look)


async def _of_run(engine: Engine, run_id: str, owner: str) -> Target:
    if not isinstance(saved := await engine.find(run_id, owner), Saved):
        raise Refused(TRIP)
    result, reports = saved.result, saved.evidence.reports
    if result.status is Status.RUNNING or result.question or result.request.category not in RULES:
        raise Refused("Only a search that has finished, with no question open, can be watched.")
    handed = [report for report in reports if report.handed and report.status.id.startswith("page_")]
    urls = [report.status.url or "" for report in handed]
    pages = tuple(HandedPage(url=url) for url in urls if LINK.match(url))
    barred = [report.status.id for report in reports if not report.storable]
    pick = next((offer for offer in result.offers if offer.platform not in barred), None)
    # A page's price may be old or private, and a price from a run with injected faults is not real.
    look = None if handed or result.injected else Look.of(result, barred)
    return Target(result.query, result.request, result.demo, pages=pages, pick=pick, look=look)
