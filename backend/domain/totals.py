"""Brings each listing to what the whole party would pay, and keeps every step of the sum."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from backend.domain import words
from backend.domain.details import Flight
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.grounding import is_grounded
from backend.domain.listing import Basis, Listing, Report, Stock
from backend.domain.money import Money, Rate
from backend.domain.offer import DOUBTFUL_PRICE, NOT_IN_STOCK, Caveat, Offer, Receipt, unconfirmed
from backend.domain.request import BaseRequest, CarRequest, Dates, HotelRequest, ProductRequest
from backend.domain.slots import dates_of, platform_of

LEAST, MOST = Decimal("0.01"), Decimal(10) ** 13  # outside these, a figure is a placeholder or a fault
BASES: dict[Basis, str] = {
    "total": "as quoted",
    "person": "a person",
    "night": "a night",
    "day": "a day",
    "room": "a room",
    "room_night": "a room a night",
    "month": "a month",
}

NOT_SENT = {
    Stock.BACK_ORDER: "It is on back-order, and not in stock.",
    Stock.PRE_ORDER: "It is a pre-order, and not yet in stock.",
    Stock.IN_STORE: "It is sold in store only.",
}


def aggregate(request: BaseRequest, reports: Sequence[Report]) -> list[Offer]:
    """One offer for each distinct listing. Those whose price cannot count already carry their reason."""
    rates = [rate for report in reports for rate in report.rates]
    in_order = sorted(reports, key=lambda report: report.status.id)
    return _merged(
        _offer(request, report, listing, rates) for report in in_order for listing in report.listings
    )


def ceiling(request: BaseRequest) -> Money | None:
    """The budget, for the whole party and stay."""
    if (budget := request.budget) is None:
        return None
    times = 1 if budget.per == "total" else max(request.nights, 1)
    if budget.per_person:
        times *= request.quantity if isinstance(request, ProductRequest) else request.heads
    elif budget.per == "night" and isinstance(request, HotelRequest):
        times *= request.rooms
    return Money(amount=budget.amount * times, currency=budget.currency)


def _offer(request: BaseRequest, report: Report, listing: Listing, rates: Sequence[Rate]) -> Offer:
    flaw = _flaw(request, listing) or listing.ruled_out
    dates = (dates_of(report) or _flown(request, listing) or request.dates) if request.flexible else None
    total: Money | None = None
    steps: list[str] = []
    if listing.price and LEAST <= listing.price.amount < MOST and not _is_recurring(request, listing.per):
        total, steps = _sum(request.on(dates), listing, listing.price, rates)
    cheaper = listing.doubt.cheaper if total and listing.doubt else None
    offer = Offer(
        key=listing.key_on(report.status.id),
        title=listing.title,
        platform=platform_of(report),
        seller=listing.seller or report.status.name,
        url=listing.url or report.status.url,
        commission=report.status.commission,
        total=total,
        delivery=total and _delivery(listing, total.currency, rates),
        image=listing.image,
        lower_total=_sum(request, cheaper, cheaper.price, rates)[0] if cheaper and cheaper.price else None,
        stock=listing.stock,
        unknown=listing.unknown,
        cached=report.status.cached,
        receipt=Receipt(
            tier=listing.tier, fetched_at=listing.fetched_at, quote=listing.quote, steps=tuple(steps)
        ),
        details=listing.details,
        dates=dates,
        rating=listing.rating if listing.rating and 0 < listing.rating <= 5 else None,
        reviews=listing.reviews if listing.reviews and listing.reviews > 0 else None,
        catches=tuple(_caveats(listing)),
        notes=listing.notes,
        can_open=listing.handle is not None,
    )
    return offer.left_out(flaw) if flaw else offer


def _flown(request: BaseRequest, listing: Listing) -> Dates | None:
    """The dates of a fare to anywhere, if they are among those that would do."""
    if request.is_swept or not (request.flexible and isinstance(flight := listing.details, Flight)):
        return None
    out, back = flight.outbound.first.departs.date(), flight.inbound and flight.inbound.first.departs.date()
    return (
        dates if (dates := Dates(start_date=out, end_date=back)) in request.flexible.combinations() else None
    )


def _delivery(listing: Listing, currency: str, rates: Sequence[Rate]) -> Money | None:
    fee = next((fee.amount for fee in listing.fees if fee.is_delivery), None)
    if fee is None or fee.currency == currency:
        return fee
    return next(rate.convert(fee) for rate in rates if (rate.base, rate.quote) == (fee.currency, currency))


def _caveats(listing: Listing) -> Iterator[Caveat]:
    if listing.stock in NOT_SENT:
        yield Caveat(kind=NOT_IN_STOCK, text=NOT_SENT[listing.stock])
    yield from map(unconfirmed, listing.unconfirmed)
    if listing.doubt and (cheaper := listing.doubt.cheaper):
        text = f"Its page shows {listing.quote} and {cheaper.quote}, and either may be the price. The dearer is counted."
        yield Caveat(kind=DOUBTFUL_PRICE, text=text)
    elif listing.doubt:
        yield Caveat(
            kind=DOUBTFUL_PRICE, text=f"Its page does not make clear that {listing.quote} is the price."
        )


def _is_recurring(request: BaseRequest, per: Basis) -> bool:
    """Whether a price is a recurring charge, with nothing in the request to say how often it is paid."""
    return per == "month" or (
        per in ("night", "day", "room_night") and request.category not in ("hotel", "car")
    )


def _flaw(request: BaseRequest, listing: Listing) -> Exclusion | None:
    if listing.lead:
        return Exclusion(reason=Reason.LEAD, detail="An advertised price, not a quote for your request.")
    if listing.stock is Stock.SOLD_OUT:
        return Exclusion(reason=Reason.SOLD_OUT, detail="Sold out.")
    if _is_recurring(request, listing.per):
        what = "a monthly payment" if listing.per == "month" else "a rate for hiring it"
        return Exclusion(reason=Reason.INSTALMENT, detail=f"{listing.quote} is {what}, not the price.")
    if listing.price is None or not LEAST <= listing.price.amount < MOST:
        return Exclusion(reason=Reason.NO_PRICE, detail="No price was given.")
    if isinstance(request, HotelRequest) and listing.per == "person" and request.nights > 1:
        return Exclusion(
            reason=Reason.LEAD, detail="A price for each guest, which may be for one night or for all."
        )
    if not is_grounded(listing.price.amount, listing.quote):
        return Exclusion(
            reason=Reason.UNGROUNDED, detail="Its figure is not in the text that it was read from."
        )
    return None


def _sum(
    request: BaseRequest, listing: Listing, price: Money, rates: Sequence[Rate]
) -> tuple[Money, list[str]]:
    total, steps = price, [f"{price.amount:f} {price.currency} {BASES[listing.per]}"]
    for times, label in () if listing.lead else _multipliers(request, listing.per):
        if times > 1:
            total *= times
            steps.append(f"× {times} {label} = {total.amount:f}")
    for fee in listing.fees:
        total += fee.amount
        steps.append(f"+ {fee.amount.amount:f} {fee.label}")
    rate = next(
        (rate for rate in rates if (rate.base, rate.quote) == (total.currency, request.currency)), None
    )
    if rate and total.currency != request.currency:
        total = rate.convert(total)
        steps.append(
            f"× {rate.rate:f} {rate.quote} per {rate.base}, the rate of {words.day(rate.date)} {rate.date.year}"
        )
    total = total.rounded()
    return total, [*steps, f"= {total.amount:f} {total.currency}"]


def _multipliers(request: BaseRequest, per: Basis) -> list[tuple[int, str]]:
    rooms = (request.rooms if isinstance(request, HotelRequest) else 1, "rooms")
    nights = (request.nights, "nights")
    by_basis: dict[Basis, list[tuple[int, str]]] = {
        "total": [(request.quantity, "of them")] if isinstance(request, ProductRequest) else [],
        "person": [(request.heads, "people")],
        "night": [nights],
        "day": [(_days_charged(request), "days")],
        "room": [rooms],
        "room_night": [nights, rooms],
    }
    return by_basis.get(per, [])


def _days_charged(request: BaseRequest) -> int:
    """A car that comes back later in the day than it left is charged one day more."""
    if isinstance(request, CarRequest) and request.pickup_time and request.dropoff_time:
        return request.nights + (request.dropoff_time > request.pickup_time)
    return request.nights


def _merged(offers: Iterable[Offer]) -> list[Offer]:
    """Merges the same seller's offer from two platforms into one that lists both."""
    kept: dict[object, Offer] = {}
    for offer in offers:
        what = offer.title.casefold(), offer.details, offer.dates
        same = (what, offer.seller.casefold(), offer.total, offer.reason, offer.catches)
        first = kept.setdefault(same, offer)
        if offer.platform not in (first.platform, *first.also_on):
            surer = min(first, offer, key=lambda each: (len(each.unknown), each.commission is not None))
            seen_on = (first.platform, *first.also_on, offer.platform)
            kept[same] = surer.but(also_on=tuple(name for name in seen_on if name != surer.platform))
    return list(kept.values())
