"""Official advice on a country. Each government writes for its own citizens, and a missing row is never "safe"."""

import asyncio
from typing import Annotated

from pydantic import Field

from backend.core.threads import off_loop
from backend.domain.codes import country_name
from backend.trip.itinerary.research import Advice, Notice
from backend.trip.tools.advice import canada, uk, us, visas
from backend.trip.tools.arguments import Words
from backend.trip.tools.context import Gaps, ToolContext, ToolFailed
from backend.trip.tools.locate import country_named, locate

Passport = Annotated[Words | None, Field(description="The issuing country, only if the user has said it")]
ORDER = ("advisory", "entry", "safety", "women", "laws", "health")


async def get_travel_advice(context: ToolContext, country: Words, passport: Passport = None) -> Advice:
    """Official travel advisories for a country, its local laws, advice for women, and the entry rules for a
    passport. Each is dated and linked. No notice means that none was found, never that it is safe."""
    code = await off_loop(lambda: country_named(country)) or (await locate(context, country)).country
    if code is None:
        raise ToolFailed(f"{country!r} is not one country. Ask about each in turn.")
    holder = await off_loop(lambda: country_named(passport)) if passport else context.settings.vouch_passport
    if passport and holder is None:
        raise ToolFailed(
            f"{passport!r} is not a country. Give the passport's as a name or a code, such as IN."
        )
    gaps = Gaps()
    # No government advises on its own country.
    governments = (("GB", uk), ("US", us), ("CA", canada))
    asked = [(source.CREDIT, source.notices(context, code)) for own, source in governments if own != code]
    if holder and holder != code:
        asked.append((visas.CREDIT, visas.notices(context, code, holder)))
    answers = await asyncio.gather(*(gaps.attempt(credit.name, asking) for credit, asking in asked))
    if all(answer is None for answer in answers):
        raise gaps.failure()
    notices = _for_passport([notice for answer in answers for notice in answer or ()], holder)
    if holder is None:
        gaps.append(
            "Entry rules were not looked up, since no passport was given and VOUCH_PASSPORT is not set."
        )
    elif holder != code and all(notice.topic != "entry" for notice in notices):
        gaps.append(f"No entry rules were found for a passport from {country_name(holder)}.")
    credits = tuple(credit for credit, _ in asked if any(notice.source == credit.name for notice in notices))
    return Advice(
        country=code,
        passport=holder,
        notices=tuple(sorted(notices, key=lambda notice: ORDER.index(notice.topic))),
        credits=credits,
        gaps=tuple(gaps),
    )


def _for_passport(notices: list[Notice], holder: str | None) -> list[Notice]:
    """The UK's entry rules hold for British passports alone. For those, they outrank the unofficial index."""
    official = [notice for notice in notices if notice.topic == "entry" and notice.source == uk.CREDIT.name]
    if holder == "GB" and official:
        return [notice for notice in notices if notice.source != visas.CREDIT.name]
    return [notice for notice in notices if notice not in official]
