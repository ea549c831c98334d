"""Whether offers that were fetched for one request can answer another."""

from datetime import time

from backend.domain.categories import rules_for
from backend.domain.categories.sellers import named_shops
from backend.domain.details import Flight
from backend.domain.fields import declared_fields
from backend.domain.offer import UNCONFIRMED, Offer
from backend.domain.request import BaseRequest, Condition, Goal, SeveralRequest, Window
from backend.domain.totals import ceiling

TRIP = (
    "origin",
    "destination",
    "dropoff",
    "dates",
    "adults",
    "children",
    "infants",
    "seated_infants",
    "rooms",
    "cabin",
)


def covers(fetched_for: BaseRequest, wanted: BaseRequest) -> bool:
    """True if the sources were asked the same question, or a wider one."""
    if isinstance(fetched_for, SeveralRequest) and isinstance(wanted, SeveralRequest):
        return _has_every_part(fetched_for, wanted)
    if fetched_for.category != wanted.category or named_shops(fetched_for) != named_shops(wanted):
        return False
    # A ride's ways out and back are paired as they are fetched, under that request's filters.
    is_paired = wanted.category in ("train", "bus", "ferry", "journey") and wanted.end_date is not None
    names = ["budget"] if is_paired else type(wanted).model_fields
    widened = {name: getattr(fetched_for, name) for name in names if _is_within(name, fetched_for, wanted)}
    return asks_the_same(fetched_for, wanted.but(**widened))


def _has_every_part(fetched_for: SeveralRequest, wanted: SeveralRequest) -> bool:
    if fetched_for.category != wanted.category or fetched_for.is_package != wanted.is_package:
        return False
    if any(part.category == "trip" for part in (*fetched_for.parts, *wanted.parts)):
        return asks_the_same(fetched_for, wanted)
    return all(
        any(old.category == new.category and asks_the_same(old, new) for old in fetched_for.parts)
        for new in wanted.parts
    )


def asks_the_same(a: BaseRequest, b: BaseRequest) -> bool:
    return rules_for(a).identity(a) == rules_for(b).identity(b)


def is_proven(offer: Offer, fetched_for: BaseRequest, wanted: BaseRequest) -> bool:
    """Whether an offer in hand is known to meet the narrower request at its price."""
    flight = offer.details
    if isinstance(flight, Flight) and flight.round_trip and not flight.inbound:
        # Its price is with the cheapest way back that the source was allowed, which has not been seen.
        both_ways = ("max_stops", "carriers", "avoided_carriers")
        if any(getattr(fetched_for, name) != getattr(wanted, name) for name in both_ways):
            return False
    return not offer.has_caveat(UNCONFIRMED)


def prices_the_same_trip(a: BaseRequest, b: BaseRequest) -> bool:
    """Whether a price that was right for one is right for the other, whichever offers each would keep."""
    return all(getattr(a, name, None) == getattr(b, name, None) for name in TRIP)


def _is_within(name: str, sent: BaseRequest, wanted: BaseRequest) -> bool:
    """Whether that filter of `wanted` is at least as strict as the one that the sources were sent."""
    old, new = getattr(sent, name), getattr(wanted, name)
    match name:
        case "budget":
            was, now = ceiling(sent), ceiling(wanted)
            return was is None or bool(now and now.currency == was.currency and now.amount <= was.amount)
        case "arrival_date":  # it decides whether the hours of `arrives` are sent
            return getattr(sent, "arrives", None) is None
        case "condition":  # only second-hand goods are asked for in other words
            return {old, new} <= {Condition.NEW, Condition.ANY}
        case "goal":  # a source sorts by price or time only when asked to, and sends only its first page
            return old is new or not {old, new} & {Goal.CHEAPEST, Goal.FASTEST}
    field = declared_fields(type(wanted)).get(name)
    match narrows := field and field.declared.narrows:
        case "lower":
            return old is None or (new is not None and new <= old)
        case "higher":
            return bool((new or 0) >= (old or 0))
        case "subset" if field and Window in field.types:
            return _minutes_in(new or Window()) <= _minutes_in(old or Window())
        case "subset":
            return not old or (bool(new) and set(new) <= set(old))
        case "superset":
            return set(old) <= set(new)
    return narrows == "unsent"


def _minutes_in(hours: Window) -> set[int]:
    return {minute for minute in range(24 * 60) if hours.holds(time(*divmod(minute, 60)))}
