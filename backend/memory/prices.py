"""Price history: each quote that was really fetched, kept under what it is a price of."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from pydantic import ValidationError
from sqlalchemy import ColumnElement, Connection, func, select

from backend.clock import Clock
from backend.market.listing import Report
from backend.market.offer import Offer, Receipt
from backend.market.request import BaseRequest
from backend.market.result import Result
from backend.market.subject import answers, family_of, same_size, sure_quotes, things_of
from backend.market.trend import WINDOW_DAYS, DayLow
from backend.memory.index import WordingIndex
from backend.memory.schema import price_items as items
from backend.memory.schema import price_observations as observations
from backend.memory.store import Store, digest
from backend.memory.upsert import insert_into
from backend.threads import off_loop, off_loop_if

CHART_DAYS = 180
# Each item is held against the request as it is read, so only the last seen are.
MOST_ITEMS = 300
QUICK_TO_JUDGE = 30
INDEX_PATIENCE_SECONDS = 4
# Searches that run together share one fetch, and each stamps it with its own time.
ONE_FETCH_MS = 30_000
DAY_MS = 86_400_000
EPOCH = date(1970, 1, 1)


class Item(NamedTuple):
    id: int
    offer: str
    seen_at: float


class Seen(NamedTuple):
    offer: Offer
    thing: str
    at_ms: int
    thousandths: int


class PriceHistory:
    """Its days are those of `zone_offset`, the user's distance from UTC."""

    def __init__(self, store: Store, index: WordingIndex, clock: Clock) -> None:
        self._store, self._index, self._clock = store, index, clock

    async def record(self, result: Result, reports: Sequence[Report]) -> None:
        """Recording a quote again changes nothing, so a revision may hand over all that it reused."""
        public = {r.standing.id: r for r in reports if r.storable and not r.handed}
        quotes = [
            offer
            for offer in sure_quotes(result)
            if offer.platform in public and _is_fresh(offer, public[offer.platform])
        ]
        if quotes and not (result.demo or result.injected):
            await self._store.run_or(None, lambda connection: _write(connection, result.request, quotes))

    async def of_offer(
        self, request: BaseRequest, offer: Offer, zone_offset: timedelta, days: int = WINDOW_DAYS
    ) -> list[DayLow]:
        """This very thing, at every seller. It needs no index, so a search may ask."""
        thing = digest(things_of(request, [offer])[0])
        found = await self._items(request, items.c.thing == thing)
        like = offer if request.category == "product" else None
        return await self._lows(request, found, like, zone_offset, days)

    async def of_search(self, result: Result, zone_offset: timedelta) -> list[DayLow]:
        """All that would have met the request, in these words or in others that mean the same."""
        request = result.request
        things = {digest(thing) for thing in things_of(request, sure_quotes(result))}
        wordings = await self._wordings(request)
        found = await self._items(request, items.c.wording.in_(wordings) | items.c.thing.in_(things))
        return await self._lows(request, found, None, zone_offset, CHART_DAYS)

    async def _wordings(self, request: BaseRequest) -> list[str]:
        """Meaning chooses only within a family, so it cannot join two models."""
        family = family_of(request)
        if not family.wording:
            return [""]
        query = select(items.c.wording).where(items.c.family == digest(family.hard)).distinct()
        known: list[str] = await self._store.run_or([], lambda db: list(db.scalars(query)))
        alike = []
        if others := [wording for wording in known if wording not in ("", family.wording)]:
            with suppress(TimeoutError):
                async with asyncio.timeout(INDEX_PATIENCE_SECONDS):
                    alike = await off_loop(lambda: self._index.alike(family.wording, others))
        return [family.wording, *alike]

    async def _items(self, request: BaseRequest, among: ColumnElement[bool]) -> list[Item]:
        query = (
            select(items.c.id, items.c.offer, items.c.seen_at)
            .where(items.c.family == digest(family_of(request).hard), among)
            .order_by(items.c.seen_at.desc())
            .limit(MOST_ITEMS)
        )
        return await self._store.run_or([], lambda db: [Item(*row) for row in db.execute(query)])

    async def _lows(
        self, request: BaseRequest, found: list[Item], like: Offer | None, zone_offset: timedelta, days: int
    ) -> list[DayLow]:
        ids = await off_loop_if(len(found) > QUICK_TO_JUDGE, lambda: _fitting(request, found, like))
        if not ids:
            return []
        shift, now = int(zone_offset.total_seconds()) * 1000, _ms(self._clock.now())
        start = ((now + shift) // DAY_MS - days) * DAY_MS - shift
        return await self._store.run_or([], lambda db: _read_lows(db, ids, start, now, shift))


def _is_fresh(offer: Offer, report: Report) -> bool:
    """A row older than its report was carried over from an earlier one, which may have been the user's page."""
    seen, asked = offer.receipt.fetched_at, report.standing.fetched_at
    if seen is None or asked is None:
        return False
    return seen > asked if report.standing.cached else seen >= asked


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
    times = [row.at_ms for row in seen.values()]
    near = observations.c.at_ms.between(min(times) - ONE_FETCH_MS, max(times) + ONE_FETCH_MS)
    for item, at_ms, amount in connection.execute(
        select(observations).where(observations.c.item.in_(seen), near)
    ):
        if (
            item in seen
            and amount == seen[item].thousandths
            and abs(at_ms - seen[item].at_ms) <= ONE_FETCH_MS
        ):
            del seen[item]
    if not seen:
        return
    # In the order of their keys, so that two writers cannot each wait for the other.
    fresh = sorted(seen.items(), key=lambda pair: pair[0])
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


def _bare(offer: Offer) -> Offer:
    """What the rules need to judge it by, and nothing of the search that found it."""
    receipt = Receipt(tier=offer.receipt.tier, fetched_at=None, quote="", steps=())
    kept = ("title", "platform", "seller", "total", "details", "rating", "reviews", "notes")
    return Offer(key="", url=None, receipt=receipt, **{name: getattr(offer, name) for name in kept})


def _fitting(request: BaseRequest, found: Sequence[Item], like: Offer | None) -> list[int]:
    ids = []
    for item in found:
        with suppress(ValidationError):  # kept by a release whose offers had another shape
            offer, seen_at = Offer.model_validate_json(item.offer), datetime.fromtimestamp(item.seen_at, UTC)
            if answers(request, offer, seen_at) and (like is None or same_size(like, offer)):
                ids.append(item.id)
    return ids


def _read_lows(
    connection: Connection, ids: Collection[int], start: int, end: int, shift: int
) -> list[DayLow]:
    number = ((observations.c.at_ms + shift) // DAY_MS).label("number")
    query = (
        select(number, items.c.seller, func.min(observations.c.thousandths), func.count())
        .join_from(items, observations, items.c.id == observations.c.item)
        .where(items.c.id.in_(ids), observations.c.at_ms.between(start, end))
        .group_by("number", items.c.seller)
        .order_by("number", items.c.seller)
    )
    return [
        DayLow(day=EPOCH + timedelta(days=int(day)), seller=seller, amount=Decimal(low) / 1000, prices=prices)
        for day, seller, low, prices in connection.execute(query)
    ]


def _ms(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)
