"""A supplier's short texts about a price or its stock, read with the vocabulary of pages."""

from html import escape
from typing import NamedTuple

from backend.pages.context import reconsider
from backend.pages.document import Document
from backend.pages.facts import stock_meaning
from backend.pages.prices import Market
from backend.pages.sightings import sight


class PriceTerms(NamedTuple):
    is_full: bool = True
    """It is not a deposit, a bid, a starting price or a price on some condition."""
    before_tax: bool = False


def terms_of(price_text: str, market: Market) -> PriceTerms:
    """What the words around the first amount say of it, as in "$199 down"."""
    document = Document(escape(price_text[:200]))
    sightings = sight(document, market)
    reconsider(document, sightings)
    if not sightings or not (first := sightings[0]).amount:
        return PriceTerms()
    return PriceTerms(first.payable and not first.is_from, first.before_tax)


def says_sold_out(text: str) -> bool:
    return stock_meaning(text[:200]) in ("out", "awaited")
