"""What an offer is, beyond its title and price. `None` always means that the source did not say."""

from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import Field

from backend.market.request import Cabin, Condition
from backend.market.value import Value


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
    cabin: Cabin | None = None
    minutes: int


class Leg(Value):
    """One direction of a journey."""

    segments: tuple[Segment, ...] = Field(min_length=1)
    minutes: int

    @property
    def first(self) -> Segment:
        return self.segments[0]

    @property
    def last(self) -> Segment:
        return self.segments[-1]

    @property
    def stops(self) -> int:
        return len(self.segments) - 1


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
    amenities: tuple[str, ...] = ()


class Goods(Value):
    kind: Literal["goods"] = "goods"
    condition: Condition | None = None
    brand: str | None = None
    model: str | None = None


Details = Annotated[Flight | Stay | Goods, Field(discriminator="kind")]
