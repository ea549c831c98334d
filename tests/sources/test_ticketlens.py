from datetime import date, timedelta
from decimal import Decimal

from backend.places import find_place
from backend.sources.suppliers.ticketlens import TICKETLENS, tours_in
from tests.agents.test_events import event
from tests.support.loopback import Reply
from tests.support.world import KEY, catches, only, outcomes


def tour(title, rating=4.5, city="Austin", **more):
    return {
        "title": title,
        "city": city,
        "price": {"eur": 20, "usd": 25},
        "rating": rating,
        "ratings_count": 900,
        **more,
    }


async def test_a_starting_price_is_never_a_total(world):
    only(world, "ticketlens", {"items": [tour("Bat Cruise", 4.1), tour("Capitol Walk", 4.8)]})

    result = await world.search("things to do in Austin for 2")

    assert (result.pick.title, result.pick.total, result.pick.details.tickets_from.amount) == (
        "Capitol Walk",
        None,
        25,
    )
    assert result.headline.startswith("First by rating")


async def test_a_tour_is_not_said_to_run_on_a_day_that_its_source_does_not_name(world):
    dated = tour("Bat Cruise", 4.1, first_available="2027-06-10", second_available="2027-06-12")
    server = only(world, "ticketlens", {"items": [tour("Capitol Walk", 4.8), dated]})

    result = await world.search("things to do in Austin on 12 June")

    assert server.calls[0].body["dates"] == {"from_date": "2027-06-12", "to_date": "2027-06-12"}
    assert [catches(offer) for offer in result.offers] == ["", "Not confirmed: that it runs on Sat 12 Jun."]


async def test_tours_follow_events_and_are_not_asked_for_a_concert(world):
    world.variables["TICKETMASTER_API_KEY"] = KEY
    world.service("ticketmaster", {"_embedded": {"events": [event("Velvet Orchard")]}})
    server = world.service("ticketlens", {"items": [tour("Bat Cruise", first_available="2027-06-02")]})

    assert outcomes(await world.search("concerts in Austin")) == {"ticketmaster": "ok"} and server.calls == []
    assert [offer.title for offer in (await world.search("events in Austin")).offers] == [
        "Velvet Orchard",
        "Bat Cruise",
    ]


async def test_its_daily_limit_is_kept_for_as_long_as_it_says(world):
    server = only(
        world, "ticketlens", Reply({"detail": "Over the limit", "meta": {"retry_after_seconds": 7200}}, 429)
    )

    await world.search("things to do in Austin")
    (await world.engine()).clock.advance(timedelta(minutes=110))

    assert (outcomes(await world.search("things to do in Porto")), len(server.calls)) == (
        {"ticketlens": "rate_limited"},
        1,
    )


async def test_a_towns_tours_for_a_long_stay_in_a_currency_that_it_lacks(world):
    server = world.service("ticketlens", {"items": [tour("Six Bridges", city="Porto"), {"price": {}}]})
    client = (await world.engine()).tool_context(demo=False).client(TICKETLENS)

    (found,) = await tours_in(client, find_place("Porto", "US"), "INR", date(2027, 7, 1), date(2027, 9, 1))

    assert (found.title, found.price_from.amount, found.price_from.currency) == (
        "Six Bridges",
        Decimal(20),
        "EUR",
    )
    assert server.calls[0].body["destination"] == {"city": "Porto", "country": "Portugal"}
    assert server.calls[0].body["dates"]["to_date"] == "2027-07-31"
