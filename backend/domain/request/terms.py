"""The values that requests are made of."""

from datetime import date, time, timedelta
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from backend.domain.money import Amount
from backend.domain.place import Place
from backend.domain.profile import Profile
from backend.domain.value import Value

Category = Literal[
    "flight", "hotel", "product", "train", "bus", "event", "restaurant", "car", "trip",
    "journey", "ferry", "anywhere", "compare", "basket",
]  # fmt: skip
JOURNEYS = ("flight", "train", "bus", "ferry", "journey", "anywhere")
BOOKINGS = (*JOURNEYS, "hotel", "car")
IN_ONE_TOWN = ("hotel", "car", "event", "restaurant")
"""The categories that are priced for exact days."""
REMARKS = ("assumptions", "unread", "language")
"""The fields that say how a request was read, and not what it asks for."""
UNCHECKED = "not checked: "
"""The prefix of an assumption that quotes a wish which no rule checks."""
INFANT_BELOW, ADULT_FROM = 2, 18
MOST_PEOPLE = 20
MOST_STOPS = 4
MOST_PARTS = 6
Style = Literal["cheap", "value", "comfort"]
TravelMode = Literal["train", "bus", "plane", "car"]
Mode = Literal["flight", "train", "bus", "ferry"]
Setting = Literal["warm", "hot", "beach"]
Diet = Literal["vegetarian", "vegan", "halal", "kosher", "gluten-free"]
Lodging = Literal["hostel", "apartment", "resort"]
Amenity = Literal["wifi", "pool", "breakfast", "parking", "gym", "spa", "pets"]
CarClass = Literal["mini", "economy", "compact", "midsize", "fullsize", "suv", "van", "luxury"]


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
    profile: Profile = Profile()


class Budget(Value):
    """A ceiling, or a price, as the user stated it. "$200 a night each" is per night and per person."""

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

    @property
    def middle(self) -> time:
        """The time that "at 3 pm" meant. With one end only, that end."""
        ends = [60 * end.hour + end.minute for end in (self.after, self.before) if end] or [0]
        return time(*divmod(sum(ends) // len(ends), 60))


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


class RouteLeg(Value):
    """One flight of several that are neither one way nor a plain return."""

    origin: Place | None
    destination: Place | None
    date: date | None


class Spec(Value):
    """A bound on a product's size, such as at least 16 GB of RAM."""

    attribute: str
    op: Literal[">=", "<=", "="]
    value: Amount
    unit: str
