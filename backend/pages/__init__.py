"""A page's HTML to its offers, with no model and no I/O. See docs/searching.md."""

from backend.pages.claims import confirm
from backend.pages.decoding import MAX_BYTES, NotAPage, SavedPage, decode_page
from backend.pages.facts import supply_in
from backend.pages.reader import read_page
from backend.pages.snippets import says_sold_out, terms_of
from backend.pages.values import Page, PageOffer
from backend.pages.variants import linked_variants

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
