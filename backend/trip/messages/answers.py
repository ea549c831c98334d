"""Answers a question about a plan from the plan itself."""

from collections.abc import Sequence

from backend.domain import words
from backend.domain.categories.hotel import amenity_of
from backend.domain.categories.names import mentions
from backend.domain.details import Stay
from backend.domain.inquiry import Inquiry
from backend.domain.money import Amount, Money
from backend.trip.itinerary.briefing import weather_said
from backend.trip.itinerary.plan import Item, Line, Plan, Stop, Trip
from backend.trip.itinerary.wishes import Wishes

NOT_SAID = "The source does not say, unless it is in the plan's advice on entry, safety and packing."
MOST_ITEMS = 6


def answer(plan: Plan, wishes: Wishes, inquiry: Inquiry) -> str:
    if inquiry.topic == "distance" and len(inquiry.places) > 1:
        return _distance(inquiry)
    if (trip := plan.trip) is None:
        return "There is no plan to answer that from yet."
    named = {place.name for place in inquiry.places}
    stops = [stop for stop in trip.route if stop.name in named] or list(trip.route)
    items = [item for day in trip.days for item in day.items if _is_named(item.title, inquiry)]
    weekdays = [day for day in trip.days if f"{day.date:%A}".lower() in map(str.lower, inquiry.pointer.names)]
    if (inquiry.day or weekdays) and inquiry.topic not in ("weather", "hotel"):
        day = next(iter(weekdays or trip.days[inquiry.day - 1 :]), None)
        if day is None:
            return f"The plan has {words.count(len(trip.days), 'day')}."
        return " ".join(map(_item, day.items))
    lines = [line for line in trip.budget.lines if _is_named(f"{line.label} {line.category}", inquiry)]
    match inquiry.topic:
        case "link":
            return "The plan stands. Vouch does not book: each fare and stay in it has its link."
        case "weather":
            return _weather(plan, stops)
        case "hotel" | "amenity" | "rating":
            return _stays(stops, wishes, inquiry)
        case "cost" | "basis" | "fees" if lines:
            return " ".join(_line(line, trip, wishes) for line in lines)
        case "cost" | "basis" | "fees" if not inquiry.pointer.names:
            return _cost(trip, wishes)
        case "times" | "stops" if not items:
            items = [item for day in trip.days for item in day.items if item.kind == "travel"]
    if items and inquiry.topic in ("times", "stops", "other", "why"):
        return " ".join(map(_item, items[:MOST_ITEMS]))
    return NOT_SAID


def _is_named(title: str, inquiry: Inquiry) -> bool:
    names = inquiry.pointer.names
    return bool(names) and all(mentions(title, name) for name in names)


def _written(amount: Amount, trip: Trip, wishes: Wishes) -> str:
    return Money(amount=amount, currency=trip.budget.currency).rounded().written(wishes.request.country)


def _cost(trip: Trip, wishes: Wishes) -> str:
    costs, total = trip.budget, _written(trip.budget.total, trip, wishes)
    share = _written(round(costs.total / max(wishes.request.heads, 1), 0), trip, wishes)
    each = f", about {share} each" if wishes.request.heads > 1 else ""
    unknown = f" Not in that: {'; '.join(costs.unknown)}." if costs.unknown else ""
    return f"It comes to {total} for {words.party(wishes.request)}{each}.{unknown}"


def _line(line: Line, trip: Trip, wishes: Wishes) -> str:
    basis = "a quote" if line.basis == "quote" else "an estimate"
    return f"{line.label}: {_written(line.amount, trip, wishes)}, {basis} ({line.detail})."


def _item(item: Item) -> str:
    when = f"{words.day(item.start)}, {item.start:%H:%M} to {item.end:%H:%M}"
    return f"{item.title}: {when}. {item.note}".strip()


def _distance(inquiry: Inquiry) -> str:
    here, there = inquiry.places[:2]
    km = here.km_from(there.latitude, there.longitude) if there.latitude and there.longitude else None
    if km is None:
        return NOT_SAID
    return f"{here.name} is about {km:,.0f} km from {there.name}, as the crow flies."


def _stays(stops: Sequence[Stop], wishes: Wishes, inquiry: Inquiry) -> str:
    said = []
    for stop in (each for each in stops if each.nights):
        if (stay := stop.stay) is None or stay.total is None:
            said.append(f"{stop.name}: no stay was found.")
            continue
        rated = f", rated {stay.rating:.1f}/5" if stay.rating else ""
        total, nights = stay.total.written(wishes.request.country), words.count(stop.nights, "night")
        said.append(f"{stop.name}: {stay.title}{rated}, {total} for {nights}.")
        if inquiry.amenity:
            has = isinstance(stay.details, Stay) and amenity_of(stay.details, inquiry.amenity)
            said.append(f"{inquiry.amenity.capitalize()}: {has or 'the source does not say'}.")
    return " ".join(said) or "This plan has no night away."


def _weather(plan: Plan, stops: Sequence[Stop]) -> str:
    names, country = {stop.name for stop in stops}, plan.request.country
    here = [each for each in plan.weather if each.place in names]
    return " ".join(f"{each.place}: {weather_said(each.days, country)}" for each in here) or NOT_SAID
