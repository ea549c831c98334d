"""A listing's price line ("Adults €12, under 18s free") to what an adult, a child or a diner pays."""

import re
from decimal import Decimal

from backend.domain.money import Money
from backend.pages.prices import Market, find_prices
from backend.trip.itinerary.research import ChildPrice

LONGEST_TEXT = 300
USUAL_OLDEST_CHILD = 11
_CHILD = re.compile(r"\b(?:child|kid|youth|infant|under \d|ages? \d)", re.IGNORECASE)
_AGES = re.compile(
    r"(?:under|below) (?P<under>\d{1,2})(?!\d)|(?:\d ?(?:[-–]|to) ?|up to )(?P<to>\d{1,2})(?!\d)"
)
_RANGE_END = re.compile(r" ?(?:[-–]|to) ?(\d[\d,]*(?:\.\d\d)?)")
_VARYING = re.compile(
    r"\b(?:depending on|varies (?:by|with)) (?:the )?(?:exhibit\w*|show|season)", re.IGNORECASE
)
_CLAUSES = re.compile(r"[;()/]|[,.](?!\d)")
_CONCESSION = re.compile(
    r"\b(?:child|kid|student|senior|concession|reduced|youth|under|over|famil|member|group|pensioner|audio)",
    re.IGNORECASE,
)
_FREE = re.compile(
    r"(?:(?:entry|entrance|admission)(?: is|:)? )?free(?: entry| entrance| admission| of charge)?"
)
_PLAIN = frozenset((
    "a", "about", "adult", "adults", "admission", "approx", "around", "c", "each", "entrance", "entry", "fee",
    "for", "full", "general", "meal", "per", "person", "pp", "price", "regular", "set", "standard", "ticket",
    "tickets",
))  # fmt: skip


def read_fee(text: str, country: str | None) -> Money | None:
    """None for a range, a rate by the hour or the drink, or two tariffs such as residents' and foreigners'."""
    market = Market(country=country)
    clauses = [clause for clause in _clauses(_VARYING.sub("", text)) if not _CONCESSION.search(clause)]
    if not clauses or len(text) > LONGEST_TEXT:
        return None
    if _FREE.fullmatch(clauses[0].lower()):
        return Money(amount=Decimal(0), currency=market.own_currency) if market.own_currency else None
    first, *others = clauses
    if len(mentions := list(find_prices(first, market))) != 1:
        return None
    fee, start, end = mentions[0]
    if not _PLAIN.issuperset(re.findall(r"[^\s:~]+", f"{first[:start]} {first[end:]}".lower())):
        return None
    return fee if all(_changes_nothing(clause, fee, market) for clause in others) else None


def read_child_prices(text: str, country: str | None) -> tuple[ChildPrice, ...]:
    market, found = Market(country=country), []
    bare = re.sub(r"\(([^()]*\d[^()]*)\)(?=:? ?(?:\W{0,4}\d|free))", r"\1 ", text)  # "children (5-15) £8"
    for clause in filter(_CHILD.search, _clauses(bare[:LONGEST_TEXT])):
        prices = list(find_prices(_AGES.sub("", clause), market))
        is_free = re.search(r"\bfree\b", clause, re.IGNORECASE) and market.own_currency
        if re.search("famil|adult(?!s?$)", clause, re.IGNORECASE) or len(prices) + bool(is_free) != 1:
            continue
        price = prices[0][0] if prices else Money(amount=Decimal(0), currency=market.own_currency or "")
        ages = _AGES.search(clause)
        oldest = int(ages["to"] or int(ages["under"]) - 1) if ages else USUAL_OLDEST_CHILD
        found.append(
            ChildPrice(up_to_age=1 if "infant" in clause.lower() and not ages else oldest, price=price)
        )
    return tuple(found)


def read_meal_price(text: str, country: str | None) -> Money | None:
    """The middle of a range, and the dearest of several prices, since the cheaper ones are for lunch or a snack."""
    market, meals = Market(country=country), []
    for clause in (each for each in _clauses(text[:LONGEST_TEXT]) if not _CHILD.search(each)):
        if prices := list(find_prices(clause, market)):
            amounts = [money.amount for money, _, _ in prices]
            if len(prices) == 1 and (upper := _RANGE_END.match(clause, prices[0][2])):
                amounts.append(Decimal(upper[1].replace(",", "")))
            diners = 2 if re.search(r"\bfor (?:two|2)\b", clause) else 1
            meals.append(prices[0][0].but(amount=(min(amounts) + max(amounts)) / 2 / diners))
    return max((m for m in meals if m.currency == meals[0].currency), key=lambda m: m.amount, default=None)


def _clauses(text: str) -> list[str]:
    parts = _CLAUSES.split(re.sub(r"\b(c|Rs|approx)\.", r"\1 ", text))
    return [part.strip() for part in parts if part.strip()]


def _changes_nothing(clause: str, fee: Money, market: Market) -> bool:
    """A date on the price, a note without an amount, or the lower half of "€12/€6"."""
    if clause.lower() in ("hr", "hour", "day", "night", "drink", "kg"):
        return False
    prices = find_prices(clause, market)
    return all(money.currency == fee.currency and money.amount < fee.amount for money, _, _ in prices)
