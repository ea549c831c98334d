"""Answers the questions that are about a plan as a whole: its bookings, route, savings and earlier versions."""

from collections.abc import Iterator

from backend.domain import words
from backend.domain.inquiry import Inquiry
from backend.domain.money import Money
from backend.domain.place import is_wide
from backend.trip.itinerary import tastes
from backend.trip.itinerary.budget import total_of
from backend.trip.itinerary.changes import differences
from backend.trip.itinerary.notebook import Notebook
from backend.trip.itinerary.plan import Plan, Trip
from backend.trip.itinerary.versions import saving
from backend.trip.itinerary.wishes import Wishes
from backend.trip.messages.asked import changes_asked

TOPICS = ("booked", "version", "entry", "savings", "access", "rain", "route", "packing", "safety")
MOST_NAMED = 4
NO_PASSPORT = (
    "That depends on your passport. Say, for example, “I have a Canadian passport”, and I will look it up."
)


def overview(plan: Plan, trip: Trip, notebook: Notebook, inquiry: Inquiry) -> Iterator[str]:
    match inquiry.topic:
        case "booked":
            yield from _booked(plan, trip)
        case "version":
            yield from _last_change(notebook)
        case "entry":
            missing = "The entry rules could not be fetched. Ask the embassy before you book."
            yield from notebook.entry or [missing if plan.request.passport else NO_PASSPORT]
        case "savings":
            yield from _savings(plan, trip, notebook)
        case "access":
            what = words.listed(inquiry.listed[:1] or [s.stay.title for s in trip.route if s.stay][:1])
            is_general = not what or not (inquiry.listed or inquiry.is_about_the_stay)
            where = (
                "these places"
                if is_general
                else what
                if inquiry.listed or len(trip.route) < 2
                else "the stays"
            )
            yield f"That is not known: Vouch cannot confirm wheelchair or pushchair access at {where}. Ask before you book."
        case "rain":
            yield from _indoors(trip, notebook, inquiry)
        case "route":
            yield _route(plan, trip)
        case "packing":
            yield (
                f"Pack {notebook.packing}." if notebook.packing else "See “Weather and packing” in the plan."
            )
        case "safety":
            yield "Vouch cannot say that a place is safe. Official advice is under “Safety” in the plan."
            yield from notebook.advice


def compared(old: Plan | None, new: Plan, number: int) -> str:
    if not (old and old.trip and new.trip):
        return f"This trip has no version {number}."
    asked = changes_asked(Wishes(request=old.request), Wishes(request=new.request), ())
    found = [*asked, *differences(old.trip, new.trip, new.request)]
    return (
        f"Since version {number}: {'; '.join(found)}." if found else f"This is the same as version {number}."
    )


def _last_change(notebook: Notebook) -> Iterator[str]:
    if len(notebook.versions) < 2:
        yield "This is the first version."
        return
    before, after = (Wishes(request=version.request) for version in notebook.versions[-2:])
    yield f"Since the version before: {'; '.join(changes_asked(before, after, ())) or 'none of your wishes'}."


def _booked(plan: Plan, trip: Trip) -> Iterator[str]:
    own = [
        *(["your way there and back"] if plan.request.has_tickets else []),
        *(f"{stop.own_stay} in {stop.name}" for stop in trip.route if stop.own_stay),
        *(f"{each.name} on {words.day(each.date)} at {each.at:%H:%M}" for each in plan.request.appointments),
    ]
    yield (
        f"You have arranged: {'; '.join(own)}."
        if own
        else "You have told me of no booking, and Vouch makes none."
    )
    if left := [line.label for line in trip.budget.lines if line.basis == "quote"]:
        yield f"Still to book: {'; '.join(left)}."


def _savings(plan: Plan, trip: Trip, notebook: Notebook) -> Iterator[str]:
    request = saving(plan.request, notebook.versions[-1].savings if notebook.versions else ())
    ways = (
        ("travel", "cheaper fares", request.fare_style != "cheap"),
        ("stays", "cheaper hotels", request.room_style != "cheap"),
        ("food", "cheaper meals", request.meal_style != "cheap"),
        ("entry", "only free sights", not request.free_sights),
    )
    for category, said, is_open in ways:
        if amount := total_of([line for line in trip.budget.lines if line.category == category]):
            cost = Money(amount=round(amount, 0), currency=trip.budget.currency).written(request.country)
            yield f"{category.capitalize()}, {cost}: {f'say “{said}”' if is_open else 'already cut'}."
    yield f"Beyond that, say “a day shorter”{' or skip a stop' if len(trip.route) > 1 else ''}."


def _indoors(trip: Trip, notebook: Notebook, inquiry: Inquiry) -> Iterator[str]:
    days = [day for number, day in enumerate(trip.days, 1) if number in inquiry.days] or trip.days
    skipped = notebook.wishes.request.skipped if notebook.wishes else ()
    planned = {item.title for day in days for item in day.items}
    for town in dict.fromkeys(day.day_trip or day.place for day in days):
        listed = notebook.alternatives[town].sights if town in notebook.alternatives else ()
        names = [
            sight.name + " (already planned)" * (sight.name in planned)
            for sight in listed
            if sight.kind in ("see", "do", "buy")
            and sight.name not in skipped
            and tastes.nature(sight) & tastes.INDOORS
            and not tastes.nature(sight) & tastes.OUTDOORS
            and any(tastes.open_hours(sight.hours, day.date) != () for day in days)
        ]
        found = words.listed(names[:MOST_NAMED]) or "the sources list nothing"
        yield f"Likely to be indoors in {town}, and not listed as closed then: {found}."
    yield "Say “add” with a name and a day to fit one in."


def _route(plan: Plan, trip: Trip) -> str:
    request, stops = plan.request, words.listed(trip.stops)
    if request.stops or not any(map(is_wide, Wishes(request=request).places)):
        return f"You chose {stops}, by naming or changing the stops."
    return (
        f"Vouch chose {stops} from the towns that it found there: those that the guide makes most of and that most "
        f"people read about, with nearer ones preferred, and as many as fit {words.count(len(trip.days), 'day')}. "
        "Say “swap” with two towns to change one."
    )
