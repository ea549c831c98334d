"""Compares today's price with earlier ones. It needs enough of them, and always says how many."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from statistics import median
from typing import NamedTuple

from backend.domain import words
from backend.domain.money import Money

WINDOW_DAYS = 30
FEWEST_PRICES = 5
FEWEST_DAYS = 3
USUAL_WITHIN = 0.03


class DayLow(NamedTuple):
    """One seller's lowest total on one day. A tuple, since a chart has thousands."""

    day: date
    seller: str
    amount: Decimal
    prices: int = 1
    """How many observations it is the lowest of."""


def usual_of(lows: Sequence[DayLow], today: date) -> Decimal | None:
    """The median of each earlier day's lowest, which neither a dear seller nor a busy day can tilt. None with too few."""
    earlier = _earlier(lows, today)
    by_day = {low.day: low.amount for low in sorted(earlier, key=lambda low: low.amount, reverse=True)}
    is_enough = sum(low.prices for low in earlier) >= FEWEST_PRICES and len(by_day) >= FEWEST_DAYS
    return median(by_day.values()) if is_enough else None


def _earlier(lows: Sequence[DayLow], today: date) -> list[DayLow]:
    return [low for low in lows if 0 < (today - low.day).days <= WINDOW_DAYS]


def against_earlier(total: Money, lows: Sequence[DayLow], today: date, country: str) -> str | None:
    """Such as "12% above the usual $500 (14 prices on 6 earlier days)"."""
    if (middle := usual_of(lows, today)) is None:
        return None
    earlier = _earlier(lows, today)
    recent = [*earlier, *(low for low in lows if low.day == today)]
    by_day, prices = {low.day for low in earlier}, sum(low.prices for low in earlier)
    usual = Money(amount=middle, currency=total.currency).written(country)
    gap = total.amount / middle - 1
    if abs(gap) < USUAL_WITHIN:
        verdict = f"about the usual {usual}"
    else:
        verdict = f"{abs(gap):.0%} {'above' if gap > 0 else 'below'} the usual {usual}"
    if gap < 0 and total.amount <= min(low.amount for low in recent):
        verdict = f"the lowest in {(today - min(by_day)).days} days, and {verdict}"
    return f"{verdict} ({words.count(prices, 'price')} on {len(by_day)} earlier days)"
