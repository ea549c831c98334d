"""Asks a model about a listing that the matching rules were unsure of. It can only rule one out, and must quote why."""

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
