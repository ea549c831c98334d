"""Turns a page's offers into listings for one request. An offer that the page does not tie to it is only a lead."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from backend.domain.address import web_link
from backend.domain.categories.flight import title_of
from backend.domain.details import Eatery, Flight, Goods, Rental, Ride, Show, Stay, Stop
from backend.domain.listing import Listing, PriceDoubt, Stock
from backend.domain.matching.judging import judge
from backend.domain.money import Money
from backend.domain.place import Place
from backend.domain.request import BaseRequest, CarRequest, FlightRequest, HotelRequest, ProductRequest
from backend.pages.prices import Market
from backend.pages.timetable import Timetable, read_timetable
from backend.pages.values import SURE, Page, PageOffer
from backend.sources.goods import delivered
from backend.sources.suppliers import flight_legs

LINKS_AS_LEADS = 3
CONTEXT = 1000  # characters
Refine = Callable[[Listing, PageOffer, Any], Listing | None]


def listings_of(page: Page, request: BaseRequest, *, dated: bool) -> tuple[Listing, ...]:
    """`dated` says that the page is for the request's route, dates and party."""
    market = page.market if page.market.own_currency else Market(country=request.country)
    listings = tuple(_listing(offer, page, market, request, dated) for offer in page.offers)
    if not isinstance(request, ProductRequest):
        return listings
    named = (link for link in page.links if judge(request.product, link[0]).exclusion is None)
    return listings + tuple(
        Listing(title=text, url=web_link(url), lead=True) for text, url in islice(named, LINKS_AS_LEADS)
    )


def _listing(offer: PageOffer, page: Page, market: Market, request: BaseRequest, dated: bool) -> Listing:
    """Where either of two amounts may be a product's price, it is listed at the dearer."""
    listing = _as_read(offer, page, market, request, dated)
    if request.category != "product" or listing.lead or (offer.confidence or 1) >= SURE:
        return listing
    if offer.rival is None:
        return listing.but(doubt=PriceDoubt(context=offer.text[:CONTEXT]))
    other = _as_read(offer.but(**dict(offer.rival)), page, market, request, dated)
    dearer, cheaper = (other, listing) if offer.rival.price > (offer.price or 0) else (listing, other)
    return dearer.but(doubt=PriceDoubt(context=offer.text[:CONTEXT], cheaper=cheaper))


def _as_read(offer: PageOffer, page: Page, market: Market, request: BaseRequest, dated: bool) -> Listing:
    currency = offer.currency or market.own_currency
    listing = Listing(
        title=offer.title,
        url=web_link(offer.url) or web_link(page.url),
        seller=offer.seller,
        price=Money(amount=offer.price, currency=currency) if offer.price is not None and currency else None,
        per=offer.per or "total",
        quote=offer.quote,
        available=offer.stock.available,
        supply=offer.stock.supply,
        rating=offer.rating,
        reviews=offer.reviews,
    )
    if request.category == "product":
        goods = Goods(condition=offer.condition, brand=offer.brand, model=offer.model)
        is_lead = offer.is_from or (listing.price is None and offer.stock is not Stock.SOLD_OUT)
        if offer.minimum_order:
            listing, is_lead = listing.but(notes=(f"Minimum order: {offer.minimum_order}",)), True
        return delivered(
            listing.but(details=goods, lead=is_lead), offer.delivery, market, before_tax=offer.before_tax
        )
    if request.category in UNDATED:
        refined = UNDATED[request.category](listing, offer, request)
    else:
        refined = DATED[request.category](listing, offer, request) if dated and not offer.is_from else None
    return refined or listing.but(lead=True)


def _show(listing: Listing, offer: PageOffer, request: BaseRequest) -> Listing | None:
    if offer.starts is None:
        return None
    show = Show(
        starts=offer.starts.replace(tzinfo=None),
        venue=offer.venue,
        city=offer.city,
        latitude=offer.latitude,
        longitude=offer.longitude,
        tickets_from=listing.price if offer.is_from else None,
    )
    return listing.but(
        details=show,
        price=None if offer.is_from else listing.price,
        per="person",
        quote=offer.quote or offer.title,
    )


def _eatery(listing: Listing, offer: PageOffer, request: BaseRequest) -> Listing | None:
    if offer.kind != "restaurant":
        return None
    # A figure on a restaurant's card is a typical bill, never a quote.
    eatery = Eatery(
        address=offer.city, cuisine=offer.cuisine, latitude=offer.latitude, longitude=offer.longitude
    )
    return listing.but(details=eatery, price=None, quote=offer.title)


def _stay(listing: Listing, offer: PageOffer, request: HotelRequest) -> Listing | None:
    if offer.per is None and request.nights > 1:
        return None  # it could be the night's price or the stay's
    lengths = re.findall(r"\bfor (\d+) nights?\b", offer.text, re.IGNORECASE)
    if offer.per == "total" and lengths and str(request.nights) not in lengths:
        return None  # the site offers other dates in place of those asked for
    stars = re.search(r"\b([1-5])[- ]star\b", offer.text, re.IGNORECASE)
    stay = Stay(latitude=offer.latitude, longitude=offer.longitude, stars=int(stars[1]) if stars else None)
    return listing.but(details=stay, per="night" if offer.per == "day" else listing.per, unknown=("tax",))


def _rental(listing: Listing, offer: PageOffer, request: CarRequest) -> Listing | None:
    if offer.per not in ("total", "day"):
        return None
    gearbox = re.search(r"\b(automatic|manual)\b", offer.text.lower())
    terms: dict[str, object] = {
        "pickup_date": request.start_date,
        "dropoff_date": request.end_date,
        "transmission": gearbox and gearbox[1],
    }
    terms["pickup"] = Stop(name=request.destination.name) if request.destination else None
    return listing.but(details=Rental.model_validate(terms), unknown=("tax",))


def _flight(listing: Listing, offer: PageOffer, request: FlightRequest) -> Listing | None:
    start, end = _airport(request.origin, offer.text), _airport(request.destination, offer.text)
    card = _one_way(offer, request)
    # A card does not show the flights of a connection, so only a nonstop can be checked against the request.
    if not (card and card.flight_number and card.changes == 0 and start and end):
        return None
    departs, arrives = _moments(card, request)
    hop = flight_legs.segment((start, departs), (end, arrives), card.flight_number, "", "", card.minutes)
    flight = Flight(outbound=flight_legs.leg([hop], card.minutes))
    return listing.but(title=title_of(flight), details=flight)


def _ride(listing: Listing, offer: PageOffer, request: BaseRequest) -> Listing | None:
    if not ((card := _one_way(offer, request)) and request.origin and request.destination):
        return None
    departs, arrives = _moments(card, request)
    ride = Ride(
        modes=(str(request.category),),
        operators=(offer.title,),
        origin=Stop(name=request.origin.name),
        destination=Stop(name=request.destination.name),
        departs=departs,
        arrives=arrives,
        minutes=card.minutes,
        changes=card.changes,
        travel_class=card.train_class,
        seats=card.seats,
        waitlist=card.waitlist,
    )
    return listing.but(details=ride)


def _one_way(offer: PageOffer, request: BaseRequest) -> Timetable | None:
    """The card's times, if it is clear what its price covers."""
    is_clear = request.end_date is None and (request.travellers == 1 or offer.per in ("total", "person"))
    return read_timetable(offer.text) if is_clear else None


def _moments(card: Timetable, request: BaseRequest) -> tuple[datetime, datetime]:
    assert request.start_date is not None
    departs, arrives = (datetime.combine(request.start_date, clock) for clock in (card.departs, card.arrives))
    if card.minutes is None:
        return departs, arrives + timedelta(days=arrives < departs)
    # The day that best fits the stated duration, whatever the time zones add or take.
    return departs, arrives + timedelta(
        days=round((departs + timedelta(minutes=card.minutes) - arrives) / timedelta(days=1))
    )


def _airport(place: Place | None, text: str) -> str | None:
    codes = place.codes if place else ()
    return next((code for code in codes if len(codes) == 1 or re.search(rf"\b{code}\b", text)), None)


UNDATED: Mapping[str | None, Refine] = {"event": _show, "restaurant": _eatery}
DATED: Mapping[str | None, Refine] = {
    "hotel": _stay,
    "car": _rental,
    "flight": _flight,
    "train": _ride,
    "bus": _ride,
    "ferry": _ride,
}
