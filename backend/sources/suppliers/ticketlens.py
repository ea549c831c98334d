"""TicketLens's API, which needs no key: sights and tours. Whom a price covers is not stated, so it is never a quote."""

from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from pydantic import Field

from backend.core.failure import SourceFailure, changed, refusal
from backend.core.http import Reply
from backend.domain.address import web_link
from backend.domain.categories.names import mentions
from backend.domain.codes import country_name
from backend.domain.details import Show
from backend.domain.listing import Listing, Outcome
from backend.domain.money import Money
from backend.domain.place import Place
from backend.domain.request import EventRequest
from backend.domain.value import Value
from backend.sources.source import Found, Query, Service, ServiceClient, Source, Wire, shaped, valid_rows
from backend.sources.suppliers.stops import located

TICKETLENS = Service("ticketlens", "https://api.ticketlens.com/v1/search/tours")
PAGE_SIZE = 20
LONGEST_RANGE = timedelta(days=30)
PLACE_IS_UNCLEAR = (409, 422)


class Tour(Value):
    """A sight's ticket or a tour. Some are resold."""

    title: str
    url: str | None
    town: str | None
    price_from: Money | None
    """An estimate for one ticket: in the currency asked for if that is EUR, USD, GBP or CHF, and else in euros."""
    day: date | None
    """The first day, of those asked about, on which it is said to run."""
    rating: float | None
    """Out of 5."""
    reviews: int | None


class Item(Wire):
    title: str
    url: str | None = None
    city: str | None = None
    price: dict[str, Decimal | None] = Field(default_factory=dict)
    rating: float | None = None
    ratings_count: int | None = None
    first_available: date | None = None
    second_available: date | None = None


class Results(Wire):
    items: list[Any]


class Wait(Wire):
    retry_after_seconds: float | None = None


class Problem(Wire):
    detail: str = ""
    meta: Wait = Wait()


async def tours_in(
    client: ServiceClient,
    town: Place | None,
    currency: str,
    first_day: date | None = None,
    last_day: date | None = None,
    words: str | None = None,
) -> list[Tour]:
    """A town's tours and their starting prices, in its order of relevance, for up to 31 days from `first_day`.

    `client` is for `TICKETLENS`. Raises SourceFailure if it could not be asked. Its links may earn it a commission.
    """
    last_day = first_day and min(last_day or first_day, first_day + LONGEST_RANGE)
    asked = {
        "query": words,
        "destination": town and _destination(town),
        "dates": first_day and {"from_date": str(first_day), "to_date": str(last_day)},
        "languages": ["en"],
        "per_page": PAGE_SIZE,
    }
    reply = await client.send("POST", json={name: value for name, value in asked.items() if value})
    if reply.status != 200:
        raise _refusal(reply)
    days = (first_day or client.clock.now().date(), last_day or date.max)
    tours, _ = valid_rows(
        Item, shaped(Results, reply.json()).items, lambda item: _tour(item, currency, *days)
    )
    if tours and not any(tour.price_from for tour in tours):
        raise changed("no price was found in its rows")
    return tours


def declines(request: EventRequest) -> str | None:
    if request.kind:
        return f"It lists sights and tours, and you asked for {request.kind}."
    return None if request.destination or request.keyword or request.venue else "It needs a town or a sight."


async def search(query: Query[EventRequest], client: ServiceClient) -> Found:
    request = query.request
    words = request.keyword or request.venue
    tours = await tours_in(
        client, request.destination, request.currency, request.start_date, request.end_date, words
    )
    return Found(tuple(_listing(tour, request) for tour in tours))


def _destination(town: Place) -> dict[str, str]:
    country = {"country": country_name(town.country)} if town.country else {}
    return (
        country
        if town.kind == "country"
        else {"region" if town.kind == "region" else "city": town.name, **country}
    )


def _refusal(reply: Reply) -> SourceFailure:
    problem = Problem()
    with suppress(SourceFailure):
        problem = shaped(Problem, reply.json())
    failure = refusal(reply.status, reply.headers, problem.detail)
    if reply.status in PLACE_IS_UNCLEAR:
        return SourceFailure(Outcome.SKIPPED, f"It cannot tell which place is meant. {failure.detail}")
    return SourceFailure(
        failure.outcome, failure.detail, failure.retry_after or problem.meta.retry_after_seconds
    )


def _tour(item: Item, currency: str, first_day: date, last_day: date) -> Tour:
    prices = (
        Money(amount=amount, currency=code)
        for code in (currency, "EUR")
        if (amount := item.price.get(code.lower()))
    )
    days = (item.first_available, item.second_available)
    return Tour(
        title=item.title,
        url=web_link(item.url),
        town=item.city,
        price_from=next(prices, None),
        day=next((day for day in days if day and first_day <= day <= last_day), None),
        rating=item.rating,
        reviews=item.ratings_count,
    )


def _listing(tour: Tour, request: EventRequest) -> Listing:
    spot = located(tour.town or "", request.destination)
    is_at_venue = request.venue and mentions(tour.title, request.venue)
    show = Show(
        starts=tour.day and datetime.combine(tour.day, time.min),
        venue=request.venue if is_at_venue else None,
        city=tour.town,
        latitude=spot.latitude,
        longitude=spot.longitude,
        tickets_from=tour.price_from,
        is_tour=True,
    )
    return Listing(
        title=tour.title,
        url=tour.url,
        quote=f"from {tour.price_from.amount:f} {tour.price_from.currency}"
        if tour.price_from
        else tour.title,
        rating=tour.rating,
        reviews=tour.reviews,
        details=show,
    )


SOURCE = Source(TICKETLENS, search, declines=declines, priced=False)
