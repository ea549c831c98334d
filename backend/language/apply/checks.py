"""What must be asked before a request can be searched, however it came to be: what cannot be so, then what is missing."""

from collections.abc import Iterator
from datetime import date, time, timedelta
from itertools import pairwise

from backend.domain import flexible_dates, words
from backend.domain.dialogue import Question
from backend.domain.fields import declared_fields
from backend.domain.place import Place
from backend.domain.request import (
    BOOKINGS,
    JOURNEYS,
    MOST_PARTS,
    MOST_STOPS,
    FlightRequest,
    Request,
    SeveralRequest,
    TripRequest,
    Window,
)
from backend.domain.several.package import package_for
from backend.domain.totals import MOST
from backend.language.apply.dates import FURTHEST, questions_of
from backend.language.apply.party import party_faults
from backend.language.apply.places import WIDEST_LOCAL_KM, is_same, not_known

WHAT = (
    "What are you looking for: a flight, hotel, train, bus, rental car, event, restaurant, trip or product?"
)
WHERE_TO = 'Where would you like to go? Name a city, region or country, or say when ("a week in May") for three ideas.'
LONGEST_STAY_NIGHTS, LONGEST_TRIP_DAYS = 90, 30
FURTHEST_TRIP = timedelta(730)
_WHERE = {
    "hotel": "Which city do you want to stay in?",
    "car": "Where do you pick the car up?",
    **dict.fromkeys(("event", "restaurant"), "Which city should I look in?"),
}
Problems = Iterator[tuple[str, str]]


def open_questions(request: Request, today: date) -> list[Question]:
    if request.category is None:
        return [Question(field="category", text=WHAT)]
    if isinstance(request, SeveralRequest):
        return _of_several(request, today)
    faults = [*_field_faults(request)]
    if request.category != "product":
        of_trip = _trip_faults(request, today) if isinstance(request, TripRequest) else ()
        faults = [*party_faults(request), *faults, *_route_faults(request), *_leg_faults(request), *of_trip]
        faults += _date_faults(request, today)
    questions = [Question(field=name, text=text, is_fault=True) for name, text in faults]
    questions += (Question(field=name, text=text) for name, text in _gaps(request))
    return [*_bad_places(request), *questions]


def _of_several(request: SeveralRequest, today: date) -> list[Question]:
    """Two trips are compared by their flights and stays, and so need what those do."""
    if len(request.parts) > MOST_PARTS:
        text = f"Vouch searches for at most {MOST_PARTS} things at once. Which shall I drop?"
        return [Question(field="parts", text=text, is_fault=True)]
    parts = (package_for(part) if isinstance(part, TripRequest) else part for part in request.parts)
    asked = [question for part in parts for question in open_questions(part, today)]
    asked += (Question(field=name, text=text, is_fault=True) for name, text in _field_faults(request))
    return list({question.field: question for question in reversed(asked)}.values())[::-1]


def _leg_faults(request: Request) -> Problems:
    legs = request.legs if isinstance(request, FlightRequest) else ()
    if len(legs) > MOST_PARTS:
        yield "destination", f"Vouch prices at most {MOST_PARTS} flights together. Search for the rest apart."
    if legs and request.flexible:
        yield "start_date", "Several flights are priced on exact days. Which day is the first?"
    for before, leg in pairwise(legs):
        for end in filter(None, (leg.origin, leg.destination)):
            if fault := place_fault(end, "flight"):
                yield "legs", f"{fault} Please give the whole route again."
        if before.date and leg.date and leg.date < before.date:
            yield (
                "end_date",
                f"A flight on {words.day(leg.date)} cannot follow one on {words.day(before.date)}. Which day is it?",
            )


def _field_faults(request: Request) -> Problems:
    for name, field in declared_fields(type(request)).items():
        value, label = getattr(request, name), field.declared.label.capitalize()
        if field.declared.bounds and value is not None:
            least, most = field.declared.bounds
            if not least <= value <= most:
                yield name, f"{label} must be from {least:g} to {most:g}, not {value}. What should it be?"
        moments = (value.after, value.before) if isinstance(value, Window) else (value,)
        if isinstance(value, Window) and not any(moments):
            yield name, f"`{name}` needs `after` or `before`."
        if any(isinstance(moment, time) and moment.tzinfo for moment in moments):
            yield name, f"`{name}` is on the local clock, so it takes no time zone."
    if request.budget and not 0 < request.budget.amount < MOST:
        yield "budget", "A budget must be an amount above 0. What is the most you would pay?"


def place_fault(place: Place, category: str | None) -> str | None:
    is_by_air, is_area = category in ("flight", "anywhere"), place.kind in ("region", "country")
    if place.kind == "unknown":
        return not_known(place.text)
    if is_by_air and not place.codes and not is_area:
        return f"I know of no airport with regular flights near {place.name}. Which airport would you use?"
    is_served = (is_by_air and place.codes) or (len(place.codes) == 1 and category == "hotel")
    is_too_big = is_by_air or (place.radius_km or 0) > WIDEST_LOCAL_KM
    if is_area and is_too_big and category != "trip" and not is_served:
        return f"{place.name} is a big place. Which town or city?"
    return None


def _bad_places(request: Request) -> Iterator[Question]:
    named = [(name, getattr(request, name, None)) for name in ("origin", "destination", "dropoff")]
    stops = (*getattr(request, "also_visiting", ()), *getattr(request, "stops", ()))
    for name, place in (*named, *(("stops", place) for place in stops)):
        if place and (fault := place_fault(place, request.category)):
            yield Question(field=name, text=fault, about=place.text, is_fault=True)


def _trip_faults(request: TripRequest, today: date) -> Problems:
    if request.days is not None and not 1 <= request.days <= LONGEST_TRIP_DAYS:
        limit = f"I can plan from 1 to {LONGEST_TRIP_DAYS} days at a time"
        yield "length", f"{limit}, not {request.days}. How many days shall I plan?"
    if (start := request.start_date) and start > today + FURTHEST_TRIP:
        day = f"{words.day(start)} {start.year}"
        yield "start_date", f"{day} is over two years away. When should the trip start?"
    if max(len(request.also_visiting) + 1, request.city_count or 0) > MOST_STOPS:
        yield "destination", f"A route has at most {MOST_STOPS} stops. Which places matter most?"


def _route_faults(request: Request) -> Problems:
    origin, destination = request.origin, request.destination
    if origin and destination and request.category in JOURNEYS:
        is_local = all((end.radius_km or 0) <= WIDEST_LOCAL_KM for end in (origin, destination))
        is_shared = origin.codes == destination.codes or (is_local and {*origin.codes} & {*destination.codes})
        if (is_shared and origin.codes) if request.category == "flight" else is_same(origin, destination):
            yield "destination", f"That starts and ends at {destination.name}. Where are you going?"


def _date_faults(request: Request, today: date) -> Problems:
    start, end, (first_day, last_day) = request.start_date, request.end_date, questions_of(request.category)
    flexible = request.flexible if request.category in BOOKINGS else None
    if flexible and (fault := flexible_dates.fault_in(flexible)):
        yield "start_date", fault
    if start is None:
        return
    last_chance = request.flexible.latest if request.flexible else start
    if max(start, end or start) > today + FURTHEST:
        yield "start_date", f"That is too far ahead to search. {first_day}"
    elif (last_chance if request.category in (*BOOKINGS, "trip") else end or start) < today:
        yield "start_date", f"{words.day(start)} {start.year} is in the past. {first_day}"
    elif end and (end < start or (end == start and request.category == "hotel")):
        yield "end_date", f"That starts on {words.day(start)} and ends on {words.day(end)}. {last_day}"
    elif request.category in ("hotel", "car") and request.nights > LONGEST_STAY_NIGHTS:
        yield "end_date", f"That is {request.nights} nights, too long to book at once. {last_day}"


def _gaps(request: Request) -> Problems:
    category = request.category or ""
    if category == "product" and not getattr(request, "product", "").strip():
        yield "product", "Which product are you looking for?"
    if category == "trip" and not (request.destination or request.start_date or request.days):
        yield "destination", WHERE_TO
    if category in JOURNEYS and request.origin is None:
        yield "origin", "Where are you leaving from?"
    if request.destination is None and category in (*JOURNEYS, *_WHERE) and category != "anywhere":
        yield "destination", _WHERE.get(category, "Where are you going?")
    if category in BOOKINGS and request.start_date is None and not request.flexible:
        yield "start_date", questions_of(category)[0]
    elif category in ("hotel", "car") and request.end_date is None and not request.flexible:
        yield "end_date", questions_of(category)[1]
    elif undated := [leg.origin for leg in getattr(request, "legs", ()) if leg.date is None]:
        yield "end_date", f"Which day do you fly on from {undated[0].name if undated[0] else 'there'}?"
