"""One row for the same thing from several sources, and who may earn from each link."""

import csv
import io
from datetime import UTC, datetime

import pytest
from rich.console import Console

from app import labels
from app.cli.report import print_result
from backend.domain import facts
from backend.features.export import Format, export
from tests.support.replies import (
    channel3,
    itinerary,
    kiwi,
    lastminute,
    mcp_server,
    octotrip_fare,
    octotrip_way,
    row,
    shop_offer,
    shopping,
    summary_fare,
)
from tests.support.world import FLIGHT, PHONE

NOW = datetime(2027, 6, 1, 10, tzinfo=UTC)
OCTOTRIP = "Affiliate link: OctoTrip may earn a commission. Vouch earns nothing."


@pytest.fixture
async def fares(world):
    later = itinerary(170, "FJ14", leaves="2027-06-11T15:00:00", lands="2027-06-11T18:00:00")
    world.service("kiwi", kiwi(itinerary(150, "FJ12"), later))
    world.service("octotrip_flights", mcp_server({"results": [octotrip_fare(140, octotrip_way("FJ0012"))]}))
    world.service(
        "lastminute", lastminute(summary_fare(16000), summary_fare(18000, carrier_id="ZZ", airline="Zephyr"))
    )
    return await world.search(FLIGHT)


def sellers(result):
    return [
        [offer.seller for offer in (each.best, *each.others)] for each in facts.rows(result.offers, result)
    ]


async def test_a_flight_is_one_row_whether_or_not_a_source_gives_its_number(fares):
    assert sellers(fares) == [["Farefox", "Kiwi.com", "lastminute.com"], ["Kiwi.com"], ["lastminute.com"]]


async def test_a_fare_with_no_number_joins_no_flight_if_it_could_be_either_of_two(world):
    world.service("kiwi", kiwi(itinerary(150, "FJ12"), itinerary(155, "FJ14")))
    world.service("lastminute", lastminute(summary_fare(16000)))

    assert sellers(await world.search(FLIGHT)) == [["Kiwi.com"], ["Kiwi.com"], ["lastminute.com"]]


async def test_a_products_row_says_how_its_other_sellers_differ(world):
    world.variables["VOUCH_PLATFORMS"] = "google_shopping,channel3"
    world.service("serpapi", shopping(row(PHONE, "$470.00", "Elm", delivery="Free delivery")))
    world.service(
        "channel3",
        channel3(PHONE, shop_offer("twice.example", 400, "used"), shop_offer("heap.example", 420, None)),
    )

    result = await world.search(f"{PHONE} in any condition")

    (only_row,) = facts.rows(result.offers, result)
    said = "Also $420 from heap.example (condition not stated) and $470 from Elm (new, with delivery)"
    assert labels.other_sellers(only_row, result) == said


async def test_the_terminal_names_a_flight_once_and_the_commission_under_its_link(fares):
    console = Console(file=io.StringIO(), width=200)

    print_result(console, fares, NOW)

    printed = console.file.getvalue()
    assert f"https://fares.example/1\n{OCTOTRIP}\n" in printed
    assert [line.split()[3] for line in printed.splitlines() if "also from" in line] == [
        "Kiwi.com",
        "lastminute.com",
    ]


async def test_every_export_has_the_commission_beside_the_link(fares):
    markdown, sheet = (
        export(fares, form, NOW).data.decode("utf-8-sig") for form in (Format.MARKDOWN, Format.CSV)
    )

    assert (
        markdown.count("(https://fares.example/1)")
        == markdown.count("(https://fares.example/1) *(Affiliate link")
        == 2
    )
    assert (
        markdown.count("(https://agency.example/1)") == markdown.count("(https://agency.example/1) *(") == 2
    )
    assert "(https://kiwi.example/b) *(" not in markdown and "| 4 |" not in markdown
    offers = [line for line in csv.DictReader(io.StringIO(sheet)) if line["row"] == "offer"]
    assert [(line["group"], line["commission"]) for line in offers[:2]] == [("g1", OCTOTRIP), ("g1", "")]


async def test_a_cached_offer_keeps_its_disclosure(world, fares):
    again = await world.search(FLIGHT)

    assert (again.pick.cached, again.pick.commission) == (True, OCTOTRIP)
