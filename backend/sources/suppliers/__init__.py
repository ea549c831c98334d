"""The suppliers with an API. A new one is a file here, a line below, and an entry in platforms.yaml."""

from collections.abc import Mapping
from typing import Any

from backend.sources.source import Source
from backend.sources.suppliers import google_flights, google_hotels, google_shopping, kiwi, trivago

SUPPLIERS: Mapping[str, Source[Any]] = {
    "google_flights": google_flights.SOURCE,
    "google_hotels": google_hotels.SOURCE,
    "google_shopping": google_shopping.SOURCE,
    "kiwi": kiwi.SOURCE,
    "trivago": trivago.SOURCE,
}
