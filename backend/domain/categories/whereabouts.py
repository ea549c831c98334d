"""Whether something is in the place that the user named, and what the time is there."""

from collections.abc import Iterator
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from backend.domain.categories.names import mentions
from backend.domain.details import Stop
from backend.domain.offer import Caveat
from backend.domain.place import Place

CENTRE = "city centre"
CENTRE_KM = 3
USUAL_RADIUS_KM = 50
OUTSKIRTS_KM = 25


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
