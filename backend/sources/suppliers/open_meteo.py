"""Open-Meteo's archive of past weather, which needs no key. It takes many places in one call."""

from calendar import monthrange
from collections.abc import Sequence
from datetime import date, timedelta
from statistics import fmean

from backend.core.failure import changed
from backend.domain.place import Point
from backend.sources.source import Service, ServiceClient, Wire, shaped

ARCHIVE = Service("open_meteo_archive", "https://archive-api.open-meteo.com/v1/archive")
ARCHIVE_LAG_DAYS = 7
CREDIT = "Weather by Open-Meteo (CC BY 4.0)."


class Highs(Wire):
    temperature_2m_max: list[float | None]


class Table(Wire):
    daily: Highs


def last_measured(day: date, today: date) -> date:
    """The first of that day's month, in the latest year for which the archive has all of it."""
    month = date(today.year, day.month, 1)
    while _last_of(month) > today - timedelta(ARCHIVE_LAG_DAYS):
        month = month.replace(year=month.year - 1)
    return month


async def mean_highs(client: ServiceClient, points: Sequence[Point], month: date) -> list[float | None]:
    """For each point, the mean of that month's daily highs in °C."""
    params = {
        "latitude": ",".join(f"{latitude:.2f}" for latitude, _ in points),
        "longitude": ",".join(f"{longitude:.2f}" for _, longitude in points),
        "start_date": str(month),
        "end_date": str(_last_of(month)),
        "daily": "temperature_2m_max",
        "timezone": "auto",
    }
    data = (await client.send("GET", params=params)).data()
    tables = data if isinstance(data, list) else [data]  # one place comes without the list
    if len(tables) != len(points):
        raise changed(f"it answered for {len(tables)} of {len(points)} places")
    days = (
        [high for high in shaped(Table, table).daily.temperature_2m_max if high is not None]
        for table in tables
    )
    return [round(fmean(highs), 1) if highs else None for highs in days]


def _last_of(month: date) -> date:
    return month.replace(day=monthrange(month.year, month.month)[1])
