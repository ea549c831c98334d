"""Reads the address of a user's page, to tell which search the page answers."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote_plus

from backend.domain.listing import Listing
from backend.domain.request import BaseRequest, Cabin, FlightRequest, HotelRequest, JourneyRequest

DATES_IN_LINKS = (
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d-%m-%Y",
    "%d%m%Y",
    "%m%d%Y",
    "%y%m%d",
    "%d.%m.%Y",
    "%d-%b-%Y",
)
ADULTS = r"(?:adults?(?:v2)?[=:]|paxtype=a-)(\d\d?)(?!\d)|/(\d\d?)adults"
CHILDREN = r"(?:child(?:ren|s)?[=:]|_c-)(\d\d?)(?!\d)"
INFANTS = r"(?:infants?[=:]|_i-)(\d\d?)\b"
ROOMS = r"rooms=(\d\d?)\b"
CABINS = {
    Cabin.PREMIUM_ECONOMY: r"[=:/]premium|class=w\b",
    Cabin.BUSINESS: r"[=:/]business(?![\w.-])|class=b\b",
    Cabin.FIRST: r"[=:/]first(?![\w.-])|class=f\b",
}
WAY_BACK = r"round-?trip(?!=(false|0))|triptype=r\b|(return\w*|datein)=\d\d|/\d{4}-\d\d-\d\d/\d{4}-\d\d-\d\d"
OTHER_PARTY = "The page's address does not show that this price is for your party"


def names_the_trip(url: str, request: BaseRequest) -> bool:
    """Whether an address shows that its page is for the request's dates, places and cabin."""
    address = unquote_plus(url).lower()
    if isinstance(request, JourneyRequest) and not request.end_date and re.search(WAY_BACK, address):
        return False
    if isinstance(request, FlightRequest) and _cabin(address) is not request.cabin:
        return False
    days = [day for day in (request.start_date, request.end_date) if day]
    has_dates = any(all(day.strftime(form).lower() in address for day in days) for form in DATES_IN_LINKS)
    places = [
        (place.name, *place.codes, *place.stations)
        for place in (request.origin, request.destination)
        if place
    ]
    in_order = ".*".join(rf"\b({'|'.join(re.escape(name.lower()) for name in names)})\b" for names in places)
    return bool(days) and has_dates and re.search(in_order, address) is not None


def for_the_party(listings: Iterable[Listing], url: str, request: BaseRequest) -> Iterator[Listing]:
    """Marks a price that may be for a different party as only a lead. A per-person fare is valid for any number."""
    is_theirs = _names_the_party(unquote_plus(url).lower(), request)
    for listing in listings:
        holds = is_theirs or listing.lead or (listing.per == "person" and isinstance(request, JourneyRequest))
        yield listing if holds else listing.but(lead=True, notes=(*listing.notes, OTHER_PARTY))


def _names_the_party(address: str, request: BaseRequest) -> bool:
    """Whether an address is for the request's party. If it names none, sites price one traveller, or one room for two."""
    adults, children, infants = (_number(pattern, address) for pattern in (ADULTS, CHILDREN, INFANTS))
    if isinstance(request, HotelRequest):
        fits = (adults or 2) >= request.adults and children >= request.children
        return fits and (_number(ROOMS, address) or 1) == request.rooms
    if isinstance(request, JourneyRequest):
        return (adults or 1, children, infants) == (request.adults, request.children, request.infants)
    return True


def _number(pattern: str, address: str) -> int:
    found = re.search(pattern, address)
    return int(found[found.lastindex or 0]) if found else 0


def _cabin(address: str) -> Cabin:
    return next((cabin for cabin, pattern in CABINS.items() if re.search(pattern, address)), Cabin.ECONOMY)
