"""What the user wants of a trip, as it stands after each message."""

import datetime as dt
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import Field, model_validator

from backend.domain import words
from backend.domain.codes import country_name
from backend.domain.money import Money
from backend.domain.place import Place, is_wide, lies_in
from backend.domain.request import TripRequest
from backend.domain.value import Value
from backend.language.apply import with_remarks

CITY_DAYS, AREA_DAYS = 3, 7
NOTICE_DAYS = 28
"""How far ahead a trip with no dates is put."""
FRIDAY, SATURDAY = 4, 5
_STORED_AS = {"rooms": "room_style", "fares": "fare_style", "meals": "meal_style"}
_TOPICS_STORED_AS = {"start": "start_date", "party": "adults", "places": "destination"}


class Wishes(Value):
    request: TripRequest = TripRequest()
    assumed: Mapping[str, str] = Field(default_factory=dict)
    """The assumptions, by field, so that a later message about that field withdraws one."""

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, stored: Any) -> Any:
        """Trips stored by version 0.1 have most of their wishes beside the request, and not in it."""
        if not (isinstance(stored, dict) and "pace" in stored):
            return stored
        request = {_STORED_AS.get(name, name): value for name, value in stored.items()} | stored["request"]
        if (window := stored["window"]) and not request["start_date"]:
            request |= {"flexible": {"earliest": window[0], "latest": window[1]}}
        return {
            "request": request,
            "assumed": {_TOPICS_STORED_AS.get(k, k): v for k, v in stored["assumed"].items()},
        }

    def asking(self, **changes: object) -> "Wishes":
        return self.but(request=self.request.but(**changes))

    def assuming(self, **phrases: str) -> "Wishes":
        assumed = {**self.assumed, **phrases}
        return self.but(assumed=assumed, request=with_remarks(self.request, list(assumed.values()), ()))

    @property
    def window(self) -> tuple[dt.date, dt.date] | None:
        """The month or season in which to start, until a day is chosen."""
        return (flexible.earliest, flexible.latest) if (flexible := self.request.flexible) else None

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
    def room_count(self) -> int:
        return self.request.rooms_needed

    @property
    def has_children(self) -> bool:
        return self.request.travellers > self.request.adults

    @property
    def morning(self) -> int:
        """When the days start, in minutes since midnight."""
        starts = self.request.day_starts or dt.time(9)
        return 60 * starts.hour + starts.minute

    def dates_of(self, days: Iterable[int]) -> list[dt.date]:
        return [self.span[0] + dt.timedelta(number - 1) for number in days]

    @property
    def is_careful(self) -> bool:
        """Whether to avoid late hours and shared rooms."""
        return self.has_children or self.request.for_women

    @property
    def limit(self) -> Money | None:
        if (budget := self.request.budget) is None:
            return None
        times = 1 if budget.per == "total" else self.days
        heads = self.request.heads if budget.per_person else 1
        return Money(amount=budget.amount * times * heads, currency=budget.currency)

    @property
    def title(self) -> str:
        areas = [place for place in self.places if is_wide(place)]
        named = [p for p in self.places if p in areas or not any(lies_in(p, area) for area in areas)]
        where, country = words.listed(p.name for p in named), named[0].country if named else None
        # A region's stops are listed beside the title, so a long list of places would be said twice.
        if areas and len(named) > 2 and country and all(p.country == country for p in named):
            where = country_name(country)
        if not where:
            return "Where to go"
        return f"{words.count(self.request.days, 'day')} in {where}" if self.request.days else where


def dated(wishes: Wishes, today: dt.date) -> Wishes:
    """With a first and a last day. What had to be chosen is listed as assumed."""
    days, start = wishes.request.days, None if wishes.window else wishes.request.start_date
    if days is None:
        days = sum(AREA_DAYS if is_wide(place) else CITY_DAYS for place in wishes.places)
        if wishes.window and (whole := (wishes.window[1] - wishes.window[0]).days + 1) <= AREA_DAYS:
            days = whole
        days = min(days, 2 * AREA_DAYS)
        wishes = wishes.assuming(length=words.count(days, "day"))
    if start is None:
        start = _good_start(wishes.window, days, today)
        first, last = wishes.window or (today, dt.date.max)
        if booked := [each.date for each in wishes.request.appointments if first <= each.date <= last]:
            start = max(today, min(booked) - dt.timedelta(days > 1))
        wishes = wishes.assuming(start_date=f"starting {words.day(start)} {start.year}")
    return wishes.asking(start_date=start, end_date=start + dt.timedelta(days - 1), days=days, flexible=None)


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
