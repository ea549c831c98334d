"""A listing's price line ("Adults €12, under 18s free") to what one adult pays, where that is beyond doubt."""

import re
from decimal import Decimal

from backend.domain.money import Money
from backend.pages.prices import Market, find_prices

LONGEST_TEXT = 300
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
    clauses = [clause.strip() for clause in _CLAUSES.split(re.sub(r"\b(c|Rs|approx)\.", r"\1 ", text))]
    clauses = [clause for clause in clauses if clause and not _CONCESSION.search(clause)]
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


def _changes_nothing(clause: str, fee: Money, market: Market) -> bool:
    """A date on the price, a note without an amount, or the lower half of "€12/€6"."""
    if clause.lower() in ("hr", "hour", "day", "night", "drink", "kg"):
        return False
    prices = find_prices(clause, market)
    return all(money.currency == fee.currency and money.amount < fee.amount for money, _, _ in prices)
