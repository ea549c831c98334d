"""Weather from Open-Meteo: its forecast as far as that goes, and beyond it the average of past years."""

import asyncio
import datetime as dt
from collections import defaultdict
from itertools import zip_longest
from statistics import fmean
from typing import Any

from pydantic import Field

from backend.core import span_names, tracing
from backend.core.failure import unreadable
from backend.core.threads import off_loop
from backend.domain.place import Place, km_between, point_of
from backend.domain.value import Value
from backend.sources.source import Service, Wire, shaped
from backend.sources.suppliers.open_meteo import ARCHIVE, ARCHIVE_LAG_DAYS
from backend.trip.itinerary.clocks import each_day
from backend.trip.itinerary.research import Credit, Weather, WeatherDay
from backend.trip.tools.arguments import Day, PlaceName
from backend.trip.tools.context import Gaps, ToolContext, ToolFailed, data_of
from backend.trip.tools.locate import locate

FORECAST = Service("open_meteo", "https://api.open-meteo.com/v1/forecast")
CREDIT = Credit(name="Open-Meteo", url="https://open-meteo.com", licence="CC BY 4.0")
FIGURES = "temperature_2m_max,temperature_2m_min,precipitation_sum"
FORECAST_DAYS = 16
LONGEST_SPAN = 92
# Open-Meteo counts each fortnight as a call, 600 a minute. Three years leave room for seven places in one.
PAST_YEARS = 3
NEIGHBOURS = 5
"""A typical day also averages this many days either side of it."""
FURTHEST_GRID_KM = 60
SKIES = {
    "clear": (0, 1), "partly cloudy": (2,), "overcast": (3,), "fog": (45, 48), "drizzle": (51, 53, 55),
    "freezing rain": (56, 57, 66, 67), "rain": (61, 63), "heavy rain": (65, 82), "showers": (80, 81),
    "snow": (71, 73, 75, 77, 85, 86), "thunderstorms": (95, 96, 99),
}  # fmt: skip


class Daily(Wire):
    time: list[dt.date]
    temperature_2m_max: list[float | None]
    temperature_2m_min: list[float | None]
    precipitation_sum: list[float | None] = Field(default_factory=list)
    weather_code: list[int | None] = Field(default_factory=list)


class Table(Wire):
    latitude: float
    longitude: float
    daily: Daily


class Series(Value):
    point: tuple[float, float]
    days: tuple[WeatherDay, ...]


async def get_climate_data(context: ToolContext, place: PlaceName, start_date: Day, end_date: Day) -> Weather:
    """Daily weather for a span of dates: the forecast within 16 days, and beyond that what is typical."""
    if end_date < start_date:
        raise ToolFailed(f"The span ends on {end_date}, before it starts on {start_date}.")
    if (end_date - start_date).days >= LONGEST_SPAN:
        raise ToolFailed(f"Ask for at most {LONGEST_SPAN} days of weather at a time.")
    return await _weather(context, await locate(context, place), start_date, end_date)


async def fetch_weather_api(context: ToolContext, place: PlaceName, date: Day | None = None) -> Weather:
    """One day's weather in a place: by default, today there."""
    found = await locate(context, place)
    day = date or context.today(found.timezone)
    return await _weather(context, found, day, day)


async def _weather(context: ToolContext, place: Place, first: dt.date, last: dt.date) -> Weather:
    today, gaps = context.today(place.timezone), Gaps()
    if (today - first).days > 1:  # the user's today can be yesterday there
        raise ToolFailed(f"{first} is in the past. It is {today} in {place.name}.")
    wanted = each_day(first, last)

    async def forecast() -> Series | None:
        is_near = (first - today).days < FORECAST_DAYS
        return await gaps.attempt("Open-Meteo's forecast", _forecast(context, place)) if is_near else None

    async def history(is_needed: bool) -> Series | None:
        return await gaps.attempt("Open-Meteo's archive", _history(context, place)) if is_needed else None

    is_far = (last - today).days >= FORECAST_DAYS - 1  # the forecast's last day is often blank
    ahead, past = await asyncio.gather(forecast(), history(is_far))
    known = {day.date: day for day in ahead.days} if ahead else {}
    missing = [day for day in wanted if day not in known]
    if missing and (past := past or await history(not is_far)):
        tracing.note({span_names.TOOL_FALLBACK: not is_far})
        known |= _typical(past, missing)
    days = tuple(known[day] for day in wanted if day in known)
    if len(days) < len(wanted):
        lack = "The weather is not known" if gaps else "No weather was found"
        gaps.append(f"{lack} for {len(wanted) - len(days)} of the {len(wanted)} days.")
    if not days or (source := ahead or past) is None:
        raise gaps.failure()
    measured = place.but(latitude=source.point[0], longitude=source.point[1])
    return Weather(place=measured, days=days, credits=(CREDIT,), gaps=tuple(gaps))


async def _forecast(context: ToolContext, place: Place) -> Series:
    span = {"daily": f"{FIGURES},weather_code", "forecast_days": FORECAST_DAYS, "past_days": 1}
    return await _series(context, FORECAST, place, span, dt.timedelta(hours=1))


async def _history(context: ToolContext, place: Place) -> Series:
    # Whole years up to the first of a month, so that one reply serves any trip there for weeks.
    last = (context.today() - dt.timedelta(ARCHIVE_LAG_DAYS)).replace(day=1)
    first = last.replace(year=last.year - PAST_YEARS)
    span = {"daily": FIGURES, "start_date": f"{first}", "end_date": f"{last}"}
    return await _series(context, ARCHIVE, place, span, dt.timedelta(days=31))


async def _series(
    context: ToolContext, service: Service, place: Place, span: dict[str, Any], life: dt.timedelta
) -> Series:
    point = point_of(place)
    params = span | {"latitude": point[0], "longitude": point[1], "timezone": "auto"}

    async def ask() -> Series:
        async with context.web.pace.turn("open-meteo", gap=0, at_once=4):
            data = await data_of(await context.send(service, "GET", params=params))
        series = await off_loop(lambda: _read(shaped(Table, data), service is FORECAST))
        if not km_between(point, series.point) <= FURTHEST_GRID_KM:
            raise unreadable(f"it is for somewhere other than {place.name}")
        return series

    return await context.remembered(Series, (context.address(service), *params.values()), life, ask)


def _read(table: Table, is_forecast: bool) -> Series:
    daily = table.daily
    figures = daily.temperature_2m_max, daily.temperature_2m_min, daily.precipitation_sum
    rows = zip_longest(daily.time, *figures, daily.weather_code)
    days = tuple(
        WeatherDay(
            date=day,
            high_c=high,
            low_c=low,
            rain_mm=rain,
            sky=next((sky for sky, codes in SKIES.items() if code in codes), None),
            is_forecast=is_forecast,
        )
        for day, high, low, rain, code in rows
        if day and high is not None and low is not None and -95 < low <= high < 65
    )
    if not days:
        raise unreadable("it has no day with both a high and a low")
    return Series(point=(table.latitude, table.longitude), days=days)


def _typical(past: Series, wanted: list[dt.date]) -> dict[dt.date, WeatherDay]:
    by_date: defaultdict[tuple[int, int], list[WeatherDay]] = defaultdict(list)
    for day in past.days:
        by_date[day.date.month, day.date.day].append(day)
    typical = {}
    for date in wanted:
        around = (date + dt.timedelta(n) for n in range(-NEIGHBOURS, NEIGHBOURS + 1))
        samples = [day for near in around for day in by_date[near.month, near.day]]
        rain = [day.rain_mm for day in samples if day.rain_mm is not None]
        if len(samples) > 2 * NEIGHBOURS + 1:  # a single year is not typical of anything
            typical[date] = WeatherDay(
                date=date,
                high_c=round(fmean(day.high_c for day in samples), 1),
                low_c=round(fmean(day.low_c for day in samples), 1),
                rain_mm=round(fmean(rain), 1) if rain else None,
                is_forecast=False,
            )
    return typical
