"""A supplier's short texts about a price or its stock, read with the vocabulary of pages."""

from html import escape
from typing import NamedTuple

from backend.pages.candidates import candidates_in
from backend.pages.document import Document
from backend.pages.prices import Market
from backend.pages.stock import sign_in


class PriceTerms(NamedTuple):
    is_full: bool = True
    """It is not a deposit, a bid, a starting price or a price on some condition."""
    before_tax: bool = False


def terms_of(price_text: str, market: Market) -> PriceTerms:
    """What the words around the first amount say of it, as in "$199 down"."""
    document = Document(escape(price_text[:200]))
    candidates = candidates_in(document, market)
    if not candidates or not (first := candidates[0]).amount:
        return PriceTerms()
    return PriceTerms(first.payable and not first.is_from, first.before_tax)


def says_sold_out(text: str) -> bool:
    return (sign := sign_in(text[:200])) is not None and sign.meaning in ("out", "due", "awaited")
