"""Price history: each quote that was really fetched, keyed by what it is a price of."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from pydantic import ValidationError
from sqlalchemy import Connection, Executable, bindparam, func, select

from backend.core.clock import Clock
from backend.core.threads import off_loop_if
from backend.domain.listing import Report
from backend.domain.offer import DOUBTFUL_PRICE, Offer, Receipt
from backend.domain.request import BaseRequest
from backend.domain.result import Result
from backend.domain.subject import answers, family_of, same_size, sure_quotes, things_of
from backend.domain.trend import WINDOW_DAYS, DayLow
from backend.memory.index import WordingIndex
from backend.memory.schema import price_items as items
from backend.memory.schema import price_observations as observations
from backend.memory.store import Store, digest
from backend.memory.upsert import insert_into

CHART_DAYS = 180
# Each item is checked against the request as it is read, so only the last seen are.
MOST_ITEMS = 300
QUICK_TO_JUDGE = 50
# Searches that run together share one fetch, and each stamps it with its own time.
ONE_FETCH_MS = 30_000
DAY_MS = 86_400_000
EPOCH = date(1970, 1, 1)
_LAST_SEEN = (
    select(items.c.id, items.c.offer, items.c.seen_at)
    .where(items.c.family == bindparam("family"))
    .order_by(items.c.seen_at.desc())
    .limit(MOST_ITEMS)
)
_OF_THING = _LAST_SEEN.where(items.c.thing == bindparam("thing"))


class Seen(NamedTuple):
    offer: Offer
    thing: str
    at_ms: int
    thousandths: int


class PriceHistory:
    """The stored prices. Days are counted in `zone_offset`, the user's offset from UTC."""

    def __init__(self, store: Store, index: WordingIndex, clock: Clock) -> None:
        self._store, self._index, self._clock = store, index, clock

    async def record(self, result: Result, reports: Sequence[Report]) -> None:
        """Recording a quote again changes nothing, so a revision may hand over all that it reused."""
        public = {r.status.id: r for r in reports if r.storable and not r.handed}
        by_dates = defaultdict(list)
        for offer in sure_quotes(result):
            is_sure = not (offer.has_caveat(DOUBTFUL_PRICE) or offer.includes or offer.part)
            if is_sure and offer.platform in public and _is_fresh(offer, public[offer.platform]):
                by_dates[offer.dates].append(offer)

        def write(connection: Connection) -> None:
            for dates, quotes in by_dates.items():
                _write(connection, result.request.on(dates), quotes)

        if by_dates and not (result.demo or result.injected):
            await self._store.write_soon(write)

    async def lately(self, request: BaseRequest, offer: Offer, zone_offset: timedelta) -> list[DayLow]:
        """This exact item's lowest price on each recent day, at any seller. It needs no index, so a search may call it."""
        ids = await self._same_as(request, offer)
        return await self._lows(ids, zone_offset, WINDOW_DAYS, by_seller=False)

    async def of_offer(self, request: BaseRequest, offer: Offer, zone_offset: timedelta) -> list[DayLow]:
        """The price history of this exact item, at each seller."""
        return await self._lows(await self._same_as(request, offer), zone_offset)

    async def of_search(self, result: Result, zone_offset: timedelta) -> list[DayLow]:
        """The history of all that would have met the request, in these words or in others that mean the same."""
        request = result.request.on(result.pick.dates if result.pick else None)
        things = {digest(thing) for thing in things_of(request, sure_quotes(result))}
        among = items.c.wording.in_(await self._wordings(request)) | items.c.thing.in_(things)
        return await self._lows(await self._ids(request, _LAST_SEEN.where(among)), zone_offset)

    async def _same_as(self, request: BaseRequest, offer: Offer) -> list[int]:
        request = request.on(offer.dates)
        like = offer if request.category == "product" else None
        return await self._ids(request, _OF_THING, like, thing=digest(things_of(request, [offer])[0]))

    async def _wordings(self, request: BaseRequest) -> list[str]:
        """The wordings that mean the same. Only those of one family are compared, so two models cannot be joined."""
        family = family_of(request)
        if not family.wording:
            return [""]
        query = select(items.c.wording).where(items.c.family == digest(family.hard)).distinct()
        known: list[str] = await self._store.run_or([], lambda db: list(db.scalars(query)))
        others = [wording for wording in known if wording != family.wording]
        return [family.wording, *await self._index.alike_in_time(family.wording, others)]

    async def _ids(
        self, request: BaseRequest, query: Executable, like: Offer | None = None, **values: str
    ) -> list[int]:
        values["family"] = digest(family_of(request).hard)
        found: Sequence[Any] = await self._store.run_or((), lambda db: db.execute(query, values).all())
        return await off_loop_if(len(found) > QUICK_TO_JUDGE, lambda: _fitting(request, found, like))

    async def _lows(
        self, ids: list[int], zone_offset: timedelta, days: int = CHART_DAYS, *, by_seller: bool = True
    ) -> list[DayLow]:
        if not ids:
            return []
        shift, now = int(zone_offset.total_seconds()) * 1000, _ms(self._clock.now())
        first = (now + shift) // DAY_MS - days
        number = ((observations.c.at_ms + shift) // DAY_MS).label("number")
        sellers = [items.c.seller] if by_seller else []
        query = (
            select(number, func.min(observations.c.thousandths), func.count(), *sellers)
            .where(observations.c.item.in_(ids), observations.c.at_ms.between(first * DAY_MS - shift, now))
            .group_by("number", *sellers)
            .order_by("number", *sellers)
        )
        if by_seller:
            query = query.join_from(observations, items, items.c.id == observations.c.item)

        def read(connection: Connection) -> list[DayLow]:
            dates = {day: EPOCH + timedelta(days=day) for day in range(first, first + days + 1)}
            return [
                DayLow(dates[day], "".join(seller), Decimal(low) / 1000, prices)
                for day, low, prices, *seller in connection.execute(query).all()
            ]

        return await self._store.run_or([], read)


def _is_fresh(offer: Offer, report: Report) -> bool:
    """A row older than its report was carried over from an earlier one, which may have been the user's page."""
    seen, asked = offer.receipt.fetched_at, report.status.fetched_at
    if seen is None or asked is None:
        return False
    return seen > asked if report.status.cached else seen >= asked


def _write(connection: Connection, request: BaseRequest, quotes: list[Offer]) -> None:
    identity = family_of(request)
    family = digest(identity.hard)
    seen: dict[int, Seen] = {}
    for offer, thing in zip(quotes, things_of(request, quotes), strict=True):
        assert offer.total and offer.receipt.fetched_at
        item = int(digest(family, thing, offer.title, offer.seller)[:15], 16)
        row = Seen(offer, thing, _ms(offer.receipt.fetched_at), int(offer.total.amount * 1000))
        if item not in seen or row.thousandths < seen[item].thousandths:
            seen[item] = row
    # In the order of their keys, so that two writers cannot each wait for the other.
    fresh = [(item, seen[item]) for item in sorted(seen.keys() - _already_recorded(connection, seen))]
    if not fresh:
        return
    listed = [
        {
            "id": item,
            "family": family,
            "thing": digest(row.thing),
            "wording": identity.wording,
            "seller": row.offer.seller.replace("\0", " "),
            "offer": _bare(row.offer).model_dump_json(),
            "seen_at": row.at_ms / 1000,
        }
        for item, row in fresh
    ]
    add = insert_into(connection, items)
    latest = {"offer": add.excluded.offer, "seen_at": add.excluded.seen_at}
    connection.execute(add.on_conflict_do_update(index_elements=["id"], set_=latest), listed)
    rows = [{"item": item, "at_ms": row.at_ms, "thousandths": row.thousandths} for item, row in fresh]
    connection.execute(insert_into(connection, observations).on_conflict_do_nothing(), rows)


def _already_recorded(connection: Connection, seen: dict[int, Seen]) -> set[int]:
    """The items that have this very price from this very fetch."""
    times = [row.at_ms for row in seen.values()]
    near = observations.c.at_ms.between(min(times) - ONE_FETCH_MS, max(times) + ONE_FETCH_MS)
    recorded = connection.execute(select(observations).where(observations.c.item.in_(seen), near))
    return {
        item
        for item, at_ms, thousandths in recorded
        if thousandths == seen[item].thousandths and abs(at_ms - seen[item].at_ms) <= ONE_FETCH_MS
    }


def _bare(offer: Offer) -> Offer:
    """Reduces an offer to what the rules need to judge it, with nothing of the search that found it."""
    receipt = Receipt(tier=offer.receipt.tier, fetched_at=None, quote="", steps=())
    kept = ("title", "platform", "seller", "total", "details", "rating", "reviews", "notes")
    return Offer(key="", url=None, receipt=receipt, **{name: getattr(offer, name) for name in kept})


def _fitting(request: BaseRequest, found: Sequence[Any], like: Offer | None) -> list[int]:
    ids = []
    for item in found:
        with suppress(ValidationError):  # kept by a release whose offers had another shape
            offer, seen_at = Offer.model_validate_json(item.offer), datetime.fromtimestamp(item.seen_at, UTC)
            if answers(request, offer, seen_at) and (like is None or same_size(like, offer)):
                ids.append(item.id)
    return ids


def _ms(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)
