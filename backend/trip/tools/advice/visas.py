"""Entry rules from the Passport Index data set. It is unofficial and can be months behind, so each is a hint."""

import asyncio
import datetime as dt
import re
from collections.abc import Sequence
from contextlib import suppress

from backend.core.failure import SourceFailure, unreadable
from backend.domain.codes import country_name
from backend.sources.source import Service, Wire, shaped
from backend.trip.itinerary.research import Credit, Notice
from backend.trip.tools.context import ToolContext, data_of

INDEX = Service("passport_index", "https://raw.githubusercontent.com/imorte/passport-index-data/main")
CREDIT = Credit(
    name="Passport Index data", url="https://github.com/imorte/passport-index-data", licence="MIT"
)
OFFICIAL = "the embassy or the IATA Travel Centre (iatatravelcentre.com)"
LIFETIME = dt.timedelta(days=7)
RULES = {
    "visa free": "no visa is needed",
    "visa on arrival": "a visa is issued on arrival",
    "eta": "an electronic travel authorisation is needed before leaving",
    "e-visa": "an e-visa is needed before leaving",
    "visa required": "a visa is needed before leaving",
    "no admission": "entry is refused",
}


class Rule(Wire):
    status: str
    days: int | None = None


class PassportRules(Wire):
    by_country: dict[str, Rule]
    updated: dt.date | None


async def notices(context: ToolContext, country: str, passport: str) -> Sequence[Notice]:
    async def ask() -> PassportRules:
        reply, updated = await asyncio.gather(
            context.send(INDEX, "GET", "/passport-index.json"), _updated(context)
        )
        if not isinstance(index := await data_of(reply), dict):
            raise unreadable("it is not a table of passports")
        return shaped(PassportRules, {"by_country": index.get(passport, {}), "updated": updated})

    rules = await context.remembered(PassportRules, (context.address(INDEX), passport), LIFETIME, ask)
    if (rule := rules.by_country.get(country)) is None or rule.status not in RULES:
        return []
    stay = f", for a stay of up to {rule.days} days" if rule.days else ""
    text = (
        f"{country_name(country)}, with a passport from {country_name(passport)}: {RULES[rule.status]}{stay}. "
        f"This is from an unofficial{'' if rules.updated else ', undated'} list. Confirm it with {OFFICIAL}."
    )
    return [Notice(topic="entry", source=CREDIT.name, url=CREDIT.url, updated=rules.updated, text=text)]


async def _updated(context: ToolContext) -> dt.date | None:
    """The data has no date of its own, but its README gives one."""
    with suppress(SourceFailure, ValueError):
        readme = await context.send(INDEX, "GET", "/README.md")
        pattern = r"updated\W{1,8}(\d\d? [a-z]+ \d{4}|\d{4}-\d\d-\d\d)"
        if said := re.search(pattern, readme.text, re.IGNORECASE):
            return dt.datetime.strptime(said[1], "%Y-%m-%d" if "-" in said[1] else "%d %B %Y").date()
    return None
