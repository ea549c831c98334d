"""Travel guides to sights: Wikivoyage's wikitext, its listed hours and prices, and Wikipedia's landmarks."""

from backend.trip.guides.fees import read_fee
from backend.trip.guides.hours import read_hours
from backend.trip.guides.landmarks import Landmark, is_landmark
from backend.trip.guides.merging import merge_sights, towns_of
from backend.trip.guides.text import shortened, text_of
from backend.trip.guides.wikitext import Guide, read_guide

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
