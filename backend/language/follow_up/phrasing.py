"""Writes a request as a sentence that reads back as the same request, so that an edited search can be repeated."""

import re
import tomllib
from collections.abc import Iterator
from datetime import date
from functools import cache

from backend.domain import words
from backend.domain.codes import country_name
from backend.domain.place import Place
from backend.domain.request import (
    BusRequest,
    CarRequest,
    Condition,
    EventRequest,
    FlightRequest,
    Goal,
    HotelRequest,
    JourneyRequest,
    ProductRequest,
    Request,
    RestaurantRequest,
    TrainRequest,
    Window,
)
from backend.language.request.vocabulary import DETAILS_FILE
from backend.places import find_place

_GOALS = {Goal.CHEAPEST: "cheapest", Goal.FASTEST: "fastest", Goal.BEST_RATED: "best rated"}


def sentence_for(request: Request, usual_currency: str) -> str:
    """`usual_currency` goes without saying."""
    clauses = list(_goods(request) if isinstance(request, ProductRequest) else _travel(request))
    if budget := request.budget:
        clauses.append(f"under {budget.amount:f} {budget.currency}{words.basis(budget)}")
    if request.currency != (budget.currency if budget else usual_currency):
        clauses.append(f"prices in {request.currency}")
    return ", ".join(filter(None, clauses))


def _goods(request: ProductRequest) -> Iterator[str]:
    goal = "" if request.goal is Goal.CHEAPEST else _GOALS.get(request.goal, "best value")
    yield f"{goal} {request.product}".strip()
    yield {Condition.NEW: "", Condition.ANY: "any condition"}.get(request.condition, request.condition)
    yield f"from {' or '.join(request.sellers)}" if request.sellers else ""
    yield from (f"not from {shop}" for shop in request.avoided_sellers)
    yield from (f"not {name}" for name in request.avoided)
    yield _rating(request.min_rating)


def _travel(request: Request) -> Iterator[str]:
    where = _place(request.destination, request)
    if area := getattr(request, "area", None):
        where = f"{where} city centre" if area == "city centre" else f"{where} near {area}"
    route = f"from {_place(request.origin, request)} to {where}" if request.origin else f"in {where}"
    parts = (_GOALS.get(request.goal), _thing(request), route, _dates(request), _party(request))
    yield " ".join(filter(None, parts))
    if isinstance(request, JourneyRequest):
        yield from _journey(request)
    yield from _wishes(request)
    yield _rating(getattr(request, "min_rating", None))
    yield "refundable" if getattr(request, "refundable", False) else ""


def _thing(request: Request) -> str:
    match request:
        case HotelRequest():
            return (request.lodging or "hotel") + (f" called {request.name}" if request.name else "")
        case RestaurantRequest():
            return f"{request.cuisine or ''} restaurant{f' called {request.name}' if request.name else ''}".strip()
        case EventRequest():
            is_style = request.keyword and request.keyword.islower()  # "jazz" says its own kind
            kind = {"music": "concert", "sports": "sporting"}.get(request.kind or "", request.kind)
            what = " ".join(filter(None, (request.keyword, None if is_style else kind, "events")))
            return f"{what} at {request.venue}" if request.venue else what
        case CarRequest():
            return "rental car"
    return request.category or ""


def _place(place: Place | None, request: Request) -> str:
    """The user's own words, unless by themselves they would be another place."""
    if place is None:
        return ""
    areas = (place.region, place.country and country_name(place.country))
    for name in (place.text, place.name, *(f"{place.name}, {area}" for area in areas if area)):
        found = find_place(name, request.country)
        is_same = found and (found.name, found.region) == (place.name, place.region)
        if found and is_same and (request.category != "flight" or found.codes == place.codes):
            return name
    return " or ".join(place.codes) if request.category == "flight" else place.text


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _dates(request: Request) -> str:
    start, end, flexible = request.start_date, request.end_date, request.flexible
    if flexible and not flexible.give_or_take:
        last = flexible.last_day
        length = "" if flexible.nights is None else f" for {words.count(flexible.nights, 'night')}"
        return f"any {words.weekdays(flexible)} between {_day(flexible.earliest)} and {_day(last)}{length}"
    if start is None:
        return ""
    days = f"{_day(start)} to {_day(end)}" if end else f"on {_day(start)}"
    return f"{days} give or take {words.count(flexible.give_or_take or 0, 'day')}" if flexible else days


def _party(request: Request) -> str:
    if request.travellers == 1:
        return ""
    ages = f" aged {words.listed(map(str, request.child_ages))}" if request.child_ages else ""
    people = (
        words.count(request.adults, "adult"),
        request.children and words.count(request.children, "child", "children") + ages,
        request.infants and words.count(request.infants, "infant"),
    )
    return "for " + " and ".join(str(each) for each in people if each)


def _journey(request: JourneyRequest) -> Iterator[str]:
    if (most := request.max_stops) is not None:
        yield f"at most {words.stops(most)}" if most else "nonstop"
    for verb, hours in (
        ("leaving", request.departs),
        ("arriving", request.arrives),
        ("back", request.returns),
    ):
        yield f"{verb} {_hours(hours)}" if hours else ""
    yield f"under {request.max_minutes} minutes" if request.max_minutes else ""
    names = _airlines() if request.category == "flight" else {}
    for lead, carriers in (("only", request.carriers), ("not", request.avoided_carriers)):
        said = [names.get(code, f"carrier {code}") if names else code for code in carriers]
        yield f"{lead} {' or '.join(said)}" if said else ""


def _hours(hours: Window) -> str:
    after, before = (
        moment and f"{moment:%I:%M %p}".lstrip("0").lower() for moment in (hours.after, hours.before)
    )
    if after and before:
        return f"between {after} and {before}"
    return f"after {after}" if after else f"before {before}"


def _wishes(request: Request) -> Iterator[str]:
    match request:
        case FlightRequest():
            yield "" if request.cabin == "economy" else f"{request.cabin.replace('_', ' ')} class"
            yield words.count(request.checked_bags, "checked bag") if request.checked_bags else ""
            yield "no red-eye" if request.no_red_eye else ""
            yield from (f"avoid {code}" for code in request.avoided_airports)
            yield f"landing on {_day(request.arrival_date)}" if request.arrival_date else ""
        case TrainRequest(travel_class=str(name)):
            yield f"{name} class" if name.islower() else name
        case BusRequest():
            yield {True: "sleeper", False: "seater", None: ""}[request.sleeper]
            yield {True: "AC", False: "non-AC", None: ""}[request.air_conditioned]
        case HotelRequest():
            yield f"{request.rooms} rooms" if request.rooms > 1 else ""
            yield f"{request.min_stars} stars and up" if request.min_stars else ""
            yield from ("pet friendly" if name == "pets" else f"with {name}" for name in request.amenities)
            yield from (f"no {kind}s" for kind in request.avoided_lodging)
            yield from (f"not {name}" for name in request.avoided_names)
            yield f"within {request.max_km:g} km of the centre" if request.max_km else ""
        case CarRequest():
            yield from (request.car_class or "", request.transmission or "")
            yield f"drop off in {_place(request.dropoff, request)}" if request.dropoff else ""
            yield f"pick up at {request.pickup_time:%I:%M %p}" if request.pickup_time else ""
            yield f"drop off at {request.dropoff_time:%I:%M %p}" if request.dropoff_time else ""
            yield f"driver aged {request.driver_age}" if request.driver_age else ""
        case RestaurantRequest():
            yield f"at {request.at:%I:%M %p}" if request.at else ""


def _rating(least: float | None) -> str:
    return f"rated {least:g} or more" if least else ""


@cache
def _airlines() -> dict[str, str]:
    """By its code, the first way that the grammar has to say each airline."""
    patterns = tomllib.loads(DETAILS_FILE.read_text(encoding="utf-8"))["airline"]
    names = {
        code: re.sub(r" ?\[.*?\]", "", pattern).split("|")[0].replace("<airline_word>", "airlines").strip()
        for code, pattern in patterns.items()
    }
    return {code: name.title() for code, name in names.items() if re.fullmatch(r"[a-z ]+", name)}
