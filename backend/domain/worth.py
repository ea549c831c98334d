"""The stated rates behind "best value": what an hour, a bag and a rating are worth. A point is 1% of the price."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from math import log10
from typing import NamedTuple

from backend.domain import words
from backend.domain.money import Money
from backend.domain.offer import Offer
from backend.domain.request import BaseRequest

# One traveller's hour, in round figures that allow for local incomes. They are no exchange rates.
HOUR_WORTH = {
    "USD": 15, "EUR": 14, "GBP": 12, "CHF": 16, "CAD": 20, "AUD": 22, "NZD": 22, "SGD": 18, "HKD": 100, "JPY": 1800,
    "KRW": 16000, "TWD": 350, "CNY": 50, "INR": 300, "THB": 200, "MYR": 25, "IDR": 60000, "PHP": 250, "VND": 100000,
    "AED": 50, "SAR": 45, "ILS": 50, "TRY": 250, "ZAR": 100, "BRL": 35, "MXN": 120, "PLN": 35, "CZK": 220, "HUF": 3200,
    "SEK": 150, "NOK": 170, "DKK": 110, "ISK": 2200,
}  # fmt: skip
HOUR_SHARE = Decimal("0.05")
"""In any other currency, an hour is this share of the fare."""
SMALL_HOURS_END, SMALL_HOURS_LEAVING, SMALL_HOURS_ARRIVING = 6, 1.5, 1
ORDINARY_RATING, UNRATED, GOOD_RATING = 3.8, 3.6, 4.0
_WEIGHT_OF_DOUBT = 20
"""A rating counts as if this many more people had called it ordinary."""


class Cost(NamedTuple):
    """Something besides the price that an offer would cost its buyer."""

    name: str
    amount: Money
    detail: str
    is_fee: bool = False
    """An estimate of money that will be paid, so it counts towards "cheapest" too."""
    hours: float | None = None


class Merit(NamedTuple):
    name: str
    points: float
    detail: str = ""


def hour_of(offer: Offer, request: BaseRequest) -> Money:
    """One traveller's hour. Only for an offer with a total."""
    assert offer.total
    share = offer.total.amount * HOUR_SHARE / request.heads
    return offer.total.but(amount=Decimal(HOUR_WORTH.get(offer.total.currency, share)))


def in_hours(name: str, hours: float, why: str, offer: Offer, request: BaseRequest) -> Iterator[Cost]:
    """Prices time or trouble as so many hours of the whole party."""
    if hours > 0:
        hour, heads = hour_of(offer, request), request.heads
        rate = f"{hour.rounded().written(request.country)} an hour{' each' if heads > 1 else ''}"
        yield Cost(name, (hour * Decimal(f"{hours * heads:.2f}")).rounded(), f"{why}, at {rate}", hours=hours)


def small_hours(leaves: datetime | None, arrives: datetime | None) -> float:
    """The sleep that one way costs, in hours."""
    is_early = leaves is not None and leaves.hour < SMALL_HOURS_END
    is_late = arrives is not None and arrives.hour < SMALL_HOURS_END - 1
    return SMALL_HOURS_LEAVING * is_early + SMALL_HOURS_ARRIVING * is_late


def trusted_rating(offer: Offer) -> float | None:
    """The rating, drawn towards an ordinary one when few gave it: 5.0 from three guests is not the best."""
    if offer.rating is None:
        return None
    reviews = offer.reviews or 10
    return (offer.rating * reviews + ORDINARY_RATING * _WEIGHT_OF_DOUBT) / (reviews + _WEIGHT_OF_DOUBT)


def rating_merit(offer: Offer, per_star: float) -> Merit:
    """A shortfall from a good rating counts double, and a good one counts for a little more the more people gave it."""
    above = (trusted_rating(offer) or UNRATED) - GOOD_RATING
    points = above * per_star * (2 if above < 0 else 1 + log10(min(offer.reviews or 1, 10_000)) / 10)
    return Merit("rating", points, rating_in_words(offer))


def rating_in_words(offer: Offer) -> str:
    if offer.rating is None:
        return "unrated"
    by = f" from {words.count(offer.reviews, 'review')}" if offer.reviews else ""
    return f"{offer.rating:.1f}{by}"
