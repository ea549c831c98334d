"""A platform's report: its listings as it gave them, and the status of the call."""

import hashlib
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Literal

from pydantic import ConfigDict, Field

from backend.domain.details import Details
from backend.domain.exclusion import Exclusion
from backend.domain.money import Money, Rate
from backend.domain.value import Value

FeeName = Literal["shipping", "tax", "bags"]
Basis = Literal["total", "person", "night", "day", "room", "room_night", "month"]


class Tier(StrEnum):
    CACHE = "cache"
    API = "api"
    TAVILY = "tavily"
    PAGE = "page"
    BROWSER = "browser"


class Supply(StrEnum):
    """How a thing is sold when it has a price, but is not in stock to be sent."""

    BACK_ORDER = "back_order"
    PRE_ORDER = "pre_order"
    IN_STORE = "in_store"


class Stock(StrEnum):
    """Whether a thing can be had. Pages, offers and watches all go by these."""

    IN_STOCK = "in_stock"
    BACK_ORDER = "back_order"
    PRE_ORDER = "pre_order"
    IN_STORE = "in_store"
    SOLD_OUT = "sold_out"
    UNKNOWN = "unknown"

    @property
    def available(self) -> bool | None:
        return {Stock.IN_STOCK: True, Stock.SOLD_OUT: False}.get(self)

    @property
    def supply(self) -> Supply | None:
        return next((each for each in Supply if each.value == self.value), None)

    @property
    def is_lacking(self) -> bool:
        """Whether it is known that it cannot be sent now."""
        return self not in (Stock.IN_STOCK, Stock.UNKNOWN)


class Outcome(StrEnum):
    OK = "ok"
    EMPTY = "empty"
    BLOCKED = "blocked"
    CAPTCHA = "captcha"
    RATE_LIMITED = "rate_limited"
    TIMEOUT = "timeout"
    UNREACHABLE = "unreachable"
    ERROR = "error"
    SKIPPED = "skipped"

    @property
    def answered(self) -> bool:
        return self in (Outcome.OK, Outcome.EMPTY)

    @property
    def failed(self) -> bool:
        return not self.answered and self is not Outcome.SKIPPED


class Fee(Value):
    """A known charge on top of the price, for the whole order."""

    label: str
    amount: Money

    @property
    def is_delivery(self) -> bool:
        return self.label.startswith("delivery")


class PriceDoubt(Value):
    """Why the price that was read from a page may be the wrong one of its amounts."""

    context: str
    """The page's text around it, for a model."""
    cheaper: "Listing | None" = None
    """The listing at the other amount that may be its price. The one that has this doubt has the dearer."""


class Listing(Value):
    title: str
    url: str | None = None
    seller: str | None = None
    price: Money | None = None
    per: Basis = "total"
    quote: str = ""
    """The source's own text that `price` was read from."""
    fees: tuple[Fee, ...] = ()
    unknown: tuple[FeeName, ...] = ()
    lead: bool = False
    """Not known to be the price of this item, or of these dates and this party."""
    doubt: PriceDoubt | None = None
    available: bool | None = None
    supply: Supply | None = None
    rating: float | None = None
    """Out of 5."""
    reviews: int | None = None
    details: Details | None = None
    image: str | None = None
    notes: tuple[str, ...] = ()
    unconfirmed: tuple[str, ...] = ()
    """What its source leaves open, such as "that it delivers to Norway". It then ranks below those that are sure."""
    ruled_out: Exclusion | None = None
    """Why its source, or a model quoting its title, shows it to be something else."""
    handle: str | None = None
    """What the source needs to say more about it: return flights, or each seller's price."""

    # The cascade fills these in, so that no source has to.
    tier: Tier = Tier.API
    fetched_at: datetime | None = None
    confirmed: bool = False
    """Its source has been asked about it a second time."""

    @property
    def is_quote(self) -> bool:
        return not self.lead

    @property
    def stock(self) -> Stock:
        if self.available is False:
            return Stock.SOLD_OUT
        return Stock(self.supply or (Stock.IN_STOCK if self.available else Stock.UNKNOWN))

    @property
    def readings(self) -> "tuple[Listing, ...]":
        """Itself, and itself at any other amount that may be its price."""
        return (self, self.doubt.cheaper) if self.doubt and self.doubt.cheaper else (self,)

    def settled(self, reading: "Listing", how: str) -> "Listing":
        """At the price of one of its `readings`, and no longer in doubt."""
        terms = {name: getattr(reading, name) for name in ("price", "quote", "fees", "unknown")}
        return self.but(doubt=None, notes=(*self.notes, how), **terms)

    def key_on(self, platform: str) -> str:
        """A key for this listing that is stable for as long as the platform keeps it unchanged."""
        details = self.details and self.details.model_dump_json()  # far quicker than its repr
        parts = (platform, self.title, self.seller, self.url, self.quote, details)
        return hashlib.blake2s(repr(parts).encode(errors="replace"), digest_size=8).hexdigest()


class UsualPrice(Value):
    """What a source says that this search usually costs."""

    low: Money
    high: Money


class PastPrice(Value):
    """What a source says that the cheapest answer to this search cost on an earlier day."""

    at: datetime
    price: Money


class PlatformStatus(Value):
    """The outcome of asking one platform in a run."""

    id: str
    name: str
    outcome: Outcome
    tier: Tier | None = None
    cached: bool = False
    detail: str = ""
    url: str | None = None
    """The same search on the platform's own site."""
    advice: str | None = None
    credit: str | None = None
    commission: str | None = None
    """Who may earn from its offers' links."""
    fetched_at: datetime | None = None
    rests_until: datetime | None = None
    """Set where it was not asked because it keeps failing."""
    unfinished: bool = False
    """It was asked, and had not answered when this was written or when the search was cancelled."""


class Report(Value):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    status: PlatformStatus = Field(validation_alias="standing", serialization_alias="standing")
    """Stored runs and the feed call it `standing`."""
    listings: tuple[Listing, ...] = ()
    rates: tuple[Rate, ...] = ()
    usual: UsualPrice | None = None
    past: tuple[PastPrice, ...] = ()
    searched: bool = False
    """The platform's page said that its search found nothing."""
    handed: bool = False
    """It holds a page that the user gave, which is theirs alone and cannot be asked for again."""
    storable: bool = True
    """False where the source's terms forbid keeping its listings."""
    lifetime: timedelta | None = None
    """For how long its listings may be served again, where the source allows less than the category does."""

    @property
    def has_quotes(self) -> bool:
        return any(listing.is_quote for listing in self.listings)

    def good_for(self, usual: timedelta) -> timedelta:
        return usual if self.lifetime is None else min(usual, self.lifetime)
