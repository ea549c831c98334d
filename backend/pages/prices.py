"""Amounts of money in text, read the way the shop's country writes them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

from babel.numbers import get_currency_precision

from backend.domain.codes import currency_of
from backend.domain.money import Money
from backend.domain.value import Value

# Currencies, and the signs that they go by. Where several share a sign, the likeliest abroad is first.
_WRITTEN = {
    "USD CAD AUD NZD SGD HKD MXN CLP COP ARS TWD UYU": "$|＄",
    "SEK NOK DKK ISK": "kr|Kr|KR|kronor",
    "DKK ISK NOK SEK": "kr.|Kr.|kroner",
    "JPY CNY": "¥|￥",
    "CNY TWD HKD": "元",
    "INR PKR LKR NPR": "Rs|Rs.|RS.|₨|rupees",
    "GBP EGP": "£|￡",
    "RUB BYN": "руб|руб.|Руб|РУБ|рублей|рубля|р.",
    "AED MAD": "DH|Dh|Dhs|dhs",
    "EUR": "€|Euro|euro|Euros|euros|EURO|Eur|eur",
    "USD": "US$|US $|U$S|U$D",
    "CAD": "C$|C $|CA$|CDN$|CAD$",
    "AUD": "A$|AU$|AU $|AUD$",
    "AED": "د.إ|درهم",
    "AMD": "֏",
    "AZN": "₼",
    "BDT": "৳|Tk",
    "BGN": "лв|лв.",
    "BRL": "R$",
    "CHF": "Fr.|SFr.",
    "CNY": "RMB",
    "CRC": "₡",
    "CZK": "Kč",
    "DOP": "RD$",
    "EGP": "ج.م|جنيه|E£",
    "GEL": "₾",
    "GHS": "GH₵|₵",
    "HKD": "HK$",
    "HRK": "kn|Kn",
    "HUF": "Ft",
    "IDR": "Rp|Rp.",
    "ILS": '₪|ש"ח|ש״ח',
    "INR": "₹",
    "IRT": "تومان",
    "JPY": "円",
    "KES": "KSh|Ksh",
    "KRW": "₩|￦|원",
    "KZT": "₸|тг|тенге",
    "MXN": "MX$",
    "MYR": "RM",
    "NGN": "₦",
    "NZD": "NZ$",
    "PEN": "S/|S/.",
    "PHP": "₱",
    "PLN": "zł|ZŁ",
    "RON": "lei|Lei|LEI",
    "RSD": "din|din.|дин",
    "RUB": "₽",
    "SAR": "ر.س|ريال",
    "SGD": "S$",
    "THB": "฿|บาท",
    "TRY": "₺|TL",
    "TWD": "NT$",
    "UAH": "₴|грн|грн.",
    "UZS": "сум",
    "VND": "₫|đ|VNĐ",
}
SIGNS = {sign: currencies for currencies, signs in _WRITTEN.items() for sign in signs.split("|")}
# Also letters in model names ("R50", "2 KM"), so they are money only in their own country.
LOCAL_SIGNS = {
    "R": "ZAR",
    "KM": "BAM",
    "KD": "KWD",
    "N": "NGN",
    "р": "RUB BYN",
    ":-": "SEK",
    ",-": "NOK DKK CZK EUR",
}
CODES = (
    "AED ARS AUD AZN BAM BDT BGN BHD BRL BYN CAD CHF CLP CNY COP CZK DKK DZD EGP EUR GBP GHS HKD HRK HUF IDR "
    "ILS INR ISK JOD JPY KES KRW KWD KZT LKR MAD MDL MKD MXN MYR NGN NOK NPR NZD OMR PHP PKR PLN QAR RON RSD "
    "RUB SAR SEK SGD THB TND TRY TWD TZS UAH UGX USD UYU VND XAF XOF ZAR"
)
_CODES = frozenset(CODES.split())
# These words follow their amount: "Euro 2024" is a tournament and "din 912" a screw.
_ONLY_AFTER = frozenset(("Euro", "euro", "Euros", "euros", "EURO", "din", "din.", "р.", "р", "đ", ":-", ",-"))

SEPARATOR = "\x1f"
"""White space that stands where one element of a page ends and the next begins."""

# Groups of thousands (or India's lakhs), then decimals. Bounded, so that a page of digits stays quick.
NUMBER = re.compile(
    r"(?=\d)(?<!\d)(?<!\d[.,])(?:\d{1,3}(?:[.,'’]\d{2,3}){0,3}[.,'’]\d{3}"
    r"|(?<![A-Za-z])\d{1,3}(?:[ \xa0\u202f\u2009]\d{3}){1,3}|\d{1,12})"
    r"(?:[.,]\d{1,3})?(?!\d)"
)
MONTHLY = re.compile(
    r"(/|\b(per|a|par|pro|al|por|im) )\s?(mo|mth|month|mois|monat|mes|mês|mese|maand|wk|week)\b"
    r"|\b(monthly|monatlich|mtl|emi|instal{1,2}ments?|p/m)\b|\b\d+ (months|payments)\b",
    re.IGNORECASE,
)
_FREE = re.compile(
    r"\b(free|gr[aá]tis|gratuit[eoa]?|offerte|kostenlose?[rn]?|(versand)?kostenfreie?r?|darmowa|fri)\b"
    r"(?! (\d+.day )?returns?| retour| rück)",
    re.IGNORECASE,
)
_NOT_FOR_EVERYONE = re.compile(
    r"\b(prime|(?<!non-)members?|membership|(with|for) \w* ?plus|first order|pick-?up|collect\w*|trial)\b|\w\+(?!\S)",
    re.IGNORECASE,
)
_DENIED = re.compile(r"\b(no|not|not eligible for|not qualify for|ineligible for|keine?) $", re.IGNORECASE)
_OVER_A_NUMBER = re.compile(r"\b(over|above|ab|dès|vanaf) \d", re.IGNORECASE)
_AT_LEAST = re.compile(r"\b(from|ab|dès|desde|vanaf|partir|over|above|orders?)\b", re.IGNORECASE)


class Market(Value):
    """Where a shop is: how its numbers read, and what a bare $ or kr means."""

    country: str | None = None
    currency: str | None = None

    @property
    def own_currency(self) -> str | None:
        return self.currency or _currency_in(self.country)


class Mention(NamedTuple):
    money: Money
    start: int
    end: int


def find_prices(text: str, market: Market) -> Iterator[Mention]:
    """Each amount that has a currency's sign or code beside it."""
    leading, trailing = _sign_patterns()
    taken = 0
    for number, following in pairwise(chain(NUMBER.finditer(text), [None])):
        assert number is not None
        start, end = number.span()
        before = leading.search(text, max(taken, start - 9), start)
        after = trailing.match(text, end)
        if after and following and _leads_on(number, after, following):
            after = None
        currency = currency_named(before["sign"], market) if before else None
        if before and before["sign"] in LOCAL_SIGNS and _is_model_name(text, before, number):
            currency = None
        if before and currency:
            start = before.start()
            if after and after["sign"] in _CODES:
                currency, end = after["sign"], after.end()
        elif after and (currency := currency_named(after["sign"], market)):
            end = after.end()
        if currency and (amount := read_number(number[0], currency)) is not None:
            taken = end
            yield Mention(Money(amount=amount, currency=currency), start, end)


def _leads_on(number: re.Match[str], sign: re.Match[str], following: re.Match[str]) -> bool:
    """Whether a sign between two numbers belongs to the second, as in "iPhone 15 $629"."""
    text = number.string
    if following.start() - sign.end() > 3 or sign["sign"] in _ONLY_AFTER:
        return False
    gap = text[sign.end() : following.start()]
    if gap.strip():
        return False
    left, right = _width(sign["gap"]), _width(gap)
    if left != right:
        return right < left
    has_cents = number[0][-3:-2] in (".", ",")
    return not has_cents and not _sign_patterns()[1].match(text, following.end())


def _is_model_name(text: str, sign: re.Match[str], number: re.Match[str]) -> bool:
    """The R50 in "Canon R50"."""
    follows_a_word = text[max(sign.start() - 2, 0) : sign.start()].removesuffix(" ").isalpha()
    return follows_a_word and sign.end("sign") == number.start() and number[0].isdigit()


def _width(gap: str) -> int:
    return 3 if "\n" in gap else 2 if SEPARATOR in gap else 1 if gap else 0


@cache
def _sign_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """A sign that ends where a number starts, and one that starts where a number ends."""
    signs = sorted((*SIGNS, *LOCAL_SIGNS, *_CODES), key=len, reverse=True)
    letter = "[A-Za-zÀ-ɏА-я]"
    first = "|".join(re.escape(sign) for sign in signs if sign not in _ONLY_AFTER)
    return (
        re.compile(rf"(?:(?<!{letter})|(?=[$€£₹]))(?P<sign>{first})\s{{0,3}}\Z"),
        re.compile(
            rf"(?:[.,:][-–—]{{1,2}})?(?P<gap>\s{{0,3}})(?P<sign>{'|'.join(map(re.escape, signs))})"
            rf"(?!(?<={letter}){letter})"
        ),
    )


def read_price(text: str, market: Market) -> Money | None:
    """The first amount in a text that is known to be a price, in the market's currency if it has no sign."""
    if mention := next(find_prices(text, market), None):
        return mention.money
    number, currency = NUMBER.search(text), market.own_currency
    amount = read_number(number[0], currency) if number else None
    return Money(amount=amount, currency=currency) if currency and amount is not None else None


def currency_named(sign: str, market: Market) -> str | None:
    if sign in _CODES:
        return sign
    candidates = (SIGNS.get(sign) or LOCAL_SIGNS.get(sign, "")).split()
    choices = (market.currency, _currency_in(market.country), *(candidates if sign in SIGNS else ()))
    return next((currency for currency in choices if currency in candidates), None)


@cache
def _currency_in(country: str | None) -> str | None:
    return currency_of(country) if country else None


def read_number(text: str, currency: str | None = None) -> Decimal | None:
    """A number written as 1.349 or 1,29,900 or 1 299,00, read as a price.

    Three digits after a lone separator are thousands in every country, since prices have at most two
    decimals. The dinars and rials with three are the exception.
    """
    compact = re.sub(r"[\s'’]", "", text)
    if len(compact) > 30 or not re.fullmatch(r"\d+([.,]\d+)*", compact):
        return None
    *whole, last = re.split(r"[.,]", compact)
    separators = re.findall(r"[.,]", compact)
    has_three_decimals = currency is not None and get_currency_precision(currency) == 3
    is_decimal = bool(whole) and (
        len(last) != 3
        or len(set(separators)) > 1
        or len(whole[0]) > 3
        or not int(whole[0])
        or (has_three_decimals and separators == ["," if currency == "TND" and "," in compact else "."])
    )
    return Decimal(f"{''.join(whole)}.{last}" if is_decimal else "".join(whole) + last)


def is_monthly(text: str) -> bool:
    return MONTHLY.search(text) is not None


def is_exclusive(delivery: str) -> bool:
    """Whether a delivery line holds only for members, a first order or those who collect."""
    return _NOT_FOR_EVERYONE.search(delivery) is not None


def read_delivery(text: str, price: Money, market: Market) -> Money | None:
    """What a line such as "+$6.99 shipping" or "Free delivery over $35" adds to `price`. None: not known."""
    amounts = list(find_prices(text, market.but(currency=price.currency)))
    if any(amount.money.currency != price.currency for amount in amounts):
        return None
    free, exclusive = _FREE.search(text), _NOT_FOR_EVERYONE.search(text)
    ends = [found.start() for found in (free, exclusive) if found]
    # An amount ahead of "free" is the fee, and one after it is the order that earns free delivery.
    fee = amounts[0] if amounts and amounts[0].start < min(ends, default=len(text)) else None
    if fee and free and not any(map(str.isalpha, text[: fee.start] + text[fee.end : free.start()])):
        return None  # "$36 + free delivery" is another offer's price.
    if free and not exclusive and not _DENIED.search(text, 0, free.start()):
        thresholds = [amount for amount in amounts if amount is not fee]
        is_earned = (
            price.amount >= thresholds[0].money.amount
            if thresholds
            else not (amounts or _OVER_A_NUMBER.search(text))
        )
        if is_earned:
            return Money(amount=Decimal(0), currency=price.currency)
    return fee.money if fee and not _AT_LEAST.search(text, 0, fee.start) else None
