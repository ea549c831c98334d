"""Keys that identify what a quote is a price of, whatever wording found it.

A family is what a request fixes: a route, dates and party, or a product's maker and model. A thing is one of its
members: this flight, this hotel, this capacity and condition.
"""

from datetime import datetime

from backend.domain.categories import rules_for
from backend.domain.categories.base import Identity
from backend.domain.categories.names import words_of
from backend.domain.categories.product import condition_in
from backend.domain.details import Flight, Rental, Ride, Show, Stay
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.matching.evidence import size_conflict
from backend.domain.matching.listing import read
from backend.domain.matching.pack import pack_of
from backend.domain.matching.pairs import Item, profile_of
from backend.domain.matching.spec import describe
from backend.domain.offer import UNCONFIRMED, Offer
from backend.domain.request import BaseRequest, ProductRequest
from backend.domain.result import Result

# What changes the price of one and the same thing. The rest of a request only chooses among things.
PRICED_BY = frozenset(
    {
        "category",
        "country",
        "currency",
        "start_date",
        "end_date",
        "adults",
        "children",
        "child_ages",
        "infants",
    }
    | {"cabin", "checked_bags", "refundable", "rooms", "pickup_time", "dropoff_time", "driver_age"}
)


def sure_quotes(result: Result) -> list[Offer]:
    """The offers that are known to be the thing asked for, priced in the user's currency, in budget or not."""
    too_dear = (offer for offer in result.excluded if offer.reason is Reason.OVER_BUDGET)
    return [
        offer
        for offer in (*result.offers, *too_dear)
        if offer.total and offer.total.currency == result.request.currency and not offer.is_in_doubt
    ]


def family_of(request: BaseRequest) -> Identity:
    """The key of the request's family. A named product needs no wording: its maker and model identify it."""
    if isinstance(request, ProductRequest):
        spec = describe(request.product)
        named = [
            part for part in spec.identity.split("; ") if not part.startswith(("size:", "bounds:", "colour:"))
        ]
        return Identity(
            repr((named, request.country, request.currency, *([request.quantity] * (request.quantity > 1)))),
            "" if spec.is_specific else spec.wording,
        )
    places = [
        sorted(place.codes) if request.category == "flight" else (place.name, place.region, place.country)
        for place in (request.origin, request.destination, getattr(request, "dropoff", None))
        if place
    ]
    # An event has a date of its own, whichever days were searched.
    priced_by = PRICED_BY - {"start_date", "end_date"} if request.category == "event" else PRICED_BY
    priced_by |= {"seated_infants"} if getattr(request, "seated_infants", 0) else set()  # stored keys lack it
    has_breakfast = "breakfast" in getattr(request, "amenities", ())
    return Identity(repr((places, has_breakfast)) + request.model_dump_json(include=set(priced_by)))


def things_of(request: BaseRequest, offers: list[Offer]) -> list[str]:
    """For each offer, a key that every seller of the same thing shares."""
    if isinstance(request, ProductRequest):
        is_named = describe(request.product).is_specific
        return [repr(_variant(offer) if is_named else (_variant(offer), _name(offer))) for offer in offers]
    return [repr(_occasion(offer)) for offer in offers]


def same_size(a: Offer, b: Offer) -> bool:
    """Compares screen sizes where both titles give one. Titles state sizes too loosely to put them in a key."""
    return a.title == b.title or not size_conflict(*(profile_of(Item(title=x.title)) for x in (a, b)))


def answers(request: BaseRequest, offer: Offer, seen_at: datetime) -> bool:
    """Whether an offer that another search found would have met this request, its budget aside."""
    is_kind = isinstance(request, ProductRequest) and not (request.model or request.size)
    return not any(
        # A "room heater" need not mention "space", but a size that was asked for must be stated.
        isinstance(finding, Exclusion) or (finding.kind == UNCONFIRMED and not is_kind)
        for finding in rules_for(request).inspect(request, offer, seen_at)
    )


def _variant(offer: Offer) -> object:
    capacities = [size for size in read(offer.title).measures if size.dimension == "storage"]
    pack = pack_of(offer.title)
    return (
        str(condition_in(offer)),
        sorted({size.key for size in capacities}),
        pack and (f"{pack.quantity.normalize():f}", pack.unit),
    )


def _name(offer: Offer) -> list[str]:
    return sorted(set(words_of(offer.title)) - {"hotel"})


def _occasion(offer: Offer) -> object:
    if offer.includes and not offer.details:
        return [_occasion(each) for each in offer.includes]
    match details := offer.details:
        case Flight():
            hops = (hop for leg in details.legs for hop in leg.segments)
            return [
                (hop.number or f"{hop.carrier} {hop.origin} {hop.departs:%H:%M}", str(hop.departs.date()))
                for hop in hops
            ]
        case Ride():
            ways = filter(None, (details, details.back))
            return [(str(way.departs), str(way.arrives), way.travel_class, way.sleeper) for way in ways]
        case Show():
            return _name(offer), str(details.starts), words_of(details.venue or "")
        case Rental():
            return _name(offer), offer.seller.casefold(), details.transmission
        case Stay():
            return _name(offer), sorted(caveat.kind for caveat in offer.catches if caveat.kind == "dorm")
    return _name(offer)
