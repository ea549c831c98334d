"""Answers a question about a plan from the plan itself, and from what else its sources listed."""

import datetime as dt
import re
from collections.abc import Collection, Iterator, Sequence

from backend.domain import words
from backend.domain.categories.hotel import amenity_of
from backend.domain.categories.names import mentions
from backend.domain.details import Stay
from backend.domain.inquiry import Inquiry, Pointer
from backend.domain.offer import Offer
from backend.domain.place import Point, km_between
from backend.language.rules.listed import also_called
from backend.trip.guides.text import blurb
from backend.trip.itinerary import tastes
from backend.trip.itinerary.briefing import weather_said
from backend.trip.itinerary.notebook import Alternatives, Notebook
from backend.trip.itinerary.plan import Item, Plan, Stop, Trip
from backend.trip.itinerary.research import Excerpt, Sight
from backend.trip.itinerary.stays import position
from backend.trip.itinerary.timetable import WALKING_KM, way_minutes
from backend.trip.messages import costs, journeys, overviews, schedule
from backend.trip.messages.schedule import in_the_part, told

NOT_SAID = "I cannot answer that from the plan. Ask about its costs, days, meals, stays, journeys or weather."
NOT_ALL = "I cannot answer the part about “{}” from the plan."
BROAD = (
    "other",
    "why",
    "hotel",
    "times",
    "cost",
    "basis",
    "seller",
    "bags",
    "amenity",
    "condition",
    "meals",
    "kind",
)
"""The topics that a single word gives away, so that the rest of the question may ask something else."""
WHEN = ("nights", "rides", "times", "other", "kind")
"""The topics that ask for its day, when they name a day trip."""
MOST_ITEMS, MOST_OTHERS = 6, 4
Numbered = tuple[tuple[str, str], ...]


def answer(plan: Plan, notebook: Notebook, inquiry: Inquiry) -> tuple[str, Numbered]:
    """A line for each thing that it tells, and any hotels that it lists, by town and name."""
    answers = [_answer(plan, notebook, each) for each in (inquiry, *inquiry.others)]
    return "\n".join(dict.fromkeys(said for said, _ in answers)), max(numbered for _, numbered in answers)


def _answer(plan: Plan, notebook: Notebook, inquiry: Inquiry) -> tuple[str, Numbered]:
    if inquiry.topic in ("unknown", "what_if"):
        return NOT_SAID, ()
    if (trip := plan.trip) is None:
        return _distance(plan, notebook, inquiry) or "There is no plan to answer that from yet.", ()
    named = {place.name for place in inquiry.places}
    stops = [stop for stop in trip.route if stop.name in named] or list(trip.route)
    if inquiry.topic == "stays":
        return _other_stays(stops, plan, notebook)
    said = "\n".join(_lines(plan, trip, stops, notebook, inquiry))
    missed = " ".join(word for word in inquiry.unread if not re.search(rf"\b{re.escape(word.title())}", said))
    if said and missed and inquiry.topic == "cost" and not inquiry.listed:
        return f"No line of the budget names that.\n{said}", ()
    if said and missed and inquiry.topic in BROAD and not (inquiry.topic == "kind" and not inquiry.days):
        is_beside_the_point = inquiry.topic in ("other", "why", "kind") and not inquiry.listed
        return NOT_ALL.format(missed) + (
            "" if is_beside_the_point else f" This is what it does have:\n{said}"
        ), ()
    return said or NOT_SAID, ()


def _lines(
    plan: Plan, trip: Trip, stops: Sequence[Stop], notebook: Notebook, inquiry: Inquiry
) -> Iterator[str]:
    topic, names = inquiry.topic, [stop.name for stop in stops]
    sights = {
        s.name: s for town in notebook.alternatives.values() for s in town.sights if s.name in inquiry.listed
    }
    items = [item for item in trip.items if item.title in inquiry.listed] or [
        i for i in trip.items if _is_named(i.title, inquiry)
    ]
    named = [*inquiry.pointer.names, *(place.text for place in inquiry.places)]
    own = [item for item in trip.items if item.is_own and any(mentions(item.title, name) for name in named)]
    is_of_a_sight = bool(inquiry.listed or (items and not inquiry.spending))
    days = [trip.days[number - 1] for number in inquiry.days if 0 < number <= len(trip.days)]
    if inquiry.days and not days:
        yield f"The plan has {words.count(len(trip.days), 'day')}, {words.dates(plan.request)}."
    elif (
        topic in WHEN
        and (topic == "nights" or not inquiry.listed)
        and (outings := journeys.day_trips_to(inquiry.places, trip))
    ):
        yield from outings
        towns = [place.name for place in inquiry.places if place.name not in trip.stops]
        rides = [i for i in trip.items if i.kind == "travel" and any(town in i.title for town in towns)]
        yield from (told(ride, is_brief=True) for ride in rides)
    elif topic in overviews.TOPICS:
        yield from overviews.overview(plan, trip, notebook, inquiry)
    elif topic in schedule.TOPICS and not (own or (inquiry.listed and topic == "meals")):
        yield from schedule.about_the_days(plan, trip, days, inquiry)
    elif topic in costs.TOPICS and not (topic == "cost" and is_of_a_sight):
        yield from costs.about_costs(plan, trip, notebook, inquiry)
    elif own and topic in ("times", "other", *schedule.TOPICS):
        yield from map(told, own)
    elif topic == "rooms":
        rooms, party = words.count(plan.request.rooms_needed, "room"), words.party(plan.request)
        yield from [f"Each stay is priced for {rooms}, for {party}."] * any(stop.stay for stop in stops)
        yield from _stays(stops, plan, inquiry)
    elif topic == "luggage":
        yield "No source says where bags can be left. Most hotels keep them on the day that you come or go: ask yours."
        yield from (told(item) for day in days for item in day.items if item.kind == "stay")
    elif topic == "rides":
        yield from journeys.about_rides(trip, inquiry)
    elif topic == "distance":
        yield _distance(plan, notebook, inquiry)
    elif topic == "weather":
        for each in (each for each in plan.weather if each.place in names):
            if known := [w for w in each.days if not days or any(day.date == w.date for day in days)]:
                yield f"{each.place}: {weather_said(known, plan.request.country)}"
    elif sights:
        planned = {item.title: item for item in items}
        if topic == "open":
            yield from (_is_open(sight, day.date) for sight in list(sights.values())[:1] for day in days)
        yield from (
            _sight(sight, planned.get(name), topic) for name, sight in list(sights.items())[:MOST_OTHERS]
        )
    elif topic in ("sights", "transport", "nearby"):
        yield from _from_the_guides(topic, names, trip, notebook)
    elif topic == "link":
        yield "The plan stands. Vouch does not book: each fare and stay in it has its link."
    elif (
        topic in ("hotel", "amenity", "rating")
        or inquiry.listed
        or (inquiry.is_about_the_stay and topic != "times")
    ):
        there = [
            stop
            for stop in stops
            if not days or any(stop.first_day <= day.date < stop.last_day for day in days)
        ]
        yield from _stays(there, plan, inquiry)
    elif days and not items:
        is_a_journey = topic == "times" and any(item.kind == "travel" for day in days for item in day.items)
        meant = [item for day in days for item in in_the_part(day, inquiry)]
        rides = [item for item in meant if item.kind == "travel" and is_a_journey and inquiry.leg]
        yield from (told(item, is_brief=not is_a_journey) for item in rides or meant)
    elif topic in ("times", "stops", "seller", "bags") or (
        items and all(item.kind == "travel" for item in items)
    ):
        yield from journeys.about_journeys(items, trip, inquiry)
    elif items:
        yield from map(told, items[:MOST_ITEMS])
    elif inquiry.places and not inquiry.pointer.names:
        for day in (day for day in trip.days if any(day.place == place.name for place in inquiry.places)):
            seen = words.listed(item.title for item in day.items if item.kind in ("visit", "event"))
            yield f"{words.day(day.date)}: {seen or 'no sights'}."
    elif topic == "kind":
        others = (
            s for town in names if town in notebook.alternatives for s in notebook.alternatives[town].sights
        )
        inquiry = inquiry.but(pointer=Pointer(names=tuple(map(also_called, inquiry.pointer.names))))
        alike = [s for s in others if _is_named(tastes.described(s), inquiry)][:MOST_OTHERS]
        yield from () if alike else ["The sources list nothing of that kind there."]
        yield from (_sight(s, next((i for i in trip.items if i.title == s.name), None), topic) for s in alike)


def _is_named(title: str, inquiry: Inquiry) -> bool:
    names = inquiry.pointer.names
    return bool(names) and all(mentions(title, name) for name in names)


def _is_open(sight: Sight, day: dt.date) -> str:
    if (hours := tastes.open_hours(sight.hours, day)) is None:
        return f"It is not known whether {sight.name} is open on {words.day(day)}."
    return f"By its listed hours, it is {'open' if hours else 'closed'} on {words.day(day)}."


def _sight(sight: Sight, item: Item | None, topic: str) -> str:
    when = told(item, is_brief=True) if item else f"{sight.name} is not in the plan."
    price = (
        f"Price: {sight.price_text}"
        if sight.price_text
        else "Its source gives no price"
        if topic == "cost"
        else None
    )
    where = ", ".join(filter(None, (sight.address, sight.directions)))
    facts = (
        price,
        sight.hours_text and f"Open {sight.hours_text}",
        where and f"At {where}",
        sight.booking or "Its source says nothing of booking",
    )
    return " ".join((when, blurb(sight.summary, 170), *(f"{fact.rstrip('.')}." for fact in facts if fact)))


def _distance(plan: Plan, notebook: Notebook, inquiry: Inquiry) -> str:
    """From the hotel, or else the nearest stop, if only one place is named."""
    sights = (
        sight
        for town in notebook.alternatives.values()
        for sight in town.sights
        if sight.name in inquiry.listed
    )
    points: dict[str, Point] = {sight.name: spot for sight in sights if (spot := tastes.spot(sight))}
    if len(points) < 2:
        points |= {p.name: (p.latitude, p.longitude) for p in inquiry.places if p.latitude and p.longitude}
    stops = plan.trip.route if plan.trip else ()
    beds = {s.stay.title: spot for s in stops if s.stay and (spot := position(s.stay))}
    starts = (
        beds
        if beds and (inquiry.listed or inquiry.is_about_the_stay)
        else {s.name: (s.latitude, s.longitude) for s in stops}
    )
    if not points and inquiry.is_about_the_stay:
        return " ".join(
            f"{s.stay.title} is about {km_between(spot, (s.latitude, s.longitude)):.1f} km from the centre of {s.name}."
            for s in stops
            if s.stay and (spot := position(s.stay))
        )
    if len(points) == 1 and starts:
        points |= [min(starts.items(), key=lambda start: km_between(start[1], *points.values()))]
    if len(points) < 2:
        return ""
    (here, a), (there, b), *_ = points.items()
    if (km := km_between(a, b)) >= 20:
        return f"{here} is about {km:,.0f} km from {there}, as the crow flies."
    how = "on foot" if km <= WALKING_KM else "by bus, metro or taxi"
    return f"{here} is about {km:.1f} km from {there}, as the crow flies: allow {words.duration(way_minutes(a, b))} {how}."


def _stay(offer: Offer, nights: int, plan: Plan) -> str:
    rated = f", rated {offer.rating:.1f}/5" if offer.rating else ""
    total = offer.total.written(plan.request.country) if offer.total else "no price"
    catches = "".join(f" {caveat.text}" for caveat in offer.catches)
    return f"{offer.title}{rated}, {total} for {words.count(nights, 'night')}.{catches}"


def _stays(stops: Sequence[Stop], plan: Plan, inquiry: Inquiry) -> Iterator[str]:
    if not any(stop.nights for stop in stops):
        yield "This plan has no night away then."
    for stop in (each for each in stops if each.nights):
        if (stay := stop.stay) is None:
            yield f"{stop.name}: {f'you stay at {stop.own_stay}' if stop.own_stay else 'no stay was found'}."
            continue
        details, more = stay.details if isinstance(stay.details, Stay) else Stay(), ""
        if inquiry.amenity:
            more = f" {inquiry.amenity.capitalize()}: {amenity_of(details, inquiry.amenity) or 'the source does not say'}."
        elif inquiry.topic == "refund":
            more = {
                True: " It can be cancelled free.",
                False: " It is not refundable.",
                None: " The source does not say if it can be cancelled.",
            }[details.refundable]
        yield f"{stop.name}: {_stay(stay, stop.nights, plan)}{more}"


def _other_stays(stops: Sequence[Stop], plan: Plan, notebook: Notebook) -> tuple[str, Numbered]:
    lines, numbered = [], list[tuple[str, str]]()
    for stop in stops:
        offers = notebook.alternatives.get(stop.name, Alternatives()).stays
        others = [offer for offer in offers if not stop.stay or offer.title != stop.stay.title]
        if stop.stay:
            lines.append(f"In {stop.name} you have {_stay(stop.stay, stop.nights, plan)}")
        for offer in others[: MOST_OTHERS if len(stops) == 1 else 2]:
            numbered.append((stop.name, offer.title))
            lines.append(f"({len(numbered)}) {_stay(offer, stop.nights, plan)}")
    last = "Say its name or number to take one." if numbered else "No other stay was on offer."
    return "\n".join((*lines, last)), tuple(numbered)


def nearby(towns: Collection[str], trip: Trip, notebook: Notebook) -> list[Excerpt]:
    guides = (notebook.alternatives[town].guide for town in towns if town in notebook.alternatives)
    return [page for guide in guides for page in guide.go_next[:MOST_ITEMS] if page.title not in trip.stops]


def _from_the_guides(topic: str, towns: Sequence[str], trip: Trip, notebook: Notebook) -> Iterator[str]:
    if topic == "nearby" and (pages := nearby(towns, trip, notebook)):
        yield from (page.text for page in pages[:MOST_ITEMS])
        yield f"To add one, say, for example, “day trip to {pages[0].title}”."
    planned = {item.title for item in trip.items}
    for town, others in (
        (town, notebook.alternatives[town]) for town in towns if town in notebook.alternatives
    ):
        if topic == "transport" and others.guide.getting_around:
            yield f"{town}, from its guide: {others.guide.getting_around.text}"
        unseen = [s.name for s in others.sights if s.kind in ("see", "do") and s.name not in planned]
        if topic == "sights" and unseen:
            yield f"In {town}: {words.listed(unseen[:MOST_ITEMS])}. Say “add” and a name to fit one in."
