"""A trip as an iCalendar file: an event for each item, and one that spans the trip with its budget and sources."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

from icalendar import Calendar, Event

from backend import __version__
from backend.domain.address import web_link
from backend.domain.details import Flight, Ride
from backend.domain.facts import moment, unknown_fees, warnings
from backend.domain.money import Money
from backend.features.export.zones import Zones
from backend.memory.store import digest
from backend.trip.itinerary.markup import plain
from backend.trip.itinerary.plan import Item, Line, Plan, Trip

ZONE_MARGIN = timedelta(days=366)
"""How far around the trip each zone's rules are written out: enough to hold a change of the clocks each way."""


def trip_calendar(plan: Plan, now: datetime) -> bytes:
    assert plan.trip
    days = plan.trip.days
    calendar = Calendar()
    calendar.add("prodid", f"-//Vouch//Vouch {__version__}//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", _titled(plan, plan.title))
    for event in (_overview(plan, plan.trip), *_events(plan, plan.trip)):
        event.add("dtstamp", now.astimezone(UTC))
        calendar.add_component(event)
    calendar.add_missing_timezones(days[0].date - ZONE_MARGIN, days[-1].date + ZONE_MARGIN)
    # Some readers need a zone to come before its first use.
    calendar.subcomponents.sort(key=lambda part: part.name != "VTIMEZONE")
    return bytes(calendar.to_ical())


def _overview(plan: Plan, trip: Trip) -> Event:
    costs = trip.budget
    total = Money(amount=costs.total, currency=costs.currency).written(plan.request.country)
    lines = (
        *(f"Failed check, {check.name}: {check.detail}" for check in trip.checks if not check.passed),
        f"Total: {total}. Nothing is booked.",
        *(_cost(line, plan, trip) for line in costs.lines),
        *(f"Not in the total: {cost}" for cost in costs.unknown),
        *plan.gaps,
        *(f"Source: {' '.join(filter(None, (c.name, c.licence, web_link(c.url))))}" for c in plan.credits),
    )
    event = _event(plan, ("trip",), plan.title, lines)
    event.add("dtstart", trip.days[0].date)
    event.add("dtend", trip.days[-1].date + timedelta(days=1))
    event.add("transp", "TRANSPARENT")
    return event


def _events(plan: Plan, trip: Trip) -> Iterator[Event]:
    zones, repeats = Zones(trip, plan.request.origin), Counter[tuple[object, ...]]()
    for day in trip.days:
        for item in day.items:
            quotes = [_cost(line, plan, trip) for line in trip.budget.lines if _pays_for(line, item)]
            # No time is part of it, so an item that a later message moves within its day keeps its UID.
            name = (day.date.isoformat(), item.kind, item.title)
            repeats[name] += 1
            event = _event(
                plan, (*name, repeats[name]), item.title, (item.note, *_facts(item), *quotes, item.url or "")
            )
            event.add("dtstart", zones.start(item))
            if item.end > item.start:
                event.add("dtend", zones.end(item))
            event.add("categories", [item.kind])
            if item.kind == "free":
                event.add("transp", "TRANSPARENT")
            if address := web_link(item.url):
                event.add("url", address)
            if item.latitude is not None and item.longitude is not None:
                event.add("geo", (item.latitude, item.longitude))
            if item.kind != "travel":
                here = next((s.name for s in reversed(trip.route) if s.arrives <= item.start), day.place)
                event.add("location", plain(", ".join(filter(None, (item.address, day.day_trip or here)))))
            yield event


def _facts(item: Item) -> Iterator[str]:
    facts = {
        "Address": item.address,
        "Directions": item.directions,
        "Price": item.price,
        "Booking": item.booking,
    }
    links = {"Site": web_link(item.site), "Map": web_link(item.map_url)}
    return (f"{name}: {fact}" for name, fact in (facts | links).items() if fact)


def _event(plan: Plan, name: tuple[object, ...], title: str, lines: Iterable[str]) -> Event:
    event = Event()
    event.add("uid", f"{digest(plan.session_id, *name)}@vouch")
    event.add("summary", _titled(plan, title))
    if description := "\n".join(filter(None, map(plain, (*warnings(plan), *lines)))):
        event.add("description", description)
    return event


def _titled(plan: Plan, title: str) -> str:
    return ("[Demo] " if plan.demo else "") + ("[Test] " if plan.injected else "") + plain(title)


def _pays_for(line: Line, item: Item) -> bool:
    """Whether a cost is for this item. The address alone does not tell: some sources give one for all their offers."""
    if line.offer is None or item.url != web_link(line.offer.url):
        return False
    match line.offer.details:
        case Flight() as flight:
            departures = [leg.first.departs for leg in flight.legs]
        case Ride(departs=datetime() as departs):
            departures = [departs]
        case _:
            return item.kind == "stay" and item.title.endswith(plain(line.offer.title, 80))
    return item.start.replace(tzinfo=None) in [departs.replace(tzinfo=None) for departs in departures]


def _cost(line: Line, plan: Plan, trip: Trip) -> str:
    amount = Money(amount=line.amount, currency=trip.budget.currency).written(plan.request.country)
    told = f"{line.label}: {amount} ({line.basis}: {line.detail})"
    if line.offer is None:
        return told
    unknown = f", {unknown_fees(line.offer)} unknown" if line.offer.unknown else ""
    disclosure = f". {line.offer.commission}" if line.offer.commission else ""
    return f"{told}, seen {moment(line.offer.receipt.fetched_at)}{unknown}{disclosure}"
