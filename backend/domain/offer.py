"""A listing brought to a comparable total, with the proof."""

from datetime import datetime
from decimal import Decimal
from typing import Literal

from pydantic import computed_field

from backend.domain.details import Details, Eatery, Flight, Ride, Show, Stay
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.listing import FeeName, Stock, Tier
from backend.domain.money import Money
from backend.domain.request import Dates
from backend.domain.value import Value

UNCONFIRMED = "unconfirmed"
"""The kind of caveat on an offer that is not known to meet all that was asked. It ranks below any that is."""
UNSURE = "unsure"
"""The kind of caveat on an offer whose title has words that the rules could not classify."""
OVERRULED = "overruled"
"""The kind of caveat on an offer that is ranked only because the user overruled its exclusion."""

LOW_PRICE = "low_price"
DOUBTFUL_PRICE = "doubtful_price"
"""The kind of caveat on an offer whose price may be the wrong one of its page's amounts."""
NOT_IN_STOCK = "not_in_stock"
"""The kind of caveat on a back-order, a pre-order, or what is sold only in a store. It ranks below the rest."""


class Receipt(Value):
    tier: Tier
    fetched_at: datetime | None
    quote: str
    steps: tuple[str, ...]


class Caveat(Value):
    """Something that a buyer would want to be warned of, in an offer that still meets the request."""

    kind: str
    text: str
    fee: FeeName | None = None
    """The fee that it may add."""


def unconfirmed(what: str) -> Caveat:
    return Caveat(kind=UNCONFIRMED, text=f"Not confirmed: {what}.")


class ScorePart(Value):
    name: str
    points: int
    out_of: int = 0
    detail: str = ""
    burden: float | None = None
    """The hours or money behind a cost. Its points also depend on the price, so they do not compare two offers' costs."""


class UnitPrice(Value):
    price: Money
    unit: str


class Position(Value):
    latitude: float
    longitude: float


class Transfer(Value):
    """An estimate of time on the ground, such as 45 minutes "to LHR"."""

    what: str
    minutes: int


class Offer(Value):
    id: str = ""
    """Its place in this result: o1 is ranked first."""
    key: str
    """Stays the same when the ranking changes."""
    title: str
    platform: str
    seller: str
    url: str | None
    commission: str | None = None
    """Who may earn from `url`. It is shown wherever the link is."""
    total: Money | None
    unknown: tuple[FeeName, ...] = ()
    estimated_fees: Money | None = None
    """What the bags that were asked for usually cost, if `total` lacks them. It is no quote, and no part of `total`."""
    delivery: Money | None = None
    """The part of `total` that is delivery."""
    lower_total: Money | None = None
    """Where its page has two amounts that may be the price: the total at the cheaper. `total` is at the dearer."""
    stock: Stock = Stock.UNKNOWN
    group: str | None = None
    cached: bool = False
    receipt: Receipt
    details: Details | None = None
    dates: Dates | None = None
    """With flexible dates, the dates that it was fetched for and checked against. Otherwise the request's dates apply."""
    rating: float | None = None
    reviews: int | None = None
    unit_price: UnitPrice | None = None
    also_on: tuple[str, ...] = ()
    """Other platforms that gave this very offer."""
    badges: tuple[str, ...] = ()
    catches: tuple[Caveat, ...] = ()
    notes: tuple[str, ...] = ()
    score: tuple[ScorePart, ...] = ()
    can_open: bool = False
    """Its source can list return flights or sellers for it."""
    reason: Reason | None = None
    detail: str | None = None
    image: str | None = None
    part: str | None = None
    """In a search made of searches, the label of the one that found it."""
    includes: tuple["Offer", ...] = ()
    """The offers that it is made of, each bought by its own link."""
    transfers: tuple[Transfer, ...] = ()
    overall_minutes: int | None = None
    """One way from centre to centre, with `transfers`."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def mode(self) -> str | None:
        modes = {offer.mode for offer in self.includes if offer.mode}
        if isinstance(ride := self.details, Ride):
            modes = {*ride.modes, *(ride.back.modes if ride.back else ())} & {"train", "bus", "ferry"}
        elif isinstance(self.details, Flight):
            return "flight"
        return "mixed" if len(modes) > 1 else next(iter(modes), None)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def position(self) -> Position | None:
        spot = self.details
        if not isinstance(spot, Stay | Show | Eatery) or spot.latitude is None or spot.longitude is None:
            return None
        return Position(latitude=spot.latitude, longitude=spot.longitude)

    @property
    def likely_cost(self) -> Decimal:
        """The total with our estimate of what it lacks. Infinite with no total."""
        fees = self.estimated_fees.amount if self.estimated_fees else 0
        return self.total.amount + fees if self.total else Decimal("Infinity")

    @property
    def points(self) -> int:
        return sum(part.points for part in self.score)

    @property
    def is_in_doubt(self) -> bool:
        """Whether it may not be what was asked for."""
        return any(map(self.has_caveat, (UNCONFIRMED, UNSURE, OVERRULED)))

    @property
    def is_held_back(self) -> bool:
        """Whether it ranks below every sound offer: it cannot be sent now, or its one amount may not be its price."""
        return self.stock.is_lacking or (self.has_caveat(DOUBTFUL_PRICE) and self.lower_total is None)

    def has_caveat(self, kind: str) -> bool:
        return any(caveat.kind == kind for caveat in self.catches)

    def with_caveat(self, caveat: Caveat) -> "Offer":
        unknown = (
            (*self.unknown, caveat.fee) if caveat.fee and caveat.fee not in self.unknown else self.unknown
        )
        return self.but(catches=(*self.catches, caveat), unknown=unknown)

    def left_out(self, exclusion: Exclusion) -> "Offer":
        return self.but(reason=exclusion.reason, detail=exclusion.detail)


class Group(Value):
    """The same flight, hotel or product across sellers, best offer first."""

    id: str
    title: str
    offers: tuple[str, ...]
    why: str


class Choice(Value):
    role: Literal["pick", "cheapest", "step_up"]
    offer: str
    fact: str
    """The one fact that sets it apart."""


class Insight(Value):
    kind: str
    text: str
    offers: tuple[str, ...] = ()
