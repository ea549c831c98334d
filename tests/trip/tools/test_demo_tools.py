import asyncio

import httpx
import pytest

from backend.trip.tools.client import RESULTS, ToolFailed


async def test_every_tool_answers_in_the_demo_and_no_real_service_is_asked(world):
    real = [world.service(name, {}) for name in ("tavily", "wikipedia", "open_meteo", "fcdo", "kiwi")]
    world.variables["MCP_SERVER_URL"] = real[0].url
    span = {"start_date": "2027-06-14", "end_date": "2027-06-20"}
    arguments = {
        "search_web": {"query": "Hanoi street food"},
        "search_reddit": {"query": "Hanoi"},
        "search_media": {"place": "Hanoi, Vietnam"},
        "get_climate_data": {"place": "Hanoi", **span},
        "fetch_weather_api": {"place": "Hanoi"},
        "fetch_events_api": {"place": "Hanoi", **span},
        "get_travel_advice": {"country": "Vietnam", "passport": "NZ"},
        "calendar_math": {"expression": "tomorrow"},
        "convert_currency": {"amount": 100, "from_currency": "USD", "to_currency": "VND"},
        "fetch_flights_api": {
            "origin": "Paris",
            "destination": "HAN",
            "date": "2027-06-14",
            "adults": 2,
            "full": True,
        },
        "compare_prices": {"query": "hotel in Hanoi 14-20 June", "full": True},
    }
    async with (await world.engine()).toolbox(demo=True) as toolbox:
        calls = (toolbox.call(name, given, RESULTS[name]) for name, given in arguments.items())
        got = dict(zip(arguments, await asyncio.gather(*calls), strict=True))
        page = await toolbox.call(
            "read_webpage", {"url": got["search_web"].hits[0].url}, RESULTS["read_webpage"]
        )
    assert {*got, "read_webpage"} == set(RESULTS) and "invented" in page.page.text
    assert not any(server.calls for server in [*real, world.rates])
    assert not any(getattr(result, "gaps", ()) for result in got.values())
    assert {credit.name for result in got.values() for credit in getattr(result, "credits", ())} == {
        "Vouch's demo market (all invented)"
    }
    sights = got["fetch_events_api"].sights
    assert len(sights) > 45 and {sight.price.currency for sight in sights if sight.price} == {"VND"}
    assert {sight.starts.year for sight in sights if sight.kind == "event"} == {2027}
    assert not [sight for sight in sights if "University" in sight.name]
    assert all(notice.text.startswith("Invented") for notice in got["get_travel_advice"].notices)
    flights = got["fetch_flights_api"]
    assert flights.demo and flights.pick and flights.request.adults == 2
    async with httpx.AsyncClient(trust_env=False) as client:
        assert (await client.get(got["search_media"].images[0].url)).headers[
            "content-type"
        ] == "image/svg+xml"


async def test_the_demos_weather_follows_latitude_and_season(call):
    async def high(place, day):
        return (await call("fetch_weather_api", demo=True, place=place, date=day)).days[0].high_c

    assert await high("Oslo", "2028-01-15") < 5 < 15 < await high("Oslo", "2027-07-15")
    assert (
        await high("Sydney", "2027-07-15")
        < await high("Sydney", "2028-01-15")
        < await high("Singapore", "2028-01-15")
    )


@pytest.mark.parametrize(("area", "country"), [("Kenya", "KE"), ("Tuscany, Italy", "IT")])
async def test_the_demo_has_towns_and_pictures_for_any_area(call, area, country):
    towns = (await call("fetch_events_api", demo=True, place=area)).towns
    assert len(towns) >= 4 and {town.country for town in towns} == {country}
    assert (await call("search_media", demo=True, place=area)).images


async def test_a_flights_dates_must_be_in_order(call):
    with pytest.raises(ToolFailed, match="before the departure"):
        await call(
            "fetch_flights_api", origin="OSL", destination="FCO", date="2027-07-09", return_date="2027-07-02"
        )
