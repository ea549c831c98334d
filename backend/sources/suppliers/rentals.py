"""What the car suppliers share: classes and gearboxes, from their words or the trade's four-letter code."""

from typing import Literal

from backend.domain.categories.car import at_airport, desk_name
from backend.domain.categories.names import mentions
from backend.domain.place import Place
from backend.sources.links import full_name

# The first that fits: a "compact SUV" is an SUV, and a "mini van" is a van.
CLASS_WORDS = {
    "suv": ("suv", "crossover", "4x4"),
    "van": ("van", "minivan", "people carrier", "mpv"),
    "luxury": ("luxury", "premium"),
    "fullsize": ("full size",),
    "midsize": ("intermediate", "mid size", "standard"),
    "compact": ("compact",),
    "economy": ("economy",),
    "mini": ("mini",),
}
BODY_LETTERS = {"suv": "FGJ", "van": "MV"}
SIZE_LETTERS = {
    "mini": "MN",
    "economy": "EH",
    "compact": "CD",
    "midsize": "IJSR",
    "fullsize": "FG",
    "luxury": "PULW",
}


def class_of(words: str, sipp: str = "") -> str | None:
    size, body = (sipp[0].upper(), sipp[1].upper()) if len(sipp) == 4 else ("?", "?")
    guesses = (
        *(name for name, letters in BODY_LETTERS.items() if body in letters),
        *(name for name, known in CLASS_WORDS.items() if any(mentions(words, word) for word in known)),
        *(name for name, letters in SIZE_LETTERS.items() if size in letters),
    )
    return next(iter(guesses), None)


def gearbox_of(words: str, sipp: str = "") -> Literal["automatic", "manual"] | None:
    letter = sipp.upper()[2] if len(sipp) == 4 and not words else "?"
    if "auto" in words.lower() or letter in "ABD":
        return "automatic"
    return "manual" if "manual" in words.lower() or letter in "MNC" else None


def location_of(place: Place | None) -> str | None:
    return desk_name(place) if place and at_airport(place) else full_name(place) or None
