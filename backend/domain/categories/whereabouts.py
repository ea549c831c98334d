"""Whether something is in the place that the user named, and what the time is there."""

from collections.abc import Iterator
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from backend.domain.categories.names import mentions
from backend.domain.details import Stop
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.offer import Caveat, Offer, Position, unconfirmed
from backend.domain.place import Place
from backend.domain.request import EventRequest, HotelRequest, RestaurantRequest

CENTRE = "city centre"
CENTRE_KM = 3
USUAL_RADIUS_KM = 50
OUTSKIRTS_KM = 25
WALK_KM = 1.5
# How far is still "near", where the user did not say.
NEAR_AN_AIRPORT_KM, NEAR_A_TOWN_KM, NEAR_A_SPOT_KM = 8, 6, 3
Local = HotelRequest | RestaurantRequest | EventRequest


def located_near(request: Local) -> Place | None:
    return request.near if request.near and request.near.latitude is not None else None


def middle_of(request: Local) -> Place | None:
    """What sources are asked around."""
    return located_near(request) or request.destination


def reach_of(request: Local) -> float | None:
    """The furthest from `middle_of` that will do."""
    if request.max_km or (near := located_near(request)) is None:
        return request.max_km
    is_airport = near.kind == "airport" or (near.kind == "spot" and near.codes)
    return NEAR_AN_AIRPORT_KM if is_airport else NEAR_A_SPOT_KM if near.kind == "spot" else NEAR_A_TOWN_KM


def middle_named(request: Local) -> str:
    if (near := request.near) is None:
        return "the centre"
    return near.codes[0] if near.kind == "airport" else near.text


def held_near(request: Local, position: Position | None) -> Iterator[Exclusion | Caveat]:
    if (most := reach_of(request)) is None:
        return
    middle = request.near or request.destination
    km = middle.km_from(position.latitude, position.longitude) if middle and position else None
    if km is None:
        yield unconfirmed(f"that it is within {most:g} km of {middle_named(request)}")
    elif km > most:
        limit = f"you asked for {most:g} km at most" if request.max_km else f"near is taken as {most:g} km"
        reason = Reason.CONSTRAINT if request.max_km else Reason.WRONG_PLACE
        yield Exclusion(reason=reason, detail=f"{km:.1f} km from {middle_named(request)}, and {limit}.")


def with_distances(request: Local, offers: list[Offer]) -> list[Offer]:
    def measured(offer: Offer, near: Place) -> Offer:
        km = offer.position and near.km_from(offer.position.latitude, offer.position.longitude)
        return (
            offer
            if km is None
            else offer.but(notes=(f"{km:.1f} km from {middle_named(request)}", *offer.notes))
        )

    return [measured(offer, near) for offer in offers] if (near := located_near(request)) else offers


def km_to(spot: Stop, place: Place) -> float | None:
    if spot.latitude is None or spot.longitude is None:
        return None
    return place.km_from(spot.latitude, spot.longitude)


def is_in(spot: Stop, place: Place) -> bool | None:
    """Whether it is in the place, or None if unknown. Coordinates outrank names, since towns share names."""
    if spot.code and spot.code in place.stations:
        return True
    if (km := km_to(spot, place)) is not None:
        return km <= (place.radius_km or USUAL_RADIUS_KM)
    if any(mentions(spot.city or spot.name, name) for name in (place.name, place.text)):
        return True
    return False if spot.city and place.kind not in ("region", "country") else None


def on_outskirts(spot: Stop, place: Place) -> Iterator[Caveat]:
    if place.kind == "city" and (km := km_to(spot, place) or 0) > OUTSKIRTS_KM:
        yield Caveat(kind="far", text=f"{spot.name} is {km:.0f} km from the centre of {place.name}.")


def clock_in(place: Place | None, now: datetime) -> datetime:
    """The local time, without a zone, as sources give theirs."""
    zone = ZoneInfo(place.timezone) if place and place.timezone else UTC
    return now.astimezone(zone).replace(tzinfo=None)
