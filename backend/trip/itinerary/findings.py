"""All that research found for one plan, each part checked against the place and dates that it was asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields

from backend.domain.money import Money, Rate
from backend.domain.offer import Offer
from backend.domain.place import Place
from backend.trip.itinerary.research import (
    Advice,
    Credit,
    Dates,
    Excerpt,
    Media,
    Sight,
    Threads,
    TownGuide,
    WeatherDay,
)


@dataclass(frozen=True)
class Findings:
    """What belongs to a stop is under its name. A part that could not be had is absent, and named in `gaps`."""

    sights: Mapping[str, tuple[Sight, ...]] = field(default_factory=dict)
    guides: Mapping[str, TownGuide] = field(default_factory=dict)
    weather: Mapping[str, tuple[WeatherDay, ...]] = field(default_factory=dict)
    media: Mapping[str, Media] = field(default_factory=dict)
    advice: Mapping[str, Advice] = field(default_factory=dict)
    """By country."""
    offers: Mapping[str, tuple[Offer, ...]] = field(default_factory=dict)
    """By the `label` of the search. Empty for one that was made and gave nothing."""
    airports: Mapping[str, Place] = field(default_factory=dict)
    calendar: tuple[Dates, ...] = ()
    rates: tuple[Rate, ...] = ()
    threads: tuple[Threads, ...] = ()
    articles: tuple[Excerpt, ...] = ()
    favourites: tuple[str, ...] = ()
    """The names of the sights that a model chose for the user's interests."""
    credits: tuple[Credit, ...] = ()
    gaps: tuple[str, ...] = ()

    def __add__(self, other: "Findings") -> "Findings":
        parts = ((part.name, getattr(self, part.name), getattr(other, part.name)) for part in fields(self))
        return Findings(**{name: a + b if isinstance(a, tuple) else a | b for name, a, b in parts})

    def converted(self, money: Money, currency: str) -> Money | None:
        if money.currency == currency or not money.amount:
            return Money(amount=money.amount, currency=currency)
        rate = next((r for r in self.rates if (r.base, r.quote) == (money.currency, currency)), None)
        return rate.convert(money) if rate else None
