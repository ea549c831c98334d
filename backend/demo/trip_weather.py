"""Invented weather that suits the latitude and the season, as Open-Meteo would send it."""

from datetime import date, timedelta
from math import cos, tau

from backend.demo.prices import dice
from backend.demo.wire import Call, Json, Reply
from backend.trip.itinerary.clocks import each_day

DELAY = 0.15
MIDSUMMER_IN_THE_NORTH = 201
"""As a day of the year."""


def forecast(call: Call) -> Reply:
    first = call.now.date() - timedelta(int(call.params.get("past_days", 0)))
    return _table(call, first, call.now.date() + timedelta(int(call.params["forecast_days"]) - 1))


def archive(call: Call) -> Reply:
    return _table(call, *(date.fromisoformat(call.params[end]) for end in ("start_date", "end_date")))


def geocoder(call: Call) -> Reply:
    """It is asked only for names that the gazetteer lacks, and no place is invented for those."""
    return Reply({"generationtime_ms": 0.1}, delay=0)


def _table(call: Call, first: date, last: date) -> Reply:
    points = zip(
        *(map(float, call.params[axis].split(",")) for axis in ("latitude", "longitude")), strict=True
    )
    tables = [_for_one(call, latitude, longitude, each_day(first, last)) for latitude, longitude in points]
    return Reply(tables if len(tables) > 1 else tables[0], delay=DELAY)


def _for_one(call: Call, latitude: float, longitude: float, days: list[date]) -> Json:
    rows = [_day(latitude, longitude, day) for day in days]
    asked = call.params["daily"].split(",")
    daily = {"time": list(map(str, days))} | {name: [row[name] for row in rows] for name in asked}
    return {"latitude": round(latitude, 1), "longitude": round(longitude, 1), "daily": daily}


def _day(latitude: float, longitude: float, day: date) -> dict[str, float]:
    roll, from_equator = dice(latitude, longitude, day), abs(latitude)
    summer = cos(tau * (day.timetuple().tm_yday - MIDSUMMER_IN_THE_NORTH) / 365) * (1 if latitude > 0 else -1)
    mean = (
        27 - 0.5 * max(from_equator - 15, 0) + min(0.27 * from_equator, 10.5) * summer + roll.uniform(-2, 2)
    )
    # The tropics have their rains in summer.
    is_wet = roll.random() < 0.3 + 0.25 * summer * (from_equator < 25)
    rain = round(roll.uniform(1, 14), 1) if is_wet else 0
    code = (73 if mean < 0 else roll.choice((61, 63, 80))) if is_wet else roll.choice((0, 1, 2, 3))
    return {
        "temperature_2m_max": round(mean + 4, 1),
        "temperature_2m_min": round(mean - 4, 1),
        "precipitation_sum": rain,
        "weather_code": code,
    }
