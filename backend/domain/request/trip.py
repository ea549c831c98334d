"""What is asked of a trip."""

from collections.abc import Mapping
from datetime import date, time
from math import ceil
from typing import Annotated, Literal, Self

from pydantic import Field

from backend.domain.fields import Declared
from backend.domain.money import Money
from backend.domain.place import Place
from backend.domain.request.base import BaseRequest
from backend.domain.request.terms import (
    Diet,
    Style,
    TravelMode,
    Window,
)
from backend.domain.value import Value

OLDER_CHILD = 10


class Pin(Value):
    """A sight or a restaurant that a trip must have."""

    name: str
    days: tuple[int, ...] = ()
    """The days that would do, counted from 1. With none, any."""
    hours: Window | None = None
    meal: str = ""
    """Lunch or dinner, if `hours` say only which."""


class Appointment(Value):
    """Something that the travellers have arranged themselves. It keeps its date if the trip moves."""

    name: str
    date: date
    at: time
    minutes: int
    is_meal: bool = False


class DayTrip(Value):
    place: Place
    days: tuple[int, ...] = ()


class KeptFree(Value):
    """Hours of one day, counted from 1, in which nothing is planned."""

    day: int
    hours: Window


class MealTime(Value):
    """When one meal begins, on a day that is counted from 1."""

    day: int
    meal: Literal["Lunch", "Dinner"]
    at: time


class StopWishes(Value):
    """Where one stop differs from the rest of a trip. Each field is the trip's of that name."""

    room_style: Style | None = None
    room_limit: Money | None = None
    hotel: str | None = None
    avoided_hotels: tuple[str, ...] | None = None
    hostels_ok: bool | None = None
    no_hostels: bool | None = None
    central_stay: bool | None = None
    own_stay: str | None = None
    travel_by: TravelMode | None = None
    amenities: tuple[str, ...] | None = None


# fmt: off
class TripRequest(BaseRequest):
    """With only a month or season named, the dates bound it and `days` is shorter than they are."""

    category: Literal["trip"] = "trip"
    interests: Annotated[tuple[str, ...], Declared("interests", "<interest>", merge="add", opposite="dislikes")] = ()
    liked_kinds: tuple[str, ...] = ()
    """The narrower words in which interests were named: "ruins", for history."""
    dislikes: Annotated[tuple[str, ...], Declared("dislikes")] = ()
    city_count: Annotated[int | None, Declared("number of cities", "<city_count>")] = None
    also_visiting: tuple[Place, ...] = ()
    """Further places that the user named after `destination`, in their order."""
    stops: Annotated[tuple[Place, ...], Declared("stops", hint="a town to add to the route, or to avoid")] = ()
    """The route's towns, once the user has edited them. Until then the planner chooses."""
    avoided: tuple[str, ...] = ()
    """Towns that the planner may not choose."""
    nights_at: Mapping[str, int] = Field(default_factory=dict)
    """How long the user asked for at a stop, by its name."""
    extra_nights: Mapping[str, int] = Field(default_factory=dict)
    """More or fewer than a stop's fair share, by its name."""
    shares: Mapping[str, int] = Field(default_factory=dict)
    """Every stop's nights, once some were moved. It overrules those two while it fits the route and the dates."""
    first_stop: str | None = None
    last_stop: str | None = None
    sets_off_for: Mapping[str, Window] = Field(default_factory=dict)
    """When to leave for a stop from the one before, by its name."""
    fewer: tuple[str, ...] = ()
    """Those of `dislikes` that are only to be thinned out."""
    only_one: tuple[str, ...] = ()
    """Kinds of sight, such as "aquarium", of which one is enough."""
    most_sights: int | None = None
    """In a day."""
    most_on_day: Mapping[int, int] = Field(default_factory=dict)
    """The most sights on one day, by its number."""
    kept_free: tuple[KeptFree, ...] = ()
    starts_on: Mapping[int, time] = Field(default_factory=dict)
    """When one day starts, by its number."""
    meal_times: tuple[MealTime, ...] = ()
    unwanted: tuple[str, ...] = ()
    not_eaten: tuple[str, ...] = ()
    """A sight, or a place to eat, whose listing mentions one of these is left out."""
    by_taxi: bool = False
    central_stay: bool = False
    no_hostels: bool = False
    hostels_ok: bool = False
    """They have said that hostels will do. Otherwise a cheap room is a private one, while any is on offer."""
    free_sights: bool = False
    rest: Window | None = None
    """Kept free every day."""
    day_ends: time | None = None
    """No sight or event goes on after this."""
    lunch: Window | None = None
    dinner: Window | None = None
    """When each may begin."""
    room_count: int | None = None
    amenities: Annotated[tuple[str, ...], Declared("amenities", merge="add", hint="of the hotel")] = ()
    skipped: tuple[str, ...] = ()
    """The sights that are left out."""
    pinned: tuple[Pin, ...] = ()
    appointments: tuple[Appointment, ...] = ()
    day_trips: tuple[DayTrip, ...] = ()
    free_days: tuple[int, ...] = ()
    swapped_days: tuple[tuple[int, int], ...] = ()
    """Each pair that was asked for, the latest last."""
    room_style: Annotated[Style, Declared("rooms", "<room_style>")] = "value"
    hotel: Annotated[str | None, Declared("hotel", hint="one to stay at, by name")] = None
    avoided_hotels: tuple[str, ...] = ()
    own_stay: Annotated[str | None, Declared(
        "a stay that needs no booking", hint='"with friends", "at a booked hotel", or "at" and its name',
    )] = None
    """Where they sleep, as in "your friends' home". Empty at a stop that needs a hotel after all."""
    travel_by: Annotated[TravelMode | None, Declared("travel by", hint="car only if it is their own")] = None
    at_stops: Mapping[str, StopWishes] = Field(default_factory=dict)
    hire_car: Annotated[bool, Declared("hire car", "<hire_car>")] = False
    has_tickets: Annotated[bool, Declared("the way there and back is booked")] = False
    is_there: bool = False
    """They are at the first stop before the trip begins."""
    departs: Annotated[Window | None, Declared("leaving home", topic="<time_word>")] = None
    arrives: Annotated[Window | None, Declared("arriving", topic="<time_word>")] = None
    returns: Annotated[Window | None, Declared("leaving for home", topic="<time_word>")] = None
    lands_home: Annotated[Window | None, Declared("landing at home", topic="<time_word>")] = None
    nonstop: Annotated[bool, Declared("nonstop flights", "<nonstop>")] = False
    carriers: Annotated[tuple[str, ...], Declared(
        "only airlines", topic="<airline_word>", opposite="avoided_carriers", hint="by name",
    )] = ()
    avoided_carriers: Annotated[tuple[str, ...], Declared("avoided airlines")] = ()
    day_starts: Annotated[time | None, Declared("nothing before", hint="10 am, for no early starts")] = None
    diet: Annotated[tuple[Diet, ...], Declared("diet", "<diet>", merge="add")] = ()
    step_free: Annotated[bool, Declared("step-free", "<step_free>")] = False
    fare_style: Annotated[Style, Declared("fares", "<fare_style>")] = "value"
    meal_style: Annotated[Style, Declared("meals", "<meal_style>")] = "value"
    room_limit: Money | None = None
    """The most to pay for one room for a night."""
    pace: Annotated[Literal["slow", "steady", "full"], Declared("pace", "<pace>")] = "steady"
    for_women: Annotated[bool, Declared("a woman travelling alone", "<woman_alone>")] = False
    passport: Annotated[str | None, Declared(
        "passport",
        "<nationality> <passport_word>"
        " | (passport is | im | i am | we are | were) [all | both] <nationality> &(!#word | and | so)",
        hint="its country",
    )] = None

    @property
    def rooms_needed(self) -> int:
        """Unless they say: two adults to a room, and no more than four people."""
        return min(self.adults, self.room_count or max(ceil(self.adults / 2), ceil(self.heads / 4)))

    @property
    def needs_ease(self) -> bool:
        """Whether late hours and long walks would be hard. A child of no stated age is taken to be young."""
        older = sum(age >= OLDER_CHILD for age in self.child_ages)
        return self.step_free or self.pace == "slow" or self.travellers - self.adults > older

    def number_of(self, day: date) -> int:
        """Which day of the trip that is, from 1."""
        return (day - (self.start_date or day)).days + 1

    def meal_time(self, meal: str, day: date) -> time | None:
        """The hour that was asked for on that day alone."""
        return next((m.at for m in self.meal_times if (m.day, m.meal) == (self.number_of(day), meal)), None)

    def at_stop(self, town: str) -> Self:
        """As it applies to one stop."""
        return self.but(**{name: value for name, value in self.at_stops.get(town, ()) if value is not None})
# fmt: on
