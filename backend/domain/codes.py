"""Country, currency and time-zone codes, checked and spelled the standard way."""

from contextlib import suppress
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from babel import Locale
from babel.core import get_global
from babel.numbers import get_territory_currencies, is_currency

# Babel lists these beside the countries. ZZ, "unknown", is where it puts UTC.
NOT_COUNTRIES = ("EU", "EZ", "QO", "UN", "XA", "XB", "ZZ")


def country_code(text: str) -> str:
    code = text.strip().upper()
    code = "GB" if code == "UK" else code
    if not (len(code) == 2 and code in _countries()):
        raise ValueError(f"{text!r} is not a two-letter country code such as IN, US or GB")
    return code


def currency_code(text: str) -> str:
    code = text.strip().upper()
    if not is_currency(code):
        raise ValueError(f"{text!r} is not a currency code such as INR, USD or EUR")
    return code


def timezone_name(text: str) -> str:
    if text == "UTC":
        return text
    # Listing every zone reads 600 files, and only a name that is spelled another way needs it.
    if text in get_global("zone_territories"):
        with suppress(ZoneInfoNotFoundError):
            return ZoneInfo(text).key
    if name := _timezones().get(text.strip().lower()):
        return name
    raise ValueError(f"{text!r} is not a time zone such as Asia/Kolkata or Europe/London")


def country_name(code: str) -> str:
    return _countries().get(code, code)


def currency_of(country: str) -> str:
    return next(iter(get_territory_currencies(country)), "USD")


@cache
def _countries() -> dict[str, str]:
    return {code: name for code, name in Locale("en").territories.items() if code not in NOT_COUNTRIES}


@cache
def _timezones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}
