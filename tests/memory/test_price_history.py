"""What is recorded, what it is found again under, and what is said of it."""

from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, select

from backend.core.handed_page import HandedPage
from backend.memory.schema import price_observations
from backend.runs.commands import Revision
from tests.support.replies import fare, flights, hop, row, shopping
from tests.support.shops import card
from tests.support.world import FLIGHT, PHONE, insight

UTC_DAYS = timedelta()


@pytest.fixture
def serpapi(world):
    world.variables["VOUCH_PLATFORMS"] = "google_shopping,google_flights"
    return world.service("serpapi", shopping())


async def observed(world):
    count = select(func.count()).select_from(price_observations)
    return await (await world.engine()).store.run(lambda db: db.scalar(count))


async def daily(world, serpapi, query, *answers):
    """The last day's result."""
    for serpapi.answer in answers:
        (await world.engine()).clock.advance(timedelta(days=1))
        result = await world.search(query)
    return result


def phones(*prices, title=PHONE, **more):
    return [
        shopping(row(title, f"${n}.00", **more), row(title, f"${n + 90}.00", "Cedar", **more)) for n in prices
    ]


async def test_a_quote_is_recorded_once_for_each_fetch(world, serpapi):
    serpapi.answer = shopping(
        row(PHONE, "$500.00"),
        row(PHONE, "$700.00", "Cedar"),
        row(f"Case for {PHONE}", "$9.00"),
        row("Google Pixel 8a 128GB", "$400.00"),
        row(PHONE, "$21.00/mo", "Signal"),
    )
    engine, first = await world.engine(), await world.search(f"{PHONE} under $600")
    engine.clock.advance(timedelta(minutes=5))

    assert (await world.search(PHONE)).pick.cached
    wrong = next(offer for offer in first.excluded if "8a" in offer.title)
    await (await engine.revise(first.run_id, Revision(overrule=wrong.id))).finished()
    assert await observed(world) == 2
    await world.search(PHONE, refresh=True)
    assert await observed(world) == 4


async def test_demo_prices_a_users_page_and_a_source_that_forbids_storing_stay_out(world, serpapi):
    serpapi.answer = shopping()
    assert (await world.search(PHONE, pages=(HandedPage(html=card("$400.00")),))).pick
    serpapi.answer = shopping(row(PHONE, "$500.00"))
    demo, run = await world.run("hotel in Porto 11-14 June", demo=True), await world.run(PHONE, refresh=True)
    engine = await world.engine()
    await engine.store.run(
        lambda db: db.execute(price_observations.delete().where(price_observations.c.thousandths == 500_000))
    )

    await engine.prices.record(run.result, [report.but(storable=False) for report in run.evidence.reports])
    await engine.prices.record(run.result.but(injected=True), run.evidence.reports)

    assert (bool(demo.result.pick), await observed(world)) == (True, 0)


async def test_nothing_is_said_until_there_are_enough_prices_and_then_it_says_how_many(world, serpapi):
    assert insight(await daily(world, serpapi, PHONE, *phones(500, 510, 490)), "trend") == ""

    dear, low = [await daily(world, serpapi, "pixel 8 128 gb", *phones(price)) for price in (560, 450)]

    assert insight(dear, "trend") == "This price is 12% above the usual $500 (6 prices on 3 earlier days)."
    assert insight(low, "trend") == (
        "This price is the lowest in 4 days, and 11% below the usual $505 (8 prices on 4 earlier days)."
    )
    (await world.engine()).clock.advance(timedelta(days=40))
    assert insight(await daily(world, serpapi, PHONE, *phones(450)), "trend") == ""


async def test_a_history_is_of_one_model_size_condition_and_currency(world, serpapi):
    await daily(world, serpapi, "iPhone 15", *phones(700, 700, 700, title="Apple iPhone 15 128GB"))

    async def said(query, title, **more):
        return insight(await daily(world, serpapi, query, *phones(700, title=title, **more)), "trend")

    assert "about the usual $700" in await said("Apple iPhone 15 128GB", "iPhone 15 (128 GB) - Black")
    assert await said("iPhone 15", "Apple iPhone 15 256GB") == ""
    assert await said("iPhone 16 128GB", "Apple iPhone 16 128GB") == ""
    assert await said("iPhone 15 Pro 128GB", "Apple iPhone 15 Pro 128GB") == ""
    assert await said("used iPhone 15 128GB", "Apple iPhone 15 128GB", second_hand_condition="used") == ""
    assert await said("iPhone 15 128GB under €900", "Apple iPhone 15 128GB") == ""


async def test_a_flight_is_itself_on_its_date_whatever_the_filters(world, serpapi):
    fares = [
        flights(fare(price, hop("FJ 1")), fare(400, hop("FJ 2"))) for price in (200, 200, 200, 200, 200, 150)
    ]
    await daily(world, serpapi, FLIGHT, *fares[:-1])

    nonstop = await daily(world, serpapi, "nonstop flight from OSL to FCO on 11 June under $300", fares[-1])
    other_day = flights(fare(150, hop("FJ 1", leaves="2027-06-12 09:00")))

    assert "25% below the usual $200 (5 prices on 5 earlier days)" in insight(nonstop, "trend")
    assert insight(await daily(world, serpapi, FLIGHT.replace("11", "12"), other_day), "trend") == ""
    assert insight(await daily(world, serpapi, f"{FLIGHT} for 2", fares[-1]), "trend") == ""


async def test_a_chart_has_each_sellers_lowest_of_each_day(world, serpapi):
    await daily(world, serpapi, "Google Pixel 8", *phones(300, title="Google Pixel 8 256GB"))
    await daily(world, serpapi, PHONE, *phones(500, 480))
    serpapi.answer = phones(470)[0]
    result = await world.search(PHONE, refresh=True)

    lows = await (await world.engine()).prices.of_search(result, UTC_DAYS)

    assert [(low.day.day, low.seller, low.amount, low.prices) for low in lows] == [
        (3, "Cedar", 590, 1),
        (3, "Maple Store", 500, 1),
        (4, "Cedar", 560, 2),
        (4, "Maple Store", 470, 2),
    ]


async def test_other_wording_is_found_through_the_index_which_no_search_waits_for(world, serpapi, model):
    engine = await world.engine()
    await daily(world, serpapi, "room heater", shopping(row("Ember Room Heater", "$40.00", "Elm")))
    result = await daily(world, serpapi, "space heater", shopping(row("Glow Space Heater", "$45.00", "Fir")))
    assert not (world.folder / "data" / "chroma").exists()
    assert engine.index.prepare(download=False)

    assert [low.seller for low in await engine.prices.of_search(result, UTC_DAYS)] == ["Elm", "Fir"]


async def test_googles_own_fare_history_is_read_and_an_odd_point_costs_nothing(world, serpapi):
    today = datetime(2027, 6, 1, tzinfo=UTC)
    points = [[int((today - timedelta(days=back)).timestamp()), 200] for back in range(60, 0, -1)]
    odd = [None, [1], ["soon", 5], [10**30, 5], [points[-1][0], 0], [points[-1][0], None]]
    serpapi.answer = flights(fare(150, hop("FJ 1"))) | {"price_insights": {"price_history": points + odd}}

    run = await world.run(FLIGHT)

    assert max(len(report.past) for report in run.evidence.reports) == 60
    assert insight(run.result, "trend") == (
        "By its own history, the cheapest on Google Flights is the lowest in 30 days, "
        "and 25% below the usual $200 (30 prices on 30 earlier days)."
    )


async def test_flexible_dates_are_recorded_each_under_its_own(world, serpapi):
    def by_date(call):
        day = call.params["outbound_date"]
        return flights(fare(100 + int(day[-2:]), hop("FJ 1", leaves=f"{day} 09:00")))

    await daily(world, serpapi, f"{FLIGHT}, give or take 1 day", by_date)
    result = await daily(world, serpapi, FLIGHT.replace("11", "12"), by_date)

    assert [low.amount for low in await (await world.engine()).prices.of_search(result, UTC_DAYS)] == [
        112,
        112,
    ]
