"""Limits and refusals, from the sentence to the exclusion."""

from datetime import UTC, datetime

import pytest

from backend.domain.categories import rules_for, understood
from backend.domain.request import Buyer
from backend.language.reader import read_request
from tests.support.replies import fare, flights, hop, hotel, row, shopping
from tests.support.world import FLIGHT, HOTEL, PHONE

VIA_MUNICH = hop("FJ 1", "OSL-MUC", minutes=140), hop("FJ 2", "MUC-FCO", "2027-06-11 13:00", 90)
OVERNIGHT = (hop("FJ 3", leaves="2027-06-11 23:00"),)


def details(result):
    return [offer.detail for offer in result.excluded]


@pytest.mark.parametrize(
    ("wish", "cheaper", "shown", "why"),
    [
        ("not via Munich", VIA_MUNICH, "avoiding MUC", "Uses MUC, which you ruled out."),
        ("under 4 hours", VIA_MUNICH, "at most 4 h", "Takes 5 h 30 min, and you asked for at most 4 h."),
        (
            "no layovers over 90 minutes",
            VIA_MUNICH,
            "layovers of at most 1 h 30 min",
            "Waits 1 h 40 min in MUC, and you asked for at most 1 h 30 min.",
        ),
        (
            "same-day arrival",
            OVERNIGHT,
            "landing the same day",
            "Lands on Sat 12 Jun, and you asked to land on the day that you leave.",
        ),
        ("no red-eyes", OVERNIGHT, "no red-eye", "A red-eye: it leaves at 23:00 and lands at 02:00."),
        (
            "landing by 11am",
            OVERNIGHT,
            "before 11:00",
            "Lands at 02:00 on Sat 12 Jun, and you asked for 11:00 on Fri 11 Jun at the latest.",
        ),
    ],
)
async def test_a_cheaper_flight_that_breaks_a_wish_is_left_out(world, wish, cheaper, shown, why):
    world.service("serpapi", flights(fare(80, *cheaper), fare(120, hop("FJ 9", leaves="2027-06-11 07:00"))))

    result = await world.search(f"{FLIGHT}, {wish}")

    assert (result.pick.total.amount, details(result)) == (120, [why])
    assert shown in understood(result.request)


@pytest.mark.parametrize("wish", ["landing by 9am the next day", "overnight, landing by 9am"])
async def test_an_overnight_flight_meets_a_deadline_on_the_next_morning(world, wish):
    too_late = hop("FJ 4", leaves="2027-06-11 23:30", minutes=600)
    world.service("serpapi", flights(fare(80, too_late), fare(120, *OVERNIGHT)))

    result = await world.search(f"{FLIGHT} {wish}")

    assert [offer.total.amount for offer in result.offers] == [120]


async def test_a_late_evening_flight_is_no_red_eye(world):
    world.service("serpapi", flights(fare(80, hop("FJ 5", leaves="2027-06-11 21:15"))))

    assert (await world.search(f"{FLIGHT}, no red-eyes")).pick.total.amount == 80


async def test_an_infant_with_a_seat_is_not_on_a_lap(world):
    google = world.service("serpapi", flights())

    await world.search(f"{FLIGHT} for 2 adults and an infant in own seat")

    assert (google.calls[0].params["infants_in_seat"], "infants_on_lap" in google.calls[0].params) == (
        "1",
        False,
    )


async def test_a_choice_of_airports_and_a_refused_one_reach_the_source(world):
    google = world.service("serpapi", flights())

    await world.search("flight from OSL or BGO to Rome on 11 June, not Ciampino")

    assert google.calls[0].params.items() >= {"departure_id": "OSL,BGO", "arrival_id": "FCO"}.items()


@pytest.mark.parametrize(
    ("wish", "cheaper", "why"),
    [
        ("not Novotel", hotel("Novotel Gaia", 200), "You ruled out Novotel."),
        ("no hostels", hotel("Douro Backpackers", 200), "You ruled out hostels."),
        (
            "within 3 km of the centre",
            hotel("Casa Longe", 200, gps_coordinates={"latitude": 41.24, "longitude": -8.61}),
            "km from the centre, and you asked for 3 km at most.",
        ),
    ],
)
async def test_a_cheaper_stay_that_breaks_a_wish_is_left_out(world, wish, cheaper, why):
    world.service("serpapi", {"properties": [cheaper, hotel("Casa Clara", 300)]})

    result = await world.search(f"{HOTEL}, {wish}")

    assert result.pick.title == "Casa Clara"
    assert details(result)[0].endswith(why)
    assert wish in understood(result.request)


@pytest.mark.usefixtures("one_shop")
@pytest.mark.parametrize(
    ("text", "cheaper", "dearer", "why"),
    [
        (
            "blender, not Oster",
            row("Oster Blender", "$40"),
            row("Braun Blender", "$50"),
            "You ruled out Oster.",
        ),
        (
            "headphones, not the XM3",
            row("Sony WH-1000XM3 Headphones", "$40"),
            row("Koss Headphones", "$50"),
            "You ruled out XM3.",
        ),
        (
            "headphones without mic",
            row("Koss Headphones with Mic", "$40"),
            row("Koss Headphones, No Mic", "$50"),
            "You ruled out mic.",
        ),
        (
            f"{PHONE} not from Walmart",
            row(PHONE, "$40", "Walmart - Phones4"),
            row(PHONE, "$50"),
            "Sold by Walmart - Phones4, which you ruled out.",
        ),
        (
            f"{PHONE} from Amazon",
            row(PHONE, "$40"),
            row(PHONE, "$50", "Amazon.com"),
            "Sold by Maple Store, and you asked for Amazon.",
        ),
        (
            "blender rated 4.2 or better",
            row("Oster Blender", "$40", rating=4.1),
            row("Braun Blender", "$50", rating=4.2),
            "Rated 4.1, and you asked for 4.2 of 5.",
        ),
    ],
)
async def test_a_cheaper_listing_that_breaks_a_wish_is_left_out(world, text, cheaper, dearer, why):
    world.service("serpapi", shopping(cheaper, dearer))

    result = await world.search(text)

    assert (result.pick.total.amount, details(result)) == (50, [why])


@pytest.mark.parametrize(
    ("text", "wish", "is_same"),
    [
        (FLIGHT, "under 5 hours, no red-eyes, not via Munich", False),
        (HOTEL, "no hostels, not Ibis, within 2 km of the centre", True),
        ("flight from Oslo to London on 11 June", "not Luton", False),
    ],
)
def test_only_what_a_source_is_sent_changes_the_cache_identity(text, wish, is_same):
    plain, limited = (
        read_request(each, Buyer(), datetime(2027, 6, 1, tzinfo=UTC)).request
        for each in (text, f"{text}, {wish}")
    )
    assert (rules_for(plain).identity(plain) == rules_for(limited).identity(limited)) is is_same


@pytest.mark.parametrize("mode", ["train", "bus"])
async def test_a_ride_that_takes_too_long_is_left_out(world, mode):
    whole = await world.search(f"{mode} from Berlin to Munich on 11 June", demo=True)
    most = min(offer.details.minutes for offer in whole.offers)

    result = await world.search(f"{mode} from Berlin to Munich on 11 June under {most} minutes", demo=True)

    assert {offer.details.minutes for offer in result.offers} == {most}
    assert any(offer.detail.startswith("Takes ") for offer in result.excluded)
    assert not any("not checked" in said for said in result.request.assumptions)
