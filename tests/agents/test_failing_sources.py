import asyncio
import logging
import socket
from datetime import timedelta

import pytest

from backend.runs.commands import NotFound, TooBusy
from tests.support.loopback import Reply
from tests.support.replies import fare, flights, hop, in_turn, itinerary, kiwi
from tests.support.waiting import skip_ahead, until
from tests.support.world import FLIGHT, KEY, PHONE, outcomes, reasons, total

HANG = Reply(delay=120)
GOOD = flights(fare(150, hop("FJ 1")))


@pytest.mark.parametrize(
    ("reply", "outcome", "says"),
    [
        (Reply({"error": "Invalid API key."}, 401), "error", "key was refused"),
        (Reply("", 403), "blocked", "403"),
        (Reply({"error": "Slow down"}, 429), "rate_limited", "Slow down"),
        (Reply({"error": "Your account has run out of searches."}, 429), "rate_limited", "month"),
        (Reply("<h1>Oops</h1>", 503), "error", "503"),
        ("<html>Back soon</html>", "error", "a web page"),
        ({"error": "Something broke"}, "error", "Something broke"),
        (b'{"other_flights": [{"pri', "error", "not JSON"),
        ([1, 2], "error", "not a search result"),
        ({"other_flights": "none"}, "error", "other_flights"),
        ({"other_flights": [{"price": 5}]}, "error", "flights is missing"),
    ],
)
async def test_a_failed_source_is_named_and_costs_the_other_nothing(world, reply, outcome, says):
    world.service("serpapi", reply)
    world.service("kiwi", kiwi(itinerary(120, "FJ2")))

    result = await world.search(FLIGHT)

    failed = next(status for status in result.platforms if status.id == "google_flights")
    assert (result.status, total(result), failed.outcome) == ("partial", "120.00 USD", outcome)
    assert says in failed.detail
    assert failed.advice
    assert "OSL" in failed.url


async def test_one_odd_row_does_not_cost_the_rest(world):
    world.service("serpapi", flights({"flights": None}, fare("NaN", hop("FJ 9")), fare(150, hop("FJ 1"))))

    result = await world.search(FLIGHT)

    assert total(result) == "150.00 USD"
    assert "2 of its rows could not be read" in result.platforms[0].detail


async def test_figures_that_break_the_rules_cost_only_their_own_platform(world):
    world.service(
        "serpapi", flights(fare(150, hop("FJ 1"))) | {"price_insights": {"typical_price_range": [1, 1e40]}}
    )
    world.service("kiwi", kiwi(itinerary(120, "FJ2")))

    assert total(await world.search(FLIGHT)) == "120.00 USD"


async def test_a_closed_port_is_unreachable_and_nothing_is_made_up(world):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        world.variables["KIWI_BASE_URL"] = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        result = await world.search(FLIGHT)

    assert (result.status, result.offers, outcomes(result)) == ("failed", (), {"kiwi": "unreachable"})


async def test_the_pick_comes_before_a_hanging_source_is_given_up(world, monkeypatch):
    google = world.service("serpapi", HANG)
    world.service("kiwi", kiwi(itinerary(120, "FJ2")))

    run = await world.start(FLIGHT)
    verdict = await anext(event async for event in run.bus.follow() if hasattr(event, "best"))
    await until(lambda: google.calls)
    skip_ahead(monkeypatch, (await world.engine()).settings.search_timeout_seconds)
    await run.finished()

    assert run.error is None
    assert (verdict.status, total(verdict), outcomes(verdict)) == ("running", "120.00 USD", {"kiwi": "ok"})
    assert (run.result.status, outcomes(run.result)["google_flights"]) == ("partial", "timeout")


async def test_a_throttled_source_rests_as_long_as_it_asked_even_across_a_restart(world):
    google = world.service("serpapi", in_turn(Reply("", 429, {"Retry-After": "600"}), GOOD))
    await world.search(FLIGHT)
    await world.restart()

    resting = await world.search(FLIGHT)
    assert (outcomes(resting), len(google.calls)) == ({"google_flights": "rate_limited"}, 1)

    (await world.engine()).clock.advance(timedelta(minutes=11))
    assert total(await world.search(FLIGHT)) == "150.00 USD"


async def test_with_no_rate_an_offer_is_not_ranked_against_another_currency(world):
    world.service("frankfurter", Reply("", 503))
    world.service("serpapi", GOOD)
    world.service("kiwi", kiwi(itinerary(100, "FJ2"), currency="EUR"))

    result = await world.search(FLIGHT)

    assert (total(result), reasons(result)) == ("150.00 USD", {"Kiwi.com": "no_rate"})
    assert result.excluded[0].total.currency == "EUR"


async def test_with_no_rate_and_no_other_offer_the_pick_stays_in_its_own_currency(world):
    world.service(
        "frankfurter", {"date": "2027-05-31", "base": "USD", "quote": "EUR", "rate": 0.8}
    )  # the wrong way round
    world.service("kiwi", kiwi(itinerary(100, "FJ2"), currency="EUR"))

    result = await world.search(f"{FLIGHT} under $110")

    assert total(result) == "100.00 EUR"
    assert "No rate from EUR to USD" in result.summary
    assert "Not confirmed: that it is within your budget" in result.summary


async def test_a_key_reaches_no_result_feed_log_or_store(world, caplog):
    caplog.set_level(logging.DEBUG)
    echo = flights(fare(150, hop("FJ 1"))) | {
        "search_metadata": {"google_flights_url": f"https://g.example/?api_key={KEY}"}
    }
    world.service("serpapi", in_turn(Reply({"error": f"Invalid key {KEY}"}, 401), echo))

    runs = [await world.run(FLIGHT), await world.run(FLIGHT), await world.run(f"find {KEY}")]

    said = [value.model_dump_json() for run in runs for value in (run.result, *run.bus.messages)]
    assert "Invalid key [key]" in said[0]
    assert KEY not in "".join(said) + caplog.text
    assert KEY.encode() not in world.stored_bytes()


async def test_concurrent_runs_never_mix(world):
    def answer(call):
        day = call.params["outbound_date"]
        return Reply(flights(fare(100 + int(day[-2:]), hop("FJ 1", leaves=f"{day} 09:00"))), delay=0.2)

    world.service("serpapi", answer)
    await world.engine()
    days = range(10, 25)

    runs = await asyncio.gather(*(world.run(f"cheapest flight OSL to FCO on {day} June") for day in days))

    for day, run in zip(days, runs, strict=True):
        feed = "".join(message.model_dump_json() for message in run.bus.messages)
        assert total(run.result) == f"{100 + day}.00 USD"
        assert [other for other in days if f"2027-06-{other}" in feed] == [day]


async def test_cancelling_keeps_what_had_arrived(world):
    world.service("serpapi", HANG)
    world.service("kiwi", kiwi(itinerary(120, "FJ2")))
    run = await world.start(FLIGHT)
    await anext(event async for event in run.bus.follow() if hasattr(event, "best"))

    await (await world.engine()).cancel(run.id)
    await world.restart()

    stored = (await (await world.engine()).find(run.id)).result
    assert (stored.status, total(stored)) == ("cancelled", "120.00 USD")


async def test_runs_past_the_limit_are_refused_and_another_owner_sees_nothing(world):
    world.variables["VOUCH_MAX_RUNS"] = "1"
    world.service("serpapi", HANG)
    run, engine = await world.start(FLIGHT), await world.engine()

    with pytest.raises(TooBusy):
        await world.start(FLIGHT)
    with pytest.raises(NotFound):
        await engine.cancel(run.id, owner="someone else")

    await run.cancel()
    await (await world.start(FLIGHT)).cancel()


async def test_a_rest_begun_with_the_clock_far_ahead_does_not_hold_today(world):
    world.variables["VOUCH_PLATFORMS"] = "google_shopping"
    google, today = world.service("serpapi", Reply("", 429)), world.variables["VOUCH_NOW"]
    for world.variables["VOUCH_NOW"] in ("2028-01-01T00:00:00Z", today):
        await world.search(PHONE)
        await world.restart()

    assert len(google.calls) == 2
