"""Says how one request differs from another."""

from collections.abc import Mapping
from datetime import date, time

from backend.domain import words
from backend.domain.categories import understood
from backend.domain.place import Place
from backend.domain.request import BaseRequest, Budget, Window

# Every field that a user may set, in the order that a form shows them.
LABELS: Mapping[str, str] = {
    "product": "product",
    "origin": "from",
    "destination": "where",
    "dropoff": "drop-off place",
    "start_date": "first day",
    "end_date": "last day",
    "flexible": "flexible dates",
    "adults": "adults",
    "children": "children",
    "child_ages": "children's ages",
    "infants": "infants",
    "rooms": "rooms",
    "budget": "budget",
    "currency": "currency",
    "goal": "pick",
    "cabin": "cabin",
    "travel_class": "class",
    "condition": "condition",
    "max_stops": "stops",
    "checked_bags": "checked bags",
    "departs": "leaving",
    "arrives": "arriving",
    "arrival_date": "landing by",
    "returns": "leaving back",
    "carriers": "only carriers",
    "avoided_carriers": "avoided carriers",
    "avoided_airports": "avoided airports",
    "max_minutes": "most minutes each way",
    "keyword": "performer or genre",
    "kind": "kind",
    "venue": "venue",
    "cuisine": "cuisine",
    "name": "name",
    "area": "district",
    "at": "time",
    "min_stars": "fewest stars",
    "min_rating": "lowest rating",
    "max_km": "most km from the centre",
    "lodging": "lodging",
    "avoided_lodging": "avoided lodging",
    "avoided_names": "avoided names",
    "amenities": "amenities",
    "avoided": "avoided words",
    "sellers": "only shops",
    "avoided_sellers": "avoided shops",
    "pickup_time": "pick-up time",
    "dropoff_time": "drop-off time",
    "car_class": "class",
    "transmission": "gearbox",
    "driver_age": "driver's age",
    "sleeper": "sleeper",
    "air_conditioned": "air-conditioned",
    "no_red_eye": "no red-eye",
    "refundable": "refundable",
}
_SAID_TOGETHER = ("start_date", "end_date", "flexible", "adults", "children", "child_ages", "infants")


def editable(request: BaseRequest) -> list[str]:
    travel = ("origin", "destination", *_SAID_TOGETHER)
    meaningless = {
        "product": travel,
        "flight": (),
        "train": (),
        "bus": (),
        "hotel": ("origin",),
        "car": ("origin",),
    }.get(request.category or "", ("origin", "flexible"))
    return [name for name in LABELS if name in type(request).model_fields and name not in meaningless]


def label_of(name: str, request: BaseRequest) -> str:
    return "to" if name == "destination" and request.origin else LABELS[name]


def changes(old: BaseRequest, new: BaseRequest) -> tuple[str, ...]:
    """Each as "budget → $500 (was any)"."""
    if old.category != new.category:
        return (f"now {understood(new)}",)
    before, after = _facts(old), _facts(new)
    return tuple(
        f"{label} → {fact} (was {before[label]})" for label, fact in after.items() if fact != before[label]
    )


def _facts(request: BaseRequest) -> dict[str, str]:
    facts = {"country": request.country, "dates": words.dates(request) or "any"}
    if request.flexible and not request.flexible.give_or_take and request.category == "hotel":
        facts["dates"] += f", for {words.count(request.nights, 'night')}"
    facts["party"] = words.party(request)
    for name in editable(request):
        if name not in _SAID_TOGETHER:
            facts[label_of(name, request)] = _shown(name, getattr(request, name), request)
    return facts


def _shown(name: str, value: object, request: BaseRequest) -> str:
    match value:
        case None:
            return "any"
        case bool():
            return "yes" if value else "no"
        case int() if name == "max_stops":
            return f"at most {value}" if value else "nonstop" if request.category == "flight" else "direct"
        case Place():
            codes = f" {'/'.join(value.codes)}" if request.category == "flight" else ""
            return value.name + codes
        case Budget():
            return words.budget(value, request.country)
        case Window():
            return words.window(value)
        case date():
            return words.day(value)
        case time():
            return f"{value:%H:%M}"
        case tuple():
            return ", ".join(value) or ("any" if name in ("carriers", "sellers") else "none")
    return str(value).replace("_", " ")
