"""What an offer is, beyond its title and price. `None` always means that the source did not say."""

from datetime import date, datetime
from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import Field

from backend.domain.money import Money
from backend.domain.request import Cabin, Condition
from backend.domain.value import Value


def _later(default: Any = None) -> Any:
    """A field that is left out of the JSON while unknown, because the keys of stored listings are digests of that JSON."""
    return Field(default=default, exclude_if=lambda value: value == default)


class Segment(Value):
    """One take-off and landing. Times are on the airport's own clock."""

    origin: str
    destination: str
    departs: datetime
    arrives: datetime
    carrier: str
    """The airline's IATA code."""
    carrier_name: str
    number: str
    """Empty where the source gives none."""
    cabin: Cabin | None = None
    minutes: int
    legroom_inches: int | None = _later()
    often_delayed: bool = _later(False)


class Leg(Value):
    """One direction of a journey."""

    segments: tuple[Segment, ...] = Field(min_length=1)
    minutes: int
    unlisted_stops: int = 0
    """Changes of plane that its source counts but does not describe."""

    @property
    def first(self) -> Segment:
        return self.segments[0]

    @property
    def last(self) -> Segment:
        return self.segments[-1]

    @property
    def stops(self) -> int:
        return len(self.segments) - 1 + self.unlisted_stops

    @property
    def layovers(self) -> list[tuple[str, int]]:
        """Each airport where it is known to stop, with the minutes spent there."""
        pairs = pairwise(self.segments)
        return [(a.destination, int((b.departs - a.arrives).total_seconds()) // 60) for a, b in pairs]


class Stop(Value):
    """An airport, station, coach stop, port or rental desk."""

    name: str
    code: str | None = None
    city: str | None = None
    latitude: float | None = None
    longitude: float | None = None


class Destination(Value):
    """Where a fare to "anywhere" goes."""

    name: str
    country: str | None = None
    is_by_the_sea: bool | None = None
    usual_high: float | None = None
    """The mean of its daily highs in °C, in that month of `measured_in`."""
    measured_in: date | None = None


class Flight(Value):
    kind: Literal["flight"] = "flight"
    outbound: Leg
    inbound: Leg | None = None
    round_trip: bool = False
    """The price covers the way back, even if that flight is not yet chosen."""
    travellers: int | None = None
    checked_bags: int | None = None
    refundable: bool | None = None
    two_tickets: bool = False
    self_transfer: bool = False
    is_basic: bool | None = _later()
    """Basic economy: usually no choice of seat, no changes and a smaller bag."""
    airports: tuple[Stop, Stop] | None = _later()
    """The two ends of the way out, where the way to them counts."""
    destination: Destination | None = _later()

    @property
    def legs(self) -> tuple[Leg, ...]:
        return (self.outbound, self.inbound) if self.inbound else (self.outbound,)


class Stay(Value):
    kind: Literal["stay"] = "stay"
    check_in: date | None = None
    check_out: date | None = None
    sleeps: int | None = None
    """How many guests one room or flat takes at this price."""
    stars: int | None = None
    latitude: float | None = None
    longitude: float | None = None
    rental: bool = False
    """A flat or house, not a hotel."""
    refundable: bool | None = None
    breakfast: bool | None = _later()
    """Whether this price includes it."""
    amenities: tuple[str, ...] = ()
    """As the source words them. Some say what it lacks: "No pool"."""
    location: float | None = _later()
    """The source's score for where it is, out of 5."""
    praised: tuple[str, ...] = _later(())
    faulted: tuple[str, ...] = _later(())
    """What its reviews mostly like, and what more of them dislike than like."""
    nearby: tuple[str, ...] = _later(())
    """Such as "Keflavík International Airport, 43 min by taxi"."""
    check_in_time: str | None = _later()


class Goods(Value):
    kind: Literal["goods"] = "goods"
    condition: Condition | None = None
    brand: str | None = None
    model: str | None = None
    seller_rating: float | None = _later()
    """The shop's own, out of 5."""
    may_be_used: bool = _later(False)
    """Its source mixes new and second-hand goods, and does not say which this is."""
    is_pc_game: bool = _later(False)
    """A download, whose title is only the game's name."""


class Ride(Value):
    """A journey by train, bus or ferry. Times are on each stop's own clock."""

    kind: Literal["ride"] = "ride"
    modes: tuple[str, ...] = ()
    """`train`, `bus` or another vehicle, for each part of the way between towns."""
    operators: tuple[str, ...] = ()
    number: str | None = None
    origin: Stop | None = None
    destination: Stop | None = None
    departs: datetime | None = None
    arrives: datetime | None = None
    minutes: int | None = None
    changes: int | None = None
    travel_class: str | None = None
    """In the words of `TrainRequest.travel_class`."""
    sleeper: bool | None = None
    air_conditioned: bool | None = None
    seats: int | None = None
    """How many are left."""
    waitlist: str | None = None
    """The place in the queue, such as "WL 14" or "RAC 3", where a ticket would not be a seat."""
    refundable: bool | None = None
    cancelled: bool = False
    timetable_only: bool = False
    """Its source knows when it runs, and sells nothing."""
    back: "Ride | None" = None
    """The way back, if the price covers one."""


class Show(Value):
    kind: Literal["show"] = "show"
    starts: datetime | None = None
    """On the venue's own clock. Midnight stands for a day with no time given."""
    last_day: date | None = None
    """Of a festival or a run."""
    venue: str | None = None
    city: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    performers: tuple[str, ...] = ()
    genres: tuple[str, ...] = ()
    status: Literal["cancelled", "postponed", "off_sale"] | None = None
    tickets_from: Money | None = None
    """The lowest advertised price of one ticket. It is no quote, since such seats may be gone."""
    is_tour: bool = _later(False)
    """A sight or a tour, which runs on many days. `starts` is the first that its source names."""


class Eatery(Value):
    kind: Literal["eatery"] = "eatery"
    cuisine: str | None = None
    """As its source words it; several are joined by commas."""
    address: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    hours: str | None = None
    """In OpenStreetMap's opening_hours syntax, which schema.org's "Mo-Fr 11:00-22:00" also fits."""
    price_band: str | None = None
    """Such as "$$" or "₹200–400". Never a price."""
    spend_from: Money | None = None
    """The low end of a band that is given in money, for one person."""
    km: float | None = None
    """From the centre of the search."""
    closed_down: bool = False


class Rental(Value):
    kind: Literal["rental"] = "rental"
    pickup_date: date | None = None
    dropoff_date: date | None = None
    days: int | None = None
    """How many are charged."""
    pickup: Stop | None = None
    dropoff: Stop | None = None
    driver_age: int | None = None
    """The age that it was priced for."""
    car_class: str | None = None
    """In the words of `CarRequest.car_class`, where it is one of those."""
    transmission: Literal["automatic", "manual"] | None = None
    seats: int | None = None
    mileage: str | None = None
    fuel_policy: str | None = None
    deposit: Money | None = None
    """Held on a card and given back, so not part of the total."""
    excess: Money | None = None
    refundable: bool | None = None


Details = Annotated[Flight | Stay | Goods | Ride | Show | Eatery | Rental, Field(discriminator="kind")]
