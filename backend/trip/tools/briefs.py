"""Brief forms of a result and a plan, for an assistant whose context is scarce. Each is a part of the whole one's JSON."""

from typing import Annotated, Any

from pydantic import Field, RootModel

from backend.domain import facts
from backend.domain.offer import Offer
from backend.domain.result import Result
from backend.trip.itinerary.plan import Day, Plan

Full = Annotated[bool, Field(description="The whole answer, which is many times longer")]
Json = dict[str, Any]
MOST_OFFERS = 5
ANSWER = ("run_id", "session_id", "status", "demo", "question", "answer", "changes")
OFFER = {"id", "title", "seller", "total", "unknown", "url", "commission", "dates"}


class Digest(RootModel[Json]):
    """Part of an answer."""


def told(answer: Result | Plan, full: bool) -> Result | Plan | Digest:
    if full:
        return answer
    return Digest(_of_plan(answer) if isinstance(answer, Plan) else _of_result(answer))


def _of_result(result: Result) -> Json:
    # One offer for each flight, stay or product, and any other that the summary speaks of.
    shown = {offer.id for offer, _ in facts.rows(result.offers, result)[:MOST_OFFERS]}
    shown |= {result.best or "", *(choice.offer for choice in result.choices)}
    shown |= {part.best.id for part in result.parts if part.best}
    leading = [offer for offer in result.offers if offer.id in shown]
    brief = result.model_dump(mode="json", include={*ANSWER, "follow_up", "best", "summary", "advice"})
    asked = (status for status in result.platforms if status.outcome.answered or status.outcome.failed)
    return brief | {
        "request": _request(result),
        "offers": [_offer(offer, result) for offer in leading],
        "parts": [
            filled(part.model_dump(mode="json", include={"label", "status", "detail"}))
            for part in result.parts
        ],
        "platforms": [
            filled(status.model_dump(mode="json", include={"id", "outcome", "credit"}))
            | ({"detail": status.detail} if status.outcome.failed else {})
            for status in asked
        ],
        "more": f"{len(result.offers)} offers fit and {len(result.excluded)} were left out. "
        "get_run gives one offer with its receipt, or everything.",
    }


def _offer(offer: Offer, result: Result) -> Json:
    said = {"facts": facts.particulars(offer, result), "warnings": [caveat.text for caveat in offer.catches]}
    includes = [_offer(each, result) for each in offer.includes]
    return filled(offer.model_dump(mode="json", include=OFFER) | said | {"includes": includes})


def _of_plan(plan: Plan) -> Json:
    brief = plan.model_dump(mode="json", include={*ANSWER, "title", "reply", "offer", "options", "gaps"})
    brief |= {"request": _request(plan), "trip": None}
    if not (plan.trip and plan.is_version):
        return brief | {"response": plan.response}
    trip, costs = plan.trip, plan.trip.budget
    lines = [
        filled(line.model_dump(mode="json", include={"label", "amount", "basis"})) for line in costs.lines
    ]
    return brief | {
        "trip": {
            **trip.model_dump(mode="json", include={"stops", "unmet", "rescue"}),
            "days": [*map(_day, trip.days)],
            "budget": costs.model_dump(mode="json", exclude={"lines"}) | {"lines": lines},
            "failed_checks": [check.detail for check in trip.checks if not check.passed],
        },
        "credits": [credit.model_dump(mode="json", exclude_none=True) for credit in plan.credits],
        "more": "get_run gives one day with its times and links, or everything: the write-up as Markdown, "
        "entry rules, advisories, weather and booking links.",
    }


def _day(day: Day) -> Json:
    titles = [item.title for item in day.items if item.kind not in ("meal", "free")]
    return {"date": day.date.isoformat(), "place": day.place, "outline": "; ".join(titles) or "Free"}


def _request(answer: Result | Plan) -> Json:
    names = {"category", "start_date", "end_date", "travellers", "country", "currency", "assumptions"}
    return answer.request.model_dump(mode="json", include=names)


def filled(values: Json) -> Json:
    return {name: value for name, value in values.items() if value not in (None, "", [])}
