"""The trip tools' result types. Each result names its sources, and says what it could not get."""

import datetime as dt
from typing import Literal

from backend.domain.money import Money, Rate
from backend.domain.place import Place
from backend.domain.request import Style
from backend.domain.value import Value


class Credit(Value):
    name: str
    url: str
    licence: str | None = None


class Researched(Value):
    """A tool that could get nothing at all fails instead, so an empty result means that nothing is there."""

    credits: tuple[Credit, ...] = ()
    gaps: tuple[str, ...] = ()
    """A sentence for each source that could not be asked."""


class Excerpt(Value):
    title: str
    url: str
    text: str


class WebResults(Researched):
    hits: tuple[Excerpt, ...] = ()


class Webpage(Researched):
    page: Excerpt


class Threads(Researched):
    threads: tuple[Excerpt, ...] = ()
    are_snippets: bool = False
    """From a web search, and not from Reddit itself."""


class Image(Value):
    title: str
    url: str
    page_url: str
    author: str
    licence: str
    licence_url: str | None = None


class Video(Value):
    title: str
    url: str
    """Always https://www.youtube.com/watch?v= and an id."""


class Media(Researched):
    images: tuple[Image, ...] = ()
    video: Video | None = None


class WeatherDay(Value):
    date: dt.date
    high_c: float
    low_c: float
    rain_mm: float | None = None
    sky: str | None = None
    is_forecast: bool
    """If not, it is typical: the average of past years."""


class Weather(Researched):
    place: Place
    """With the coordinates that the weather service says its figures are for."""
    days: tuple[WeatherDay, ...] = ()


class ChildPrice(Value):
    up_to_age: int
    price: Money


class Sight(Value):
    name: str
    kind: Literal["see", "do", "eat", "drink", "buy", "event"]
    url: str
    """The page that it was found on."""
    summary: str = ""
    latitude: float | None = None
    longitude: float | None = None
    hours: str | None = None
    """In OpenStreetMap's opening_hours syntax, if `hours_text` could be read without doubt."""
    hours_text: str | None = None
    price: Money | None = None
    """One adult's entry, as listed. For a place to eat, about what a meal costs."""
    child_prices: tuple[ChildPrice, ...] = ()
    price_text: str | None = None
    price_level: Style | None = None
    """For a place to eat, from the guide's Budget, Mid-range and Splurge headings."""
    address: str | None = None
    directions: str | None = None
    site: str | None = None
    """Its own web site."""
    booking: str | None = None
    """What its listing says about booking."""
    fame: float = 0
    """From 0 to 1: how prominent its sources make it."""
    starts: dt.datetime | None = None
    """For an event, on the local clock, as its source gives it with the year. Midnight: no time given."""
    last_day: dt.date | None = None


class TourLead(Value):
    title: str
    url: str
    price_from: Money | None = None
    """An estimate for one ticket."""


class TownGuide(Value):
    """What is known of a town beside its sights."""

    ways_in: tuple[str, ...] = ()
    """The ways of getting there that it has a heading for, such as "train"."""
    getting_around: Excerpt | None = None
    itineraries: tuple[Excerpt, ...] = ()
    go_next: tuple[Excerpt, ...] = ()
    tours: tuple[TourLead, ...] = ()


class Sights(Researched):
    place: Place
    guide: TownGuide = TownGuide()
    sights: tuple[Sight, ...] = ()
    towns: tuple[Place, ...] = ()
    """For a country or region, in place of sights: the towns worth a stay, the most notable first."""


class Notice(Value):
    topic: Literal["advisory", "safety", "women", "laws", "entry", "health"]
    source: str
    url: str
    updated: dt.date | None
    text: str
    level: int | None = None
    """For an advisory: 1 (normal care) to 4 (do not travel), whatever scale its source uses."""


class Advice(Researched):
    """No notices means that none were found, never that a country is safe."""

    country: str
    passport: str | None = None
    notices: tuple[Notice, ...] = ()


class Dates(Researched):
    start_date: dt.date
    end_date: dt.date
    days: int
    """Both ends included."""


class Conversion(Researched):
    given: Money
    converted: Money
    rate: Rate
