"""What a change to a plan leaves alone: the towns, the stays and the days that it does not bear on."""

import datetime as dt
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import StrEnum

from pydantic import Field

from backend.domain.place import Place
from backend.domain.request import REMARKS, TripRequest
from backend.domain.value import Value
from backend.trip.itinerary.plan import Item, Stop, Trip

# The request's fields on which each part of a plan rests.
_TOWNS = {"destination", "also_visiting", "stops", "avoided", "city_count"}
_STAYS = {"room_style", "room_limit", "budget", "children", "infants", "for_women"}
_DAYS = {"interests", "dislikes", "pace", "meal_style", "budget", "children", "infants", "for_women"}


class Saving(StrEnum):
    """A way to spend less, the least painful first. The values are shown to the user."""

    ROOMS = "the cheapest suitable rooms"
    FARES = "cheaper, less convenient fares"
    MEALS = "simple meals and public transport"
    FEWER_TICKETS = "at most two paid sights at each stop"
    NO_TICKETS = "no sight that lists an entry fee"


class Version(Value):
    """The choices of one plan. An empty part is chosen afresh."""

    request: TripRequest = TripRequest()
    towns: tuple[Place, ...] = ()
    savings: tuple[Saving, ...] = ()
    stays: Mapping[str, str] = Field(default_factory=dict)
    """Each stop's hotel, by name."""
    stops: tuple[Stop, ...] = ()
    items: tuple[Item, ...] = ()

    def with_savings(self, savings: Collection[Saving]) -> "Version":
        """Without the parts that a further saving would choose otherwise."""
        further = set(savings) - set(self.savings)
        stays = {} if Saving.ROOMS in further else self.stays
        return self.but(stays=stays, items=() if further - {Saving.ROOMS, Saving.FARES} else self.items)

    def items_at(self, town: str) -> list[Item]:
        stop = next((stop for stop in self.stops if stop.name == town), None)
        return [item for item in self.items if stop and stop.arrives <= item.start < stop.leaves]

    def days_unmoved(self, stop: Stop) -> set[dt.date]:
        """The days at a stop that begin and end as they did."""
        if (old := next((each for each in self.stops if each.name == stop.name), None)) is None:
            return set()
        days = {item.start.date() for item in self.items_at(stop.name)}
        if old.arrives != stop.arrives:
            days = {day for day in days if day > max(old.arrives, stop.arrives).date()}
        if old.leaves != stop.leaves:
            days = {day for day in days if day < min(old.leaves, stop.leaves).date()}
        return days


AFRESH = Version()


def version_of(
    request: TripRequest, towns: Sequence[Place], savings: Sequence[Saving], trip: Trip
) -> Version:
    return Version(
        request=request,
        towns=tuple(towns),
        savings=tuple(savings),
        stays={stop.name: stop.stay.title for stop in trip.route if stop.stay},
        stops=tuple(stop.but(stay=None) for stop in trip.route),
        items=tuple(item for day in trip.days for item in day.items if item.kind not in ("travel", "stay")),
    )


def kept_for(request: TripRequest, versions: Sequence[Version]) -> Version:
    """A request that was planned before, as after "undo", gets that plan back. Any other starts from the last."""
    if not versions:
        return AFRESH
    old = next(
        (each for each in reversed(versions) if not any(_changed(each.request, request))), versions[-1]
    )
    changed = set(_changed(old.request, request))
    # Savings may no longer be needed once anything that costs money has changed.
    if old.savings and changed - {"skipped"}:
        old = Version(towns=old.towns)
    restyled = {town for town, _ in request.room_style_at.items() ^ old.request.room_style_at.items()}
    stays = {town: stay for town, stay in old.stays.items() if town not in restyled}
    is_put_back = not set(old.request.skipped) <= set(request.skipped)
    return old.but(
        towns=() if changed & _TOWNS else old.towns,
        stays={} if changed & _STAYS else stays,
        items=() if changed & _DAYS or is_put_back else old.items,
    )


def _changed(old: TripRequest, new: TripRequest) -> Iterator[str]:
    return (name for name, value in new if name not in REMARKS and value != getattr(old, name))
