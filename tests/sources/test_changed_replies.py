"""A supplier that renames a field is reported as an error, never as having nothing."""

import json

import pytest

from backend.sources.suppliers import SUPPLIERS
from tests.sources.test_saved import FILES, case_in, search_with

# For each saved reply: the fields that hold its price (or its name, where it has no prices), and its lists.
FIELDS = {
    "amazon": (["price"], ["organic_results"]),
    "channel3": (["price"], ["products"], ["offers"]),
    "cheapshark": (["price"], ["deals"], ["external"]),
    "confirmtkt": (["fare"], ["trainList"], ["availabilityCache"]),
    "ferryhopper": (["totalPriceInCents"], ["expectedPrice"], ["accommodations"], ["options"], ["legs"]),
    "flixbus": (["total", "total_with_platform_fee"], ["trips"], ["results"]),
    "google_events": (["title"], ["events_results"]),
    "google_flights": (["price"], ["best_flights", "other_flights"], ["other_flights"]),
    "google_hotels": (["total_rate"], ["properties"]),
    "google_maps": (["title"], ["local_results"]),
    "google_shopping": (["price"], ["shopping_results"]),
    "kiwi": (["price"], ["itineraries"]),
    "lastminute": (["price_amount"], ["flights"], ["departure"]),
    "octotrip_flights": (["price"], ["results"], ["legs"]),
    "octotrip": (["price"], ["results"]),
    "overpass": (["name"], ["elements"], ["tags"]),
    "shopify": (["price"], ["products"], ["variants"]),
    "skiplagged": (["price"], ["flights"]),
    "storefront": (["price"], ["products"], ["currency"]),
    "ticketlens": (["price"], ["title"], ["items"]),
    "ticketmaster": (["name"], ["events"], ["_embedded"]),
    "transitous": (["startTime"], ["itineraries"]),
    "trivago": (["price_per_stay", "price_per_night"], ["accommodations"], ["deals"]),
}


def test_every_supplier_is_covered():
    assert FIELDS.keys() == set(SUPPLIERS)


@pytest.mark.parametrize(
    ("supplier", "fields"),
    [(supplier, fields) for supplier, each in FIELDS.items() for fields in each],
    ids=str,
)
async def test_a_renamed_field_is_an_error(world, supplier, fields):
    text = json.dumps(case_in(next(file for file in FILES if file.stem == supplier)))
    for field in fields:
        assert f'"{field}":' in text
        text = text.replace(f'"{field}":', f'"new_{field}":')

    result = await search_with(world, json.loads(text))

    (status,) = result.platforms
    assert (result.status, status.outcome) == ("failed", "error")
    assert "its reply has changed" in status.detail
