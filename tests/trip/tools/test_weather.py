from datetime import date, timedelta

import pytest

from backend.trip.tools import context as tool_context
from backend.trip.tools.client import ToolFailed
from tests.support.loopback import Reply
from tests.support.reference import recorded

TODAY = date(2027, 6, 1)


def table(call, first, count, high):
    days = [first + timedelta(n) for n in range(count)]
    daily = {
        "time": list(map(str, days)),
        "temperature_2m_max": [high(day) for day in days],
        "temperature_2m_min": [5] * count,
        "precipitation_sum": [1.5] * count,
    }
    return {"latitude": call.params["latitude"], "longitude": call.params["longitude"], "daily": daily}


def forecast(call):
    return table(call, TODAY, 16, lambda day: None if day.day == 16 else 30)


def archive(call):
    first, last = (date.fromisoformat(call.params[end]) for end in ("start_date", "end_date"))
    return table(call, first, (last - first).days + 1, lambda day: day.year - 2005)


async def test_a_span_mixes_the_forecast_with_the_average_of_past_years(world, call):
    ahead, past = world.service("open_meteo", forecast), world.service("open_meteo_archive", archive)
    for _ in range(2):
        weather = await call(
            "get_climate_data", place="Porto", start_date="2027-06-15", end_date="2027-06-17"
        )
        assert [(day.high_c, day.is_forecast) for day in weather.days] == [
            (30, True),
            (20, False),
            (20, False),
        ]
    assert (len(ahead.calls), len(past.calls)) == (1, 1)
    assert (weather.gaps, weather.credits[0].licence) == ((), "CC BY 4.0")


async def test_a_failed_forecast_gives_typical_weather_and_says_so(world, call):
    world.service("open_meteo", Reply({"error": True}, 503))
    world.service("open_meteo_archive", archive)
    weather = await call("fetch_weather_api", place="Porto", date="2027-06-10")
    assert not weather.days[0].is_forecast
    assert "forecast could not be asked. HTTP 503" in weather.gaps[0]


async def test_today_is_the_day_there(world, call):
    world.variables["VOUCH_NOW"] = "2027-06-01T20:00:00Z"
    world.service("open_meteo", forecast)
    assert (await call("fetch_weather_api", place="Auckland")).days[0].date == date(2027, 6, 2)


async def test_another_citys_weather_is_refused(world, call):
    world.service("open_meteo", lambda asked: forecast(asked) | {"latitude": 59.9})
    with pytest.raises(ToolFailed, match="somewhere other than Porto"):
        await call("fetch_weather_api", place="Porto")


async def test_a_silent_service_is_given_up_on(world, call, monkeypatch):
    monkeypatch.setattr(tool_context.Gaps.attempt, "__defaults__", (0.2,))
    world.service("open_meteo", Reply({}, delay=30))
    with pytest.raises(ToolFailed, match="did not answer in time"):
        await call("fetch_weather_api", place="Porto")


@pytest.mark.parametrize(
    ("place", "first", "last", "said"),
    [
        ("Porto", "2027-05-01", "2027-05-03", "in the past"),
        ("Porto", "2027-07-03", "2027-07-01", "before it starts"),
        ("Porto", "2027-07-01", "2028-08-05", "at most 92 days"),
        ("Porto", "soon", "2027-07-01", "start_date: Input should be a valid date"),
        (" ", "2027-07-01", "2027-07-01", "place: it is blank"),
        ("Porto, Japan", "2027-07-01", "2027-07-01", "'Porto, Japan' could not be looked up"),
    ],
)
async def test_bad_input_is_named(call, place, first, last, said):
    with pytest.raises(ToolFailed, match=said):
        await call("get_climate_data", place=place, start_date=first, end_date=last)


async def test_the_geocoder_finds_what_the_gazetteer_lacks(world, call):
    row = {"name": "Quillby", "latitude": 10, "longitude": 10, "timezone": "UTC"}
    rows = [
        row | {"country_code": "NO", "population": 900},
        row | {"country_code": "SE", "name": "Quillbyholm", "population": 500},
        row | {"country_code": "SE", "latitude": 58},
    ]
    world.service("open_meteo_geocoding", {"results": rows})
    world.service("open_meteo", forecast)
    place = (await call("fetch_weather_api", place="Quillby, Sweden")).place
    assert (place.country, place.latitude) == ("SE", 58)


async def test_a_state_may_be_abbreviated(world, call):
    row = {"name": "Stowe", "latitude": 44, "longitude": -72, "country_code": "US"}
    rows = [row | {"admin1": "Pennsylvania", "population": 9000}, row | {"admin1": "Vermont"}]
    world.service("open_meteo_geocoding", {"results": rows})
    world.service("open_meteo", forecast)

    assert (await call("fetch_weather_api", place="Stowe, VT")).place.region == "Vermont"
    assert (await call("fetch_weather_api", place="Bar Harbor, ME")).place.name == "Bar Harbor"


async def test_a_reply_without_lows_gives_no_weather(world, call):
    def highs_only(asked):
        reply = forecast(asked)
        del reply["daily"]["temperature_2m_min"]
        return reply

    for service in ("open_meteo", "open_meteo_archive"):
        world.service(service, highs_only)
    with pytest.raises(ToolFailed, match="temperature_2m_min is missing"):
        await call("fetch_weather_api", place="Porto")


async def test_the_geocoder_may_leave_out_the_country_or_all_results(world, call):
    world.service("open_meteo", forecast)
    islet = {"name": "Quill Skerry", "latitude": 62.1, "longitude": -6.9, "timezone": "Atlantic/Faroe"}
    geocoder = world.service("open_meteo_geocoding", {"results": [islet]})
    place = (await call("fetch_weather_api", place="Quill Skerry")).place
    assert (place.latitude, place.country) == (62.1, None)
    geocoder.answer = {"generationtime_ms": 0.2}
    with pytest.raises(ToolFailed, match="No place called 'Quillby' is known"):
        await call("fetch_weather_api", place="Quillby")


async def test_the_recorded_forecast(world, call):
    world.variables["VOUCH_NOW"] = "2026-11-21T12:00:00Z"
    world.service("open_meteo", recorded("open-meteo/forecast.json")["body"])
    weather = await call("get_climate_data", place="Berlin", start_date="2026-11-21", end_date="2026-11-25")
    assert [(day.high_c, day.sky) for day in weather.days][::3] == [(6.7, "showers"), (1.7, "overcast")]
    assert "1 of the 5 days" in weather.gaps[-1]


@pytest.mark.parametrize("name", ["archive", "forecast-day-16-null", "400-bad-variable"])
async def test_recordings_without_a_low_give_no_weather(world, call, name):
    saved = recorded(f"open-meteo/{name}.json")
    for service in ("open_meteo", "open_meteo_archive"):
        world.service(service, Reply(saved["body"], saved["status"]))
    with pytest.raises(ToolFailed, match=r"temperature_2m_min is missing|HTTP 400"):
        await call("fetch_weather_api", place="Brasilia")


async def test_the_recorded_geocoder(world, call):
    world.service("open_meteo", forecast)
    geocoder = world.service(
        "open_meteo_geocoding", recorded("open-meteo/geocoding-missing-fields.json")["body"]
    )
    assert (await call("fetch_weather_api", place="Ile MacMurdo")).place.country == "TF"
    geocoder.answer = recorded("open-meteo/geocoding-empty.json")["body"]
    with pytest.raises(ToolFailed, match=r"No place called 'Quillby' is known\. Give"):
        await call("fetch_weather_api", place="Quillby")
