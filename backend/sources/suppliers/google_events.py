"""The events box that Google's search sometimes shows, through SerpApi. It has no prices, and no years.

SerpApi's own `google_events` engine has been empty since Google withdrew that page, so it is not used.
"""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any

from pydantic import Field

from backend.domain.address import web_link
from backend.domain.details import Show
from backend.domain.listing import Listing
from backend.domain.request import EventRequest
from backend.domain.words import MONTHS
from backend.places import find_place
from backend.sources.source import (
    Found,
    Query,
    ServiceClient,
    Source,
    Wire,
    check_not_moved,
    read_rows,
    shaped,
)
from backend.sources.suppliers import serpapi

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
MONTH = rf"({'|'.join(MONTHS)})[a-z]*"
DAY = re.compile(rf"(?:({'|'.join(WEEKDAYS)}),?\s)?(?:{MONTH}\s(\d\d?)\b|\b(\d\d?)\s{MONTH})")
CLOCK = re.compile(r"\d\s?[ap]m|\d:\d\d", re.IGNORECASE)
SAME_MONTH = re.compile(rf"{MONTH}\s(\d\d?)\s?[–-]\s?(\d\d?)$")
LONGEST_RUN = timedelta(days=60)


class When(Wire):
    start_date: str = ""
    when: str = ""


class Row(Wire):
    title: str
    link: str | None = None
    date: When | str = ""
    address: list[str] = Field(default_factory=list)


class Placed(Row):
    """Ordinary search results have a title and a link too, but no address."""

    date: When | str
    address: list[str]


class Results(Wire):
    events_results: list[Any] = Field(default_factory=list)


async def search(query: Query[EventRequest], client: ServiceClient) -> Found:
    request, place = query.request, query.request.destination
    words = (
        request.keyword or request.kind,
        "events",
        request.venue and f"at {request.venue}",
        f"in {place.name}" if place else None,
        f"{request.start_date:%B %Y}" if request.start_date else None,
    )
    reply = await serpapi.ask(client, query, "google", {"q": " ".join(filter(None, words))})
    if not (rows := shaped(Results, reply).events_results):
        check_not_moved(Placed, reply, "events_results")
        return Found(detail="Google showed no box of events, which it does only for some searches.")
    country, today = (place and place.country) or request.country, client.clock.now().date()
    return read_rows(Row, rows, lambda row: _listing(row, country, today))


def _listing(row: Row, country: str, today: date) -> Listing:
    told = When(when=row.date) if isinstance(row.date, str) else row.date
    days = _days(told.when, today) or _days(told.start_date, today)
    # Its clock times can be in the searcher's zone, so none is kept. A night that ends at 1 am is one day.
    overnight = timedelta(days=1 if CLOCK.search(told.when) else 0)
    is_run = len(days) > 1 and days[-1] - days[0] > overnight
    city = row.address[-1] if len(row.address) > 1 else None
    town = find_place(city, country) if city and "," in city else None
    show = Show(
        starts=datetime.combine(days[0], time.min) if days else None,
        last_day=days[-1] if is_run else None,
        venue=row.address[0].partition(",")[0] if row.address else None,
        city=city,
        latitude=town and town.latitude,
        longitude=town and town.longitude,
    )
    return Listing(title=row.title, url=web_link(row.link), quote=told.when or told.start_date, details=show)


def _days(text: str, today: date) -> list[date]:
    """A weekday settles the year. Without one it is the next such day, or that of a run still on."""
    days = []
    for weekday, month, number, number_first, month_last in DAY.findall(
        SAME_MONTH.sub(r"\1 \2 – \1 \3", text)
    ):
        choices = []
        for year in (today.year - 1, today.year, today.year + 1):
            with suppress(ValueError):
                day = date(year, MONTHS.index(month or month_last) + 1, int(number or number_first))
                if WEEKDAYS[day.weekday()] == weekday or (not weekday and day >= today - LONGEST_RUN):
                    choices.append(day)
        days += choices[:1]
    return days


SOURCE = Source(serpapi.SERPAPI, search, priced=False)
