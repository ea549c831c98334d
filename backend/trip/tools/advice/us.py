"""The US State Department's advisory levels."""

import datetime as dt
import re
from collections.abc import Sequence
from contextlib import suppress

from pydantic import ValidationError

from backend.core.failure import unreadable
from backend.core.threads import off_loop
from backend.domain.address import web_link
from backend.domain.value import Value
from backend.places.gazetteer import countries_by_fips
from backend.sources.source import Service, Wire
from backend.trip.guides.text import shortened
from backend.trip.itinerary.research import Credit, Notice
from backend.trip.tools.context import ToolContext, data_of

STATE = Service("us_state", "https://cadataapi.state.gov/api/TravelAdvisories")
CREDIT = Credit(name="US State Department", url="https://travel.state.gov", licence="Public domain")
LIFETIME = dt.timedelta(hours=6)
LEVEL = re.compile(r"Level ([1-4])\b.*")


class Row(Wire):
    Title: str
    Link: str
    Category: list[str]
    """FIPS codes, in which CH is China."""
    Updated: dt.datetime


class UsAdvisories(Value):
    by_country: dict[str, Notice]


async def notices(context: ToolContext, country: str) -> Sequence[Notice]:
    async def ask() -> UsAdvisories:
        rows = await data_of(await context.send(STATE, "GET"))
        return await off_loop(lambda: _read(rows))

    found = (await context.remembered(UsAdvisories, context.address(STATE), LIFETIME, ask)).by_country
    return [found[country]] if country in found else []


def _read(raw: object) -> UsAdvisories:
    rows = []
    for item in raw if isinstance(raw, list) else ():
        with suppress(ValidationError):
            rows.append(Row.model_validate(item))
    if not rows:
        raise unreadable("it lists no advisories")
    # Of a country's rows the newest is used, and of two on one day the more severe.
    graded = [(row.Updated.date(), int(level[1]), row) for row in rows if (level := LEVEL.search(row.Title))]
    found = {}
    for updated, grade, row in sorted(graded, key=lambda each: each[:2]):
        url, text = web_link(row.Link) or CREDIT.url, shortened(row.Title)
        for country in filter(None, map(countries_by_fips().get, row.Category)):
            found[country] = Notice(
                topic="advisory", source=CREDIT.name, url=url, updated=updated, text=text, level=grade
            )
    return UsAdvisories(by_country=found)
