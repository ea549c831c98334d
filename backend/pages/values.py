"""The types that the page reader returns."""

from datetime import date, datetime
from typing import Literal

from pydantic import Field

from backend.domain.listing import Stock
from backend.domain.money import Amount
from backend.domain.request import Condition
from backend.domain.value import Value
from backend.pages.prices import Market

Per = Literal["total", "person", "night", "day", "month"]
Kind = Literal["product", "event", "lodging", "restaurant", "other"]
Wall = Literal["captcha", "blocked", "rate_limited", "error"]
Notice = Literal["maintenance", "server_error", "queue", "sign_in"]
SURE = 0.8
"""Under this confidence, a price is in doubt."""


class Rival(Value):
    """Another amount on the page that may be the price instead."""

    price: Amount
    quote: str


class PageOffer(Value):
    title: str
    price: Amount | None = None
    currency: str | None = None
    confidence: float | None = None
    """From 0.5 to 1, where the price was chosen by its evidence."""
    rival: Rival | None = None
    stock: Stock = Stock.UNKNOWN
    url: str | None = None
    sku: str | None = None
    quote: str = ""
    """The page's own text that `price` was read from."""
    per: Per | None = None
    is_from: bool = False
    """A starting price or bid, or the low end of a range, so not this item's own."""
    minimum_order: int | None = None
    """Set where the price is not for someone who buys one."""
    valid_until: date | None = None
    """The last day of a price that only structured data gives."""
    before_tax: bool = False
    delivery: str = ""
    condition: Condition | None = None
    brand: str | None = None
    model: str | None = None
    seller: str | None = None
    rating: float | None = None
    """Out of 5."""
    reviews: int | None = None
    kind: Kind = "product"
    starts: datetime | None = None
    """With a time zone only where the page gives one."""
    venue: str | None = None
    city: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    cuisine: str | None = None
    text: str = ""
    """The whole card's visible text, a line for each of its parts."""
    method: str
    """json-ld, microdata, meta, state, card, heading or model."""

    def has_lapsed(self, today: date) -> bool:
        return self.valid_until is not None and self.valid_until < today


class Spot(Value):
    """A payable price in `Page.text`, as an offer with no title yet, and the words that it stands beside."""

    offer: PageOffer
    beside: str


class Page(Value):
    offers: tuple[PageOffer, ...] = ()
    """A product page's own product first, even when it has no price."""
    variants: tuple[PageOffer, ...] = Field(default=(), repr=False)
    """Every offer of the page's own product, even those that differ only in address and stock."""
    wall: Wall | None = None
    notice: Notice | None = None
    """What kind of wall it is, when it is not aimed at programs."""
    says_empty: bool = False
    unsure: bool = False
    """Prices are visible that the rules could not attach to items."""
    market: Market = Market()
    url: str | None = None
    home: str | None = None
    """Its site's address, which a page that names none of its own may still show."""
    site_name: str | None = None
    links: tuple[tuple[str, str], ...] = ()
    """Each link's text and address, on a page with no price: its items' own pages may have one."""
    text: str = ""
    """The visible text around the prices, for a model."""
    spots: tuple[Spot, ...] = Field(default=(), repr=False)
    """What `confirm` checks a model's claims against."""

    def on(self, today: date) -> "Page":
        """As it stands that day: a price that has lapsed is only a lead."""

        def dated(offers: tuple[PageOffer, ...]) -> tuple[PageOffer, ...]:
            return tuple(offer.but(is_from=True) if offer.has_lapsed(today) else offer for offer in offers)

        return self.but(offers=dated(self.offers), variants=dated(self.variants))
