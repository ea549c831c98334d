"""Travel guides to sights: Wikivoyage's wikitext, its listed hours and prices, and Wikipedia's landmarks."""

from backend.reading.guide.fees import read_fee
from backend.reading.guide.hours import read_hours
from backend.reading.guide.landmarks import Landmark, is_landmark
from backend.reading.guide.merging import merge_sights, towns_of
from backend.reading.guide.text import shortened, text_of
from backend.reading.guide.wikitext import Guide, read_guide

__all__ = [
    "Guide",
    "Landmark",
    "is_landmark",
    "merge_sights",
    "read_fee",
    "read_guide",
    "read_hours",
    "shortened",
    "text_of",
    "towns_of",
]
