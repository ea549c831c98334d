import pytest

from backend.runs.commands import Revision
from tests.support.replies import (
    NOTHING,
    fare,
    flights,
    hop,
    itinerary,
    kiwi,
    tool_calls,
    way,
)
from tests.support.world import FLIGHT, insight, outcomes, reasons, total

RETURN = f"{FLIGHT} returning 18 June"


def returns_asked(google):
    """Without the calls for two singles."""
    return [call for call in google.calls if "return_date" in call.params]


async def test_two_sources_are_compared_in_one_currency_and_the_same_flight_is_grouped(world):
    world.service(
        "serpapi", flights(fare(130, hop("FJ 10")), fare(150, hop("FJ 20", leaves="2027-06-11 15:00")))
    )
    world.service("kiwi", kiwi(itinerary(100, "FJ10"), currency="EUR"))

    result = await world.search(FLIGHT)

    assert (result.status, total(result), result.pick.platform) == ("complete", "125.00 USD", "kiwi")
    assert result.pick.receipt.steps == (
        "100 EUR as quoted",
        "× 1.25 USD per EUR, the rate of Mon 31 May 2027",
        "= 125.00 USD",
    )
    assert [offer.group for offer in result.offers] == ["g1", "g1", "g2"]
    assert "$5 below the next" in result.summary


async def test_what_was_asked_reaches_both_sources(world):
    google, kiwi_server = world.service("serpapi", NOTHING), world.service("kiwi", kiwi())

    await world.search(
        "nonstop business class flight OSL to FCO 11 June returning 18 June after 5pm for 2 adults and kids aged 1, 6 and 14"
        " with 2 checked bags under $900 each"
    )

    wanted = {
        "adults": "3",
        "children": "1",
        "infants_on_lap": "1",
        "stops": "1",
        "travel_class": "3",
        "type": "1",
    }
    sent = returns_asked(google)[0]
    assert sent.params.items() >= (wanted | {"max_price": "3600", "currency": "USD"}).items()
    wanted = {
        "departureDate": "11/06/2027",
        "returnDate": "18/06/2027",
        "cabinClass": "C",
        "max_sector_stopovers": 0,
    }
    party = {"adults": 3, "children": 1, "infants": 1, "adults_hold_bags": [1, 1, 0]}
    (sent,) = (call["arguments"] for call in tool_calls(kiwi_server) if "returnDate" in call["arguments"])
    assert sent.items() >= (wanted | party).items()


async def test_the_request_is_enforced_on_whatever_comes_back(world):
    evening = "2027-06-11 19:00"
    world.service(
        "serpapi",
        flights(
            fare(81, hop("FJ 1", "OSL-CIA", evening)),
            fare(82, hop("FJ 2", leaves="2027-06-12 19:00")),
            fare(83, hop("FJ 3")),
            fare(84, hop("FJ 4", "OSL-AMS", evening, 90), hop("FJ 5", "AMS-FCO", "2027-06-11 21:30", 100)),
            fare(None, hop("FJ 6", leaves=evening)),
            fare(85, hop("FJ 7", leaves=evening), type="Round trip"),
            fare(120, hop("FJ 8", leaves=evening)),
            fare(201, hop("FJ 9", leaves=evening)),
        ),
    )

    result = await world.search("cheapest nonstop flight OSL to FCO on 11 June after 6pm under $200")

    assert [offer.title for offer in result.offers] == ["Fjord Air FJ 8"]
    assert {title.removeprefix("Fjord Air "): why for title, why in reasons(result, "title").items()} == {
        "FJ 1": "wrong_route",
        "FJ 2": "wrong_date",
        "FJ 3": "constraint",
        "FJ 4 + FJ 5": "constraint",
        "FJ 6": "no_price",
        "FJ 7": "wrong_route",
        "FJ 9": "over_budget",
    }


async def test_a_flight_that_has_left_is_not_offered(world):
    early, late = "2027-06-01 11:30", "2027-06-01 12:30"  # it is noon in Oslo
    world.service(
        "serpapi", flights(fare(90, hop("FJ 1", leaves=early)), fare(110, hop("FJ 2", leaves=late)))
    )

    assert total(await world.search("cheapest flight OSL to FCO today")) == "110.00 USD"


async def test_a_mixed_cabin_counts_only_if_its_longest_flight_is_in_the_cabin_asked_for(world):
    def via_amsterdam(number, short_cabin, long_cabin):
        return hop(f"FJ {number}", "OSL-AMS", minutes=60, cabin=short_cabin), hop(
            "FJ 99", "AMS-FCO", "2027-06-11 12:00", cabin=long_cabin
        )

    world.service(
        "serpapi",
        flights(
            fare(400, *via_amsterdam(1, "Business Class", "Economy")),
            fare(500, *via_amsterdam(2, "Economy", "Business Class")),
            fare(600, hop("FJ 3", cabin="Business Class")),
        ),
    )

    result = await world.search("cheapest business class flight OSL to FCO on 11 June")

    assert total(result) == "500.00 USD"
    assert "Mixed cabin: OSL to AMS is in economy" in result.summary
    assert "FJ 3" in insight(result, "alternative")
    assert [offer.total.amount for offer in result.excluded] == [400]


async def test_two_singles_are_labelled_and_a_one_way_fare_is_no_round_trip(world):
    home = way("ZZ7", "FCO-OSL", "2027-06-18T10:00:00", "2027-06-18T13:00:00")
    world.service("kiwi", kiwi(itinerary(200, "FJ1", inbound=home), itinerary(150, "FJ2")))

    result = await world.search(RETURN)

    assert total(result) == "200.00 USD"
    assert "Two tickets" in result.summary
    assert list(reasons(result).values()) == ["wrong_route"]


async def test_a_duration_that_the_source_omits_respects_time_zones(world):
    world.service(
        "kiwi", kiwi(itinerary(400, "FJ1", "OSL-JFK", "2027-06-11T11:00:00", "2027-06-11T13:10:00"))
    )

    result = await world.search("flight OSL to JFK on 11 June")

    assert result.pick.details.outbound.minutes == 8 * 60 + 10


@pytest.mark.parametrize(("goal", "number"), [("cheapest", "FJ 1"), ("fastest", "FJ 3"), ("", "FJ 2")])
async def test_the_pick_follows_the_goal(world, goal, number):
    options = ((100, "FJ 1", 700), (110, "FJ 2", 190), (160, "FJ 3", 180))
    world.service(
        "serpapi", flights(*(fare(price, hop(name, minutes=minutes)) for price, name, minutes in options))
    )

    result = await world.search(f"{goal} flight OSL to FCO on 11 June")

    assert result.pick.title.endswith(number)
    assert [part.name for part in result.pick.score][:2] == ["price", "time"]
    if goal == "cheapest":
        assert "$10 more saves 8 h 30 min" in result.summary


@pytest.mark.parametrize(
    ("is_back_known", "said"), [(True, "saves 7 h there and back"), (False, "saves 2 h on the way out")]
)
async def test_time_saved_on_a_return_counts_only_legs_known_for_both(world, is_back_known, said):
    def back(lands):
        return way("FJ9", "FCO-OSL", "2027-06-18T09:00:00", f"2027-06-18T{lands}:00")

    slow = itinerary(100, "FJ1", lands="2027-06-11T14:00:00", inbound=back("17:00"))
    quick = [itinerary(150, "FJ2", inbound=back("12:00"))] if is_back_known else []
    world.service("kiwi", kiwi(slow, *quick))
    world.service("serpapi", flights(fare(160, hop("FJ 3"), type="Round trip")))

    result = await world.search(f"cheapest {RETURN}")

    assert said in insight(result, "trade_off")


async def test_a_bag_that_is_not_priced_is_unknown_and_estimated(world):
    world.service("serpapi", flights(fare(100, hop("FJ 1"))))
    world.service("kiwi", kiwi(itinerary(165, "FJ2", baggage={"checkedBag": 1})))

    result = await world.search(f"{FLIGHT} with a checked bag")

    assert result.pick.unknown == ("bags",)
    assert "allow about $45 more (our estimate)" in result.summary


def round_trip_source(back_price):
    def answer(call):
        if "booking_token" in call.params:
            return {"booking_options": [{"together": {"book_with": "Fjord Air", "price": back_price - 4}}]}
        if "departure_token" in call.params:
            return flights(
                fare(
                    back_price,
                    hop("FJ 50", "FCO-OSL", "2027-06-18 10:00"),
                    type="Round trip",
                    booking_token="b",
                )
            )
        return flights(
            *(
                fare(300 + 20 * n, hop(f"FJ {n}"), type="Round trip", departure_token=f"d{n}")
                for n in (1, 2, 3)
            )
        )

    return answer


async def test_only_the_pick_is_opened_and_its_two_prices_are_never_added(world):
    google = world.service("serpapi", round_trip_source(320))

    run = await world.run(RETURN)

    assert (total(run.result), run.result.pick.title) == (
        "316.00 USD",
        "Fjord Air FJ 1, back on Fjord Air FJ 50",
    )
    assert [
        call.params.get("departure_token") or call.params.get("booking_token")
        for call in returns_asked(google)
    ] == [None, "d1", "b"]
    events = [event async for event in run.bus.follow()]
    first_pick = next(index for index, event in enumerate(events) if getattr(event, "best", None))
    assert first_pick < next(
        index for index, event in enumerate(events) if "Open this" in getattr(event, "text", "")
    )
    assert total(await world.search(RETURN)) == "316.00 USD"
    assert len(google.calls) == 5


async def test_a_tripled_return_price_is_taken_for_the_glitch_that_it_is(world):
    world.service("serpapi", round_trip_source(960))

    assert total(await world.search(RETURN)) == "320.00 USD"


async def test_the_user_can_open_another_offer(world):
    google = world.service("serpapi", round_trip_source(320))
    first = await world.search(RETURN)
    await world.restart()

    second = await (await (await world.engine()).revise(first.run_id, Revision(open="o3"))).finished()

    assert returns_asked(google)[3].params["departure_token"] == "d3"
    assert any(offer.title == "Fjord Air FJ 3, back on Fjord Air FJ 50" for offer in second.offers)
    assert outcomes(second) == {"google_flights": "ok"}


async def test_a_missing_origin_gets_one_question_and_its_answer_completes_the_search(world):
    google = world.service("serpapi", flights(fare(100, hop("FJ 1"))))

    asked = await world.search("cheapest flight to FCO on 11 June")
    assert (asked.status, asked.best, google.calls) == ("needs_input", None, [])

    assert total(await world.search("OSL", session_id=asked.session_id)) == "100.00 USD"


async def test_a_new_search_in_place_of_an_answer_is_a_new_search(world):
    asked = await world.search("cheapest flight to FCO on 11 June")

    result = await world.search("hotel in Porto 11-14 June", session_id=asked.session_id)

    assert result.query == "hotel in Porto 11-14 June"
