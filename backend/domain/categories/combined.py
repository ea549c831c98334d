"""Comparison rules for the offers of a search that is made of searches. Each part's own rules have checked them."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from functools import reduce
from math import exp, log
from operator import add
from typing import Any

from backend.domain import words
from backend.domain.categories.base import Alike, Finding, Identity, R, Rules, alike_by, fields_of
from backend.domain.categories.flight import FlightRules
from backend.domain.categories.ride import TrainRules
from backend.domain.offer import Caveat, Offer, unconfirmed
from backend.domain.request import (
    REMARKS,
    AnyModeRequest,
    BaseRequest,
    FlightRequest,
    ProductRequest,
    RouteLeg,
    SeveralRequest,
    TrainRequest,
)
from backend.domain.worth import Cost, Merit, in_hours

_CATEGORIES = {
    "flight": "flight",
    "stay": "hotel",
    "ride": "train",
    "show": "event",
    "eatery": "restaurant",
    "rental": "car",
}
_COUNTED_AGAIN = ("price", "bags")


def label_of(request: BaseRequest) -> str:
    """What tells a part from the others of its search."""
    if isinstance(request, ProductRequest):
        return f"{request.quantity} × {request.product}" if request.quantity > 1 else request.product
    return request.destination.name if request.destination else ""


def leg_named(leg: RouteLeg) -> str:
    ends = " to ".join(place.name if place else "?" for place in (leg.origin, leg.destination))
    return f"{ends} on {words.day(leg.date)}" if leg.date else ends


def worth(offer: Offer) -> float:
    """The price at which an offer with no merit and no fault would score the same. Unlike points, these add up."""
    points = sum(part.points for part in offer.score if part.name not in _COUNTED_AGAIN)
    return float(offer.likely_cost) * exp(-points / 100)


class CombinedRules(Rules[R]):
    usual_caveat_points = 0  # its part has counted them
    caveat_points = {}  # noqa: RUF012

    def __init__(self, of_parts: Mapping[str | None, Rules[Any]]) -> None:
        self._of_parts = of_parts

    def inspect(self, request: R, offer: Offer, now: datetime) -> Iterator[Finding]:
        yield from ()

    def alike(self, offers: Sequence[Offer]) -> list[Alike]:
        return alike_by(offers, lambda offer: (offer.part, offer.group or offer.key), "The same thing.")

    def identity(self, request: R) -> Identity:
        return Identity(request.model_dump_json(exclude={*REMARKS, "budget", "seen_price", "wants_advice"}))

    def columns(self, offer: Offer) -> Mapping[str, str]:
        """One that is made of others has its facts in theirs."""
        return {} if offer.includes else self._rules(offer).columns(offer)

    def costs(self, request: R, offer: Offer) -> Iterator[Cost]:
        if fees := [each.estimated_fees for each in offer.includes or (offer,) if each.estimated_fees]:
            yield Cost("bags", reduce(add, fees), "our estimate", is_fee=True)

    def merits(self, request: R, offer: Offer) -> Iterator[Merit]:
        """What its part scored it, or its parts together."""
        if offer.score:
            yield from (
                Merit(p.name, p.points, p.detail) for p in offer.score if p.name not in _COUNTED_AGAIN
            )
        elif offer.includes:
            ratio = sum(map(worth, offer.includes)) / float(sum(each.likely_cost for each in offer.includes))
            yield Merit("time, trouble and quality", -100 * log(ratio), "as each part scores alone")

    def minutes(self, offer: Offer) -> float | None:
        each = [self._rules(one).minutes(one) for one in offer.includes or (offer,)]
        return sum(filter(None, each)) or None

    def impossible_gap(self, request: R) -> None:
        """No limit, since its offers are different things."""

    def _rules(self, offer: Offer) -> Rules[Any]:
        return self._of_parts[_CATEGORIES.get(offer.details.kind if offer.details else "", "product")]


class SeveralRules(CombinedRules[SeveralRequest]):
    def describe(self, request: SeveralRequest) -> list[str]:
        """What the parts have in common is said once."""
        rules = [self._of_parts.get(part.category) for part in request.parts]
        each = [
            own.describe(part) if own else [label_of(part), words.dates(part), words.party(part)]
            for own, part in zip(rules, request.parts, strict=True)
        ]
        common = (
            [phrase for phrase in each[0] if all(phrase in other for other in each)] if len(each) > 1 else []
        )
        own = (", ".join(phrase for phrase in phrases if phrase and phrase not in common) for phrases in each)
        return [
            (" or " if request.category == "compare" else " + ").join(own),
            *common,
            "from one shop" if request.one_shop else "",
        ]


class CompareRules(SeveralRules):
    label = "Compare"
    has_choices = False

    def price_weight(self, request: SeveralRequest) -> int:
        rules = self._of_parts.get(request.parts[0].category)
        return rules.price_weight(request.parts[0]) if rules else 100

    def cheap_enough(self, request: SeveralRequest) -> Decimal:
        rules = self._of_parts.get(request.parts[0].category)
        return rules.cheap_enough(request.parts[0]) if rules else Decimal(0)


class BasketRules(SeveralRules):
    label = "Together"
    has_choices = False


class JourneyRules(CombinedRules[AnyModeRequest]):
    label = "Any way there"
    has_choices = False

    def describe(self, request: AnyModeRequest) -> list[str]:
        shared = {
            name: getattr(request, name)
            for name in TrainRequest.model_fields.keys() & AnyModeRequest.model_fields.keys()
        }
        return [
            *TrainRules().describe(TrainRequest(**shared | {"category": "train"})),
            words.listed(request.modes, "or"),
            *(f"no {mode}" for mode in request.avoided_modes),
        ]

    def identity(self, request: AnyModeRequest) -> Identity:
        return Identity(fields_of(request, without=("days", "budget")))

    def columns(self, offer: Offer) -> Mapping[str, str]:
        steps = ", ".join(f"{words.duration(each.minutes)} {each.what}" for each in offer.transfers)
        overall = offer.overall_minutes and f"about {words.duration(offer.overall_minutes)} centre to centre"
        return {
            "Overall": overall or "",
            **super().columns(offer),
            "Estimates": steps and f"allowing {steps}",
        }

    def costs(self, request: AnyModeRequest, offer: Offer) -> Iterator[Cost]:
        yield from super().costs(request, offer)
        minutes = sum(each.minutes for each in offer.transfers) * (2 if request.end_date else 1)
        yield from in_hours("transfers", minutes / 60, f"about {words.duration(minutes)}", offer, request)

    def minutes(self, offer: Offer) -> float | None:
        return offer.overall_minutes

    def leg_minutes(self, offer: Offer) -> tuple[int, ...]:
        return (offer.overall_minutes,) if offer.overall_minutes else ()


class LegsRules(CombinedRules[FlightRequest]):
    """An offer is either made of a ticket for each leg, or is one ticket, of which only the first leg is listed."""

    label = "Flights"

    def inspect(self, request: FlightRequest, offer: Offer, now: datetime) -> Iterator[Finding]:
        if offer.includes or offer.part:
            return
        yield from FlightRules().inspect(request, offer, now)
        text = (
            "One ticket for every leg. Its later flights are chosen at the seller, where some may cost more."
        )
        yield Caveat(kind="one_ticket", text=text)
        if any((request.returns, request.max_layover_minutes, request.no_red_eye, request.avoided_airports)):
            yield unconfirmed("that its later flights meet your request")

    def costs(self, request: FlightRequest, offer: Offer) -> Iterator[Cost]:
        if offer.includes:
            yield from super().costs(request, offer)
            return
        for cost in FlightRules().costs(request, offer):
            yield cost._replace(
                amount=cost.amount * len(request.legs), detail=f"{cost.detail}, if each leg is alike"
            )

    def minutes(self, offer: Offer) -> float | None:
        return super().minutes(offer) if offer.includes else None

    def identity(self, request: FlightRequest) -> Identity:
        return FlightRules().identity(request)

    def describe(self, request: FlightRequest) -> list[str]:
        _, _, *wishes = FlightRules().describe(request)
        return [", ".join(map(leg_named, request.legs)), *wishes]
