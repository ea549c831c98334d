"""Fares to anywhere, stays near a landmark, and advice on a price."""

from datetime import date
from decimal import Decimal

import pytest

from backend.domain.advice import History, advice_for
from backend.domain.compare import Ranking
from backend.domain.request import FlightRequest
from backend.domain.trend import DayLow
from tests.domain.test_combiners import offer
from tests.support.loopback import Reply
from tests.support.replies import hotel, itinerary, kiwi, row, shopping, tool_arguments, way
from tests.support.world import PHONE, catches, reasons, total

HIGHS = {"DUB": 14, "AGP": 24, "MAD": 23, "FAO": 22}
LATITUDES = {"53": "DUB", "36": "AGP", "40": "MAD", "37": "FAO"}


def to(code, price, day="2027-10-12", **more):
    return itinerary(price, f"FJ{price}", f"MAN-{code}", f"{day}T09:00:00", f"{day}T12:00:00", **more)


def archive(call):
    codes = [LATITUDES[latitude[:2]] for latitude in call.params["latitude"].split(",")]
    return [{"daily": {"temperature_2m_max": [HIGHS[code] - 1, None, HIGHS[code] + 1]}} for code in codes]


def places(result):
    return [offer.details.outbound.last.destination for offer in result.offers]


async def test_somewhere_warm_is_checked_against_last_years_highs_and_a_beach_against_the_coast(world):
    fares = (
        to("DUB", 20),
        to("MAD", 50),
        to("AGP", 60, "2027-10-20"),
        to("AGP", 70),
        to("FAO", 65, "2027-11-02"),
    )
    source, weather = world.service("kiwi", kiwi(*fares)), world.service("open_meteo_archive", archive)

    warm = await world.search("cheapest flight to somewhere warm in October from Manchester, UK")

    assert places(warm) == ["MAD", "AGP"]
    assert warm.offers[1].dates.start_date == date(2027, 10, 20)
    assert [offer.reason for offer in warm.excluded] == ["constraint", "outranked", "wrong_date"]
    assert "highs of 14 °C in October 2026" in warm.excluded[0].detail
    sent = {
        "flyTo": "anywhere",
        "one_for_city": True,
        "departureDate": "01/10/2027",
        "departureDateTo": "31/10/2027",
    }
    assert tool_arguments(source).items() >= sent.items()
    calls = len(weather.calls)
    assert places(await world.search("with a beach", session_id=warm.session_id)) == ["AGP"]
    assert len(weather.calls) == calls


async def test_with_no_weather_warmth_is_not_claimed_and_a_return_from_elsewhere_is_left_out(world):
    def back(code):
        return way("FJ9", f"{code}-MAN", "2027-10-15T09:00:00", "2027-10-15T12:00:00")

    world.service("kiwi", kiwi(to("DUB", 20, inbound=back("DUB")), to("AGP", 10, inbound=back("FAO"))))
    world.service("open_meteo_archive", Reply("", 500))

    result = await world.search("fly somewhere warm from Manchester, UK, 12 to 15 October")

    assert (places(result), catches(result.pick)) == (["DUB"], "Not confirmed: how warm it is there.")
    assert [offer.reason for offer in result.excluded] == ["wrong_route"]


def spot(name, city, latitude, longitude):
    return {"geometry": {"coordinates": [longitude, latitude]}, "properties": {"name": name, "city": city}}


def stays():
    at = {"Close": (41.892, 12.494), "A Stroll": (41.91, 12.49), "Suburb": (41.96, 12.49)}
    return {
        "properties": [
            hotel(name, 300 - 100 * number, gps_coordinates={"latitude": north, "longitude": east})
            for number, (name, (north, east)) in enumerate(at.items())
        ]
    }


@pytest.mark.parametrize(
    ("lead", "pick", "distance"), [("near", "A Stroll", "2.2"), ("walking distance to", "Close", "0.3")]
)
async def test_a_landmark_implies_its_town_and_holds_each_stay_to_it(world, lead, pick, distance):
    world.service("photon", {"features": [spot("Colosseum", "Rome", 41.89, 12.492)]})
    google = world.service("serpapi", stays())

    result = await world.search(f"cheapest hotel {lead} the Colosseum 11-14 June")

    assert (result.request.destination.country, result.pick.title) == ("IT", pick)
    assert result.pick.notes == (f"{distance} km from Colosseum",) and "Suburb" in reasons(result, "title")
    assert google.calls[0].params["q"] == "hotels near Colosseum, Rome, Italy"


@pytest.mark.parametrize(
    "found",
    [
        Reply("", 500),
        {"features": [spot("Colosseum", "Oslo", 59.93, 10.71), spot("Coleo Bar", "Rome", 41.96, 12.49)]},
    ],
)
async def test_a_landmark_that_is_not_found_in_its_town_is_not_measured_from(world, found):
    world.service("photon", found)
    world.service("serpapi", stays())

    result = await world.search("cheapest hotel in Rome near the Colosseum 11-14 June")

    assert len(result.offers) == 3 and "distance from Colosseum is not checked" in catches(result.pick)


async def test_the_station_is_no_name_to_look_up(world):
    photon = world.service("photon", {"features": [spot("Station", "Rome", 41.9, 12.5)]})

    assert "Which city" in (await world.search("hotel near the main station 11-14 June")).question
    assert not photon.calls


@pytest.mark.parametrize(("seen", "verdict"), [(480, "good"), (505, "good"), (540, "typical"), (600, "high")])
async def test_a_price_is_held_against_todays_offers_and_is_no_budget(world, seen, verdict):
    world.service(
        "serpapi", shopping(*(row(PHONE, f"${price}.00", f"Shop {price}") for price in (500, 520, 560, 700)))
    )

    result = await world.search(f"is ${seen} a good price for a {PHONE}?")

    assert (result.advice.verdict, total(result), len(result.offers)) == (verdict, "500.00 USD", 4)
    assert "4 offers start at $500, and the middle one is $540" in result.summary
    assert (await world.search("what about the 256GB?", session_id=result.session_id)).advice is None


async def test_with_too_little_evidence_it_says_so_and_offers_a_watch(world):
    world.service("serpapi", shopping(row(PHONE, "$500.00")))

    first = await world.search(f"is $450 a good price for a {PHONE}?")
    second = await world.search("should I wait?", session_id=(await world.search(PHONE)).session_id)

    for result in (first, second):
        assert result.advice.verdict == "unknown" and "Watch it" in result.advice.why


@pytest.mark.parametrize(("today", "verdict"), [(90, "good"), (104, "typical"), (120, "high")])
def test_whether_to_book_now_rests_on_our_own_record(today, verdict):
    lows = [DayLow(date(2027, 5, day), "", Decimal(100), prices=2) for day in (27, 28, 29)]
    ranking = Ranking(offers=(offer("fare", today),))

    advice = advice_for(FlightRequest(wants_advice=True), ranking, [], History(lows, date(2027, 6, 1)))

    assert advice.verdict == verdict and "the usual $100 (6 prices on 3 earlier days)" in advice.why
