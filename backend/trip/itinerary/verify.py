"""Checks a finished itinerary against the request and the research, independently of the code that built it."""

import datetime as dt
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from backend.domain import words
from backend.domain.codes import country_name
from backend.domain.money import Money
from backend.trip.itinerary import tastes
from backend.trip.itinerary.budget import as_shown, total_of
from backend.trip.itinerary.clocks import each_day, minute_of, minutes
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.mealtimes import missed
from backend.trip.itinerary.plan import Check, Item, Line, Stop, Trip
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.timetable import way_minutes
from backend.trip.itinerary.wishes import Wishes

LEAST_TIME_THERE = dt.timedelta(hours=5)
AGAINST_TRAVEL = 4


@dataclass(frozen=True)
class Flaw:
    check: str
    detail: str
    culprit: Item | Line | None = None
    """The item to remove, if that would fix the flaw."""


@dataclass(frozen=True)
class Case:
    trip: Trip
    wishes: Wishes
    findings: Findings

    @property
    def items(self) -> list[Item]:
        return self.trip.items

    @property
    def venues(self) -> list[Item]:
        """The items that name a place to go to."""
        return [
            item
            for item in self.items
            if (item.kind in ("visit", "event") and not item.is_own) or (item.kind == "meal" and item.url)
        ]

    def stop_of(self, item: Item) -> Stop | None:
        return next(
            (stop for stop in self.trip.route if stop.arrives <= item.start and item.end <= stop.leaves), None
        )

    def sight_of(self, item: Item) -> Sight | None:
        away = next((day.day_trip for day in self.trip.days if day.date == item.start.date()), None)
        stop = self.stop_of(item)
        listed = self.findings.sights.get(away or stop.name, ()) if stop else ()
        return next((sight for sight in listed if (sight.name, sight.url) == (item.title, item.url)), None)

    def money(self, amount: Decimal) -> str:
        return Money(amount=amount, currency=self.trip.budget.currency).written(self.wishes.request.country)


Finding = tuple[str, Item | Line | None]


def _dates(case: Case) -> Iterator[Finding]:
    (start, end), route = case.wishes.span, case.trip.route
    if [day.date for day in case.trip.days] != each_day(start, end):
        yield f"The days do not run from {words.day(start)} to {words.day(end)}.", None
    if any((dates.start_date, dates.end_date) != (start, end) for dates in case.findings.calendar):
        yield "The calendar tool counts these days differently.", None
    has_gap = any(a.last_day != b.first_day for a, b in pairwise(route)) or route[-1].last_day != end
    if has_gap or any(stop.nights != (stop.last_day - stop.first_day).days for stop in route):
        yield "The nights at the stops do not add up to the trip.", None
    for day in case.trip.days:
        for item in day.items:
            if item.kind not in ("travel", "stay") and item.start.date() != day.date:
                yield f"{item.title} is not on {words.day(day.date)}.", item


def _overlaps(case: Case) -> Iterator[Finding]:
    for item in case.items:
        if item.end < item.start:
            yield f"{item.title} ends before it starts.", item
    for a, b in pairwise(case.items):
        if b.start < a.end:
            yield f"{b.title} starts before {a.title} ends.", a if b.kind in ("travel", "stay") else b


def _ways(case: Case) -> Iterator[Finding]:
    for a, b in pairwise(case.items):
        if a.latitude is None or a.longitude is None or b.latitude is None or b.longitude is None:
            continue
        way = minutes(way_minutes((a.latitude, a.longitude), (b.latitude, b.longitude)))
        if a.end <= b.start < a.end + way:
            yield f"There is no time to get from {a.title} to {b.title}.", a if b.kind == "stay" else b


def _repeats(case: Case) -> Iterator[Finding]:
    seen = set()
    for item in case.venues:
        if item.title.casefold() in seen:
            yield f"{item.title} comes twice.", item
        seen.add(item.title.casefold())


def _arrival(case: Case) -> Iterator[Finding]:
    for item in case.items:
        if item.kind not in ("travel", "stay") and case.stop_of(item) is None:
            yield f"{item.title} falls before you arrive or after you leave.", item


def _sources(case: Case) -> Iterator[Finding]:
    for item in case.venues:
        if (stop := case.stop_of(item)) and case.sight_of(item) is None:
            yield f"No source lists {item.title} in {stop.name}.", item


def _hours(case: Case) -> Iterator[Finding]:
    for item in case.venues:
        sight, day = case.sight_of(item), item.start.date()
        hours = tastes.open_hours(sight.hours, day) if sight and sight.kind != "event" else None
        start, end = minute_of(item.start, day), minute_of(item.end, day)
        if hours is not None and not any(opens <= start and end <= closes for opens, closes in hours):
            yield f"{item.title} is closed at {item.start:%H:%M} on {words.day(day)}.", item


def _events(case: Case) -> Iterator[Finding]:
    for item in case.venues:
        if (sight := case.sight_of(item)) and "event" in (sight.kind, item.kind):
            day = item.start.date()
            if not tastes.is_on(sight, day) or tastes.start_minute(sight) not in (
                None,
                minute_of(item.start, day),
            ):
                yield f"No source confirms {item.title} for {words.day(day)} {day.year} at that time.", item


def _sums(case: Case) -> Iterator[Finding]:
    costs = case.trip.budget
    quoted = {(offer.key, offer.total) for offers in case.findings.offers.values() for offer in offers}
    for line in costs.lines:
        claim = line.offer and line.offer.key, Money(amount=line.amount, currency=costs.currency)
        if line.basis == "quote" and claim not in quoted:
            yield f"No source quoted {case.money(line.amount)} for {line.label}.", line
        elif line.amount <= 0 or not line.detail:
            yield f"{line.label} has no basis.", line
    if costs.total != total_of(costs.lines):
        yield f"The lines come to {case.money(total_of(costs.lines))}, not {case.money(costs.total)}.", None


def _budget(case: Case) -> Iterator[Finding]:
    costs = case.trip.budget
    if costs.limit is not None and costs.total > costs.limit:
        over = case.money(costs.total - costs.limit)
        yield f"At {case.money(costs.total)}, it is {over} over your {case.money(costs.limit)}.", None
    elif case.wishes.limit and (costs.limit is None or costs.lacks_essentials or costs.lacks_allowances):
        yield "A fare, a stay or an exchange rate is missing, so the trip may not fit your budget.", None
    for stop in case.trip.route:
        nightly = case.wishes.request.at_stop(stop.name).room_limit
        most = nightly and case.findings.converted(nightly, costs.currency)
        paid, room_nights = stop.stay and stop.stay.total, stop.nights * case.wishes.room_count
        if most and paid and paid.amount > most.amount * room_nights:
            yield f"No room in {stop.name} was found for {case.money(most.amount)} a night.", None


def _meals(case: Case) -> Iterator[Finding]:
    for day, meal in missed(case.items, [day.date for day in case.trip.days]):
        yield f"{words.day(day)} has no time for {meal.name.lower()}.", None


def _wishes(case: Case) -> Iterator[Finding]:
    return ((said, None) for said in case.trip.unmet)


def _time_there(case: Case) -> Iterator[Finding]:
    for stop in case.trip.route:
        if stop.leaves - stop.arrives < LEAST_TIME_THERE:
            yield f"The journeys leave almost no time in {stop.name}.", None


def _advisories(case: Case) -> Iterator[Finding]:
    for advice in case.findings.advice.values():
        for notice in advice.notices:
            if notice.level == AGAINST_TRAVEL:
                yield f"{notice.source} advises against travel to {country_name(advice.country)}.", None


CHECKS: Mapping[str, Callable[[Case], Iterator[Finding]]] = {
    "dates": _dates,
    "overlaps": _overlaps,
    "travel time": _ways,
    "repeats": _repeats,
    "arrival and departure": _arrival,
    "time there": _time_there,
    "sources": _sources,
    "opening hours": _hours,
    "events": _events,
    "meals": _meals,
    "sums": _sums,
    "budget": _budget,
    "wishes": _wishes,
    "advisories": _advisories,
}


def find_flaws(trip: Trip, wishes: Wishes, findings: Findings) -> tuple[Flaw, ...]:
    case = Case(trip, wishes, findings)
    return tuple(Flaw(name, *finding) for name, check in CHECKS.items() for finding in check(case))


def checks_of(trip: Trip, wishes: Wishes, findings: Findings, flaws: Sequence[Flaw]) -> tuple[Check, ...]:
    """A check that had nothing to look at is left out, and not called passed."""
    passed = _assurances(Case(trip, wishes, findings))
    failed = {name: " ".join(flaw.detail for flaw in flaws if flaw.check == name) for name in CHECKS}
    return tuple(
        Check(name=name, passed=not failed[name], detail=failed[name] or passed[name])
        for name in CHECKS
        if failed[name] or passed.get(name)
    )


def _assurances(case: Case) -> dict[str, str]:
    costs, venues = case.trip.budget, case.venues
    sights = [sight for item in venues if (sight := case.sight_of(item))]
    timed = sum(bool(sight.hours) for sight in sights if sight.kind != "event")
    events = sum(sight.kind == "event" for sight in sights)
    untimed = len(sights) - timed - events
    quotes = sum(line.basis == "quote" for line in costs.lines)
    limit = (
        f"is within your {case.money(costs.limit)}" if costs.limit is not None else "in all; you set no limit"
    )
    if costs.limit is not None and costs.unknown:
        limit += (
            f", which leaves {case.money(costs.limit - as_shown(costs.lines))} for what is not in the total"
        )
    assurances = {
        "dates": f"{words.count(len(case.trip.days), 'day')}, {words.dates(case.wishes.request)}.",
        "overlaps": "Nothing overlaps.",
        "travel time": venues and "There is time to get from each place to the next, judged by distance.",
        "repeats": venues and "No place comes twice.",
        "arrival and departure": "Nothing is planned before you arrive or after you leave.",
        "sources": venues and f"{words.count(len(venues), 'place')} named, each from a source.",
        "opening hours": timed
        and f"{timed} open as planned, by their listed hours."
        + (f" {untimed} could not be checked." if untimed else ""),
        "events": events and f"{words.count(events, 'event')} dated by its source for this year.",
        "meals": venues
        and "Each lunchtime and dinnertime has a meal, or falls in a journey or your own time.",
        "sums": f"{words.count(quotes, 'quote')} and {words.count(len(costs.lines) - quotes, 'estimate')} add up.",
        "budget": costs.lines and f"{case.money(as_shown(costs.lines))} {limit}.",
    }
    return {name: said for name, said in assurances.items() if said and isinstance(said, str)}
