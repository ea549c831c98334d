"""Asks a model about a listing that the rules were unsure of: what it is, or which amount is its price. It must quote."""

import json
from typing import Literal

from pydantic import BaseModel

from backend.agents import prompts
from backend.agents.context import Context
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.listing import Listing, Report
from backend.llm import Task, Turn

MODEL_SECONDS = 4


class Verdict(BaseModel):
    listing_is: Literal["the_product", "an_accessory", "something_else"]
    evidence: str


class Choice(BaseModel):
    price: str | None


async def price_chosen(report: Report, doubted: Listing, context: Context, seconds: float) -> Report:
    """The model can only quote one of the amounts in doubt. Any other answer leaves the doubt."""
    readings = {_squeezed(reading.quote): reading for reading in doubted.readings}
    question = {
        "title": doubted.title,
        "text": doubted.doubt.context if doubted.doubt else "",
        "amounts": [reading.quote for reading in doubted.readings],
    }
    turns = [Turn("system", prompts.CHOOSE_PRICE), Turn("user", json.dumps(question, ensure_ascii=False))]
    choice = await context.models.ask("compare", Task.PARSER, turns, Choice, min(seconds, MODEL_SECONDS))
    if not (choice and (reading := readings.get(_squeezed(choice.price or "")))):
        return report
    amounts = " or ".join(each.quote for each in doubted.readings)
    chosen = doubted.settled(
        reading, f"The rules were unsure of its price ({amounts}), and a model chose {reading.quote}"
    )
    return report.but(listings=tuple(chosen if row is doubted else row for row in report.listings))


def _squeezed(text: str) -> str:
    return "".join(text.split())


async def settled(report: Report, doubted: Listing, wanted: str, context: Context, seconds: float) -> Report:
    turns = [
        Turn("system", prompts.SETTLE),
        Turn("user", json.dumps({"wanted": wanted, "title": doubted.title})),
    ]
    verdict = await context.models.ask("compare", Task.PARSER, turns, Verdict, min(seconds, MODEL_SECONDS))
    if verdict is None or verdict.listing_is == "the_product":
        return report
    evidence = verdict.evidence.strip()
    if (
        len(evidence) < 3
        or evidence.casefold() not in doubted.title.casefold()
        or evidence.casefold() in wanted.casefold()
    ):
        return report
    reason = Reason.ACCESSORY if verdict.listing_is == "an_accessory" else Reason.WRONG_ITEM
    exclusion = Exclusion(
        reason=reason, detail=f"The rules were unsure, and a model pointed to “{evidence}” in its title."
    )
    listings = (
        row.but(ruled_out=exclusion) if row.title == doubted.title else row for row in report.listings
    )
    return report.but(listings=tuple(listings))
