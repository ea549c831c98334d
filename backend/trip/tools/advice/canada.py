"""The Government of Canada's advisory levels."""

import datetime as dt
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from pydantic import AliasPath, Field, ValidationError

from backend.core.failure import unreadable
from backend.domain.value import Value
from backend.sources.source import Service, Wire, shaped
from backend.trip.guides.text import shortened
from backend.trip.itinerary.research import Credit, Notice
from backend.trip.tools.context import ToolContext, data_of

CANADA = Service("canada", "https://data.international.gc.ca/travel-voyage/index-alpha-eng.json")
CREDIT = Credit(
    name="Government of Canada", url="https://travel.gc.ca", licence="Open Government Licence - Canada"
)
LIFETIME = dt.timedelta(hours=6)


class Row(Wire):
    state: int = Field(validation_alias="advisory-state", ge=0, le=3)
    """One below the US scale."""
    published: dt.datetime = Field(validation_alias=AliasPath("date-published", "date"))
    text: str = Field(validation_alias=AliasPath("eng", "advisory-text"))
    slug: str = Field(validation_alias=AliasPath("eng", "url-slug"))


class Index(Wire):
    data: dict[str, Any]


class CanadianAdvisories(Value):
    by_country: dict[str, Notice]


async def notices(context: ToolContext, country: str) -> Sequence[Notice]:
    async def ask() -> CanadianAdvisories:
        found = {}
        for code, raw in shaped(Index, await data_of(await context.send(CANADA, "GET"))).data.items():
            with suppress(ValidationError):
                found[code] = _notice(Row.model_validate(raw))
        if not found:
            raise unreadable("it lists no advisories")
        return CanadianAdvisories(by_country=found)

    found = (await context.remembered(CanadianAdvisories, context.address(CANADA), LIFETIME, ask)).by_country
    return [found[country]] if country in found else []


def _notice(row: Row) -> Notice:
    return Notice(
        topic="advisory",
        source=CREDIT.name,
        url=f"{CREDIT.url}/destinations/{quote(row.slug, safe='', errors='replace')}",
        updated=row.published.date(),
        text=shortened(row.text),
        level=row.state + 1,
    )
