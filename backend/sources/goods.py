"""What every source of goods shares: delivery and sales tax."""

from backend.market.listing import Fee, FeeName, Listing
from backend.reading.prices import Market, read_delivery

TAX_ADDED_AT_CHECKOUT = frozenset({"US", "CA"})


def delivered(listing: Listing, delivery: str, market: Market, *, before_tax: bool = False) -> Listing:
    """The listing with what its delivery line adds, and with the fees that are still unknown named."""
    fee = read_delivery(delivery, listing.price, market) if listing.price else None
    unknown: list[FeeName] = ["shipping"] if fee is None else []
    if before_tax or market.country in TAX_ADDED_AT_CHECKOUT:
        unknown.append("tax")
    fees = () if fee is None else (Fee(label=f"delivery ({delivery.strip()})", amount=fee),)
    return listing.but(fees=fees, unknown=tuple(unknown))
