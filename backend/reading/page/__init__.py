"""A page's HTML to its offers, with no model and no I/O. See docs/pages.md."""

from backend.reading.page.claims import confirm
from backend.reading.page.decoding import MAX_BYTES, NotAPage, SavedPage, decode_page
from backend.reading.page.facts import supply_in
from backend.reading.page.reader import read_page
from backend.reading.page.snippets import says_sold_out, terms_of
from backend.reading.page.values import Page, PageOffer
from backend.reading.page.variants import linked_variants

__all__ = [
    "MAX_BYTES",
    "NotAPage",
    "Page",
    "PageOffer",
    "SavedPage",
    "confirm",
    "decode_page",
    "linked_variants",
    "read_page",
    "says_sold_out",
    "supply_in",
    "terms_of",
]
