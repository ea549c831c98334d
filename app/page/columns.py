"""The table's cells for an offer. Each keeps its type, so that a column sorts by value and not as text."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from app import labels
from backend.domain import facts, words
from backend.domain.details import Flight, Leg, Ride, Stay
from backend.domain.money import Money
from backend.domain.offer import Offer
from backend.domain.result import Result

Cells = dict[str, object]
# The facts that have a typed column in their place.
_TYPED = (
    "Times",
    "Out",
    "Back",
    "Duration",
    "Stops",
    "Changes",
    "Rating",
    "Overall",
    "Estimates",
    "Legroom",
    "Delays",
    "Dates",
)


def cells(row: facts.Row, result: Result, *, way: str = "out") -> Cells:
    """`way` is the half of a return that the row is about."""
    offer = row.best
    told = facts.columns(offer, result)
    first: Cells = {"Total": float(offer.total.amount) if offer.total else None}
    first |= {heading: told.pop(heading) for heading in ("For", "To") if heading in told}
    first |= {"Dates": offer.dates and labels.local(words.span(offer.dates), result.request)}
    typed = _typed(offer, way) | {
        "Rating": offer.rating,
        "Ratings": offer.reviews,
        "Centre to centre": offer.overall_minutes,
    }
    if isinstance(offer.details, Stay) and offer.details.stars:
        del told["Class"]
    rest = {
        heading: labels.local(fact, result.request) for heading, fact in told.items() if heading not in _TYPED
    }
    near = getattr(result.request, "near", None) or result.request.destination
    km = near and offer.position and near.km_from(offer.position.latitude, offer.position.longitude)
    sellers = words.first_few(list(dict.fromkeys(each.seller for each in (offer, *row.others))), 3)
    remarks = (*offer.badges, labels.unknown_fees(offer), *(f"⚠ {caveat.text}" for caveat in offer.catches))
    return (
        first
        | typed
        | {"Distance": km}
        | rest
        | {"Notes": " · ".join(filter(None, remarks)), "Sellers": sellers}
    )


def formats(result: Result) -> Mapping[str, Callable[[Any], str]]:
    request = result.request
    currency = next((offer.total.currency for offer in result.offers if offer.total), request.currency)
    has_one_day = not (request.flexible or request.category in ("compare", "basket"))

    def clock(when: datetime) -> str:
        day = "" if has_one_day and when.date() in (request.start_date, request.end_date) else f"{when:%a} "
        return labels.local(f"{day}{when:%H:%M}", request)

    return {
        "Total": lambda amount: Money(amount=f"{amount:.4f}", currency=currency).written(request.country),
        **dict.fromkeys(("Leaves", "Arrives"), clock),
        **dict.fromkeys(("Takes", "Centre to centre"), lambda minutes: words.duration(int(minutes))),
        **dict.fromkeys(("Stops", "Stars", "Ratings"), lambda number: f"{number:,.0f}"),
        "Rating": lambda rating: f"{rating:.1f}",
        "Distance": lambda km: f"{km:.1f} km",
    }


def _typed(offer: Offer, way: str) -> Cells:
    match details := offer.details:
        case Flight():
            leg = details.inbound if way == "back" and details.inbound else details.outbound
            bags = details.checked_bags
            return _flown(leg) | {"Bags": "" if bags is None else words.count(bags, "checked bag")}
        case Ride():
            ride = details.back if way == "back" and details.back else details
            ends = " – ".join(stop.name for stop in (ride.origin, ride.destination) if stop)
            times = {
                "Leaves": ride.departs,
                "Arrives": ride.arrives,
                "Takes": ride.minutes,
                "Stops": ride.changes,
            }
            return {"Carrier": words.listed(ride.operators) or offer.title, **times, "Route": ends}
        case Stay():
            return {"Offer": offer.title, "Stars": details.stars}
    return {"Offer": offer.title}


def _flown(leg: Leg) -> Cells:
    return {
        "Carrier": " / ".join(dict.fromkeys(segment.carrier_name for segment in leg.segments)),
        "Leaves": leg.first.departs,
        "Arrives": leg.last.arrives,
        "Takes": leg.minutes,
        "Stops": leg.stops,
        "Route": "–".join((*(segment.origin for segment in leg.segments), leg.last.destination)),
    }
