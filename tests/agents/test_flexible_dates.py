"""Flexible dates: one pick over all of them, a calendar, and a bound on calls."""

from datetime import date, datetime, timedelta

from backend.agents.sweep import Sweep
from backend.runs.commands import Revision
from tests.support.loopback import Reply
from tests.support.replies import NOTHING, fare, flights, hop, hotel, itinerary, kiwi, mcp_server
from tests.support.waiting import count_calls, skip_ahead, until
from tests.support.world import FLIGHT, total

STAY = "cheapest hotel in Porto 3 nights sometime in July"


def by_day(call):
    """The 12th is cheapest."""
    day = call.params["outbound_date"]
    return flights(fare(100 + 10 * abs(int(day[-2:]) - 12), hop("FJ 1", leaves=f"{day} 09:00")))


def google_flights(world, answer=by_day):
    world.variables["VOUCH_PLATFORMS"] = "google_flights"
    return world.service("serpapi", answer)


def on(day, price):
    return itinerary(price, "FJ2", leaves=f"2027-06-{day:02}T09:00:00", lands=f"2027-06-{day:02}T12:00:00")


def asked_of(server):
    return [c.body["params"]["arguments"] for c in server.calls if c.body.get("method") == "tools/call"]


def calendar(result):
    return {day.start_date.day: int(day.total.amount) if day.total else day.status for day in result.calendar}


async def test_one_pick_over_all_dates_with_its_date_in_the_headline(world):
    google = google_flights(world)

    result = await world.search(f"{FLIGHT} give or take 2 days")

    assert calendar(result) == {9: 130, 10: 120, 11: 110, 12: 100, 13: 110}
    assert result.headline == "Cheapest found: Fjord Air FJ 1, Sat 12 Jun, $100 from Google Flights."
    assert (result.pick.dates.start_date, result.calendar[3].offer) == (date(2027, 6, 12), result.best)
    assert (result.status, [status.id for status in result.platforms]) == ("complete", ["google_flights"])

    await world.search(f"{FLIGHT} give or take 2 days")
    chosen = Revision(request={"start_date": "2027-06-13", "flexible": None})
    exact = await (await (await world.engine()).revise(result.run_id, chosen)).finished()
    assert (total(exact), exact.calendar, len(google.calls)) == ("110.00 USD", (), 5)


async def test_an_offer_is_held_against_the_date_that_it_was_asked_for(world):
    google_flights(world, flights(fare(100, hop("FJ 1"))))

    result = await world.search(f"{FLIGHT} ±1 day")

    assert calendar(result) == {10: "nothing_found", 11: 100, 12: "nothing_found"}
    assert [offer.reason for offer in result.excluded] == ["wrong_date"] * 2


async def test_paid_calls_are_capped_and_spread_and_equal_totals_stay_apart(world):
    world.variables |= {"VOUCH_PLATFORMS": "google_hotels", "MAX_PAID_CALLS_PER_SEARCH": "3"}
    google = world.service("serpapi", {"properties": [hotel("Alba", 300, property_token="t")]})

    result = await world.search(STAY)

    days = sorted(int(call.params["check_in_date"][-2:]) for call in google.calls)
    assert (len(days), days[0], days[2]) == (3, 1, 28)
    assert days[1] in (14, 15)
    assert (len(result.offers), len(result.groups)) == (3, 3)
    untried = [day for day in result.calendar if day.status == "not_tried"]
    assert len(untried) == 25
    assert "MAX_PAID_CALLS_PER_SEARCH is 3" in untried[0].detail
    assert "Compared 3 of 28 dates. Not tried: Fri 2 Jul – Mon 5 Jul" in result.summary


async def test_a_free_source_is_bounded_too(world):
    world.variables["VOUCH_PLATFORMS"] = "trivago"
    trivago = world.service("trivago", mcp_server({"accommodations": []}))

    result = await world.search(STAY)

    assert (result.status, len(asked_of(trivago))) == ("empty", 18)


async def test_nothing_found_and_could_not_ask_differ(world):
    def answer(call):
        return {"10": NOTHING, "12": Reply("", 500)}.get(call.params["outbound_date"][-2:]) or by_day(call)

    google_flights(world, answer)

    result = await world.search(f"{FLIGHT} ±1 day")

    assert calendar(result) == {10: "nothing_found", 11: 110, 12: "could_not_ask"}
    assert result.status == "partial"
    assert "Could not ask about: Sat 12 Jun." in result.summary


async def test_a_slow_date_costs_only_itself(world, monkeypatch):
    filed = count_calls(monkeypatch, Sweep, "_file")
    google_flights(
        world, lambda call: Reply(delay=120) if "06-12" in call.params["outbound_date"] else by_day(call)
    )
    run = await world.start(f"{FLIGHT} ±1 day")
    await until(lambda: filed.returned >= 2)

    skip_ahead(monkeypatch, (await world.engine()).settings.search_timeout_seconds)

    assert calendar(await run.finished()) == {10: 120, 11: 110, 12: "could_not_ask"}
    assert run.error is None


async def test_kiwi_is_asked_for_the_range_at_once(world):
    world.variables["VOUCH_PLATFORMS"] = "kiwi"
    server = world.service("kiwi", kiwi(on(9, 140), on(12, 90), on(13, 95), on(20, 50)))

    result = await world.search(f"{FLIGHT} give or take 2 days")

    assert [(a["departureDate"], a["departureDateTo"]) for a in asked_of(server)] == [
        ("09/06/2027", "13/06/2027")
    ]
    assert calendar(result) == {9: 140, 10: "nothing_found", 11: "nothing_found", 12: 90, 13: 95}

    # A day's share of a range is not that day's whole answer.
    await world.search("on the 12th", session_id=result.session_id)
    assert "departureDateTo" not in asked_of(server)[1]


async def test_a_date_crowded_out_of_a_range_is_asked_by_itself(world):
    def answer(call):
        asked = call.body["params"].get("arguments", {})
        if "departureDateTo" in asked:
            return kiwi(*(on(11 + n % 2, 90 + n) for n in range(15)))(call)
        return kiwi(on(datetime.strptime(asked["departureDate"], "%d/%m/%Y").day, 130))(call)

    world.variables["VOUCH_PLATFORMS"] = "kiwi"
    server = world.service("kiwi", answer)

    assert calendar(await world.search(f"{FLIGHT} ±1 day")) == {10: 130, 11: 90, 12: 91}
    assert len(asked_of(server)) == 2


async def test_as_a_follow_up_only_the_new_dates_are_fetched_and_narrowing_fetches_none(world):
    google = google_flights(world)
    first = await world.search(FLIGHT)

    await world.search("give or take a day", session_id=first.session_id)
    await world.restart()
    narrowed = await world.search("under $115", session_id=first.session_id)

    assert calendar(narrowed) == {10: "nothing_found", 11: 110, 12: 100}
    assert len(google.calls) == 3


async def test_only_a_few_pages_are_read_and_no_browser_is_sent(world):
    path = "/stays?in={date}&out={end_date}"
    site = world.shop("inns", "<html><body><p>No results found.</p></body></html>", path, category="hotel")

    world.variables["BROWSER_USE_CONCURRENCY"] = "1"

    run = await world.run(STAY, thorough=True)

    assert len({call.params["in"] for call in site.calls}) == len(site.calls) == 3
    assert "At most 3 of its pages" in run.result.calendar[1].detail
    assert [m.text for m in run.bus.messages if m.kind == "order"] == ["Search: cache → page"]


async def test_each_dates_price_is_recorded_under_its_own_date(world):
    google_flights(world)
    result = await world.search(f"{FLIGHT} ±1 day")
    prices = (await world.engine()).prices

    for offer in result.offers:
        lows = await prices.of_offer(result.request, offer, timedelta())
        assert [low.amount for low in lows] == [offer.total.amount]
    assert len(result.offers) == 3


async def test_no_date_in_the_past_is_asked_for(world):
    google = google_flights(world)

    await world.search("flight from OSL to FCO tomorrow ±3 days")

    days = sorted(date.fromisoformat(call.params["outbound_date"]) for call in google.calls)
    assert days == [date(2027, 6, 1) + timedelta(n) for n in range(5)]


async def test_an_offer_is_opened_for_its_own_dates(world):
    def answer(call):
        if "booking_token" in call.params:
            return {"booking_options": [{"together": {"book_with": "Farefox", "price": 99}}]}
        return flights(*(each | {"booking_token": "t"} for each in by_day(call)["other_flights"]))

    google = google_flights(world, answer)
    first = await world.search(f"{FLIGHT} ±1 day")

    opened = await (await (await world.engine()).revise(first.run_id, Revision(open=first.best))).finished()

    assert [call.params["outbound_date"] for call in google.calls[3:]] == ["2027-06-12"]
    assert (opened.pick.seller, calendar(opened)) == ("Farefox", {10: 120, 11: 110, 12: 99})
