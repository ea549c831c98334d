"""The demo market's exchange rates and seeded random prices."""

from datetime import date
from decimal import Decimal
from random import Random

from backend.demo.wire import Call, Reply
from backend.domain.money import Money

PER_DOLLAR = {
    "USD": 1, "AED": 3.7, "AUD": 1.5, "BRL": 5.5, "CAD": 1.4, "CHF": 0.85, "CNY": 7.2, "CZK": 23, "DKK": 6.8,
    "EUR": 0.9, "GBP": 0.8, "HKD": 7.8, "IDR": 16000, "INR": 85, "JPY": 150, "KRW": 1400, "LKR": 300, "MXN": 19,
    "MYR": 4.4, "NOK": 10.5, "NPR": 136, "NZD": 1.7, "PHP": 58, "PLN": 4, "SEK": 10, "SGD": 1.3, "THB": 34,
    "TRY": 40, "VND": 25000, "ZAR": 18,
}  # fmt: skip


def dice(*subject: object) -> Random:
    """A random generator seeded by the subject, so that the same subject always gives the same values."""
    return Random(repr(subject).lower())


def priced(dollars: float, currency: str) -> int:
    return max(1, round(dollars * PER_DOLLAR.get(currency, 1)))


def written(amount: int, currency: str, country: str) -> str:
    return Money(amount=Decimal(amount), currency=currency).written(country)


def typical_dollars(call: Call, usual: float) -> float:
    """What a middling offer costs: the budget if there is one, else `usual`."""
    dollars = float(call.budget.amount) / PER_DOLLAR.get(call.budget.currency, 1) if call.budget else usual
    return dollars * call.trading.level


def demand(*days: date | None) -> float:
    """Some days cost a little more than others, so that flexible dates have something to find."""
    levels = [dice("demand", day).uniform(0.94, 1.06) for day in days if day]
    return sum(levels) / len(levels)


def frankfurter(call: Call) -> Reply:
    base, quote = call.path.split("/")[-2:]
    rate = PER_DOLLAR.get(quote, 1) / PER_DOLLAR.get(base, 1)
    return Reply(
        {"date": str(call.now.date()), "base": base, "quote": quote, "rate": float(f"{rate:.6g}")}, delay=0
    )
