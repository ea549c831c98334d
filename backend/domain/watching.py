"""When a watch raises an alert. See docs/watches-and-history.md."""

from collections.abc import Collection
from datetime import datetime, timedelta
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple, Self

from pydantic import Field

from backend.domain.details import Flight
from backend.domain.exclusion import Reason
from backend.domain.money import Money
from backend.domain.offer import DOUBTFUL_PRICE, Offer
from backend.domain.request import BaseRequest
from backend.domain.result import Result
from backend.domain.several import is_combined
from backend.domain.subject import sure_quotes, things_of
from backend.domain.value import Value

WORTH_REPEATING = Decimal("0.99")
"""A second alert for one drop needs a further fall of this share of the price. It also absorbs exchange-rate drift."""
# A source is sometimes empty by mistake.
MISSES_TO_BELIEVE = 2
SILENCE_TO_FORGET = timedelta(days=7)


class News(StrEnum):
    BELOW = "below"
    DROP = "drop"
    NEW_LOW = "new_low"
    IN_STOCK = "in_stock"
    FAILING = "failing"


class Wish(Value):
    """The conditions for an alert. Any one of them is enough."""

    below: Money | None = None
    drop: Decimal | None = None
    """A fall of at least this percentage of `drop_from`."""
    drop_from: Money | None = None
    """The cheapest total when `drop` was set, or else the first one seen after that."""
    new_low: bool = False
    in_stock: bool = False
    budget: Money | None = None
    """A drop, a new low or a return to stock raises an alert only within this budget."""

    @property
    def drop_to(self) -> Money | None:
        """The highest total that counts as the drop."""
        if not (self.drop and self.drop_from):
            return None
        return self.drop_from.but(amount=self.drop_from.amount * (100 - self.drop) / 100)

    @property
    def is_any_news(self) -> bool:
        """Whether these are the conditions of a watch that was given none."""
        return self.new_low and self.in_stock and not (self.below or self.drop)

    def starting_at(self, total: Money | None) -> Self:
        """With `total` as the price to drop from, unless it has one."""
        return self.but(drop_from=(self.drop_from or total) if self.drop else None)


class Look(Value):
    """The platforms' answers at one check of a watch."""

    offers: tuple[Offer, ...] = ()
    """Only those that are surely the thing watched, and can be bought."""
    answered: frozenset[str] = frozenset()
    sold_out: frozenset[str] = frozenset()
    """The platforms that say so."""
    sold_out_offers: tuple[Offer, ...] = ()
    problems: tuple[str, ...] = ()
    put_off: bool = False
    """A paid source was left out, to spare the allowance."""

    @classmethod
    def of(cls, result: Result, barred: Collection[str] = ()) -> Self:
        """`barred` names the platforms whose offers may not be kept."""
        heard = [status for status in result.platforms if status.id not in barred]
        gone = tuple(offer for offer in result.excluded if offer.reason is Reason.SOLD_OUT)
        # A check does not try a return as two singles, so their price would be a low that it never sees again.
        quotes = (offer for offer in sure_quotes(result) if is_combined(result.request) or not offer.includes)
        return cls(
            offers=tuple(o for o in quotes if all(each.platform not in barred for each in (o, *o.includes))),
            answered=frozenset(status.id for status in heard if status.outcome.answered),
            sold_out=frozenset(offer.platform for offer in gone),
            sold_out_offers=gone,
            problems=tuple(f"{s.name}: {s.detail}" for s in heard if not s.outcome.answered and s.tier),
        )

    def cheapest(self, platform: str | None = None) -> Offer | None:
        among = (o for o in self.offers if platform in (None, o.platform, *o.also_on))
        return min(among, key=lambda offer: offer.total.amount if offer.total else 0, default=None)

    def in_stock(self) -> "Look":
        """Without back-orders, pre-orders and what is sold only in a store."""
        return self.but(offers=tuple(offer for offer in self.offers if not offer.stock.is_lacking))

    def only(self, thing: str | None, request: BaseRequest) -> "Look":
        """Without the offers of any other flight, hotel or variant."""
        if thing is None:
            return self
        offers, gone = (
            tuple(offer for offer in listed if thing_watched(request, offer) == thing)
            for listed in (self.offers, self.sold_out_offers)
        )
        return self.but(offers=offers, sold_out=frozenset(offer.platform for offer in gone))

    def corrected(self, platform: str, second: "Look") -> "Look":
        """Replaces `platform`'s first answer with the second look's. If that failed, it counts as not answering."""
        return Look(
            offers=(*second.offers, *(offer for offer in self.offers if offer.platform != platform)),
            answered=self.answered - {platform} | second.answered,
            sold_out=self.sold_out - {platform} | second.sold_out,
            problems=self.problems + second.problems,
            put_off=self.put_off or second.put_off,
        )


class PlatformPrice(Value):
    """One platform's last known lowest total."""

    total: Money | None
    heard_at: datetime
    misses: int = 0
    only_to_order: bool = False
    """It had a price, but nothing in stock."""
    lapsed: bool = False
    """It had stock when it last answered, too long ago to go by."""

    @property
    def has_stock(self) -> bool:
        return self.total is not None and not self.only_to_order

    def forgotten(self) -> Self:
        return self.but(total=None, lapsed=self.lapsed or self.has_stock)


class Memory(Value):
    shelves: dict[str, PlatformPrice] = Field(default_factory=dict)
    lowest: Money | None = None
    told: Money | None = None
    """The last price reported below the target. None once the price has gone back over it."""


class Finding(NamedTuple):
    kind: News
    offer: Offer


def news_in(look: Look, wish: Wish, memory: Memory) -> Finding | None:
    """What to alert on: the cheapest offer, unless a dearer one is back in stock and the cheapest is not."""
    stocked = look.in_stock().cheapest()
    cheapest = look.cheapest()
    if stocked and stocked is not cheapest and _is_restock(stocked, wish, memory):
        return Finding(News.IN_STOCK, stocked)
    return Finding(kind, cheapest) if cheapest and (kind := _news_of(cheapest, wish, memory)) else None


def _is_restock(offer: Offer, wish: Wish, memory: Memory) -> bool:
    if not wish.in_stock or offer.stock.is_lacking or _is_over_budget(offer, wish):
        return False
    was_only_silent = (own := memory.shelves.get(offer.platform)) is not None and own.lapsed
    return bool(memory.shelves) and not (was_only_silent or any(s.has_stock for s in memory.shelves.values()))


def _is_over_budget(offer: Offer, wish: Wish) -> bool:
    return bool(wish.budget and offer.total and offer.total.amount > wish.budget.amount)


def _news_of(offer: Offer, wish: Wish, memory: Memory) -> News | None:
    if (total := offer.total) is None:
        return None
    is_untold = not memory.told or total.amount <= memory.told.amount * WORTH_REPEATING
    # Of two amounts that may be the price, the total is the dearer, so both are below.
    is_firm = _is_sure(offer) or offer.lower_total is not None
    if is_firm and _is_below(total, wish) and (is_untold or not _is_below(memory.told, wish)):
        return News.BELOW
    if _is_over_budget(offer, wish):
        return None
    if is_firm and _has_dropped(total, wish) and is_untold:
        return News.DROP
    if _is_restock(offer, wish, memory):
        return News.IN_STOCK
    # A platform's first answer is no drop: it may have had that price all the while that it was failing.
    if wish.new_low and memory.lowest and offer.platform in memory.shelves and _is_sure(offer):
        is_converted = not any(total.currency in step for step in offer.receipt.steps[:1])
        if total.amount < memory.lowest.amount * (WORTH_REPEATING if is_converted else 1):
            return News.NEW_LOW
    return None


def remembered(memory: Memory, look: Look, wish: Wish, now: datetime, *, alerted: bool) -> Memory:
    """A platform that did not answer keeps its last price, so its return is neither a drop nor a restock."""
    if not look.answered:
        return memory
    shelves = {
        platform: seen if now - seen.heard_at < SILENCE_TO_FORGET else seen.forgotten()
        for platform, seen in memory.shelves.items()
    }
    for platform in look.answered:
        before = memory.shelves.get(platform)
        if offer := look.cheapest(platform):
            only_to_order = look.in_stock().cheapest(platform) is None
            shelves[platform] = PlatformPrice(total=offer.total, heard_at=now, only_to_order=only_to_order)
        elif before and platform not in look.sold_out and before.misses + 1 < MISSES_TO_BELIEVE:
            shelves[platform] = before.but(heard_at=now, misses=before.misses + 1)
        else:
            shelves[platform] = PlatformPrice(total=None, heard_at=now)
    best = offer.total if (offer := look.cheapest()) else None
    sure = best if offer and _is_sure(offer) else None
    stays_below = any(_is_on_target(seen.total, wish) for seen in shelves.values())
    return Memory(
        shelves=shelves,
        lowest=min(filter(None, (memory.lowest, sure)), key=lambda total: total.amount, default=None),
        told=best if alerted and _is_on_target(best, wish) else memory.told if stays_below else None,
    )


def thing_watched(request: BaseRequest, offer: Offer) -> str:
    """The key of what is watched. A round trip is keyed by its outbound leg, since a check does not choose the return."""
    if isinstance(offer.details, Flight):
        offer = offer.but(details=offer.details.but(inbound=None))
    return things_of(request, [offer])[0]


def is_over(request: BaseRequest, local_now: datetime) -> bool:
    """Whether it is too late to buy: after the first day of a journey or stay, or the last day of a run of events."""
    last = request.end_date or request.start_date if request.category == "event" else request.start_date
    return last is not None and last < local_now.date()


def _is_sure(offer: Offer) -> bool:
    return not offer.has_caveat(DOUBTFUL_PRICE)


def _is_below(total: Money | None, wish: Wish) -> bool:
    return bool(total and wish.below and total.amount < wish.below.amount)


def _has_dropped(total: Money | None, wish: Wish) -> bool:
    return bool(total and wish.drop_to and total.amount <= wish.drop_to.amount)


def _is_on_target(total: Money | None, wish: Wish) -> bool:
    return _is_below(total, wish) or _has_dropped(total, wish)
