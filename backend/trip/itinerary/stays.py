"""Chooses where to sleep among a search's offers."""

from decimal import Decimal
from math import inf

from backend.domain.categories.hotel import amenity_of, position_of
from backend.domain.categories.names import mentions
from backend.domain.details import Stay
from backend.domain.offer import Offer
from backend.domain.place import Point, km_between, point_of
from backend.domain.request import TripRequest
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.route import Base
from backend.trip.itinerary.searches import label, stay_for
from backend.trip.itinerary.wishes import Wishes

AS_CENTRAL_KM = 0.3


def stays_on_offer(base: Base, wishes: Wishes, findings: Findings) -> list[Offer]:
    """Each hotel once, ranked by value."""
    found: dict[str, Offer] = {}
    for offer in findings.offers.get(label(stay_for(base, wishes)), ()):
        if offer.total and offer.total.currency == wishes.request.currency:
            found[offer.title] = min(found.get(offer.title, offer), offer, key=_price)
    return list(found.values())


def choose_stay(base: Base, wishes: Wishes, findings: Findings, kept: str | None = None) -> Offer | None:
    """`kept` names the last plan's hotel, which stays while it is on offer."""
    request = wishes.request.at_stop(base.place.name)
    offers = [
        offer for offer in stays_on_offer(base, wishes, findings) if offer.title not in request.avoided_hotels
    ]
    for amenity in () if request.hotel else request.amenities:
        offers = [offer for offer in offers if has(offer, amenity)] or offers
    if request.no_hostels and not request.hotel:
        offers = [offer for offer in offers if not is_a_hostel(offer)] or offers
    named = [offer for offer in offers if request.hotel and mentions(offer.title, request.hotel)]
    for title in (request.hotel, kept):
        offers = [offer for offer in named or offers if offer.title == title] or named or offers
        named = []
    style = request.room_style
    if not (request.hostels_ok and style == "cheap"):
        offers = [offer for offer in offers if not is_a_hostel(offer)] or offers
    may_share = request.hostels_ok and style == "cheap" and allows_dorms(wishes, base.place.name)
    sound = [
        offer for offer in offers if all(may_share and caveat.kind == "dorm" for caveat in offer.catches)
    ]
    if not (offers := sound or offers):
        return None
    if request.room_limit and (most := findings.converted(request.room_limit, request.currency)):
        fitting = [
            offer for offer in offers if _price(offer) <= most.amount * base.nights * wishes.room_count
        ]
        offers = fitting or [min(offers, key=_price)]
    if request.central_stay:
        centre = point_of(base.place)
        away = {offer.title: km_between(spot, centre) for offer in offers if (spot := position(offer))}
        offers = [
            each
            for each in offers
            if away.get(each.title, inf) <= min(away.values(), default=0) + AS_CENTRAL_KM
        ] or offers
    if style == "cheap":
        return min(offers, key=_price)
    if style == "comfort":
        return max(offers, key=lambda offer: (_stars(offer) + 2 * (offer.rating or 0), -_price(offer)))
    return offers[0]


def allows_dorms(wishes: Wishes, town: str) -> bool:
    """Never with children, and for a woman alone only where she has asked for a hostel herself."""
    return not wishes.is_careful or (not wishes.has_children and town in hostel_towns(wishes.request))


def hostel_towns(request: TripRequest) -> set[str]:
    return {town for town, asked in request.at_stops.items() if asked.hostels_ok}


def is_a_hostel(stay: Offer) -> bool:
    return any(caveat.kind == "dorm" for caveat in stay.catches) or mentions(stay.title, "hostel")


def is_cheaper(stay: Offer | None, other: Offer | None) -> bool:
    return bool(stay and other and _price(stay) < _price(other))


def has(stay: Offer | None, amenity: str) -> bool:
    """Whether its source says so."""
    details = stay.details if stay and isinstance(stay.details, Stay) else Stay()
    names = (amenity, "elevator") if amenity == "lift" else (amenity,)
    return any(amenity_of(details, name) in ("included", "charged") for name in names)


def position(stay: Offer | None) -> Point | None:
    return position_of(stay.details) if stay else None


def _price(offer: Offer) -> Decimal:
    return offer.total.amount if offer.total else Decimal("Infinity")


def _stars(offer: Offer) -> int:
    return (offer.details.stars or 0) if isinstance(offer.details, Stay) else 0
