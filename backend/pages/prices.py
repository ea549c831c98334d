"""Amounts of money in text, read the way the shop's country writes them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

from babel.numbers import get_currency_precision

from backend.domain.codes import currency_of
from backend.domain.grounding import SCALED, scaled_value
from backend.domain.money import Money
from backend.domain.value import Value
from backend.pages.words import AMOUNT, data, label_of, pattern_of, phrases

SIGNS = {sign: currencies for currencies, signs in data("money")["signs"].items() for sign in signs}
LOCAL_SIGNS: dict[str, str] = data("money")["local_signs"]
CODES = frozenset(data("money")["codes"].split())
_ONLY_AFTER = frozenset(data("money")["only_after"])

SEPARATOR = "\x1f"
"""White space that stands where one element of a page ends and the next begins."""

# Groups of thousands (or India's lakhs), then decimals. Bounded, so that a page of digits stays quick.
NUMBER = re.compile(
    r"(?=\d)(?<!\d)(?<!\d[.,])(?:\d{1,3}(?:[.,'’]\d{2,3}){0,3}[.,'’]\d{3}"
    r"|(?<![A-Za-z])\d{1,3}(?:[ \xa0\u202f\u2009]\d{3}){1,3}|\d{1,12})"
    r"(?:[.,]\d{1,3})?(?!\d)"
)
FIGURE = re.compile(f"{SCALED.pattern}|{NUMBER.pattern}")
MEMBERSHIP = re.compile(r"\w\+(?!\S)|\b(with|for) \w* ?plus\b", re.IGNORECASE)


class Market(Value):
    """Where a shop is: how its numbers read, and what a bare $ or kr means."""

    country: str | None = None
    currency: str | None = None
    decimal_mark: str | None = None
    """Set for a page, where a small price may have three decimals."""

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
    for number, following in pairwise(chain(FIGURE.finditer(text), [None])):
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
            if after and after["sign"] in CODES:
                currency, end = after["sign"], after.end()
        elif after and (currency := currency_named(after["sign"], market)):
            end = after.end()
        if currency and (amount := _amount(number[0], currency, market, before is not None)) is not None:
            taken = end
            yield Mention(Money(amount=amount, currency=currency), start, end)


def _amount(figure: str, currency: str, market: Market, sign_leads: bool) -> Decimal | None:
    """£3.270 is a small part's price. "€3,270" is how English writes thousands in any country."""
    if not NUMBER.fullmatch(figure):
        return scaled_value(figure)
    fine = {".": r"\d\d?\.\d{3}", ",": "" if sign_leads else r"\d,\d{3}"}.get(market.decimal_mark or "")
    if fine and currency == market.own_currency in data("money")["fine"] and re.fullmatch(fine, figure):
        return Decimal(figure.replace(",", "."))
    return read_number(figure, currency)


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
    signs = sorted((*SIGNS, *LOCAL_SIGNS, *CODES), key=len, reverse=True)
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
    if sign in CODES:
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


def mentions(text: str) -> frozenset[str]:
    """The meanings of the labels in a text, whichever of its amounts they are about."""
    words = pattern_of(text)
    found = phrases("amount").within((AMOUNT, *words, AMOUNT)) + phrases("remark").within(words)
    return frozenset(" ".join(found).split())


def is_monthly(text: str) -> bool:
    return "month" in mentions(text)


def is_exclusive(delivery: str) -> bool:
    """Whether a delivery line holds only for members, a first order or those who collect."""
    return "conditional" in mentions(delivery) or MEMBERSHIP.search(delivery) is not None


def read_delivery(text: str, price: Money, market: Market) -> Money | None:
    """What a line such as "+$6.99 shipping" or "Free delivery over $35" adds to `price`. None: not known."""
    amounts = list(find_prices(text, market.but(currency=price.currency)))
    if any(each.money.currency != price.currency for each in amounts):
        return None
    is_free = "free" in mentions(text)
    bounds = [each for each in amounts if _is_a_bound(text[: each.start], text[each.end :])]
    if is_free and amounts and not bounds and (amounts[1:] or "free" in mentions(text[: amounts[0].start])):
        bounds = [max(amounts, key=lambda each: each.money.amount)]
    fee = next((each for each in amounts if each not in bounds), None)
    is_met = bool(bounds) and price.amount >= max(each.money.amount for each in bounds)
    is_for_any_order = not (amounts or any(_is_a_bound(lead, "") for lead in re.split(r"\d+", text)[:-1]))
    if is_free and (is_met or is_for_any_order) and not is_exclusive(text):
        return Money(amount=Decimal(0), currency=price.currency)
    if not fee or (is_met and not is_free) or (not is_free and is_exclusive(text[: fee.start])):
        return None
    # "$36 + free delivery" is another offer's price.
    return None if is_free and not fee.start and text[fee.end :].lstrip().startswith("+") else fee.money


def _is_a_bound(before: str, after: str) -> bool:
    """Whether the words around an amount make it "over", "from" or "or more"."""
    lead, trail = re.split(r"[\d,;(]", before)[-1], re.split(r"[\d,;(]", after)[0]
    said = label_of(pattern_of(lead), True).says | label_of(pattern_of(trail), False).says
    return not said.isdisjoint(("limit", "from"))
