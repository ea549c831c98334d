"""What sources share in reading a price: as shown or in minor units, with delivery and sales tax."""

from decimal import Decimal

from babel.numbers import get_currency_precision

from backend.domain.listing import Fee, FeeName, Listing
from backend.domain.money import Money
from backend.pages.prices import Market, read_delivery, read_price

TAX_ADDED_AT_CHECKOUT = frozenset({"US", "CA"})


def shown_price(text: str, figure: Decimal | None, market: Market) -> tuple[Money | None, str]:
    """The price, and its quote. The text comes first: it has the currency, and a figure can misread "1.299,00 €"."""
    if not text and figure and market.own_currency:
        return Money(amount=figure, currency=market.own_currency), f"{figure:f}"
    return read_price(text, market), text


def from_minor_units(units: int, currency: str, field: str, digits: int | None = None) -> tuple[Money, str]:
    """A price that was given in cents or the like, and its quote. `digits` is the currency's own, unless given."""
    amount = Decimal(units).scaleb(-(get_currency_precision(currency) if digits is None else digits))
    quote = f"{field} {units}, currency {currency} (in minor units, so {amount:f})"
    return Money(amount=amount, currency=currency), quote


def delivered(listing: Listing, delivery: str, market: Market, *, before_tax: bool = False) -> Listing:
    """The listing with what its delivery line adds, and with the fees that are still unknown named."""
    fee = read_delivery(delivery, listing.price, market) if listing.price else None
    unknown: list[FeeName] = ["shipping"] if fee is None else []
    if before_tax or market.country in TAX_ADDED_AT_CHECKOUT:
        unknown.append("tax")
    fees = () if fee is None else (Fee(label=f"delivery ({delivery.strip()})", amount=fee),)
    return listing.but(fees=fees, unknown=tuple(unknown))
