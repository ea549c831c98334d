"""What a change to a plan leaves alone: the towns, journeys, stays and days that it does not bear on."""

import datetime as dt
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum

from pydantic import Field

from backend.domain.money import Money
from backend.domain.place import Place
from backend.domain.request import REMARKS, TripRequest
from backend.domain.value import Value
from backend.trip.itinerary.clocks import each_day
from backend.trip.itinerary.mealtimes import QUICK_MEAL
from backend.trip.itinerary.plan import Item, Stop, Trip
from backend.trip.itinerary.stays import hostel_towns
from backend.trip.itinerary.wishes import Wishes

# The request's fields on which each part of a plan rests.
_TOWNS = {"destination", "also_visiting", "stops", "avoided", "city_count"}
_STAYS = {"room_style", "room_limit", "for_women", "central_stay", "hostels_ok"}


class Saving(StrEnum):
    """A way to spend less, the least painful first. The values are shown to the user."""

    PRIVATE_ROOMS = "cheaper private rooms"
    FARES = "cheaper, less convenient fares"
    MEALS = "simple meals and public transport"
    ROOMS = "the cheapest suitable rooms"
    FEWER_TICKETS = "at most two paid sights at each stop"
    NO_TICKETS = "no sight that lists an entry fee"


ON_ROOMS = frozenset({Saving.PRIVATE_ROOMS, Saving.ROOMS})
ON_SIGHTS = frozenset({Saving.FEWER_TICKETS, Saving.NO_TICKETS})
_STYLES = {
    Saving.PRIVATE_ROOMS: "room_style",
    Saving.ROOMS: "room_style",
    Saving.FARES: "fare_style",
    Saving.MEALS: "meal_style",
}


def saving(request: TripRequest, savings: Collection[Saving]) -> TripRequest:
    """The request with the styles that those savings call for."""
    if Saving.ROOMS in savings:
        request = request.but(hostels_ok=True)
    elif Saving.PRIVATE_ROOMS in savings and request.room_style != "cheap":
        request = request.but(hostels_ok=False)
    return request.but(**{name: "cheap" for each, name in _STYLES.items() if each in savings})


class Version(Value):
    """The choices of one plan. An empty part is chosen afresh."""

    request: TripRequest = TripRequest()
    planned_for: TripRequest = TripRequest()
    """The same, with its savings."""
    assumed: Mapping[str, str] = Field(default_factory=dict)
    towns: tuple[Place, ...] = ()
    savings: tuple[Saving, ...] = ()
    total: Money | None = None
    journeys: tuple[tuple[str, dt.datetime], ...] = ()
    stays: Mapping[str, str] = Field(default_factory=dict)
    """Each stop's hotel, by name."""
    stops: tuple[Stop, ...] = ()
    items: tuple[Item, ...] = ()
    day_trips: Mapping[str, dt.date] = Field(default_factory=dict)

    def with_savings(self, savings: Collection[Saving]) -> "Version":
        """Without the parts that a further saving would choose otherwise."""
        further = set(savings) - set(self.savings)
        return self.but(
            stays={} if ON_ROOMS & further else self.stays,
            journeys=() if Saving.FARES in further else self.journeys,
        )

    def stop_like(self, stop: Stop) -> tuple[Stop, dt.timedelta] | None:
        """The same town's earlier stop, and how far its days have moved. They stay put if either end does."""
        if (old := next((each for each in self.stops if each.name == stop.name), None)) is None:
            return None
        is_put = old.last_day == stop.last_day or old.first_day == stop.first_day
        return old, dt.timedelta() if is_put else stop.first_day - old.first_day

    def items_at(self, stop: Stop) -> list[Item]:
        """What was planned in that town, on the days that they now fall on."""
        if (found := self.stop_like(stop)) is None:
            return []
        old, shift = found
        there = (item for item in self.items if old.arrives <= item.start < old.leaves)
        return [item.but(start=item.start + shift, end=item.end + shift) for item in there]

    def days_at(self, stop: Stop) -> dict[dt.date, bool]:
        """The days that were planned in that town, each with whether it now begins or ends otherwise."""
        if (found := self.stop_like(stop)) is None or not any(item.url for item in self.items_at(stop)):
            return {}
        old, shift = found
        pairs = ((old.arrives + shift, stop.arrives), (old.leaves + shift, stop.leaves))
        moved = {
            moment.date()
            for a, b in pairs
            if a.replace(tzinfo=None) != b.replace(tzinfo=None)
            for moment in (a, b)
        }
        away = {*self.day_trips.values(), *Wishes(request=self.request).dates_of(self.request.free_days)}
        return {
            day + shift: day + shift in moved
            for day in each_day(old.first_day, old.last_day)
            if day not in away
        }


AFRESH = Version()


def version_of(
    request: TripRequest, towns: Sequence[Place], savings: Sequence[Saving], trip: Trip
) -> Version:
    return Version(
        request=request,
        planned_for=saving(request, savings),
        towns=tuple(towns),
        savings=tuple(savings),
        total=Money(amount=trip.budget.total, currency=trip.budget.currency),
        journeys=tuple((item.title, item.start) for item in trip.items if item.kind == "travel"),
        stays={stop.name: stop.stay.title for stop in trip.route if stop.stay},
        stops=tuple(stop.but(stay=None) for stop in trip.route),
        items=tuple(
            Item(start=item.start, end=item.end, kind=item.kind, title=item.title, url=item.url)
            for item in trip.items
            if item.kind in ("visit", "event", "meal") and not item.is_own and item.note != QUICK_MEAL
        ),
        day_trips={day.day_trip: day.date for day in trip.days if day.day_trip},
    )


def kept_for(request: TripRequest, versions: Sequence[Version], *, is_undo: bool = False) -> Version:
    """An undo gets back the plan that its request had. Any other change starts from the last plan."""
    if not versions:
        return AFRESH
    same = (each for each in reversed(versions) if is_undo and not changed_fields(each.request, request))
    old = next(same, versions[-1])
    changed = changed_fields(old.request, request)
    restyled = {each for each, style in _STYLES.items() if style in changed}
    is_eased = "budget" in changed and _has_room(old, request)
    restyled |= {*ON_SIGHTS, Saving.ROOMS} if "hostels_ok" in changed else set()
    if lifted := set(old.savings) & (set(Saving) if is_eased else restyled):  # a repair may bring them back
        old = old.but(
            savings=tuple(each for each in old.savings if each not in lifted),
            stays={} if ON_ROOMS & lifted else old.stays,
            journeys=() if Saving.FARES in lifted else old.journeys,
        )
    if lifted & ON_SIGHTS:
        # With more money the days keep their sights, and are topped up as when "free sights only" is lifted.
        old = old.but(planned_for=old.planned_for.but(free_sights=True)) if is_eased else old.but(items=())
    for name in set(old.request.skipped) - set(request.skipped):
        old = _put_back(old, name, versions)
    for pair in request.swapped_days[len(old.request.swapped_days) :]:
        old = _swapped(old, *Wishes(request=old.request).dates_of(pair))
    has_new_children = request.travellers > request.adults and old.request.travellers == old.request.adults
    stays = {
        town: stay
        for town, stay in old.stays.items()
        if not changed_fields(old.request.at_stop(town), request.at_stop(town)) & _STAYS
        and town not in hostel_towns(old.request) ^ hostel_towns(request)
        and old.planned_for.at_stop(town).room_style == saving(request, old.savings).at_stop(town).room_style
    }
    return old.but(
        towns=() if changed & _TOWNS else old.towns,
        journeys=() if "fare_style" in changed else old.journeys,
        stays={} if has_new_children else stays,
    )


def still_assumed(wishes: Wishes, before: Wishes) -> Wishes:
    """Without the earlier assumptions about what has since been changed."""
    changed = changed_fields(before.request, wishes.request)
    changed |= {"length"} if "days" in changed else set()
    stale = {
        name for name, note in before.assumed.items() if name in changed and wishes.assumed.get(name) == note
    }
    return wishes.but(assumed={k: v for k, v in wishes.assumed.items() if k not in stale}).assuming()


def _has_room(old: Version, request: TripRequest) -> bool:
    """Whether a new budget is higher than the last, and than what the plan costs with its savings.

    One in another currency is taken to be, since a repair makes again whatever savings it needs.
    """
    if (limit := Wishes(request=request).limit) is None:
        return True
    floors = (each for each in (Wishes(request=old.request).limit, old.total) if each)
    return all(limit.currency != each.currency or limit.amount > each.amount for each in floors)


def _put_back(version: Version, name: str, versions: Sequence[Version]) -> Version:
    """A visit goes back to the time that it last had, if that is still free."""
    alike = (each for each in reversed(versions) if each.request.dates == version.request.dates)
    item = next((i for each in alike for i in each.items if i.title == name and i.kind == "visit"), None)
    if item is None or any(other.start < item.end and item.start < other.end for other in version.items):
        return version
    return version.but(items=tuple(sorted((*version.items, item), key=lambda each: each.start)))


def _swapped(version: Version, a: dt.date, b: dt.date) -> Version:
    def shift(day: dt.date) -> dt.timedelta:
        return {a: b - a, b: a - b}.get(day, dt.timedelta())

    items = (
        i.but(start=i.start + shift(i.start.date()), end=i.end + shift(i.start.date())) for i in version.items
    )
    day_trips = {name: day + shift(day) for name, day in version.day_trips.items()}
    return version.but(items=tuple(sorted(items, key=lambda item: item.start)), day_trips=day_trips)


def changed_fields(old: TripRequest, new: TripRequest) -> set[str]:
    return {name for name, value in new if name not in REMARKS and value != getattr(old, name)}
