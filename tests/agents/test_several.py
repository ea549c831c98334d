"""Searches made of searches: choices, baskets, several legs, two singles, a flight with a stay, and any way there."""

import asyncio
import json
import threading

import pytest

from backend.features.export import Format, export
from backend.features.watches import WatchCommand, Watches
from backend.runs.commands import Refused, Revision
from tests.support.loopback import Reply
from tests.support.replies import NOTHING, fare, flights, hop, hotel, row, shopping
from tests.support.world import catches, insight, outcomes, reasons, total

MOUSE, KEYS = "Logitech MX Master 3S", "Logitech MX Keys S"
BASKET = f"cheapest way to buy a {MOUSE} and a {KEYS}"
LEGS = "cheapest flights Oslo to Rome on 11 June, then Rome to Athens on 11 June"


def shops(**rows_by_word):
    def answer(call):
        found = [rows for word, rows in rows_by_word.items() if word in call.params.get("q", "").lower()]
        return (
            found[0] if found and isinstance(found[0], Reply) else shopping(*found[0]) if found else NOTHING
        )

    return answer


def desk(mouse_at_ash="$85.00"):
    return shops(
        master=[
            row(MOUSE, mouse_at_ash, "Ash", delivery="$10.00 delivery"),
            row(MOUSE, "$92.00", "Birch", delivery="Free delivery"),
        ],
        keys=[
            row(KEYS, "$95.00", "Ash", delivery="$10.00 delivery"),
            row(KEYS, "$103.00", "Cedar", delivery="Free delivery"),
        ],
    )


def routes(**fares_by_route):
    """Each key is such as OSL_FCO, OSL_FCO_return or multi_city."""

    def answer(call):
        asked = call.params
        if asked["engine"] == "google_hotels":
            stays = fares_by_route.get(f"stay_{asked['check_in_date'][-2:]}")
            return {"properties": stays} if stays else NOTHING
        ends = f"{asked.get('departure_id', '')[:3]}_{asked.get('arrival_id', '')[:3]}"
        route = "multi_city" if "multi_city_json" in asked else ends + "_return" * ("return_date" in asked)
        return flights(*fares_by_route[route]) if route in fares_by_route else NOTHING

    return answer


async def say(world, earlier, words):
    return await world.search(words, session_id=earlier.session_id)


def prices(result):
    return [part.best and f"{part.best.total.amount:.0f}" for part in result.parts]


async def test_a_choice_gives_each_ones_best_and_the_difference(world):
    pixel = [row("Google Pixel 9 128GB", "$599.00", "Ash"), row("Case for Google Pixel 9", "$9.00", "Elm")]
    google = world.service(
        "serpapi", shops(pixel=pixel, iphone=[row("Apple iPhone 16 128GB", "$729.00", "Birch")])
    )

    result = await world.search("Pixel 9 or iPhone 16?")

    assert (result.status, prices(result), reasons(result)) == (
        "complete",
        ["599", "729"],
        {"Elm": "accessory"},
    )
    assert result.headline.startswith("Pixel 9 costs $130 less than iPhone 16.")
    calls = len(google.calls)
    assert "$130 more" in (await say(world, result, "why not the iPhone?")).answer
    assert total(await world.search("iPhone 16")) == "729.00 USD"
    assert len(google.calls) == calls


async def test_a_basket_pays_a_shops_delivery_once_and_names_the_best_single_shop(world):
    world.service("serpapi", desk())
    result = await world.search(BASKET)
    assert (total(result), [each.seller for each in result.pick.includes]) == ("190.00 USD", ["Ash", "Ash"])
    assert result.pick.receipt.steps[-2:] == ("− 10.00 delivery, which a shop charges once", "= 190.00 USD")

    await world.restart()
    world.service("serpapi", desk("$99.00"))
    result = await world.search(BASKET, refresh=True)
    assert (total(result), result.pick.seller) == ("195.00 USD", "Birch and Cedar")
    assert "From one shop: $204 at Ash, $9 more." in result.summary


async def test_a_basket_is_changed_from_the_offers_in_hand_and_reopens_whole(world):
    google = world.service("serpapi", desk())
    first = await world.search(BASKET)
    calls = len(google.calls)
    await world.restart()

    assert (await (await world.engine()).find(first.run_id)).result == first
    assert total(await say(world, first, "2 of the Master")) == "275.00 USD"
    assert (await say(world, first, "under $200")).status == "empty"
    with pytest.raises(Refused, match="cannot tell which"):
        await say(world, first, "drop the lamp")
    assert len(google.calls) == calls
    alone = await say(world, first, "drop the Master")
    assert (alone.request.category, total(alone)) == ("product", "103.00 USD")


async def test_a_thing_whose_source_failed_is_named_and_can_be_tried_again(world):
    mouse = [row(MOUSE, "$85.00", "Ash", delivery="Free delivery")]
    answers = {"keys": Reply("", 500)}
    world.service("serpapi", lambda call: shops(master=mouse, **answers)(call))

    result = await world.search(BASKET)

    assert (result.status, prices(result), outcomes(result)["google_shopping"]) == (
        "partial",
        ["85", None],
        "error",
    )
    assert f"This total lacks {KEYS}" in result.summary
    answers["keys"] = [row(KEYS, "$95.00", "Ash", delivery="Free delivery")]
    again = await (
        await (await world.engine()).revise(result.run_id, Revision(retry="google_shopping"))
    ).finished()
    assert (again.status, total(again)) == ("complete", "180.00 USD")


async def test_several_of_one_thing_pay_delivery_once(world):
    world.service("serpapi", desk())

    assert total(await world.search(f"4 {MOUSE}")) == "350.00 USD"


async def test_a_search_makes_no_more_paid_calls_than_its_limit(world):
    world.variables |= {"MAX_PAID_CALLS_PER_SEARCH": "2", "VOUCH_PLATFORMS": "google_shopping"}
    google = world.service("serpapi", NOTHING)

    result = await world.search(f"a {MOUSE}, a {KEYS} and a Kindle Paperwhite")

    assert len(google.calls) == 2
    assert "MAX_PAID_CALLS_PER_SEARCH" in next(
        s.detail for s in result.platforms if s.id == "google_shopping"
    )


async def test_a_leg_leaves_time_after_the_last_and_one_ticket_stands_beside_them(world):
    onward = [
        fare(price, hop(f"FJ {price}", "FCO-ATH", f"2027-06-11 {at}"))
        for price, at in ((40, "13:00"), (70, "14:00"))
    ]
    whole = [fare(200, hop("FJ 9"), type="Multi-city", departure_token="d")]
    google = world.service(
        "serpapi", routes(OSL_FCO=[fare(100, hop("FJ 1"))], FCO_ATH=onward, multi_city=whole)
    )

    result = await world.search(LEGS)

    assert [(offer.title, offer.total.amount) for offer in result.offers] == [
        ("Fjord Air FJ 1 + Fjord Air FJ 70", 170),
        ("Fjord Air FJ 9", 200),
    ]
    assert "Separate tickets" in catches(result.pick) and "One ticket" in catches(result.offers[1])
    (sent,) = (
        json.loads(call.params["multi_city_json"])
        for call in google.calls
        if "multi_city_json" in call.params
    )
    assert [(leg["arrival_id"][:3], leg["date"]) for leg in sent] == [
        ("FCO", "2027-06-11"),
        ("ATH", "2027-06-11"),
    ]


async def test_legs_that_do_not_connect_are_said_not_to(world):
    world.service(
        "serpapi", routes(OSL_FCO=[fare(100, hop("FJ 1"))], FCO_ATH=[fare(40, hop("FJ 2", "FCO-ATH"))])
    )

    result = await world.search(LEGS)

    assert result.status == "empty" and "leaves enough time after Oslo to Rome" in result.summary


def there_and_back():
    back = [fare(120, hop("FJ 3", "FCO-OSL", "2027-06-18 10:00"))]
    return routes(
        OSL_FCO_return=[fare(400, hop("FJ 1"), type="Round trip")],
        OSL_FCO=[fare(100, hop("FJ 2"))],
        FCO_OSL=back,
    )


async def test_two_singles_beat_a_return_but_are_not_tried_for_a_watch_or_flexible_dates(world):
    google, asked = world.service("serpapi", there_and_back()), "cheapest return OSL to FCO 11 to 18 June"

    result = await world.search(asked)

    assert (total(result), len(result.pick.includes), result.offers[1].total.amount) == ("220.00 USD", 2, 400)
    assert "Two singles cost $180 less" in result.summary and "Two tickets" in catches(result.pick)
    google.calls.clear()
    watches = Watches(await world.engine())
    assert (await watches.add(WatchCommand(run_id=result.run_id))).offer.total.amount == 400
    await watches.check()
    await world.search(f"{asked}, give or take a day")
    assert google.calls and all("return_date" in call.params for call in google.calls)


async def test_the_stay_follows_the_flights_arrival_under_one_budget(world):
    overnight = fare(300, hop("FJ 1", "BOS-OPO", "2027-06-11 21:00", 660), type="Round trip")
    stays = {
        "stay_11": [hotel("Early Inn", 100)],
        "stay_12": [hotel("Casa Azul", 250), hotel("Palacio", 500)],
    }
    world.service("serpapi", routes(BOS_OPO_return=[overnight], **stays))

    result = await world.search("cheapest flight from Boston and hotel in Porto, 11 to 15 June, under $700")

    assert (result.status, total(result), result.pick.includes[1].title) == (
        "complete",
        "550.00 USD",
        "Casa Azul",
    )
    assert "The stay begins on Sat 12 Jun" in result.summary
    assert [offer.total.amount for offer in result.excluded if offer.reason == "over_budget"] == [800]
    document = export(result, Format.MARKDOWN, (await world.engine()).clock.now()).data.decode()
    assert "https://flights.example/q" in document and "https://stay.example/" in document


async def test_a_basket_is_watched_as_a_whole(world):
    mouse = ["$85.00"]
    world.service("serpapi", lambda call: desk(mouse[0])(call))
    watches = Watches(await world.engine())
    added = await watches.add(WatchCommand(query=BASKET, below="180"))
    assert added.offer.total.amount == 190

    mouse[0] = "$60.00"
    await watches.check()

    (watch,) = await watches.all()
    assert [alert.offer.total.amount for alert in watch.alerts] == [165]


async def test_modes_are_set_side_by_side_from_centre_to_centre(world):
    result = await world.search("fastest way from London to Paris on 11 June for 3", demo=True)

    assert [part.label for part in result.parts] == ["Flight", "Train", "Bus"]
    assert [part.best.mode for part in result.parts] == ["flight", "train", "bus"]
    flight = result.parts[0].best
    on_the_ground = sum(each.minutes for each in flight.transfers)
    assert (
        on_the_ground > 180
        and abs(flight.overall_minutes - flight.details.outbound.minutes - on_the_ground) < 5
    )
    assert result.pick.overall_minutes == min(
        offer.overall_minutes for offer in result.offers if not offer.is_in_doubt
    )
    assert insight(result, "unasked") == "Not asked: ferry (there is a way by land)."

    by_land = await say(world, result, "no flights")
    assert by_land.fetched_for and {offer.part for offer in by_land.offers} == {"Train", "Bus"}
    by_price = await say(world, result, "cheapest")
    totals = [offer.total for offer in by_price.offers]
    assert None in totals and totals.index(None) == sum(map(bool, totals))


async def test_a_cancelled_search_keeps_its_unfinished_platforms_to_try_again(world):
    answers, was_asked = [Reply(delay=60)], threading.Event()
    world.service("serpapi", lambda call: was_asked.set() or answers[0])
    run = await world.start("cheapest flight from OSL to FCO on 11 June")
    assert await asyncio.to_thread(was_asked.wait, 30)

    cancelled = await run.cancel()

    assert [status.id for status in cancelled.platforms if status.unfinished] == ["google_flights"]
    answers[0] = flights(fare(100, hop("FJ 1")))
    again = await (await (await world.engine()).revise(run.id, Revision(retry="google_flights"))).finished()
    assert (again.status, total(again)) == ("complete", "100.00 USD")
