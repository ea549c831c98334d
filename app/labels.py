"""Wording that the terminal and the page share."""

from datetime import datetime

from backend.domain import facts, words
from backend.domain.answer import Status
from backend.domain.listing import Outcome
from backend.domain.local_times import localised
from backend.domain.offer import Offer
from backend.domain.request import UNCHECKED, BaseRequest
from backend.domain.result import CalendarDay, PartResult, Result
from backend.trip.itinerary.plan import Plan

OUTCOMES = {
    Outcome.OK: "answered",
    Outcome.EMPTY: "had nothing",
    Outcome.BLOCKED: "blocked us",
    Outcome.CAPTCHA: "asked for a CAPTCHA",
    Outcome.RATE_LIMITED: "rate limited",
    Outcome.TIMEOUT: "timed out",
    Outcome.UNREACHABLE: "could not be reached",
    Outcome.ERROR: "failed",
    Outcome.SKIPPED: "not asked",
}
STATUSES = {
    Status.RUNNING: "Running",
    Status.PARTIAL: "Some platforms did not answer",
    Status.EMPTY: "Nothing fits",
    Status.FAILED: "No answer",
    Status.NEEDS_INPUT: "Asked a question",
    Status.CANCELLED: "Cancelled",
}


def local(text: str, request: BaseRequest) -> str:
    """Localises dates and times in the text. Product searches are skipped: there "16:10" is an aspect ratio."""
    return text if request.category == "product" else localised(text, request.country)


def assumed(request: BaseRequest) -> str:
    said = "; ".join(each for each in request.assumptions if not each.startswith(UNCHECKED))
    return f"Assumed: {said}" if said else ""


def unchecked(request: BaseRequest) -> str:
    """The wishes that the pick may not meet."""
    said = [f"“{each.removeprefix(UNCHECKED)}”" for each in request.assumptions if each.startswith(UNCHECKED)]
    return f"Not checked: {words.listed(said)}." if said else ""


def total(offer: Offer, result: Result) -> str:
    return offer.total.written(result.request.country) if offer.total else "no price"


def unknown_fees(offer: Offer) -> str:
    return f"{facts.unknown_fees(offer)} unknown" if offer.unknown else ""


def age(offer: Offer, now: datetime) -> str:
    seen = words.ago(now - offer.receipt.fetched_at) if offer.receipt.fetched_at else ""
    return f"⚡ Cached, {seen}" if offer.cached else f"seen {seen}"


def receipt(offer: Offer, result: Result) -> list[str]:
    where, when = facts.source_of(offer, result), offer.receipt.fetched_at
    at = f", {when:%Y-%m-%d %H:%M:%S} UTC" if when else ""
    lines = [f"From {where} ({offer.receipt.tier} tier)" + at]
    lines += [f"Read: “{offer.receipt.quote}”", *offer.receipt.steps]
    if offer.unknown:
        lines.append(f"Not in the total: {unknown_fees(offer)}")
    if len(offer.score) > 1:
        lines.append(f"Value score {offer.points}, of which:")
        lines += (
            f"  {part.name} {part.points:+d}{f' ({part.detail})' if part.detail else ''}"
            for part in offer.score
        )
    return lines


def day_price(day: CalendarDay, result: Result) -> str:
    return day.total.written(result.request.country) if day.total else day.status.replace("_", " ")


def day_coverage(day: CalendarDay, result: Result) -> str:
    """A note for a date that may look expensive only because fewer platforms were asked about it."""
    most = len({platform for each in result.calendar for platform in each.platforms})
    return f"{len(day.platforms)} of {most} platforms" if 0 < len(day.platforms) < most else ""


def lowest_days(result: Result) -> list[CalendarDay]:
    lowest = min((day.total.amount for day in result.calendar if day.total), default=None)
    return [day for day in result.calendar if day.total and day.total.amount == lowest]


def changed(result: Result) -> str:
    reused = " No source was asked again." if result.fetched_for else ""
    return f"Changed: {'; '.join(result.changes)}.{reused}" if result.changes else ""


def suggests_demo(result: Result | Plan) -> bool:
    """Whether to suggest the demo: no source answered, so it is the only way to see Vouch work."""
    return result.status is Status.FAILED and not result.demo


def other_sellers(row: facts.Row, result: Result) -> str:
    sellers = [
        f"{total(other, result)} from {other.seller}{facts.difference(other, row.best, result)}"
        for other in row.others
    ]
    return f"Also {words.first_few(sellers, 3)}" if sellers else ""


def commissions(plan: Plan) -> list[str]:
    """Who may earn from each of a plan's links."""
    lines = plan.trip.budget.lines if plan.trip else ()
    return [
        f"{line.label}: {line.offer.commission}" for line in lines if line.offer and line.offer.commission
    ]


VERDICTS = {
    "good": "A good price",
    "typical": "A typical price",
    "high": "A high price",
    "unknown": "Too little to go on",
}


def has_sides(result: Result) -> bool:
    """Whether its parts are alternatives, to be set side by side."""
    return result.request.category in ("compare", "journey")


def part_price(part: PartResult, result: Result) -> str:
    if part.best:
        return total(part.best, result) if part.best.total else "no fare found"
    return {Status.RUNNING: "searching", Status.EMPTY: "nothing found"}.get(part.status, "not known")


def part_gap(part: PartResult, result: Result) -> str:
    """How its best differs in price from the pick."""
    ours, theirs = part.best and part.best.total, result.pick and result.pick.total
    if not (ours and theirs and ours.currency == theirs.currency) or ours == theirs:
        return ""
    gap = ours - theirs
    return f"{gap.but(amount=abs(gap.amount)).written(result.request.country)} {'more' if gap.amount > 0 else 'less'}"
