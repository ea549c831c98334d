"""Wording that the terminal and the page share."""

from collections.abc import Sequence
from datetime import datetime

from backend.market import words
from backend.market.insights import FEE_WORDS
from backend.market.listing import Outcome, Standing
from backend.market.offer import Offer
from backend.market.result import CalendarDay, Result, Status
from backend.market.rules import rules_for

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


def total(offer: Offer, result: Result) -> str:
    return offer.total.written(result.request.country) if offer.total else "no price"


def facts(offer: Offer, result: Result) -> dict[str, str]:
    columns = {
        "Dates": words.span(offer.dates) if offer.dates else "",
        **rules_for(result.request).columns(offer),
    }
    if each := offer.unit_price:
        columns["Unit price"] = f"{each.price.written(result.request.country)} per {each.unit}"
    return {heading: str(fact) for heading, fact in columns.items() if fact}


def unknown_fees(offer: Offer) -> str:
    return f"{words.listed(FEE_WORDS[fee] for fee in offer.unknown)} unknown" if offer.unknown else ""


def age(offer: Offer, now: datetime) -> str:
    seen = words.ago(now - offer.receipt.fetched_at) if offer.receipt.fetched_at else ""
    return f"⚡ Cached, {seen}" if offer.cached else f"seen {seen}"


def receipt(offer: Offer, result: Result) -> list[str]:
    names = platform_names(result.platforms)
    where = words.listed(names.get(platform, platform) for platform in (offer.platform, *offer.also_on))
    when = offer.receipt.fetched_at
    lines = [
        f"From {where} ({offer.receipt.tier} tier)" + (f", {when:%Y-%m-%d %H:%M:%S} UTC" if when else "")
    ]
    lines += [f"Read: “{offer.receipt.quote}”", *offer.receipt.steps]
    if offer.unknown:
        lines.append(f"Not in the total: {unknown_fees(offer)}")
    if len(offer.score) > 1:
        parts = ", ".join(
            f"{part.name} {part.points}" + f"/{part.out_of}" * bool(part.out_of) for part in offer.score
        )
        lines.append(f"Value score {offer.points}: {parts}")
    return lines


def day_price(day: CalendarDay, result: Result) -> str:
    return day.total.written(result.request.country) if day.total else day.status.replace("_", " ")


def day_coverage(day: CalendarDay, result: Result) -> str:
    """Said where a date may look dear only because fewer platforms were asked about it."""
    most = len({platform for each in result.calendar for platform in each.platforms})
    return f"{len(day.platforms)} of {most} platforms" if 0 < len(day.platforms) < most else ""


def lowest_days(result: Result) -> list[CalendarDay]:
    lowest = min((day.total.amount for day in result.calendar if day.total), default=None)
    return [day for day in result.calendar if day.total and day.total.amount == lowest]


def changed(result: Result) -> str:
    reused = " No source was asked again." if result.fetched_for else ""
    return f"Changed: {'; '.join(result.changes)}.{reused}" if result.changes else ""


def reason(offer: Offer) -> str:
    return str(offer.reason).replace("_", " ")


def platform_names(standings: Sequence[Standing]) -> dict[str, str]:
    return {standing.id: standing.name for standing in standings}


def suggests_demo(result: Result) -> bool:
    """No source answered, so the demo is the only way to see Vouch work."""
    return result.status is Status.FAILED and not result.demo
