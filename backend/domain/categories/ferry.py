"""Comparison rules for ferries: those of any ride, but that a town's port may lie well outside it."""

from collections.abc import Iterator

from backend.domain.categories.base import Finding
from backend.domain.categories.ride import RideRules, wrong_route
from backend.domain.categories.whereabouts import is_in, km_to, on_outskirts
from backend.domain.details import Ride, Stop
from backend.domain.offer import unconfirmed
from backend.domain.request import FerryRequest

FURTHEST_PORT_KM = 80  # Rome's is 60 km away


class FerryRules(RideRules[FerryRequest]):
    label = "Ferry"

    def route(self, request: FerryRequest, start: Stop, end: Stop) -> Iterator[Finding]:
        ends = (start, request.origin, request.destination), (end, request.destination, request.origin)
        for port, place, opposite in ends:
            if place is None:
                continue
            km, to_opposite = km_to(port, place), km_to(port, opposite) if opposite else None
            # Two islands can be so close that each is in the other's circle.
            is_opposite = km is not None and to_opposite is not None and to_opposite < km
            if is_in(port, place) and not (is_opposite and place.kind == "city"):
                yield from on_outskirts(port, place)
            elif km is None:
                yield unconfirmed(f"that {port.name} is a port of {place.name}")
            elif km <= FURTHEST_PORT_KM and not is_opposite:
                yield unconfirmed(f"that {port.name} will do, {km:.0f} km from {place.name}")
            else:
                yield wrong_route(start, end)

    def comfort(self, request: FerryRequest, ride: Ride) -> Iterator[Finding]:
        yield from ()
