"""What the user asked for: one type for each category."""

from datetime import date, time, timedelta
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import Field, computed_field

from backend.domain.money import Amount
from backend.domain.place import Place
from backend.domain.value import Value

Category = Literal["flight", "hotel", "product", "train", "bus", "event", "restaurant", "car", "trip"]
JOURNEYS = ("flight", "train", "bus")
BOOKINGS = (*JOURNEYS, "hotel", "car")
"""The categories that are priced for exact days."""
UNCHECKED = "not checked: "
"""The prefix of an assumption that quotes a wish which no rule checks."""


class Goal(StrEnum):
    CHEAPEST = "cheapest"
    FASTEST = "fastest"
    BEST_RATED = "best_rated"
    BEST_VALUE = "best_value"


class Cabin(StrEnum):
    ECONOMY = "economy"
    PREMIUM_ECONOMY = "premium_economy"
    BUSINESS = "business"
    FIRST = "first"


class Condition(StrEnum):
    NEW = "new"
    USED = "used"
    REFURBISHED = "refurbished"
    ANY = "any"


class Buyer(Value):
    """Who is asking: what a bare $, "04/05" or a missing origin means to them."""

    country: str = "US"
    currency: str = "USD"
    timezone: str = "UTC"
    home: str | None = None


class Budget(Value):
    """A ceiling as the user stated it. "$200 a night each" is per night and per person."""

    amount: Amount
    currency: str
    per: Literal["total", "night", "day"] = "total"
    per_person: bool = False


class Window(Value):
    """A stretch of local clock time, ends included. It wraps midnight if `after` is later than `before`."""

    after: time | None = None
    before: time | None = None

    def holds(self, moment: time) -> bool:
        after, before = self.after or time.min, self.before or time.max
        return after <= moment <= before if after <= before else moment >= after or moment <= before


class Dates(Value):
    """One combination of dates for a booking."""

    start_date: date
    end_date: date | None = None


class Flexible(Value):
    """The range of dates that the user would accept."""

    earliest: date
    latest: date
    """The bounds of the first day."""
    weekdays: tuple[Annotated[int, Field(ge=0, le=6)], ...] = ()
    """If any, the first day is one of these. Monday is 0."""
    nights: int | None = None
    """From the first day to the last. None for one way."""
    give_or_take: int | None = None
    """Set where the bounds lie this many days around the request's own dates."""
    returns: tuple[date, ...] = ()
    """The days to come back on, where that moves apart from the way out. They then overrule `nights`."""

    @property
    def last_day(self) -> date:
        """The end of the period that was asked for. A stay ends inside it, while a weekend need only begin there."""
        return self.latest + timedelta(0 if self.weekdays else self.nights or 0)

    def combinations(self) -> list[Dates]:
        days = (self.earliest + timedelta(n) for n in range((self.latest - self.earliest).days + 1))
        starts = [day for day in days if not self.weekdays or day.weekday() in self.weekdays]
        if self.returns:
            # A trip that was to last a night or more is not cut to a day trip.
            least = timedelta(min(1, self.nights or 0))
            pairs = ((start, end) for start in starts for end in self.returns if end - start >= least)
            return [Dates(start_date=start, end_date=end) for start, end in pairs]
        length = None if self.nights is None else timedelta(self.nights)
        return [Dates(start_date=day, end_date=None if length is None else day + length) for day in starts]


class BaseRequest(Value):
    category: Category | None
    origin: Place | None = None
    destination: Place | None = None
    start_date: date | None = None
    end_date: date | None = None
    """The return, check-out, drop-off or last day."""
    days: int | None = None
    flexible: Flexible | None = None
    """With it, `start_date` and `end_date` are only one of the combinations: those named, or else the first."""
    adults: int = 1
    children: int = 0
    child_ages: tuple[int, ...] = ()
    """The ages that the user gave, for some or all of `children`."""
    infants: int = 0
    """Under two, and not counted in `children`."""
    budget: Budget | None = None
    goal: Goal = Goal.BEST_VALUE
    country: str = "US"
    """The buyer's market, not the destination."""
    currency: str = "USD"
    """Totals are compared in this."""
    assumptions: tuple[str, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def travellers(self) -> int:
        return self.adults + self.children + self.infants

    @property
    def nights(self) -> int:
        return (self.end_date - self.start_date).days if self.start_date and self.end_date else 0

    @property
    def dates(self) -> Dates | None:
        return Dates(start_date=self.start_date, end_date=self.end_date) if self.start_date else None

    def on(self, dates: Dates | None) -> Self:
        """The same request for exactly those dates. With none, it is left as it is."""
        if dates is None:
            return self
        return self.but(start_date=dates.start_date, end_date=dates.end_date, flexible=None)


class UnknownRequest(BaseRequest):
    """Dates and places were read, but not what the user wants there."""

    category: Literal[None] = None  # the discriminator needs a Literal


class JourneyRequest(BaseRequest):
    max_stops: int | None = None
    departs: Window | None = None
    arrives: Window | None = None
    returns: Window | None = None
    """When the way back leaves."""
    carriers: tuple[str, ...] = ()
    """Only these airlines (by IATA code) or operators (by name)."""
    avoided_carriers: tuple[str, ...] = ()
    refundable: bool = False
    max_minutes: int | None = None
    """For each way, waits included."""


class FlightRequest(JourneyRequest):
    category: Literal["flight"] = "flight"
    cabin: Cabin = Cabin.ECONOMY
    checked_bags: int = 0
    """For the whole party."""
    avoided_airports: tuple[str, ...] = ()
    """Not to leave from, land at or change in, by IATA code."""
    no_red_eye: bool = False
    arrival_date: date | None = None
    """The day that `arrives` speaks of, if not `start_date`."""

    def on(self, dates: Dates | None) -> Self:
        moved = super().on(dates)
        if not (dates and self.arrival_date and self.start_date):
            return moved
        return moved.but(arrival_date=self.arrival_date + (dates.start_date - self.start_date))


class TrainRequest(JourneyRequest):
    category: Literal["train"] = "train"
    travel_class: str | None = None
    """`first` or `standard`; in India `1A`, `2A`, `3A`, `3E`, `SL`, `CC`, `EC` or `2S`."""


class BusRequest(JourneyRequest):
    category: Literal["bus"] = "bus"
    sleeper: bool | None = None
    air_conditioned: bool | None = None


class HotelRequest(BaseRequest):
    category: Literal["hotel"] = "hotel"
    rooms: int = 1
    min_stars: int | None = None
    min_rating: float | None = None
    """Guests' rating, out of 5."""
    refundable: bool = False
    lodging: Literal["hostel", "apartment", "resort"] | None = None
    name: str | None = None
    """One hotel or chain, if the user named it."""
    area: str | None = None
    """A district or landmark inside the destination."""
    amenities: tuple[Literal["wifi", "pool", "breakfast", "parking", "gym", "spa", "pets"], ...] = ()
    avoided_names: tuple[str, ...] = ()
    avoided_lodging: tuple[Literal["hostel", "apartment", "resort"], ...] = ()
    max_km: float | None = None
    """From the centre of the destination, as the crow flies."""


class ProductRequest(BaseRequest):
    category: Literal["product"] = "product"
    product: str = ""
    """The user's words for the thing, model and size included, without budget, condition or filler."""
    model: str | None = None
    size: str | None = None
    condition: Condition = Condition.NEW
    avoided: tuple[str, ...] = ()
    """Brands, models or features that a listing must not name."""
    sellers: tuple[str, ...] = ()
    """Only these shops."""
    avoided_sellers: tuple[str, ...] = ()
    min_rating: float | None = None
    """Buyers' rating, out of 5."""


class EventRequest(BaseRequest):
    category: Literal["event"] = "event"
    keyword: str | None = None
    """A performer, team, show or genre."""
    kind: Literal["music", "sports", "theatre", "comedy", "film"] | None = None
    venue: str | None = None


class RestaurantRequest(BaseRequest):
    category: Literal["restaurant"] = "restaurant"
    cuisine: str | None = None
    name: str | None = None
    area: str | None = None
    at: time | None = None
    min_rating: float | None = None


class CarRequest(BaseRequest):
    category: Literal["car"] = "car"
    dropoff: Place | None = None
    """Where the car is left, if not at `destination`."""
    pickup_time: time | None = None
    dropoff_time: time | None = None
    car_class: Literal["mini", "economy", "compact", "midsize", "fullsize", "suv", "van", "luxury"] | None = (
        None
    )
    transmission: Literal["automatic", "manual"] | None = None
    driver_age: int | None = None
    refundable: bool = False


class TripRequest(BaseRequest):
    """With only a month or season named, the dates bound it and `days` is shorter than they are."""

    category: Literal["trip"] = "trip"
    interests: tuple[str, ...] = ()
    city_count: int | None = None
    """How many cities to visit, if the user said."""
    also_visiting: tuple[Place, ...] = ()
    """Further places that the user named after `destination`, in their order."""


Request = Annotated[
    FlightRequest
    | HotelRequest
    | ProductRequest
    | TrainRequest
    | BusRequest
    | EventRequest
    | RestaurantRequest
    | CarRequest
    | TripRequest
    | UnknownRequest,
    Field(discriminator="category"),
]
