"""Decimal amounts with a currency, and dated exchange rates."""

import datetime as dt
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import Annotated

from babel import Locale, UnknownLocaleError
from babel.numbers import format_currency, get_currency_precision
from pydantic import PlainSerializer

from backend.domain.value import Value

# Fixed notation: Decimal's own would write 70 thousand as 7E+4.
Amount = Annotated[Decimal, PlainSerializer(lambda amount: f"{amount:f}", when_used="json")]


class Money(Value):
    amount: Amount
    currency: str

    def __add__(self, other: "Money") -> "Money":
        return Money(amount=self.amount + self._alike(other), currency=self.currency)

    def __sub__(self, other: "Money") -> "Money":
        return Money(amount=self.amount - self._alike(other), currency=self.currency)

    def __mul__(self, factor: int | Decimal) -> "Money":
        return Money(amount=self.amount * factor, currency=self.currency)

    def _alike(self, other: "Money") -> Decimal:
        if other.currency != self.currency:
            raise ValueError(f"cannot combine {self.currency} with {other.currency} without a rate")
        return other.amount

    def rounded(self) -> "Money":
        """To the currency's smallest coin."""
        coin = Decimal(1).scaleb(-get_currency_precision(self.currency))
        return Money(amount=self.amount.quantize(coin, ROUND_HALF_UP), currency=self.currency)

    def written(self, country: str = "US") -> str:
        """As an English speaker in `country` writes it (₹1,29,900, $6.99), without a whole amount's .00."""
        amount, locale = self.rounded().amount, _english_in(country)
        if amount != amount.to_integral_value():
            return format_currency(amount, self.currency, locale=locale)
        whole = locale.currency_formats["standard"].pattern.replace(".00", "")
        return format_currency(amount, self.currency, whole, locale=locale, currency_digits=False)


class Rate(Value):
    """On `date`, one unit of `base` bought `rate` of `quote`."""

    base: str
    quote: str
    rate: Amount
    date: dt.date

    def convert(self, money: Money) -> Money:
        if money.currency != self.base:
            raise ValueError(f"a rate from {self.base} cannot convert {money.currency}")
        return Money(amount=money.amount * self.rate, currency=self.quote).rounded()


@cache
def _english_in(country: str) -> Locale:
    try:
        return Locale("en", country)
    except UnknownLocaleError:
        return Locale("en")
