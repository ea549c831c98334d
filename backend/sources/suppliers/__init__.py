"""The suppliers with an API. A new one is a file here, a line below, and an entry in platforms.yaml."""

from collections.abc import Mapping
from typing import Any

from backend.sources.source import Source
from backend.sources.suppliers import (
    amazon,
    confirmtkt,
    flixbus,
    google_events,
    google_flights,
    google_hotels,
    google_maps,
    google_shopping,
    kiwi,
    octotrip,
    overpass,
    shopify,
    skiplagged,
    ticketmaster,
    transitous,
    trivago,
)

SUPPLIERS: Mapping[str, Source[Any]] = {
    "amazon": amazon.SOURCE,
    "confirmtkt": confirmtkt.SOURCE,
    "flixbus": flixbus.SOURCE,
    "google_events": google_events.SOURCE,
    "google_flights": google_flights.SOURCE,
    "google_hotels": google_hotels.SOURCE,
    "google_maps": google_maps.SOURCE,
    "google_shopping": google_shopping.SOURCE,
    "kiwi": kiwi.SOURCE,
    "octotrip": octotrip.SOURCE,
    "overpass": overpass.SOURCE,
    "shopify": shopify.SOURCE,
    "skiplagged": skiplagged.SOURCE,
    "ticketmaster": ticketmaster.SOURCE,
    "transitous": transitous.SOURCE,
    "trivago": trivago.SOURCE,
}
