"""Says how one request differs from another."""

from datetime import date, time

from backend.domain import words
from backend.domain.categories import rules_for, understood
from backend.domain.categories.combined import label_of as part_label
from backend.domain.fields import declared_fields
from backend.domain.place import Place
from backend.domain.request import JOURNEYS, BaseRequest, Budget, FlightRequest, SeveralRequest, Window

_SAID_TOGETHER = ("start_date", "end_date", "flexible", "adults", "children", "child_ages", "infants")
_ASKED_ABOUT = ("seen_price", "wants_advice")
"""They ask a question, and change no offer."""


def _meaningful(request: BaseRequest) -> list[str]:
    """The declared fields that its category makes use of, the product first."""
    travel = ("origin", "destination", *_SAID_TOGETHER)
    unused = {"product": travel, "hotel": ("origin",), "car": ("origin",)} | dict.fromkeys(JOURNEYS, ())
    meaningless = unused.get(request.category or "", ("origin", "flexible"))
    names = (name for name in declared_fields(type(request)) if name not in meaningless)
    return sorted(names, key=lambda name: name != "product")


def editable(request: BaseRequest) -> list[str]:
    """The fields that a form or a program may set."""
    if isinstance(request, SeveralRequest):
        return ["budget", "currency", "goal"]
    return [name for name in _meaningful(request) if declared_fields(type(request))[name].declared.in_form]


def label_of(name: str, request: BaseRequest) -> str:
    return (
        "to"
        if name == "destination" and request.origin
        else declared_fields(type(request))[name].declared.label
    )


def changes(old: BaseRequest, new: BaseRequest) -> tuple[str, ...]:
    """Each as "budget → $500 (was any)"."""
    if old.category != new.category:
        return (f"now {understood(new)}",)
    if isinstance(old, SeveralRequest) and isinstance(new, SeveralRequest):
        return _in_several(old, new)
    before, after = _facts(old), _facts(new)
    return (
        *(
            f"{label} → {fact} (was {before.get(label, 'none')})"
            for label, fact in after.items()
            if fact != before.get(label)
        ),
        *(f"“{said}” is withdrawn" for said in old.unread if said not in new.unread),
    )


def _in_several(old: SeveralRequest, new: SeveralRequest) -> tuple[str, ...]:
    was, now = ([*map(part_label, request.parts)] for request in (old, new))
    said = [f"dropped {label}" for label in was if label not in now and len(was) > len(now)]
    said += [f"added {label}" for label in now if label not in was and len(was) < len(now)]
    if len(was) == len(now):
        said += [change for pair in zip(old.parts, new.parts, strict=True) for change in changes(*pair)]
    before, after = _facts(old), _facts(new)
    said += [
        f"{name} → {after[name]} (was {before[name]})"
        for name in ("budget", "currency", "from one shop")
        if after[name] != before[name]
    ]
    return tuple(dict.fromkeys(said))


def _facts(request: BaseRequest) -> dict[str, str]:
    facts = {"country": request.country, "dates": words.dates(request) or "any"}
    if request.flexible and not request.flexible.give_or_take and request.category == "hotel":
        facts["dates"] += f", for {words.count(request.nights, 'night')}"
    if isinstance(request, FlightRequest) and request.legs:
        facts["legs"] = rules_for(request).describe(request)[0]
    facts["party"] = words.party(request)
    for name in _meaningful(request):
        if name not in (*_SAID_TOGETHER, *_ASKED_ABOUT) and not (name == "near" and hasattr(request, "area")):
            facts[label_of(name, request)] = value_in_words(name, getattr(request, name), request)
    return facts


def value_in_words(name: str, value: object, request: BaseRequest) -> str:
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
            return ", ".join(value) or ("any" if name in ("carriers", "sellers", "modes") else "none")
    return str(value).replace("_", " ")
