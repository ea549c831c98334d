"""Fills a platform's link template from a request."""

import re
from collections.abc import Mapping
from datetime import date, time
from string import Formatter
from urllib.parse import quote

from backend.domain.categories.whereabouts import located_near
from backend.domain.codes import country_name
from backend.domain.folding import without_accents
from backend.domain.matching.spec import reword
from backend.domain.place import Place
from backend.domain.request import (
    BaseRequest,
    CarRequest,
    Condition,
    EventRequest,
    FlightRequest,
    HotelRequest,
    JourneyRequest,
    ProductRequest,
    RestaurantRequest,
    UnknownRequest,
)

Blank = str | int | float | date | time | None
PARAMETER = re.compile(r"&[^&#]*")


def search_words(request: BaseRequest, reworded: bool = False) -> str:
    """What to type into a search box."""
    match request:
        case ProductRequest():
            product = (reword(request.product) if reworded else None) or request.product
            second_hand = request.condition in (Condition.USED, Condition.REFURBISHED)
            return f"{product} {request.condition}" if second_hand else product
        case HotelRequest():
            where = ", ".join(filter(None, (request.area, full_name(request.destination))))
            what = request.name or request.lodging or ("hotels" if reworded else None)
            if located_near(request):
                return f"{what or 'hotels'} near {where}"
            return f"{what} in {where}" if what else where
        case EventRequest():
            return request.keyword or request.venue or request.kind or "events"
        case RestaurantRequest():
            return request.name or f"{request.cuisine or ''} restaurants".strip()
    return " to ".join(place.name for place in (request.origin, request.destination) if place)


def full_name(place: Place | None) -> str:
    """With its country, and its state where towns of one name are many: there are several Genevas."""
    if place is None:
        return ""
    region = place.region if place.country in ("US", "CA", "AU", "IN") else None
    return ", ".join(
        dict.fromkeys(filter(None, (place.name, region, place.country and country_name(place.country))))
    )


def blanks(request: BaseRequest, reworded: bool = False) -> dict[str, Blank]:
    """Every name that a template may use."""
    query, start, end = search_words(request, reworded), request.origin, request.destination
    seated = (
        request.seated_infants if isinstance(request, FlightRequest) else 0
    )  # a seat costs a child's fare
    near = request.area if isinstance(request, RestaurantRequest) else None
    values: dict[str, Blank] = {
        "query": query,
        "query_here": " ".join(filter(None, (query, near, end.name if end else None))),
        "from_place": full_name(start),
        "place": full_name(request.destination),
        "latitude": request.destination.latitude if request.destination else None,
        "longitude": request.destination.longitude if request.destination else None,
        "date": request.start_date,
        "end_date": request.end_date,
        "adults": request.adults,
        "children": request.children + seated,
        "infants": request.infants - seated,
        "travellers": request.travellers,
        "rooms": request.rooms if isinstance(request, HotelRequest) else 1,
        "cabin": request.cabin if isinstance(request, FlightRequest) else None,
        "time": _time_of(request),
        "abroad": "yes" if start and end and start.country != end.country else "no",
        "currency": request.currency,
    }
    for side, place in (("from", start), ("to", end)):
        values[side] = place.name if place else None
        values[f"{side}_code"] = next(iter(place.codes), None) if place else None
        values[f"{side}_station"] = next(iter(place.stations), None) if place else None
    return values


def fill(template: str, request: BaseRequest, reworded: bool = False) -> str | None:
    """None if the request lacks something that the template needs. It does not need a `{blank?}`."""
    values, link = blanks(request, reworded), ""
    template = PARAMETER.sub(lambda found: "" if _is_left_out(found[0], values) else found[0], template)
    for literal, name, style, _ in Formatter().parse(template):
        link += literal
        if name:
            if (value := values[name.removesuffix("?")]) in (None, ""):
                return None
            link += quote(_styled(value, style or ""), safe="", errors="replace")
    return link


def names_in(template: str) -> set[str]:
    return {name.removesuffix("?") for _, name, _, _ in Formatter().parse(template) if name is not None}


def check_template(template: str) -> str:
    if not re.match(r"https?://[^/?#{}\s]+([/?#]|$)", template, re.IGNORECASE):
        raise ValueError("it must start with http:// or https:// and a fixed host")
    known = blanks(UnknownRequest())
    if unknown := names_in(template) - known.keys():
        raise ValueError(f"{{{min(unknown)}}} is not a blank that can be filled; use {', '.join(known)}")
    return template


def _is_left_out(parameter: str, values: Mapping[str, Blank]) -> bool:
    return any(values[name] in (None, "") for name in re.findall(r"\{(\w+)\?", parameter))


def _time_of(request: BaseRequest) -> time | None:
    """The time that was asked for, or the usual one for a site whose link must have one."""
    match request:
        case RestaurantRequest():
            return request.at or time(19)
        case CarRequest():
            return request.pickup_time or time(12)
        case JourneyRequest():
            return (request.departs and request.departs.after) or time(6)
    return None


def _styled(value: Blank, style: str) -> str:
    """`style` is a strftime pattern for a date, `lower`, `slug`, or a table such as `economy=E,business=B`."""
    if isinstance(value, date | time):
        return value.strftime(style) if style else value.isoformat()
    text = str(value)
    if style == "slug":
        return "-".join(re.findall(r"\w+", without_accents(text.lower())))
    if "=" in style:
        return dict(pair.partition("=")[::2] for pair in style.split(",")).get(text, text)
    return text.lower() if style == "lower" else text
