"""Writes a request as a sentence that reads back as the same request, so that an edited search can be repeated."""

import re
from collections.abc import Iterator
from datetime import date, time
from functools import cache

from backend.domain import words
from backend.domain.codes import country_name
from backend.domain.fields import FieldInfo, declared_fields
from backend.domain.place import Place
from backend.domain.request import FlightRequest, Goal, ProductRequest, Request, SeveralRequest, Window
from backend.language.goods import usual_goal
from backend.language.vocabulary import grammar
from backend.places import find_place

_GOALS = {Goal.CHEAPEST: "cheapest", Goal.FASTEST: "fastest", Goal.BEST_RATED: "best rated"}
# Values that people say in other words than their field's phrase.
_SAID = {
    "at most 0 stops": "nonstop", "at most 1 stops": "at most 1 stop", "1 checked bags": "1 checked bag",
    "with pets": "pet friendly", "not sleeper": "seater",
}  # fmt: skip


def sentence_for(request: Request, usual_currency: str) -> str:
    """`usual_currency` goes without saying."""
    parts = request.parts if isinstance(request, SeveralRequest) else (request,)
    clauses = [_opening(request)]
    for part in parts:
        for field in declared_fields(type(part)).values():
            if field.declared.phrase and (value := getattr(part, field.name)) != field.default:
                clauses += (phrase for phrase in _phrases(field, value, part) if phrase not in clauses)
    if budget := request.budget:
        clauses.append(f"under {budget.amount:f} {budget.currency}{words.basis(budget)}")
    if request.currency != (budget.currency if budget else usual_currency):
        clauses.append(f"prices in {request.currency}")
    if seen := request.seen_price:
        clauses.append(
            f"is {seen.amount:f} {seen.currency}{'' if request.category == 'product' else words.basis(seen)} a good price?"
        )
    elif request.wants_advice:
        clauses.append("should I book now?")
    return ", ".join(_SAID.get(clause, clause) for clause in clauses)


def _of_several(request: SeveralRequest) -> str:
    first = request.parts[0]
    if request.is_package:
        return _opening(first).replace("flight", "flight and hotel", 1)
    if goods := [part for part in request.parts if isinstance(part, ProductRequest)]:
        if request.category == "compare":
            return f"compare {' or '.join(part.product for part in goods)}"
        return words.listed(
            f"{part.quantity if part.quantity > 1 else 'a'} {part.product}" for part in goods
        ) + (" from one shop" if request.one_shop else " together")
    places = [_place(part.destination, part) for part in request.parts]
    before, _, after = _opening(first).rpartition(places[0])
    return f"{before}{' or '.join(places)}{after}"


def _opening(request: Request) -> str:
    if isinstance(request, SeveralRequest):
        return _of_several(request)
    if isinstance(request, FlightRequest) and request.legs:
        legs = (
            f"{_place(leg.origin, request)} to {_place(leg.destination, request)} on {leg.date and _day(leg.date)}"
            for leg in request.legs
        )
        return " ".join(
            filter(None, (_GOALS.get(request.goal), "flights", ", then ".join(legs), _party(request)))
        )
    if isinstance(request, ProductRequest):
        goal = "" if request.goal is usual_goal(request.product) else _GOALS.get(request.goal, "best value")
        quantity = f", qty {request.quantity}" if request.quantity > 1 else ""
        return f"{goal} {request.product}{quantity}".strip()
    things = {"car": "rental car", "event": f"{getattr(request, 'keyword', '') or ''} events"}
    things |= {
        "anywhere": "flight",
        "journey": " or ".join(getattr(request, "modes", ()))
        or ("way" if request.goal in _GOALS else "best way"),
    }
    thing = things.get(request.category or "", request.category)
    called = f"called {name}" if (name := getattr(request, "name", None)) else ""
    where = "anywhere" if request.category == "anywhere" else _place(request.destination, request)
    if area := getattr(request, "area", None):
        where = f"{where} city centre" if area == "city centre" else f"{where} near {area}"
    route = f"from {_place(request.origin, request)} to {where}" if request.origin else f"in {where}"
    parts = (_GOALS.get(request.goal), thing, called, where and route, _dates(request), _party(request))
    return " ".join(" ".join(filter(None, parts)).split())


def _phrases(field: FieldInfo, value: object, request: Request) -> Iterator[str]:
    def written(each: object) -> str:
        match each:
            case Window(after=time() as after, before=time() as before):
                return f"between {written(after)} and {written(before)}"
            case Window():
                return f"after {written(each.after)}" if each.after else f"before {written(each.before)}"
            case time():
                return f"{each:%I:%M %p}".lstrip("0").lower()
            case date():
                return _day(each)
            case Place():
                return _place(each, request)
            case int() | float():
                return f"{each:g} minutes" if field.declared.unit == "minutes" else f"{each:g}"
            case str() if "carriers" in field.name and request.category == "flight":
                return _airlines().get(each, f"carrier {each}")
        return str(each).replace("_", " ")

    phrase = f"not {field.declared.phrase}" if value is False else field.declared.phrase
    if not isinstance(value, tuple):
        yield phrase.format(written(value))
    elif field.declared.opposite:  # any one of them will do
        yield phrase.format(" or ".join(map(written, value)))
    else:
        yield from (phrase.format(written(each)) for each in value)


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
    adults, infants = words.count(request.adults, "adult"), words.count(request.infants, "infant")
    children = words.count(request.children, "child", "children") + ages
    people = (adults, children if request.children else "", infants if request.infants else "")
    return "for " + " and ".join(filter(None, people))


def airline_name(code: str) -> str:
    return _airlines().get(code, code)


@cache
def _airlines() -> dict[str, str]:
    """By its code, the first way that the grammar has to say each airline."""
    names = {
        code: re.sub(r" ?\[.*?\]", "", pattern).split("|")[0].replace("<airline_word>", "airlines").strip()
        for code, pattern in grammar().rows("airline").items()
    }
    return {code: name.title() for code, name in names.items() if re.fullmatch(r"[a-z ]+", name)}
