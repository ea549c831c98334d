"""Names the time zone of each moment of a trip, whose items carry only their offset from UTC."""

from collections.abc import Iterator
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from backend import places
from backend.domain.details import Flight
from backend.domain.place import Place, km_between
from backend.trip.itinerary.plan import Item, Stop, Trip

SAME_TOWN_KM = 100


class Zones:
    def __init__(self, trip: Trip, home: Place | None) -> None:
        self._home = home.timezone if home else None
        self._stops = [(stop, _zone_of(stop)) for stop in trip.route]
        self._airports = list(_airport_times(trip))
        self._departures = {item.start for day in trip.days for item in day.items if item.kind == "travel"}

    def start(self, item: Item) -> datetime:
        return self._named(item.start, self._last_reached(item.start), item)

    def end(self, item: Item) -> datetime:
        # Travel that leads straight into more, such as the way to the airport, has not left town.
        if item.kind != "travel" or item.end in self._departures:
            return self._named(item.end, self._last_reached(item.start), item)
        ahead = (zone for stop, zone in self._stops if stop.arrives >= item.end)
        return self._named(item.end, next(ahead, self._home), item)

    def _last_reached(self, moment: datetime) -> str | None:
        return next((zone for stop, zone in reversed(self._stops) if stop.arrives <= moment), self._home)

    def _named(self, moment: datetime, town: str | None, item: Item) -> datetime:
        """The moment in the first likely zone whose offset agrees with it. Otherwise in UTC, which is never wrong."""
        clock = moment.replace(tzinfo=None)
        airports = [zone for at, zone in self._airports if at == clock and item.kind == "travel"]
        for name in filter(None, (*airports, town)):
            there = moment.astimezone(ZoneInfo(name))
            # A calendar cannot name the second of an hour that comes twice.
            if there.utcoffset() == moment.utcoffset() and not there.fold:
                return there
        return moment.astimezone(UTC)


def _zone_of(stop: Stop) -> str | None:
    near = (
        entry.place(stop.name).timezone
        for entry in places.candidates(stop.name)
        if km_between((stop.latitude, stop.longitude), (entry.latitude, entry.longitude)) <= SAME_TOWN_KM
    )
    return next(filter(None, near), None)


def _airport_times(trip: Trip) -> Iterator[tuple[datetime, str]]:
    """When each flight leaves and lands by the airport's clock, with that clock's zone."""
    for line in trip.budget.lines:
        if line.offer and isinstance(flight := line.offer.details, Flight):
            for leg in flight.legs:
                ends = (leg.first.origin, leg.first.departs), (leg.last.destination, leg.last.arrives)
                for code, at in ends:
                    if (airport := places.airport(code)) and airport.timezone:
                        yield at.replace(tzinfo=None), airport.timezone
