"""The categories that can be searched. A new one is a file here and a line below."""

from collections.abc import Mapping
from typing import Any

from backend.domain import words
from backend.domain.categories.anywhere import AnywhereRules
from backend.domain.categories.base import Rules
from backend.domain.categories.car import CarRules
from backend.domain.categories.combined import BasketRules, CompareRules, JourneyRules, LegsRules
from backend.domain.categories.event import EventRules
from backend.domain.categories.ferry import FerryRules
from backend.domain.categories.flight import FlightRules
from backend.domain.categories.hotel import HotelRules
from backend.domain.categories.product import ProductRules
from backend.domain.categories.restaurant import RestaurantRules
from backend.domain.categories.ride import BusRules, TrainRules
from backend.domain.request import BaseRequest, FlightRequest

_PLAIN: Mapping[str | None, Rules[Any]] = {
    "flight": FlightRules(),
    "hotel": HotelRules(),
    "product": ProductRules(),
    "train": TrainRules(),
    "bus": BusRules(),
    "ferry": FerryRules(),
    "event": EventRules(),
    "restaurant": RestaurantRules(),
    "car": CarRules(),
    "anywhere": AnywhereRules(),
}
RULES: Mapping[str | None, Rules[Any]] = {
    **_PLAIN,
    "journey": JourneyRules(_PLAIN),
    "compare": CompareRules(_PLAIN),
    "basket": BasketRules(_PLAIN),
}
_LEGS = LegsRules(_PLAIN)


def rules_for(request: BaseRequest) -> Rules[Any]:
    return _LEGS if isinstance(request, FlightRequest) and request.legs else RULES[request.category]


def understood(request: BaseRequest) -> str:
    """The request in one line, such as "Flight · BLR → DEL · Fri 1 Jan · 1 adult · economy · INR"."""
    if request.category not in RULES:
        return ""
    rules = rules_for(request)
    limit = f"up to {words.budget(request.budget, request.country)}" if request.budget else ""
    return " · ".join(filter(None, (rules.label, *rules.describe(request), limit, request.currency)))
