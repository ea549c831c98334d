"""The critic and the actor mend an answer, within three rounds."""

import pytest

from tests.support.loopback import Reply
from tests.support.replies import NOTHING, fare, flights, hop, hotel, in_turn, itinerary, kiwi, row, shopping
from tests.support.world import FLIGHT, HOTEL, PHONE, outcomes, reasons, total

pytestmark = pytest.mark.usefixtures("one_shop")


def fares(lowest):
    return flights(fare(lowest, hop("FJ 1")), fare(200, hop("FJ 2")), fare(210, hop("FJ 3")))


async def test_every_agent_speaks_in_order_and_a_sound_answer_takes_one_round(world):
    world.service("serpapi", fares(190))
    world.service("kiwi", kiwi(itinerary(220, "FJ4")))

    run = await world.run(FLIGHT)

    speakers = list(dict.fromkeys(message.sender for message in run.bus.messages))
    assert speakers[:2] == ["intent", "coordinator"]
    assert set(speakers[2:4]) == {"google_flights", "kiwi"}
    assert speakers[4:] == ["aggregate", "compare", "group", "insights", "recommend", "validate"]
    assert [message.number for message in run.bus.messages] == list(range(1, len(run.bus.messages) + 1))
    assert run.result.usage.rounds == 1


async def test_an_empty_platform_answers_a_reworded_query(world):
    def answer(call):
        return (
            NOTHING
            if call.params["q"] == PHONE
            else shopping(row(PHONE, "$499.00"), row("Google Pixel 8 256GB", "$450.00"))
        )

    world.service("serpapi", answer)

    result = await world.search(PHONE)

    assert (total(result), result.usage.rounds, outcomes(result)) == (
        "499.00 USD",
        2,
        {"google_shopping": "ok"},
    )


async def test_a_failed_remedy_is_not_repeated_and_takes_nothing_away(world):
    google = world.service("serpapi", in_turn(NOTHING, Reply("", 500)))

    result = await world.search(PHONE)

    assert (result.status, len(google.calls)) == ("empty", 2)


async def test_an_implausible_winner_is_rechecked_and_corrected(world):
    google = world.service("serpapi", in_turn(fares(60), fares(230)))

    result = await world.search(FLIGHT)

    assert (total(result), result.usage.rounds) == ("200.00 USD", 2)
    assert google.calls[1].params["no_cache"] == "true"


async def test_a_recheck_that_finds_nothing_leaves_a_bargain_standing_with_a_warning(world):
    world.service("serpapi", in_turn(fares(60), NOTHING))

    result = await world.search(FLIGHT)

    assert (total(result), result.status) == ("60.00 USD", "complete")
    assert "70% below the next" in result.summary


def garbled_stay():
    return hotel("Casa Clara", 240) | {"total_rate": {"lowest": "$240", "extracted_lowest": 190}}


async def test_an_ungrounded_figure_is_fetched_again(world):
    first, second = (
        {"properties": [stay, hotel("Torre Alta", 300)]}
        for stay in (garbled_stay(), hotel("Casa Clara", 240))
    )
    world.service("serpapi", in_turn(first, second))

    run = await world.run(HOTEL)

    assert [total(event) async for event in run.bus.follow() if hasattr(event, "best")] == [
        "300.00 USD",
        "240.00 USD",
    ]
    assert (total(run.result), run.result.excluded) == ("240.00 USD", ())


async def test_a_figure_that_stays_ungrounded_never_wins(world):
    world.service("serpapi", {"properties": [garbled_stay(), hotel("Torre Alta", 300)]})

    result = await world.search(HOTEL)

    assert (total(result), reasons(result, "title")) == ("300.00 USD", {"Casa Clara": "ungrounded"})


async def test_thin_coverage_brings_in_a_platform_that_had_no_slot(world):
    world.variables["MAX_PLATFORMS_PER_SEARCH"] = "1"
    world.service("serpapi", Reply("", 500))
    world.service("kiwi", kiwi(itinerary(220, "FJ4")))

    result = await world.search(FLIGHT)

    assert (total(result), result.status, result.usage.rounds) == ("220.00 USD", "partial", 2)


async def test_the_loop_ends_after_three_rounds_however_many_doubts_remain(world):
    def answer(call):  # each winner turns out dearer when opened, which makes the next one the winner
        if "booking_token" in call.params:
            return {"booking_options": [{"together": {"book_with": "Agent", "price": 190}}]}
        return flights(*(fare(100 + n, hop(f"FJ {n}"), booking_token=str(n)) for n in range(9)))

    google = world.service("serpapi", answer)

    result = await world.search(FLIGHT)

    assert (result.usage.rounds, len(google.calls), total(result)) == (3, 3, "102.00 USD")
