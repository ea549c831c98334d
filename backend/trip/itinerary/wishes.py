"""What the user wants of a trip, as it stands after each message."""

import datetime as dt
from collections.abc import Mapping
from math import ceil
from typing import Literal

from pydantic import Field

from backend.domain import words
from backend.domain.money import Money
from backend.domain.place import Place
from backend.domain.request import TripRequest
from backend.domain.value import Value

LONGEST_DAYS = 30
MOST_STOPS = 4
CITY_DAYS, AREA_DAYS = 3, 7
NOTICE_DAYS = 28
"""How far ahead a trip with no dates is put."""
FRIDAY, SATURDAY = 4, 5
Style = Literal["cheap", "value", "comfort"]


class Wishes(Value):
    request: TripRequest = TripRequest()
    window: tuple[dt.date, dt.date] | None = None
    """The month or season in which to start, until a day is chosen."""
    stops: tuple[Place, ...] = ()
    """The route's towns, once the user has edited them. Until then the planner chooses."""
    extra_nights: Mapping[str, int] = Field(default_factory=dict)
    """More or fewer than a stop's fair share, by its name."""
    nights_at: Mapping[str, int] = Field(default_factory=dict)
    """How long the user asked for at a stop, by its name."""
    dislikes: tuple[str, ...] = ()
    avoided: tuple[str, ...] = ()
    """Towns that the planner may not choose."""
    skipped: tuple[str, ...] = ()
    """Sights that the user struck out."""
    rooms: Style = "value"
    room_limit: Money | None = None
    """The most to pay for one room for a night."""
    fares: Style = "value"
    meals: Style = "value"
    pace: Literal["slow", "steady", "full"] = "steady"
    for_women: bool = False
    passport: str | None = None
    assumed: Mapping[str, str] = Field(default_factory=dict)
    """The assumptions, by topic, so that a later message on that topic withdraws one."""

    def asking(self, **changes: object) -> "Wishes":
        return self.but(request=self.request.but(**changes))

    def assuming(self, topic: str, phrase: str | None) -> "Wishes":
        assumed = {name: said for name, said in {**self.assumed, topic: phrase}.items() if said}
        return self.but(assumed=assumed).asking(assumptions=tuple(assumed.values()))

    @property
    def places(self) -> tuple[Place, ...]:
        request = self.request
        return (request.destination, *request.also_visiting) if request.destination else ()

    @property
    def span(self) -> tuple[dt.date, dt.date]:
        assert self.request.start_date and self.request.end_date, "only once `dated`"
        return self.request.start_date, self.request.end_date

    @property
    def days(self) -> int:
        return self.request.nights + 1

    @property
    def heads(self) -> int:
        """How many people pay for a meal or a ticket."""
        return self.request.adults + self.request.children

    @property
    def room_count(self) -> int:
        """Two adults to a room, and no more than four people."""
        adults = self.request.adults
        return min(adults, max(ceil(adults / 2), ceil(self.heads / 4)))

    @property
    def has_children(self) -> bool:
        return self.request.travellers > self.request.adults

    @property
    def is_careful(self) -> bool:
        """Whether to avoid late hours and shared rooms."""
        return self.has_children or self.for_women

    @property
    def limit(self) -> Money | None:
        if (budget := self.request.budget) is None:
            return None
        times = 1 if budget.per == "total" else self.days
        heads = self.heads if budget.per_person else 1
        return Money(amount=budget.amount * times * heads, currency=budget.currency)

    @property
    def title(self) -> str:
        where = words.listed(place.name for place in self.places)
        if not where:
            return "Where to go"
        return f"{words.count(self.request.days, 'day')} in {where}" if self.request.days else where


def dated(wishes: Wishes, today: dt.date) -> Wishes:
    """With a first and a last day. What had to be chosen is listed as assumed."""
    days, start = wishes.request.days, wishes.request.start_date
    if days is None:
        days = sum(AREA_DAYS if is_wide(place) else CITY_DAYS for place in wishes.places)
        if wishes.window and (whole := (wishes.window[1] - wishes.window[0]).days + 1) <= AREA_DAYS:
            days = whole
        days = min(days, 2 * AREA_DAYS)
        wishes = wishes.assuming("length", words.count(days, "day"))
    if start is None:
        start = _good_start(wishes.window, days, today)
        wishes = wishes.assuming("start", f"starting {words.day(start)} {start.year}")
    return wishes.asking(start_date=start, end_date=start + dt.timedelta(days - 1), days=days)


def _good_start(window: tuple[dt.date, dt.date] | None, days: int, today: dt.date) -> dt.date:
    """A day that makes use of a weekend, and leaves time to book."""
    first, last = window or (today + dt.timedelta(NOTICE_DAYS), dt.date.max)
    weekday = FRIDAY if days in (3, 4) else SATURDAY
    for notice in (7, 1):
        earliest = max(first, today + dt.timedelta(notice))
        start = earliest + dt.timedelta((weekday - earliest.weekday()) % 7)
        if start + dt.timedelta(days - 1) <= last:
            return start
    return min(max(first, today + dt.timedelta(1)), last)


def is_wide(place: Place) -> bool:
    """Whether a place is large enough to be toured, and not seen from one base."""
    return place.kind in ("country", "region") and (place.radius_km or 0) > 45


def lies_in(town: Place, area: Place) -> bool:
    if town.latitude is None or town.longitude is None or area.country not in (None, town.country):
        return False
    if area.kind == "country" or town.region == area.name:
        return True
    if area.region == area.name and town.region:  # a state, whose circle takes in its neighbours
        return False
    return (area.km_from(town.latitude, town.longitude) or 0) <= 1.5 * (area.radius_km or 0)
