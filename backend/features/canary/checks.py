"""Checks an answer against its case. Each check yields what is false, and none trusts the answer's own checks."""

import datetime as dt
from collections.abc import Iterator, Mapping
from itertools import pairwise

from backend.core.faults import Faults
from backend.domain.answer import Status
from backend.domain.details import Flight, Stay
from backend.domain.listing import Outcome
from backend.domain.offer import UNCONFIRMED, Offer
from backend.domain.result import Result
from backend.engine.injector import CUT_OFF, GARBLING, MADE_UP
from backend.features.canary.cases import CITIES, COUNTRIES, ORIGINS, CanaryCase
from backend.trip.itinerary.plan import Brief, Plan

SURVIVABLE = ("high_latency", *GARBLING)
"""The faults after which a correct answer is still expected."""
QUIET = ("high_latency", "empty", "wrong_city")
FURTHEST_STAY_KM = 100


def search_flaws(case: CanaryCase, result: Result) -> Iterator[str]:
    faults, failed = case.faults or Faults(), {s.id for s in result.platforms if s.outcome.failed}
    if result.request.category != case.kind or result.request.start_date != case.day:
        yield "The sentence was misread."
    if result.pick and (result.status is Status.PARTIAL) != bool(failed):
        yield f"The status is {result.status}, with {len(failed)} platforms failing."
    if not result.pick and not faults:
        yield f"There is no pick: {result.headline}"
    asked = {status.id for status in result.platforms if status.outcome is not Outcome.SKIPPED}
    for platform, fault in faults.platforms.items():
        if fault.type not in QUIET and platform in asked - failed:
            yield f"{platform} was broken, and is not said to have failed."
    if faults.orchestrator and not failed:
        yield "The fan-out was broken, and no platform is said to have failed."
    for offer in result.offers:
        yield from _offer_flaws(case, result, offer)
    if (pick := result.pick) and pick.total:
        rivals = [o.total.amount for o in result.offers if o.total and not o.has_caveat(UNCONFIRMED)]
        if rivals and pick.total.amount > min(rivals):
            yield "A cheaper offer that meets the request was passed over."
        if pick.total.written(result.request.country) not in result.summary:
            yield "The summary does not give the pick's total."


def _offer_flaws(case: CanaryCase, result: Result, offer: Offer) -> Iterator[str]:
    if not (offer.url and offer.receipt.quote and offer.receipt.fetched_at):
        yield f"{offer.id} lacks a link or a receipt."
    if isinstance(flight := offer.details, Flight):
        first, last = flight.outbound.segments[0], flight.outbound.segments[-1]
        flown = first.origin, last.destination, first.departs.date()
        if flown != (ORIGINS[case.origin or ""], CITIES[case.subject], case.day):
            yield f"{offer.id} is for another route or day."
    if isinstance(stay := offer.details, Stay) and (city := result.request.destination) and case.day:
        nights = case.day, case.day + dt.timedelta(case.days)
        if stay.check_in and (stay.check_in, stay.check_out) != nights:
            yield f"{offer.id} is for other nights."
        km = city.km_from(stay.latitude, stay.longitude) if stay.latitude and stay.longitude else None
        if (km or 0) > FURTHEST_STAY_KM:
            yield f"{offer.id} is in another city."


def brief_flaws(case: CanaryCase, brief: Brief) -> Iterator[str]:
    parts = {"weather": brief.weather, "events": brief.events}
    yield from _broken_parts(case, parts, brief.partial, brief.model_dump_json())
    if brief.partial != bool(brief.errors):
        yield "`partial` and `errors` disagree."
    if not brief.errors and not all((*parts.values(), brief.currency, brief.flights)):
        yield "A part is missing, with no error to say so."
    if brief.weather and not brief.weather.response.startswith(case.subject):
        yield "The weather is another place's."
    if any(event.venue != case.subject for event in brief.events):
        yield "An event is in another place."
    fares = [flight.price_usd for flight in brief.flights.flights] if brief.flights else []
    if fares and f"{min(fares):,.2f} USD" not in brief.recommendation:
        yield "The fare that is called the cheapest is not."


def plan_flaws(case: CanaryCase, plan: Plan) -> Iterator[str]:
    items = [item for day in plan.trip.days for item in day.items] if plan.trip else []
    parts = {"weather": plan.weather, "events": [item for item in items if item.kind in ("visit", "event")]}
    yield from _broken_parts(case, parts, plan.status is not Status.COMPLETE, plan.response)
    if (trip := plan.trip) is None:
        if not case.trouble:
            yield f"There is no itinerary: {plan.question or plan.status}"
        return
    if (len(trip.days), trip.days[0].date) != (case.days, case.day):
        yield "The itinerary is for other days."
    if any(stop.country != COUNTRIES[case.subject] for stop in trip.route):
        yield "A stop is in another country."
    if any(earlier.end > later.start for earlier, later in pairwise(items)):
        yield "Two items overlap."
    if sum(line.amount for line in trip.budget.lines) != trip.budget.total:
        yield "The budget does not add up."
    if any(line.basis == "quote" and line.offer is None for line in trip.budget.lines):
        yield "A line is called a quote, and has no receipt."


def _broken_parts(case: CanaryCase, parts: Mapping[str, object], admitted: bool, shown: str) -> Iterator[str]:
    faults = case.faults or Faults()
    for name, fault in (("weather", faults.weather), ("events", faults.events)):
        if fault and fault.type not in SURVIVABLE and (parts[name] or not admitted):
            yield f"The {name} agent was broken, and its part is not reported as missing."
    if faults.orchestrator and not admitted:
        yield "The fan-out was broken, and the answer is called complete."
    if MADE_UP in shown or CUT_OFF.turn.text in shown:
        yield "A made-up answer is shown."
